"""The values of one column of pandas, polars or pyarrow, as a list."""

import struct
import sys
from collections.abc import Callable
from math import isfinite
from typing import Any

from toon import _native
from toon._values.kinds import Unreadable, distinct
from toon._values.quantities import iso_duration

_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def shortest(value: float | None, code: str) -> float | None:
    """Return the shortest decimal that is the same narrow float: 0.1, not 0.10000000149."""
    if value is None or not isfinite(value):
        return value
    narrow = struct.pack(code, value)
    for digits in range(6 if code == "f" and abs(value) > 1e-37 else 1, 9):
        candidate = float(f"{value:.{digits}g}")
        try:
            if struct.pack(code, candidate) == narrow:
                return candidate
        except OverflowError:  # Rounding went past the largest narrow float.
            continue
    return float(f"{value:.9g}")


def _iso_times(ticks: Callable[[], Any], unit: str, zone: Any) -> list[str | None] | None:
    """Spell naive or UTC times from their ticks, which is far quicker than by datetimes."""
    if unit not in _PER_SECOND or (zone is not None and str(zone) != "UTC"):
        return None
    return _native.iso_times(ticks(), _PER_SECOND[unit], zone is not None)


def _listed(column: Any, method: str) -> list[Any]:
    """Call a column's method, on each half if it fails, as it does for the year 10000."""
    try:
        return getattr(column, method)()  # type: ignore[no-any-return]
    except (OverflowError, ValueError) as error:
        if not (half := len(column) // 2):
            return [Unreadable(error)] * len(column)
    return _listed(column[:half], method) + _listed(column[half:], method)


def pandas_values(column: Any) -> list[Any]:
    if hasattr(type(column), "levels"):  # A MultiIndex.
        levels = map(column.get_level_values, range(column.nlevels))
        return [*zip(*map(pandas_values, levels), strict=True)]
    dtype = column.dtype
    if hasattr(dtype, "pyarrow_dtype"):
        return arrow_values(sys.modules["pyarrow"].array(column))
    if hasattr(dtype, "categories"):  # tolist would turn integers into floats beside a NaN.
        names = pandas_values(dtype.categories)
        codes = getattr(column, "array", column).codes.tolist()
        return [names[code] if code >= 0 else None for code in codes]
    array = getattr(column, "array", column)
    is_time = dtype.kind == "M" and hasattr(array, "asi8")
    if is_time and (texts := _iso_times(array.asi8.tolist, array.unit, array.tz)):
        return texts
    values: list[Any] = column.tolist()
    dtype = getattr(dtype, "subtype", dtype)
    if dtype.kind == "f" and dtype.itemsize < 8:
        code = "f" if dtype.itemsize == 4 else "e"
        return [shortest(float(v), code) if hasattr(v, "is_integer") else v for v in values]
    return values


def polars_values(column: Any) -> list[Any]:
    dtype = column.dtype
    name = type(dtype).__name__
    if name == "Datetime" and (
        texts := _iso_times(column.to_physical().to_list, dtype.time_unit, dtype.time_zone)
    ):
        return texts
    try:
        values = _listed(column, "to_list")
    except sys.modules["polars"].exceptions.PanicException as error:  # As for the year 300000.
        Unreadable(error).refuse()
    if name in ("Float32", "Float16"):
        return [shortest(value, "f" if name == "Float32" else "e") for value in values]
    if name in ("List", "Array"):
        return list(column)
    if name == "Struct":
        fields = {each.name: polars_values(each) for each in column.struct.unnest()}
        return [
            None if value is None else {key: cells[at] for key, cells in fields.items()}
            for at, value in enumerate(values)
        ]
    if name == "Duration" and dtype.time_unit == "ns":
        return [None if n is None else iso_duration(n) for n in column.to_physical()]
    if name == "Time" or (name == "Datetime" and dtype.time_unit == "ns"):
        return list(map(_with_nanoseconds, values, column.dt.nanosecond()))
    return values


def _with_nanoseconds(moment: Any, nanoseconds: int | None) -> Any:
    if not nanoseconds or nanoseconds % 1000 == 0 or type(moment) is Unreadable:
        return moment
    seconds, _, rest = moment.isoformat(timespec="microseconds").partition(".")
    return f"{seconds}.{nanoseconds % 10**9:09d}{rest[6:]}"


def arrow_values(column: Any) -> list[Any]:
    kind = column.type
    is_time = sys.modules["pyarrow"].types.is_timestamp(kind)
    if is_time and (texts := _iso_times(column.cast("int64").to_pylist, kind.unit, kind.tz)):
        return texts
    values = _listed(column, "to_pylist")
    if str(kind) == "time64[ns]":
        return [*map(_with_nanoseconds, values, column.cast("int64").to_pylist())]
    if kind.num_fields or hasattr(kind, "value_type") or str(kind) in ("float", "halffloat"):
        return [arrow_value(value, kind) for value in values]
    return values


def arrow_scalar(scalar: Any) -> Any:
    try:
        return arrow_value(scalar.as_py(), scalar.type)
    except (OverflowError, ValueError) as error:
        return Unreadable(error)


def arrow_value(value: Any, kind: Any) -> Any:
    types = sys.modules["pyarrow"].types
    if value is None or type(value) is Unreadable:
        return value
    if types.is_float32(kind) or types.is_float16(kind):
        return shortest(float(value), "f" if types.is_float32(kind) else "e")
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
