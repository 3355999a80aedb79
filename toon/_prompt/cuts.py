"""Edits, which keep the start of an array, an object or a string, and the Cuts they make."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, NamedTuple, TypeAlias

from toon._syntax import Steps

ARRAYS = (list, tuple)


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


class Edit(NamedTuple):
    kind: Literal["array", "object", "string"]
    kept: int
    size: int
    is_run: bool  # It ends a run of records, and is not inside one.


Edits: TypeAlias = Mapping[Steps, Edit]


def edit_of(value: Any, kept: int, is_run: bool = True) -> Edit:
    if type(value) in ARRAYS:
        return Edit("array", kept, len(value), is_run)
    return Edit("object" if type(value) is dict else "string", kept, len(value), is_run)


def start_of(value: Any, kept: int) -> Any:
    if type(value) is dict:
        return dict(islice(value.items(), kept))
    if type(value) is str and kept < len(value):
        return f"{value[:kept]}…+{len(value) - kept}"
    return value[:kept]


def outermost_arrays(
    data: Any, steps: Steps = (), opened: Callable[[Any], Any] = lambda value: value
) -> Iterator[tuple[Steps, Any]]:
    """Yield each array that is inside no other, with the keys that lead to it."""
    if type(data) in ARRAYS:
        yield steps, data
    elif type(data) is dict:
        for key, value in data.items():
            yield from outermost_arrays(opened(value), (*steps, key), opened)


def replaced(data: Any, changes: Mapping[Steps, Any]) -> Any:
    """Return `data` with new values at some paths. Only what leads to them is copied."""
    if () in changes:
        return changes[()]
    below: dict[Any, dict[Steps, Any]] = {}
    for steps, value in changes.items():
        below.setdefault(steps[0], {})[steps[1:]] = value
    if not below:
        return data
    result = data.copy() if type(data) is dict else list(data)
    for step, inner in below.items():
        result[step] = replaced(data[step], inner)
    return result
