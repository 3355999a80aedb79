"""JSON taken apart one level at a time, so that what is not replaced keeps its own text."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

Members: TypeAlias = dict[str, str]  # Each key, and the JSON text of its value.

_scan = json.JSONDecoder(parse_int=len, parse_float=len).raw_decode  # No number is too large.
_SIGN = re.compile(r"[ \t\r\n]*+([^ \t\r\n]?)[ \t\r\n]*+").match


def members(text: str) -> Members:
    """Raise ValueError unless `text` is an object."""
    parts = list(_parts(text, "{", ":,", "}"))
    if not all(key.startswith('"') for key in parts[::2]):
        raise ValueError("a key is not a string")
    return dict(zip(map(json.loads, parts[::2]), parts[1::2], strict=True))


def elements(text: str) -> list[str]:
    """Raise ValueError unless `text` is an array."""
    return list(_parts(text, "[", ",", "]"))


def string_in(obj: Members, key: str) -> str | None:
    return json.loads(obj[key]) if obj.get(key, "").startswith('"') else None


def join_members(obj: Members) -> str:
    return "{" + ",".join([f"{json.dumps(key)}:{value}" for key, value in obj.items()]) + "}"


def join_elements(items: Iterable[str]) -> str:
    return f"[{','.join(items)}]"


def _parts(text: str, opener: str, separators: str, closer: str) -> Iterator[str]:
    sign, at = _sign(text, 0)
    if sign != opener:
        raise ValueError(f"expected {opener}")
    if text.startswith(closer, at):
        sign, at = _sign(text, at)
    count = 0
    while sign != closer:
        end = _scan(text, at)[1]
        yield text[at:end]
        sign, at = _sign(text, end)
        if sign not in (closer, separators[count % len(separators)]):
            raise ValueError(f"expected {closer}")
        count += 1
    if at < len(text):
        raise ValueError(f"there is text after {closer}")


def _sign(text: str, at: int) -> tuple[str, int]:
    found = _SIGN(text, at)
    assert found
    return found[1], found.end()
