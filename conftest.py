"""Settings for the tests and the doctests: seeded properties, and no config from outside."""

import compileall
import gc
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    max_examples=50,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
settings.register_profile("long", max_examples=150)  # Choose it with --hypothesis-profile=long.
if examples := os.environ.get("TOON_EXAMPLES"):  # Any number of cases, from a fresh seed.
    settings.register_profile("search", max_examples=int(examples), derandomize=False)
    settings.load_profile("search")

# Without bytecode, each child process would spend most of its time compiling toon. And a child
# that wrote it under a limit on file size would leave it cut short.
compileall.compile_dir(Path(__file__).with_name("toon"), quiet=2)
# The large packages that tests import would otherwise be walked by one collection after another.
gc.set_threshold(50_000)


@pytest.fixture
def tmp_path(tmp_path_factory):
    """Like pytest's own, which lists every earlier test's folder to number the next."""
    return Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "xdg"))
    monkeypatch.setenv("TERM", "xterm")
    for name in ("TOON_FORMAT", "CI", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
