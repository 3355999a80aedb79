"""From any Python value to plain data, which is all that the encoder knows.

Plain data is JSON's model in exact built-in types: text keys, finite numbers, valid Unicode,
at most MAX_DEPTH levels. It may also hold tuples, Decimals that no float can stand for, and
Streams. What is plain already is returned as it is, not copied.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain, count, islice, starmap
from math import isfinite, isinf
from operator import itemgetter, length_hint
from typing import TYPE_CHECKING, Any

from toon import _native
from toon._errors import Fault, ToonEncodeError, excerpt
from toon._numbers import too_many_digits
from toon._options import MAX_DEPTH, NO_STACK, TOO_DEEP, WriteOptions
from toon._paths import format_path
from toon._syntax import is_inline
from toon._unicode import check_unicode
from toon._values.converters import (
    bulk_converter,
    cannot_encode,
    converter_for,
    frame_opener,
    key_text,
    last_resort,
)
from toon._values.direct import direct_form
from toon._values.kinds import ModelBytes, Unordered, set_order
from toon._values.plainness import SHORT_INT, is_plain
from toon._values.table import Table
from toon._values.table_rows import stream_table, table_records

if TYPE_CHECKING:
    from toon._values.spool import Spool

_SHORT_LIST = 256
_BATCH = 64
# Python calls itself on the heap, but a call by way of C takes stack, which a thread may lack.
# So the accelerator calls back only from this depth, and no map or generator recurses.
_SHALLOW = 16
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
    if converter_for(obj.__class__) is Table:
        obj = Table(obj)
    if isinstance(obj, Table):
        return table_records(obj, "")
    return obj if isinstance(obj, Iterator) else None


def plain_rows(rows: Iterable[Any], options: WriteOptions) -> Iterator[Any]:
    return Normaliser(options).each_later(rows)


class Normaliser:
    """One walk over one value. Each hook and iterator in it runs once.

    With a `spool`, arrays that have to be converted go there instead of into memory.
    A discreet walk leaves out what objects hide.
    """

    def __init__(
        self, options: WriteOptions, spool: "Spool | None" = None, is_discreet: bool = False
    ) -> None:
        self.options = options
        self.spool = spool
        self.is_discreet = is_discreet
        self.direct_form = partial(direct_form, is_discreet=True) if is_discreet else direct_form
        self.path: list[str | int] = []
        self.ancestors: set[int] = set()
        self.hook_calls = 0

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
        value, hook_calls = original if converted is _NOT_YET else converted, self.hook_calls
        if type(value) not in _WALKED:
            value = self.convert(value)
        kind, is_borrowed = type(value), self.hook_calls != hook_calls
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
            return self.scalar(value)
        if len(self.path) >= MAX_DEPTH:
            raise Fault(TOO_DEEP)
        self.ancestors.add(id(original))
        result = walk(value)
        self.ancestors.remove(id(original))
        return copy_plain(result) if is_borrowed else result  # A hook may fill it again.

    def convert(self, value: Any) -> Any:
        """Convert the outside of a value, until it is of a kind that `value` walks."""
        for _ in range(MAX_DEPTH):
            if type(value) in _WALKED:
                return value
            if converter := converter_for(type(value), self.is_discreet):  # type: ignore[arg-type]
                converted = converter(value)
                if converted is value:
                    return value
            else:
                converted = self.call_default(value)
            value = converted
        raise Fault(f"default= keeps returning unknown types, last {type(value).__name__}")

    def call_default(self, value: Any) -> Any:
        hook, otherwise = self.options.default, last_resort(type(value))
        given = value.raw if type(value) is ModelBytes else value
        if hook is None:
            refusal = cannot_encode(value)
        else:
            self.hook_calls += 1
            try:
                if (converted := hook(given)) is not given:
                    return converted
                refusal = Fault(f"default= returned the {type(given).__name__} that it was given")
            except TypeError as error:  # How json's hooks say that they do not know a type.
                refusal = Fault(f"default= refused {type(given).__name__}: {error}")
                refusal.__cause__ = error
        if otherwise:
            return otherwise(value)
        try:
            raise refusal
        finally:
            del refusal  # Its traceback holds this frame, so the two would form a cycle.

    def members(self, container: Any, start: int = 0) -> Any:
        """Convert the values of an object, or the elements of an array from the index `start`."""
        is_object, path = type(container) is dict, self.path
        if not is_object and len(container) > 1 and type(container[0]) not in _WALKED:
            container = self.together(container, start)
        if not self.options.sort_keys and len(path) < _SHALLOW:
            walk = self.value, path, self.ancestors, self.direct_form
            if (result := _native.convert_members(container, start, *walk)) is not None:
                return result
        # It is copied, since a hook may change the original under us.
        copy: Any = container.copy() if is_object else list(container)
        is_changed = False
        for key, item in copy.items() if is_object else enumerate(copy):
            kind = type(item)  # The common scalars are checked in place: a call costs more.
            if kind is str:
                if item.isascii():
                    continue
            elif kind is int:
                if item.bit_length() < SHORT_INT:
                    continue
            elif item is None or kind is bool or (kind is float and isfinite(item)):
                continue
            path.append(key if is_object else start + key)
            copy[key] = self.value(item)
            path.pop()
            is_changed = is_changed or copy[key] is not item
        return copy if is_changed else container

    def object(self, obj: dict[Any, Any]) -> dict[str, Any]:
        for key in obj:
            if type(key) is not str or not key.isascii():
                obj = self.text_keys(obj)
                break
        result: dict[str, Any] = self.members(obj)
        return dict(sorted(result.items(), key=itemgetter(0))) if self.options.sort_keys else result

    def text_keys(self, obj: dict[Any, Any]) -> dict[str, Any]:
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

    def scalar(self, value: Any) -> Any:
        kind = type(value)
        if kind is str:
            check_unicode(value)
        elif kind is float and isinf(value) and self.options.spells_infinity:
            return "Infinity" if value > 0 else "-Infinity"
        elif kind is float and not isfinite(value):
            return None
        elif kind is int and value.bit_length() >= SHORT_INT:
            try:
                str(value)
            except ValueError:
                raise too_many_digits() from None
        return value

    def array(self, items: Sequence[Any]) -> Any:
        if not self.spool or len(items) <= _SHORT_LIST:
            return self.members(items)
        is_ready = not self.options.sort_keys and is_plain(items, len(self.path))
        return items if is_ready else self.sequence(iter(tuple(items)))

    def together(self, records: Sequence[Any], start: int) -> Sequence[Any]:
        """Convert the outsides of models or rows of one class at once, which is twice as quick."""
        kind = records[0].__class__
        many = bulk_converter(kind, self.is_discreet)
        if not many or len(set(map(type, records))) > 1:
            return records
        if not self.ancestors.isdisjoint(map(id, records)):
            return records
        unread = iter(tuple(records))
        try:
            return many(unread)
        except Fault:
            self.path.append(start + len(records) - length_hint(unread) - 1)
            raise

    def iterator(self, items: Iterator[Any]) -> Any:
        """Copy each row, since a generator may fill the same dicts and lists again."""
        if self.spool:
            return self.spooled(self.each(items))
        result = []
        for index, item in enumerate(items):
            result.append(self.row(index, item))
        return result

    def each(self, items: Iterable[Any]) -> Iterator[Any]:
        return starmap(self.row, enumerate(items))

    def row(self, index: int, item: Any) -> Any:
        is_ready = not self.options.sort_keys and _native.is_plain(item, len(self.path) + 1)
        return copy_plain(item if is_ready else self.members([item], index)[0])

    def sequence(self, items: Iterator[Any]) -> Any:
        """Walk a converter's own iterator, which changes nothing that it has yielded."""
        batches = iter(lambda: list(islice(items, _BATCH)), [])  # Few are held in both forms.
        if self.spool:
            return self.spooled(chain.from_iterable(map(self.members, batches, count(0, _BATCH))))
        result: list[Any] = []
        for batch in batches:
            result += self.members(batch, len(result))
        return result

    def spooled(self, elements: Iterator[Any]) -> Any:
        spool, self.spool = self.spool, None  # An element is held whole, with all it contains.
        assert spool
        result = spool.collect(elements)
        self.spool = spool
        return result

    def unordered(self, members: Unordered) -> list[Any]:
        spool, self.spool = self.spool, None
        result = sorted(self.members(list(members)), key=set_order)
        self.spool = spool
        return result

    def table(self, table: Table) -> Any:
        # A cursor or a frame names its own columns, and fills no row again.
        is_named = hasattr(table.rows, "fetchone") or frame_opener(table.rows.__class__)
        if self.is_discreet and not is_named and isinstance(table.rows, Iterable):
            table = Table(map(self.discreet_row, table.rows), table.fields, table.count)
        if not self.spool or not table.count:
            walk = self.sequence if is_named else self.iterator
            return walk(table_records(table, format_path(self.path)))
        later = Normaliser(self.options)
        later.path = self.path.copy()
        return stream_table(table, later.each_later, later.path.copy())

    def discreet_row(self, row: Any) -> Any:
        convert = converter_for(row.__class__, True)
        return convert(row) if convert and convert is not converter_for(row.__class__) else row

    def each_later(self, items: Iterable[Any]) -> Iterator[Any]:
        """Like `each`, for rows that are read after `root` has returned."""
        try:
            yield from self.each(items)
        except Fault as fault:
            raise self.placed(fault) from fault.__cause__


def copy_plain(value: Any) -> Any:
    """Copy plain data in depth, with lists for tuples."""
    if type(value) is dict:
        if is_inline(value.values()):
            return value.copy()
        return {key: copy_plain(item) for key, item in value.items()}
    if type(value) is list or type(value) is tuple:
        return list(value) if is_inline(value) else [copy_plain(item) for item in value]
    return value
