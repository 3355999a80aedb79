"""Where the records are: the part that a path leads to, and the arrays and maps in that.

An object with arrays or maps of records in it is an envelope. Each of those is a run of records.
"""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, NamedTuple

from toon._paths import Found, Steps, ValuePath, format_path, resolve
from toon._prompt.keys import Keys
from toon._prompt.maps import keys_are_data
from toon._prompt.ordering import Row
from toon._prompt.patterns import ANY_ARRAYS, elements_at, is_empty
from toon._values import Elements, Lazy, opened


class Part(NamedTuple):
    """What a path leads to. A path with [*] leads to an array of all that it finds."""

    value: Any
    steps: Steps = ()
    way: Steps = ()  # What a field's name may spell out: `steps`, or those of the first find.
    finds: deque[Steps] | None = None  # Where each element is that has not been read yet.

    @property
    def is_plain(self) -> bool:
        return type(self.value) not in (Lazy, Elements) and self.finds is None

    def name(self, steps: Steps = ()) -> str:
        return format_path((*self.steps, *steps)) or "the root"


def part_at(root: Any, path: ValuePath | None, outside: Callable[[Any], Any] = opened) -> Part:
    found = resolve(root, path or (), outside)
    if isinstance(found, Found):
        return Part(found.value, found.steps, found.steps)
    finds: deque[Steps] = deque()

    def values() -> Iterator[Any]:
        for steps, value in found:
            finds.append(steps)
            yield value

    array = Elements(values(), None, False) if type(root) is Lazy else [*values()]
    return Part(array, (), () if is_empty(array) else finds[0], finds)


class Records(NamedTuple):
    """An array or a map, at `steps` from the part."""

    part: Part
    steps: Steps
    value: Any
    keys: Keys

    @property
    def way(self) -> Steps:
        return *self.part.way, *self.steps

    @property
    def is_map(self) -> bool:
        return type(opened(self.value)) is dict

    @property
    def array(self) -> Any:
        outside = opened(self.value)
        return [*outside.values()] if type(outside) is dict else outside

    @property
    def are_objects(self) -> bool:
        return any(type(opened(first)) is dict for first in elements_at(self.array, 0))

    def rows(self) -> Iterator[Row]:
        """Yield each record with its origin: an index, a key, or the steps to a find."""
        outside, finds = opened(self.value), self.part.finds
        if type(outside) is dict:
            return iter(outside.items())
        if finds is not None:
            return ((finds.popleft(), record) for record in outside)
        return zip(count(), outside)

    def is_like_a_map(self) -> bool:
        """Tell an object whose keys are data, and whose values are records or arrays."""
        obj = opened(self.value)
        kinds = {type(opened(item)) for item in elements_at(self.array, 0)}
        if kinds == {dict}:
            return keys_are_data([obj], is_likely=not self.steps)
        return not kinds.isdisjoint(ANY_ARRAYS) and keys_are_data([obj])

    def has_only_objects(self) -> bool:
        return all(type(opened(item)) is dict for item in self.array)


def runs_in(place: Records, is_map: Callable[[Records], bool]) -> Iterator[Records]:
    """Yield each array or map that is inside no other, and that the keys leave."""
    waiting = [place]  # Nested generators would overflow a small stack.
    while waiting:
        outside = opened((place := waiting.pop()).value)
        if type(outside) in ANY_ARRAYS or (type(outside) is dict and outside and is_map(place)):
            yield place
        elif type(outside) is dict:
            waiting += reversed([*members(place)])


def members(place: Records) -> Iterator[Records]:
    """Yield those values of an object that may hold records."""
    obj = opened(place.value)
    for key, keys in place.keys.of_object(obj):
        if type(obj[key]) in (dict, Lazy, *ANY_ARRAYS):
            yield Records(place.part, (*place.steps, key), obj[key], keys)


def holds_an_array(value: Any, levels: int = 4) -> bool:
    outside = opened(value)
    if type(outside) is dict:
        return levels > 0 and any(holds_an_array(item, levels - 1) for item in outside.values())
    return type(outside) in ANY_ARRAYS
