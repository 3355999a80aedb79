"""Arrays that lose records, and the notes that say so."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from toon._syntax import Steps, format_path

ARRAYS = (list, tuple)
_MOST_NOTES = 10


class Cut(NamedTuple):
    kept: int
    total: int
    is_exact: bool = True  # False where an iterator was left unread after `total` records.


def outermost_arrays(data: Any, steps: Steps = ()) -> Iterator[tuple[Steps, Any]]:
    """Yield each array that is inside no other, with the keys that lead to it."""
    if type(data) in ARRAYS:
        yield steps, data
    elif type(data) is dict:
        for key, value in data.items():
            yield from outermost_arrays(value, (*steps, key))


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


def write_notes(cuts: Mapping[Steps, Cut]) -> list[str]:
    """Give each cut a line. Past a few, the smallest share one, lest notes crowd out data."""
    order = list(cuts)
    if len(order) > _MOST_NOTES:
        order.sort(key=lambda steps: cuts[steps].kept - cuts[steps].total)
        named, rest = order[: _MOST_NOTES - 1], [cuts[steps] for steps in order[_MOST_NOTES - 1 :]]
        kept, totals, exact = zip(*rest, strict=True)
        summary = _note(f"{len(rest)} other arrays", Cut(sum(kept), sum(totals), all(exact)))
        return [*[_note(format_path(steps), cuts[steps]) for steps in named], summary]
    return [_note(format_path(steps), cuts[steps]) for steps in order]


def _note(name: str, cut: Cut) -> str:
    note = f"first {cut.kept} of {'' if cut.is_exact else 'more than '}{cut.total}"
    return f"{name}: {note}" if name else note
