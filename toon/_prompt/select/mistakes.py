"""The error for a name that matches nothing. Each name that it suggests can be passed back."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from toon._errors import ToonEncodeError, ToonError, printable
from toon._paths import Steps, format_path
from toon._prompt.select.columns import ANY_ARRAYS
from toon._prompt.select.names import elements
from toon._prompt.select.records import Records
from toon._values import opened

_DEEPEST = 16  # Keys.
_MOST_LISTED = 20


def no_such_field(
    name: str, among: list[Records], patience: int | None, root: Any = None, is_flat: bool = False
) -> ToonError:
    """With a `root`, its own keys would do too. With `is_flat`, an object would not."""
    from difflib import get_close_matches

    if name.count("(") > name.count(")"):
        return ToonError("a condition has no parentheses; write `a in x,y`, or pass a list of them")
    sources = [*[records.array for records in among[:100]], root]
    found = (path for source in sources for path in islice(_paths(source), 20_000))
    paths = {format_path(path): path for path in found}
    holders = {path[:-1] for path in paths.values() if is_flat}
    paths = {text: path for text, path in paths.items() if path not in holders}
    paths |= {column: (column,) for records in among for column in records.columns}
    by_ending: dict[str, str] = {}
    for text, path in sorted(paths.items(), key=lambda each: len(each[1])):
        for at in range(len(path))[-4:]:
            by_ending.setdefault(".".join(map(str, path[at:])).lower(), text)
    near = [text for text, path in paths.items() if path[-1] == name][:3]
    near = near or [by_ending[text] for text in get_close_matches(name.lower(), by_ending)]
    fault = f"no field matches {name!r}"
    if patience and any(not each.is_held and len(each.array.seen) >= patience for each in among):
        fault += f" in the first {patience:,} records"
    if near := [printable(text) for text in dict.fromkeys(near) if text != name]:
        return ToonError(f"{fault}; did you mean {' or '.join(near)}?")
    if not paths:
        return ToonError(
            f"{fault}; these are no objects, so use . for a value, or [0] for a column"
        )
    listed = sorted(paths, key=lambda text: len(paths[text]))[:_MOST_LISTED]
    more = ", ...; an outline shows them all" if len(paths) > _MOST_LISTED else ""
    return ToonError(f"{fault}; the fields are {', '.join(map(printable, listed))}{more}")


def _paths(value: Any, above: Steps = ()) -> Iterator[Steps]:
    with suppress(ToonEncodeError):  # What cannot be converted has no fields to offer.
        outside = opened(value)
        if type(outside) in ANY_ARRAYS:
            for item in islice(elements(outside), 100):
                yield from _paths(item, above)
        elif type(outside) is dict and len(above) < _DEEPEST:
            for key, item in outside.items():
                yield (*above, key)
                yield from _paths(item, (*above, key))
