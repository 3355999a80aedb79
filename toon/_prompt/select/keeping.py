"""From a value to plain data, with the keys that stay. What is dropped is never converted."""

from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any

from toon._errors import ToonError
from toon._paths import Steps, format_path
from toon._prompt.select.columns import ANY_ARRAYS
from toon._prompt.select.keys import Keys
from toon._prompt.select.names import Field, elements
from toon._values import Elements, Lazy, opened, settled

UNREAD = "… more"  # This very object ends an iterator that was too long to be read.
_SCALARS = frozenset({str, int, float, bool, type(None)})
_LAZY_LEVELS = 32  # Deeper values are converted whole, which takes less of Python's stack.


class Keeper:
    """An iterator is read to `most` elements.

    `others` makes what stands at some steps, and `wanted` has the fields of some objects.
    """

    def __init__(
        self,
        most: int | None,
        others: Mapping[Steps, Callable[[Keys], Any]] | None = None,
        wanted: Mapping[Steps, list[Field]] | None = None,
    ) -> None:
        self.most = most
        self.others, self.wanted = others or {}, wanted or {}
        ends = [*self.others, *self.wanted]
        self.ways = {steps[:depth] for steps in ends for depth in range(len(steps))}
        self.holders: set[int] = set()  # The ids of what it has made on those ways.
        self.has_unread = False

    def kept(self, value: Any, keys: Keys, steps: Steps = ()) -> Any:
        if steps in self.wanted:
            keys = keys.wanting(field.rest for field in self.wanted[steps])
        if steps in self.others:
            return self.others[steps](keys)
        if keys.is_dropped:
            raise ToonError(f"exclude drops keys, but {format_path(steps)} is an element")
        if keys.is_whole and steps not in self.ways:
            if type(value) is not Lazy:
                return value
            if self.most is None or len(steps) > _LAZY_LEVELS:
                return settled(value)
        result = self.members(opened(value), keys, steps)
        if steps in self.ways:
            self.holders.add(id(result))
        return result

    def members(self, outside: Any, keys: Keys, steps: Steps) -> Any:
        if type(outside) is dict:
            result = {}
            for key, below in keys.of_object(outside):
                item = outside[key]
                is_done = type(item) in _SCALARS
                result[key] = item if is_done else self.kept(item, below, (*steps, key))
            return result
        if type(outside) not in ANY_ARRAYS:
            return outside
        most = self.most if type(outside) is Elements and not outside.is_held else None
        keys_at, items = keys.of_array(outside), []
        for index, item in enumerate(islice(elements(outside), most and most + 1)):
            if index == most:
                self.has_unread = True
                items.append(UNREAD)
            elif (inner := keys_at(index)) is not None:
                items.append(self.kept(item, inner, (*steps, index)))
        return items
