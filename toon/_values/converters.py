"""How each Python type becomes a JSON one. docs/types.md lists the mappings.

A converter changes only the outside of a value; the normaliser walks what it returns.
"""

import json
from collections import UserString
from collections.abc import (
    Callable,
    ItemsView,
    Iterable,
    Iterator,
    KeysView,
    Mapping,
    Sequence,
    Set,
    ValuesView,
)
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from toon._errors import Fault
from toon._syntax import too_many_digits
from toon._values import frames, models
from toon._values.kinds import Converter, Unordered, distinct, is_a
from toon._values.quantities import duration, exact_number
from toon._values.table import Table

_Test: TypeAlias = Callable[[type], bool]
_BINARY = (bytes, bytearray, memoryview)


class _ByType(NamedTuple):
    """A converter that is made for each class."""

    make: Callable[[Any], Converter]


def _of(*bases: type) -> _Test:
    return lambda kind: issubclass(kind, bases)


def _named(module: str, *names: str) -> _Test:
    return lambda kind: is_a(kind, module, *names)


def _with(*attributes: str) -> _Test:
    return lambda kind: all(hasattr(kind, name) for name in attributes)


def _rows(open_frame: Callable[[Any], frames.Frame]) -> Converter:
    def convert(source: Any) -> Iterator[dict[str, Any]]:
        frame = open_frame(source)
        return frames.records(frame._replace(names=unique_names(frame.names)))

    return convert


# The first row that takes a type wins: numpy's floats are floats, and named tuples are sequences.
_TABLE: list[tuple[_Test, Converter | _ByType | None]] = [
    (_of(Enum), lambda member: member.value),
    (_of(*_BINARY), None),
    (_named("numpy", "ndarray"), frames.numpy_array),
    (_named("numpy", "complexfloating"), None),
    (_named("numpy", "generic"), frames.numpy_scalar),
    (frames.is_pandas_null, lambda _: None),
    (_named("pandas", "Period", "Interval"), str),
    (_named("pandas", "DataFrame"), _rows(frames.pandas_frame)),
    (_named("pandas", "Series"), frames.pandas_series),
    (_named("pandas", "Index"), frames.pandas_values),
    (_named("pandas.api.extensions", "ExtensionArray"), frames.pandas_values),
    (_named("polars", "DataFrame"), _rows(frames.polars_frame)),
    (_named("polars", "Series"), frames.polars_values),
    (_named("pyarrow", "Table", "RecordBatch"), _rows(frames.arrow_table)),
    (_named("pyarrow", "Array", "ChunkedArray"), frames.arrow_values),
    (_named("pyarrow", "Scalar"), lambda scalar: frames.arrow_value(scalar.as_py(), scalar.type)),
    (_named("pydantic.main", "BaseModel"), _ByType(models.for_pydantic)),
    (_with("__dataclass_fields__", "__pydantic_serializer__"), _ByType(models.for_pydantic)),
    (models.is_pydantic_text, str),
    (_with("__dataclass_fields__"), _ByType(models.for_dataclass)),
    (_with("__attrs_attrs__"), _ByType(models.for_attrs)),
    (_named("msgspec", "Struct"), models.struct),
    (_named("sqlite3", "Row"), lambda row: models.named(row.keys(), row)),
    (_named("sqlalchemy.engine.row", "Row"), lambda row: models.named(row._fields, row)),
    (models.is_named_tuple, lambda row: dict(zip(row._fields, row, strict=True))),
    # The base class's own methods, since a subclass may override them to say anything.
    (_of(str), str.__str__),
    (_of(int), int.__int__),
    (_of(float), float.__float__),
    (_named("datetime", "date", "time"), lambda moment: moment.isoformat()),
    (_named("datetime", "timedelta"), duration),
    (_named("decimal", "Decimal"), exact_number),
    (_of(UserString), str),
    (_named("uuid", "UUID"), str),
    (_named("pathlib", "PurePath"), str),
    (_named("ipaddress", "IPv4Address", "IPv6Address", "IPv4Network", "IPv6Network"), str),
    (_of(Mapping), lambda mapping: dict(mapping.items())),
    (_with("fetchone", "description"), Table),  # A DB-API cursor.
    (_of(Iterator), lambda iterator: iterator),
    (_of(Sequence, KeysView, ValuesView, ItemsView), iter),
    (_of(Set), Unordered),
]


@lru_cache(maxsize=512)
def converter_for(kind: type) -> Converter | None:
    """Return the converter for a type that is not plain, or None if it is unknown."""
    converter = next((converter for takes, converter in _TABLE if takes(kind)), None)
    return converter.make(kind) if isinstance(converter, _ByType) else converter


def key_text(key: Any) -> str:
    """Spell a key as json does; a key of another type is spelled as its value would be."""
    value = key
    while type(value) not in (str, int, float, bool, type(None)):
        converter = None if isinstance(value, tuple) else converter_for(type(value))  # type: ignore[arg-type]
        if converter is exact_number:
            return str(value)
        if not converter or (isinstance(value, Iterable) and not isinstance(value, str | Enum)):
            raise Fault(f"a {type(key).__name__} cannot be a key; convert it to a string")
        value = converter(value)
    try:
        return value if type(value) is str else json.dumps(value)
    except ValueError:
        raise too_many_digits() from None


def unique_names(names: Iterable[Any]) -> list[str]:
    """Spell column names as keys, and refuse any that would overwrite another."""
    return distinct(name if type(name) is str else key_text(name) for name in names)


def cannot_encode(value: Any) -> Fault:
    name = type(value).__name__
    if isinstance(value, _BINARY):
        return Fault(f"cannot encode {name}; decode it to text, or pass default= to use base64")
    return Fault(f"cannot encode a value of type {name}; pass default= to convert it")
