"""A value's size, and the runs of records that a budget may cut, measured once."""

from typing import Any

from toon._json import write_json
from toon._paths import Steps
from toon._prompt.cuts import Kept
from toon._prompt.patterns import ARRAYS
from toon._syntax import CONTAINERS

_NOTE_SIZE = 40  # Characters. To cut an array that is shorter than its note would save nothing.
_MANY_ENTRIES = 8


class Layout:
    """Sizes are in characters of JSON. `main` is the largest run, if it is a good part of all."""

    def __init__(self, data: Any, budget: int) -> None:
        self.data = data
        self.budget = budget
        self.sizes: dict[Steps, int] = {}
        self.size = self.measure(data, ())
        self.main: Steps | None = None
        self.runs = self.sections(False, True)
        for sections in (self.runs, self.sections(True, True)):
            largest = max(sections, key=self.sizes.__getitem__, default=None)
            if self.main is None and largest is not None and 4 * self.sizes[largest] > self.size:
                self.main = largest
            self.runs = self.runs | sections

    def measure(self, value: Any, steps: Steps) -> int:
        if type(value) is dict and len(value) <= self.budget:
            members: Any = value.items()
            size = sum(map(len, value)) + 4 * len(value)
        elif type(value) in ARRAYS and len(value) == 1:
            members, size = [(0, value[0])], 2
        else:
            members, size = (), len(write_json(value))
        for step, item in members:
            if type(item) in CONTAINERS:
                size += self.measure(item, (*steps, step))
            else:
                size += len(item) + 2 if type(item) is str else len(str(item))
        self.sizes[steps] = size
        return size

    def is_notable(self, steps: Steps, kept: Kept) -> bool:
        """Tell a run that is cut. Among cuts inside records, a small one is only one more."""
        return steps in self.runs and (
            10 * self.sizes[steps] >= self.size or kept.keys() <= self.runs.keys()
        )

    def sections(self, objects_too: bool, unwrap: bool) -> dict[Steps, Any]:
        """List what may be cut: arrays and, as a last resort, long objects of records.

        With `unwrap`, an array of one element counts as a wrapper, and not as a record.
        """

        def inside(value: Any, steps: Steps) -> dict[Steps, Any]:
            if type(value) in ARRAYS:
                is_wrapper = unwrap and len(value) == 1 and type(value[0]) in CONTAINERS
                if is_wrapper and not objects_too and (inner := inside(value[0], (*steps, 0))):
                    return inner
                return {steps: value} if self.sizes[steps] > _NOTE_SIZE else {}
            if type(value) is not dict:
                return {}
            is_long = objects_too and len(value) > _MANY_ENTRIES
            if is_long and set(map(type, value.values())) == {dict}:
                return {steps: value}
            found = {}
            for key, item in value.items() if len(value) <= self.budget else ():
                if type(item) in CONTAINERS:
                    found.update(inside(item, (*steps, key)))
            return found

        return inside(self.data, ())
