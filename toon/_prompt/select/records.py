"""Where the records are. This is decided once, by the value alone.

An object with arrays or maps of records in it is an envelope. So is a short array that only wraps
long ones.
"""

import re
import sys
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from toon._errors import ToonError
from toon._paths import (
    EVERY,
    Found,
    Steps,
    ValuePath,
    format_path,
    path_as_given,
    resolve,
)
from toon._prompt.select.columns import ANY_ARRAYS, are_alike, keys_are_data
from toon._prompt.select.keys import Keys
from toon._prompt.select.names import Field, elements, first_known, rests_at
from toon._prompt.words import Role, role_of
from toon._values import Elements, Lazy, opened, peeked

_LONG = 20  # Records.
_LIGHT = 30  # Values. Beside larger arrays, a short one with so few is a part of the envelope.
_MOST_WRAPPERS = 8
_RICH = 8  # An object with so many values of its own is a record, unless its arrays dwarf them.
_UNKNOWN = sys.maxsize  # The length of an iterator.
_NAMES_COLUMNS = re.compile("(?i)col|field|head|name|schema|meta|keys|desc|label").search


class Target(NamedTuple):
    """What a path leads to. A path with [*] leads to an array of all that it finds."""

    value: Any
    steps: Steps = ()
    way: Steps = ()  # What a field's name may spell out: `steps`, or those of the first find.
    finds: Iterator[Steps] | None = None
    holder: Any = None  # What has the value in it.
    spelled: str = ""  # The path as it was given, if no steps lead to the value.

    def name(self, steps: Steps = ()) -> str:
        return format_path((*self.steps, *steps)) or self.spelled


def target_of(root: Any, path: ValuePath | None) -> Target:
    found = resolve(root, path or (), _outside)
    if isinstance(found, Found):
        holder = resolve(root, found.steps[:-1], _outside) if found.steps else None
        return Target(found.value, found.steps, found.steps, None, holder and holder.value)  # type: ignore[union-attr]
    finds: deque[Steps] = deque()

    def values() -> Iterator[Any]:
        for steps, value in found:
            finds.append(steps)
            yield value

    array = Elements(values(), None, False) if type(root) is Lazy else [*values()]
    way = finds[0] if [*elements(array, 0)] else ()
    return Target(array, (), way, iter(finds.popleft, None), None, path_as_given(path))


def _outside(value: Any) -> Any:
    return outside.ahead() if type(outside := opened(value)) is Elements else outside


class Records:
    """An array, a map, or a map of arrays that share out records of one kind, at `steps`."""

    def __init__(self, target: Target, steps: Steps, value: Any, holder: Any = None) -> None:
        self.target, self.steps, self.value = target, steps, value
        self.outside = self.array = opened(value)
        self.places: Iterator[Any] | None = None if steps else target.finds  # If not indexes.
        self.way = (*target.way, *steps, EVERY)
        self.is_map = type(self.outside) is dict
        self.is_grouped = self.is_map and _are_groups(self.outside)
        if self.is_grouped:
            groups = {key: [*elements(opened(group))] for key, group in self.outside.items()}
            self.array = [*chain.from_iterable(groups.values())]
            self.places = ((key, at) for key, group in groups.items() for at in range(len(group)))
            self.way += (EVERY,)
        elif self.is_map:
            self.array, self.places = [*self.outside.values()], iter(self.outside)
        self.is_lazy = type(self.array) is Elements
        self.is_plain = type(value) is not Lazy and not self.is_lazy
        self.is_held = not self.is_lazy or self.array.is_held
        self.length = _length(self.array)
        firsts = [opened(first) for first in elements(self.array, 0)]
        self.is_empty = not firsts
        self.are_objects = bool(firsts) and type(firsts[0]) is dict
        self.are_rows = bool(firsts) and type(firsts[0]) in ANY_ARRAYS
        self.weight = min(self.length, 10**6) * _count_values(firsts)
        self.header: Steps = ()  # To the array beside positional rows that names their columns.
        self.columns: list[str] = []
        if self.are_rows and type(opened(holder)) is dict:
            self.find_header(opened(holder), _length(firsts[0]))

    def find_header(self, holder: dict[str, Any], width: int) -> None:
        for key in filter(_NAMES_COLUMNS, islice(holder, 100)):
            if type(array := peeked(holder[key])) in ANY_ARRAYS and _length(array) == width:
                names = [peeked(item) for item in elements(array)]
                names = [name.get("name") if type(name) is dict else name for name in names]
                if {*map(type, names)} == {str}:
                    self.header, self.columns = (*self.steps[:-1], key), names

    def field(self, name: str, patience: int | None, is_sure: bool = False) -> Field | None:
        """Return None if no record has it."""
        if len(places := [f"[{at}]" for at, each in enumerate(self.columns) if each == name]) > 1:
            raise ToonError(f"several columns are called {name!r}; use {' or '.join(places)}")
        if places:
            return Field(name, places[0])
        rest = first_known(self.array, rests_at(name, self.way), patience, is_sure)
        return None if rest is None else Field(name, rest)

    def steps_to(self, place: Any) -> Steps:
        """Return the steps from the caller's own value to the record at a place."""
        way = () if self.target.finds else (*self.target.steps, *self.steps)
        return (*way, *place) if type(place) is tuple else (*way, place)


