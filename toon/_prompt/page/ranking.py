"""The order in which a listing takes the fields of some records: by worth for their tokens."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from toon._estimate import estimate_tokens
from toon._paths import EVERY
from toon._prompt.page.worth import level_of, role_in, worth_of
from toon._prompt.select import ARRAYS, Column, Run
from toon._prompt.words import Role

_DEEPEST = 10  # Steps. What is deeper is one value.
_SAMPLE = 24  # Values by which a field is judged.
_COST = 0.42  # To divide by all of a field's tokens would pick only flags.
_AGAIN = 0.85  # For each better field of the same role.
_CHEAP_SHARED = 4  # So many shared values cost less than any one column.
_CLAIMS = {Role.NAME: 2.0, Role.MESSAGE: 1.6, Role.ID: 1.0, Role.OTHER: 0.5, Role.NOISE: 0.5}
_MANY, _REMOTE = 100, 0.15
_HOLDERS = frozenset({dict, *ARRAYS, type(None)})


@dataclass(slots=True)
class Ranked:
    column: Column
    role: Role
    is_shared: bool
    tokens: float  # For each row.
    worth: float  # For those tokens.
    is_identity: bool = False  # It tells best which record is which.


def leaves_of(column: Column) -> Iterator[Column]:
    """Yield the columns that are shown whole or not at all. An array of plain values is one."""
    children = column.children if len(column.steps) < _DEEPEST else {}
    if children and column.steps and not column.kinds <= _HOLDERS:
        others = sum(type(value) not in _HOLDERS for value in column.values)
        children = children if 2 * others < len(column.values) else {}
    found = [leaf for child in children.values() for leaf in leaves_of(child)]
    is_one_value = not found or found == [children.get(EVERY)]
    yield from [column] if is_one_value else found


def is_shared(column: Column, records: int) -> bool:
    """Tell whether every record has the column's one value, and nothing else in its place."""
    if records < 3 or not column.steps or len(column.values) < records or not column.is_uniform:
        return False
    while (above := column.parent) and len(column.values) == column.among:
        if len(above.kinds) > 1 or not all(above.values):
            return False
        column = above
    return above is None


def ranked(
    leaves: list[Column], records: int, shares: Callable[[Column], bool], is_envelope: bool
) -> list[Ranked]:
    """Return the fields, the most worth showing first."""
    levels: dict[Column | None, float] = {}

    def level(holder: Column | None) -> float:
        if holder not in levels:
            levels[holder] = (
                level_of(holder) * level(holder.parent) if holder and holder.steps else 1
            )
        return levels[holder]

    found = []
    for column in leaves:
        if len(leaves) > _MANY and level(column.parent) < _REMOTE:  # It is not worth a look.
            found.append(Ranked(column, Role.OTHER, False, 8, level(column.parent) / 20))
            continue
        sample = column.values[:: len(column.values) // _SAMPLE + 1]
        role, shared = role_in(column, sample), shares(column)
        is_about_paging = is_envelope and role in (Role.PAGING, Role.AMOUNT)
        worth = 1 if is_about_paging else worth_of(column, role, sample, records, shared)
        tokens = _tokens(sample[: 1 if shared else 4])
        if EVERY in column.steps:  # In a cell, the keys of inner objects are written each time.
            tokens += 3 * max(0, len(column.steps) - column.steps.index(EVERY) - 2)
            tokens *= min(5, max(1, len(column.values) / records))
        if shared or records == 1:  # It is said once, and its name is much of its cost.
            tokens = (tokens + 2 + 2 * len(column.steps)) / min(records, 20)
        worth *= level(column.parent) / tokens**_COST
        found.append(Ranked(column, role, shared, tokens, worth))
    identity = max(found, key=lambda each: _claim_to_identity(each, records))
    if _claim_to_identity(identity, records):
        identity.is_identity = True
        identity.worth = max(identity.worth, 1)
    return _varied(found)


def _tokens(sample: Sequence[Any]) -> float:
    """Guess what a value takes, once it is cut."""
    return 1 + estimate_tokens(" ".join([_start_of(value, 3) for value in sample])) / len(sample)


def _start_of(value: Any, levels: int) -> str:
    """repr would go to any depth, and overflow a small stack."""
    if type(value) not in (dict, *ARRAYS):
        return "" if type(value) is Run else f"{value}"[:80]
    members = islice(value, 9 if type(value) is dict else 5) if levels else ()
    return f"{[_start_of(member, levels - 1) for member in members]}"[:80]


def _claim_to_identity(field: Ranked, records: int) -> float:
    """Where no name says what tells the records apart, any text may that does."""
    column, sample = field.column, field.column.values[:_SAMPLE]
    if len(column.values) != records or not column.kinds <= {str, int, type(None)}:
        return 0
    is_near = len(column.steps) <= 2 and EVERY not in column.steps
    is_one_name = field.role is Role.NAME and [*column.owners[:_SAMPLE]] == [*range(len(sample))]
    if not (is_near or is_one_name) or len({*sample}) <= 0.7 * len(sample):
        return 0
    if 0 < len(column.counts) < records / 2:
        return 0
    weight = _CLAIMS.get(field.role, 0) if str in column.kinds or field.role is Role.ID else 0
    return weight * field.worth * field.tokens**_COST  # type: ignore[no-any-return]


def _varied(found: list[Ranked]) -> list[Ranked]:
    """A listing needs one time and not five, and no field that repeats another."""
    seen: set[Any] = set()
    for each in sorted(found, key=lambda f: (not f.is_identity, len(f.column.steps), -f.worth)):
        values, is_flat = each.column.values, each.column.is_flat
        is_chance = bool in each.column.kinds or (
            each.role is Role.AMOUNT and len(each.column.counts) in range(1, 6)
        )
        if is_flat and len(values) > 1 and not (is_chance or each.is_shared):
            each.worth /= 10 if (sample := (*values[:: len(values) // 64 + 1],)) in seen else 1
            seen.add(sample)
    taken: Counter[Any] = Counter()
    cheap = 0
    for each in sorted(found, key=lambda each: -each.worth):
        each.worth *= _AGAIN ** min(taken[kind := (each.role, each.is_shared)], 8)
        taken[kind] += 1
        if each.is_shared and each.worth > 0.04 and each.tokens < 1 and cheap < _CHEAP_SHARED:
            each.worth = max(each.worth, 0.4 * _AGAIN**cheap)
            cheap += 1
    return sorted(found, key=lambda each: -each.worth)
