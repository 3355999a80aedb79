"""The lines of a text that are least like the others. No word has a meaning here."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from math import log
from string import ascii_letters, digits
from typing import TypeAlias

Words: TypeAlias = tuple[bytes, ...]

_COLOURS = re.compile(r"\x1b\[[0-9;]*+[A-Za-z]")
_RARE = log(10)  # The weight of a word that is on one line in ten.
_MOST_CANDIDATES = 5000
_STEADY_LINES, _STEADY_VALUES = 50, 6  # A column of that many lines, and no more values than that.


def _kind(byte: int) -> int:
    """Ids, numbers and paths get a digit in them, so that they count as no word."""
    if byte > 127:
        return ord("a") + byte % 26  # Any script has letters, and they need only differ.
    if chr(byte) in f"{ascii_letters}\n":
        return byte
    return ord("0" if chr(byte) in f"{digits}/\\" else " ")


_KINDS = bytes(map(_kind, range(256)))


def unusual_lines(lines: list[str]) -> Iterator[int]:
    """Yield the indexes of lines that have a rare word, from the most unusual on."""
    places = _by_words(lines)
    counts = Counter(chain.from_iterable(places))
    for words, indexes in places.items():
        if len(indexes) > 1:
            counts.update(dict.fromkeys(words, len(indexes) - 1))
    weights = {word: log(len(lines) / count) for word, count in counts.items()}
    weight = weights.__getitem__

    def score(words: Words) -> float:
        """One rare word counts most, and then a line that is new throughout."""
        each = list(map(weight, words))
        return 3 * max(each) + sum(each) / (len(each) + 0.3)

    candidates = heapq.nlargest(_MOST_CANDIDATES, filter(None, places), key=score)
    queue = sorted([(-score(words), places[words][0], 0, words) for words in candidates])
    while queue:
        priority, index, nth, words = heapq.heappop(queue)
        if max(map(weight, words)) < _RARE:
            continue
        if -score(words) <= priority:
            yield index
            for word in set(words):  # A word that has been shown is less of a surprise.
                weights[word] *= 0.8
            nth += 1
        if nth < len(places[words]):
            heapq.heappush(queue, (-score(words), places[words][nth], nth, words))


def _by_words(lines: list[str]) -> dict[Words, list[int]]:
    """Group the lines that have the same words."""
    text = _COLOURS.sub("", "\n".join(lines)).encode(errors="replace")
    places = defaultdict(list)
    for index, line in enumerate(text.translate(_KINDS).split(b"\n")):
        places[tuple(filter(bytes.isalpha, line.split()))].append(index)
    for words, indexes in list(places.items()):
        for value, index in _rare_values(lines, indexes):
            places[(*words, value.encode(errors="replace"))].append(index)
    return places


def _rare_values(lines: list[str], indexes: list[int]) -> Iterator[tuple[str, int]]:
    """A number is a word after all where its column hardly varies, as a status code's does."""
    if len(indexes) < _STEADY_LINES:
        return
    sample = [lines[index].split() for index in indexes[:: len(indexes) // _STEADY_LINES]]
    steady = [
        at
        for at, column in enumerate(zip(*sample, strict=False))
        if len(set(column)) <= _STEADY_VALUES and any(map(str.isdigit, column))
    ]
    for at in steady:
        column = ["".join(lines[index].split(None, at + 1)[at : at + 1]) for index in indexes]
        counts = Counter(column)
        if len(counts) <= _STEADY_VALUES:
            rare = {value for value, count in counts.items() if count * _STEADY_LINES < len(column)}
            yield from [pair for pair in zip(column, indexes, strict=True) if pair[0] in rare]
