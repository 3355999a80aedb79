"""Reading a number with every digit: as a float where one holds them, or else as a Decimal."""

import re
from math import isinf
from typing import Any

from toon._errors import Fault, excerpt
from toon._syntax.numbers import NUMBER, read_float

# A float holds any 15 digits, down to 1e-307. With all digits alike, a search for more is quick.
_ALIKE = bytes.maketrans(b"123456789.E", b"0000000000e")
_LONG = re.compile(b"0" * 16 + rb"0*+(?:e[-+]?0++)?")
_TINY = re.compile(rb"e-0000*+(?![-a-z])")


def read_exact(token: str) -> Any:
    """A `parse_float` that rounds nothing."""
    value = float(token)
    if len(token) < 16 and 1e-300 < abs(value) < 1e300:
        return value
    shortest = repr(value)
    if shortest == token or not (value or token.lower().partition("e")[0].strip("-0.")):
        return value or 0.0
    if isinf(value):
        return read_float(token)  # It words the refusal.
    import decimal

    try:
        exact = decimal.Decimal(token)
    except ArithmeticError:
        raise Fault(f"the number {excerpt(token)} is too small to read; quote it", token) from None
    return value if decimal.Decimal(shortest) == exact else exact


def may_round(text: str) -> bool:
    """Tell whether floats may lose a digit of `text`. False is certain; strings may cause True."""
    data = text.encode(errors="replace")
    shape = data.translate(_ALIKE)
    if b"e-000" in shape and _TINY.search(shape):
        return True
    for found in _LONG.finditer(shape):
        token = data[found.start() : found.end()].decode()
        try:
            if (n := NUMBER.fullmatch(token)) and n[1] and type(read_exact(token)) is not float:
                return True
        except Fault:
            return True
    return False
