"""Converters for numpy, pandas, polars and pyarrow. A frame gives its rows, a slice at a time."""

import struct
import sys
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from itertools import repeat
from math import isfinite
from typing import Any, NamedTuple

from toon._errors import Fault
from toon._values.kinds import distinct, is_a
from toon._values.quantities import iso_duration

_SLICE = 4096


class Frame(NamedTuple):
    names: list[Any]
    length: int
    columns_between: Callable[[int, int], Iterable[list[Any]]]


def records(frame: Frame) -> Iterator[dict[str, Any]]:
    names, length, columns_between = frame
    for start in range(0, length, _SLICE):
        stop = min(start + _SLICE, length)
        rows = (
            zip(*columns_between(start, stop), strict=True) if names else repeat((), stop - start)
        )
        yield from map(dict, map(zip, repeat(names), rows))


def is_pandas_null(kind: type) -> bool:
    return kind.__module__.startswith("pandas") and kind.__name__ in ("NaTType", "NAType")


def _shortest(value: float | None, code: str) -> float | None:
    """Return the shortest decimal that is the same narrow float: 0.1, not 0.10000000149."""
    if value is None or not isfinite(value):
        return None
    narrow = struct.pack(code, value)
    for digits in range(6 if code == "f" and abs(value) > 1e-37 else 1, 9):
        candidate = float(f"{value:.{digits}g}")
        try:
            if struct.pack(code, candidate) == narrow:
                return candidate
        except OverflowError:  # Rounding went past the largest narrow float.
            continue
    return float(f"{value:.9g}")


def numpy_scalar(value: Any) -> Any:
    numpy, dtype = sys.modules["numpy"], value.dtype
    if dtype.kind in "mM" and numpy.isnat(value):
        return None
    if dtype.kind == "M":
        moment = value.item()  # An int where the unit is finer than datetime's.
        if not isinstance(moment, int):
            return moment
        coarse = value.astype("datetime64[us]").item()
        return coarse if value.astype("datetime64[us]") == value else str(value)
    if dtype.kind == "m":
        unit, step = numpy.datetime_data(dtype)
        if unit in ("Y", "M"):
            count = int(value.astype("int64")) * step
            return f"{'-' if count < 0 else ''}P{abs(count)}{unit}"
        if unit in ("generic", "ps", "fs", "as"):
            raise Fault(f"cannot encode a timedelta64 whose unit is {unit}; convert it to ns")
        return iso_duration(int(value.astype("int64")) * step) if unit == "ns" else value.item()
    if dtype.kind == "f" and dtype.itemsize != 8:
        return float(str(value)) if dtype.itemsize < 8 else Decimal(str(value))
    if dtype.names:
        return {name: value[name] for name in dtype.names}
    return value.item()


