"""Laying records out for the dense style: what they share leaves the rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from toon._json import write_json
from toon._packing import costs
from toon._packing.census import OWN_KEYS, Census, Own
from toon._packing.marks import ABSENT, HOLE, REST, Mark, Opener, write_default
from toon._packing.patterns import HoleSource, find_pattern
from toon._packing.plan import EMPTY, LOOK_AHEAD, Column, Empty, Grid, leaves
from toon._packing.tally import Tally, count_keys, tally

_RAREST = 8  # A key that fewer than one in so many records have gets no column.
_MOST_SOURCES = 24
_USUAL = 0.6  # The share of rows that a value must fill to be left out of them.
_SOURCE_KINDS = frozenset({str, int})
_ID_KINDS = _SOURCE_KINDS | {Empty}
_NO_CELLS = Mark("")  # Of a key that has left the rows.
_HAS_HOLE_SYNTAX = re.compile("[<>.]").search

KeyPath = tuple[str, ...]


class Sharing:
    """One set of rows: those of a table, or those in the cells of one column."""

    def __init__(self, census: Census, size: int, level: int = 1) -> None:
        self.census = census
        self.size = size
        self.level = level
        self.in_cell = level > 1
        self.shared: list[tuple[KeyPath, Any]] = []
        self.rest: list[tuple[int, KeyPath, Any]] = []  # Each with its row.
        self.sources: list[HoleSource] = []

    def lay_out(self, records: Sequence[dict[str, Any]]) -> Grid | None:
        columns, gain = self.columns(records, ())
        if self.in_cell:  # A row may stop early, so what is often missing goes last.
            columns.sort(key=lambda column: column.mark.optional and column.values.count(EMPTY))
        if not columns:
            return None
        if self.rest:
            cells: list[Any] = [EMPTY] * self.size
            for row, keys, value in self.rest:
                cells[row] = _put({} if cells[row] is EMPTY else cells[row], keys, value)
            columns.append(Column(REST, 0, cells))
            gain -= 3 + self.size * costs.EMPTY_CELL * (not self.in_cell)
        shared: dict[str, Any] = {}
        for keys, value in self.shared:
            _put(shared, keys, value)
        return Grid(tuple(columns), gain - costs.DEFINITION * bool(shared), shared or None)

    def columns(self, records: Sequence[Any], above: KeyPath) -> tuple[list[Column], float]:
        counts, gain = count_keys(records), 0.0
        fewest = max(2, self.size / _RAREST)
        found = {key: tally(records, key) for key, count in counts.items() if count >= fewest}
        if len(found) < len(counts):
            for row, record in enumerate(records):
                rare = [(row, (*above, key), record[key]) for key in record if key not in found]
                self.rest += rare
                gain -= len(rare) * (costs.BY_NAME + 2 * len(above))
        laid, start = {}, len(self.shared)
        for key in sorted(found, key=lambda key: _bulk(found[key])):  # Sources before their users.
            laid[key] = column = self.column((*above, key), found[key], counts[key])
            gain += column.gain + counts[key] * (costs.text_cost(key) + costs.MEMBER)
        if len(self.shared) > start + 1:  # Put them back in the order of the record.
            places, depth = {key: at for at, key in enumerate(found)}, len(above)
            self.shared[start:] = sorted(self.shared[start:], key=lambda it: places[it[0][depth]])
        return [laid[key] for key in found if laid[key].values or laid[key].group], gain

    def column(self, keys: KeyPath, cells: Tally, present: int) -> Column:
        """Choose for one key. The gain leaves out the key's own cost in JSON."""
        values, kinds, _, hits, _ = cells
        key, optional = keys[-1], present < self.size
        stays = key in OWN_KEYS and kinds <= _ID_KINDS
        if stays and (len(keys) > 1 or self.in_cell):
            stays = 2 * (len(set(values)) - optional) > present
        name = costs.text_cost(key) + 1
        cost = name + optional + present * costs.CELL
        if optional:
            cost += (self.size - present) * costs.EMPTY_CELL * (1 + 2 * self.in_cell)
            if present * (name + costs.BY_NAME) < cost or (str in kinds and ABSENT in values):
                return self.by_name(keys, values, -present * _cost_by_name(keys))
        is_json = dict in kinds or list in kinds
        may_move, has_usual = not (optional or stays), hits >= _USUAL * present
        best = self.without_usual(keys, cells, -cost) if may_move and has_usual else None
        if not best:
            best = Column(Mark(key, is_json, optional=optional), -cost, values, stays=stays)
        elif not best.values:
            return best
        if kinds == {dict} and (has_usual or _are_varied(values)) and not _is_map(values):
            return self.group(best, keys, values) or best
        if is_json:
            return self.in_cells(best, keys, values) or best
        if hits < present:
            if may_move and str in kinds and self.sources:
                best = self.patterned(best, keys, values) or best
            if best.values and kinds <= _SOURCE_KINDS and not _HAS_HOLE_SYNTAX("".join(keys)):
                self.sources.append(HoleSource(".".join(keys), values))
        return best

    def by_name(self, keys: KeyPath, values: Sequence[Any], gain: float) -> Column:
        """Give a key no cells. What `values` still holds goes into the rows' last cells."""
        self.rest += [(row, keys, value) for row, value in enumerate(values) if value is not EMPTY]
        return Column(_NO_CELLS, gain)

    def without_usual(self, keys: KeyPath, cells: Tally, plain_gain: float) -> Column | None:
        """Share the value that most rows hold, or make it the column's default."""
        _, kinds, usual, hits, others = cells
        named, spelled = self.census.price(usual)
        saved = max(0, hits * named - spelled)
        sharing = saved - costs.text_cost(keys[-1]) - costs.MEMBER
        if hits == self.size and not _has_hole(usual):
            self.shared.append((keys, usual))
            return Column(_NO_CELLS, sharing)
        sharing -= (self.size - hits) * _cost_by_name(keys)
        is_full = type(usual) in (dict, list) and bool(usual)
        by_default = plain_gain + saved + hits * (costs.CELL - costs.EMPTY_CELL) - 1
        if self.in_cell or is_full or by_default < plain_gain + costs.SLIGHT:
            by_default = plain_gain
        would_merge = is_full and type(usual) is dict and dict in map(type, others)
        if sharing > by_default and not (would_merge or _has_hole(usual)):
            self.shared.append((keys, usual))
            return self.by_name(keys, others, sharing)
        if by_default == plain_gain:
            return None
        mark = Mark(keys[-1], dict in kinds or list in kinds, default=write_default(usual))
        return Column(mark, by_default, others, usual=usual)

    def patterned(self, plain: Column, keys: KeyPath, values: list[Any]) -> Column | None:
        if not (found := find_pattern(values, self.sources[-_MOST_SOURCES:])):
            return None
        pattern, texts = found
        rest = [
            EMPTY if value == text else value for value, text in zip(values, texts, strict=True)
        ]
        hits = rest.count(EMPTY)
        each = self.census.price(values[rest.index(EMPTY)])[0] if hits else 0
        gain = hits * each - costs.text_cost(pattern) - 3 - (self.size - hits) * _cost_by_name(keys)
        if gain < plain.gain + costs.SLIGHT or each < 4:
            return None
        self.shared.append((keys, pattern))
        return self.by_name(keys, rest, gain)

    def group(self, plain: Column, keys: KeyPath, records: list[Any]) -> Column | None:
        """Give the objects' own keys columns in these rows."""
        if self.level + len(keys) > LOOK_AHEAD:
            return None
        logs: list[list[Any]] = [self.shared, self.rest, self.sources]
        before = list(map(len, logs))
        group, gain = self.columns(records, keys)
        gain -= costs.text_cost(keys[-1]) + 2 + self.census.discount(records)
        # Without a cell or a shared field, an object that is empty would leave no trace.
        if gain > plain.gain - self.size * costs.JSON_CELL and (
            group or len(self.shared) > before[0]
        ):
            return Column(Mark(keys[-1], shape="{"), gain, group=tuple(group))
        for log, length in zip(logs, before, strict=True):
            del log[length:]
        return None

    def in_cells(self, plain: Column, keys: KeyPath, values: list[Any]) -> Column | None:
        """Name once the keys of the records that a column's cells hold."""
        holders = [*{id(v): v for v in values if v is not None and v is not EMPTY}.values()]
        kinds = set(map(type, holders))
        shape: Opener = "[" if kinds == {list} else "[:" if _is_map(holders) else "("
        if self.level + len(keys) > LOOK_AHEAD:
            return None
        records = holders if shape == "(" else [*chain.from_iterable(map(_members, holders))]
        if len(records) < 2 or set(map(type, records)) != {dict}:
            return None
        grid = Sharing(self.census, len(records), self.level + len(keys)).lay_out(records)
        if not grid:
            return None
        gain = grid.gain - self.census.discount(records if shape != "(" else ())
        for holder, uses in Counter(map(id, values)).items():
            # What is named for its uses elsewhere would now be written twice.
            named, spelled = self.census.prices.get(holder, (0, 0))
            gain -= max(0, spelled - uses * named)
        if gain < costs.SLIGHT:
            return None
        rows = _rows(grid.columns)
        cells = {id(holder): _filled(holder, shape, rows) for holder in holders}
        if grid.shared:
            self.shared.append((keys, grid.shared if shape == "(" else [grid.shared]))
        mark = plain.mark._replace(shape=shape, inner=_marks(grid.columns))
        values = [cells.get(id(value), value) for value in plain.values]
        return plain._replace(mark=mark, gain=plain.gain + gain, values=values)


