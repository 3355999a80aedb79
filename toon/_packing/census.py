"""Finding what repeats in plain data, and what each value costs if repeats are named."""

from functools import cached_property
from itertools import count
from typing import Any

from toon import _native
from toon._estimate import estimate_tokens
from toon._packing import costs

LONG = 12  # Characters. A shorter string is never named.
OWN_KEYS = frozenset({"id", "Id", "ID", "_id", "uid", "uuid", "name", "Name", "title"})


class Own(str):
    """A record's own id or name, which stays in place."""


class Census:
    """The distinct containers and long strings of a value, each after its members.

    In `root`, values that are equal and of one type are the same object. `members` has the
    places in `nodes` of each one's members, and `own_costs` what it costs apart from those.
    """

    def __init__(self, value: Any) -> None:
        self.root, self.nodes, self.members, self.own_costs = _native.survey(
            value, OWN_KEYS
        ) or _survey(value)
        self.places = dict(zip(map(id, self.nodes), count()))

    @cached_property
    def prices(self) -> tuple[list[float], list[float]]:
        """For each node, the average cost of one use: at best, and with itself spelled out."""
        members, size = self.members, len(self.nodes)
        uses, parents = [0] * (size - 1) + [1], [0] * size
        for at in reversed(range(size)):
            for member in members[at]:
                uses[member] += uses[at]
                parents[member] += 1
        best, spelled, in_definition = self.own_costs[:], self.own_costs[:], self.own_costs[:]
        for at, inner in enumerate(members):
            if inner:
                best[at] = spelled[at] = spelled[at] + sum(map(best.__getitem__, inner))
                in_definition[at] += sum(map(in_definition.__getitem__, inner))
            if uses[at] > 1:
                definition = in_definition[at] + costs.DEFINITION
                best[at] = min(best[at], costs.NAME + definition / uses[at])
                in_definition[at] = min(in_definition[at], costs.NAME + definition / parents[at])
        return best, spelled

    def price(self, value: Any, spelled: bool = False) -> float:
        at = self.places.get(id(value))
        return _scalar_cost(value) if at is None else self.prices[spelled][at]

    def discount(self, value: Any) -> float:
        """Return what a name saves on each use of a container, and opening it up would lose."""
        best, spelled = self.prices
        at = self.places[id(value)]
        return spelled[at] - best[at]


def _survey(root: Any) -> tuple[Any, list[Any], list[list[int]], list[float]]:
    nodes: list[Any] = []
    members: list[list[int]] = []
    own_costs: list[float] = []
    known: dict[Any, tuple[Any, int, float]] = {}  # The value, its place or -1, and its own cost.

    def visit(value: Any) -> tuple[Any, int, float]:
        kind = type(value)
        if kind is dict or kind is list or kind is tuple:
            seen = [visit(item) for item in (value.values() if kind is dict else value)]
            items = [each[0] for each in seen]
            key: Any = tuple(value) if kind is dict else None, *map(id, items)
        else:
            key = kind, value
        if found := known.get(key):
            return found
        inner = []
        if kind is dict or kind is list or kind is tuple:
            value = dict(zip(value, items, strict=True)) if kind is dict else items
            cost = 1.0
            for name, (item, at, its_cost) in zip(key[0] or [None] * len(seen), seen, strict=True):
                cost += 1 if name is None else _scalar_cost(name) + costs.MEMBER
                if at < 0 or (name in OWN_KEYS and type(item) is str):
                    cost += its_cost
                else:
                    inner.append(at)
        else:
            cost = _scalar_cost(value)
            if kind is not str or len(value) < LONG:
                return known.setdefault(key, (value, -1, cost))
        nodes.append(value)
        members.append(inner)
        own_costs.append(cost)
        return known.setdefault(key, (value, len(nodes) - 1, cost))

    return visit(root)[0], nodes, members, own_costs


def _scalar_cost(value: Any) -> float:
    if isinstance(value, str):
        return float(estimate_tokens(str(value)))
    if type(value) is int:
        return float((len(str(abs(value))) + 2) // 3 if -(2**63) <= value < 2**63 else 7)
    return 1.0 if value is None or type(value) is bool else 4.0