def numpy_array(array: Any) -> Any:
    if array is getattr(sys.modules.get("numpy.ma"), "masked", None):
        return None
    if array.ndim == 0:
        return array[()]
    if is_a(type(array), "numpy", "matrix"):  # Its rows never lose a dimension.
        array = array.A
    if array.size <= _SLICE:
        return _numpy_values(array)
    step = max(1, _SLICE * len(array) // array.size)
    return (x for at in range(0, len(array), step) for x in _numpy_values(array[at : at + step]))


def _numpy_values(array: Any) -> list[Any]:
    kind, size = array.dtype.kind, array.dtype.itemsize
    # tolist is far quicker, but widens narrow floats and turns fine times into bare integers.
    return array.tolist() if kind in "biuUO" or (kind, size) == ("f", 8) else list(array)


def _has_default_index(data: Any) -> bool:
    index = data.index
    if index.nlevels > 1 or index.name is not None:
        return False
    counting = sys.modules["pandas"].RangeIndex(len(index))
    return not len(index) or (index.dtype.kind in "iu" and bool(index.equals(counting)))


def pandas_frame(frame: Any) -> Frame:
    if frame.columns.nlevels > 1:
        raise Fault("cannot encode a DataFrame with MultiIndex columns; flatten their names")
    levels = 0 if _has_default_index(frame) else frame.index.nlevels
    index_names = [
        name if name is not None else "index" if levels == 1 else f"level_{level}"
        for level, name in enumerate(frame.index.names[:levels])
    ]

    if shared := [name for name in index_names if name in frame.columns]:
        raise Fault(f"duplicate column name {shared[0]!r}: the index has it too; rename one")

    def columns_between(start: int, stop: int) -> Iterable[list[Any]]:
        part = frame.iloc[start:stop]
        index = [part.index.get_level_values(level) for level in range(levels)]
        return map(pandas_values, [*index, *(column for _, column in part.items())])

    return Frame([*index_names, *frame.columns], len(frame), columns_between)


def pandas_series(series: Any) -> Any:
    index = series.index
    if _has_default_index(series):
        return pandas_values(series)
    if index.nlevels == 1 and index.name is None and index.is_unique:
        return dict(zip(distinct(pandas_values(index)), pandas_values(series), strict=True))
    return series.to_frame("value" if series.name is None else series.name)


def pandas_values(column: Any) -> list[Any]:
    dtype = column.dtype
    if hasattr(dtype, "pyarrow_dtype"):
        return arrow_values(sys.modules["pyarrow"].array(column))
    if hasattr(dtype, "categories"):  # tolist would turn integers into floats beside a NaN.
        names = pandas_values(dtype.categories)
        codes = getattr(column, "array", column).codes.tolist()
        return [names[code] if code >= 0 else None for code in codes]
    values: list[Any] = column.tolist()
    dtype = getattr(dtype, "subtype", dtype)
    if dtype.kind == "f" and dtype.itemsize < 8:
        code = "f" if dtype.itemsize == 4 else "e"
        return [_shortest(float(v), code) if hasattr(v, "is_integer") else v for v in values]
    return values


def polars_frame(frame: Any) -> Frame:
    def columns_between(start: int, stop: int) -> Iterable[list[Any]]:
        return map(polars_values, frame[start:stop].get_columns())

    return Frame(frame.columns, frame.height, columns_between)


def polars_values(column: Any) -> list[Any]:
    dtype, values = column.dtype, column.to_list()
    name = type(dtype).__name__
    if name in ("Float32", "Float16"):
        return [_shortest(value, "f" if name == "Float32" else "e") for value in values]
    if name in ("List", "Array"):
        return list(column)
    if name == "Struct":
        rows = records(polars_frame(column.struct.unnest()))
        return [None if v is None else record for v, record in zip(values, rows, strict=True)]
    if name == "Duration" and dtype.time_unit == "ns":
        return [None if n is None else iso_duration(n) for n in column.to_physical()]
    if name == "Time" or (name == "Datetime" and dtype.time_unit == "ns"):
        return list(map(_with_nanoseconds, values, column.dt.nanosecond()))
    return values  # type: ignore[no-any-return]


def _with_nanoseconds(moment: Any, nanoseconds: int | None) -> Any:
    if not nanoseconds or nanoseconds % 1000 == 0:
        return moment
    seconds, _, rest = moment.isoformat(timespec="microseconds").partition(".")
    return f"{seconds}.{nanoseconds:09d}{rest[6:]}"


def arrow_table(table: Any) -> Frame:
    def columns_between(start: int, stop: int) -> Iterable[list[Any]]:
        return map(arrow_values, table.slice(start, stop - start).columns)

    return Frame(table.schema.names, table.num_rows, columns_between)


def arrow_values(column: Any) -> list[Any]:
    values: list[Any] = column.to_pylist()
    kind = column.type
    if kind.num_fields or hasattr(kind, "value_type") or str(kind) in ("float", "halffloat"):
        return [arrow_value(value, kind) for value in values]
    return values


def arrow_value(value: Any, kind: Any) -> Any:
    types = sys.modules["pyarrow"].types
    if value is None:
        return None
    if types.is_float32(kind) or types.is_float16(kind):
        return _shortest(float(value), "f" if types.is_float32(kind) else "e")
    if types.is_struct(kind):
        return {field.name: arrow_value(value[field.name], field.type) for field in kind}
    if types.is_map(kind):
        items = [arrow_value(item, kind.item_type) for _, item in value]
        return dict(zip(distinct(key for key, _ in value), items, strict=True))
    if types.is_dictionary(kind):
        return arrow_value(value, kind.value_type)
    if isinstance(value, list):
        return [arrow_value(item, kind.value_type) for item in value]
    return value
