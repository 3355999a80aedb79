"""Following a field's name into data: its one meaning in where, sort, fields and the others.

A name is a path that also passes through arrays unasked: `labels.name` is `labels[*].name`.
A `rest` is what is left of a name at some depth. It is "" once all of it has matched.
"""

from collections.abc import Iterable, Sequence
from itertools import islice, product, repeat
from operator import contains, itemgetter
from typing import Any, NamedTuple

from toon._paths import EVERY, Steps, first_step, glob_matches, is_glob
from toon._prompt.select.columns import ANY_ARRAYS, ARRAYS
from toon._values import Elements, Lazy, opened, settled

PATIENCE = 100_000  # Elements of an iterator, which may be endless, in which a field is sought.
# How a search for a field ends. It gains _DEEPER for each key that it passes.
_OPEN, _DEAD_END, _DEEPER, _FOUND = 0, 1, 2, 10_000


def object_leads(obj: dict[str, Any], rest: str) -> list[tuple[str, str]]:
    """Return the keys that a name goes on to, each with its rest."""
    step = first_step(rest)
    leads = [(key, step.rest) for key in step.keys_in(obj)]
    if step.rest and is_glob(rest):
        leads += [(key, "") for key in obj if "." in key and glob_matches(rest.lstrip("."), key)]
    spelled = [lead for lead in step.spelled if lead[0] in obj]
    if spelled and not any(_search(obj[key], below) >= _FOUND for key, below in leads):
        return spelled
    return leads


def array_lead(array: Any, rest: str) -> tuple[int | None, str]:
    """Return the index that a name goes on to, or None for every element, and its rest."""
    step = first_step(rest)
    if step.to is EVERY or (step.to == "*" and step.rest and in_any(array, step.rest) >= _FOUND):
        return None, step.rest
    index = step.position
    if index is None or (type(step.to) is str and in_any(array, rest) >= _FOUND):  # As for 2024.
        return None, rest
    return index + (sum(1 for _ in elements(array)) if index < 0 else 0), step.rest


def elements(array: Any, index: int | None = None, patience: int | None = None) -> Iterable[Any]:
    """Look at an array's elements, or at the one at `index`, without using them up."""
    items: Iterable[Any] = islice(array.ahead(), patience) if type(array) is Elements else array
    if index is None:
        return items
    return islice(items, index, index + 1) if index >= 0 else ()


def first_known(
    items: Any, rests: Sequence[str], patience: int | None, is_sure: bool
) -> str | None:
    """Return the first rest that an item has. Under nothing but nulls, no name is wrong."""
    unrefuted = None
    for how_far in dict.fromkeys([1, patience]):  # One rest must not use up an iterator in vain.
        for rest in rests:
            if (end := in_any(items, rest, how_far)) >= _FOUND:
                return rest
            if how_far == patience and end % _DEEPER == _OPEN and unrefuted is None:
                unrefuted = rest
    return None if is_sure else unrefuted


def in_any(items: Any, rest: str, patience: int | None = PATIENCE) -> int:
    """Return how the deepest search in any of the items ends."""
    if type(items) is list and len(items) > 99 and _none_has_the_key(items, rest):
        return _DEAD_END
    deepest = _OPEN
    for item in elements(items, None, patience):
        if (deepest := max(deepest, _search(item, rest))) >= _FOUND:
            break
    return deepest


def _none_has_the_key(items: list[Any], rest: str) -> bool:
    """Most names that are sought in vain are words in a condition, and this finds that quickly."""
    step = first_step(rest)
    if type(items[0]) is not dict or type(step.to) is not str or is_glob(rest):
        return False
    try:
        keys = [step.to, *dict(step.spelled)]
        return not any(any(map(contains, items, repeat(key))) for key in keys)
    except TypeError:
        return False


def _search(value: Any, rest: str) -> int:
    if not rest:
        return _FOUND
    outside = opened(value)
    if type(outside) is dict:
        ends = [_search(outside[key], after) for key, after in object_leads(outside, rest)]
        return _DEEPER + max(ends) if ends else _DEAD_END
    if type(outside) not in ANY_ARRAYS:
        return _OPEN if outside is None else _DEAD_END
    index, after = array_lead(outside, rest)
    items = outside if index is None else [*elements(outside, index)]
    return _DEAD_END if items == [] and [*elements(outside, 0)] else in_any(items, after)


def without_root(name: str) -> str:
    """`$` and `.` both stand for the value itself."""
    return "" if name in (".", "$") else name[1:] if name[:2] in ("$.", "$[") else name


def past(rest: str, steps: Steps) -> list[str]:
    """Return what may be left of a name that spells out the way through `steps`."""
    rests = [rest]
    for step in steps:
        rests = [after for each in rests for after in (_past(each, step) if each else [""])]
    return rests


