"""Choosing which strings, and which beginnings of URLs and paths, are worth a name."""

import re
from collections import defaultdict
from typing import TypeAlias

from toon._estimate import estimate_tokens
from toon._packing import costs
from toon._packing.census import LONG

_DEEPEST = 12  # Segments of a path that are told apart.
_IS_PATH = re.compile(r"[^\s/]*+/\S*+").fullmatch

_Path: TypeAlias = tuple[list[str], int, str]  # Its segments, its uses, and the string itself.
# A saving, and each beginning that it names with the strings that have it, the shortest first.
_Solution: TypeAlias = tuple[float, list[tuple[str, list[_Path]]]]


def choose_prefixes(uses: dict[str, int]) -> tuple[dict[str, str], float]:
    """Return the beginning to name for each string that gains by one, and the tokens saved.

    The beginning may be all of the string.
    """
    paths, prefixes, saved = [], {}, 0.0
    for text, times in uses.items():
        if "/" in text and _IS_PATH(text):
            segments = text.split("/", _DEEPEST)
            while "<" in text and "<" in "".join(segments):  # A pattern's holes stay in sight.
                segments.pop()
            paths.append((segments, times, text))
        elif times > 1 and (cost := estimate_tokens(text)) >= costs.SHORTEST_NAMED:
            saving = times * (cost - costs.NAME) - cost - costs.DEFINITION
            if saving > costs.SLIGHT:
                prefixes[text], saved = text, saved + saving
    if paths:
        [(saving, names)] = _solve(paths, 0, [0.0])
        prefixes |= {text: prefix for prefix, group in names for _, _, text in group}
        saved += saving + len(names) * costs.SLIGHT
    return prefixes, saved


def _solve(paths: list[_Path], depth: int, above: list[float]) -> list[_Solution]:
    """Choose names for strings that share `depth` segments.

    There is one solution for each saving per use that a name further up may give them.
    """
    all_segments = [segments for segments, _, _ in paths]
    first, last = min(all_segments), max(all_segments)
    while depth < len(first) and first[depth] == last[depth]:
        depth += 1
    groups, loose = _split(paths, depth)
    prefix = "/".join(first[:depth])
    cost = estimate_tokens(prefix) if len(prefix) >= LONG else 0
    options = [*above, cost - costs.NAME] if cost >= costs.SHORTEST_NAMED else above
    savings = [loose * saving for saving in options]
    names: list[list[tuple[str, list[_Path]]]] = [[] for _ in options]
    for group in groups:
        for at, (saving, inner) in enumerate(_solve(group, depth + 1, options)):
            savings[at] += saving
            names[at] += inner
    solutions = list(zip(savings, names, strict=True))
    if options is above:
        return solutions
    saving, inner = solutions.pop()
    named = saving - cost - costs.DEFINITION - costs.SLIGHT, [(prefix, paths), *inner]
    return [named if named[0] > solution[0] else solution for solution in solutions]


def _split(paths: list[_Path], depth: int) -> tuple[list[list[_Path]], int]:
    """Group by the next segment where it repeats, and count the uses of the other strings."""
    groups: defaultdict[str, list[_Path]] = defaultdict(list)
    loose = 0
    for path in paths:
        segments, times, _ = path
        if len(segments) > depth:
            groups[segments[depth]].append(path)
        else:
            loose += times
    repeated = [group for group in groups.values() if len(group) > 1 or group[0][1] > 1]
    return repeated, loose + len(groups) - len(repeated)
