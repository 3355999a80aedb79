"""From chosen records to plain data, with the keys that stay. What is dropped is not converted."""

from decimal import Context, Decimal
from math import isfinite
from typing import Any

from toon._errors import ToonError
from toon._paths import Steps, format_path
from toon._prompt.keys import Keys
from toon._prompt.patterns import ANY_ARRAYS, ARRAYS, elements, is_held
from toon._prompt.runs import Run
from toon._values import Lazy, opened, settled

_SCALARS = frozenset({str, int, float, bool, type(None)})
_LAZY_LEVELS = 32  # Deeper values are converted whole, which takes less of Python's stack.


class Keeper:
    """Builds a value in which each of `runs` has only its chosen rows.

    An iterator inside a record may be endless, so it joins the runs, read to its `first_rows`.
    """

    def __init__(self, runs: dict[Steps, Run], first_rows: int | None) -> None:
        self.runs = runs
        self.first_rows = first_rows
        self.ways = {steps[:depth] for steps in runs for depth in range(len(steps) + 1)}

    def kept(self, value: Any, keys: Keys, steps: Steps) -> Any:
        if keys.is_whole and steps not in self.ways:
            if type(value) is not Lazy:
                return value
            if self.first_rows is None or len(steps) > _LAZY_LEVELS:
                return settled(value)
        outside = opened(value)
        if type(outside) is dict:
            obj = dict(self.runs[steps].chosen) if steps in self.runs else outside
            result = {}
            for key, below in keys.of_object(obj):
                item = obj[key]
                is_done = type(item) in _SCALARS
                result[key] = item if is_done else self.kept(item, below, (*steps, key))
            return result
        if type(outside) not in ANY_ARRAYS:
            return outside
        run = self.runs.get(steps) or self.inner_run(outside, keys, steps)
        return self.rows(run, run.chosen, steps)

    def inner_run(self, array: Any, keys: Keys, steps: Steps) -> Run:
        keys_at = keys.of_array(array)
        run = Run((row for row in enumerate(elements(array)) if keys_at(row[0])), None, keys_at)
        run.read(None if is_held(array) else self.first_rows)
        if run.has_more or not keys_at(None):  # Otherwise it is just the array.
            self.runs[steps] = run
            self.ways.update(steps[:depth] for depth in range(len(steps) + 1))
        return run

    def rows(self, run: Run, rows: Any, steps: Steps) -> list[Any]:
        result = []
        for at, (origin, record) in enumerate(rows):
            keys = run.keys_at(origin)
            assert keys is not None
            if keys.is_dropped:
                raise ToonError(
                    f"exclude drops keys, but {format_path((*steps, origin))} is an element"
                )
            is_done = keys.is_whole and type(record) is not Lazy
            result.append(record if is_done else self.kept(record, keys, (*steps, at)))
        return result


def rounded(value: Any, digits: int) -> Any:
    if type(value) is dict:
        return {key: rounded(item, digits) for key, item in value.items()}
    if type(value) in ARRAYS:
        return [rounded(item, digits) for item in value]
    if type(value) is Decimal and digits < len(value.as_tuple().digits):
        return Context(prec=digits).plus(value)
    if type(value) is float and digits < 17 and isfinite(near := float(f"{value:.{digits}g}")):
        return near
    return value
