"""Choosing a form for each array and object: as in the lean style, a packed table, or JSON."""

from collections.abc import Iterable, Sequence
from itertools import chain
from math import inf
from typing import Any, Literal, NamedTuple, TypeAlias

from toon._packing import costs
from toon._packing.columns import Column, lay_out, leaves
from toon._syntax import CONTAINERS, Fields, is_inline, keyed_fields, table_fields

Form: TypeAlias = Literal["json"] | tuple[Column, ...]


class Gain(NamedTuple):
    """Tokens saved beside compact JSON, by the chosen form and by the lean style."""

    packed: float
    lean: float

    def plus(self, tokens: float) -> "Gain":
        return Gain(self.packed + tokens, self.lean + tokens)


class Planner:
    def __init__(self, fill_first: bool) -> None:
        self.fill_first = fill_first
        self.forms: dict[int, Form] = {}  # By id. A value that is not here stays lean.

    def root(self, value: Any) -> Gain:
        return self.choose(value, 0.0, costs.JSON_ROOT)

    def choose(self, value: Any, indent: float, json_cost: float) -> Gain:
        """Choose for an array or object that has a key, or is the root."""
        if not value:
            return Gain(0, 0)
        is_object = type(value) is dict
        if not is_object and is_inline(value):
            return _inline_gain(value)
        records = list(value.values()) if is_object else value
        per_row = costs.ENTRY if is_object else costs.ROW
        overhead = len(records) * per_row  # The count costs what JSON's outer brackets do.
        if fields := keyed_fields(value) if is_object else table_fields(value):
            gain = _table_gain(fields, len(records)) - overhead
            return Gain(gain, gain)
        columns = lay_out(records, self.fill_first) if len(records) > 1 else ()
        table = sum(column.gain for column in columns) - overhead if columns else -inf
        if table > 0 and not _hides_objects(columns):  # No other form can beat it.
            self.forms[id(value)] = columns
            return Gain(table, -inf)
        nested = self.object(value, indent) if is_object else self.items(value)
        if table > max(nested.packed, -json_cost):
            self.forms[id(value)] = columns
            return Gain(table, nested.lean)
        if -json_cost > nested.packed + 1:  # A lone token does not pay for the plainer form.
            self.forms[id(value)] = "json"
            return Gain(-json_cost, nested.lean)
        return nested

    def object(self, obj: dict[str, Any], indent: float) -> Gain:
        packed = lean = -indent * len(obj)
        for key, value in obj.items():
            if type(value) in CONTAINERS:
                # At the root, the empty key's mark would be the root's own.
                gain = self.choose(value, costs.INDENT, costs.JSON_FIELD if key else inf)
                packed, lean = packed + gain.packed, lean + gain.lean
            else:
                cost = costs.after_colon(value)
                packed, lean = packed - cost, lean - cost
        return Gain(packed, lean)

    def items(self, array: Sequence[Any]) -> Gain:
        per_item = costs.INDENT + costs.HYPHEN
        arrays = _count_arrays(array)
        if arrays is not None:  # Without objects there is nothing more to choose.
            loss = costs.COUNT + len(array) * per_item + arrays * (costs.COUNT + 1)
            return Gain(-loss, -loss)
        packed = lean = -costs.COUNT
        for item in array:
            if type(item) is dict:
                gain = self.object(item, costs.INDENT).plus(-costs.HYPHEN)
            elif type(item) in CONTAINERS:
                gain = self.items(item).plus(-per_item) if not is_inline(item) else _INLINE_ITEM
            else:
                gain = Gain(0, 0).plus(-per_item - costs.after_colon(item))
            packed, lean = packed + gain.packed, lean + gain.lean
        return Gain(packed, lean)


_INLINE_ITEM = Gain(0, 0).plus(-costs.INDENT - costs.HYPHEN - costs.COUNT - 1)


def _inline_gain(values: Sequence[Any]) -> Gain:
    words = len(values) if type(values[0]) is str and values[0][:1].isalpha() else 0
    return Gain(0, 0).plus(words * costs.BARE_WORD - costs.COUNT - costs.after_colon(values[0]))


def _table_gain(fields: Fields, rows: int) -> float:
    gain = 0.0
    for name, group in fields:
        gain += (rows - 1) * (costs.text_cost(name) + costs.MEMBER - costs.CELL)
        gain += _table_gain(group, rows)
    return gain


def _hides_objects(columns: Sequence[Column]) -> bool:
    """Tell whether JSON cells hold objects, which in list form might make tables of their own."""
    return any(_count_arrays(c.values) is None for c in leaves(columns) if c.mark.is_json)


def _count_arrays(values: Iterable[Any]) -> int | None:
    """Count the arrays among and inside `values`; None if there is an object among them."""
    count = 0
    while True:
        kinds = set(map(type, values))
        if dict in kinds:
            return None
        if kinds.isdisjoint(CONTAINERS):
            return count
        arrays = values if kinds <= CONTAINERS else [v for v in values if type(v) in CONTAINERS]
        count += len(arrays)  # type: ignore[arg-type]
        values = list(chain.from_iterable(arrays))
