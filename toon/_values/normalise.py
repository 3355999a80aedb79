"""From any Python value to plain data, which is all that the encoder knows.

Plain data is JSON's model in exact built-in types: text keys, finite numbers, valid Unicode,
at most MAX_DEPTH levels. It may also hold tuples, Decimals that no float can stand for, and
Streams. What is plain already is returned as it is, not copied.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from math import isfinite
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from toon import _native
from toon._errors import Fault, ToonEncodeError, excerpt
from toon._options import MAX_DEPTH, NO_STACK, TOO_DEEP, WriteOptions
from toon._syntax import check_unicode, format_path, is_inline, too_many_digits
from toon._values.converters import cannot_encode, converter_for, key_text
from toon._values.kinds import Unordered
from toon._values.plainness import SHORT_INT, is_plain
from toon._values.table import Table
from toon._values.table_rows import stream_table, table_records

if TYPE_CHECKING:
    from toon._values.spool import Spool

_SHORT_LIST = 256
_NOT_YET = object()
_WALKED = frozenset({dict, list, tuple, str, int, float, bool, type(None), Unordered, Table})


def plain(obj: Any, options: WriteOptions) -> Any:
    return Normaliser(options).root(obj)


@contextmanager
def spooled(obj: Any, options: WriteOptions) -> Iterator[Any]:
    """Give plain data whose long converted arrays are Streams, readable until the exit."""
    from toon._values.spool import Spool

    with closing(Spool()) as spool:
        yield Normaliser(options, spool).root(obj)


def row_source(obj: Any) -> Iterator[Any] | None:
    """Return the rows of an iterator, a cursor or a Table, unconverted; None for other values."""
    if isinstance(obj, Iterator) and converter_for(obj.__class__) is Table:
        obj = Table(obj)
    if isinstance(obj, Table):
        return table_records(obj, "")
    return obj if isinstance(obj, Iterator) else None


def plain_rows(rows: Iterable[Any], options: WriteOptions) -> Iterator[Any]:
    return Normaliser(options).each_later(rows)


class Normaliser:
    """One walk over one value. Each hook and iterator in it runs once.

    With a `spool`, arrays that have to be converted go there instead of into memory.
    """

    def __init__(self, options: WriteOptions, spool: "Spool | None" = None) -> None:
        self.options = options
        self.spool = spool
        self.path: list[str | int] = []
        self.ancestors: set[int] = set()
        self.is_plain = None if options.sort_keys else _native.is_plain

    def root(self, value: Any) -> Any:
        try:
            if not self.options.sort_keys and is_plain(value):
                return value
            return self.value(value)
        except Fault as fault:
            raise self.placed(fault) from fault.__cause__
        except RecursionError:
            raise ToonEncodeError(NO_STACK, format_path(self.path)) from None

    def placed(self, fault: Fault) -> ToonEncodeError:
        """A Fault leaves `path` as it was where it arose."""
        return ToonEncodeError(fault.msg, format_path(self.path))

    def value(self, original: Any, converted: Any = _NOT_YET) -> Any:
        if id(original) in self.ancestors:
            raise Fault("this value contains itself (a circular reference)")
        value = original if converted is _NOT_YET else converted
        if type(value) not in _WALKED:
            value = self.convert(value)
        if self.is_plain and self.is_plain(value, len(self.path)):
            return value
        kind = type(value)
        if kind is dict:
            walk: Callable[[Any], Any] = self.object
        elif kind is list or kind is tuple:
            walk = self.array
        elif kind is Unordered:
            walk = self.unordered
        elif kind is Table:
            walk = self.table
        elif kind not in _WALKED and isinstance(value, Iterator):
            is_ours = not isinstance(original, Iterator) and converter_for(original.__class__)
            walk = self.sequence if is_ours else self.iterator
        else:
            return _scalar(value)
        if len(self.path) >= MAX_DEPTH:
            raise Fault(TOO_DEEP)
        self.ancestors.add(id(original))
        result = walk(value)
        self.ancestors.remove(id(original))
        return result

    def convert(self, value: Any) -> Any:
        """Convert the outside of a value, until it is of a kind that `value` walks."""
        for _ in range(MAX_DEPTH):
            if type(value) in _WALKED:
                return value
            if converter := converter_for(type(value)):  # type: ignore[arg-type]
                converted = converter(value)
                if converted is value:
                    return value
            else:
                converted = self.call_default(value)
            value = converted
        raise Fault(f"default= keeps returning unknown types, last {type(value).__name__}")

    def call_default(self, value: Any) -> Any:
        if self.options.default is None:
            raise cannot_encode(value)
        try:
            converted = self.options.default(value)
        except TypeError as error:  # How json's hooks say that they do not know a type.
            raise Fault(f"default= refused {type(value).__name__}: {error}") from error
        if converted is value:
            raise Fault(f"default= returned the {type(value).__name__} that it was given")
        return converted

    def object(self, obj: dict[Any, Any]) -> dict[str, Any]:
        result = obj
        for key in obj:
            if type(key) is not str or not key.isascii():
                result = obj = with_text_keys(obj)
                break
        for key, item in obj.items():
            kind = type(item)  # The common scalars are checked in place: a call costs more.
            if kind is str:
                if item.isascii():
                    continue
            elif kind is int:
                if item.bit_length() < SHORT_INT:
                    continue
            elif item is None or kind is bool or (kind is float and isfinite(item)):
                continue
            self.path.append(key)
            plain = self.value(item)
            self.path.pop()
            if plain is not item:
                if result is obj:
                    result = obj.copy()
                result[key] = plain
        if self.options.sort_keys:
            return dict(sorted(result.items(), key=itemgetter(0)))
        return result

    def array(self, items: list[Any] | tuple[Any, ...]) -> Any:
        spool = None
        if len(items) > _SHORT_LIST:
            spool, self.spool = self.spool, None
        result: Any = items
        for index, item in enumerate(items):
            kind = type(item)
            if (
                (kind is float and isfinite(item))
                or (kind is int and item.bit_length() < SHORT_INT)
                or (kind is str and item.isascii())
            ):
                continue
            self.path.append(index)
            plain = self.value(item)
            self.path.pop()
            if plain is not item:
                rest = self.each(islice(items, index + 1, None), index + 1)
                converted = chain(islice(items, index), [plain], rest)
                result = spool.collect(converted) if spool else list(converted)
                break
        self.spool = self.spool or spool
        return result

    def iterator(self, items: Iterator[Any]) -> Any:
        """Copy each row, since a generator may fill the same dicts and lists again."""
        return self.gather(map(copy_plain, self.each(items)))

    def sequence(self, items: Iterator[Any]) -> Any:
        """Walk a converter's own iterator, which changes nothing that it has yielded."""
        return self.gather(self.each(items))

    def gather(self, elements: Iterator[Any]) -> Any:
        spool, self.spool = self.spool, None  # An element is held whole, with all it contains.
        result = spool.collect(elements) if spool else list(elements)
        self.spool = spool
        return result

    def each(self, items: Iterable[Any], start: int = 0) -> Iterator[Any]:
        path, is_plain, depth = self.path, self.is_plain, len(self.path) + 1
        kind, converter = None, None
        for index, item in enumerate(items, start):
            if type(item) is not kind:  # Rows are mostly of one type, so this is looked up once.
                kind = type(item)
                converter = None if kind in _WALKED else converter_for(kind)  # type: ignore[arg-type]
            path.append(index)
            plain = converter(item) if converter else item
            if not (is_plain and is_plain(plain, depth)):
                plain = self.value(item, plain)
            path.pop()
            yield plain

    def unordered(self, members: Unordered) -> list[Any]:
        spool, self.spool = self.spool, None
        result = sorted(self.each(members), key=_set_order)
        self.spool = spool
        return result

    def table(self, table: Table) -> Any:
        if not self.spool or not table.count:
            return self.iterator(table_records(table, format_path(self.path)))
        later = Normaliser(self.options)
        later.path = self.path.copy()
        return stream_table(table, later.each_later, later.path.copy())

    def each_later(self, items: Iterable[Any]) -> Iterator[Any]:
        """Like `each`, for rows that are read after `root` has returned."""
        try:
            yield from map(copy_plain, self.each(items))
        except Fault as fault:
            raise self.placed(fault) from fault.__cause__


