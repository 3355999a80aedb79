"""Fitting plain data to a token budget, by whole records from the ends of the largest arrays.

All arrays grow from empty to the same size, like vessels that fill to one level. So small
ones are complete early, and only the largest are cut. Every result has been counted as it is.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from heapq import merge
from itertools import accumulate, islice, repeat
from typing import Any, TypeAlias

from toon._errors import ToonError
from toon._prompt.cuts import ARRAYS, Cut, replaced
from toon._prompt.search import most_that_fit
from toon._syntax import Steps, write_json

Measure: TypeAlias = Callable[[Any, Mapping[Steps, Cut]], int]
Section: TypeAlias = tuple[Steps, Any]

_NOTE_SIZE = 40  # Characters. To cut an array that is shorter than its note would save nothing.
_MANY_ENTRIES = 8
_WELL_FILLED = 0.97
_ROUNDS = 8
_LONG_TOKEN = 32  # Characters. Data with more than this for each token is surely too large.


def fit(data: Any, max_tokens: int, measure: Measure) -> tuple[Any, dict[Steps, Cut]]:
    """Return as much of `data` as fits, and the cuts. `measure` counts both together."""
    if len(write_json(data)) < _LONG_TOKEN * max_tokens and measure(data, {}) <= max_tokens:
        return data, {}
    for objects_too in (False, True):
        filler = _Filler(data, list(_sections(data, (), objects_too)), max_tokens, measure)
        kept, cuts = filler.trial(filler.fill())
        if measure(kept, cuts) <= max_tokens and (not cuts or _holds_a_value(kept)):
            return kept, cuts
    least = measure(*filler.trial(Counter() if _holds_a_value(kept) else Counter(filler.take(1))))
    raise ToonError(
        f"nothing fits in {max_tokens} tokens: the least that can be shown takes {least};"
        " raise the budget or select fewer fields"
    )


def _sections(value: Any, steps: Steps, objects_too: bool) -> Iterator[Section]:
    """Yield what may be cut: arrays and, as a last resort, long objects of records."""
    if type(value) is dict:
        if objects_too and len(value) > _MANY_ENTRIES and set(map(type, value.values())) == {dict}:
            yield steps, value
        else:
            for key, item in value.items():
                yield from _sections(item, (*steps, key), objects_too)
    elif type(value) in ARRAYS:
        is_wrapper = len(value) == 1 and not objects_too
        if is_wrapper and (inner := list(_sections(value[0], (*steps, 0), objects_too))):
            yield from inner
        elif len(write_json(value[:_NOTE_SIZE])) > _NOTE_SIZE:
            yield steps, value


class _Filler:
    def __init__(self, data: Any, sections: list[Section], budget: int, measure: Measure) -> None:
        self.data = data
        self.sections = sections
        self.budget = budget
        self.measure = measure
        # The section of each record, in the order that records are let in.
        self.order: list[int] = []
        self.pending: Iterator[int] = (
            index for _, index in merge(*map(self.levels, range(len(sections))))
        )
        self.closed: set[int] = set()

    def levels(self, index: int) -> Iterator[tuple[int, int]]:
        records = self.sections[index][1]
        values = records.values() if type(records) is dict else records
        return zip(accumulate(len(write_json(value)) + 1 for value in values), repeat(index))

    def take(self, count: int) -> list[int]:
        is_open = (index for index in self.pending if index not in self.closed)
        self.order += islice(is_open, max(0, count - len(self.order)))
        return self.order[:count]

    def fits(self, count: int) -> bool:
        taken = self.take(count)
        return len(taken) == count and self.measure(*self.trial(Counter(taken))) <= self.budget

    def fill(self) -> Counter[int]:
        """Return how many records each section keeps."""
        count = 0
        for _ in range(_ROUNDS):
            count = most_that_fit(self.fits, count)
            tokens = self.measure(*self.trial(Counter(self.take(count))))
            if len(self.take(count + 1)) == count or tokens >= _WELL_FILLED * self.budget:
                break
            # One large record is in the way. Its section ends here, and the others go on.
            self.closed.add(self.order[count])
            if len(self.closed) == len(self.sections):
                break
            self.order[count:] = [index for index in self.order[count:] if index not in self.closed]
        return Counter(self.take(count))

    def trial(self, counts: Counter[int]) -> tuple[Any, dict[Steps, Cut]]:
        changes, cuts = {}, {}
        for index, (steps, records) in enumerate(self.sections):
            if (count := counts[index]) < len(records):
                is_object = type(records) is dict
                changes[steps] = (
                    dict(islice(records.items(), count)) if is_object else records[:count]
                )
                cuts[steps] = Cut(count, len(records))
        return replaced(self.data, changes), cuts


def _holds_a_value(data: Any) -> bool:
    if type(data) is dict:
        return any(map(_holds_a_value, data.values()))
    return bool(data) if type(data) in ARRAYS else True
