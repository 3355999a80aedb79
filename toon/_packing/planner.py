"""Choosing a form for each array and object: as in the lean style, a Grid, or JSON."""

from collections.abc import Iterable, Sequence
from itertools import chain
from math import inf
from typing import Any, TypeAlias

from toon._json import write_json
from toon._packing import costs
from toon._packing.census import OWN_KEYS, Census
from toon._packing.marks import REST, Mark, looks_marked
from toon._packing.plan import EMPTY, LOOK_AHEAD, Column, Grid, Json, Lean, count_loose, leaves
from toon._packing.ragged import lay_out
from toon._packing.sharing import Sharing
from toon._packing.tally import column_of
from toon._syntax import CONTAINERS, Fields, find_colon, is_inline, table_fields

_MANY_ROWS = 8
_FEW_VALUES = 4
_SAMPLE = 2

# A plan, and the tokens that it and the lean style save beside compact JSON.
Choice: TypeAlias = tuple[Any, float, float]


class Planner:
    """With a census, it plans dense text. Without marks, it only escapes what looks marked."""

    def __init__(self, fill_first: bool, census: Census | None = None, marks: bool = True) -> None:
        self.fill_first = fill_first
        self.census = census
        self.discounts = census.discounts if census else {}
        self.marks = marks

    def root(self, value: Any) -> Choice:
        return self.choose(value, 0.0, costs.JSON_ROOT)

    def choose(self, value: Any, indent: float, json_cost: float) -> Choice:
        """Choose for an array or object that has a key, or is the root."""
        if not value:
            return Lean(value), 0, 0
        is_object = type(value) is dict
        discount = self.discounts.get(id(value), 0.0)
        json_gain = -json_cost if self.marks else -inf
        if not is_object and is_inline(value):
            gain = _inline_gain(value)
            if discount > json_cost + 1:
                return Json(value), json_gain, gain
            return value if self.census else Lean(value), gain, gain
        # With no table in it, each indented line only adds to what JSON would cost.
        if indent and json_gain > -inf and (count := count_loose(value)) > _FEW_VALUES:
            return Json(value), json_gain, -count * indent
        records = list(value.values()) if is_object else value
        overhead = len(records) * (costs.ENTRY if is_object else costs.ROW)
        are_records = len(records) > is_object and set(map(type, records)) == {dict}
        fields = table_fields(records) if are_records else ()
        if fields and not self.census:
            return self.plain_table(value, records, fields, overhead)
        table = -inf
        if grid := self.grid(value, records) if are_records else None:
            table = grid.gain - overhead - discount  # The count costs what JSON's brackets do.
            if table > 0 and not self.may_hide_tables(grid, len(records)):
                return grid, table, -inf
        if fields:
            plan, gain, lean = self.plain_table(value, records, fields, overhead)
        else:
            plan, gain, lean = self.object(value, indent) if is_object else self.items(value, table)
        gain -= discount
        if table > max(gain, json_gain):
            return grid, table, lean
        if json_gain > gain + 1:  # A lone token does not pay for the plainer form.
            return Json(value), json_gain, lean
        return plan, gain, lean

    def grid(self, value: Any, records: Sequence[Any]) -> Grid | None:
        if not self.marks or len(records) < 2:
            return None
        if self.census:
            if grid := Sharing(self.census, len(records)).lay_out(records):
                grid = grid._replace(gain=grid.gain - self.census.discount(records))
        else:
            grid = lay_out(records)
        if not grid:
            return None
        if type(value) is dict:
            return grid._replace(keys=list(value))
        columns = self.fronted(grid.columns)
        if not columns and self.census and grid.columns[-1].mark != REST:
            columns = Column(REST, 0, [EMPTY] * len(records)), *grid.columns
        return grid._replace(columns=columns) if columns else None

    def fronted(self, columns: Sequence[Column]) -> tuple[Column, ...]:
        """Bring to the front the first column whose cells can start a row."""
        for at, column in enumerate(columns):
            group = self.fronted(column.group)
            if self.fill_first and column.mark.may_be_empty and not self.census:
                continue
            if group or not (column.group or _has_bare_colon(column)):
                return column._replace(group=group), *columns[:at], *columns[at + 1 :]
        return ()

    def may_hide_tables(self, grid: Grid, rows: int) -> bool:
        """Tell whether JSON cells hold records, which in list form might make better tables."""
        if self.census and rows >= _MANY_ROWS:
            return False
        cells = chain.from_iterable([c.values for c in leaves(grid.columns) if c.mark.is_json])
        levels = 2 * LOOK_AHEAD  # Records that have become rows nest two deep for each level.
        return any(count_loose(cell, levels) < 0 for cell in cells if type(cell) in CONTAINERS)

    def plain_table(
        self, value: Any, records: Sequence[Any], fields: Fields, overhead: float
    ) -> Choice:
        gain = _table_gain(fields, len(records)) - overhead
        if not (self.census or _has_marked_name(fields)):
            return Lean(value), gain, gain
        keys = list(value) if type(value) is dict else None
        lost = self.census.discount(records) if self.census else 0
        return Grid(_plain_columns(records, fields), gain, keys=keys), gain - lost, gain

    def object(self, obj: dict[str, Any], indent: float) -> Choice:
        plan = obj.copy()
        gain = lean = -indent * len(obj)
        for key, value in obj.items():
            if type(value) in CONTAINERS:
                # At the root, the empty key's mark would be the root's own.
                json_cost = costs.JSON_FIELD if key else inf
                plan[key], its_gain, its_lean = self.choose(value, costs.INDENT, json_cost)
                gain, lean = gain + its_gain, lean + its_lean
            else:
                cost = costs.after_colon(value)
                gain, lean = gain - cost, lean - cost
        return plan, gain, lean

    def items(self, array: Sequence[Any], to_beat: float = -inf) -> Choice:
        """Plan a list, but give up once its first items show that it will not beat a table."""
        per_item = costs.INDENT + costs.HYPHEN
        arrays = _count_arrays(array)
        if arrays is not None:  # Without objects there is nothing more to choose.
            loss = costs.COUNT + len(array) * per_item + arrays * (costs.COUNT + 1)
            return Lean(array), -loss, -loss
        plan, gain, lean = [], -costs.COUNT, -costs.COUNT
        for item in array:
            if type(item) is dict:
                inner, cost = self.object(item, costs.INDENT), costs.HYPHEN
                gain -= self.discounts.get(id(item), 0.0)
            elif type(item) not in CONTAINERS:
                inner, cost = (item, 0, 0), per_item + costs.after_colon(item)
            elif is_inline(item):
                inner, cost = (Lean(item), 0, 0), per_item + costs.COUNT + 1
            else:
                inner, cost = self.items(item), per_item
            its_plan, its_gain, its_lean = inner
            plan.append(its_plan)
            gain, lean = gain + its_gain - cost, lean + its_lean - cost
            if len(plan) == _SAMPLE < len(array) / 2 and to_beat > 0:
                share = len(write_json(array[:_SAMPLE])) / len(write_json(array))
                if share * len(array) > 1 and to_beat * share > 1.5 * gain:
                    return None, -inf, -inf
        return plan, gain, lean


