"""JSON-RPC messages as plain data, in which numbers keep every digit."""

import json
from decimal import Decimal
from typing import Any, TypeAlias

from toon._errors import Fault
from toon._json import write_json
from toon._numbers import read_exact

Object: TypeAlias = dict[str, Any]


def read_line(line: bytes) -> tuple[list[Any], bool]:
    """Return the messages of a line, and whether they are a batch."""
    value = json.loads(line.decode("utf-8-sig", "replace"), parse_float=_number)
    return (value, True) if type(value) is list else ([value], False)


def write_line(messages: list[Any], is_batch: bool) -> bytes:
    """Half a surrogate pair gets back the escape that it came with."""
    if not messages:
        return b""
    return f"{write_json(messages if is_batch else messages[0])}\n".encode(
        errors="backslashreplace"
    )


def object_in(value: Any, key: str) -> Object:
    """A peer may send anything, so what is no object counts as an empty one."""
    member = value.get(key) if type(value) is dict else None
    return member if type(member) is dict else {}


def string_in(value: Any, key: str) -> str | None:
    member = value.get(key) if type(value) is dict else None
    return member if type(member) is str else None


def _number(token: str) -> Any:
    try:
        return read_exact(token)
    except Fault:  # No float is so large.
        return Decimal(token)
