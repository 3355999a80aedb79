"""JSON taken apart in one pass, so that what is not replaced keeps its own text."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

Members: TypeAlias = dict[str, "Part"]

_skim = json.JSONDecoder(parse_int=len, parse_float=len).raw_decode  # No number is too large.
_SIGN = re.compile(r"[ \t\r\n]*+([^ \t\r\n]?)[ \t\r\n]*+").match
# The keys on the way to a result's texts. Taking them apart at once saves reading those again.
_ON_THE_WAY = ("result", "content", "resource")
_DEEPEST = 6


class Part:
    """A value in a JSON text. Unless it was split, `skimmed` is that value with wrong numbers."""

    __slots__ = ("end", "inner", "skimmed", "source", "start")

    def __init__(self, source: str, start: int, levels: int) -> None:
        self.source, self.start = source, start
        self.inner: Any = None
        self.skimmed: Any = None
        if levels and source.startswith(("{", "["), start):
            self.split(levels)
        else:
            self.skimmed, self.end = _skim(source, start)

    def __str__(self) -> str:
        return self.source[self.start : self.end]

    def members(self) -> Members:
        """Raise ValueError unless it is an object."""
        return dict(self.opened("{"))

    def elements(self) -> list["Part"]:
        """Raise ValueError unless it is an array."""
        return list(self.opened("["))

    def opened(self, opener: str) -> Any:
        if self.source[self.start] != opener:
            raise ValueError(f"expected {opener}")
        if self.inner is None:
            self.split(1)
        return self.inner

    def split(self, levels: int) -> None:
        source = self.source
        opener, at = _sign(source, self.start)
        closer = "}" if opener == "{" else "]"
        keys: list[str] = []
        parts: list[Part] = []
        while not source.startswith(closer, at):
            if parts:
                at = _after(",", source, at)
            if opener == "{":
                key, at = _skim(source, at)
                if type(key) is not str:
                    raise ValueError("a key is not a string")
                keys.append(key)
                at = _after(":", source, at)
            goes_on = not keys or keys[-1] in _ON_THE_WAY
            parts.append(Part(source, at, levels - 1 if goes_on else 0))
            at = _start(source, parts[-1].end)
        self.inner = dict(zip(keys, parts, strict=True)) if opener == "{" else parts
        self.end = at + 1


def parse(text: str) -> Part:
    """Raise ValueError unless `text` is JSON."""
    part = Part(text, _start(text, 0), _DEEPEST)
    if _start(text, part.end) < len(text):
        raise ValueError("there is text after the value")
    return part


def value_in(obj: Members, key: str) -> Any:
    """Return a member that has no number in it, or None."""
    return obj[key].skimmed if key in obj else None


def string_in(obj: Members, key: str) -> str | None:
    return value if type(value := value_in(obj, key)) is str else None


def members_in(obj: Members, key: str) -> Members:
    return members_if_any(obj[key]) if key in obj else {}


def members_if_any(part: Part) -> Members:
    return part.members() if part.source[part.start] == "{" else {}


def join_members(obj: Mapping[str, Part | str]) -> str:
    return "{" + ",".join([f"{json.dumps(key)}:{value}" for key, value in obj.items()]) + "}"


def join_elements(items: Iterable[Part | str]) -> str:
    return f"[{','.join(map(str, items))}]"


def _sign(text: str, at: int) -> tuple[str, int]:
    found = _SIGN(text, at)
    assert found
    return found[1], found.end()


def _start(text: str, at: int) -> int:
    found = _SIGN(text, at)
    assert found
    return found.start(1)


def _after(sign: str, text: str, at: int) -> int:
    found, end = _sign(text, at)
    if found != sign:
        raise ValueError(f"expected {sign}")
    return end
