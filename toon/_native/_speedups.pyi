from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

_NumberHook: TypeAlias = Callable[[str], Any] | None
_FormOf: TypeAlias = Callable[[type], Any]  # It is `direct_form` in toon/_values/direct.py.

def encode(
    value: Any,
    delimiter: str | None,
    indent: int | None,
    canonical: bool,
    form_of: _FormOf = ...,
    /,
) -> str | None:
    """Write a whole document. Without `form_of`, only of plain data."""

def encode_marked(
    value: Any, delimiter: str, indent: int, canonical: bool, verbatim: type, /
) -> str | None:
    """Write a whole document of plain data, whose root or fields may be of the type `verbatim`."""

def encode_elements(
    elements: Sequence[Any],
    model: dict[str, Any] | None,
    margin: int,
    delimiter: str,
    indent: int,
    canonical: bool,
    /,
) -> str | None:
    """Write rows with the fields of `model`, or else list items; at most about 1 MB of them."""

def encode_cells(
    values: Sequence[Any], empty: object, delimiter: str, starts_line: bool, /
) -> list[str] | None:
    """Write a column of a packed table, with an empty cell wherever it holds `empty`."""

def encode_json(
    value: Any, one_line: bool, indent: int = 0, form_of: _FormOf = ..., /
) -> str | None:
    """Write JSON, compact if `indent` is 0. Only with `form_of` may it hold Decimals."""

def convert_members(
    container: Any,
    start: int,
    value: Callable[[Any], Any],
    path: list[str | int],
    ancestors: set[int],
    form_of: _FormOf,
    /,
) -> Any:
    """Return a dict with text keys, or the elements of an array from `start` on, as plain data."""

def iso_times(ticks: list[int | None], per_second: int, is_utc: bool, /) -> list[str | None] | None:
    """Spell times that are counted from 1970. The least 64-bit integer is missing, as None is."""

def is_plain(value: Any, depth: int, /) -> bool | None:
    """Tell whether a value with `depth` containers around it needs no conversion."""

def decode(
    text: object,
    indent: int | str | None,
    max_expansion: int | None,
    parse_float: _NumberHook,
    parse_int: _NumberHook,
    unpack: bool | None,
    /,
) -> Any:
    """Read a strictly valid document. None is a value, so this declines with NotImplemented."""

def decode_cells(row: str, delimiter: str, /) -> list[Any] | None:
    """Read the cells of one row."""

def decode_item(
    text: str,
    depth: int,
    level: int,
    allowed: int,
    parse_float: _NumberHook,
    parse_int: _NumberHook,
    /,
) -> tuple[Any, int] | None:
    """Read one list item, and count the values, at most `allowed`, that it does not spell out."""

def decode_json(
    text: str, most: int, levels: int, parse_float: _NumberHook, /
) -> tuple[list[Any], int] | None:
    """Read up to `most` valid JSON values from the start of a text, and say where the rest is."""

def exact_reader(read_exact: Callable[[str], Any], /) -> Callable[[str], Any] | None:
    """Make a function that equals `read_exact`, and calls it only to word a refusal."""

def row_reader(
    header: str, margin: str, parse_float: _NumberHook, parse_int: _NumberHook, /
) -> Callable[[str | bytes], dict[str, Any] | None] | None:
    """Make the function that reads a raw line as a row of `header`, given from its bracket on."""

def price_text(text: str, /) -> int | None:
    """Estimate a text's tokens, in hundredths."""

def survey(
    container: Any, own_keys: frozenset[str], /
) -> tuple[Any, list[Any], list[list[int]], list[float], list[int], list[str]] | None:
    """Find what plain data repeats, for a Census."""

def count_keys(records: Sequence[dict[str, Any]], /) -> dict[str, int] | None:
    """Count the records that have each key."""

def tally(
    records: Sequence[dict[str, Any]], key: str, empty: object, /
) -> tuple[list[Any], set[type], Any, int, list[Any]] | None:
    """Take a column of records, with `empty` for a missing key, and find its usual value."""

def count_loose(container: Any, levels: int, /) -> int | None:
    """Count the values inside a container; -1 if it may hold records that make a table."""
