"""The records that a query chooses, in their order, read and converted only as far as needed."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress, islice, starmap
from typing import Any

from toon._errors import ToonEncodeError
from toon._prompt.select.keeping import Keeper
from toon._prompt.select.keys import Keys
from toon._prompt.select.names import Field
from toon._prompt.select.query import Query
from toon._prompt.select.records import Records
from toon._prompt.select.sorting import in_order

_BATCH = 2048
_MOST_REJECTED = 20_000  # Records of an iterator that are kept, to tell what there was.


class Run:
    """`rows` holds plain records, from the one at the offset `first` on, and `places` their places.

    The request asks for those from `start` to `end`. The others are there for the facts.
    """

    def __init__(self, query: Query, keys: Keys, fields: Sequence[Field] = ()) -> None:
        self.query, self.request, self.fields = query, query.applied, fields
        self.records = records = query.records
        self.name = records.target.name(records.steps)  # The path from the caller's own value.
        self.keeper = Keeper(self.request.max_tokens)
        self.positions = _positions(records.columns, fields, self.request.exclude)
        self.column_names = [records.columns[at] for at in self.positions] or records.columns
        if self.positions:
            keys = keys.relative(keys.begun, None)
        elif fields and keys.wanted is None:
            each = "[*][*]" if records.is_grouped else "[*]"
            keys = keys.wanting(
                f"{each}.{f.rest.removeprefix('.')}" if f.rest else each for f in fields
            )
        self.keys, self.keys_at = keys, _keys_by_place(keys, records)
        self.is_thinned = self.request.filters or not (keys.is_whole or self.keys_at(None))
        self.total: int | None = None
        if not self.is_thinned:
            self.total = records.array.total if records.is_lazy else records.length
        self.scanned = self.matched = self.first = self.start = 0
        self.rejected: list[Any] = []  # All that were read, while none has matched.
        is_frugal = self.request.limit is not None or bool(self.request.max_tokens)
        self.unread: Iterator[Any] = chain.from_iterable(starmap(zip, self.batches(is_frugal)))
        self.places: Any = []
        self.sources: Any = []
        self.rows: Any = []

    @property
    def end(self) -> int:
        """Where the rows that are asked for end, of those that have been read."""
        end, limit = self.first + len(self.rows), self.request.limit
        return max(self.start, end if limit is None else min(end, self.start + limit))

    @property
    def can_grow(self) -> bool:
        return self.end != self.total and self.end - self.start != self.request.limit

    def batches(self, is_frugal: bool = False) -> Iterator[tuple[Any, Any]]:
        """Yield the places and the records that match. To be frugal is to read little ahead."""
        records, is_done = self.records, False
        while not is_done:
            size = min(_BATCH, 1 + (self.scanned - self.matched) // 8) if is_frugal else _BATCH
            sources = [*islice(records.array, size)] if records.is_lazy else records.array
            places: Any = range(self.scanned, self.scanned + len(sources))
            places = [*islice(records.places, len(sources))] if records.places else places
            batch = self.matching(places, sources) if self.is_thinned else (places, sources)
            self.scanned += len(sources)
            self.matched += len(batch[1])
            if not self.matched and len(self.rejected) < _MOST_REJECTED:
                self.rejected += sources
            if is_done := not records.is_lazy or len(sources) < size:
                self.total = self.matched
                self.query.check_that_it_compared()
            yield batch

    def matching(self, places: Any, sources: Any) -> tuple[Any, Any]:
        if not self.keys.is_whole and not self.keys_at(None):
            mask = [*map(self.keys_at, places)]
            places, sources = [*compress(places, mask)], [*compress(sources, mask)]
        return self.query.matching(places, sources)

    def begin(self, offset: int, keeps_all: bool) -> None:
        """Sort, and pass over the records before `offset`. A negative one counts from the end."""
        records, limit = self.records, self.request.limit
        if self.request.sort or not records.is_lazy or (records.is_held and self.is_thinned):
            self.gather(None if keeps_all or offset < 0 or limit is None else offset + limit)
        elif offset < 0:
            last = deque(self.unread, None if keeps_all else -offset)
            self.first, self.unread = self.matched - len(last), iter(last)
        elif keeps_all:
            self.take(offset)
        else:
            self.first = sum(1 for _ in islice(self.unread, offset))
        self.start = max(0, self.matched + offset) if offset < 0 else min(offset, self.matched)
        if not keeps_all and (passed := self.start - self.first):
            self.places, self.sources = self.places[passed:], self.sources[passed:]
            self.first = self.start

    def gather(self, top: int | None) -> None:
        """Read all that match, in their order. A sort with a `top` holds only about so many."""
        self.unread, done = iter(()), 0
        for places, sources in self.batches():
            if self.sources:
                self.places += places
                self.sources += sources
            else:
                is_last = not self.records.is_lazy
                self.places, self.sources = (places, sources) if is_last else ([*places], sources)
            is_due = self.total == self.matched or (top is not None and len(self.sources) > 2 * top)
            if self.request.sort and is_due:
                order = in_order(self.sources, self.query.order, done)[:top]
                self.places = [*map(self.places.__getitem__, order)]
                self.sources = [*map(self.sources.__getitem__, order)]
                done = len(order)

    def take(self, count: int | None) -> None:
        for place, source in islice(self.unread, count):
            self.places.append(place)
            self.sources.append(source)

    def read(self, count: int | None) -> None:
        """Have `count` rows from the start on, or all. Only one more tells that there is more."""
        stop = None if count is None else self.start + count - self.first
        self.take(stop if stop is None else max(0, stop + (self.total is None) - len(self.sources)))
        if self.records.is_plain and self.keys.is_whole and not self.positions:
            self.rows = self.sources if stop is None else self.sources[:stop]
            return
        done = len(self.rows)
        for place, source in zip(self.places[done:stop], self.sources[done:stop], strict=True):
            self.rows.append(self.converted(place, source))

    def read_ahead(self, count: int | None) -> None:
        """A record that cannot be written is no reason to fail a page that does not show it."""
        try:
            self.read(count)
        except ToonEncodeError:
            if self.end == self.start:
                raise

    def stream(self) -> Iterator[Any]:
        """Yield all rows, and hold none of them unless they are sorted."""
        if self.request.sort:
            self.gather(None)
        return starmap(
            self.converted, chain(zip(self.places, self.sources, strict=True), self.unread)
        )

    def converted(self, place: Any, source: Any) -> Any:
        keys = self.keys_at(place)
        assert keys
        row = self.keeper.kept(source, keys, (*self.records.steps, place))
        return [row[at] for at in self.positions if at < len(row)] if self.positions else row

    def shaped(self, rows: Sequence[Any], start: int | None = None) -> Any:
        """Return rows from an offset on as the source holds them: as an array, or by their keys."""
        if not self.records.is_map:
            return rows
        at = (self.start if start is None else start) - self.first
        places = self.places[at : at + len(rows)]
        if not self.records.is_grouped:
            return dict(zip(places, rows, strict=True))
        is_whole = len(rows) == self.records.length and not self.request.sort
        groups: dict[str, list[Any]] = {key: [] for key in self.records.outside if is_whole}
        for (key, _), row in zip(places, rows, strict=True):
            groups.setdefault(key, []).append(row)
        return groups

    def window(self) -> Any:
        """Return the rows that are asked for."""
        return self.rows[self.start - self.first : self.end - self.first]


def _positions(columns: list[str], fields: Sequence[Field], exclude: Sequence[str]) -> list[int]:
    """Return the columns that stay of rows whose columns have names, unless all do."""
    named = [columns.index(field.name) for field in fields if field.name in columns]
    if len(named) < len(fields) or not (named or {*columns} & {*exclude}):
        return []
    return [at for at in named or range(len(columns)) if columns[at] not in exclude]


def _keys_by_place(keys: Keys, records: Records) -> Callable[[Any], Keys | None]:
    """For the place None, the function gives None if only some of the records are wanted."""
    if keys.is_whole or not records.is_map:
        return keys.of_array(records.outside)
    by_key = dict(keys.of_object(records.outside))
    if not records.is_grouped:
        return by_key.get
    by_group = {key: below.of_array(()) for key, below in by_key.items()}
    return lambda place: by_group[place[0]](place[1]) if place and place[0] in by_key else None
