"""A quick look at whether a value is plain data already. False means only "walk it"."""

from collections.abc import Iterable
from math import isfinite
from typing import Any

from toon import _native
from toon._options import MAX_DEPTH
from toon._unicode import SURROGATE

SHORT_INT = 2000  # Bits. No digit limit that Python allows is this low.
_LEVELS = 16  # It keeps no ancestors, so this is what ends a cycle.


def is_plain(value: Any, depth: int = 0) -> bool:
    """Tell whether a value with `depth` containers around it surely needs no conversion."""
    answer = _native.is_plain(value, depth)
    return _all_plain([value], min(_LEVELS, MAX_DEPTH - depth)) if answer is None else answer


def _all_plain(values: Iterable[Any], levels: int) -> bool:
    for value in values:
        kind = type(value)
        if kind is str:
            if not value.isascii() and SURROGATE.search(value):
                return False
        elif kind is int:
            if value.bit_length() > SHORT_INT:
                return False
        elif kind is float:
            if not isfinite(value):
                return False
        elif kind is dict:
            for key in value:
                if type(key) is not str or not key.isascii():
                    return False
            if not (levels and _all_plain(value.values(), levels - 1)):
                return False
        elif kind is list or kind is tuple:
            if not (levels and _all_plain(value, levels - 1)):
                return False
        elif value is not None and kind is not bool:
            return False
    return True
