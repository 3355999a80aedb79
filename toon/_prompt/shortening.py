"""Fitting any value to a budget, by cutting inside records too.

A value is revealed step by step, breadth first: the way to the main records, then what tells
each of them apart, then ever more of everything. The search finds how many steps fit.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from heapq import heappop, heappush
from itertools import count, islice
from typing import Any, TypeAlias

from toon._json import write_json
from toon._paths import Steps
from toon._prompt.cuts import Kept
from toon._prompt.layout import Layout
from toon._prompt.patterns import ARRAYS
from toon._prompt.search import Ladder, Scale, Trial
from toon._syntax import CONTAINERS, is_inline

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
_SUMMARY = 120  # Characters.
_WORD = 600  # Bytes. Up to this, a text with no space is a URL, a hash or the like.
_NAMES_A_THING = re.compile(
    r"(?i)(?:(?:id|name|path|file|ur[il]|href|cursor|token)s?|\Acontinue|\Anext)\Z"
).search
_FILLED, _WELL_FILLED = 0.85, 0.94
_ROUNDS = 6

Asked: TypeAlias = (
    Callable[[Any, Any], bool] | None
)  # Is a key, or its value, what was asked about?


class _Part:
    """A value that can be cut. `weight` grows with its depth, and delays its steps."""

    __slots__ = ("born", "is_atom", "keys", "shown", "steps", "value", "weight")

    def __init__(self, value: Any, steps: Steps, weight: float, born: int) -> None:
        self.value: Any = value if type(value) in (dict, str, *ARRAYS) else write_json(value)
        self.keys: Iterator[Any] = iter(value) if type(value) is dict else count()
        self.steps = steps
        self.weight = weight
        self.born = born  # How many steps come before it shows.
        self.is_atom = type(value) is str and bool(steps) and _is_atom(value, steps)
        self.shown = 0

    @property
    def pattern(self) -> Steps:
        return tuple([0 if type(step) is int else step for step in self.steps])


def _is_atom(text: str, steps: Steps) -> bool:
    """Half an id, a name, a path or a cursor is of no use, so it is shown whole or not at all."""
    if len(text) > 8 * _WORD or "\n" in text:
        return False
    key = next((step for step in reversed(steps) if type(step) is str), "")
    if " " in text:
        return len(text) <= _WORD // 2 and bool(_NAMES_A_THING(key))
    return len(text.encode()) <= _WORD or bool(_NAMES_A_THING(key))


class _Reveal:
    """The steps for one value. `caps` ends the growth of the parts of a pattern."""

    def __init__(self, layout: Layout, asked: Asked, short: int, caps: dict[Steps, int]) -> None:
        self.main = layout.main
        self.layout = layout
        self.asked = asked
        self.short = short  # Characters. A string of so few is never cut.
        self.caps = caps
        self.parts = [_Part(layout.data, (), 1, -1)]
        self.log: list[tuple[_Part, int]] = []
        self.sizes = [0]  # After each step.
        self.stops = [0]  # The steps after which like parts are alike, so tables stay tables.
        self.waiting: list[tuple[float, int, _Part]] = []
        self.ticket = count()
        self.rank = 0.0
        self.telling: dict[tuple[str, ...], list[str]] = {}

    def stages(self) -> Iterator[int]:
        """Take the steps, and yield the size at each stop."""
        self.open(self.parts[0], True)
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
            first = 2 * _OPENING if is_telling else 0 if part.is_atom else _OPENING
        if self.asked and is_telling and type(value) is not str and part.steps != self.main:
            members = value.items() if type(value) is dict else enumerate(value)
            for at, (key, item) in enumerate(islice(members, 2 * _NEAR)):
                if self.asked(key, item):
                    keys, first = [*keys, key], max(first, at + 1)
        while part.shown < first and self.grow(part, part.steps == self.main, keys):
            pass
        self.schedule(part)

    def grow(self, part: _Part, is_telling: bool, telling_keys: Sequence[str | int] = ()) -> bool:
        value, shown = part.value, part.shown
        if shown == len(value) or (self.caps and shown >= self.caps.get(part.pattern, shown + 1)):
            return False
        if type(value) is str:
            more = len(value) if part.is_atom else shown + shown // 8 + 4
            self.step(part, len(value) if more + 6 > len(value) else more, more - shown)
            return True
        key = next(part.keys)
        item: Any = value[key]
        can_be_cut = self.can_be_cut(item) and not self.is_summary(part, key)
        size = len(item) if type(item) is str and not can_be_cut else 5
        self.step(part, shown + 1, size + (len(key) + 4 if type(key) is str else 1))
        if can_be_cut:
            weight = 1 if part.steps == self.main else 2 * part.weight
            self.parts.append(inner := _Part(item, (*part.steps, key), weight, len(self.log) - 1))
            self.open(inner, is_telling or key in telling_keys)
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

    def is_summary(self, part: _Part, key: Any) -> bool:
        """Tell a small object beside the main records, which holds totals as often as not."""
        size = self.layout.sizes.get(steps := (*part.steps, key))
        is_beside = self.leads_to_main(part.steps) and steps != (self.main or ())[: len(steps)]
        return bool(is_beside and size and size <= min(_SUMMARY, self.layout.budget // 4))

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

    def after(self, steps: int) -> Kept:
        shown = dict(self.log[:steps])
        return {
            part.steps: shown.get(part, 0)
            for part in self.parts
            if part.born < steps and shown.get(part, 0) < len(part.value)
        }


def shortened(layout: Layout, scale: Scale, asked: Asked, short: int) -> Trial:
    """Return as much as fits, or else the least that could be shown."""
    caps: dict[Steps, int] = {}
    budget, trials = scale.budget, []
    for _ in range(_ROUNDS):
        reveal = _Reveal(layout, asked, short, caps)
        steps, trial = _search(reveal, scale)
        trials.append(trial)
        if _FILLED * budget <= trial.tokens <= budget or not trial.kept:
            break
        if short > 16:  # Strings that were left whole may be in the way.
            short = 16
        elif steps < len(reveal.log):  # One step is in the way. Without it the others go on.
            part = reveal.log[steps][0]
            caps[part.pattern] = dict(reveal.log[:steps]).get(part, 0)
        else:
            break
    return max(trials, key=lambda trial: trial.tokens if trial.tokens <= budget else -trial.tokens)


def _search(reveal: _Reveal, scale: Scale) -> tuple[int, Trial]:
    @cache
    def trial(steps: int) -> Trial:
        return scale.weigh(reveal.after(steps), reveal.sizes[steps])

    budget, stops, ladder = scale.budget, reveal.stops, Ladder(reveal.stages())
    rung = ladder.highest(
        lambda at: trial(stops[at]).tokens,
        budget,
        scale.likely_size(),
        0,
        _WELL_FILLED,
        lambda: scale.fixed,
    )
    steps = stops[rung]
    if ladder.has(rung + 1) and (not rung or trial(steps).tokens < _FILLED * budget):
        single = Ladder(reveal.sizes[1 : stops[rung + 1] + 1])
        aim = scale.likely_size()
        steps = single.highest(lambda at: trial(at).tokens, budget, aim, steps, _WELL_FILLED)
    return steps, trial(steps)
