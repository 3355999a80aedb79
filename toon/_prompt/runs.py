"""A run of records after where, find and sort, read only as far as it is needed."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from toon._prompt.keys import Keys
from toon._prompt.ordering import Row, batches


class Run:
    """`chosen` holds the rows that have been read, from the one at `start` on."""

    def __init__(
        self, rows: Iterable[Row], total: int | None, keys_at: Callable[[Any], Keys | None]
    ) -> None:
        self.unread = iter(rows)
        self.total = total  # None while it is unknown.
        self.keys_at = keys_at  # By a row's origin.
        self.start = 0
        self.limit: int | None = None
        self.chosen: Any = []

    @property
    def end(self) -> int:
        return self.start + len(self.chosen)

    @property
    def has_more(self) -> bool:
        return self.total is None or self.end < self.total

    @property
    def can_grow(self) -> bool:
        return self.has_more and len(self.chosen) != self.limit

    def skip(self, offset: int, notice: Callable[[list[Row], int], object]) -> None:
        """Pass over the rows before `offset`, which counts from the end if it is negative."""
        if offset < 0 and self.total is None:
            last: deque[Row] = deque()
            passed: Iterator[Row] = _all_but(self.unread, -offset, last)
        else:
            last = deque()
            passed = islice(self.unread, offset if offset >= 0 else max(0, self.total + offset))  # type: ignore[operator]
        for batch in batches(passed):
            notice(batch, self.start)
            self.start += len(batch)
        if last:
            self.unread, self.total = iter(last), self.start + len(last)

    def read(self, count: int | None) -> None:
        """Read until there are `count` rows, and one further if only that tells of more."""
        count = min([each for each in (count, self.limit) if each is not None], default=None)
        self.chosen += islice(self.unread, None if count is None else count - len(self.chosen))
        if self.total is None and (following := [*islice(self.unread, 1)]):
            self.unread = chain(following, self.unread)
        elif self.total is None or len(self.chosen) != count:
            self.total = self.end


def _all_but(rows: Iterator[Row], count: int, last: deque[Row]) -> Iterator[Row]:
    for row in rows:
        last.append(row)
        if len(last) > count:
            yield last.popleft()
