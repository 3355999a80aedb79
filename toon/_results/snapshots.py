"""A tool's value as text. The tool has done its work, so nothing in the value may be an error."""

from collections.abc import Iterable, Mapping, Sequence, Set
from pathlib import PurePath
from subprocess import CompletedProcess
from typing import Any

from toon._errors import ToonEncodeError
from toon._json import write_json
from toon._options import NO_STACK, WriteOptions
from toon._values import Elements, Table, column_names, lazy, opened, plain, source_of

BINARY = (bytes, bytearray)


def snapshot(result: Any) -> str:
    """The tool may change its value later, and an iterator can be read only once."""
    if isinstance(result, str):
        return str.__str__(result)
    if isinstance(result, BINARY):
        return str(_stand_in(result))
    return write_json(_data(lazy(result, _OPTIONS)))


def _stand_in(value: Any) -> Any:
    if isinstance(value, BINARY):
        return value.decode(errors="backslashreplace")
    return vars(value) if isinstance(value, CompletedProcess) else str(value)


_OPTIONS = WriteOptions(default=_stand_in)


def _data(value: Any, mending: tuple[int, ...] = ()) -> Any:
    """Mend each fault where it is met, since a second walk would find iterators used up."""
    if (source := source_of(value)) is value:
        return value
    try:
        names = column_names(source)
        if len(set(names)) < len(names):
            value = lazy(Table(source, _distinct(names)), _OPTIONS)
        outside = opened(value)
        if type(outside) is dict:
            return {key: _data(item, mending) for key, item in outside.items()}
        return [_data(item, mending) for item in outside] if type(outside) is Elements else outside
    except RecursionError:
        return f"(not shown: {NO_STACK})"
    except ToonEncodeError as error:
        if id(source) in mending or (mended := _mended(source)) is None:
            return _escaped(f"(not shown: {error.msg})")
        return _data(lazy(mended, _OPTIONS), (*mending, id(source)))


def _mended(value: Any) -> Any:
    """Return a form that can be written of a value that cannot, or None if there is none."""
    if isinstance(value, Mapping):
        keys = _distinct(map(_spelled, value))
        return dict(zip(keys, value.values(), strict=True)) if keys != [*value] else None
    if isinstance(value, Sequence) and (hasattr(value, "_fields") or hasattr(value, "keys")):
        row: Any = value  # Of a database, with a repeated column name.
        return dict(zip(_distinct(getattr(row, "_fields", ()) or row.keys()), row, strict=True))
    if isinstance(value, Set):
        return sorted(value, key=str)
    return _escaped(str(value)) if isinstance(value, str | PurePath) else None


def _spelled(key: Any) -> str:
    try:
        return str(*plain({key: None}, _OPTIONS))
    except ToonEncodeError:
        return _escaped(str(key))


def _escaped(text: str) -> str:
    """A file's name may hold half a surrogate pair, which UTF-8 cannot carry."""
    return text.encode(errors="backslashreplace").decode()


def _distinct(names: Iterable[str]) -> list[str]:
    """Number the repeats, as in id, id_2."""
    names = list(names)
    taken, result = set(names), dict[str, None]()
    for name in names:
        free, number = name, 1
        while free in result or (number > 1 and free in taken):
            number += 1
            free = f"{name}_{number}"
        result[free] = None
    return list(result)
