"""Options, checked once at the public edge, and the limits that no option changes."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from toon._errors import ToonError

MAX_DEPTH = 200
TOO_DEEP = f"nesting is deeper than {MAX_DEPTH} levels"
NO_STACK = "nesting is too deep for what is left of Python's stack; raise sys.setrecursionlimit"
DELIMITERS = {"comma": ",", "tab": "\t", "pipe": "|"}


class WriteOptions(NamedTuple):
    delimiter: str = ","
    choose_delimiter: bool = True  # The caller named none, so packing may pick its own.
    indent: int = 2
    canonical: bool = False
    pack: bool = False
    comment: str | None = None
    spaced: bool = False
    sort_keys: bool = False
    default: Callable[[Any], Any] | None = None


class ReadOptions(NamedTuple):
    strict: bool = True
    indent: int | None = 2  # None: the first indented line sets the width.
    unpack: bool = False
    parse_float: Callable[[str], Any] | None = None
    parse_int: Callable[[str], Any] | None = None
    object_hook: Callable[[dict[str, Any]], Any] | None = None


def write_options(
    *,
    delimiter: str | None = None,
    indent: int = 2,
    canonical: bool = False,
    pack: bool = False,
    comment: str | None = None,
    spaced: bool = False,
    sort_keys: bool = False,
    default: Callable[[Any], Any] | None = None,
    **unknown: object,
) -> WriteOptions:
    if unknown:
        raise TypeError(f"unexpected keyword argument {next(iter(unknown))!r}")
    if type(indent) is not int or indent < 1:
        raise ToonError(f"indent must be a whole number of spaces from 1 up, not {indent!r}")
    if pack and canonical:
        raise ToonError("pack and canonical exclude each other: the official encoder never packs")
    if comment is not None and not isinstance(comment, str):
        raise ToonError(f"comment must be a string, not {type(comment).__name__}")
    character = "," if delimiter is None else delimiter_character(delimiter)
    return WriteOptions(
        character, delimiter is None, indent, canonical, pack, comment, spaced, sort_keys, default
    )


def read_options(
    *,
    strict: bool = True,
    indent: int | Literal["auto"] = 2,
    unpack: bool = False,
    parse_float: Callable[[str], Any] | None = None,
    parse_int: Callable[[str], Any] | None = None,
    object_hook: Callable[[dict[str, Any]], Any] | None = None,
) -> ReadOptions:
    if indent != "auto" and (type(indent) is not int or indent < 1):
        raise ToonError(
            f'indent must be "auto" or a whole number of spaces from 1 up, not {indent!r}'
        )
    width = None if indent == "auto" else indent
    return ReadOptions(strict, width, unpack, parse_float, parse_int, object_hook)


def delimiter_character(delimiter: object) -> str:
    """Return the delimiter that is given by its name or as itself."""
    for name, character in DELIMITERS.items():
        if delimiter in (name, character):
            return character
    raise ToonError(f"delimiter must be comma, tab, pipe or that character, not {delimiter!r}")
