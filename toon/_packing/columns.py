"""Laying ragged records out as columns: which exist, in what order, with which marks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from operator import itemgetter
from typing import Any, NamedTuple

from toon._packing import costs
from toon._packing.marks import CellColumns, Mark, write_default
from toon._syntax import CONTAINERS, write_json

_ARRAYS = frozenset({list, tuple})
_SPARSEST = 6  # Cells for each value. It keeps a table legible, and linear in its data.
_USUAL = 0.6  # The share of rows that a value must fill to become its column's default.
_FEWEST_FOR_DEFAULT = 4
_LONGEST_RUN = 4  # Defaults side by side. Nobody can count a longer run of empty cells by eye.


class Empty:
    """Stands in a column where the cell is empty."""


EMPTY = Empty()


class Column(NamedTuple):
    mark: Mark
    gain: float  # Tokens saved beside JSON.
    values: Sequence[Any] = ()  # A leaf's cells, one for each row.
    group: tuple["Column", ...] = ()


def leaves(columns: Sequence[Column]) -> Iterator[Column]:
    for column in columns:
        yield from leaves(column.group) if column.group else [column]


def lay_out(records: Sequence[Any], fill_first: bool) -> tuple[Column, ...]:
    """Return the columns of `records`, or nothing if they make no table.

    With `fill_first`, the first cell of a row is never empty.
    """
    if set(map(type, records)) != {dict}:
        return ()
    return _columns(records, len(records), fill_first, fill_first, whole_row=True)


def _columns(
    records: Sequence[dict[str, Any]],
    present: int,
    anchored: bool,
    anchor_first: bool,
    whole_row: bool = False,
) -> tuple[Column, ...]:
    """Lay out `records`, of which `present` are real; the others are empty stand-ins.

    An anchor is a cell that every real record fills. Without one, a record could be
    mistaken for a missing group or a blank line.
    """
    shapes = Counter(map(tuple, records))
    keys = _merge_orders(shapes)
    if not keys or len(records) * len(keys) > _SPARSEST * sum(map(len, records)):
        return ()
    counts: Counter[str] = Counter()
    for shape, times in shapes.items():
        counts.update(dict.fromkeys(shape, times))
    anchor = None
    if anchored or (whole_row and len(keys) == 1):
        anchor = next((key for key in keys if counts[key] == present), None)
        if anchor is None:
            return ()
        if anchor_first:
            keys.sort(key=anchor.__ne__)
    columns: list[Column] = []
    run = 0
    for key in keys:
        values = list(map(dict.get, records, repeat(key), repeat(EMPTY)))
        mark = Mark(key, optional=counts[key] < present)
        is_anchor = key == anchor
        columns.append(
            _group(mark, values, counts[key], is_anchor, anchor_first and is_anchor)
            or _leaf(mark, values, counts[key], spell_out=is_anchor or run >= _LONGEST_RUN)
        )
        run = run + 1 if columns[-1].mark.may_be_empty else 0
    return tuple(columns)


def _merge_orders(shapes: Counter[tuple[str, ...]]) -> list[str]:
    """List every key, placing a new one after the key that it first followed."""
    following: dict[str | None, str | None] = {None: None}
    for shape in shapes:
        previous = None
        for key in shape:
            if key not in following:
                following[key], following[previous] = following[previous], key
            previous = key
    keys: list[str] = []
    while (after := following[keys[-1] if keys else None]) is not None:
        keys.append(after)
    return keys


def _group(
    mark: Mark, values: list[Any], present: int, is_anchor: bool, anchor_first: bool
) -> Column | None:
    kinds = set(map(type, values))
    if kinds - {Empty, type(None)} != {dict}:
        return None
    nulls = values.count(None) if type(None) in kinds else 0
    if nulls:
        if mark.optional or is_anchor:  # Empty cells can mean only one thing.
            return None
        mark = mark._replace(default="null")
    records = values if kinds == {dict} else [v if type(v) is dict else {} for v in values]
    group = _columns(records, present - nulls, is_anchor or mark.may_be_empty, anchor_first)
    gain = sum(column.gain for column in group) + nulls
    if not group or gain < -len(values) * (costs.CELL + costs.JSON_CELL):
        return None
    name = costs.text_cost(mark.key) + 1
    return Column(mark, gain + (present - 1) * name, group=group)


def _leaf(mark: Mark, values: list[Any], present: int, spell_out: bool) -> Column:
    name = costs.text_cost(mark.key)
    gain = present * (name + costs.MEMBER) - name - 1 - mark.optional
    filled = present
    if not mark.optional and not spell_out and (usual := _usual_value(values, present)):
        value, values, hits = usual
        mark = mark._replace(default=write_default(value))
        gain += (hits - 1) * costs.text_cost(write_json(value).strip('"')) - 1
        filled -= hits
    gain -= filled * costs.CELL + (len(values) - filled) * costs.EMPTY_CELL
    kinds = set(map(type, values))
    if not CONTAINERS.isdisjoint(kinds):
        columns, values, saved = _rows_in_cells(values)
        mark = mark._replace(is_json=True, columns=columns)
        gain += saved - filled * costs.JSON_CELL
    return Column(mark, gain, values)


def _usual_value(values: list[Any], present: int) -> tuple[Any, list[Any], int] | None:
    """Find a value that most rows hold. Return it, the column without it, and its count."""
    if present < _FEWEST_FOR_DEFAULT:
        return None
    sample = [v for v in values[:: len(values) // 32 | 1] if v is not EMPTY]
    # The type is part of the vote because True == 1 == 1.0.
    votes = Counter(
        (type(v), "" if type(v) in CONTAINERS else v)
        for v in sample
        if type(v) not in CONTAINERS or not v
    )
    if not votes:
        return None
    (kind, usual), count = votes.most_common(1)[0]
    if count < len(sample) / 2:
        return None
    if kind in CONTAINERS:
        usual = kind()
    rest = [EMPTY if type(v) is kind and v == usual else v for v in values]
    hits = rest.count(EMPTY) - (len(values) - present)
    if hits < max(_FEWEST_FOR_DEFAULT, present * _USUAL):
        return None
    return usual, rest, hits


def _rows_in_cells(values: list[Any]) -> tuple[CellColumns, list[Any], float]:
    """Where a column's arrays all hold one kind of record, name its keys once.

    Return the inner columns, the values with each record as an array, and the gain.
    """
    unchanged = (), values, 0.0
    if not set(map(type, values)) <= {list, tuple, Empty, type(None)}:
        return unchanged
    records = list(chain.from_iterable([v for v in values if type(v) in _ARRAYS]))
    if len(records) < 3 or set(map(type, records)) != {dict}:
        return unchanged
    if not records[0] or set(map(len, records)) != {len(records[0])}:
        return unchanged
    try:
        cells = {key: list(map(itemgetter(key), records)) for key in records[0]}
    except KeyError:
        return unchanged
    columns, gain = [], 0.0
    for key in cells:
        inner, cells[key], saved = _rows_in_cells(cells[key])
        columns.append((key, inner))
        gain += saved + (len(records) - 1) * (costs.text_cost(key) + 1) - 1
    rows = list(zip(*cells.values(), strict=True))
    result, at = [], 0
    for value in values:
        if type(value) in _ARRAYS:
            value, at = rows[at : at + len(value)], at + len(value)
        result.append(value)
    return tuple(columns), result, gain
