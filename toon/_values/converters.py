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
from functools import lru_cache, partial
from itertools import repeat, starmap
from typing import Any, TypeAlias

from toon._errors import Fault
from toon._numbers import too_many_digits
from toon._values import arrays, columns, frames, models
from toon._values.hiding import discreetly, hidden_fields, printers
from toon._values.kinds import (
    NAME_THEM,
    Converter,
    ModelBytes,
    Unordered,
    Unreadable,
    distinct,
    is_a,
    is_mapped,
    is_model,
    is_old_model,
)
from toon._values.quantities import duration, exact_number
from toon._values.table import Table

_Test: TypeAlias = Callable[[type], bool]
_BINARY = (bytes, bytearray, memoryview)


def _of(*bases: type) -> _Test:
    return lambda kind: issubclass(kind, bases)


def _named(module: str, *names: str) -> _Test:
    return lambda kind: is_a(kind, module, *names)


_FRAMES: list[tuple[_Test, Callable[[Any], frames.Frame]]] = [
    (_named("pandas", "DataFrame"), frames.pandas_frame),
    (_named("polars", "DataFrame"), frames.polars_frame),
    (_named("pyarrow", "Table", "RecordBatch"), frames.arrow_table),
    (_named("pyarrow", "RecordBatchReader"), frames.arrow_reader),
    (_named("duckdb", "DuckDBPyRelation"), frames.duckdb_relation),
]


@lru_cache(maxsize=512)
def frame_opener(kind: type) -> Callable[[Any], frames.Frame] | None:
    return next((opener for takes, opener in _FRAMES if takes(kind)), None)


def frame_records(source: Any) -> Iterator[dict[str, Any]]:
    opener = frame_opener(source.__class__)
    assert opener
    frame = opener(source)
    if not frame.has_groups:
        return starmap(models.record_maker(*unique_names(frame.names)), frame.rows())
    paths = frames.without_padding([tuple(map(key_text, name)) for name in frame.names])
    return map(frames.grouped, repeat(distinct(paths, NAME_THEM)), frame.rows())


def _is_pydantic_text(kind: type) -> bool:
    """URLs, addresses and secrets; a secret's text is its mask."""
    return any(
        base.__module__.startswith(("pydantic.", "pydantic_core."))
        and (base.__name__.endswith(("Url", "Dsn", "Email")) or base.__name__.startswith("Secret"))
        for base in kind.__mro__
    )


_ROWS: list[tuple[_Test, Converter]] = [
    (_named("msgspec", "Struct"), models.struct),
    (_named("sqlite3", "Row"), lambda row: models.named(row.keys(), row)),
    (_named("sqlalchemy.engine.row", "Row"), lambda row: models.named(row._fields, row)),
    (_named("sqlalchemy.engine.row", "RowMapping"), lambda row: models.named(row, row.values())),
    (models.is_named_tuple, lambda row: dict(zip(row._fields, row, strict=True))),
]
# The first row that takes a type wins: numpy's floats are floats, and named tuples are sequences.
_TABLE: list[tuple[_Test, Converter | None]] = [
    (_of(Enum), lambda member: member.value),
    (_of(*_BINARY), None),
    (_named("numpy", "ndarray"), arrays.numpy_array),
    (_named("numpy", "complexfloating"), None),
    (_named("numpy", "generic"), arrays.numpy_scalar),
    (frames.is_pandas_null, lambda _: None),
    (_named("pandas", "Period", "Interval"), str),
    (_named("pyarrow", "RecordBatchReader"), Table),
    (_named("duckdb", "DuckDBPyRelation"), Table),
    (_named("sqlalchemy.engine", "Result", "MappingResult"), Table),
    (_named("sqlalchemy.engine", "URL"), repr),  # It is a named tuple, but masks its password.
    (lambda kind: bool(frame_opener(kind)), frame_records),
    (_named("pandas", "Series"), frames.pandas_series),
    (_named("pandas", "Index"), columns.pandas_values),
    (_named("pandas.api.extensions", "ExtensionArray"), columns.pandas_values),
    (_named("polars", "Series"), columns.polars_values),
    (_named("pyarrow", "Array", "ChunkedArray"), columns.arrow_values),
    (_named("pyarrow", "Scalar"), columns.arrow_scalar),
    (_of(Unreadable), Unreadable.refuse),
    (_is_pydantic_text, str),
    *_ROWS,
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
    (lambda kind: hasattr(kind, "fetchone") and hasattr(kind, "description"), Table),  # DB-API.
    (_of(Iterator), lambda iterator: iterator),
    (_of(Sequence, KeysView, ValuesView, ItemsView), iter),
    (_of(Set), Unordered),
]


@lru_cache(maxsize=512)
def converter_for(kind: type, is_discreet: bool = False) -> Converter | None:
    """Return the converter for a type that is not plain, or None if it is unknown.

    A discreet one leaves out what an object hides, and gives every frame as a Table.
    """
    if is_model(kind):
        from toon._values.pydantic_models import dumper_for

        return dumper_for(kind, is_discreet).one
    hidden = hidden_fields(kind) if is_discreet else {}
    converter: Converter | None
    if is_mapped(kind) and (is_discreet or models.has_attributes(kind)):
        converter = models.orm_object
    elif is_discreet and is_old_model(kind):
        converter = models.old_model
    elif models.has_attributes(kind) and not issubclass(kind, Enum):
        converter = models.for_attributes(kind, [name for name in hidden if not hidden[name]])
        hidden = {name: printer for name, printer in hidden.items() if printer}
    else:
        converter = next((converter for takes, converter in _TABLE if takes(kind)), None)
    if is_discreet and converter is frame_records:
        return Table
    if converter and (hidden or ((is_discreet or issubclass(kind, tuple)) and printers(kind))):
        return partial(discreetly, converter)
    return converter


@lru_cache(maxsize=512)
def bulk_converter(kind: type, is_discreet: bool) -> Callable[[Iterator[Any]], list[Any]] | None:
    """Return the converter for many models or rows of one class. It runs no hook."""
    if is_model(kind):
        from toon._values.pydantic_models import dumper_for

        return dumper_for(kind, is_discreet).many
    is_row = any(takes(kind) for takes, _ in _ROWS)
    convert = converter_for(kind, is_discreet)
    return (lambda rows: [*map(convert, rows)]) if is_row and convert else None


def last_resort(kind: type) -> Converter | None:
    """Return the converter for a type that `default=` is offered first."""
    if kind is ModelBytes:
        return _utf8
    return models.orm_object if is_mapped(kind) else None


def _utf8(value: ModelBytes) -> str:
    try:
        return value.raw.decode()
    except UnicodeDecodeError:
        raise cannot_encode(value.raw) from None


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
    return distinct(map(key_text, names), NAME_THEM)


def cannot_encode(value: Any) -> Fault:
    name = type(value).__name__
    if isinstance(value, _BINARY):
        return Fault(f"cannot encode {name}; decode it to text, or pass default= to use base64")
    return Fault(f"cannot encode a value of type {name}; pass default= to convert it")
