"""Values that are converted only as far as someone looks, and only once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import suppress
from typing import Any

from toon._errors import Fault, ToonEncodeError
from toon._options import MAX_DEPTH, NO_STACK, WriteOptions
from toon._paths import Steps, format_path
from toon._values.converters import converter_for
from toon._values.kinds import Unordered
from toon._values.normalise import Normaliser, copy_plain
from toon._values.plainness import is_plain
from toon._values.table import Table
from toon._values.table_rows import table_records

_UNOPENED = object()


class Lazy:
    """A value that is not plain yet. `opened` and `settled` are the ways into it."""

    __slots__ = ("above", "is_borrowed", "outside", "source", "steps", "walk")

    def __init__(
        self, source: Any, walk: Normaliser, steps: Steps, above: tuple[Any, ...], is_borrowed: bool
    ) -> None:
        self.source = source
        self.walk = walk
        self.steps = steps
        self.above = above
        self.is_borrowed = is_borrowed  # From an iterator, which may fill it again.
        self.outside: Any = _UNOPENED

    def member(self, step: str | int, item: Any, is_borrowed: bool) -> Any:
        if not self.walk.options.sort_keys and is_plain(item, len(self.steps) + 1):
            return copy_plain(item) if is_borrowed else item
        return Lazy(item, self.walk, (*self.steps, step), (*self.above, self.source), is_borrowed)

    def run(self, work: Callable[[Any], Any]) -> Any:
        """Let the normaliser work on the value, as if its own walk had come here."""
        walk = self.walk
        walk.path, walk.ancestors = list(self.steps), set(map(id, self.above))
        try:
            return work(self.source)
        except Fault as fault:
            raise walk.placed(fault) from fault.__cause__
        except RecursionError:
            raise ToonEncodeError(NO_STACK, format_path(walk.path)) from None

    def open(self, source: Any) -> Any:
        walk = self.walk
        if id(source) in walk.ancestors or len(self.steps) >= MAX_DEPTH:
            return walk.value(source)  # It says what is wrong, if anything is.
        value = walk.convert(source)
        is_borrowed = self.is_borrowed or not _is_known(source)
        if type(value) is dict:
            value = walk.text_keys(value)
            keys = sorted(value) if walk.options.sort_keys else value
            return {key: self.member(key, value[key], is_borrowed) for key in keys}
        if type(value) is Table:
            total = _length(value.rows) if value.count is None else value.count
            records = table_records(value, format_path(self.steps))
            return Elements(self.members(records, True), total, _length(value.rows) is not None)
        if type(value) in (list, tuple):
            items = [*value] if is_borrowed else value
            return Elements(self.members(items, is_borrowed), len(value), True)
        if type(value) is not Unordered and isinstance(value, Iterator):
            total = _length(source)
            members = self.members(value, is_borrowed or value is source)
            return Elements(members, total, total is not None)
        return walk.value(source, value)  # A set has no first members until it is in order.

    def members(self, items: Iterable[Any], is_borrowed: bool) -> Iterator[Any]:
        numbered = enumerate(items)
        while found := self.run(lambda _: next(numbered, None)):
            index, item = found
            yield self.member(index, item, is_borrowed)


class Elements:
    """The elements of a lazy array. Iterating uses them up, and `ahead` does not."""

    def __init__(self, items: Iterator[Any], total: int | None, is_held: bool) -> None:
        self.items = items
        self.total = total  # None if only reading them all would tell.
        self.is_held = is_held  # Its owner has all of it in memory, so reading uses nothing up.
        self.seen: deque[Any] = deque()

    def __iter__(self) -> "Elements":
        return self

    def __next__(self) -> Any:
        return self.seen.popleft() if self.seen else next(self.items)

    def ahead(self) -> Iterator[Any]:
        yield from [*self.seen]
        for item in self.items:
            self.seen.append(item)
            yield item


def lazy(obj: Any, options: WriteOptions) -> Any:
    """Return `obj` itself if it is plain, or else a Lazy."""
    if not options.sort_keys and is_plain(obj):
        return obj
    return Lazy(obj, Normaliser(options), (), (), False)


def opened(value: Any) -> Any:
    """Return a value's outside: a plain value, Elements, or a dict whose values may be lazy."""
    if type(value) is not Lazy:
        return value
    if value.outside is _UNOPENED:
        value.outside = value.run(value.open)
    return value.outside


def peeked(value: Any) -> Any:
    """Return the outside of a value that may not be wanted, or None if that takes `default=`."""
    with suppress(ToonEncodeError):
        if type(value) is not Lazy or _is_known(value.source):
            return opened(value)
    return None


def _is_known(source: Any) -> bool:
    return type(source) in (dict, list, tuple, Table) or bool(converter_for(source.__class__))


def source_of(value: Any) -> Any:
    """Return a value as its owner holds it."""
    return value.source if type(value) is Lazy else value


def settled(value: Any) -> Any:
    """Return the plain data for a value that may be lazy, or hold lazy ones."""
    if type(value) is Lazy:
        if value.outside is _UNOPENED:
            whole = value.run(value.walk.value)
            value.outside = copy_plain(whole) if value.is_borrowed else whole
        else:
            value.outside = settled(value.outside)
        return value.outside
    if is_plain(value):
        return value
    if type(value) is dict:
        return {key: settled(item) for key, item in value.items()}  # `map` would use the C stack.
    return [settled(item) for item in value] if type(value) in (list, tuple, Elements) else value


def _length(source: Any) -> int | None:
    """Return how many records a collection has. What `default=` converts may count otherwise."""
    return len(source) if _is_known(source) and isinstance(source, Sized) else None
