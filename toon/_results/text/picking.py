"""Which lines a page shows first: the ends of a text, and its severe and its rare kinds."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from math import inf, log

from toon._results.text.context import frames, is_in_a_stack
from toon._results.text.kinds import ERROR, Kind

SURE_ERRORS = 12  # So many kinds of error come before any share is counted.
_HEAD, _TAIL, _SEVERE, _RARE, _FILES = 0.1, 0.15, 0.35, 0.5, 0.2  # Weights on a page.
_MOST_CANDIDATES = 5000


def picked(
    lines: list[str], kinds: list[Kind], among: Sequence[int], files: list[int], ends: int
) -> Iterator[int]:
    """Yield indexes by worth. The head and the tail stop at their share of `ends` characters."""
    taken: set[int] = set()

    def turns(
        indexes: Iterable[int], share: float, sure: int = 0, last: float = inf
    ) -> Iterator[tuple[float, int]]:
        used = 0
        for nth, index in enumerate(at for at in indexes if lines[at].strip()):
            if nth >= sure and index not in taken:
                used += min(len(lines[index]), 400) + 8
            if used / share > last:
                return
            yield used / share, index

    def with_frames(chosen: Iterable[Kind]) -> Iterator[int]:
        starts = (kind.first for kind in chosen if not is_in_a_stack(lines, kind.first))
        return (at for start in starts for at in (start, *frames(lines, start)))

    # An error is no less urgent for being common, so there all words weigh the same.
    severe = _by_worth([kind for kind in kinds if kind.severity], defaultdict(lambda: 1), 4)
    worst = [*islice(severe, SURE_ERRORS)]
    errors = [kind.first for kind in worst if kind.severity >= ERROR]
    rarity = _rarity(kinds)
    rare = with_frames(_by_worth([k for k in kinds if k.severity < ERROR], rarity))
    odd = with_frames(_by_worth([k for k in kinds if 0 < k.severity < ERROR], rarity))
    for _, index in heapq.merge(
        turns(among, _HEAD, 1, ends),
        turns(reversed(among), _TAIL, 1, ends),
        turns([*errors[:1], *islice(rare, 1), *errors[1:]], 1, SURE_ERRORS + 1),
        turns(with_frames(chain(worst, severe)), _SEVERE),
        turns(rare, _RARE),
        turns(odd, _RARE / 3),
        turns(files, _FILES),
        key=lambda turn: turn[0],
    ):
        if index not in taken:
            taken.add(index)
            yield index


def _rarity(kinds: list[Kind]) -> dict[bytes, float]:
    counts = Counter(chain.from_iterable([kind.words for kind in kinds]))
    for kind in [kind for kind in kinds if kind.size > 1]:
        counts.update(dict.fromkeys(kind.words, kind.size - 1))
    total = sum([kind.size for kind in kinds])
    return {word: log(1 + total / count) for word, count in counts.items()}


def _by_worth(kinds: list[Kind], weights: dict[bytes, float], stress: int = 0) -> Iterator[Kind]:
    """One weighty word counts most, and then a line that is new throughout.

    A word's weight fades once it is shown, so that like kinds do not crowd out the others.
    """

    def worth(kind: Kind) -> float:
        each = [*map(weights.__getitem__, kind.words)]
        return stress * kind.severity + 3 * max(each) + min(each) + sum(each) / (len(each) + 0.3)

    queue = sorted([(-worth(k), k) for k in heapq.nlargest(_MOST_CANDIDATES, kinds, key=worth)])
    while queue:
        priority, kind = heapq.heappop(queue)
        if -worth(kind) > priority:
            heapq.heappush(queue, (-worth(kind), kind))
            continue
        yield kind
        for word in {*kind.words}:
            weights[word] *= 0.8
