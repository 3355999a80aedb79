"""Numbers: their grammar, and how each kind is written and read."""

import re
import sys
from math import isinf
from typing import TYPE_CHECKING, Any

from toon import _native
from toon._errors import Fault, excerpt

if TYPE_CHECKING:
    from decimal import Decimal

# The group holds the fraction and the exponent, so it is empty for an integer.
NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*+)((?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)")
# Wider than NUMBER: 007 and +1 are strings to a decoder, but numbers to a reader.
NUMBER_LIKE = r"[+-]?[0-9]++(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?"


def write_float(value: float, canonical: bool = False) -> str:
    """Write a finite float in the fewest digits that read back as the same float."""
    text = repr(value)
    if "e" not in text:
        return text.removesuffix(".0") if value else "0"
    mantissa, _, exponent = text.partition("e")
    # From 1e16 up, padding with zeros spells an integer that is not the float's value.
    return _place_point(mantissa, int(exponent), exponent_from=21 if canonical else 16)


def write_decimal(value: "Decimal") -> str:
    """Write a finite Decimal with every significant digit."""
    mantissa, _, exponent = f"{value:e}".partition("e")
    if "." in mantissa:
        mantissa = mantissa.rstrip("0").removesuffix(".")
    return _place_point(mantissa, int(exponent), exponent_from=21)


def _place_point(mantissa: str, exponent: int, exponent_from: int) -> str:
    if not -7 < exponent < exponent_from:
        return f"{mantissa}e{exponent:+d}"
    sign = "-" if mantissa[0] == "-" else ""
    digits = mantissa.lstrip("-").replace(".", "")
    if exponent < 0:
        return f"{sign}0.{'0' * (-exponent - 1)}{digits}"
    whole, fraction = digits[: exponent + 1].ljust(exponent + 1, "0"), digits[exponent + 1 :]
    return f"{sign}{whole}.{fraction}" if fraction else sign + whole


def read_float(token: str) -> float:
    value = float(token)
    if isinf(value):
        raise Fault(f"the number {excerpt(token)} is too large for a float; quote it", token)
    return value or 0.0  # There is one zero.


def _read_exact(token: str) -> Any:
    """A `parse_float` that rounds nothing: it gives a Decimal where no float holds the digits."""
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


def read_int(token: str) -> int:
    try:
        return int(token)
    except ValueError:
        raise too_many_digits(token) from None


def too_many_digits(token: str = "") -> Fault:
    return Fault(
        f"the integer has more than {sys.get_int_max_str_digits()} digits, which is Python's"
        " limit; see sys.set_int_max_str_digits",
        token,
    )
