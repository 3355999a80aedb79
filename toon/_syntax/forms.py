"""Deciding an array's form, apart from writing it."""

from collections.abc import Collection, Iterable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from toon._syntax.headers import Fields


class Stream(NamedTuple):
    """An array that is not in memory. Its form is known; its batches can be read once."""

    length: int
    inline: bool
    fields: Fields
    batches: Iterable[Sequence[Any]]


class Verbatim(NamedTuple):
    """Text that is written already: what follows a key, and the lines under it."""

    head: str
    rows: Sequence[str] = ()


CONTAINERS = frozenset({dict, list, tuple, Stream, Verbatim})
_ARRAYS = CONTAINERS - {dict}


def is_inline(values: Iterable[Any]) -> bool:
    return CONTAINERS.isdisjoint(map(type, values))


def table_fields(records: Collection[Any]) -> Fields:
    """Return the fields that all `records` share, or nothing if they form no table."""
    first = next(iter(records))
    if type(first) is not dict or not first:
        return ()
    if not _ARRAYS.isdisjoint(map(type, first.values())):  # The usual reason, and quick to see.
        return ()
    if set(map(type, records)) != {dict} or set(map(len, records)) != {len(first)}:
        return ()
    fields = []
    try:
        for name, sample in first.items():
            column = map(itemgetter(name), records)
            if type(sample) is dict and (group := table_fields(list(column))):
                fields.append((name, group))
            elif type(sample) not in CONTAINERS and is_inline(column):
                fields.append((name, ()))
            else:
                return ()
    except KeyError:
        return ()
    return tuple(fields)


def fits(record: Any, fields: Fields) -> bool:
    """Tell whether one more record could be a row under `fields`."""
    if type(record) is not dict or len(record) != len(fields):
        return False
    for name, group in fields:
        value = record.get(name, ())  # A missing value fits neither a leaf nor a group.
        if not fits(value, group) if group else type(value) in CONTAINERS:
            return False
    return True


def keyed_fields(obj: dict[str, Any]) -> Fields:
    """Return the fields of an object that is written as a keyed table."""
    return table_fields(obj.values()) if len(obj) > 1 else ()
