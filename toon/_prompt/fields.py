"""Where the names in `fields` apply: to the value itself, or to the records in an envelope."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from toon._errors import ToonEncodeError, ToonError, printable
from toon._paths import EVERY, Steps, format_path, is_glob
from toon._prompt.patterns import (
    ANY_ARRAYS,
    elements,
    is_empty,
    is_held,
    is_known,
    past,
    rests_at,
)
from toon._prompt.records import Records, members, runs_in
from toon._prompt.request import Request
from toon._values import opened

_DEEPEST_HINT = 16  # Keys in a path that an error suggests.


class Wanted(NamedTuple):
    name: str  # As it was asked for; "" for a key that the envelope keeps.
    pattern: str  # From the root of the part.


def wanted_fields(
    root: Records, request: Request, is_map: Callable[[Records], bool], patience: int | None
) -> list[Wanted]:
    """Decide by all of the records, so that every page has the same fields."""
    names = request.fields
    at_root = _known_in(root, names, patience, of_entries=False)
    wanted, found = at_root, _names_of(at_root)
    is_object = type(opened(root.value)) is dict
    if is_object and (len(found) < len(names) or request.has_query):

        def holds_records(place: Records) -> bool:
            return is_map(place) or (
                place.are_objects and place.is_like_a_map() and bool(_known_in(place, names, 1))
            )

        runs = [*runs_in(root, holds_records)]
        leads_to_a_run = any(past(each.pattern, run.steps) for each in at_root for run in runs)
        if len(found) < len(names) or not leads_to_a_run:
            wanted = _in_envelope(root, runs, names, at_root, patience)
            found = _names_of(wanted)
    for name in () if request.fields_may_be_absent else names:
        if name not in found:
            raise no_such_field(name, root.value, patience)
    return wanted


def _in_envelope(
    root: Records,
    runs: list[Records],
    names: tuple[str, ...],
    at_root: list[Wanted],
    patience: int | None,
) -> list[Wanted]:
    """Keep the envelope's own keys, and select from its records."""
    starts, own = {}, _names_of(at_root)
    for run in runs:
        if not is_empty(run.array):
            starts[run.steps] = [
                each
                for name in names
                # A name that the envelope has is not worth a long search of an iterator.
                for each in _known_in(run, [name], 1 if name in own else patience)
            ]
    starts = {steps: wanted for steps, wanted in starts.items() if wanted}
    found = own.union(*map(_names_of, starts.values()))
    if len(found) < len(names):
        others = tuple([name for name in names if name not in found]) if starts else names
        starts = dict(_in_objects(root, others, patience)) | starts
    if starts:
        return [*_around(root, starts), *at_root]
    if len(own) == len(names) or any(run.are_objects for run in runs):
        return at_root
    if not any(is_empty(run.array) for run in runs):
        return at_root
    # With no records to check a name by, only a near miss can be called wrong.
    from difflib import get_close_matches

    obj = opened(root.value)
    heads = {name: name.partition(".")[0] for name in names}
    return [
        Wanted(name, "")
        for name, head in heads.items()
        if head in obj or not get_close_matches(head, obj, 1, 0.75)
    ]


def _in_objects(
    place: Records, names: tuple[str, ...], patience: int | None
) -> Iterator[tuple[Steps, list[Wanted]]]:
    for inner in members(place):
        if inner.is_map and (wanted := _known_in(inner, names, patience, of_entries=False)):
            yield inner.steps, wanted
        elif inner.is_map:
            yield from _in_objects(inner, names, patience)


def _around(place: Records, starts: dict[Steps, list[Wanted]]) -> Iterator[Wanted]:
    """Yield what is wanted at the starts, and every key beside the ways to them."""
    ways = {steps[:depth] for steps in starts for depth in range(len(steps))}

    def below(value: Any, steps: Steps) -> Iterator[Wanted]:
        if steps in starts:
            for start, wanted in starts.items() if steps in ways else [(steps, starts[steps])]:
                yield from wanted if start[: len(steps)] == steps else ()
        elif steps in ways:
            for key, item in opened(value).items():
                yield from below(item, (*steps, key))
        else:
            yield Wanted("", _quoted(steps[:-1]) + "." + format_path(steps[-1:]))

    return below(place.value, ())


def _known_in(
    place: Records, names: Any, patience: int | None, of_entries: bool = True
) -> list[Wanted]:
    """Return the names that a value has, or that the records of a map have."""
    wanted = []
    is_of_map = of_entries and place.is_map
    for name in names:
        rests = rests_at(name, (*place.way, EVERY) if is_of_map else place.way)
        # A key of exactly that name wins over a glob.
        exact = [f"[{name!r}]"] if is_glob(name) else []
        for meanings, how_far in ((exact, patience and 1), (rests, patience)):
            patterns = [f"[*].{rest}" if is_of_map else rest for rest in meanings]
            if patterns and is_known(place.value, patterns, how_far):
                way = _quoted(place.steps) + "." * bool(place.steps)
                wanted += [Wanted(name, way + pattern) for pattern in patterns]
                break
    return wanted


def _quoted(steps: Steps) -> str:
    return "".join(f"[{step!r}]" for step in steps)


def _names_of(wanted: list[Wanted]) -> set[str]:
    return {name for name, _ in wanted if name}


def names_at(wanted: list[Wanted], steps: Steps) -> tuple[str, ...]:
    """Return the names that select from the value at `steps`; none if all of it is wanted."""
    rests = [(name, rest) for name, pattern in wanted for rest in past(pattern, steps)]
    if not all(rest for _, rest in rests):
        return ()
    return tuple(dict.fromkeys(name for name, _ in rests if name))


def no_such_field(name: str, value: Any, patience: int | None) -> ToonError:
    from difflib import get_close_matches

    paths = list(dict.fromkeys(islice(_paths(value), 20_000)))
    # A path may be asked for from any depth, as bare names are inside an envelope.
    endings = {".".join(path[at:]): 0 for path in paths for at in range(len(path))[-4:]}
    by_lower = {text.lower(): text for text in [*map(".".join, paths), *endings] if text != name}
    near = [by_lower[text] for text in get_close_matches(name.lower(), by_lower)]
    near = [".".join(path) for path in paths if path[-1] == name][:3] or near
    if name in near and type(opened(value)) is dict:
        return ToonError(f"{name!r} stands beside the records, and is no field of theirs")
    fault = f"no field matches {name!r}"
    if patience and not is_held(array := opened(value)) and len(array.seen) >= patience:
        fault += f" in the first {patience:,} records"
    if near:
        return ToonError(f"{fault}; did you mean {' or '.join(map(printable, near))}?")
    listed = ", ".join(printable(".".join(path)) for path in paths[:20])
    listed += ", ...; an outline shows them all" if len(paths) > 20 else ""
    return ToonError(
        f"{fault}; {f'the fields are {listed}' if paths else 'the data has no fields'}"
    )


def _paths(value: Any, above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    with suppress(ToonEncodeError):  # What cannot be converted has no fields to offer.
        outside = opened(value)
        if type(outside) in ANY_ARRAYS:
            for item in islice(elements(outside), 100):
                yield from _paths(item, above)
        elif type(outside) is dict and len(above) < _DEEPEST_HINT:
            for key, item in outside.items():
                yield (*above, key)
                yield from _paths(item, (*above, key))
