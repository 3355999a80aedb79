"""What every converter shares. No package is imported: a value's own is in sys.modules."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from toon._errors import Fault, excerpt

Converter: TypeAlias = Callable[[Any], Any]


class Unordered(list[Any]):
    """A set's members, to be sorted once they are plain."""


def is_a(kind: type, module: str, *names: str) -> bool:
    """Tell whether `kind` derives from a named class, without importing its module."""
    loaded = sys.modules.get(module)
    return any(issubclass(kind, getattr(loaded, name, ())) for name in names)


def distinct(names: Iterable[Any]) -> list[Any]:
    """Refuse column names of which one would overwrite another."""
    names = list(names)
    if len(set(names)) < len(names):
        name = next(name for name, count in Counter(names).items() if count > 1)
        raise Fault(f"duplicate column name {excerpt(str(name))}; rename or alias one of them")
    return names
