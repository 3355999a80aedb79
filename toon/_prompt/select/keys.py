"""Which keys stay: `fields` and `exclude`, as they stand at one place in the data."""

from collections.abc import Callable, Iterable
from typing import Any

from toon._paths import Steps, first_step
from toon._prompt.select.names import array_lead, object_leads, past, without_root

_MOST_PLANS = 1000  # Objects whose keys are data would each add one.


class Keys:
    """The rests of the names that have come this far. `wanted` is None where all is."""

    def __init__(
        self,
        excluded: tuple[str, ...],
        begun: frozenset[str],
        wanted: tuple[str, ...] | None,
        family: "dict[Any, Keys]",
    ) -> None:
        self.excluded = excluded  # These start anew at every depth.
        self.begun = begun
        self.wanted = wanted
        self.family = family
        self.is_whole = wanted is None and not (excluded or begun)
        self.is_dropped = "" in begun
        self.plans: dict[tuple[str, ...], list[tuple[str, Keys]]] = {}

    @classmethod
    def excluding(cls, names: tuple[str, ...], steps: Steps) -> "Keys":
        """Start at `steps`, where a path has led. What it selects stays, whatever its name."""
        starts = [(without_root(name), steps) for name in names if without_root(name) != name]
        starts += [(name, steps[at:]) for name in names for at in range(len(steps))]
        begun = [rest for name, way in starts for rest in past(name, way) if rest]
        return cls(names, frozenset(begun), None, {})

    def wanting(self, rests: Iterable[str]) -> "Keys":
        return self.relative(self.begun, rests)

    def relative(self, begun: Iterable[str], rests: Iterable[str] | None) -> "Keys":
        wanted = None if rests is None else tuple(dict.fromkeys(rests))
        state = frozenset(begun), None if wanted and "" in wanted else wanted
        if state not in self.family:
            self.family[state] = Keys(self.excluded, *state, self.family)
        return self.family[state]

    def of_object(self, obj: dict[str, Any]) -> "list[tuple[str, Keys]]":
        """Return the keys that stay, in the order that was asked for, and how things go on."""
        if (plan := self.plans.get(shape := tuple(obj))) is not None:
            return plan
        starting = [name for name in self.excluded if type(first_step(name).to) is str]
        begun = _leads(obj, [*starting, *self.begun])
        wanted = dict.fromkeys(obj) if self.wanted is None else _leads(obj, self.wanted)
        plan = [(key, self.relative(begun.get(key, ()), rests)) for key, rests in wanted.items()]
        plan = [(key, below) for key, below in plan if not below.is_dropped]
        # Whether a dot is part of a key depends on the values too.
        if len(self.plans) < _MOST_PLANS and "." not in "".join(shape):
            self.plans[shape] = plan
        return plan

    def of_array(self, array: Any) -> "Callable[[Any], Keys | None]":
        """Return how things go on at each index, which is None for an unwanted element."""
        if self.is_whole:
            return lambda index: self
        starting = [name for name in self.excluded if type(first_step(name).to) is not str]
        begun = [array_lead(array, rest) for rest in (*starting, *self.begun)]
        wanted = [array_lead(array, rest) for rest in self.wanted or ()]

        def at(index: int | None) -> Keys | None:
            rests = [rest for place, rest in wanted if place in (None, index)]
            if wanted and not rests:
                return None
            dropping = [rest for place, rest in begun if place in (None, index)]
            return self.relative(dropping, rests or None)

        named = {index: at(index) for index, _ in (*begun, *wanted)}
        others = at(None)
        return lambda index: named.get(index, others)


def _leads(obj: dict[str, Any], rests: Iterable[str]) -> dict[str, Any]:
    leads: dict[str, list[str]] = {}
    for rest in rests:
        for key, after in object_leads(obj, rest):
            leads.setdefault(key, []).append(after)
    return leads
