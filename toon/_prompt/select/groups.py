"""count_by and totals. Memory grows only with the number of groups."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from decimal import MAX_PREC, Context, Decimal, localcontext
from itertools import groupby, product
from operator import itemgetter
from typing import Any

from toon._errors import ToonError
from toon._json import write_json
from toon._prompt.select.names import Field, spread
from toon._prompt.select.order import DURATION, NUMBER, Ruler, shown
from toon._values import exact_number, iso_duration

_EXACT = Context(prec=MAX_PREC, traps=[])
_MEAN = Context(prec=6, traps=[])


class _Total:
    def __init__(self) -> None:
        self.n = 0
        self.sum: Any = 0
        self.ends: list[Any] = []

    def add(self, numbers: list[Any]) -> None:
        """A float stands for its shortest digits, so that 0.1 and 0.2 make 0.3."""
        numbers = [Decimal(repr(each)) if type(each) is float else each for each in numbers]
        with localcontext(_EXACT):
            self.sum += sum(numbers)
        self.n += len(numbers)
        self.ends = [min(self.ends + numbers), max(self.ends + numbers)]

    def written(self, are_seconds: bool) -> dict[str, Any]:
        if not self.n:
            return {"n": 0, "sum": 0, "mean": None, "min": None, "max": None}
        numbers = [self.sum, _MEAN.divide(self.sum, self.n), *self.ends]
        cells = [_written(Decimal(number), are_seconds) for number in numbers]
        return dict(zip(["n", "sum", "mean", "min", "max"], [self.n, *cells], strict=True))


def _written(number: Decimal, are_seconds: bool) -> Any:
    if not number.is_finite():
        return None if number.is_nan() else str(number)
    if are_seconds:
        return iso_duration(int(number * 10**9))
    return int(number) if number == number.to_integral_value() else exact_number(number)


def grouped(
    batches: Iterable[Sequence[Any]], by: list[Field], totalled: list[Field]
) -> list[dict[str, Any]]:
    """Return a row for each value or combination, the most frequent first."""
    counts: Counter[Any] = Counter() if by else Counter({(): 0})
    totals: dict[Any, _Total] = defaultdict(_Total)
    rulers = {field: Ruler(field.name, needs_numbers=True) for field in totalled}
    for records in batches:
        counts.update(_groups(spread(records, by)[1], len(records)))
        for field, ruler in rulers.items():
            groups, values = _with_groups(records, by, field)
            numbers = defaultdict(list)
            for group, number in zip(groups, _numbers(values, ruler), strict=True):
                if number is not None:
                    numbers[group].append(number)
            for group, found in numbers.items():
                totals[group, field].add(found)
    names = [field.name for field in by]
    taken = [field.name for field in (*by, *totalled)]
    count_name = next(name for name in ("count", "records", "#") if name not in taken)
    table = []
    for group, count in counts.most_common():
        cells = [json.loads(cell[0]) if type(cell) is tuple else cell for cell in group]
        if [] not in cells:  # An empty array has no element to count.
            row = dict(zip(names, cells, strict=True)) | {count_name: count}
            for field, ruler in rulers.items():
                key = f"{field.name} totals" if field.name in row else field.name
                row[key] = totals[group, field].written(ruler.form == DURATION)
            table.append(row)
    return table


def _with_groups(
    records: Sequence[Any], by: list[Field], field: Field
) -> tuple[Iterable[Any], Sequence[Any]]:
    """Return the values of a field, and the group of each.

    An order's total counts once for a group, however many of its items are in that group.
    """
    owners, [*columns, values] = spread(records, [*by, field])
    groups = _groups(columns, len(values))
    if type(owners) is range or not by:
        return groups, values
    pairs: list[tuple[Any, Any]] = []
    for owner, rows in groupby(zip(owners, groups, values, strict=True), itemgetter(0)):
        joint, record = [row[1:] for row in rows], [records[owner]]
        [own] = spread(record, [field])[1]
        # Fields that share no array or map give every combination of their values.
        is_apart = len(joint) == len(own) * len(spread(record, by)[0])
        pairs += product(dict(joint), own) if is_apart else joint
    return [group for group, _ in pairs], [value for _, value in pairs]


def _groups(columns: list[Sequence[Any]], length: int) -> Iterable[tuple[Any, ...]]:
    return zip(*map(_hashable, columns), strict=True) if columns else [()] * length


def _hashable(column: Sequence[Any]) -> Sequence[Any]:
    """Python takes true for 1, and cannot count objects. Those go by their JSON."""
    special = (bool, dict, list, tuple)
    if {*map(type, column)}.isdisjoint(special):
        return column
    return [(write_json(_in_order(v)),) if type(v) in special else v for v in column]


def _in_order(value: Any) -> Any:
    if type(value) is dict:
        return {key: _in_order(value[key]) for key in sorted(value)}
    return [*map(_in_order, value)] if type(value) in (list, tuple) else value


def _numbers(values: Sequence[Any], ruler: Ruler) -> Sequence[Any]:
    keys = ruler.keys(values)
    ruler.count_unmeasured(values, keys)
    if ruler.unmeasured or not (ruler.form in (None, DURATION) or NUMBER in (ruler.form or "")):
        value = ruler.first_unmeasured if ruler.unmeasured else ruler.example
        raise ToonError(
            f"{ruler.name} holds {shown(value)}, which is no number; leave such values out with"
            " where, or use count_by or sort"
        )
    return keys
