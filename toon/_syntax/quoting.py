"""Which strings go bare. In the lean style that depends on where the string stands."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from toon._numbers import NUMBER_LIKE
from toon._syntax.strings import quote
from toon._unicode import BOM, LINE_SEPARATORS


class Position(NamedTuple):
    """What would be misread at one place in a line, beyond what is misread everywhere."""

    anywhere: str = ""
    first: str = ""
    is_cell: bool = False  # The delimiter splits a cell, and [] is only a string there.
    may_be_empty: bool = False


FIELD_VALUE = Position()
LIST_ITEM = Position(anywhere=":")
ROOT_VALUE = Position(anywhere=":", first="#" + BOM)
CELL = Position(is_cell=True, may_be_empty=True)


@lru_cache(maxsize=64)
def first_cell(delimiter: str, width: int, *, starts_line: bool) -> Position:
    """Return the position of the first of `width` cells."""
    # Left empty, an only cell would be no cell, and a leading tab would be indentation.
    may_be_empty = width > 1 and delimiter != "\t"
    if starts_line:
        return Position(":", "#", is_cell=True, may_be_empty=may_be_empty)
    return Position(is_cell=True, may_be_empty=may_be_empty)


@cache
def bare_string(position: Position, delimiter: str, canonical: bool) -> Callable[[str], object]:
    """Return a test for the strings that need no quotes at a position."""
    words = f"true|false|null|{NUMBER_LIKE}"
    anywhere, first = position.anywhere + LINE_SEPARATORS, position.first
    if canonical:
        anywhere, first = ":\\[]{}" + delimiter, first + "-#"
    elif position.is_cell:
        anywhere += delimiter
    else:
        words += r"|\[\]"
    repeat = "*+" if position.may_be_empty and not canonical else "++"
    return re.compile(
        rf'(?![ {re.escape(first)}]|(?:{words})\Z)[^\x00-\x1f"{re.escape(anywhere)}]{repeat}(?<! )'
    ).fullmatch


_CANONICAL_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_.]*").fullmatch
_LEAN_KEY = re.compile(
    rf'(?![ #{BOM}]|-(?: |\Z))[^\x00-\x1f":\[{LINE_SEPARATORS}]++(?<! )'
).fullmatch
_HEADER_SYNTAX = re.compile(r"[{},|]").search


@lru_cache(maxsize=1024)
def write_key(key: str, canonical: bool = False) -> str:
    bare = _CANONICAL_KEY if canonical else _LEAN_KEY
    return key if bare(key) else quote(key, canonical)


def write_field_name(name: str, canonical: bool = False) -> str:
    """Write a key inside a header's braces, where all three delimiters are syntax."""
    return quote(name, canonical) if _HEADER_SYNTAX(name) else write_key(name, canonical)
