"""What every converter shares. No package is imported: a value's own is in sys.modules."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NoReturn, TypeAlias

from toon._errors import Fault, excerpt

Converter: TypeAlias = Callable[[Any], Any]
SLICE = 4096  # The rows of a frame, or the values of an array, that are converted at once.
NAME_THEM = "rename one, or name every column with Table(rows, fields=[...])"


class Unordered(list[Any]):
    """A set's members, to be sorted once they are plain."""


class ModelBytes:
    """Bytes in a pydantic model: for `default=` if it takes them, and else UTF-8 text."""

    def __init__(self, raw: bytes) -> None:
        self.raw = raw


class Unreadable:
    """Stands for a cell that its package cannot give to Python, until its path is known."""

    def __init__(self, error: BaseException) -> None:
        self.error = error

    def refuse(self) -> NoReturn:
        cure = "cast its column to text or integers"
        raise Fault(f"Python cannot hold this value ({self.error}); {cure}") from self.error


def set_order(value: Any) -> tuple[int, Any]:
    """Order any plain values: null, numbers and booleans, strings, arrays, objects."""
    if value is None:
        return 0, 0
    if type(value) is str:
        return 2, value
    if type(value) in (list, tuple):
        return 3, [set_order(item) for item in value]
    if type(value) is dict:
        return 4, [(key, set_order(item)) for key, item in value.items()]
    return (1, value) if hasattr(value, "real") and value == value else (5, 0)


def is_a(kind: type, module: str, *names: str) -> bool:
    """Tell whether `kind` derives from a named class, without importing its module."""
    loaded = sys.modules.get(module)
    return any(issubclass(kind, getattr(loaded, name, ())) for name in names)


@lru_cache(maxsize=512)
def is_model(kind: type) -> bool:
    """Tell a model or a dataclass of pydantic 2."""
    return hasattr(kind, "__pydantic_serializer__")


def is_old_model(kind: type) -> bool:
    """Tell a model of pydantic 1."""
    return hasattr(kind, "__config__") and hasattr(kind, "_iter")


def is_mapped(kind: type) -> bool:
    """Tell a class of SQLAlchemy's ORM."""
    return hasattr(kind, "_sa_class_manager")


def distinct(names: Iterable[Any], cure: str = "rename one of them") -> list[Any]:
    """Refuse column names of which one would overwrite another."""
    names = list(names)
    if len(set(names)) < len(names):
        name = next(name for name, count in Counter(names).items() if count > 1)
        raise Fault(f"duplicate column name {excerpt(str(name))}; {cure}")
    return names
