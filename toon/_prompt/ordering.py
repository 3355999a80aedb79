"""sort and count_by."""

from collections import ChainMap, Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice, product
from operator import itemgetter
from typing import Any, TypeAlias

from toon._json import write_json
from toon._prompt.dates import in_one_zone, like_a_date
from toon._prompt.patterns import (
    ANY_ARRAYS,
    ARRAYS,
    Field,
    array_lead,
    elements_at,
    flattened,
    object_leads,
)
from toon._values import opened, settled

Row: TypeAlias = tuple[Any, Any]  # Where a record is in the source, and the record.

_BATCH = 2048
_NULL = type(None)
_RANKS = {int: 0, float: 0, Decimal: 0, str: 1, bool: 2}  # Objects come after these.


def batches(rows: Iterable[Any], size: int = _BATCH) -> Iterator[list[Any]]:
    rows = iter(rows)
    while batch := [*islice(rows, size)]:
        yield batch


def sorted_rows(
    rows: Iterable[Row], order: Sequence[tuple[Field, bool]], top: int | None
) -> tuple[list[Row], int]:
    """Return the rows in order, or only the `top` ones, and how many there were."""
    if top is None:
        best = _sorted([*rows], order)
        return best, len(best)
    best, total = [], 0
    for batch in batches(rows, max(top, _BATCH)):
        best = _sorted(best + batch, order, top)
        total += len(batch)
    return best, total


def _sorted(
    rows: list[Row], order: Sequence[tuple[Field, bool]], top: int | None = None
) -> list[Row]:
    records = [*map(itemgetter(1), rows)]
    places: Any = range(len(rows))
    for field, is_descending in reversed(order):  # Each sort keeps the order of the one before.
        keys, has_nulls = _sort_keys(field, records, is_descending)
        last = []
        if has_nulls:
            last = [at for at in places if keys[at] is None]
            places = [at for at in places if keys[at] is not None]
        places = sorted(places, key=keys.__getitem__, reverse=is_descending) + last
    return [*map(rows.__getitem__, places[:top])]


def _sort_keys(field: Field, records: list[Any], is_descending: bool) -> tuple[list[Any], bool]:
    """Return the keys, and whether one may be None. Of several values, the foremost counts."""
    if (column := field.column(records)) is not None:  # Like values compare as they are.
        kinds = set(map(type, column))
        ranks = {_RANKS.get(kind) for kind in kinds - {_NULL}}
        has_dates = str in kinds and like_a_date(next(v for v in column if type(v) is str))
        if len(ranks) <= 1 and None not in ranks and not (has_dates or {float, Decimal} <= kinds):
            return column, _NULL in kinds
    first = max if is_descending else min
    values = (flattened(field.values(record)) for record in records)
    return [first([_ranked(v) for v in vs if v is not None], default=None) for vs in values], True


def _ranked(value: Any) -> tuple[int, Any]:
    if type(value) is str:
        return _RANKS[str], in_one_zone(value)
    if type(value) is float:  # It stands for its shortest digits, as in a condition.
        return _RANKS[float], Decimal(repr(value))
    return (3, write_json(value)) if type(value) is dict else (_RANKS[type(value)], value)


def counted(rows: Iterable[Row], fields: Sequence[Field]) -> list[dict[str, Any]]:
    """Return each distinct value or combination with its count, the most frequent first."""
    counts: Counter[Any] = Counter()
    objects: dict[Any, Any] = {}
    wanted = [(number, rest) for number, field in enumerate(fields) for rest in field.rests]

    def hashable(value: Any) -> Any:
        """Python takes true for 1, and cannot count objects."""
        if type(value) not in (bool, dict):
            return value
        objects.setdefault(key := (write_json(_with_sorted_keys(value)),), value)
        return key

    for records in batches(map(itemgetter(1), rows)):
        columns: list[Any] = [field.column(records) for field in fields]
        kinds = None if None in columns else set(map(type, chain(*columns)))
        if kinds is None or not kinds.isdisjoint(ARRAYS):
            found = [each for record in records for each in _combinations(record, wanted)]
            columns = [[each.get(at) for each in found] for at in range(len(fields))]
        if kinds is None or not kinds.isdisjoint((bool, dict, *ARRAYS)):
            columns = [map(hashable, column) for column in columns]
        counts.update(zip(*columns, strict=True) if len(fields) > 1 else columns[0])
    names = [field.name for field in fields]
    names.append(next(name for name in ("count", "records", "#") if name not in names))
    table = []
    for key, count in counts.most_common():
        values = [objects.get(each, each) for each in (key if len(fields) > 1 else [key])]
        table.append(dict(zip(names, [*values, count], strict=True)))
    return table


def _with_sorted_keys(value: Any) -> Any:
    if type(value) is dict:
        return {key: _with_sorted_keys(value[key]) for key in sorted(value)}
    return [*map(_with_sorted_keys, value)] if type(value) in ARRAYS else value


def _combinations(value: Any, wanted: list[tuple[int, str]]) -> list[dict[int, Any]]:
    """Return the values by their field's number. Fields in one array go through it together."""
    outside = opened(value)
    groups: dict[Any, list[tuple[int, str]]] = {}
    choices: dict[Any, list[dict[int, Any]]] = {}  # One is taken from each of these lists.
    if type(outside) in ANY_ARRAYS:
        for number, rest in wanted:
            index, after = array_lead(outside, rest)
            groups.setdefault(index, []).append((number, after))
        for index, group in groups.items():
            items = elements_at(outside, index)
            found = [each for item in items for each in _combinations(item, group)]
            choices[index] = found if found or index is None else [{}]
    else:
        choices[None] = [{number: settled(value) for number, rest in wanted if not rest}]
        for number, rest in wanted if type(outside) is dict else ():
            for key, after in object_leads(outside, rest) if rest else ():
                groups.setdefault(key, []).append((number, after))
        for key, group in groups.items():
            numbers = tuple(dict(group))
            choices.setdefault(numbers, []).extend(_combinations(outside[key], group))
    return [dict(ChainMap(*parts)) for parts in product(*choices.values())]