def _put(obj: dict[str, Any], keys: KeyPath, value: Any) -> dict[str, Any]:
    inner = obj
    for key in keys[:-1]:
        inner = inner.setdefault(key, {})
    inner[keys[-1]] = value
    return obj


def _bulk(cells: Tally) -> int:
    value = cells[0][-1]
    return len(value) if type(value) is str else 1 << 30 if type(value) in (dict, list) else 0


def _cost_by_name(keys: KeyPath) -> float:
    return sum(map(costs.text_cost, keys)) + costs.MEMBER * len(keys) + costs.BY_NAME


def _has_hole(value: Any) -> bool:
    """Tell whether a reader would find a pattern in a value, if records shared it."""
    text = write_json(value) if type(value) in (dict, list) else value
    return type(text) is str and "<" in text and bool(HOLE.search(text))


def _are_varied(containers: list[Any]) -> bool:
    return 2 * len(set(map(id, containers))) > len(containers)


def _is_map(objects: list[Any]) -> bool:
    """Tell objects whose keys are data, such as package names, and whose values are records."""
    if not all(type(obj) is dict and set(map(type, obj.values())) <= {dict} for obj in objects):
        return False
    return 2 * len(set(chain.from_iterable(objects))) > sum(map(len, objects))


def _members(holder: Any) -> Any:
    return holder.values() if type(holder) is dict else holder


def _marks(columns: Sequence[Column]) -> tuple[Mark, ...]:
    return tuple([c.mark._replace(inner=_marks(c.group)) if c.group else c.mark for c in columns])


def _rows(columns: Sequence[Column]) -> Iterator[list[Any]]:
    cells = [
        [Own(v) if type(v) is str else v for v in column.values] if column.stays else column.values
        for column in leaves(columns)
    ]
    for row in map(list, zip(*cells, strict=True)):
        while row and row[-1] is EMPTY:
            row.pop()
        yield [ABSENT if cell is EMPTY else cell for cell in row]


def _filled(holder: Any, shape: Opener, rows: Iterator[list[Any]]) -> Any:
    if shape == "(":
        return next(rows)
    taken = list(islice(rows, len(holder)))
    return taken if shape == "[" else dict(zip(holder, taken, strict=True))
