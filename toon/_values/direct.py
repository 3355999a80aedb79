"""Which types the accelerator may read for itself, and how.

It may read a value twice, as when it takes a table back. So a type qualifies only if reading it
runs none of the user's code, and gives what its converter gives.
"""

import sys
from enum import Enum
from functools import lru_cache
from types import MemberDescriptorType
from typing import Any

from toon._errors import Fault
from toon._values import models
from toon._values.converters import converter_for, frame_opener, frame_records, unique_names


@lru_cache(maxsize=512)
def direct_form(kind: type, is_discreet: bool = False) -> Any:
    """Return the name of a scalar's form, a record's fields, a frame's reader, or None.

    The accelerator knows the exact date and time types without asking.
    """
    for module, name in (("uuid", "UUID"), ("decimal", "Decimal")):
        if kind is getattr(sys.modules.get(module), name, None):
            return module
    converter = converter_for(kind, is_discreet)
    if converter is frame_records:
        return _columns
    if not _has_plain_lookup(kind):
        return None
    if issubclass(kind, Enum):
        is_usual = _declared(kind, "value") is _declared(Enum, "value")
        return "enum" if is_usual and _is_stored(kind, "_value_") else None
    names = getattr(converter, models.READS, None)
    return names if names and all(_is_stored(kind, name) for name in names) else None


def _columns(source: Any) -> tuple[list[str], list[list[Any]]] | None:
    opener = frame_opener(source.__class__)
    assert opener
    frame = opener(source)
    try:
        is_flat = frame.columns and not frame.has_groups
        return (unique_names(frame.names), frame.columns()) if is_flat else None  # type: ignore[misc]
    except Fault:  # The normaliser will meet it again, and knows the place.
        return None


def _declared(kind: type, name: str) -> Any:
    return next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), None)


def _has_plain_lookup(kind: type) -> bool:
    is_built_in = hasattr(_declared(kind, "__getattribute__"), "__objclass__")
    return is_built_in and _declared(kind, "__getattr__") is None


def _is_stored(kind: type, name: str) -> bool:
    declared = _declared(kind, name)
    return type(declared) is MemberDescriptorType or not hasattr(type(declared), "__get__")
