"""The main records of a document, their fields, and odd ones planted among them."""

import json
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

Steps = tuple[str, ...]
ODDITIES = ("value", "key", "number")


class Planted(NamedTuple):
    at: int
    field: Steps
    value: Any


def record_arrays(value: Any, path: Steps = ()) -> Iterator[tuple[Steps, list[Any]]]:
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        yield path, value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from record_arrays(item, (*path, key))


def main_records(value: Any) -> tuple[Steps, list[Any]]:
    """Return the largest array of records, which may be changed in place, and its path."""
    return max(record_arrays(value), key=lambda each: len(str(each[1])), default=((), []))


def columns(records: list[Any], depth: int) -> dict[Steps, dict[int, Any]]:
    """Return the plain values of each field down to `depth`, by the index of their record."""
    found: dict[Steps, dict[int, Any]] = {}

    def visit(value: Any, steps: Steps, index: int) -> None:
        if isinstance(value, dict):
            for key, item in value.items() if len(steps) < depth else ():
                visit(item, (*steps, key), index)
        elif not isinstance(value, list):
            found.setdefault(steps, {})[index] = value

    for index, record in enumerate(records):
        visit(record, (), index)
    return found


def resized(document: Any, length: int) -> Any:
    """Return a copy whose main records are repeated or cut to a length."""
    document = json.loads(json.dumps(document))
    records = main_records(document)[1]
    records[:] = [json.loads(json.dumps(records[at % len(records)])) for at in range(length)]
    return document


def plant(records: list[Any], oddity: str, random: Random) -> Planted | None:
    """Make one of the last half of the records odd, if there is a field for that."""
    index = random.randrange(len(records) // 2, len(records))
    fields = {steps: each for steps, each in columns(records, 3).items() if index in each}
    choices: list[tuple[Steps, Any]] = []
    for steps, column in fields.items():
        values = [value for value in column.values() if value is not None]
        kinds = set(map(type, values))
        if oddity == "key":
            choices.append(((*steps[:-1], "quarantined"), True))
        elif oddity == "value" and kinds == {str} and len(set(values)) <= len(values) / 10:
            choices.append((steps, "vanished"))
        elif oddity == "number" and kinds and kinds <= {int, float}:
            choices.append((steps, int(max(map(abs, values))) * 50 + 987))
    if not choices:
        return None
    steps, value = random.choice(choices)
    holder = records[index]
    for key in steps[:-1]:
        holder = holder[key]
    holder[steps[-1]] = value
    return Planted(index, steps, value)
