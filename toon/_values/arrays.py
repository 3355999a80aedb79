"""Converters for numpy's scalars and arrays."""

import sys
from decimal import Decimal
from typing import Any

from toon._errors import Fault
from toon._values.kinds import SLICE, is_a
from toon._values.quantities import iso_duration

_SECONDS = {"W": 604_800, "D": 86_400, "h": 3600, "m": 60, "s": 1}
_NANOSECONDS = {unit: n * 10**9 for unit, n in _SECONDS.items()} | {
    "ms": 10**6,
    "us": 1000,
    "ns": 1,
}


def numpy_scalar(value: Any) -> Any:
    numpy, dtype = sys.modules["numpy"], value.dtype
    if dtype.kind in "mM" and numpy.isnat(value):
        return None
    if dtype.kind == "M":
        moment = value.item()  # An int where the unit or the year is beyond datetime's.
        if isinstance(moment, int) and (coarse := value.astype("datetime64[us]")) == value:
            moment = coarse.item()
        return str(value) if isinstance(moment, int) else moment
    if dtype.kind == "m":
        unit, step = numpy.datetime_data(dtype)
        count = int(value.astype("int64")) * step
        if unit in ("Y", "M"):
            return f"{'-' if count < 0 else ''}P{abs(count)}{unit}"
        if unit not in _NANOSECONDS:
            raise Fault(f"cannot encode a timedelta64 whose unit is {unit}; convert it to ns")
        return iso_duration(count * _NANOSECONDS[unit])
    if dtype.kind == "f" and dtype.itemsize != 8:
        return float(str(value)) if dtype.itemsize < 8 else Decimal(str(value))
    if dtype.names:
        return {name: value[name] for name in dtype.names}
    return value.item()


def numpy_array(array: Any) -> Any:
    if array is getattr(sys.modules.get("numpy.ma"), "masked", None):
        return None
    if array.ndim == 0:
        names = array.dtype.names  # A masked row has a mask for each of its cells.
        return {name: array[name] for name in names} if names else array[()]
    if is_a(type(array), "numpy", "matrix"):  # Its rows never lose a dimension.
        array = array.A
    if array.size <= SLICE:
        return _numpy_values(array)
    step = max(1, SLICE * len(array) // array.size)
    return (x for at in range(0, len(array), step) for x in _numpy_values(array[at : at + step]))


def _numpy_values(array: Any) -> list[Any]:
    kind, size = array.dtype.kind, array.dtype.itemsize
    # tolist is far quicker, but widens narrow floats and turns fine times into bare integers.
    return array.tolist() if kind in "biuUO" or (kind, size) == ("f", 8) else list(array)
