"""Selecting fields by name or by dotted path, in plain data."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from toon._errors import ToonError
from toon._prompt.cuts import ARRAYS, outermost_arrays


class _Wanted(NamedTuple):
    name: str  # As it was asked for.
    rest: str  # What is left of it at this depth.


def field_names(fields: str | Iterable[str]) -> list[str]:
    if isinstance(fields, str):
        names = [name.strip() for name in fields.split(",") if name.strip()]
    else:
        names = list(fields) if isinstance(fields, Iterable) else []
    if not names or not all(isinstance(name, str) for name in names):
        raise ToonError(f"fields must name at least one field, as in 'id,name', not {fields!r}")
    return list(dict.fromkeys(names))


class _Picker:
    """Applies some paths to values at one depth, and remembers which of them it met."""

    def __init__(self, wanted: list[_Wanted]) -> None:
        self.wanted = wanted
        self.met: set[str] = set()
        self.saw_a_value = False

    @cached_property
    def steps(self) -> "dict[str, tuple[list[str], _Picker]]":
        """For each key: the names that end there, and the picker for those that go on."""
        steps: dict[str, tuple[list[str], _Picker]] = {}
        for name, rest in self.wanted:
            steps.setdefault(rest, ([], _Picker([])))[0].append(name)
            for at in [at for at, character in enumerate(rest) if character == "."]:
                inner = steps.setdefault(rest[:at], ([], _Picker([])))[1]  # Keys may hold dots.
                inner.wanted.append(_Wanted(name, rest[at + 1 :]))
        return steps

    def pick(self, value: Any) -> Any:
        if type(value) in ARRAYS:
            return [self.pick(item) for item in value]
        self.saw_a_value = self.saw_a_value or value is not None
        if type(value) is not dict:
            return value
        result = {}
        for key, (ending, inner) in self.steps.items():
            if key in value:
                self.met.add(key)
                picked = inner.pick(value[key]) if inner.wanted else None
                result[key] = value[key] if ending else picked
        return result

    def found(self) -> set[str]:
        names: set[str] = set()
        for key in self.met:
            ending, inner = self.steps[key]
            # Under nothing but nulls and empty arrays, no name can be called wrong.
            names.update(ending, inner.found() if inner.saw_a_value else dict(inner.wanted))
        return names


class Selection:
    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.found: set[str] = set()

    @property
    def missing(self) -> list[str]:
        return [name for name in self.names if name not in self.found]

    def apply(self, data: Any) -> Any:
        """Take `data` for a record if it has all the names, or else for an envelope."""
        wanted = [_Wanted(name, name) for name in self.names]
        picked, at_root = self.pick(data, wanted)
        if len(at_root) == len(wanted):
            return picked
        for kinds in [ARRAYS, (dict,)] if type(data) is dict else []:
            inside = self.envelope(data, wanted, kinds)
            if self.found - at_root:
                return inside
        if not _is_empty_result(data):
            return picked
        # With no records to check a name by, only a near miss can be called wrong.
        self.found.update(n for n in self.names if not get_close_matches(n, data, cutoff=0.75))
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
            if type(value) not in (dict, *ARRAYS) or any(rest == key for _, rest in wanted):
                continue
            below = [_Wanted(name, rest.removeprefix(key + ".")) for name, rest in wanted]
            if type(value) in kinds:
                result[key], found = self.pick(value, below)
                if found:
                    continue
            if type(value) is dict:
                result[key] = self.envelope(value, below, kinds)
        return result


def _is_empty_result(data: Any) -> bool:
    arrays = [array for _, array in outermost_arrays(data)]
    return not all(arrays) and not any(dict in map(type, array) for array in arrays)


def no_such_field(name: str, data: Any) -> ToonError:
    paths = list(dict.fromkeys(islice(_paths(data), 20_000)))
    # A path may be asked for from any depth, as bare names are inside an envelope.
    endings = {".".join(path[at:]): 0 for path in paths for at in range(len(path))[-4:]}
    by_lower = {text.lower(): text for text in [*map(".".join, paths), *endings] if text != name}
    near = [by_lower[text] for text in get_close_matches(name.lower(), by_lower)]
    near = [".".join(path) for path in paths if path[-1] == name][:3] or near
    if near:
        return ToonError(f"no field matches {name!r}; did you mean {' or '.join(near)}?")
    listed = ", ".join(map(".".join, paths[:20])) + (", ..." if len(paths) > 20 else "")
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
