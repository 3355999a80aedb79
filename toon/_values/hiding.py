"""What an object hides when it prints itself: fields with repr=False, and values behind a mask."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from toon._values.kinds import Converter, is_mapped, is_old_model

_MASK = r"(?i)[*•]{3,}|\bx{3,}\b|redacted|[<\[(](?:hidden|masked|secret|secure|filtered)[>\])]"
# Their own ways to print mask nothing that our converters show.
_KNOWN = ("numpy.", "pandas.", "polars.", "pyarrow.", "pydantic.", "sqlalchemy.engine.row")
_SHORTEST_SECRET = 3  # Characters. Stars that stand for a shorter value are a rating.


@lru_cache(maxsize=512)
def hidden_fields(kind: Any) -> dict[str, Converter | None]:
    """Return the fields that a class leaves out, or prints by a function, as attrs allows."""
    fields = {field.name: field for field in getattr(kind, "__attrs_attrs__", ())}
    if is_old_model(kind):
        fields |= {name: field.field_info for name, field in kind.__fields__.items()}
    for table in ("__pydantic_fields__", "model_fields", "model_computed_fields"):
        if isinstance(declared := getattr(kind, table, None), dict):
            fields |= declared
    shown = [*fields.items(), *getattr(kind, "__dataclass_fields__", {}).items()]
    ways = [(name, getattr(field, "repr", True)) for name, field in shown]
    return {name: way or None for name, way in ways if way is not True}


@lru_cache(maxsize=512)
def printers(kind: type) -> list[Callable[[Any], str]]:
    """Return the `__str__` and `__repr__` of a class, if its author wrote them."""
    if issubclass(kind, Enum):
        return []
    own = [method for method in (kind.__str__, kind.__repr__) if _is_written(method)]
    return [*own, repr] if _is_written(getattr(kind, "__repr_args__", None)) else own


def _is_written(method: Any) -> bool:
    code = getattr(getattr(method, "__wrapped__", method), "__code__", None)
    if not code or "__create_fn__" in code.co_qualname or code.co_filename.startswith("<attrs"):
        return False
    module = str(method.__module__)
    return not module.startswith(_KNOWN) and module.partition(".")[0] not in sys.stdlib_module_names


def mask_of(value: Any, contents: Any) -> str | None:
    """Return an object's own text, if that has a mask in the place of some of its contents."""
    for printer in printers(value.__class__):
        with suppress(Exception):  # Then it has no such text.
            # An ORM object's own attributes may run queries.
            text = printer(SimpleNamespace(**contents) if is_mapped(type(value)) else value)
            masks = len(re.findall(_MASK, text))
            if masks and masks > len(re.findall(_MASK, repr(contents))):
                members = contents.values() if type(contents) is dict else contents
                parts = [contents] if type(contents) is str else map(str, members)
                if any(len(part) >= _SHORTEST_SECRET and part not in text for part in parts):
                    return text
    return None


def discreetly(convert: Converter, value: Any) -> Any:
    """Convert the outside of a value, less what it hides."""
    outside = convert(value)
    if text := mask_of(value, tuple(value) if isinstance(value, tuple | list) else outside):
        return text
    for name, printer in hidden_fields(value.__class__).items():
        if type(outside) is dict and name in outside:
            if printer:
                outside[name] = printer(outside[name])
            else:
                del outside[name]
    return outside
