"""Following a field's name into data: the one meaning of a name in where, sort, fields and so on.

A pattern is a path that also passes through arrays unasked: `labels.name` is `labels[*].name`.
A `rest` is what is left of a pattern at some depth. It is "" once all of it has matched.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, repeat
from typing import Any, NamedTuple

from toon._paths import EVERY, Steps, first_step, glob_matches, is_glob
from toon._values import Elements, opened, settled

ARRAYS = (list, tuple)
ANY_ARRAYS = (list, tuple, Elements)
PATIENCE = 100_000  # Elements of an iterator, which may be endless, in which a field is sought.

# How a search for a field ends. It gains _DEEPER for each key that it passes.
_OPEN, _DEAD_END, _DEEPER, _FOUND = 0, 1, 2, 10_000


class _Reading(NamedTuple):
    step: Any
    after: str
    is_glob: bool
    dotted: tuple[tuple[str, str], ...]  # The keys with dots that it may spell, and their rests.


@lru_cache(maxsize=4096)
def reading(rest: str) -> _Reading:
    step, after = first_step(rest)
    dotted = [
        (text[: end.start()], text[end.start() :].removeprefix("."))
        for text in dict.fromkeys([rest.removeprefix("."), rest])
        for end in re.finditer(r"[.\[]|\Z", text)
        if text[: end.start()] not in ("", step)
    ]
    is_quoted = rest.removeprefix(".").startswith("[")
    return _Reading(step, str(after).removeprefix("."), is_glob(step) and not is_quoted, (*dotted,))


def object_leads(obj: dict[str, Any], rest: str) -> list[tuple[str, str]]:
    """Return the keys that a pattern goes on to, each with its rest."""
    step, after, has_glob, dotted = reading(rest)
    if step in obj:
        leads = [(step, after)]
    elif step is EVERY or step == "*":
        leads = [(key, after) for key in obj]
    else:
        leads = [(key, after) for key in obj if glob_matches(step, key)] if has_glob else []
    if after and is_glob(rest):
        leads += [(key, "") for key in obj if "." in key and glob_matches(rest, key)]
    spelled = [lead for lead in dotted if lead[0] in obj]
    if spelled and not any(_search(obj[key], [below]) >= _FOUND for key, below in leads):
        return spelled
    return leads


def array_lead(array: Any, rest: str) -> tuple[int | None, str]:
    """Return the index that a pattern goes on to, or None for every element, and its rest."""
    step, after, _, _ = reading(rest)
    if step is EVERY or (step == "*" and after and _search(array, [f"[*].{after}"]) >= _FOUND):
        return None, after
    is_digits = type(step) is str and re.fullmatch("-?[0-9]{1,18}", step)
    if is_digits and _search(array, [f"[*].{rest}"]) < _FOUND:  # Else it is a key, such as 2024.
        step = int(step)
    if type(step) is not int:
        return None, rest
    length = sum(1 for _ in elements(array)) if step < 0 else 0
    return (step + length, after)


def elements(array: Any) -> Iterable[Any]:
    """Look at an array's elements without using them up."""
    return array.ahead() if type(array) is Elements else array


def is_held(array: Any) -> bool:
    return type(array) is not Elements or array.is_held


def is_empty(array: Any) -> bool:
    return not [*elements_at(array, 0)]


def values_at(value: Any, rest: str) -> Iterator[Any]:
    """Yield the plain data at each place that a pattern leads to."""
    if not rest:
        yield settled(value)
    elif type(outside := opened(value)) is dict:
        for key, after in object_leads(outside, rest):
            yield from values_at(outside[key], after)
    elif type(outside) in ANY_ARRAYS:
        index, after = array_lead(outside, rest)
        for item in elements_at(outside, index):
            yield from values_at(item, after)


def elements_at(array: Any, index: int | None, patience: int | None = None) -> Iterable[Any]:
    if index is None:
        return elements(array) if is_held(array) else islice(elements(array), patience)
    return islice(elements(array), index, index + 1) if index >= 0 else ()


def is_known(value: Any, rests: Sequence[str], patience: int | None = PATIENCE) -> bool:
    """Tell whether a field exists. Under nothing but nulls and empty arrays, no name is wrong."""
    return _search(value, rests, patience) % _DEEPER == _OPEN


