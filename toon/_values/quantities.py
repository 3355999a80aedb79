"""Converters for Decimals and durations."""

from math import isfinite
from typing import Any

from toon._errors import Fault


def exact_number(value: Any) -> Any:
    """Return an int or float that has the digits of a Decimal, or else the Decimal."""
    if not value.is_finite():
        return None if value.is_nan() else float(value)
    if value.adjusted() < 21 and value == value.to_integral_value():
        return int(value)
    nearest = float(value)
    if not isfinite(nearest):
        raise Fault(f"the Decimal {value:.3e} is too large to read back; convert it to a string")
    return nearest if type(value)(repr(nearest)) == value else value


def duration(delta: Any) -> str:
    microseconds = (delta.days * 86_400 + delta.seconds) * 10**6 + delta.microseconds
    return iso_duration(microseconds * 1000 + getattr(delta, "nanoseconds", 0))


def iso_duration(nanoseconds: int) -> str:
    seconds, fraction = divmod(abs(nanoseconds), 10**9)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    clock = (f"{hours}H" if hours else "") + (f"{minutes}M" if minutes else "")
    if seconds or fraction or not (days or clock):
        clock += f"{seconds}.{fraction:09d}".rstrip("0").removesuffix(".") + "S"
    sign = "-" if nanoseconds < 0 else ""
    return f"{sign}P{f'{days}D' if days else ''}{f'T{clock}' if clock else ''}"