def with_text_keys(obj: dict[Any, Any]) -> dict[str, Any]:
    if set(map(type, obj)) <= {str}:
        check_unicode("".join(obj))
        return obj
    result = {}
    for key, item in obj.items():
        text = key_text(key)
        check_unicode(text)
        if text in result:
            raise Fault(f"two keys are both written {excerpt(text)}; rename one")
        result[text] = item
    return result


def copy_plain(value: Any) -> Any:
    """Copy plain data in depth, with lists for tuples."""
    if type(value) is dict:
        if is_inline(value.values()):
            return value.copy()
        return dict(zip(value, map(copy_plain, value.values()), strict=True))
    return [*map(copy_plain, value)] if type(value) in (list, tuple) else value


def _scalar(value: Any) -> Any:
    kind = type(value)
    if kind is str:
        check_unicode(value)
    elif kind is float and not isfinite(value):
        return None
    elif kind is int and value.bit_length() >= SHORT_INT:
        try:
            str(value)
        except ValueError:
            raise too_many_digits() from None
    return value


def _set_order(value: Any) -> tuple[int, Any]:
    """Order any plain values: null, numbers and booleans, strings, arrays, objects."""
    if value is None:
        return 0, 0
    if type(value) is str:
        return 2, value
    if type(value) in (list, tuple):
        return 3, [_set_order(item) for item in value]
    if type(value) is dict:
        return 4, [(key, _set_order(item)) for key, item in value.items()]
    return (1, value) if hasattr(value, "real") else (5, 0)
