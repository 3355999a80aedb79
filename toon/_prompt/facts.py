"""Exact counts, ranges and rare values for each field, in one pass and bounded memory.

Values are taken in a column at a time, so that Python's own loops do the work.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain, compress, islice, repeat
from typing import Any, NamedTuple

from toon._estimate import estimate_tokens
from toon._json import write_json
from toon._paths import EVERY
from toon._prompt.dates import like_a_date, moment_of
from toon._prompt.maps import TYPE_NAMES, keys_are_data
from toon._syntax import CONTAINERS

MOST_PLACES = 3
_MOST_VALUES = 256  # Distinct values of one field. With more, they are no longer counted.
_MOST_FIELDS = 2048  # Of one object. Keys that first turn up after so many are passed over.
_MOST_COLUMNS = 64
_BATCH = 2048
_NUMBERS = frozenset({int, float, Decimal})


class Word(NamedTuple):
    """Stands for a value that Python cannot count, or would take for a number."""

    text: str


_WORDS: dict[Any, tuple[Word, Word]] = {  # For a false value, and for a true one.
    bool: (Word("false"), Word("true")),
    dict: (Word("{}"), Word("{…}")),
    list: (Word("[]"), Word("[…]")),
    tuple: (Word("[]"), Word("[…]")),
}
_NO_COUNTS: Counter[Any] = Counter()  # It is never changed, and so costs nothing to make.
EMPTIES = (None, "", Word("[]"), Word("{}"))


class Tally:
    """How often each value occurs, and the first places of those in a minority."""

    def __init__(self) -> None:
        self.counts = _NO_COUNTS
        self.places: dict[Any, list[Any]] = {}

    def add(self, values: list[Any], places: Sequence[Any], total: int) -> None:
        new = Counter(values)
        self.counts = self.counts + new if self.counts else new
        if not 1 < len(self.counts) <= min(_MOST_VALUES, total / 2):
            return
        for value, count in new.items():
            if 4 * self.counts[value] <= total:
                _add_places(self.places.setdefault(value, []), values, value, count, places)


def _add_places(
    known: list[Any], values: list[Any], value: Any, count: int, places: Sequence[Any]
) -> None:
    """Add the places of a value that occurs `count` times, until there are enough."""
    at = -1
    for _ in range(min(count, MOST_PLACES - len(known))):
        known.append(places[at := values.index(value, at + 1)])


class End(NamedTuple):
    order: Any
    value: Any
    place: Any


class Span:
    """The two least and the two greatest values, each with its first place."""

    def __init__(self) -> None:
        self.ends: list[End] = []

    def add(self, orders: list[Any], values: list[Any], places: Sequence[Any]) -> None:
        distinct = sorted(set(orders))
        firsts = map(orders.index, distinct[:2] + distinct[2:][-2:])
        ends = [End(orders[at], values[at], places[at]) for at in firsts]
        if self.ends:
            merged = {end.order: end for end in [*ends, *self.ends]}
            ends = [merged[order] for order in sorted(merged)]
        self.ends = ends[:2] + ends[2:][-2:]


class Facts:
    """What is known of the values at one path. Call `settled` before reading any of it.

    A place is whatever the caller gave with the record that a value is in.
    """

    def __init__(self, is_priced: bool = False, may_be_rows: bool = False) -> None:
        self.is_priced = is_priced
        self.may_be_rows = may_be_rows  # Arrays of one length are then taken column by column.
        self.waiting: list[Any] = []
        self.waiting_places: list[Any] = []
        self.count = 0
        self.places: list[Any] = []  # Of the first few values.
        self.example: Any = None
        self.tokens = 0  # Of the values that are no containers, if `is_priced`.
        self.types = Tally()
        self.values: Tally | None = Tally()
        self.empty = 0  # Texts, arrays and objects.
        self.empty_places: list[Any] = []
        self.gaps: list[Any] = []  # The places of the first objects that lack this field.
        self.object_places: list[Any] = []
        self.numbers = Span()
        self.dates: Span | None = Span()  # None once it is clear that the texts are no dates.
        self.not_dates: Facts | None = None  # The texts among dates that are none.
        self.sizes = Span()
        self.fields: dict[Any, Facts] = {}  # The key EVERY stands for keys that are data.
        self.elements: Facts | None = None
        self.rows: Facts | None = None  # In place of `elements`. Its fields are the columns.

    def add(self, values: Sequence[Any], places: Sequence[Any] = ()) -> None:
        self.waiting += values
        self.waiting_places += places or repeat(None, len(values))
        if len(self.waiting) >= _BATCH:
            self.settled()

    @property
    def ends(self) -> list[End]:
        """Those of the numbers, or else of the dates."""
        return self.numbers.ends or (self.dates.ends if self.dates else [])

    def is_all_the_same(self) -> bool:
        """Tell, if it is quick to see, that there is nothing in here to find."""
        values = self.waiting
        return not self.count and len(values) > 1 and values.count(values[0]) == len(values)

    def only_value(self) -> list[Any]:
        """Return the one value that there is, if there are no others and it is no container."""
        if self.is_all_the_same() and type(self.waiting[0]) in (str, type(None)):
            return self.waiting[:1]  # Most fields of real replies are like this.
        values = [*self.values.counts] if self.settled().values and self.values else []
        return (
            values if len(values) == 1 and not (self.fields or self.elements or self.rows) else []
        )

    def settled(self) -> "Facts":
        values, places = self.waiting, self.waiting_places
        if values:
            self.waiting, self.waiting_places = [], []
        for at in range(0, len(values), 2 * _BATCH):
            self.take(values[at : at + 2 * _BATCH], places[at : at + 2 * _BATCH])
        return self

    def take(self, values: list[Any], places: list[Any]) -> None:
        self.count += len(values)
        self.places += places[: MOST_PLACES - len(self.places)]
        types = [*map(type, values)]
        kinds = dict.fromkeys(types)
        self.types.add([*map(TYPE_NAMES.__getitem__, types)], places, self.count)
        if self.values:
            words = values
            if not _WORDS.keys().isdisjoint(kinds):
                words = [_WORDS[type(v)][bool(v)] if type(v) in _WORDS else v for v in values]
            self.values.add(words, places, self.count)
            self.values = self.values if len(self.values.counts) <= _MOST_VALUES else None
        if self.is_priced and (scalars := [v for v in values if type(v) not in CONTAINERS]):
            self.tokens += estimate_tokens(write_json(scalars)) - 1
        for group, take in _TAKERS:
            if group.issuperset(kinds):
                take(self, values, places)
            elif not group.isdisjoint(kinds):
                mask = [*map(group.__contains__, types)]
                take(self, [*compress(values, mask)], [*compress(places, mask)])

    def take_numbers(self, numbers: list[Any], places: list[Any]) -> None:
        self.numbers.add(numbers, numbers, places)

    def take_texts(self, texts: list[str], places: list[Any]) -> None:
        if self.take_empties(texts, "", places):
            places, texts = [*compress(places, texts)], [*filter(None, texts)]
        if not texts:
            return
        self.example = self.example or texts[0]
        if self.dates and (self.dates.ends or any(map(like_a_date, texts[:MOST_PLACES]))):
            self.take_dates(self.dates, texts, places)
        else:
            self.dates = None

    def take_dates(self, dates: Span, texts: list[str], places: list[Any]) -> None:
        moments: list[Any] = [*map(moment_of, texts)]
        if None in moments:
            others = [moment is None for moment in moments]
            self.not_dates = self.not_dates or Facts()
            self.not_dates.dates = None
            self.not_dates.take([*compress(texts, others)], [*compress(places, others)])
            texts, places = [*compress(texts, moments)], [*compress(places, moments)]
        try:
            dates.add([*filter(None, moments)], texts, places)
        except TypeError:  # Only some have a time zone.
            self.dates = None
        if self.not_dates and 2 * self.not_dates.count > self.count:
            self.dates = None

    def take_empties(self, values: list[Any], empty: Any, places: list[Any]) -> int:
        self.empty += (count := values.count(empty))
        if count:
            _add_places(self.empty_places, values, empty, count, places)
        return count

    def take_sizes(self, containers: list[Any], places: list[Any]) -> list[Any]:
        sizes = [*map(len, containers)]
        self.take_empties(sizes, 0, places)
        self.sizes.add(sizes, sizes, places)
        return sizes

    def take_arrays(self, arrays: list[Any], places: list[Any]) -> None:
        sizes = self.take_sizes(arrays, places)
        if self.may_be_rows and 1 < min(sizes) == max(sizes) <= _MOST_COLUMNS:
            self.rows = Facts()
        self.may_be_rows = False  # The first arrays decide for all.
        if self.rows:
            self.rows.take_columns([dict(enumerate(row)) for row in arrays], places)
        elif any(sizes):
            self.elements = self.elements or Facts(self.is_priced)
            self.elements.add([*chain.from_iterable(arrays)], _repeated(places, sizes))

    def take_objects(self, objects: list[dict[str, Any]], places: list[Any]) -> None:
        sizes = self.take_sizes(objects, places)
        if EVERY in self.fields or (not self.fields and keys_are_data(objects)):
            field = self.fields.setdefault(EVERY, Facts(self.is_priced))
            field.add([*chain.from_iterable(map(dict.values, objects))], _repeated(places, sizes))
            if self.is_priced:
                field.tokens += estimate_tokens(" ".join(chain.from_iterable(objects)))
        else:
            self.take_columns(objects, places)

    def take_columns(self, objects: list[dict[Any, Any]], places: list[Any]) -> None:
        whole = set()
        for key, values, their_places in _columns(objects, places):
            if key not in self.fields and len(self.fields) < _MOST_FIELDS:
                self.fields[key] = Facts(self.is_priced)
                self.fields[key].gaps += self.object_places
            if key in self.fields:
                self.fields[key].add(values, their_places)
            if len(values) == len(objects):
                whole.add(key)
        self.object_places += places[: MOST_PLACES - len(self.object_places)]
        for key in self.fields.keys() - whole:
            gaps = (place for obj, place in zip(objects, places, strict=True) if key not in obj)
            known = self.fields[key].gaps
            known += islice(gaps, MOST_PLACES - len(known))


_TAKERS = (
    (_NUMBERS, Facts.take_numbers),
    (frozenset({str}), Facts.take_texts),
    (frozenset({list, tuple}), Facts.take_arrays),
    (frozenset({dict}), Facts.take_objects),
)


def _repeated(places: list[Any], times: list[int]) -> list[Any]:
    return [*chain.from_iterable(map(repeat, places, times))]


def _columns(objects: list[dict[str, Any]], places: list[Any]) -> Iterator[tuple[str, Any, Any]]:
    """Yield each key with its values and their places."""
    if len(shapes := {*map(tuple, objects)}) == 1:
        columns = zip(*map(dict.values, objects), strict=True)
        return zip(shapes.pop(), columns, repeat(places))
    found: dict[str, tuple[list[Any], list[Any]]] = {}
    for obj, place in zip(objects, places, strict=True):
        for key, value in obj.items():
            if key not in found:
                found[key] = [], []
            column = found[key]
            column[0].append(value)
            column[1].append(place)
    return ((key, *column) for key, column in found.items())
