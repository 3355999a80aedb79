"""Records taken apart into a column for each path. Python's own loops then do the work."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import chain, islice, pairwise
from operator import itemgetter
from typing import Any

from toon._json import write_json
from toon._paths import EVERY, Steps
from toon._values import Elements, peeked

ARRAYS = (list, tuple)
ANY_ARRAYS = (list, tuple, Elements)
TYPE_NAMES = {dict: "object", list: "array", tuple: "array", Elements: "array", str: "text"}
TYPE_NAMES |= {int: "int", float: "number", Decimal: "number", bool: "bool", type(None): "null"}
_IS_BARE = re.compile(r"[\w@$/-]+").fullmatch
_SAMPLE = 1000  # Entries by which an object is judged.
_MOST_VALUES = 256  # Distinct values of one field. With more, they are not counted.


class Column:
    """The values at one path in some records. The step EVERY goes into an array or a map."""

    def __init__(
        self,
        values: Sequence[Any],
        parent: "Column | None" = None,
        step: Any = None,
        among: int = 0,
    ) -> None:
        self.values = values
        self.parent = parent
        self.steps: Steps = (*parent.steps, step) if parent else ()
        self.among = among or len(values)  # How many could have had this key.
        self.kinds = set(map(type, values))
        self.is_flat = self.kinds.isdisjoint((dict, list, tuple))
        self.key: str = step if type(step) is str else parent.key if parent else ""  # The last one.
        self._children: dict[Any, Column] | None = None
        self._counts: Counter[Any] | None = None
        self._owners: Sequence[int] | None = None if parent else range(len(values))

    @property
    def name(self) -> str:
        """The path as a caller would give it, who may leave out the steps into arrays."""
        if not (parent := self.parent):
            return ""
        step, above = self.steps[-1], parent.name
        if step is EVERY and dict not in parent.kinds:
            return above
        key = "*" if step is EVERY else step
        # Quotes keep a key such as `a; b` from passing for two clauses of a note.
        if step is not EVERY and not (type(key) is str and _IS_BARE(key)):
            return f"{above}[{key!r}]"
        return f"{above}.{key}" if above else f"{key}"

    @property
    def is_uniform(self) -> bool:
        """Tell whether all values are the same."""
        first, values = self.values[0], self.values
        if first != values[-1] or len(self.kinds) > 1 or values.count(first) < len(values):
            return False
        return self.is_flat or write_json(values) == write_json([first] * len(values))

    @property
    def counts(self) -> Counter[Any]:
        """How often each value occurs, if they are few. Python would take true for 1."""
        if self._counts is None:
            self._counts = Counter()
            if self.is_flat and (bool not in self.kinds or self.kinds.isdisjoint((int, float))):
                for start in range(0, len(self.values), 4 * _MOST_VALUES):
                    self._counts.update(self.values[start : start + 4 * _MOST_VALUES])
                    if len(self._counts) > _MOST_VALUES:
                        self._counts.clear()
                        break
        return self._counts

    @property
    def owners(self) -> Sequence[int]:
        """For each value, the index of its record."""
        way = [self]  # A property that calls itself would overflow a small stack.
        while way[-1]._owners is None and way[-1].parent:
            way.append(way[-1].parent)
        for parent, column in pairwise(reversed(way)):
            step, pairs = column.steps[-1], zip(parent._owners or (), parent.values, strict=True)
            if step is EVERY:
                column._owners = [at for at, v in pairs if type(v) in (dict, *ARRAYS) for _ in v]
            elif len(column.values) == len(parent.values):
                column._owners = parent._owners
            else:
                column._owners = [at for at, v in pairs if type(v) is dict and step in v]
        return self._owners or ()

    @property
    def children(self) -> dict[Any, "Column"]:
        if self._children is None:
            self._children = {} if self.is_flat else self._split()
        return self._children

    def _split(self) -> dict[Any, "Column"]:
        objects, arrays = self._only((dict,)), self._only(ARRAYS)
        if objects and (arrays or keys_are_data(objects)):
            held = (v for v in self.values if type(v) in (dict, *ARRAYS))
            arrays, objects = [v.values() if type(v) is dict else v for v in held], []
        if objects:
            return {key: Column(v, self, key, len(objects)) for key, v in _by_key(objects).items()}
        elements = [*chain.from_iterable(arrays)]
        return {EVERY: Column(elements, self, EVERY)} if elements else {}

    def _only(self, kinds: tuple[type, ...]) -> Sequence[Any]:
        if self.kinds.isdisjoint(kinds):
            return ()
        return self.values if len(self.kinds) == 1 else [v for v in self.values if type(v) in kinds]

    def by_position(self, widest: int) -> list["Column"]:
        """Return the columns of records that are arrays of one length, or else none."""
        is_table = self.kinds <= {*ARRAYS} and len({*map(len, self.values)}) == 1
        width = len(self.values[0]) if is_table and len(self.values[0]) <= widest else 0
        return [Column([*map(itemgetter(at), self.values)], self, at) for at in range(width)]

    def walk(self, deepest: int) -> Iterator["Column"]:
        """Yield this column and those inside it, in the order of the data."""
        waiting = [self]
        while waiting:
            yield (column := waiting.pop())
            if len(column.steps) < deepest:
                waiting += reversed(column.children.values())


def _by_key(objects: Sequence[dict[str, Any]]) -> dict[str, Sequence[Any]]:
    keys = [*objects[0]]
    with suppress(KeyError):
        if len(keys) > 1 and {*map(len, objects)} == {len(keys)}:  # As in most tables.
            cells = [*chain.from_iterable(map(itemgetter(*keys), objects))]
            return {key: cells[at :: len(keys)] for at, key in enumerate(keys)}
    found: dict[str, Any] = defaultdict(list)
    for key, value in chain.from_iterable(map(dict.items, objects)):
        found[key].append(value)
    return found


def keys_are_data(objects: Sequence[dict[str, Any]]) -> bool:
    """Tell whether the objects at one path are maps, whose keys are ids, names or the like."""
    if len(objects) > 2 and objects[0].keys() == objects[1].keys() == objects[-1].keys() != set():
        return False  # However odd they look, keys that recur are the columns of a table.
    kinds, keys, values = set(), set(), []
    for key, value in islice(chain.from_iterable(map(dict.items, objects)), _SAMPLE):
        keys.add(key)
        values.append(value := peeked(value))
        if value is not None:
            kinds.add(TYPE_NAMES.get(type(value)))
            if len(kinds) > 1 or None in kinds:
                return False
    if not kinds or len(keys) < 2:
        return False
    are_odd = 2 * sum(not key.isidentifier() or key[-1].isdigit() for key in keys) > len(keys)
    are_rare = len(objects) > 2 and len(values) * 4 < len(keys) * min(len(objects), len(values))
    if kinds != {"object"}:
        return len(keys) > (8 if are_odd or are_rare else 64)
    return (are_alike(values) and (are_odd or len(keys) > 4)) or (are_rare and len(keys) > 8)


def are_alike(objects: Sequence[dict[str, Any] | None]) -> bool:
    """Tell whether objects have most of their keys in common, as records of one kind do."""
    records = [each for each in objects if each]
    return 2 * sum(map(len, records)) > len({*chain.from_iterable(records)}) * len(records)
