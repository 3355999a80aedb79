"""How each Python type becomes a JSON one. docs/types.md lists the mappings.

A converter changes only the outside of a value; the normaliser walks what it returns.
No package is imported: if a value of its type exists, it is in sys.modules already.
"""

import json
import sys
from collections import UserString
from collections.abc import (
    Callable,
    ItemsView,
    Iterable,
    Iterator,
    KeysView,
    Mapping,
    Sequence,
    Set,
    ValuesView,
)
from enum import Enum
from functools import lru_cache
from math import isfinite
from typing import Any, TypeAlias

from toon._codec.numbers import too_many_digits
from toon._errors import Fault, excerpt

Converter: TypeAlias = Callable[[Any], Any]
_BINARY = (bytes, bytearray, memoryview)


class Unordered(list[Any]):
    """A set's members, to be sorted once they are plain."""


@lru_cache(maxsize=512)
def converter_for(kind: type) -> Converter | None:
    """Return the converter for a type that is not plain, or None if it is unknown."""
    from toon._codec.frames import frame_converter
    from toon._codec.models import model_converter

    if issubclass(kind, Enum):
        return lambda member: member.value
    if issubclass(kind, _BINARY):
        return None
    # In this order, since numpy's floats are floats, and named tuples are sequences.
    return (
        frame_converter(kind)
        or model_converter(kind)
        or _scalar_converter(kind)
        or _collection_converter(kind)
    )


def is_a(kind: type, module: str, *names: str) -> bool:
    """Tell whether `kind` derives from a named class, without importing its module."""
    loaded = sys.modules.get(module)
    return any(issubclass(kind, getattr(loaded, name, ())) for name in names)


def _scalar_converter(kind: type) -> Converter | None:
    # The base class's own methods, since a subclass may override them to say anything.
    for base, exact in ((str, str.__str__), (int, int.__int__), (float, float.__float__)):
        if issubclass(kind, base):
            return exact
    if is_a(kind, "datetime", "date", "time"):
        return lambda moment: moment.isoformat()
    if is_a(kind, "datetime", "timedelta"):
        return _timedelta
    if is_a(kind, "decimal", "Decimal"):
        return exact_number
    if (
        issubclass(kind, UserString)
        or is_a(kind, "uuid", "UUID")
        or is_a(kind, "pathlib", "PurePath")
        or is_a(kind, "ipaddress", "IPv4Address", "IPv6Address", "IPv4Network", "IPv6Network")
    ):
        return str
    return None


def _collection_converter(kind: type) -> Converter | None:
    if issubclass(kind, Mapping):
        return lambda mapping: dict(mapping.items())
    if hasattr(kind, "fetchone") and hasattr(kind, "description"):  # A DB-API cursor.
        from toon._codec.table import Table

        return Table
    if issubclass(kind, Iterator):
        return lambda iterator: iterator
    if issubclass(kind, Sequence | KeysView | ValuesView | ItemsView):
        return iter
    if issubclass(kind, Set):
        return Unordered
    return None


def exact_number(value: Any) -> Any:
    """Return an int or float that has the digits of a Decimal, or else the Decimal."""
    if not value.is_finite():
        return None
    if value.adjusted() < 21 and value == value.to_integral_value():
        return int(value)
    nearest = float(value)
    if not isfinite(nearest):
        raise Fault(f"the Decimal {value:.3e} is too large to read back; convert it to a string")
    return nearest if type(value)(repr(nearest)) == value else value


def _timedelta(delta: Any) -> str:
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


def key_text(key: Any) -> str:
    """Spell a key as json does; a key of another type is spelled as its value would be."""
    value = key
    while type(value) not in (str, int, float, bool, type(None)):
        converter = None if isinstance(value, tuple) else converter_for(type(value))  # type: ignore[arg-type]
        if converter is exact_number:
            return str(value)
        if not converter or (isinstance(value, Iterable) and not isinstance(value, str | Enum)):
            raise Fault(f"a {type(key).__name__} cannot be a key; convert it to a string")
        value = converter(value)
    try:
        return value if type(value) is str else json.dumps(value)
    except ValueError:
        raise too_many_digits() from None


def unique_names(names: Iterable[Any]) -> list[str]:
    """Spell column names as keys, and refuse any that would overwrite another."""
    texts = [name if type(name) is str else key_text(name) for name in names]
    if len(set(texts)) < len(texts):
        seen: set[str] = set()
        for text in texts:
            if text in seen:
                raise Fault(f"duplicate column name {excerpt(text)}; rename or alias one of them")
            seen.add(text)
    return texts


def cannot_encode(value: Any) -> Fault:
    name = type(value).__name__
    if isinstance(value, _BINARY):
        return Fault(f"cannot encode {name}; decode it to text, or pass default= to use base64")
    return Fault(f"cannot encode a value of type {name}; pass default= to convert it")
