"""Keeping the first records of each outermost array, before the rest is converted or read."""

from collections.abc import Iterator, Sized
from itertools import islice
from typing import Any

from toon._codec.conversions import Unordered, converter_for
from toon._codec.normalise import Normaliser, with_text_keys
from toon._codec.options import MAX_DEPTH, WriteOptions
from toon._codec.table import Table, table_records
from toon._errors import Fault, format_path
from toon._prompt.cuts import ARRAYS, Cut, Steps


class Limiter:
    def __init__(self, limit: int, options: WriteOptions, keep_unknown: bool) -> None:
        self.limit = limit
        self.walk = Normaliser(options, keep_unknown=keep_unknown)
        self.cuts: dict[Steps, Cut] = {}
        self.left_out: dict[Steps, Any] = {}  # The ends of the arrays that were in memory.

    def root(self, obj: Any) -> Any:
        """Return plain data."""
        try:
            return self.value(obj)
        except Fault as fault:
            raise self.walk.placed(fault) from fault.__cause__

    def value(self, original: Any) -> Any:
        walk = self.walk
        if id(original) in walk.ancestors or len(walk.path) >= MAX_DEPTH:
            return walk.value(original)  # It says what is wrong.
        value = walk.convert(original)
        if type(value) is dict:
            return self.object(original, value)
        if type(value) is Unordered:  # A set has no first records until it is in order.
            return self.first_of_list(walk.value(value))
        if type(value) in ARRAYS:
            return walk.value(self.first_of_list(value))
        if type(value) is Table:
            total = _length(value.rows) if value.count is None else value.count
            return self.first_of_iterator(table_records(value, format_path(walk.path)), total)
        if isinstance(value, Iterator):
            return self.first_of_iterator(value, _length(original))
        return walk.value(value)

    def object(self, original: Any, obj: dict[Any, Any]) -> dict[str, Any]:
        self.walk.ancestors.add(id(original))
        obj = with_text_keys(obj)
        result = {}
        for key in sorted(obj) if self.walk.options.sort_keys else obj:
            self.walk.path.append(key)
            result[key] = self.value(obj[key])
            self.walk.path.pop()
        self.walk.ancestors.remove(id(original))
        return result

    def first_of_list(self, items: Any) -> Any:
        if len(items) > self.limit:
            steps = tuple(self.walk.path)
            self.cuts[steps] = Cut(self.limit, len(items))
            self.left_out[steps] = islice(items, self.limit, None)
        return items[: self.limit]

    def first_of_iterator(self, items: Iterator[Any], total: int | None) -> Any:
        first = self.walk.value(islice(items, self.limit))
        if total is not None and total > self.limit == len(first):
            self.cuts[tuple(self.walk.path)] = Cut(self.limit, total)
        elif list(islice(items, 1)):  # Only one more record can tell whether this is a cut.
            self.cuts[tuple(self.walk.path)] = Cut(self.limit, self.limit, is_exact=False)
        return first


def _length(source: Any) -> int | None:
    """Return how many records a collection has. What `default=` converts may count otherwise."""
    is_known = type(source) in ARRAYS or converter_for(source.__class__)
    return len(source) if is_known and isinstance(source, Sized) else None
