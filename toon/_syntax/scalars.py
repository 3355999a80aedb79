"""One token to one value, and back: strings, numbers, true, false and null."""

import json
from collections.abc import Callable
from functools import cache
from math import inf
from typing import Any

from toon._numbers import NUMBER, read_float, read_int, write_decimal, write_float
from toon._options import ReadOptions
from toon._syntax.quoting import (
    CELL,
    FIELD_VALUE,
    LIST_ITEM,
    ROOT_VALUE,
    Position,
    bare_string,
    first_cell,
)
from toon._syntax.strings import quote, unquote

LITERALS = {"true": True, "false": False, "null": None}
_match_number = NUMBER.fullmatch
_scan_json = json.JSONDecoder().scan_once  # type: ignore[attr-defined]


class ScalarWriter:
    """The functions that write a plain scalar, one for each place where it may stand."""

    def __init__(self, delimiter: str = ",", canonical: bool = False) -> None:
        self.delimiter = delimiter
        self.canonical = canonical
        self.cell = _writer_at(CELL, delimiter, canonical)
        self.field_value = _writer_at(FIELD_VALUE, delimiter, canonical)

    def list_item(self, value: Any) -> str:
        return _writer_at(LIST_ITEM, self.delimiter, self.canonical)(value)

    def root_value(self, value: Any) -> str:
        return _writer_at(ROOT_VALUE, self.delimiter, self.canonical)(value)

    def first_of(self, width: int, *, starts_line: bool) -> Callable[[Any], str]:
        """Return the function for the first of `width` cells."""
        position = first_cell(self.delimiter, width, starts_line=starts_line)
        return _writer_at(position, self.delimiter, self.canonical)


@cache
def _writer_at(position: Position, delimiter: str, canonical: bool) -> Callable[[Any], str]:
    is_bare = bare_string(position, delimiter, canonical)

    def write_scalar(value: Any) -> str:
        kind = type(value)
        if kind is str:
            if value.isidentifier() and value not in LITERALS:  # Quicker than any pattern.
                return value  # type: ignore[no-any-return]
            return value if is_bare(value) else quote(value, canonical)
        if kind is int:
            return f"{value}"
        if kind is float:
            return write_float(value, canonical)
        if value is None:
            return "null"
        if kind is bool:
            return "true" if value else "false"
        return write_decimal(value)

    return write_scalar


def read_scalar(
    token: str,
    to_float: Callable[[str], Any] = read_float,
    to_int: Callable[[str], Any] = read_int,
) -> Any:
    """Read a token, which may have spaces around it."""
    token = token.strip(" ")
    if token[:1] == '"':
        return unquote(token)
    if number := _match_number(token):
        return to_float(token) if number[1] else to_int(token)
    return LITERALS.get(token, token)


def scalar_reader(options: ReadOptions) -> Callable[[str], Any]:
    if not (options.parse_float or options.parse_int):
        return _Scalars(LITERALS).__getitem__
    to_float, to_int = options.parse_float or read_float, options.parse_int or read_int
    return lambda token: read_scalar(token, to_float, to_int)


class _Scalars(dict[str, Any]):
    """`read_scalar` by token. Most short tokens repeat, and then cost no Python call."""

    def __missing__(self, token: str) -> Any:
        first = token[:1]
        if len(token) > 31:
            return token if first > "9" and token[-1] != " " else read_scalar(token)
        if first > "9" and token[-1] != " ":
            value: Any = token
        elif first == '"' == token[-1]:
            value = unquote(token)
        elif "0" <= first <= "9":
            value, end = _scan_json(token, 0)  # JSON has the same numbers, and a C scanner.
            if end < len(token) or value == inf:
                value = read_scalar(token)
        else:
            value = read_scalar(token)
        if len(self) < 8192:
            self[token] = value
        return value


def read_key(token: str) -> str:
    token = token.strip(" ")
    return unquote(token) if token[:1] == '"' else token
