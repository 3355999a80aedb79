"""Fitting plain data to a token budget, by whole records from the ends of the largest arrays.

All arrays grow from empty to the same size, like vessels that fill to one level. So small
ones are complete early, and only the largest are cut. Every result has been counted as it is.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from heapq import merge
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

from toon._prompt.cuts import ARRAYS, Edits, edit_of, replaced, start_of
from toon._prompt.search import Ladder
from toon._syntax import Steps, write_json

Measure: TypeAlias = Callable[[Any, Edits], int]
Section: TypeAlias = tuple[Steps, Any]

CHARACTERS = 3  # Of JSON for each token, as a first guess.
_NOTE_SIZE = 40  # Characters. To cut an array that is shorter than its note would save nothing.
_MANY_ENTRIES = 8
_WELL_FILLED = 0.97
_ROUNDS = 8
_FEW = 12  # Among so few records, packing more of them may take fewer tokens.


class Fit(NamedTuple):
    data: Any
    edits: Edits
    tokens: int


def whole_records(data: Any, budget: int, measure: Measure, unwrap: bool) -> Fit:
    """Return as much as fits, or else the least that could be shown.

    With `unwrap`, an array of one element counts as a wrapper, and not as a record.
    """
    for objects_too in (False, True):
        sections = _sections(data, budget, objects_too, unwrap)
        filler = _Filler(data, sections, budget, measure)
        fit = filler.trial(filler.fill())
        if fit.tokens <= budget and _holds_a_value(fit.data):
            return fit
    return fit if _holds_a_value(fit.data) else filler.trial(Counter([0]))


def main_records(data: Any, budget: int) -> Section | None:
    """Return the largest run of records, if it is a good part of the data."""
    whole = len(write_json(data))
    for objects_too in (False, True):
        sized = [(len(write_json(s[1])), s) for s in _sections(data, budget, objects_too, True)]
        size, section = max(sized, key=lambda each: each[0], default=(0, None))
        if 4 * size > whole:
            return section
    return None


def _sections(data: Any, budget: int, objects_too: bool, unwrap: bool) -> list[Section]:
    """List what may be cut: arrays and, as a last resort, long objects of records."""

    def inside(value: Any, steps: Steps) -> list[Section]:
        if type(value) is dict:
            is_long = objects_too and len(value) > _MANY_ENTRIES
            if is_long and set(map(type, value.values())) == {dict}:
                return [(steps, value)]
            items = value.items() if len(value) <= budget else ()  # Or its keys alone are too many.
            return [section for key, item in items for section in inside(item, (*steps, key))]
        if type(value) not in ARRAYS:
            return []
        is_wrapper = unwrap and len(value) == 1 and not objects_too
        if is_wrapper and (inner := inside(value[0], (*steps, 0))):
            return inner
        is_long = len(value) > _NOTE_SIZE or len(write_json(value)) > _NOTE_SIZE
        return [(steps, value)] if is_long else []

    return inside(data, ())


class _Filler:
    def __init__(self, data: Any, sections: list[Section], budget: int, measure: Measure) -> None:
        self.data = data
        self.sections = sections
        self.budget = budget
        self.measure = measure
        self.known: dict[frozenset[tuple[int, int]], Fit] = {}

    def fill(self) -> Counter[int]:
        """Return how many records each section keeps."""
        counts: Counter[int] = Counter()
        growing = set(range(len(self.sections)))
        for _ in range(_ROUNDS):
            counts, blocked = self.grow(counts, growing)
            if blocked is None or self.trial(counts).tokens >= _WELL_FILLED * self.budget:
                break
            growing.remove(blocked)  # One large record is in the way. The other sections go on.
        return counts

    def grow(self, counts: Counter[int], growing: set[int]) -> tuple[Counter[int], int | None]:
        """Add records while they fit. Return the counts, and the section of the next record."""
        order: list[int] = []

        def sizes() -> Iterator[int]:
            for _, index, size in merge(*[self.levels(at, counts[at]) for at in growing]):
                order.append(index)
                yield size

        @cache
        def tokens(rung: int) -> int:
            return self.trial(counts + Counter(order[:rung])).tokens

        ladder, spare = Ladder(accumulate(sizes())), self.budget - (tokens(0) if counts else 0)
        rung = ladder.highest(tokens, self.budget, CHARACTERS * spare)
        for further in range(rung + 4, rung + 1, -1) if rung < _FEW else ():
            is_near = ladder.has(further) and tokens(rung + 1) < 2 * self.budget
            if is_near and tokens(further) <= self.budget:
                rung = ladder.highest(tokens, self.budget, 2 * ladder.sizes[further], further)
                break
        return counts + Counter(order[:rung]), order[rung] if ladder.has(rung + 1) else None

    def levels(self, index: int, start: int) -> Iterator[tuple[int, int, int]]:
        records = self.sections[index][1]
        level = 0
        for at, value in enumerate(records.values() if type(records) is dict else records):
            level += (size := len(write_json(value)) + 1)
            if at >= start:
                yield level, index, size

    def trial(self, counts: Counter[int]) -> Fit:
        if (key := frozenset(counts.items())) not in self.known:
            cut = [(*s, counts[at]) for at, s in enumerate(self.sections) if counts[at] < len(s[1])]
            data = replaced(self.data, {steps: start_of(rows, kept) for steps, rows, kept in cut})
            edits = {steps: edit_of(rows, kept) for steps, rows, kept in cut}
            self.known[key] = Fit(data, edits, self.measure(data, edits))
        return self.known[key]


def _holds_a_value(data: Any) -> bool:
    if type(data) is dict:
        return True in [_holds_a_value(value) for value in data.values()]
    return bool(data) if type(data) in ARRAYS else True
