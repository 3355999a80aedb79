"""A quick look at whether a value is plain data already. False means only "walk it"."""

from collections.abc import Iterable
from math import isfinite
from typing import Any

from toon._codec.strings import SURROGATE

SHORT_INT = 2000  # Bits. No digit limit that Python allows is this low.
_LEVELS = 16  # It keeps no ancestors, so this is what ends a cycle.


def all_plain(values: Iterable[Any], levels: int = _LEVELS) -> bool:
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
            if not (levels and all_plain(value.values(), levels - 1)):
                return False
        elif kind is list or kind is tuple:
            if value and not (levels and all_plain(value, levels - 1)):
                return False
        elif value is not None and kind is not bool:
            return False
    return True