def _past(rest: str, step: str | int) -> list[str]:
    if type(step) is str:
        return [after for _, after in object_leads({step: None}, rest)]
    own = first_step(rest)
    is_from_the_end = type(own.to) is int and own.to < 0 and step is not EVERY
    if own.to in (EVERY, step, str(step)) or (own.to == "*" and own.rest) or is_from_the_end:
        return [own.rest]
    return [] if type(own.to) is int else [rest]


def rests_at(name: str, way: Steps) -> list[str]:
    """Return what a name may mean at the end of a way: it starts there, or anywhere before."""
    if not (bare := without_root(name)):
        return [""]
    starts = [0] if first_step(bare).is_glob else range(len(way))
    spelled = [rest for at in starts for rest in past(bare, way[at:]) if rest]
    if way[-1:] == (EVERY,):  # At a record, whose index a name may spell as [*].
        if bare.endswith("[*]") and "" in past(bare, way):
            return [""]
        if first_step(bare).to is EVERY and spelled:
            return [*dict.fromkeys(spelled)]
    exact = [f"[{name!r}]"] if is_glob(name) else []  # Such a key wins over a glob.
    return [*dict.fromkeys([*exact, bare, name, *spelled])]


class Field(NamedTuple):
    """A name as it was given, and as it starts in each of some records."""

    name: str
    rest: str

    @property
    def steps(self) -> list[Any]:
        steps, rest = [], self.rest
        while rest and (step := first_step(rest)).to is not None:
            steps.append(step.to)
            rest = step.rest
        return steps

    def column(self, records: Sequence[Any]) -> Sequence[Any] | None:
        """Return each record's one value at once, if that takes only look-ups."""
        column, steps = records, self.steps
        if is_glob(self.rest) or (self.rest and not steps):
            return None
        try:
            for step in steps:
                if type(step) is str:
                    column = [*map(dict.get, column, repeat(step))]
                elif {*map(type, column)} <= {*ARRAYS}:
                    column = [*map(itemgetter(step), column)]
                else:
                    return None
        except (TypeError, LookupError):  # Something on the way is no object, or is not plain.
            return None
        kinds = {*map(type, column)}
        may_have_dots = len(steps) > 1 and type(None) in kinds
        return None if may_have_dots or not kinds.isdisjoint((*ARRAYS, Lazy)) else column

    def array_in(self, records: Sequence[Any]) -> Steps | None:
        """Return the keys to the first array whose elements it goes through, if there is one."""
        for value in records:
            steps: Steps = ()
            rest = self.rest
            while rest and (leads := _leads(value := opened(value), rest)):
                if (step := leads[0][0]) is None:
                    return steps
                steps, rest = (*steps, step), leads[0][1]
                value = value[step] if type(value) is dict else next(iter(elements(value, step)), 0)
        return None


def _leads(outside: Any, rest: str) -> Sequence[tuple[Any, str]]:
    if type(outside) is dict:
        return object_leads(outside, rest) if rest else ()
    return [array_lead(outside, rest)] if type(outside) in ANY_ARRAYS else ()


def spread(
    records: Sequence[Any], fields: Sequence[Field]
) -> tuple[Sequence[int], list[Sequence[Any]]]:
    """Return a table with a column for each field, and the index of each row's record.

    A record has a row for each element of an array, and fields in one array go through it together.
    An absent field is None. An empty array is [], and a field inside its elements is ().
    """
    columns: list[Any] = [field.column(records) for field in fields]
    if None not in columns:
        return range(len(records)), columns
    wanted = [(number, field.rest) for number, field in enumerate(fields)]
    rows = [(at, row) for at, record in enumerate(records) for row in _rows(record, wanted)]
    return [at for at, _ in rows], [[row.get(n) for _, row in rows] for n in range(len(fields))]


def _rows(value: Any, wanted: list[tuple[int, str]]) -> list[dict[int, Any]]:
    outside = opened(value)
    below: dict[Any, list[tuple[int, str]]] = {}
    for number, rest in wanted:
        for step, after in _leads(outside, rest):
            below.setdefault(step, []).append((number, after))
    is_array = type(outside) in ANY_ARRAYS
    own = {} if is_array else {number: settled(value) for number, rest in wanted if not rest}
    choices: dict[Any, list[dict[int, Any]]] = {}  # A row takes one from each of these lists.
    for step, group in below.items():
        items = elements(outside, step) if is_array else [outside[step]]
        found = [row for item in items for row in _rows(item, group)]
        if not found and step is None:
            found = [{number: () if rest else [] for number, rest in group}]
        choices.setdefault(tuple(dict(group)), []).extend(found or [{}])
    if len(choices) == 1 and not own:
        return choices.popitem()[1]
    return [
        own | {number: cell for part in parts for number, cell in part.items()}
        for parts in product(*choices.values())
    ]
