"""Laying ragged records out as columns, with the marks of the packed style."""

from collections.abc import Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

from toon._packing import costs
from toon._packing.marks import Mark, write_default
from toon._packing.plan import (
    FEWEST_FOR_DEFAULT,
    LONGEST_RUN,
    LOOK_AHEAD,
    Column,
    Empty,
    Grid,
)
from toon._packing.tally import Tally, count_keys, tally
from toon._syntax import CONTAINERS

_ARRAYS = frozenset({list, tuple})
_SPARSEST = 6  # Cells for each value. It keeps a table legible, and linear in its data.
_USUAL = 0.6  # The share of rows that a value must fill to become its column's default.


def lay_out(records: Sequence[dict[str, Any]]) -> Grid | None:
    columns = _columns(records, len(records), False, 1)
    return Grid(columns, sum([column.gain for column in columns])) if columns else None


def _columns(
    records: Sequence[dict[str, Any]], present: int, anchored: bool, level: int
) -> tuple[Column, ...]:
    """Lay out `records`, of which `present` are real; the others are empty stand-ins.

    An anchor is a cell that every real record fills. Without one, a record could be
    mistaken for a missing group or a blank line.
    """
    counts = count_keys(records)
    filled = sum(counts.values())  # A table saves nothing unless some key repeats.
    if filled == len(counts) or len(records) * len(counts) > _SPARSEST * filled:
        return ()
    anchor = None
    if anchored or (level == 1 and len(counts) == 1):
        anchor = next((key for key in counts if counts[key] == present), None)
        if anchor is None:
            return ()
    columns: list[Column] = []
    run = 0
    for key, count in counts.items():
        values, kinds, _, _, _ = cells = tally(records, key)
        mark = Mark(key, optional=count < present)
        columns.append(
            (dict in kinds and _group(mark, values, kinds, count, key == anchor, level))
            or _leaf(mark, cells, count, key == anchor or run >= LONGEST_RUN, level)
        )
        run = run + 1 if columns[-1].mark.may_be_empty else 0
    return tuple(columns)


def _group(
    mark: Mark, values: list[Any], kinds: set[type], present: int, is_anchor: bool, level: int
) -> Column | None:
    if level == LOOK_AHEAD or kinds - {Empty, type(None)} != {dict}:
        return None
    nulls = values.count(None) if type(None) in kinds else 0
    if nulls:
        if mark.optional or is_anchor:  # Empty cells can mean only one thing.
            return None
        mark = mark._replace(default="null")
    records = values if kinds == {dict} else [v if type(v) is dict else {} for v in values]
    group = _columns(records, present - nulls, is_anchor or mark.may_be_empty, level + 1)
    gain = sum([column.gain for column in group]) + nulls
    if not group or gain < -len(values) * (costs.CELL + costs.JSON_CELL):
        return None
    name = costs.text_cost(mark.key) + 1
    return Column(mark, gain + (present - 1) * name, group=group)


def _leaf(mark: Mark, cells: Tally, present: int, spell_out: bool, level: int) -> Column:
    values, kinds, usual, hits, others = cells
    name = costs.text_cost(mark.key)
    gain = present * (name + costs.MEMBER) - name - 1 - mark.optional
    filled, default = present, None
    inner: tuple[Mark, ...] = ()
    is_usual = hits >= FEWEST_FOR_DEFAULT and hits >= present * _USUAL
    if is_usual and not (mark.optional or spell_out or (type(usual) in CONTAINERS and usual)):
        values, default = others, write_default(usual)
        gain += (hits - 1) * costs.text_cost(default.strip('"')) - 1
        filled -= hits
        kinds = set(map(type, values)) if type(usual) in CONTAINERS else kinds
    gain -= filled * costs.CELL + (len(values) - filled) * costs.EMPTY_CELL
    if is_json := not CONTAINERS.isdisjoint(kinds):
        if dict not in kinds:
            inner, values, saved = _rows_in_cells(values, level)
            gain += saved
        gain -= filled * costs.JSON_CELL
    if is_json or default:
        mark = Mark(mark.key, is_json, "[" if inner else "", inner, mark.optional, default)
    return Column(mark, gain, values)


def _rows_in_cells(values: list[Any], level: int) -> tuple[tuple[Mark, ...], list[Any], float]:
    """Where a column's arrays all hold one kind of record, name its keys once.

    Return the inner columns, the values with each record as an array, and the gain.
    """
    unchanged = (), values, 0.0
    if level == LOOK_AHEAD or not set(map(type, values)) <= {list, tuple, Empty, type(None)}:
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
        inner, cells[key], saved = _rows_in_cells(cells[key], level + 1)
        columns.append(Mark(key, bool(inner), "[" if inner else "", inner))
        gain += saved + (len(records) - 1) * (costs.text_cost(key) + 1) - 1
    rows = list(zip(*cells.values(), strict=True))
    result, at = [], 0
    for value in values:
        if type(value) in _ARRAYS:
            value, at = rows[at : at + len(value)], at + len(value)
        result.append(value)
    return tuple(columns), result, gain