def records_in(
    target: Target, keys: Keys, is_meant: Callable[[Records], bool] | None = None
) -> list[Records]:
    """Return each array and map that the keys leave, and that is inside no other.

    With `is_meant`, look instead for those that it accepts, in short arrays and small maps too.
    """
    found = []
    waiting: list[tuple[Steps, Any, Keys | None, Any]] = [((), target.value, keys, target.holder)]
    while waiting:  # Nested generators would overflow a small stack.
        steps, value, own, holder = waiting.pop()
        if not own or (
            type(outside := opened(value)) is not dict and type(outside) not in ANY_ARRAYS
        ):
            continue
        if type(outside) is not dict or _is_map(outside, 1 if is_meant else 2):
            records = Records(target, steps, value, holder)
            if is_meant(records) if is_meant else not _wraps(records):
                found.append(records)
                continue
        if type(outside) is dict:
            members = [(key, outside[key], below) for key, below in own.of_object(outside)]
        else:
            items = elements(outside) if _length(outside) <= _MOST_WRAPPERS else ()
            members = [(at, item, own.of_array(outside)(at)) for at, item in enumerate(items)]  # type: ignore[misc]
        waiting += reversed([((*steps, step), item, below, value) for step, item, below in members])
    return found


def main_among(found: list[Records], root: Any) -> list[Records]:
    """Return those that pages lead through, in turn. One large record has none."""
    headers = {each.header for each in found if each.header}
    found = [each for each in found if each.steps not in headers and not each.is_empty]
    tables = [each for each in found if each.are_objects or each.are_rows or each.length > _LONG]
    own = _count_values([opened(root)], skipped={id(each.outside) for each in found})
    is_large = (
        each.length > _LONG or (each.length > 3 and each.weight > 4 * own) for each in tables
    )
    if own >= _RICH and not any(is_large):
        return []
    small = {each for each in tables if each.length <= 5 and each.weight <= _LIGHT}
    if len(small) < len(tables) and sum(each.weight for each in small) <= _LIGHT:
        tables = [each for each in tables if each not in small]
    most = max([each.weight for each in tables], default=0)
    return sorted(
        tables or found,
        key=lambda each: (
            4 * each.weight < most,
            len(each.steps),
            each.is_map,
            3 * each.weight < 2 * most,
        ),
    )


def _length(array: Any) -> int:
    length = array.total if type(array) is Elements else len(array)
    return _UNKNOWN if length is None else length


def _is_map(obj: dict[str, Any], least: int) -> bool:
    values = [peeked(value) for value in islice(obj.values(), 100)]
    if len(obj) >= least and all(type(value) is dict for value in values) and are_alike(values):
        return True
    return _are_groups(obj) if dict in map(type, _firsts(values)) else keys_are_data([obj])


def _firsts(values: list[Any]) -> list[Any]:
    return [peeked(first) for v in values if type(v) in ANY_ARRAYS for first in elements(v, 0)]


def _are_groups(obj: dict[str, Any]) -> bool:
    values = [peeked(value) for value in obj.values()] if len(obj) > _MOST_WRAPPERS else [None]
    if not all(type(value) in ANY_ARRAYS and _length(value) < _UNKNOWN for value in values):
        return False
    firsts = _firsts(values[:100])
    return {*map(type, firsts)} == {dict} and are_alike(firsts)


def _wraps(records: Records) -> bool:
    """Several objects with names or ids are records, however long the arrays in them are."""
    if not records.are_objects or records.length > _MOST_WRAPPERS or records.target.finds:
        return False
    objects = [peeked(each) for each in elements(records.array)]
    has_identity = any(role_of(key) in (Role.ID, Role.NAME) for key in objects[0] or ())
    if has_identity and len(objects) > 1:
        return False
    least = 1 if records.steps and len(objects) == 1 and not has_identity else _LONG
    return any(_most_records(each) >= max(least, _count_values([each]) - 1) for each in objects)


def _most_records(outside: Any, levels: int = 6) -> int:
    """Return the length of the longest array of records in a value."""
    if type(outside) is dict and levels:
        return max(
            [_most_records(peeked(v), levels - 1) for v in islice(outside.values(), 100)], default=0
        )
    if not any(type(first) in (dict, *ANY_ARRAYS) for first in _firsts([outside])):
        return 0
    length = _length(outside) % _UNKNOWN
    return (
        max(length, _most_records(_firsts([outside])[0], levels - 1))
        if length == 1 and levels
        else length
    )


def _count_values(values: Any, levels: int = 4, skipped: Any = ()) -> int:
    """Count the values in objects, roughly. An array counts as one."""
    count = 0
    for outside in map(peeked, islice(values, 100)):
        if id(outside) not in skipped:
            is_open = levels and type(outside) is dict
            count += _count_values(outside.values(), levels - 1, skipped) if is_open else 1
    return count