def _inline_gain(values: Sequence[Any]) -> float:
    words = len(values) if type(values[0]) is str and values[0][:1].isalpha() else 0
    return words * costs.BARE_WORD - costs.COUNT - costs.after_colon(values[0])


def _table_gain(fields: Fields, rows: int) -> float:
    gain = 0.0
    for name, group in fields:
        gain += (rows - 1) * (costs.text_cost(name) + costs.MEMBER - costs.CELL)
        gain += _table_gain(group, rows)
    return gain


def _has_marked_name(fields: Fields) -> bool:
    return True in [looks_marked(name) or _has_marked_name(group) for name, group in fields]


def _plain_columns(records: Sequence[Any], fields: Fields) -> tuple[Column, ...]:
    columns = []
    for name, group in fields:
        values = column_of(records, name)
        inner = _plain_columns(values, group) if group else ()
        columns.append(Column(Mark(name), 0, () if group else values, inner, name in OWN_KEYS))
    return tuple(columns)


def _has_bare_colon(column: Column) -> bool:
    """A row that starts with such JSON would be taken for a field, unless it were escaped."""
    if not column.mark.is_json:
        return False
    text = write_json([value for value in column.values if type(value) in CONTAINERS])
    return find_colon(text, 0) < len(text)


def _count_arrays(values: Iterable[Any]) -> int | None:
    """Count the arrays among and inside `values`; None if there may be an object among them."""
    count = 0
    for _ in range(LOOK_AHEAD):
        kinds = set(map(type, values))
        if dict in kinds:
            break
        if kinds.isdisjoint(CONTAINERS):
            return count
        arrays = values if kinds <= CONTAINERS else [v for v in values if type(v) in CONTAINERS]
        count += len(arrays)  # type: ignore[arg-type]
        values = list(chain.from_iterable(arrays))
    return None
