"""Naming what a plan would write more than once.

A definition may use names, but theirs use none, so no value is more than two look-ups away.
"""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, TypeAlias, cast

from toon._packing import costs
from toon._packing.census import OWN_KEYS, Census
from toon._packing.plan import Grid, Json, leaves
from toon._packing.prefixes import choose_prefixes

_Change: TypeAlias = Callable[[Sequence[Any]], Sequence[Any]]
_NESTED = frozenset({dict, list})
_NAMEABLE = _NESTED | {str}


def with_names(plan: Any, sigil: str) -> tuple[Any, dict[str, Any], float]:
    """Return the plan with names in it, their definitions, and the tokens that they save."""
    values: list[Any] = []

    def collect(some: Sequence[Any]) -> Sequence[Any]:
        values.extend(some)
        return some

    _changed(plan, collect)
    census = Census(values)
    may_use_names, strings, by_containers = _choose_containers(census)
    prefixes, by_prefixes = choose_prefixes(strings)
    if not (may_use_names or prefixes):
        return plan, {}, 0
    namer = _Namer(may_use_names, prefixes, sigil)
    named = iter(namer.opened(census.root))
    plan = _changed(plan, lambda some: [*islice(named, len(some))])
    return plan, namer.definitions, by_containers + by_prefixes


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
        for column in leaves(plan.columns):  # In place, since a tree has a column for each node.
            if not (column.stays or _NAMEABLE.isdisjoint(map(type, column.values))):
                cast(list[Any], column.values)[:] = change(column.values)
        return plan._replace(shared=shared)
    return change([plan])[0] if kind is str else plan


def _choose_containers(census: Census) -> tuple[dict[int, bool], dict[str, int], float]:
    """Choose the containers to name, from the outside in.

    Return whether each one's definition may use names, by its id; how often each long string
    is then written; and the tokens saved.
    """
    nodes, members = census.nodes, census.members
    whole, again = census.own_costs[:], census.own_costs[:]
    for at, inner in enumerate(members):
        for member in inner:
            whole[at] += whole[member]
            again[at] += min(again[member], 2 * costs.NAME)  # It could be named instead.
    outside, inside = census.outer_uses[:], [0] * len(nodes)  # Of any definition.
    may_use_names, strings, saved = {}, dict.fromkeys(census.lone_strings, 1), 0.0
    for at in reversed(range(len(nodes))):
        uses = outside[at] + inside[at]
        if type(nodes[at]) is str:
            if uses:
                strings[nodes[at]] = uses
            continue
        down = outside[at], inside[at]
        if uses > 1 and again[at] >= costs.SHORTEST_NAMED + 1:
            definition = costs.DEFINITION + (whole[at] if inside[at] else again[at])
            if (saving := uses * (again[at] - costs.NAME) - definition) >= costs.SLIGHT:
                may_use_names[id(nodes[at])] = not inside[at]
                down = 0, not inside[at]
                saved += saving
        for member in members[at]:
            outside[member] += down[0]
            inside[member] += down[1]
    return may_use_names, strings, saved


class _Namer:
    """Puts the chosen names in place, and numbers each at its first use."""

    def __init__(
        self, may_use_names: dict[int, bool], prefixes: dict[str, str], sigil: str
    ) -> None:
        self.may_use_names = may_use_names
        self.prefixes = prefixes
        self.sigil = sigil
        self.definitions: dict[str, Any] = {}
        self.names: dict[int | str, str] = {}  # By a container's id, or by a prefix.

    def value(self, value: Any) -> Any:
        if type(value) is str:
            prefix = self.prefixes[value]
            return (self.names.get(prefix) or self.define(prefix, prefix)) + value[len(prefix) :]
        if (key := id(value)) not in self.may_use_names:
            return self.opened(value)
        return self.names.get(key) or self.define(
            key, self.opened(value) if self.may_use_names[key] else value
        )

    def opened(self, container: Any) -> Any:
        """Copy a container, with names for its members."""
        copy, prefixes = container.copy(), self.prefixes
        for key, item in container.items() if type(container) is dict else enumerate(container):
            kind = type(item)
            if (item in prefixes and key not in OWN_KEYS) if kind is str else kind in _NESTED:
                copy[key] = self.value(item)
        return copy

    def define(self, key: int | str, definition: Any) -> str:
        name = self.names[key] = f"{self.sigil}{len(self.names) + 1}"
        self.definitions[name] = definition
        return name
