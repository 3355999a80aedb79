"""Finding what repeats in plain data, and what each value costs if repeats are named."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypeAlias

from toon import _native
from toon._estimate import estimate_tokens
from toon._packing import costs
from toon._syntax import CONTAINERS

LONG = 12  # Characters. A shorter string is never named.
OWN_KEYS = frozenset({"id", "Id", "ID", "_id", "uid", "uuid", "name", "Name", "title"})

_Survey: TypeAlias = tuple[Any, list[Any], list[list[int]], list[float], list[int], list[str]]


class Own(str):
    """A record's own id or name, which stays in place."""


class Census:
    """The containers and long strings that occur more than once in a container.

    In `root`, equal containers are the same object, and arrays are lists. `nodes` has each
    repeat after its members. For each node, `members` has their places in `nodes`, `own_costs`
    what it costs apart from them, and `outer_uses` how often it stands in no other node.
    `lone_strings` are the long strings that occur once.
    """

    def __init__(self, container: Any) -> None:
        self.root, self.nodes, self.members, self.own_costs, self.outer_uses, self.lone_strings = (
            _native.survey(container, OWN_KEYS) or _survey(container)
        )

    @cached_property
    def prices(self) -> dict[str | int, tuple[float, float]]:
        """By string or by id, the average cost of one use: at best, and with itself spelled out."""
        uses, parents = self.outer_uses[:], self.outer_uses[:]
        for at in reversed(range(len(uses))):
            for member in self.members[at]:
                uses[member] += uses[at]
                parents[member] += 1
        prices: dict[str | int, tuple[float, float]] = {}
        best, in_definition = self.own_costs[:], self.own_costs[:]
        for at, node in enumerate(self.nodes):
            spelled = defined = self.own_costs[at]
            for member in self.members[at]:
                spelled += best[member]
                defined += in_definition[member]
            definition = defined + costs.DEFINITION
            best[at] = min(spelled, costs.NAME + definition / uses[at])
            in_definition[at] = min(defined, costs.NAME + definition / parents[at])
            prices[node if type(node) is str else id(node)] = best[at], spelled
        return prices

    @cached_property
    def discounts(self) -> dict[str | int, float]:
        """By id, what a name saves on each use of a container, and opening it up would lose."""
        return {key: spelled - best for key, (best, spelled) in self.prices.items()}

    def price(self, value: Any) -> tuple[float, float]:
        """Return both prices of a scalar, or of a container that repeats."""
        if found := self.prices.get(value if type(value) is str else id(value)):
            return found
        cost = _scalar_cost(value)
        return cost, cost

    def discount(self, containers: Iterable[Any]) -> float:
        return sum(filter(None, map(self.discounts.get, map(id, containers))))


def _survey(container: Any) -> _Survey:
    values, parts = _distinct_values(container)
    uses, outer_uses = [0] * (len(values) - 1) + [1], [0] * len(values)
    for at in reversed(range(len(values))):
        for key, member in parts[at]:
            if _is_node(key, values[member]):
                uses[member] += uses[at]
                outer_uses[member] += uses[at] == 1
    repeats = [at for at, times in enumerate(uses) if times > 1]
    places = {at: place for place, at in enumerate(repeats)}
    members, own_costs = [], []
    for at in repeats:
        inner, cost = [], _scalar_cost(values[at]) if type(values[at]) is str else 1.0
        for key, member in parts[at]:
            cost += 1 if key is None else _scalar_cost(key) + costs.MEMBER
            if _is_node(key, values[member]):
                inner.append(places[member])
            else:
                cost += _scalar_cost(values[member])
        members.append(inner)
        own_costs.append(cost)
    nodes, outer_uses = [values[at] for at in repeats], [outer_uses[at] for at in repeats]
    lone = [value for at, value in enumerate(values) if uses[at] == 1 and type(value) is str]
    return values[-1], nodes, members, own_costs, outer_uses, lone


def _distinct_values(container: Any) -> tuple[list[Any], list[tuple[tuple[Any, int], ...]]]:
    """List each distinct value after its members, and for each, their keys and places."""
    values: list[Any] = []
    parts: list[tuple[tuple[Any, int], ...]] = []
    places: dict[Any, int] = {}

    def visit(value: Any) -> int:
        inner: tuple[tuple[Any, int], ...] = ()
        if type(value) is dict:
            inner = tuple([(key, visit(item)) for key, item in value.items()])
            value = {key: first_equal(value[key], at) for key, at in inner}
        elif type(value) in CONTAINERS:
            inner = tuple([(None, visit(item)) for item in value])
            value = [first_equal(item, at) for item, (_, at) in zip(value, inner, strict=True)]
        signature = type(value), inner if type(value) in CONTAINERS else value
        place = places.setdefault(signature, len(values))
        if place == len(values):
            values.append(value)
            parts.append(inner)
        return place

    def first_equal(item: Any, at: int) -> Any:
        return values[at] if type(item) in CONTAINERS else item

    visit(container)
    return values, parts


def _is_node(key: str | None, value: Any) -> bool:
    if type(value) is str:
        return len(value) >= LONG and key not in OWN_KEYS
    return type(value) in CONTAINERS


def _scalar_cost(value: Any) -> float:
    if isinstance(value, str):
        return float(estimate_tokens(str(value)))
    if type(value) is int:
        return float((len(str(abs(value))) + 2) // 3 if -(2**63) <= value < 2**63 else 7)
    return 1.0 if value is None or type(value) is bool else 4.0
