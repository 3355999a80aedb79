"""One token to one value, and back: strings, numbers, true, false and null."""

import json
import re
from collections.abc import Callable, Iterable
from functools import cache
from math import inf
from typing import Any, TypeAlias

from toon import _native
from toon._numbers import NUMBER, read_float, read_int, write_decimal, write_float
from toon._options import ReadOptions
from toon._syntax.quoting import Position, bare_string
from toon._syntax.strings import quote, split_cells, unquote

LITERALS = {"true": True, "false": False, "null": None}
_match_number = NUMBER.fullmatch
_only_numbers = re.compile(r"[-0-9.,]{1,300}+").fullmatch
_scan_json = json.JSONDecoder().scan_once  # type: ignore[attr-defined]

CellsReader: TypeAlias = Callable[[str, str], list[Any]]


@cache
def scalar_writer(position: Position, delimiter: str, canonical: bool) -> Callable[[Any], str]:
    """Return the function that writes a plain scalar at a position."""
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


def write_column(write: Callable[[Any], str], values: list[Any]) -> Iterable[str]:
    """Write a table's column. Its values tend to repeat, and each is then written once."""
    kinds = set(map(type, values))
    if kinds == {int}:
        return map(str, values)
    # Equal values of two types may be spelled apart, as 1 and true are.
    if len(kinds - {str, type(None)}) > 1:
        return map(write, values)
    distinct = set(values)
    return map(dict(zip(distinct, map(write, distinct), strict=True)).__getitem__, values)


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


def cells_reader(options: ReadOptions, scalar: Callable[[str], Any]) -> CellsReader:
    """Return the function that reads delimited cells, by the quickest way that they allow."""

    def by_the_rules(text: str, delimiter: str) -> list[Any]:
        return [*map(scalar, split_cells(text, delimiter))]

    def natively(text: str, delimiter: str) -> list[Any]:
        return _native.decode_cells(text, delimiter) or by_the_rules(text, delimiter)

    def numbers_first(text: str, delimiter: str) -> list[Any]:
        # Numbers and commas are JSON too. These are too short to overflow, and none is -0.0.
        if _only_numbers(text) and delimiter == "," and "-0.0" not in text:
            try:
                return _scan_json(f"[{text}]", 0)[0]  # type: ignore[no-any-return]
            except (ValueError, StopIteration):
                pass
        return [*map(scalar, split_cells(text, delimiter))]

    if options.parse_float or options.parse_int:
        return by_the_rules
    return natively if _native.decode_cells("0", ",") else numbers_first  # One decline, not many.


def read_key(token: str) -> str:
    token = token.strip(" ")
    return unquote(token) if token[:1] == '"' else token
