"""A plan: plain data in which some arrays and objects have become a Json or a Grid."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from toon import _native
from toon._packing.marks import Mark
from toon._syntax import CONTAINERS

LOOK_AHEAD = 12  # Levels that one table reaches down. It keeps planning linear in the data.
LONGEST_RUN = 4  # Empty cells side by side. Nobody can count a longer run by eye.
FEWEST_FOR_DEFAULT = 4  # Rows of a packed table.


class Empty:
    """Stands in a column where the cell is empty."""


EMPTY = Empty()


class Column(NamedTuple):
    mark: Mark
    gain: float  # Tokens saved beside JSON.
    values: Sequence[Any] = ()  # A leaf's cells, one for each row.
    group: tuple["Column", ...] = ()
    stays: bool = False  # It tells the records apart, so its values are spelled out in place.
    usual: Any = None  # The value of the mark's default.


class Grid(NamedTuple):
    """A table with marks."""

    columns: tuple[Column, ...]
    gain: float
    shared: dict[str, Any] | None = None
    keys: Sequence[str] | None = None  # Of a keyed table's entries.


class Json(NamedTuple):
    value: Any


class Lean(NamedTuple):
    """A value that needs neither marks nor escapes."""

    value: Any


def leaves(columns: Sequence[Column]) -> list[Column]:
    found = []
    for column in columns:
        found += leaves(column.group) if column.group else [column]
    return found


def count_loose(container: Any, levels: int = LOOK_AHEAD) -> int:
    """Count the values inside a container; -1 if it may hold records that make a table."""
    if (count := _native.count_loose(container, levels)) is not None:
        return count
    items = container.values() if type(container) is dict else container
    inner = [item for item in items if type(item) in CONTAINERS]
    counts = [count_loose(item, levels - 1) for item in inner] if levels else [-1]
    if len(inner) == len(items) and set(map(type, inner)) == {dict}:
        pairs = pairwise(filter(None, inner))
        counts += [-1 for one, other in pairs if not one.keys().isdisjoint(other)]
    return -1 if -1 in counts else len(items) + sum(counts)
