"""Setting one value in a TOML file, and leaving every other character as it is."""

import json
import os
import re
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from toon.cli._config import read_config
from toon.cli._console import UsageError
from toon.cli._files import output_to

_VALUE = r'"""(?s:.*?)"""|' + r"'''(?s:.*?)'''|" + r'"(?:[^"\\\n]|\\.)*"|' + r"'[^'\n]*'|[^\s,}#]+"


def set_value(path: str, key: str, value: str) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with _locked(os.path.realpath(path)):
        edited = _with_value(path, key, value)
        with output_to(path) as write:
            write(edited.encode())


@contextmanager
def _locked(path: str) -> Iterator[None]:
    """Make two edits at once take turns. The file is replaced, so it cannot carry the lock."""
    if sys.platform == "win32":
        import msvcrt

        lock = os.open(path + ".lock", os.O_CREAT | os.O_RDWR | os.O_TEMPORARY)
        msvcrt.locking(lock, msvcrt.LK_LOCK, 1)
    else:
        import fcntl

        lock = os.open(os.path.dirname(path), os.O_RDONLY)
        fcntl.flock(lock, fcntl.LOCK_EX)
    try:
        yield
    finally:
        os.close(lock)


def _with_value(path: str, key: str, value: str) -> str:
    """TOML has many ways to spell a key, so each edit is tried, and the parser judges it."""
    text, data = read_config(path) if os.path.exists(path) else ("", {})
    wanted = data | {"output": data.get("output", {}) | {key: value}}
    for edited in _edits(text, key, json.dumps(value, ensure_ascii=False)):
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(edited, parse_float=str) == wanted:
                return edited
    raise UsageError(f"{path}: cannot set output.{key} without disturbing the rest; edit it")


def _edits(text: str, key: str, value: str) -> Iterator[str]:
    newline = "\r\n" if "\r\n" in text else "\n"
    pair = f"{key} = {value}"
    for found in re.finditer(rf"""\b{key}["']?[ \t]*=[ \t]*({_VALUE})""", text):
        yield text[: found.start(1)] + value + text[found.end(1) :]
    for found in re.finditer(r"""\[[ \t]*["']?output["']?[ \t]*\][^\r\n]*""", text):
        yield text[: found.end()] + newline + pair + text[found.end() :]
    for found in re.finditer(r"""output["']?[ \t]*=[ \t]*\{""", text):
        for gap in (",", " "):
            yield f"{text[: found.end()]} {pair}{gap}{text[found.end() :]}"
    for found in re.finditer(r"""(?m)^[ \t]*["']?output["']?[ \t]*\.""", text):
        yield f"{text[: found.start()]}output.{pair}{newline}{text[found.start() :]}"
    gap = newline * (0 if not text else 1 if text.endswith("\n") else 2)
    yield f"{text}{gap}[output]{newline}{pair}{newline}"
