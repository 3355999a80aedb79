"""sort."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from toon._errors import ToonError, printable
from toon._prompt.select.names import Field, spread
from toon._prompt.select.order import Ruler

_OBJECTS = {dict, type(None)}


class SortKey(NamedTuple):
    field: Field
    is_descending: bool
    ruler: Ruler


def in_order(records: Sequence[Any], order: list[SortKey], new_from: int = 0) -> list[int]:
    """Return the indexes of the records, sorted. Those before `new_from` were sorted before."""
    indexes = [*range(len(records))]
    for field, is_descending, ruler in reversed(order):  # Each keeps the order of the one before.
        owners, [values] = spread(records, [field])
        if (
            type(first := next(filter(None, values), None)) is dict
            and {*map(type, values)} <= _OBJECTS
        ):
            inner = printable(f"{field.name}.{next(iter(first))}")
            raise ToonError(f"objects have no order; sort by one of their fields, such as {inner}")
        keys = ruler.keys(values)
        if type(owners) is not range:
            values, keys = _foremost(owners, values, keys, is_descending)
        last = []
        if None in keys:
            ruler.count_unmeasured(values[new_from:], keys[new_from:])
            last = [at for at in indexes if keys[at] is None]
            last.sort(key=lambda at: ruler.ranked(values[at]) or (9, 0))
            indexes = [at for at in indexes if keys[at] is not None]
        indexes = sorted(indexes, key=keys.__getitem__, reverse=is_descending) + last
    return indexes


def _foremost(
    owners: Sequence[int], values: Sequence[Any], keys: Sequence[Any], is_descending: bool
) -> tuple[list[Any], list[Any]]:
    """A record with several values goes by the one that would come first."""
    best: dict[int, tuple[Any, Any]] = {}
    for owner, value, key in zip(owners, values, keys, strict=True):
        known = best.get(owner, (None, None))[1]
        if known is None or (key is not None and (key > known if is_descending else key < known)):
            best[owner] = value, key
    return [value for value, _ in best.values()], [key for _, key in best.values()]
