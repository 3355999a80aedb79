"""Choosing which strings, and which beginnings of URLs and paths, are worth a name."""

import re
from typing import Any

from toon._estimate import estimate_tokens
from toon._packing import costs
from toon._packing.census import LONG

_DEEPEST = 12  # Segments of a path that are told apart.
_IS_PATH = re.compile(r"[^\s/]*+/\S*+").fullmatch


class _Branch:
    """The strings that share one beginning, by the segment that follows it."""

    __slots__ = ("branches", "endings", "uses")

    def __init__(self) -> None:
        self.branches: dict[str, _Branch] = {}
        self.uses = 0
        self.endings: list[str] = []


def choose_prefixes(uses: dict[str, int]) -> dict[str, str]:
    """Return the beginning to name, which may be all of it, for each string that gains by one."""
    root = _Branch()
    for text, times in uses.items():
        branch = root
        segments = text.split("/", _DEEPEST) if _IS_PATH(text) else [text] if times > 1 else []
        for segment in segments:
            if len(segments) > 1 and "<" in segment:  # A pattern's holes stay in sight.
                break
            if segment not in branch.branches:
                branch.branches[segment] = _Branch()
            branch = branch.branches[segment]
            branch.uses += times
        branch.endings.append(text)
    prefixes: dict[str, str] = {}
    for segment, branch in root.branches.items():
        if branch.uses > 1 and (chosen := set(_solve(branch, segment, [0.0])[0][1])):
            _assign(branch, segment, chosen, None, prefixes)
    return prefixes


def _solve(branch: _Branch, text: str, above: list[float]) -> list[tuple[float, list[str]]]:
    """Return the best saving and its names, for each saving per use that a name above may give."""
    cost = estimate_tokens(text)
    shared = {key: each for key, each in branch.branches.items() if each.uses > 1}
    loose = branch.uses - sum([each.uses for each in shared.values()])
    is_option = cost >= costs.SHORTEST_NAMED and len(text) >= LONG and (loose or len(shared) > 1)
    options = [*above, cost - costs.NAME] if is_option else above
    results: list[Any] = [[loose * saving, []] for saving in options]
    for segment, each in shared.items():
        below = _solve(each, f"{text}/{segment}", options)
        for result, (saving, names) in zip(results, below, strict=True):
            result[0] += saving
            result[1] += names
    if not is_option:
        return results
    saving, names = results.pop()
    named = saving - cost - costs.DEFINITION - costs.SLIGHT, [*names, text]
    return [named if named[0] > result[0] else result for result in results]


def _assign(
    branch: _Branch, text: str, chosen: set[str], prefix: str | None, prefixes: dict[str, str]
) -> None:
    prefix = text if text in chosen else prefix
    if prefix:
        prefixes |= dict.fromkeys(branch.endings, prefix)
    for segment, each in branch.branches.items():
        _assign(each, f"{text}/{segment}" if each.uses > 1 else "", chosen, prefix, prefixes)
