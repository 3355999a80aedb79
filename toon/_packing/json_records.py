"""Giving the records of a JSON array the fields that they share."""

from collections.abc import Callable
from typing import Any

from toon._errors import Fault, excerpt
from toon._packing.definitions import copied, measure
from toon._packing.marks import SHARED_MARK


def add_to_each(records: Any, shared: dict[str, Any], count: Callable[[int], None]) -> None:
    """`count` is told of the values that are added."""
    if type(records) is not list or not set(map(type, records)) <= {dict}:
        raise Fault("only an array of objects can have shared fields")
    for record in records:
        _add(record, shared, count)


def _add(record: dict[str, Any], shared: dict[str, Any], count: Callable[[int], None]) -> None:
    for key, value in shared.items():
        is_object = type(value) is dict
        count(1 if is_object else measure(value)[0])
        if key.endswith(SHARED_MARK):
            if not is_object:
                raise Fault(f"{excerpt(key)} must hold a JSON object")
            add_to_each(record.get(key.removesuffix(SHARED_MARK)), value, count)
        elif is_object and type(record.setdefault(key, {})) is dict:
            _add(record[key], value, count)
        elif key in record:
            raise Fault(f"{excerpt(key)} is both a record's own field and a shared field")
        else:
            record[key] = copied(value)
