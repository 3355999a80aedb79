"""Finding how much fits, in few trials."""

from bisect import bisect
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple, TypeAlias

from toon._prompt.cuts import Kept

_STRIDE = 8  # No trial is more than this many times the size of one that fitted.
_CHARACTERS = 3  # Of JSON for each token, as a first guess.
HOPELESS = 400  # Characters of JSON for each token.


# From what a page keeps, to its tokens and those of its comments. It is told if the page is so
# large that a sample may rule it out.
Count: TypeAlias = Callable[[Kept, bool], tuple[int, int]]


class Trial(NamedTuple):
    kept: Kept
    size: int  # In characters of JSON.
    tokens: int


class Scale:
    """Counts trial pages against a budget, each once."""

    def __init__(self, budget: int, count: Count, packs: bool) -> None:
        self.budget = budget
        self.count = count
        self.fixed = 0  # Tokens that a page takes however little it shows.
        self.packs = packs  # The format says once what repeats, so more may take fewer tokens.
        self.trials: dict[frozenset[object], Trial] = {}
        self.largest = 0  # The size of a page that fitted.

    def weigh(self, kept: Kept, size: int) -> Trial:
        if (key := frozenset(kept.items())) not in self.trials:
            is_huge = size > max(HOPELESS * self.budget, 2 * _STRIDE * self.largest)
            tokens, comments = self.count(kept, is_huge)
            trial = self.trials[key] = Trial(kept, size, tokens)
            self.fixed = min(comments + tokens // 20, self.budget // 2)
            self.largest = max(self.largest, size if trial.tokens <= self.budget else 0)
        return self.trials[key]

    def likely_size(self) -> float:
        """Guess how much fits, from the trial that came nearest."""
        telling = [trial for trial in self.trials.values() if trial.tokens > 1.5 * self.fixed]
        if not telling:
            return _CHARACTERS * self.budget
        nearest = min(telling, key=lambda trial: abs(trial.tokens - self.budget))
        return nearest.size * (0.97 * self.budget - self.fixed) / (nearest.tokens - self.fixed)


class Ladder:
    """Ever larger parts, each with its size by a cheap measure. Rung 0 is the empty part."""

    def __init__(self, sizes: Iterable[float]) -> None:
        self.pending = iter(sizes)
        self.sizes = [0.0]

    def has(self, rung: int) -> bool:
        self.sizes += islice(self.pending, max(0, rung + 1 - len(self.sizes)))
        return rung < len(self.sizes)

    def rung_at(self, size: float) -> int:
        while self.sizes[-1] <= size and self.has(len(self.sizes)):
            pass
        return bisect(self.sizes, size) - 1

    def highest(
        self,
        tokens: Callable[[int], int],
        budget: int,
        aim: float,
        low: int = 0,
        enough: float = 2,
        fixed: Callable[[], int] = int,
    ) -> int:
        """Return a rung from `low` up that fits while the next does not; `low` is taken to fit.

        The first trial is of about the size `aim`, and the others follow from the tokens that
        each size took. A part that fills the share `enough` of the budget ends the search.
        `fixed` guesses the tokens of the empty part, from the trials so far.
        """
        self.has(low)
        below = before = self.sizes[low], tokens(low) if low else 0
        high, above, streak = None, below, 0
        while high != low + 1 and below[1] < enough * budget and self.has(low + 1):
            rung = max(self.rung_at(aim), low + 1)
            rung = min(rung, high - 1) if high else rung
            point = self.sizes[rung], tokens(rung)
            if point[1] <= budget:
                low, before, below, streak = rung, below, point, max(streak, 0) + 1
            else:
                high, above, streak = rung, point, min(streak, 0) - 1
            (x, y), (other_x, other_y) = below, above if high else before
            y, other_y = y or min(fixed(), other_y // 2), other_y or min(fixed(), y * 2 // 3)
            slope = (other_x - x) / (other_y - y or 1)
            aim = x + (budget * min(1, (1 + enough) / 2) - y) * abs(slope)
            if not high:
                aim = min(max(aim, x * (1 + 0.02 * streak**2)), x * _STRIDE)
            elif abs(streak) > 2:  # The line keeps missing on one side.
                aim = (x + other_x) / 2
        return low
