"""Paths to an array: dotted text, or a sequence of keys where dots would be ambiguous."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, TypeAlias

from toon._errors import ToonError

Path: TypeAlias = str | Sequence[str]


def rest_of_path(path: Path, key: str) -> Path | None:
    """Return what is left of `path` below `key`, or None if it does not lead there."""
    if not path:
        return None
    if not isinstance(path, str):
        return path[1:] if path[0] == key else None
    if path == key:
        return ()
    return path[len(key) + 1 :] if path.startswith(key + ".") else None


def keys_to_array(value: Any, path: Path, where: str = "") -> list[str]:
    """Return the keys that `path` stands for in plain data; they must lead to an array."""
    steps = []
    while path or type(value) not in (list, tuple):
        if type(value) is not dict:
            kind = "an array" if type(value) in (list, tuple) else "a single value"
            raise no_array(path, where, [], f"{where or 'the root'} is {kind}")
        leads = [key for key in value if rest_of_path(path, key) is not None]
        if not leads:
            raise no_array(path, where, value)
        key = max(leads, key=len)
        steps.append(key)
        value, path = value[key], rest_of_path(path, key) or ()
        where = f"{where}.{key}" if where else key
    return steps


def array_at(value: Any, path: Path, where: str = "") -> Any:
    for key in keys_to_array(value, path, where):
        value = value[key]
    return value


def no_array(path: Path, where: str, keys: Iterable[str], reason: str = "") -> ToonError:
    """Return the error for a path that ends or goes astray at the value named `where`."""
    rest = path if isinstance(path, str) else ".".join(map(str, path))
    full = ".".join(filter(None, [where, rest]))
    if not reason:
        names = list(islice(keys, 31))
        listed = ", ".join(names[:30]) + (", ..." if len(names) > 30 else "")
        holds = f"with the keys {listed}" if names else "with no keys"
        reason = f"{where or 'the root'} is an object {holds}"
    return ToonError(f"no array at {repr(full) if full else 'the root'}: {reason}")
