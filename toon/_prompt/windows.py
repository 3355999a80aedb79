"""The part of an array or an object that where, offset and limit leave, read as it is needed."""

from collections.abc import Callable, Iterable
from itertools import chain, islice
from typing import Any, TypeAlias

from toon._prompt.conditions import Filter
from toon._values import opened

Row: TypeAlias = tuple[Any, Any]  # An index or a key in the source, and what is there.
_PATIENCE = 1000  # Rows of an iterator in which a condition's field must turn up.


class Window:
    """`rows` holds what has been read so far, and `origins` where each came from."""

    def __init__(self, source: Iterable[Row], total: int | None) -> None:
        self.source = iter(source)
        self.total = total  # None while it is unknown.
        self.start = 0
        self.limit: int | None = None
        self.rows: list[Any] = []
        self.origins: list[Any] = []
        self.convert: Callable[[int, Any, Any], Any] = lambda at, origin, row: row
        self.has_more = False

    def holds_records(self) -> bool:
        first = [*islice(self.source, 1)]
        self.source = chain(first, self.source)
        return any(type(opened(row)) is dict for _, row in first)

    def keep_if(self, test: Filter, is_in_memory: bool) -> bool:
        """Filter the rows. Leave them all, and say so, if they lack a field of the test."""
        tested: list[tuple[Row, bool]] = []
        for row in self.source:
            tested.append((row, test(row[1])))
            if not is_in_memory and (
                not test.unseen or (len(tested) == _PATIENCE and not self.total)
            ):
                break
        if tested and test.unseen:
            self.source = chain([row for row, _ in tested], self.source)
            return False
        kept = [row for row, passed in tested if passed]
        self.source = chain(kept, (row for row in self.source if test(row[1])))
        self.total = len(kept) if is_in_memory else None
        return True

    def skip(self, count: int) -> None:
        self.start = sum(1 for _ in islice(self.source, count))

    def read(self, count: int | None) -> None:
        """Read until there are `count` rows, and one further if only that tells of more."""
        count = min([each for each in (count, self.limit) if each is not None], default=None)
        for origin, row in islice(self.source, None if count is None else count - len(self.rows)):
            self.origins.append(origin)
            self.rows.append(self.convert(len(self.rows), origin, row))
        end = self.start + len(self.rows)
        if self.total is None and (following := [*islice(self.source, 1)]):
            self.source = chain(following, self.source)
        elif self.total is None or len(self.rows) != count:
            self.total = end
        self.has_more = self.total is None or end < self.total

    @property
    def can_grow(self) -> bool:
        return self.has_more and len(self.rows) != self.limit
