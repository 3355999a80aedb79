"""Laying records out for the dense style: what they share leaves the rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from toon._packing import costs
from toon._packing.census import OWN_KEYS, Census, Own
from toon._packing.marks import ABSENT, HOLE, REST, Mark, Opener, write_default
from toon._packing.patterns import HoleSource, find_pattern
from toon._packing.plan import (
    EMPTY,
    LOOK_AHEAD,
    Column,
    Empty,
    Grid,
    column_of,
    count_keys,
    leaves,
)
from toon._syntax import write_json

_RAREST = 8  # A key that fewer than one in so many records have gets no column.
_MOST_SOURCES = 24
_USUAL = 0.6  # The share of rows that a value must fill to be left out of them.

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
        self.places: dict[KeyPath, tuple[int, ...]] = {(): ()}  # Of each key in its record.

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
        for keys, value in sorted(self.shared, key=lambda each: self.places[each[0]]):
            _put(shared, keys, value)
        return Grid(tuple(columns), gain - costs.DEFINITION * bool(shared), shared or None)

    def columns(self, records: Sequence[Any], above: KeyPath) -> tuple[list[Column], float]:
        counts, gain = count_keys(records), 0.0
        found: dict[str, list[Any]] = {}
        for key, count in counts.items():
            if count * _RAREST >= self.size and count > 1:
                found[key] = column_of(records, key)
                self.places[*above, key] = *self.places[above], len(found)
        if len(found) < len(counts):
            for row, record in enumerate(records):
                rare = [(row, (*above, key), record[key]) for key in record if key not in found]
                self.rest += rare
                gain -= len(rare) * (costs.BY_NAME + 2 * len(above))
        laid = {}
        for key in sorted(found, key=lambda key: _bulk(found[key])):  # Sources before their users.
            laid[key] = self.column((*above, key), found[key], counts[key])
            gain += laid[key].gain + counts[key] * (costs.text_cost(key) + costs.MEMBER)
        return [laid[key] for key in found if laid[key].values or laid[key].group], gain

    def column(self, keys: KeyPath, values: list[Any], present: int) -> Column:
        """Choose for one key. The gain leaves out the key's own cost in JSON."""
        mark = Mark(keys[-1], optional=present < self.size)
        distinct = dict(zip(map(id, values), values, strict=True))
        kinds = set(map(type, distinct.values()))
        # Most columns have one value throughout, or none twice, and need no counting.
        is_even = len(distinct) in (1, self.size)
        uses = (
            dict.fromkeys(distinct, self.size // len(distinct))
            if is_even
            else Counter(map(id, values))
        )
        if mark.optional:
            del uses[id(EMPTY)], distinct[id(EMPTY)]
        top = max(uses, key=uses.__getitem__)
        is_varied = 2 * len(uses) > present
        stays = keys[-1] in OWN_KEYS and (is_varied or (len(keys) == 1 and not self.in_cell))
        stays = stays and kinds <= {str, int, Empty}
        cost = costs.text_cost(mark.key) + 1 + mark.optional + present * costs.CELL
        cost += (self.size - present) * costs.EMPTY_CELL * (1 + 2 * self.in_cell)
        best = Column(mark, -cost, values, stays=stays)
        if mark.optional and (
            present * (costs.text_cost(mark.key) + 1 + costs.BY_NAME) < cost
            or (str in kinds and ABSENT in values)
        ):
            return self.by_name(keys, values, -present * _cost_by_name(keys))
        if not (mark.optional or stays):
            best = self.without_usual(best, keys, distinct[top], uses[top]) or best
            if not best.values:
                return best
        if kinds == {dict} and (is_varied or uses[top] >= _USUAL * present) and not _is_map(values):
            if group := self.group(best, keys, values):
                return group
        elif dict in kinds or list in kinds:
            best = self.in_cells(best, keys, list(distinct.values()), uses) or best
        elif str in kinds and len(uses) > 1 and not (mark.optional or stays):
            best = self.patterned(best, keys, values) or best
        if best.values and kinds <= {str, int} and len(uses) > 1 and _can_be_a_hole(keys):
            self.sources.append(HoleSource(".".join(keys), values))
        return best

    def by_name(self, keys: KeyPath, values: Sequence[Any], gain: float) -> Column:
        """Give a key no cells. What `values` still holds goes into the rows' last cells."""
        self.rest += [(row, keys, value) for row, value in enumerate(values) if value is not EMPTY]
        return Column(Mark(keys[-1]), gain)

    def without_usual(self, plain: Column, keys: KeyPath, usual: Any, hits: int) -> Column | None:
        """Share the value that most rows hold, or make it the column's default."""
        if hits < _USUAL * self.size:
            return None
        price, misses = self.census.price, self.size - hits
        saved = max(0, hits * price(usual) - price(usual, spelled=True))
        values = [EMPTY if value is usual else value for value in plain.values]
        sharing = saved - costs.text_cost(keys[-1]) - costs.MEMBER - misses * _cost_by_name(keys)
        is_full = type(usual) in (dict, list) and bool(usual)
        would_merge = is_full and type(usual) is dict and dict in map(type, values)
        has_text = is_full or type(usual) is str
        can_share = not (would_merge or (has_text and HOLE.search(write_json(usual))))
        by_default = plain.gain + saved + hits * (costs.CELL - costs.EMPTY_CELL) - 1
        if self.in_cell or is_full or by_default < plain.gain + costs.SLIGHT:
            by_default = plain.gain
        if can_share and (sharing > by_default or not misses):
            self.shared.append((keys, usual))
            return self.by_name(keys, values if misses else (), sharing)
        if by_default == plain.gain:
            return None
        mark = plain.mark._replace(default=write_default(usual))
        return Column(mark, by_default, values, usual=usual)

    def patterned(self, plain: Column, keys: KeyPath, values: list[Any]) -> Column | None:
        if not (found := find_pattern(values, self.sources[-_MOST_SOURCES:])):
            return None
        pattern, texts = found
        rest = [
            EMPTY if value == text else value for value, text in zip(values, texts, strict=True)
        ]
        hits = rest.count(EMPTY)
        each = self.census.price(values[rest.index(EMPTY)]) if hits else 0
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
        gain -= costs.text_cost(keys[-1]) + 2 + sum(map(self.census.discount, records))
        # Without a cell or a shared field, an object that is empty would leave no trace.
        if gain > plain.gain - self.size * costs.JSON_CELL and (
            group or len(self.shared) > before[0]
        ):
            return Column(Mark(keys[-1], shape="{"), gain, group=tuple(group))
        for log, length in zip(logs, before, strict=True):
            del log[length:]
        return None

    def in_cells(
        self, plain: Column, keys: KeyPath, distinct: list[Any], uses: dict[int, int]
    ) -> Column | None:
        """Name once the keys of the records that a column's cells hold."""
        holders = [value for value in distinct if value is not None]
        kinds = set(map(type, holders))
        shape: Opener = "[" if kinds == {list} else "[:" if _is_map(holders) else "("
        if len(kinds) > 1 or self.level + len(keys) > LOOK_AHEAD:
            return None
        records = holders if shape == "(" else [*chain.from_iterable(map(_members, holders))]
        if len(records) < 2 or set(map(type, records)) != {dict}:
            return None
        grid = Sharing(self.census, len(records), self.level + len(keys)).lay_out(records)
        if not grid:
            return None
        price = self.census.price
        gain = grid.gain - sum(map(self.census.discount, records if shape != "(" else ()))
        # What is named for its uses elsewhere would now be written twice.
        gain -= sum([max(0, price(v, spelled=True) - uses[id(v)] * price(v)) for v in holders])
        if gain < costs.SLIGHT:
            return None
        rows = _rows(grid.columns)
        cells = {id(holder): _filled(holder, shape, rows) for holder in holders}
        if grid.shared:
            self.shared.append((keys, grid.shared if shape == "(" else [grid.shared]))
        mark = plain.mark._replace(is_json=True, shape=shape, inner=_marks(grid.columns))
        values = [cells.get(id(value), value) for value in plain.values]
        return plain._replace(mark=mark, gain=plain.gain + gain, values=values)


def _put(obj: dict[str, Any], keys: KeyPath, value: Any) -> dict[str, Any]:
    inner = obj
    for key in keys[:-1]:
        inner = inner.setdefault(key, {})
    inner[keys[-1]] = value
    return obj


def _bulk(values: list[Any]) -> int:
    value = values[-1]
    return len(value) if type(value) is str else 1 << 30 if type(value) in (dict, list) else 0


def _cost_by_name(keys: KeyPath) -> float:
    return sum(map(costs.text_cost, keys)) + costs.MEMBER * len(keys) + costs.BY_NAME


def _can_be_a_hole(keys: KeyPath) -> bool:
    return not any(sign in key for key in keys for sign in "<>.")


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
