"""Selecting fields by name, dotted path or glob."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import Any, NamedTuple

from toon._errors import ToonError, printable
from toon._prompt.cuts import ARRAYS, outermost_arrays
from toon._prompt.gathering import DROPPED, now
from toon._prompt.matching import after_index, after_key, from_either_root, is_glob
from toon._syntax import CONTAINERS, Steps


class _Wanted(NamedTuple):
    name: str  # As it was asked for.
    rest: str  # What is left of it at this depth.


class _Picker:
    """Applies some paths to values at one depth, and remembers which of them it met."""

    def __init__(self, wanted: list[_Wanted]) -> None:
        self.wanted = wanted
        self.globs = {rest for _, rest in wanted if is_glob(rest)}  # Until a key has that name.
        # For each key that was met: its rank, the names that end there, and those that go on.
        self.steps: dict[str, tuple[int, list[str], _Picker]] = {}
        self.orders: dict[tuple[str, ...], list[tuple[str, bool, _Picker]]] = {}
        self.saw_a_value = False

    def pick(self, value: Any) -> Any:
        value = now(value)
        if self.globs:
            for record in value if type(value) in ARRAYS else [value]:
                if type(record) is dict:
                    self.globs -= record.keys()
        if type(value) in ARRAYS:
            return [self.pick(item) for item in value]
        self.saw_a_value = self.saw_a_value or (value is not None and value is not DROPPED)
        if type(value) is not dict:
            return value
        result = {}
        keys = tuple(value)
        for key, is_whole, inner in self.orders.get(keys) or self.order(keys):
            picked = inner.pick(value[key]) if inner.wanted else None
            result[key] = value[key] if is_whole else picked
        return result

    def order(self, keys: tuple[str, ...]) -> "list[tuple[str, bool, _Picker]]":
        for key in set(keys).difference(self.steps):
            below = [
                (rank, _Wanted(name, rest))
                for rank, (name, pattern) in enumerate(self.wanted)
                for rest in _below(pattern, key, pattern in self.globs)
            ]
            if below:
                ending = [name for _, (name, rest) in below if not rest]
                self.steps[key] = below[0][0], ending, _Picker([w for _, w in below if w.rest])
        met = sorted(filter(self.steps.__contains__, keys), key=lambda key: self.steps[key][0])
        self.orders[keys] = [(key, bool(self.steps[key][1]), self.steps[key][2]) for key in met]
        return self.orders[keys]

    def found(self) -> set[str]:
        names: set[str] = set()
        for _, ending, inner in self.steps.values():
            # Under nothing but nulls and empty arrays, no name can be called wrong.
            names.update(ending, inner.found() if inner.saw_a_value else dict(inner.wanted))
        return names


def _below(pattern: str, key: str, globs: bool) -> list[str]:
    """Follow a pattern to a key's value, or to all of its elements if the pattern has an index."""
    rests = after_key(pattern, key, globs)
    if not rests and pattern.startswith("[") and (inner := after_index(pattern)) != pattern:
        return _below(inner, key, globs) if inner else []
    return [rest if after_index(rest) else "" for rest in rests]


class Selection:
    def __init__(self, names: Sequence[str], base: Steps) -> None:
        self.names = names
        self.base = base
        self.found: set[str] = set()

    @property
    def missing(self) -> list[str]:
        return [name for name in self.names if name not in self.found]

    def apply(self, data: Any) -> Any:
        """Take `data` for a record if it has all the names, or else for an envelope."""
        wanted = [
            _Wanted(name, rest) for name in self.names for rest in from_either_root(name, self.base)
        ]
        picked, at_root = self.pick(data, wanted)
        if len(at_root) == len(self.names):
            return picked
        for kinds in [ARRAYS, (dict,)] if type(data) is dict else []:
            inside = self.envelope(data, wanted, kinds)
            if self.found - at_root:
                return inside
        if not _is_empty_result(data):
            return picked
        # With no records to check a name by, only a near miss can be called wrong.
        for name in self.names:
            if (key := name.partition(".")[0]) in data or not get_close_matches(key, data, 1, 0.75):
                self.found.add(name)
        return data

    def pick(self, value: Any, wanted: list[_Wanted]) -> tuple[Any, set[str]]:
        """Return what is wanted of `value`, or all of it if it has none of the names."""
        picker = _Picker(wanted)
        picked, found = picker.pick(value), picker.found()
        self.found |= found
        return picked if found else value, found

    def envelope(self, obj: dict[str, Any], wanted: list[_Wanted], kinds: tuple[type, ...]) -> Any:
        """Keep every key, and select from the records, which are in values of `kinds`."""
        result = obj.copy()
        for key, value in obj.items():
            below = [
                _Wanted(name, rest)
                for name, was in wanted
                for rest in _below(was, key, False) or [was]
            ]
            if not all(rest for _, rest in below) or type(value := now(value)) not in CONTAINERS:
                continue
            if type(value) in kinds:
                result[key], found = self.pick(value, below)
                if found:
                    continue
            if type(value) is dict:
                result[key] = self.envelope(value, below, kinds)
        return result


def _is_empty_result(data: Any) -> bool:
    arrays = [array for _, array in outermost_arrays(data, opened=now)]
    return not all(arrays) and not any(dict in map(type, array) for array in arrays)


def no_such_field(name: str, data: Any) -> ToonError:
    paths = list(dict.fromkeys(islice(_paths(data), 20_000)))
    # A path may be asked for from any depth, as bare names are inside an envelope.
    endings = {".".join(path[at:]): 0 for path in paths for at in range(len(path))[-4:]}
    by_lower = {text.lower(): text for text in [*map(".".join, paths), *endings] if text != name}
    near = [by_lower[text] for text in get_close_matches(name.lower(), by_lower)]
    near = [".".join(path) for path in paths if path[-1] == name][:3] or near
    if near:
        return ToonError(
            f"no field matches {name!r}; did you mean {' or '.join(map(printable, near))}?"
        )
    listed = ", ".join(printable(".".join(path)) for path in paths[:20])
    listed += ", ...; an outline shows them all" if len(paths) > 20 else ""
    holds = f"the fields are {listed}" if paths else "the data has no fields"
    return ToonError(f"no field matches {name!r}; {holds}")


def _paths(value: Any, above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if type(value) in ARRAYS:
        for item in value[:100]:
            yield from _paths(item, above)
    elif type(value) is dict:
        for key, item in value.items():
            yield (*above, key)
            yield from _paths(item, (*above, key))
