"""The least and the greatest value of a column, in the order that sort uses."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

from toon._errors import ToonError
from toon._prompt.select import NUMBERS, Column, Ruler

_SAMPLE = 8  # Texts. Most columns of text are words, and so few show that.


class Span(NamedTuple):
    """Each number is the index of a value in the column."""

    least: int
    greatest: int
    outlier: int | None  # An end that is further from the other values than they are spread.
    unmeasured: list[int]  # Those that are not null, and have no place in the order.


def span_of(column: Column) -> Span | None:
    """Return None for words, and for values that have no one order."""
    values, ruler = column.values, Ruler(column.key)
    try:
        if column.kinds.isdisjoint(NUMBERS):
            sample = Ruler(column.key)
            sample.keys([value for value in values[: 8 * _SAMPLE] if type(value) is str][:_SAMPLE])
            if not sample.measures:
                return None
        keys = ruler.keys(values)
    except ToonError:
        return None
    if not ruler.measures:
        return None
    pairs = enumerate(zip(keys, values, strict=True)) if keys is not values and None in keys else ()
    return span_among(keys, [at for at, (key, value) in pairs if key is None and value is not None])


def span_among(keys: Sequence[Any], unmeasured: list[int]) -> Span | None:
    known = [key for key in keys if key is not None] if None in keys else keys
    if len(known) < 2:
        return None
    low, high = min(known), max(known)
    if low == high:
        return None
    least, greatest = keys.index(low), keys.index(high)
    outlier = None
    if len(known) > _SAMPLE and type(low) in (*NUMBERS, datetime):
        inner = [*known]
        inner.remove(low)
        inner.remove(high)
        second, last_but_one = min(inner), max(inner)
        with suppress(ArithmeticError):  # Infinity is as far from itself as from anything.
            if high - last_but_one > last_but_one - low:
                outlier = greatest
            elif second - low > high - second:
                outlier = least
    return Span(least, greatest, outlier, unmeasured)
