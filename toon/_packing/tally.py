"""Turning records into columns, with the facts that both styles choose a column's form by."""

from collections import Counter
from collections.abc import Sequence
from itertools import repeat
from typing import Any, TypeAlias

from toon import _native
from toon._packing.plan import EMPTY
from toon._syntax import CONTAINERS

# A column's cells; their types; its usual value; how many cells hold that; and the cells again,
# with those left empty. If any value fills most of the cells in use, it is the usual one.
Tally: TypeAlias = tuple[list[Any], set[type], Any, int, list[Any]]


def count_keys(records: Sequence[dict[str, Any]]) -> dict[str, int]:
    """Count the records that have each key. A key is listed after the one it first followed."""
    if (found := _native.count_keys(records)) is not None:
        return found
    counts: dict[Any, int] = {}
    following: dict[str | None, str | None] = {None: None}
    for shape, times in Counter(map(tuple, records)).items():
        previous = None
        for key in shape:
            if key not in following:
                following[key], following[previous] = following[previous], key
            counts[key] = counts.get(key, 0) + times
            previous = key
    ordered, after = {}, following[None]
    while after is not None:
        ordered[after], after = counts[after], following[after]
    return ordered


def column_of(records: Sequence[dict[str, Any]], key: str) -> list[Any]:
    return list(map(dict.get, records, repeat(key), repeat(EMPTY)))


def tally(records: Sequence[dict[str, Any]], key: str) -> Tally:
    """Take the column of a key that some record has."""
    if found := _native.tally(records, key, EMPTY):
        return found
    values = column_of(records, key)
    usual, lead = EMPTY, 0
    for value in values:  # Boyer and Moore's majority vote.
        if value is not EMPTY:
            usual = usual if lead else value
            lead += 1 if value is usual or _are_alike(value, usual) else -1
    others = [EMPTY if value is usual or _are_alike(value, usual) else value for value in values]
    hits = others.count(EMPTY) - values.count(EMPTY)
    return values, set(map(type, values)), usual, hits, others


def _are_alike(one: Any, other: Any) -> bool:
    """Compare types too, since True == 1 == 1.0, and never look inside a container."""
    if type(one) is not type(other):
        return False
    return not (one or other) if type(one) in CONTAINERS else bool(one == other)
