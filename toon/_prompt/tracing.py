"""From a place in the selected data back to the caller's value, and on to the next page."""

from itertools import islice
from typing import NamedTuple

from toon._json import write_json
from toon._paths import Found, Steps, format_path, path_as_given
from toon._prompt.fields import names_at
from toon._prompt.maps import keys_are_data
from toon._prompt.patterns import elements_at
from toon._prompt.request import Request
from toon._prompt.selection import Selection, at
from toon._values import opened


class Extent(NamedTuple):
    start: int
    end: int
    total: int | None  # None where an iterator was left unread.


def source_at(selection: Selection, steps: Steps) -> Found:
    """Return the source's own steps to what `data` has at `steps`, and its value there."""
    way, value = selection.part.steps, selection.part.value
    for depth, step in enumerate(steps):
        if type(step) is str:
            value = opened(value)[step]
        elif run := selection.runs.get(steps[:depth]):
            step, value = run.chosen[step]
        else:
            [value] = elements_at(opened(value), int(step))
        way = step if isinstance(step, tuple) else (*way, step)
    return Found(way, value)


def path_of(selection: Selection, steps: Steps) -> str:
    if not steps and (selection.counting or selection.part.finds is not None):
        return path_as_given(selection.asked.path)
    return format_path(source_at(selection, steps).steps)


def path_to_go_on(selection: Selection, steps: Steps) -> str:
    """A limit counts an object's own entries only where a path names the object."""
    is_limited = selection.request.limit is not None and not selection.request.has_query
    return path_of(selection, steps) or "." * (is_limited and type(selection.data) is dict)


def extent_of(selection: Selection, steps: Steps, kept: int) -> Extent:
    """Say how far the first `kept` members of a value go, in the count that offset uses."""
    run, shown = selection.runs.get(steps), at(selection.data, steps)
    start = run.start if run else 0
    if type(shown) is dict:
        keys = dict(run.chosen) if run else opened(source_at(selection, steps).value)
        if keys is not shown:  # Entries may have been dropped, or put in another order.
            hidden = set(islice(shown, kept, None))
            kept = next((at for at, key in enumerate(keys) if key in hidden), len(keys))
        return Extent(start, start + kept, run.total if run else len(keys))
    if run:
        return Extent(start, start + kept, run.total)
    return Extent(0, kept, len(shown if type(shown) in (str, list, tuple) else write_json(shown)))


def missing(selection: Selection, steps: Steps, kept: int) -> int | None:
    """Count the members of a value that follow the first `kept`, if that is known."""
    if steps in selection.runs:
        _, end, total = extent_of(selection, steps, kept)
        return None if total is None else total - end
    value = at(selection.data, steps)
    return len(value if type(value) in (dict, str, list, tuple) else write_json(value)) - kept


def has_records_at(selection: Selection, steps: Steps) -> bool:
    """Tell an array or a map from a text, and from an object whose keys are its fields."""
    value, query = at(selection.kept, steps), selection.queries.get(steps)
    if type(value) is dict and query:
        return query.applied.has_query or keys_are_data([opened(query.records.value)])
    return type(value) in (dict, list, tuple)


def can_page(selection: Selection, steps: Steps) -> bool:
    """Tell whether path and offset could go on from a cut, with the same selection."""
    shown, request = at(selection.data, steps), selection.request
    if type(shown) is dict:
        run = selection.runs.get(steps)
        keys = dict(run.chosen) if run else opened(source_at(selection, steps).value)
        is_in_order = not selection.wanted or [key for key in keys if key in shown] == [*shown]
        if not is_in_order or (request.has_query and steps not in selection.queries):
            return False
    if int in map(type, steps):  # Only an array that is a wrapper has runs inside its record.
        return not (request.has_query or request.offset or selection.part.finds is not None)
    return not (request.find and type(shown) is str)


def request_after(selection: Selection, steps: Steps, end: int) -> Request:
    """Return the request for what follows `end` in the value at `steps`."""
    asked, query = selection.asked, selection.queries.get(steps)
    if selection.counting:
        return asked._replace(offset=end, limit=asked.limit or None)
    applied = query.applied if query else Request(limit=None if steps else asked.limit)
    if not query and type(selection.data) is dict:
        applied = Request()
    return asked._replace(
        path=path_to_go_on(selection, steps) or None,
        where=applied.where if steps else asked.where,
        find=applied.find,
        sort=applied.sort,
        offset=end,
        limit=applied.limit or None,
        fields=() if asked.fields_may_be_absent else names_at(selection.wanted, steps),
    )
