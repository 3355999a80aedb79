"""Naming what a plan would write more than once.

A definition may use names, but theirs use none, so no value is more than two look-ups away.
"""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, TypeAlias

from toon._estimate import estimate_tokens
from toon._packing import costs
from toon._packing.census import OWN_KEYS, Census
from toon._packing.plan import Column, Grid, Json
from toon._packing.prefixes import choose_prefixes
from toon._syntax import write_json

_Change: TypeAlias = Callable[[Sequence[Any]], Sequence[Any]]
_NAMEABLE = frozenset({str, dict, list})


def with_names(plan: Any, sigil: str) -> tuple[Any, dict[str, Any], float]:
    """Return the plan with names in it, their definitions, and the tokens that they save."""
    values: list[Any] = []

    def collect(some: Sequence[Any]) -> Sequence[Any]:
        values.extend(some)
        return some

    _changed(plan, collect)
    namer = _Namer(Census(values), sigil)
    named = namer.opened(namer.census.root, True)
    written = iter(named)
    plan = _changed(plan, lambda some: [*islice(written, len(some))])
    if not namer.definitions:
        return plan, {}, 0
    before, after = [
        estimate_tokens(write_json([value for value in each if type(value) in _NAMEABLE]))
        for each in (values, [*named, namer.definitions])
    ]
    return plan, namer.definitions, before - after


def _changed(plan: Any, change: _Change) -> Any:
    """Pass each value that may be named through `change`, always in the same order."""
    kind = type(plan)
    if kind is dict:
        return {
            key: item if key in OWN_KEYS and type(item) is str else _changed(item, change)
            for key, item in plan.items()
        }
    if kind is list:
        return [_changed(item, change) for item in plan]
    if kind is Json:
        return Json(*change([plan.value]))
    if kind is Grid:
        shared = plan.shared and dict(
            zip(plan.shared, change([*plan.shared.values()]), strict=True)
        )
        return plan._replace(columns=_changed_columns(plan.columns, change), shared=shared)
    return change([plan])[0] if kind is str else plan


def _changed_columns(columns: Sequence[Column], change: _Change) -> tuple[Column, ...]:
    result = []
    for column in columns:
        if column.group:
            column = column._replace(group=_changed_columns(column.group, change))
        elif not (column.stays or _NAMEABLE.isdisjoint(map(type, column.values))):
            column = column._replace(values=change(column.values))
        result.append(column)
    return tuple(result)


class _Namer:
    def __init__(self, census: Census, sigil: str) -> None:
        self.census = census
        self.sigil = sigil
        self.definitions: dict[str, Any] = {}
        self.names: dict[int | str, str] = {}  # By a container's place, or by a prefix.
        self.may_use_names: dict[int, bool] = {}  # For each container that gets a name.
        self.prefixes = choose_prefixes(self.choose_containers())
        self.holds_a_name: list[bool] = []
        changes: list[bool] = []
        for at, (node, inner) in enumerate(zip(census.nodes, census.members, strict=True)):
            self.holds_a_name.append(holds := any(map(changes.__getitem__, inner)))
            is_named = node in self.prefixes if type(node) is str else at in self.may_use_names
            changes.append(holds or is_named)

    def choose_containers(self) -> dict[str, int]:
        """Choose from the outside in, and return how often each string is then written."""
        nodes, members = self.census.nodes, self.census.members
        whole, again = self.census.own_costs[:], self.census.own_costs[:]
        for at, inner in enumerate(members):
            for member in inner:
                whole[at] += whole[member]
                again[at] += min(again[member], 2 * costs.NAME)  # It could be named instead.
        outside, inside = [0] * (len(nodes) - 1) + [1], [0] * len(nodes)  # Of any definition.
        strings = {}
        for at in reversed(range(len(nodes))):
            uses = outside[at] + inside[at]
            if type(nodes[at]) is str:
                if uses:
                    strings[nodes[at]] = uses
                continue
            down = outside[at], inside[at]
            if uses > 1 and again[at] >= costs.SHORTEST_NAMED + 1:
                definition = costs.DEFINITION + (whole[at] if inside[at] else again[at])
                if uses * (again[at] - costs.NAME) - definition >= costs.SLIGHT:
                    self.may_use_names[at] = not inside[at]
                    down = 0, not inside[at]
            for member in members[at]:
                outside[member] += down[0]
                inside[member] += down[1]
        return strings

    def value(self, value: Any) -> Any:
        if type(value) is str:
            prefix = self.prefixes.get(value)
            return self.name(prefix, lambda: prefix) + value[len(prefix) :] if prefix else value
        at = self.census.places.get(id(value))
        if at in self.may_use_names:
            return self.name(at, lambda: self.opened(value, self.may_use_names[at]))
        return self.opened(value, True)

    def opened(self, value: Any, with_names: bool) -> Any:
        at = self.census.places.get(id(value))
        if not with_names or at is None or not self.holds_a_name[at]:
            return value
        if type(value) is list:
            return [self.value(item) if type(item) in _NAMEABLE else item for item in value]
        return {
            key: item if key in OWN_KEYS and type(item) is str else self.value(item)
            for key, item in value.items()
        }

    def name(self, key: Any, define: Callable[[], Any]) -> str:
        """Number a name at its first use, after the names that it uses itself."""
        if key not in self.names:
            definition = define()
            self.names[key] = f"{self.sigil}{len(self.names) + 1}"
            self.definitions[self.names[key]] = definition
        return self.names[key]
