"""Columns that follow from others, as a URL does from an id."""

from collections.abc import Sequence
from itertools import repeat
from operator import eq
from typing import Any, NamedTuple

_SHORTEST_PART = 3  # Characters. A shorter one is in a text by chance, and saves nothing.
_SAMPLES = 3


class HoleSource(NamedTuple):
    """A column of strings or integers that a pattern may use."""

    path: str
    values: Sequence[Any]


def find_pattern(
    values: Sequence[Any], sources: Sequence[HoleSource]
) -> tuple[str, list[str]] | None:
    """Return a pattern that gives most of `values`, and what it gives in each row."""
    best, most = None, len(values) // 2
    step = max(1, len(values) // _SAMPLES)
    for row in range(0, len(values), step)[:_SAMPLES]:
        if best and best[1][row] == values[row]:
            continue
        if type(values[row]) is not str or not (parts := _parts(values, sources, row)):
            continue
        pieces = [repeat(p, len(values)) if type(p) is str else map(str, p.values) for p in parts]
        texts = list(map("".join, zip(*pieces, strict=True)))
        hits = sum(map(eq, texts, values))
        if hits > most:
            best, most = (
                ("".join([p if type(p) is str else f"<{p.path}>" for p in parts]), texts),
                hits,
            )
    return best


def _parts(values: Sequence[Any], sources: Sequence[HoleSource], row: int) -> list[Any] | None:
    """Cut one value into text and the sources that it holds, the longest first."""
    text = values[row]
    held = [
        (part, source)
        for source in sources
        if (part := f"{source.values[row]}") in text and len(part) >= _SHORTEST_PART
    ]
    if not held or "<" in text or ">" in text:
        return None
    others = range(len(values))[len(values) // 7 :: len(values) // 5 + 1]
    parts = [text]
    for part, source in sorted(held, key=lambda pair: -len(pair[0])):
        agree = [str(source.values[at]) in str(values[at]) for at in others]
        if 2 * sum(agree) > len(agree):
            parts = [each for old in parts for each in _split(old, part, source)]
    return parts if len(parts) > 1 else None


def _split(old: Any, part: str, source: HoleSource) -> list[Any]:
    if type(old) is not str:
        return [old]
    return [each for piece in old.split(part) for each in (source, piece)][1:]
