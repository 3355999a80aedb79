"""What a field is worth in a listing, by its name, its place and its values."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import Any

from toon._paths import EVERY
from toon._prompt.facts import role_by_type, tells_of_a_fault
from toon._prompt.select import Column
from toon._prompt.words import Role, role_of, words_in

_BY_ROLE = {
    Role.NAME: 1.0,
    Role.STATE: 0.85,
    Role.ID: 0.75,
    Role.MESSAGE: 0.6,
    Role.TIME: 0.6,
    Role.KIND: 0.6,
    Role.PERSON: 0.5,
    Role.AMOUNT: 0.45,
    Role.PAGING: 0.3,
    Role.OTHER: 0.22,
    Role.NOISE: 0.02,
}
_GO_BY_A_NAME = (Role.STATE, Role.KIND, Role.PERSON)  # As in `status.name` and `user.login`.
# What is left of a field's worth in an object: in any, in one that has a role, and in a section.
_LEVEL, _TELLING_LEVEL, _SECTION_LEVEL = 0.5, 0.85, 0.95
_EARLY = 1.4  # For one of the first three keys, if its name says nothing.
_SHARED = 0.6
_BESIDE_A_STATE = 2.0
_OTHER_TEXT = 1.7  # Text that has no telling name may still name a record, or sort it.

_IS_A_LINK = re.compile(r"[a-z]+://|arn:").match
_IS_A_HASH = re.compile(r"(?:\w+:)?[0-9a-f-]{24,}|(?=.*\d)(?=.*[A-Z])[a-zA-Z0-9+/=]{24,}").fullmatch
_IS_A_DATE = re.compile(r"\d{4}[-/]\d\d[-/]\d\d").match
_IS_RECENT = re.compile("(?i)last|updat|modif|edit").search


def role_in(column: Column, sample: Sequence[Any]) -> Role:
    """A field's values, or the object that it is in, may say more than its name."""
    role, holder = role_by_type(column), column.parent
    text = next((value for value in sample if type(value) is str and value), "")
    if _IS_A_DATE(text):
        return Role.TIME
    if _IS_A_LINK(text) or (role not in (Role.ID, Role.PAGING) and _IS_A_HASH(text)):
        return Role.NOISE
    if role in (Role.NAME, Role.MESSAGE) and column.is_flat and not text:
        return Role.OTHER
    above = role_of(holder.key) if holder else Role.OTHER
    if above is Role.NAME and words_in(column.key)[-1:] == ("text",):
        return Role.NAME
    is_a_member = holder and holder.steps[-1:] != (EVERY,)
    return above if role is Role.NAME and above in _GO_BY_A_NAME and is_a_member else role


def worth_of(
    column: Column, role: Role, sample: Sequence[Any], records: int, is_shared: bool
) -> float:
    """Return the worth of a field in the object that it is in."""
    if column.is_flat and EVERY not in column.steps and tells_of_a_fault(column):
        return 0.9  # However few records have it.
    worth = _by_name(column, role) * _presence(column, sample, records)
    if (
        role is Role.OTHER
        and column.parent
        and column.steps[-1] in islice(column.parent.children, 3)
    ):
        worth *= _EARLY
    if is_shared:
        return worth * _SHARED
    return worth * _by_values(column, role, sample)


def _by_name(column: Column, role: Role) -> float:
    """`name` is worth more than `schedulerName`, but `InstanceId` in an instance is just its id."""
    worth = _BY_ROLE[role]
    if role is Role.TIME:
        return worth * 1.1 if _IS_RECENT(column.key) else worth
    if role in _GO_BY_A_NAME and role_of(column.key) is Role.NAME:
        worth = _BY_ROLE[Role.STATE]
    holder = column.parent.key if column.parent else ""
    if role_of(holder) in (Role.PERSON, Role.KIND) and role_of(column.key) is not Role.NAME:
        worth /= 2  # Of an author, the name is enough.
    others = sum(word not in holder.lower() for word in words_in(column.key)[:-1])
    return worth * (0.5 if role is Role.ID else 0.75) ** min(others, 2)


def _presence(column: Column, sample: Sequence[Any], records: int) -> float:
    count = len(column.values)
    filled = len(sample) - sum(map(sample.count, (None, "", [], {})))
    presence: float = (min(1, count / records) * filled / len(sample)) ** 0.5
    if EVERY in column.steps:  # Rows in a cell have no room for a key that some of them lack.
        elements = column
        while elements.parent and elements.steps[-1] is not EVERY:
            elements = elements.parent
        presence *= (count / len(elements.values)) ** 2 * (1 if count < 1.5 * records else 0.6)
    return max(presence, 0.05)


def _by_values(column: Column, role: Role, sample: Sequence[Any]) -> float:
    variety = len({*sample}) / len(sample) if column.is_flat and len(sample) > 2 else 0.7
    if role is Role.ID and (column.steps[1:] or len(words_in(column.key)) > 1):
        return 0.5 + 1.1 * variety**4  # One that repeats is the id of something else.
    if role is Role.NAME:
        lists = [f"{step}" for step, after in pairwise(column.steps) if after is EVERY]
        is_of_a_part = lists and role_of(lists[-1]) not in (Role.NAME, Role.KIND, Role.PERSON)
        return (0.7 + 0.5 * variety) * (0.5 if is_of_a_part else 1)
    if role is Role.OTHER and str in column.kinds:
        return _OTHER_TEXT
    if role is not Role.AMOUNT:
        return 1
    # A number beside a state, as in `status.restarts` and `readyReplicas`.
    words = [word for step in column.steps for word in words_in(f"{step}")][:-1]
    return _BESIDE_A_STATE if Role.STATE in map(role_of, words) else 1


def level_of(holder: Column) -> float:
    """Return what is left of a field's worth for being in an object, which is not the record."""
    role = role_of(holder.key)
    if holder.steps[-1] in (EVERY, *holder.steps[:-1]):  # A tree goes as deep as there is room.
        return 1
    if role is Role.NOISE or words_in(holder.key)[-1:] in [("options",), ("settings",)]:
        return 0.1
    if _is_a_section(holder):
        return _SECTION_LEVEL
    return _TELLING_LEVEL if role in _GO_BY_A_NAME or role is Role.NAME else _LEVEL


def _is_a_section(holder: Column) -> bool:
    """Tell an object such as `metadata` or `attributes`, whose fields are the record's own."""
    above, inside = holder.parent, holder.children.get(EVERY, holder)
    assert above
    is_near = len(above.steps) < 2 or above.steps[-1] is EVERY
    if not is_near or len(above.children) > 6 or len(holder.values) < holder.among:
        return False
    is_one = len(inside.values) <= 1.2 * len(holder.values)
    return len(above.children) == 1 or (is_one and len(inside.children) >= len(above.children))
