"""omit_empty and digits."""

from collections.abc import Sequence
from decimal import Context, Decimal
from math import isfinite
from typing import Any

from toon._prompt.request import Request
from toon._prompt.select.columns import ARRAYS
from toon._syntax import keyed_fields


def trimmed(value: Any, request: Request) -> Any:
    value = _rounded(value, request.digits) if request.digits else value
    return _without_empties(value) if request.omit_empty else value


def _without_empties(value: Any) -> Any:
    """An array keeps all its elements, since a position may have a meaning."""
    if type(value) in ARRAYS:
        return _side_by_side(value)
    if type(value) is not dict:
        return value
    values = list(value.values())
    pruned = _side_by_side(values) if keyed_fields(value) else map(_without_empties, values)
    return {key: item for key, item in zip(value, pruned, strict=True) if not _is_empty(item)}


def _side_by_side(values: Sequence[Any]) -> list[Any]:
    """Records with the same keys lose only the columns that are empty throughout."""
    if not values or not all(type(v) is dict and v.keys() == values[0].keys() for v in values):
        return [_without_empties(value) for value in values]
    columns = {key: _side_by_side([record[key] for record in values]) for key in values[0]}
    kept = {key: column for key, column in columns.items() if not all(map(_is_empty, column))}
    return [
        {key: kept[key][at] for key in record if key in kept} for at, record in enumerate(values)
    ]


def _is_empty(value: Any) -> bool:
    return value is None or (type(value) in (str, dict, *ARRAYS) and not value)


def _rounded(value: Any, digits: int) -> Any:
    if type(value) is dict:
        return {key: _rounded(item, digits) for key, item in value.items()}
    if type(value) in ARRAYS:
        return [_rounded(item, digits) for item in value]
    if type(value) is Decimal and digits < len(value.as_tuple().digits):
        return Context(prec=digits).plus(value)
    if type(value) is float and digits < 17 and isfinite(near := float(f"{value:.{digits}g}")):
        return near
    return value
