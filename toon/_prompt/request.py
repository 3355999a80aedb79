"""What a caller asks for of a value, checked once. A blank means that nothing was given."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from toon._errors import ToonError
from toon._json import write_json
from toon._paths import ValuePath

Names: TypeAlias = str | Iterable[str] | None
Where: TypeAlias = str | Iterable[str] | Callable[[Any], object] | None

_NAMES = re.compile(r"""(?:\['(?:[^'\\]|\\.)*+'\]|\["(?:[^"\\]|\\.)*+"\]|[^,])+""").findall
_LARGEST = sys.maxsize // 4  # Nothing is that large, and slices stop there.


class Request(NamedTuple):
    path: ValuePath | None = None
    where: tuple[str, ...] | Callable[[Any], object] = ()
    find: str = ""
    count_by: tuple[str, ...] = ()
    sort: tuple[str, ...] = ()
    offset: int = 0
    limit: int | None = None
    fields: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    omit_empty: bool = False
    digits: int | None = None
    max_tokens: int | None = None
    shorten: bool | None = None
    digest: bool | None = None
    fields_may_be_absent: bool = False  # A tool's default fields are no typing mistake.

    @property
    def filters(self) -> bool:
        return bool(self.where or self.find)

    @property
    def has_query(self) -> bool:
        """Tell whether it looks into the records to choose among them."""
        return bool(self.filters or self.count_by or self.sort)

    @property
    def chooses(self) -> bool:
        return self.has_query or self.offset != 0 or self.limit is not None

    def arguments(self) -> dict[str, Any]:
        """Return the selecting arguments that were given, as `view` takes them."""
        given = {}
        for name in self._fields[: self._fields.index("max_tokens")]:
            if (value := getattr(self, name)) == self._field_defaults[name]:
                continue
            if type(value) is tuple and name != "path":
                text = ",".join(value)
                is_safe = len(value) == 1 if name == "where" else _names(name, text) == value
                value = text if is_safe else [*value]
            given[name] = value
        return given


def checked_request(
    *,
    path: ValuePath | None = None,
    where: Where = None,
    find: str | None = None,
    count_by: Names = None,
    sort: Names = None,
    offset: int | None = None,
    limit: int | None = None,
    fields: Names = None,
    exclude: Names = None,
    omit_empty: bool = False,
    digits: int | None = None,
    max_tokens: int | None = None,
    shorten: bool | None = None,
    digest: bool | None = None,
) -> Request:
    if not isinstance(find, str | None):
        raise ToonError(f"find takes the text to look for, not {find!r}")
    return Request(
        None if path in ("", (), []) else path,
        where if callable(where) else _names("where", [where] if isinstance(where, str) else where),
        find or "",
        _names("count_by", count_by),
        _names("sort", sort),
        _number("offset", offset, None) or 0,
        _number("limit", limit, 0),
        _names("fields", fields),
        _names("exclude", exclude),
        bool(omit_empty),
        _number("digits", digits, 1),
        _number("max_tokens", max_tokens, 1),
        shorten,
        digest,
    )


def whole_number(name: str, value: Any, least: int | None) -> int:
    is_whole = type(value) is not bool and hasattr(value, "__index__")
    if not is_whole or (least is not None and value < least):
        span = "" if least is None else f" from {least} up"
        raise ToonError(f"{name} must be a whole number{span}, not {value!r}")
    return max(-_LARGEST, min(int(value), _LARGEST))


def _number(name: str, value: Any, least: int | None) -> int | None:
    return None if value in (None, "") else whole_number(name, value, least)


def _names(option: str, given: Names) -> tuple[str, ...]:
    if isinstance(given, str):
        given = [name.strip() for name in _NAMES(given)]
    names = [] if given is None else list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(name, str) for name in names):
        raise ToonError(f"{option} takes a string or a list of strings, not {given!r}")
    return tuple(dict.fromkeys(name for name in names if name.strip()))


def spell_arguments(arguments: Mapping[str, Any]) -> str:
    """Write arguments on one line for a model, as in: path=jobs where="name~a b" offset=20"""
    words = []
    for name, value in arguments.items():
        if callable(value):
            value = "(the same function)"
        elif not isinstance(value, str) or re.search(r"""[\s"']""", value):
            value = write_json(value, one_line=True)
        elif not value.isprintable():
            value = json.dumps(value)
        words.append(f"{name}={value}")
    return " ".join(words)
