"""Options, checked once at the public edge, and the limits that no option changes."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict

from toon._errors import ToonError

MAX_DEPTH = 200
MAX_EXPANSION = 20
MAX_INDENT = 10**9  # One level of it is a gigabyte.
TOO_DEEP = f"nesting is deeper than {MAX_DEPTH} levels"
NO_STACK = "nesting is too deep for what is left of Python's stack; raise sys.setrecursionlimit"
DELIMITERS = {"comma": ",", "tab": "\t", "pipe": "|"}
# The line above text with marks. Any other comment that we write has a space after its #.
SIGN = "#packed"

Hook: TypeAlias = Callable[[Any], Any] | None
NumberHook: TypeAlias = Callable[[str], Any] | None
ObjectHook: TypeAlias = Callable[[dict[str, Any]], Any] | None
PairsHook: TypeAlias = Callable[[list[tuple[str, Any]]], Any] | None
Pack: TypeAlias = bool | Literal["dense"]
Width: TypeAlias = int | Literal["auto"] | None


class Style(TypedDict, total=False):
    """The options of `dumps`."""

    delimiter: str | None
    indent: int | None
    indent_size: int | None
    canonical: bool
    pack: Pack
    legend: bool | None
    comment: str | None
    spaced: bool
    sort_keys: bool
    default: Hook


class Reading(TypedDict, total=False):
    """The options of `loads`."""

    strict: bool
    indent: Width
    indent_size: Width
    unpack: bool | None
    parse_float: NumberHook
    parse_int: NumberHook
    object_hook: ObjectHook
    object_pairs_hook: PairsHook
    max_expansion: int | None


class WriteOptions(NamedTuple):
    delimiter: str = ","
    choose_delimiter: bool = True  # The caller named none, so packing may pick its own.
    indent: int = 2
    canonical: bool = False
    pack: Pack = False
    legend: bool | None = None  # None: only where the reader may meet marks unasked.
    comment: str | None = None
    spaced: bool = False
    sort_keys: bool = False
    default: Hook = None
    is_part: bool = False  # Records were left out, so what is shared holds for those shown only.
    spells_infinity: bool = False  # As the strings "Infinity" and "-Infinity", and not as null.

    def with_comments(self, lines: list[str]) -> "WriteOptions":
        """Add lines of our own below the caller's comment."""
        own = [] if self.comment is None else [self.comment]
        return self._replace(comment="\n".join([*own, *lines])) if lines else self


class ReadOptions(NamedTuple):
    strict: bool = True
    indent: int | None = 2  # None: the first indented line sets the width.
    unpack: bool | None = None  # None: only if the text has the sign.
    parse_float: NumberHook = None
    parse_int: NumberHook = None
    object_hook: ObjectHook = None
    max_expansion: int | None = MAX_EXPANSION


def write_options(
    delimiter: str | None = None,
    indent: int | None = 2,
    indent_size: int | None = None,
    canonical: bool = False,
    pack: Pack = False,
    legend: bool | None = None,
    comment: str | None = None,
    spaced: bool = False,
    sort_keys: bool = False,
    default: Hook = None,
) -> WriteOptions:
    width = _one_indent(indent, indent_size)
    if type(width) is not int or width < 1:
        raise ToonError(f"indent must be a whole number of spaces from 1 up, not {width!r}")
    if width > MAX_INDENT:
        raise ToonError(f"indent must be at most {MAX_INDENT:,} spaces")
    if isinstance(pack, str) and pack != "dense":
        raise ToonError(f'pack must be False, True or "dense", not {pack!r}')
    if pack and canonical:
        raise ToonError("pack and canonical exclude each other: the official encoder never packs")
    if comment is not None and not isinstance(comment, str):
        raise ToonError(f"comment must be a string, not {type(comment).__name__}")
    return WriteOptions(
        "," if delimiter is None else delimiter_character(delimiter),
        delimiter is None,
        width,
        bool(canonical),
        "dense" if pack == "dense" else bool(pack),
        legend,
        comment,
        spaced,
        sort_keys,
        default,
    )


def read_options(
    strict: bool = True,
    indent: Width = 2,
    indent_size: Width = None,
    unpack: bool | None = None,
    parse_float: NumberHook = None,
    parse_int: NumberHook = None,
    object_hook: ObjectHook = None,
    object_pairs_hook: PairsHook = None,
    max_expansion: int | None = MAX_EXPANSION,
) -> ReadOptions:
    width = _one_indent(indent, indent_size)
    if width != "auto" and (type(width) is not int or width < 1):
        raise ToonError(
            f'indent must be "auto" or a whole number of spaces from 1 up, not {width!r}'
        )
    if max_expansion is not None and (type(max_expansion) is not int or max_expansion < 0):
        raise ToonError(
            f"max_expansion must be None or a whole number from 0 up, not {max_expansion!r}"
        )
    return ReadOptions(
        strict,
        None if width == "auto" else width,
        unpack,
        parse_float,
        parse_int,
        (lambda obj: object_pairs_hook([*obj.items()])) if object_pairs_hook else object_hook,
        max_expansion,
    )


def _one_indent(indent: Width, indent_size: Width) -> int | Literal["auto"]:
    if indent_size is None:
        return 2 if indent is None else indent
    if indent not in (None, 2, indent_size):
        raise ToonError("indent and indent_size are two names for one option; pass only one")
    return indent_size


def delimiter_character(delimiter: object) -> str:
    """Return the delimiter that is given by its name or as itself."""
    for name, character in DELIMITERS.items():
        if delimiter in (name, character):
            return character
    raise ToonError(f"delimiter must be comma, tab, pipe or that character, not {delimiter!r}")
