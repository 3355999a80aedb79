"""The cells of a table: from records to columns of text, and from a row's text to its record."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any, TypeAlias

from toon import _native
from toon._options import ReadOptions
from toon._syntax import Fields, split_cells

_only_numbers = re.compile(r"[-0-9.,]{1,300}+").fullmatch
_scan_json = json.JSONDecoder().scan_once  # type: ignore[attr-defined]

CellsReader: TypeAlias = Callable[[str, str], list[Any]]


def columns(records: Sequence[Any], fields: Fields) -> Iterator[list[Any]]:
    """Yield the values under each leaf field, in header order."""
    for name, group in fields:
        column = list(map(itemgetter(name), records))
        if group:
            yield from columns(column, group)
        else:
            yield column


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


def count_groups(fields: Fields) -> int:
    return sum([1 + count_groups(group) for _, group in fields if group])


def count_levels(fields: Fields) -> int:
    """Count the levels of objects that one row stands for."""
    return 1 + max([count_levels(group) for _, group in fields if group], default=0)


def build_record(fields: Fields, cells: Iterator[Any]) -> dict[str, Any]:
    return {name: build_record(group, cells) if group else next(cells) for name, group in fields}
