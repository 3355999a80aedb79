"""Reading a number with every digit: as a float where one holds them, or else as a Decimal."""

from math import isinf
from typing import Any

from toon import _native
from toon._errors import Fault, excerpt
from toon._syntax.numbers import read_float


def _read_exact(token: str) -> Any:
    """A `parse_float` that rounds nothing."""
    value = float(token)
    if len(token) < 16 and 1e-300 < abs(value) < 1e300:  # A float holds any 15 digits.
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


read_exact = _native.exact_reader(_read_exact) or _read_exact
