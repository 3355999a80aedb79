"""One token to one value, and back: strings, numbers, true, false and null."""

from collections.abc import Callable
from functools import cache
from typing import Any

from toon._codec.numbers import NUMBER, read_float, read_int, write_decimal, write_float
from toon._codec.options import ReadOptions
from toon._codec.quoting import Position, bare_string
from toon._codec.strings import quote, unquote

LITERALS = {"true": True, "false": False, "null": None}
_NUMBER_STARTS = frozenset("-0123456789")


@cache
def scalar_writer(position: Position, delimiter: str, canonical: bool) -> Callable[[Any], str]:
    """Return the function that writes a plain scalar at a position."""
    is_bare = bare_string(position, delimiter, canonical)

    def write_scalar(value: Any) -> str:
        kind = type(value)
        if kind is str:
            return value if is_bare(value) else quote(value)  # type: ignore[no-any-return]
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


def write_cells(
    values: list[Any], position: Position, delimiter: str, canonical: bool
) -> list[str]:
    return list(map(scalar_writer(position, delimiter, canonical), values))


def scalar_reader(options: ReadOptions) -> Callable[[str], Any]:
    """Return the function that reads a token, which may have spaces around it."""
    to_float = options.parse_float or read_float
    to_int = options.parse_int or read_int
    match_number = NUMBER.fullmatch

    def read_scalar(token: str) -> Any:
        token = token.strip(" ")
        first = token[:1]
        if first in _NUMBER_STARTS:
            if number := match_number(token):
                return to_float(token) if number[1] else to_int(token)
            return token
        if first == '"':
            return unquote(token)
        return LITERALS.get(token, token)

    return read_scalar


def read_key(token: str) -> str:
    token = token.strip(" ")
    return unquote(token) if token[:1] == '"' else token
