"""What the tests need from outside, and how they compare values."""

import importlib
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import toon
from toon import _native

ROOT = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("TOON_SHARED", ROOT.parent / "shared")).resolve()
# A child process runs the same toon as the tests, from any directory.
IMPORT_PATH = os.pathsep.join([str(Path(toon.__file__).parent.parent), str(ROOT)])
if (SHARED / "tiktoken-cache").is_dir():
    os.environ.setdefault("TIKTOKEN_CACHE_DIR", str(SHARED / "tiktoken-cache"))


def require(condition, reason):
    """Skip where something optional is absent. Under TOON_REQUIRE_ALL, nothing is optional."""
    if not condition:
        (pytest.fail if os.environ.get("TOON_REQUIRE_ALL") else pytest.skip)(reason)


def package(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        if name.partition(".")[0] in os.environ.get("TOON_MAY_LACK", "").split():
            pytest.skip(f"needs {name}, which cannot be installed here")
        return require(False, f"needs {name}: install the test extra")


def shared(name):
    require((SHARED / name).exists(), f"needs {name} in the folder that TOON_SHARED names")
    return SHARED / name


def corpus(folder="corpus"):
    return {
        path.stem: json.loads(path.read_bytes()) for path in sorted(shared(folder).glob("*.json"))
    }


def payloads():
    return corpus("payloads")


def vocabulary(name="cl100k_base"):
    package("tiktoken")
    require(os.environ.get("TIKTOKEN_CACHE_DIR"), "needs a vocabulary: set TIKTOKEN_CACHE_DIR")
    return name


def python(*args, input=b"", env=None, **options):
    env = os.environ | {"PYTHONPATH": IMPORT_PATH} | (env or {})
    command = [sys.executable, *map(str, args)]
    return subprocess.run(command, input=input, capture_output=True, env=env, **options)


@contextmanager
def pure_python():
    _native.use(False)
    try:
        yield
    finally:
        _native.use(toon.ACCELERATED)


def exact(value):
    """Spell a value so that True and 1 differ, while 1.0 and 1, which TOON equates, do not."""
    if isinstance(value, dict):
        return {key: exact(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [exact(item) for item in value]
    return ("bool", value) if isinstance(value, bool) else value


def assert_unpacks_or_names_a_line(text):
    try:
        value = toon.loads(text, unpack=True)
    except toon.ToonDecodeError as error:
        assert 1 <= error.line <= text.count("\n") + 1
    else:
        assert exact(toon.loads(toon.dumps(value))) == exact(value)


def nested(levels, wrap, core=1):
    for _ in range(levels):
        core = wrap(core)
    return core
