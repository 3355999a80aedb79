"""A cut keeps the start of an array, an object or a string. A mark shows where it was made."""

from bisect import bisect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeAlias

from toon._json import write_json
from toon._paths import Steps
from toon._prompt.patterns import ARRAYS

Kept: TypeAlias = Mapping[Steps, int]  # How many members or characters each cut value keeps.
MARK = "…"


@dataclass(frozen=True)
class Cut:
    """A value that is shown only up to `kept` of its `total` elements, entries or characters.

    >>> import toon
    >>> [cut] = toon.view({"n": [1, 2, 3]}, limit=2).cuts
    >>> toon.render({"n": [1, 2, 3]}, path=cut.path, offset=cut.kept)
    '[1]: 3'
    """

    __module__ = "toon"

    path: str
    kept: int
    total: int | None  # None where an iterator was left unread.


def start_of(value: Any, kept: int) -> Any:
    return dict(islice(value.items(), kept)) if type(value) is dict else value[:kept]


def is_in_sight(data: Any, steps: Steps, kept: Kept) -> bool:
    """Tell that no cut on the way hides the value at `steps`."""
    for depth, step in enumerate(steps if kept else ()):
        count = kept.get(steps[:depth])
        if count is not None and step not in islice(
            data if type(data) is dict else range(count), count
        ):
            return False
        data = data.get(step, {}) if type(data) is dict else data[step]
    return True


def marked(value: Any, kept: int, missing: int | None, find: str = "") -> Any:
    """Return the start of a value with a mark for the rest, so that it cannot pass for whole."""
    more = "more" if missing is None else f"{missing} more"
    if type(value) in ARRAYS:
        return [*value[:kept], f"{MARK} {more}"]
    if type(value) is dict:
        key = MARK
        while key in value:
            key += MARK
        return start_of(value, kept) | {key: f"{more} key{'s' * (missing != 1)}"} if kept else MARK
    text = value if type(value) is str else write_json(value)
    start = excerpt_start(text, kept, find)
    return f"{MARK * bool(start)}{text[start : start + kept]}{MARK}+{(missing or 0) - start}"


def excerpt_start(text: str, kept: int, find: str) -> int:
    """Return where `kept` characters must start to show the text that was searched for."""
    found = (folded := text.casefold()).find(find.casefold()) if find and kept else -1
    if found > 0 and len(folded) != len(text):
        found = bisect(range(len(text)), found, key=lambda at: len(text[: at + 1].casefold()))
    if found < 0 or found + len(find) <= kept * 2 // 3:
        return 0
    return max(0, min(found - max(0, kept - len(find)) // 3, len(text) - kept))


def outermost_arrays(data: Any, steps: Steps = ()) -> Iterator[tuple[Steps, Any]]:
    """Yield each array that is inside no other, with the keys that lead to it."""
    if type(data) in ARRAYS:
        yield steps, data
    elif type(data) is dict:
        for key, value in data.items():
            yield from outermost_arrays(value, (*steps, key))


def replaced(data: Any, changes: Mapping[Steps, Any]) -> Any:
    """Return `data` with new values at some paths, outer ones first. It copies only the ways."""
    copies: dict[Steps, Any] = {}

    def copy_at(steps: Steps) -> Any:
        if steps not in copies:
            holder, step = (copy_at(steps[:-1]), steps[-1]) if steps else (root, 0)
            old = holder[step]
            holder[step] = copies[steps] = old.copy() if type(old) is dict else [*old]
        return copies[steps]

    root: Any = [changes.get((), data)]
    for steps in sorted(filter(None, changes), key=len):
        copy_at(steps[:-1])[steps[-1]] = changes[steps]
    return root[0]
