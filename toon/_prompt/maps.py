"""Telling a map, whose keys are data such as ids or package names, from a record's fields."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from toon._values import Elements, opened

TYPE_NAMES = {dict: "object", list: "array", tuple: "array", Elements: "array", str: "text"}
TYPE_NAMES |= {int: "int", float: "number", Decimal: "number", bool: "bool", type(None): "null"}
_SAMPLE = 1000  # Entries.


def keys_are_data(objects: Sequence[dict[str, Any]], is_likely: bool = False) -> bool:
    """Judge the objects that stand at one path. Where a map `is_likely`, a short one will do."""
    if len(objects) > 2 and objects[0].keys() == objects[1].keys() == objects[-1].keys() != set():
        return False  # However odd they look, keys that recur are the columns of a table.
    kinds: set[str] = set()
    keys: set[str] = set()
    values = []
    for key, value in islice(chain.from_iterable(map(dict.items, objects)), _SAMPLE):
        keys.add(key)
        values.append(value := opened(value))
        if value is not None:
            kinds.add(TYPE_NAMES[type(value)])
            if len(kinds) > 1:
                return False
    if not kinds or len(keys) < (1 if is_likely else 2):
        return False
    are_odd = 2 * sum(not key.isidentifier() or key[-1].isdigit() for key in keys) > len(keys)
    if is_likely and are_odd:
        return True
    are_rare = len(objects) > 2 and len(values) * 4 < len(keys) * min(len(objects), len(values))
    if kinds != {"object"}:
        return len(keys) > (8 if are_odd or are_rare else 64)
    records = [value for value in values if value]
    fields = set(chain.from_iterable(records))
    are_alike = 2 * sum(map(len, records)) > len(fields) * len(records)
    is_long = len(keys) > (1 if is_likely else 4)
    return (are_alike and (are_odd or is_long)) or (are_rare and len(keys) > 8)
