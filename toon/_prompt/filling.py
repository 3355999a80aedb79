"""Fitting plain data to a budget, by whole records from the ends of the largest arrays.

All arrays grow from empty to the same size, like vessels that fill to one level. So small
ones are complete early, and only the largest are cut.
"""

from collections import Counter
from collections.abc import Iterator
from heapq import merge
from itertools import accumulate
from typing import Any

from toon._json import write_json
from toon._paths import Steps
from toon._prompt.layout import Layout
from toon._prompt.patterns import ARRAYS
from toon._prompt.search import Ladder, Scale, Trial

_WELL_FILLED = 0.97
_ROUNDS = 8
_TABLE = 4  # Records. Packing may write so many in fewer tokens than it writes two.


def whole_records(layout: Layout, scale: Scale, unwrap: bool) -> Trial:
    """Return as much as fits, or else the least that could be shown."""
    tried = None
    for objects_too in (False, True):
        if (sections := layout.sections(objects_too, unwrap)).keys() != tried:
            filler, tried = _Filler(layout, sections, scale), sections.keys()
            trial = filler.trial(filler.fill())
            shows_a_value = _shows_a_value(layout.data, (), trial)
            if trial.tokens <= scale.budget and shows_a_value:
                return trial
    return trial if shows_a_value or not sections else filler.trial(Counter([0]))


class _Filler:
    def __init__(self, layout: Layout, sections: dict[Steps, Any], scale: Scale) -> None:
        self.sections = [*sections.items()]
        self.scale = scale
        self.rest = layout.size - sum(layout.sizes[steps] for steps in sections)
        self.levels: list[list[int]] = [[0] for _ in sections]  # The size of each start.

    def fill(self) -> Counter[int]:
        """Return how many records each section keeps."""
        counts: Counter[int] = Counter()
        growing = set(range(len(self.sections)))
        for _ in range(_ROUNDS):
            counts, blocked = self.grow(counts, growing)
            if blocked is None or growing == {blocked}:
                break
            if not self.trial(counts).tokens < _WELL_FILLED * self.scale.budget:
                break
            growing.remove(blocked)  # One large record is in the way. The other sections go on.
        return counts

    def grow(self, counts: Counter[int], growing: set[int]) -> tuple[Counter[int], int | None]:
        """Add records while they fit. Return the counts, and the section of the next record."""
        order: list[int] = []
        budget = self.scale.budget

        def sizes() -> Iterator[int]:
            for _, index, size in merge(*[self.records(at, counts[at]) for at in growing]):
                order.append(index)
                yield size

        def tokens(rung: int) -> int:
            return self.trial(counts + Counter(order[:rung])).tokens

        ladder = Ladder(accumulate(sizes()))
        aim = self.scale.likely_size() - self.size(counts)
        rung = ladder.highest(tokens, budget, aim, 0, _WELL_FILLED, lambda: self.scale.fixed)
        further = _TABLE + rung // 2
        may_shrink = self.scale.packs and 1 < rung + 1 < further and ladder.has(further)
        if may_shrink and tokens(rung + 1) < 2 * budget and tokens(further) <= budget:
            rung = ladder.highest(tokens, budget, 2 * ladder.sizes[further], further, _WELL_FILLED)
        return counts + Counter(order[:rung]), order[rung] if ladder.has(rung + 1) else None

    def records(self, index: int, start: int) -> Iterator[tuple[int, int, int]]:
        """For each record from `start` on, yield the level that it fills to, `index`, its size."""
        records, levels = self.sections[index][1], self.levels[index]
        for at, value in enumerate(records.values() if type(records) is dict else records):
            if at + 1 == len(levels):
                levels.append(levels[at] + len(write_json(value)) + 1)
            if at >= start:
                yield levels[at + 1], index, levels[at + 1] - levels[at]

    def size(self, counts: Counter[int]) -> int:
        return self.rest + sum(self.levels[at][: count + 1][-1] for at, count in counts.items())

    def trial(self, counts: Counter[int]) -> Trial:
        kept = {
            steps: counts[at]
            for at, (steps, records) in enumerate(self.sections)
            if counts[at] < len(records)
        }
        return self.scale.weigh(kept, self.size(counts))


def _shows_a_value(data: Any, steps: Steps, trial: Trial) -> bool:
    if trial.kept.get(steps) == 0:
        return False
    if type(data) is dict:
        return any(_shows_a_value(item, (*steps, key), trial) for key, item in data.items())
    return bool(data) if type(data) in ARRAYS else True
