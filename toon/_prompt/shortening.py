"""Fitting any value to a budget, by cutting inside records too.

A value is revealed step by step, breadth first: the way to the main records, then what tells
each of them apart, then ever more of everything. The search finds how many steps fit.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from heapq import heappop, heappush
from itertools import count, islice
from typing import Any

from toon._prompt.budget import CHARACTERS, Fit, Measure, Section
from toon._prompt.cuts import ARRAYS, Edit, edit_of, start_of
from toon._prompt.search import Ladder
from toon._syntax import CONTAINERS, Steps, is_inline, write_json

# The keys that tell what a record is. The first of each kind is shown before anything else.
_TELLING = [
    re.compile(pattern, re.IGNORECASE).fullmatch
    for pattern in (
        r"_?id|number|key|code|sha|\w*(_id|(?-i:Id|ID))",
        r"title|login|path|\w*name",
        r"state|status|phase|reason",
    )
]
_NEAR = 32  # Keys into an object that are searched for those.
_SMALL = 12  # A record with so few keys is shown with all of them.
_OPENING = 40  # Characters that a text starts with.
_WORD = 200  # Characters. Up to this, a URL or a hash is shown whole or not at all.
_FILLED, _WELL_FILLED = 0.85, 0.94
_ROUNDS = 6


class _Part:
    """A value that can be cut. `weight` grows with its depth, and delays its steps."""

    __slots__ = ("keys", "members", "shown", "steps", "value", "weight", "whole")

    def __init__(self, value: Any, steps: Steps, weight: float) -> None:
        self.whole = value
        self.value: Any = value if type(value) in (dict, str, *ARRAYS) else write_json(value)
        self.keys: Iterator[Any] = iter(value) if type(value) is dict else count()
        self.steps = steps
        self.weight = weight
        self.members: list[Any] = []
        self.shown = 0

    @property
    def pattern(self) -> Steps:
        return tuple([0 if type(step) is int else step for step in self.steps])


class _Reveal:
    """The steps for one value. `caps` ends the growth of the parts of a pattern."""

    def __init__(self, data: Any, main: Steps | None, short: int, caps: dict[Steps, int]) -> None:
        self.main = main
        self.short = short  # Characters. A string of so few is never cut.
        self.caps = caps
        self.root = _Part(data, (), 1)
        self.log: list[tuple[_Part, int]] = []
        self.sizes = [0]  # After each step.
        self.stops = [0]  # The steps after which like parts are alike, so tables stay tables.
        self.waiting: list[tuple[float, int, _Part]] = []
        self.ticket = count()
        self.rank = 0.0
        self.telling: dict[tuple[str, ...], list[str]] = {}

    def stages(self) -> Iterator[int]:
        """Take the steps, and yield the size at each stop."""
        self.open(self.root, True)
        while True:
            is_stop = not self.waiting or self.waiting[0][0] > self.rank or self.rank < 1
            if len(self.log) > self.stops[-1] and (
                is_stop or len(self.log) > 4 * self.stops[-1] + 999
            ):
                self.stops.append(len(self.log))
                yield self.sizes[-1]
            if not self.waiting:
                return
            self.rank, _, part = heappop(self.waiting)
            if self.grow(part, type(part.value) in ARRAYS or part.steps == self.main):
                while self.is_word(part) and self.grow(part, False):
                    pass
                self.schedule(part)

    def open(self, part: _Part, is_telling: bool) -> None:
        """Show at once what a part needs to mean anything."""
        value, first = part.value, 0
        keys: Sequence[str | int] = ()
        if self.leads_to_main(part.steps):
            assert self.main is not None
            step = self.main[len(part.steps)]
            keys, first = [step], 1
            if type(value) is dict:
                keys, first = [step, *self.telling_keys(value, False)], [*value].index(step) + 1
        elif part.steps == self.main:
            first = 1
        elif type(value) is dict and is_telling:
            is_record = (
                not part.steps or type(part.steps[-1]) is int or part.steps[:-1] == self.main
            )
            keys = self.telling_keys(value, is_record)
            first = [*islice(value, _NEAR)].index(keys[-1]) + 1 if keys else _SMALL
            first = len(value) if is_record and len(value) <= _SMALL else first
        elif type(value) is str:
            first = 2 * _OPENING if is_telling else 0 if self.is_word(part) else _OPENING
        while part.shown < first and self.grow(part, part.steps == self.main, keys):
            pass
        self.schedule(part)

    def grow(self, part: _Part, is_telling: bool, telling_keys: Sequence[str | int] = ()) -> bool:
        value, shown = part.value, part.shown
        if shown == len(value) or (self.caps and shown >= self.caps.get(part.pattern, shown + 1)):
            return False
        if type(value) is str:
            more = shown + shown // 8 + 4
            self.step(part, len(value) if more + 6 > len(value) else more, more - shown)
            return True
        key = next(part.keys)
        item: Any = value[key]
        if can_be_cut := self.can_be_cut(item):
            weight = 1 if part.steps == self.main else 2 * part.weight
            item = _Part(item, (*part.steps, key), weight)
        part.members.append(item)
        size = len(item) if type(item) is str else 5
        self.step(part, shown + 1, size + (len(key) + 4 if type(key) is str else 1))
        if can_be_cut:
            self.open(item, is_telling or key in telling_keys)
        return True

    def step(self, part: _Part, shown: int, size: int) -> None:
        part.shown = shown
        self.log.append((part, shown))
        self.sizes.append(self.sizes[-1] + size)

    def schedule(self, part: _Part) -> None:
        value, shown = part.value, part.shown
        if shown == len(value):
            return
        if part.steps == self.main:
            rank = 0.5
        elif self.leads_to_main(part.steps) and shown < _NEAR:
            rank = 0.25  # The rest of the envelope has the totals and the cursors.
        elif type(value) is str:
            rank = part.weight * (1 + shown / _OPENING)
        else:
            rank = part.weight * (1 + shown / (_SMALL if type(value) is dict else 1))
        heappush(self.waiting, (max(rank, self.rank), next(self.ticket), part))

    def leads_to_main(self, steps: Steps) -> bool:
        return self.main is not None and steps != self.main and steps == self.main[: len(steps)]

    def can_be_cut(self, value: Any) -> bool:
        kind = type(value)
        if kind is str:
            return len(value) > self.short
        if kind is int or kind is Decimal:
            return len(str(value)) > 2 * _OPENING
        if kind not in CONTAINERS:
            return False
        is_flat = len(value) < 5 and is_inline(value.values() if kind is dict else value)
        return not is_flat or len(write_json(value)) > min(self.short, _OPENING)

    def is_word(self, part: _Part) -> bool:
        return type(part.value) is str and len(part.value) <= _WORD and " " not in part.value

    def telling_keys(self, obj: dict[str, Any], is_record: bool) -> list[str]:
        """Return the keys, in order, that hold a telling value or an object with one."""
        near = tuple(islice(obj, _NEAR))
        if near not in self.telling:
            found = set()
            for tells in _TELLING:
                inside = (
                    key
                    for key in near
                    if is_record
                    and type(obj[key]) is dict
                    and any(map(tells, islice(obj[key], _NEAR)))
                )
                found.add(next(filter(tells, near), None) or next(inside, None))
            self.telling[near] = [key for key in near if key in found]
        return self.telling[near]

    def after(self, steps: int) -> tuple[Any, dict[Steps, Edit]]:
        shown, edits = dict(self.log[:steps]), {}

        def build(part: _Part) -> Any:
            value, kept = part.value, shown.get(part, 0)
            if kept < len(value):
                is_run = not part.steps or part.steps == self.main
                edits[part.steps] = edit_of(value, kept, is_run)
            if type(value) is str:
                return start_of(value, kept) if kept < len(value) else part.whole
            items = [build(m) if type(m) is _Part else m for m in part.members[:kept]]
            return dict(zip(value, items, strict=False)) if type(value) is dict else items

        return build(self.root), edits


def shortened(data: Any, main: Section | None, budget: int, measure: Measure, short: int) -> Fit:
    """Return as much as fits, or else the least that could be shown."""
    caps: dict[Steps, int] = {}
    fits = []
    for _ in range(_ROUNDS):
        reveal = _Reveal(data, main[0] if main else None, short, caps)
        steps, fit = _search(reveal, budget, measure)
        fits.append(fit)
        if _FILLED * budget <= fit.tokens <= budget or not fit.edits:
            break
        if short > 16:  # Strings that were left whole may be in the way.
            short = 16
        elif steps < len(reveal.log):  # One step is in the way. Without it the others go on.
            part = reveal.log[steps][0]
            caps[part.pattern] = dict(reveal.log[:steps]).get(part, 0)
        else:
            break
    return max(fits, key=lambda fit: fit.tokens if fit.tokens <= budget else -fit.tokens)


def _search(reveal: _Reveal, budget: int, measure: Measure) -> tuple[int, Fit]:
    known: dict[int, Fit] = {}

    def trial(steps: int) -> Fit:
        if steps not in known:
            data, edits = reveal.after(steps)
            known[steps] = Fit(data, edits, measure(data, edits))
        return known[steps]

    stops, ladder = reveal.stops, Ladder(reveal.stages())
    rung = ladder.highest(
        lambda at: trial(stops[at]).tokens, budget, CHARACTERS * budget, 0, _WELL_FILLED
    )
    steps = stops[rung]
    if ladder.has(rung + 1) and (not rung or trial(steps).tokens < _FILLED * budget):
        single = Ladder(reveal.sizes[1 : stops[rung + 1] + 1])
        aim = reveal.sizes[steps] + CHARACTERS * (budget - trial(steps).tokens)
        steps = single.highest(lambda at: trial(at).tokens, budget, aim, steps, _WELL_FILLED)
    return steps, trial(steps)