def _search(value: Any, rests: Sequence[str], patience: int | None = PATIENCE) -> int:
    """Return how the deepest attempt ends."""
    if "" in rests:
        return _FOUND
    outside = opened(value)
    below: dict[Any, list[str]] = {}
    if type(outside) is dict:
        for rest in rests:
            for key, after in object_leads(outside, rest):
                below.setdefault(key, []).append(after)
        ends = (_DEEPER + _search(outside[key], afters) for key, afters in below.items())
        deepest = _DEAD_END
    elif type(outside) in ANY_ARRAYS:
        for rest in rests:
            index, after = array_lead(outside, rest)
            below.setdefault(index, []).append(after)
        ends = (
            _search(item, afters)
            for index, afters in below.items()
            for item in elements_at(outside, index, patience)
        )
        deepest = _OPEN if None in below or is_empty(outside) else _DEAD_END
    else:
        return _OPEN if outside is None else _DEAD_END
    for end in ends:
        if (deepest := max(deepest, end)) >= _FOUND:
            break
    return deepest


def without_root(name: str) -> str:
    """`$` and `.` both stand for the value itself."""
    return "" if name in (".", "$") else name[1:] if name[:2] in ("$.", "$[") else name


def past(rest: str, steps: Steps) -> list[str]:
    """Return what may be left of a pattern that spells out the way through `steps`."""
    rests = [rest]
    for step in steps:
        rests = [after for each in rests for after in (_past(each, step) if each else [""])]
    return rests


def _past(rest: str, step: str | int) -> list[str]:
    if type(step) is str:
        return [after for _, after in object_leads({step: None}, rest)]
    own, after, _, _ = reading(rest)
    is_from_the_end = type(own) is int and own < 0 and step is not EVERY
    if own in (EVERY, step, str(step)) or (own == "*" and after) or is_from_the_end:
        return [after]
    return [] if type(own) is int else [rest]


def rests_at(name: str, steps: Steps) -> tuple[str, ...]:
    """Return what a name may mean at `steps`: it starts there, or anywhere on the way there."""
    if not (bare := without_root(name)):
        return ("", name) if name == "$" else ("",)
    starts = [0] if reading(bare).is_glob else range(len(steps))
    spelled = [rest for at in starts for rest in past(bare, steps[at:]) if rest]
    if steps[-1:] == (EVERY,):  # At a record, whose index a name may spell as [*].
        if bare.endswith("[*]") and "" in past(bare, steps):
            return ("",)
        if reading(bare).step is EVERY and spelled:
            return tuple(dict.fromkeys(spelled))
    return tuple(dict.fromkeys([bare, name, *spelled]))


class Field(NamedTuple):
    """A name that where, sort or count_by gave, as it applies to the records of one run."""

    name: str
    rests: tuple[str, ...]
    key: str | None  # If it is just one key of the record.

    @classmethod
    def of(cls, name: str, records: Any, steps: Steps, patience: int | None) -> "Field | None":
        """Return None if none of the records, which are in an array at `steps`, has it."""
        rests = rests_at(name, (*steps, EVERY))
        is_there = is_known(records, [f"[*].{rest}" for rest in rests], patience)
        return cls(name, rests, _plain_key(rests)) if is_there else None

    def values(self, record: Any) -> list[Any]:
        if type(record) is dict and (key := self.key):
            return [record[key]] if key in record else []
        return [value for rest in self.rests for value in values_at(record, rest)]

    def column(self, records: Sequence[Any]) -> list[Any] | None:
        """Return each record's value, or None for it, at once if that takes only a look-up."""
        try:
            return [*map(dict.get, records, repeat(self.key))] if self.key else None
        except TypeError:  # A record is no object, or is not converted yet.
            return None


def _plain_key(rests: tuple[str, ...]) -> str | None:
    step, after, has_glob, dotted = reading(rests[0])
    is_plain = len(rests) == 1 and type(step) is str and not (after or has_glob or dotted)
    return step if is_plain else None


def flattened(values: Iterable[Any]) -> Iterator[Any]:
    """An array at a field's place stands for each of its elements."""
    for value in values:
        if type(value) in ARRAYS:
            yield from flattened(value)
        else:
            yield value
