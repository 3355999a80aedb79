"""What a caller asks for of a value, checked once."""

import sys
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

from toon._errors import ToonError
from toon._syntax import ValuePath

Names: TypeAlias = str | Iterable[str] | None
Where: TypeAlias = str | Iterable[str] | Callable[[Any], object] | None


class Shape(NamedTuple):
    path: ValuePath | None = None
    where: tuple[str, ...] | Callable[[Any], object] = ()
    offset: int = 0
    limit: int | None = None
    fields: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    omit_empty: bool = False
    digits: int | None = None
    max_tokens: int | None = None
    shorten: bool | None = None
    fields_may_be_absent: bool = False  # A tool's default fields are no typing mistake.


def checked_shape(
    path: ValuePath | None = None,
    where: Where = None,
    offset: int = 0,
    limit: int | None = None,
    fields: Names = None,
    exclude: Names = None,
    omit_empty: bool = False,
    digits: int | None = None,
    max_tokens: int | None = None,
    shorten: bool | None = None,
) -> Shape:
    if fields is not None and not (fields := _names("fields", fields)):
        raise ToonError("fields must name at least one field, as in 'id,name'")
    return Shape(
        path,
        where if callable(where) else _names("where", [where] if type(where) is str else where),
        whole_number("offset", offset, 0),
        None if limit is None else whole_number("limit", limit, 0),
        fields or (),
        _names("exclude", exclude),
        bool(omit_empty),
        None if digits is None else whole_number("digits", digits, 1),
        None if max_tokens is None else whole_number("max_tokens", max_tokens, 1),
        shorten,
    )


def whole_number(name: str, value: Any, least: int) -> int:
    if type(value) is bool or not hasattr(value, "__index__") or value < least:
        raise ToonError(f"{name} must be a whole number from {least} up, not {value!r}")
    return min(int(value), sys.maxsize // 4)  # Nothing is that large, and slices stop there.


def _names(option: str, given: Names) -> tuple[str, ...]:
    if isinstance(given, str):
        given = [name.strip() for name in given.split(",") if name.strip()]
    names = [] if given is None else list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(name, str) for name in names):
        raise ToonError(f"{option} takes a string or a list of strings, not {given!r}")
    return tuple(dict.fromkeys(names))
