"""The digest: exact facts about all the records of a run, the likeliest faults first."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from toon._estimate import estimate_tokens
from toon._prompt.facts.clauses import Clause, clause_for
from toon._prompt.facts.phrases import FEW, spell
from toon._prompt.select import Column
from toon._prompt.words import Role, role_of

_DEEPEST = 10  # Steps.
_WIDEST = 64  # Columns of positional rows.
_RETOLD = 1.5  # What a clause loses for each before it that tells of the same records.
_LEAST_WORTH, _STANDS_OUT = 1.0, 3.4
_FOR_A_NAME = 16  # Tokens.
_MOST_NAMED = 3  # Records in one clause.
_MISSES = 6  # Clauses that do not fit, after which the line counts as full.
_UNSAID = "etc."


def clauses_of(facts: Column, column_names: Sequence[str]) -> list[Clause]:
    """Return what is worth saying of some records, the most important first."""
    positions = facts.by_position(_WIDEST)
    found, waiting = [], positions[::-1] or [facts]
    while waiting:
        column = waiting.pop()
        values, name = column.values, None
        if (
            len(values) == column.among > 1
            and values[0] == values[-1]
            and values.count(values[0]) == len(values)
        ):
            continue  # Nothing in here tells one record from another.
        if column_names and column in positions:
            name = spell(column_names[positions.index(column)], None)
        if clause := clause_for(column, len(facts.values), name):
            found.append(clause)
        if len(column.steps) < _DEEPEST:
            waiting += reversed(column.children.values())
    told: Counter[Any] = Counter()
    ranked = []
    for clause in sorted(found, key=lambda clause: -clause.worth):
        # A record that is odd in many fields must leave room for others.
        story = _story(clause)
        ranked.append(clause._replace(worth=clause.worth - _RETOLD * told[story]))
        told[story] += 1
    return sorted(ranked, key=lambda clause: -clause.worth)


def _story(clause: Clause) -> Any:
    """Clauses with the same story tell of the same records, or divide them alike."""
    counts = tuple(sorted(clause.column.counts.values()))
    if len(counts) > FEW and counts[-1] > 1:
        return counts
    if clause.odd_records:
        return clause.odd_records[-1]
    if role_of(clause.column.key) is Role.TIME:
        return Role.TIME
    places = frozenset(part for part in clause.parts if type(part) is int)
    return places or counts or clause.column


def tokens_for_faults(clauses: list[Clause]) -> int:
    """Guess what it takes to tell of the records that stand out."""
    striking = [each for each in clauses if each.worth >= _STANDS_OUT]
    text = " ".join(f"{part}" for each in striking for part in each.parts)
    return estimate_tokens(text) + _FOR_A_NAME * len(striking)


def digest(
    head: str,
    clauses: list[Clause],
    room: int,
    count: Callable[[str], int],
    place: Callable[[int, bool], str],
) -> str:
    """Return one line within `room` tokens, or "" if no fact fits.

    `place` spells where a record is, and is told whether to name it too.
    """
    texts: list[str] = []
    named: set[int] = set()
    used, misses = count(f"# {head}: {_UNSAID}\n"), 0
    for clause in [clause for clause in clauses if clause.worth >= _LEAST_WORTH]:
        is_a_state = clause.is_bad or role_of(clause.column.key) is Role.STATE
        is_named = clause.worth >= _STANDS_OUT and (is_a_state or len(clause.odd_records) == 1)
        for names in ({*clause.odd_records[:_MOST_NAMED]} - named if is_named else set(), set()):
            text = "".join(place(p, p in names) if type(p) is int else f"{p}" for p in clause.parts)
            if used + (cost := count(f" {text};")) <= room:
                texts.append(text)
                named |= names
                used += cost
                break
        else:
            if (misses := misses + 1) == _MISSES:
                break
    return (
        f"{head}: {'; '.join([*texts, _UNSAID] if len(texts) < len(clauses) else texts)}"
        if texts
        else ""
    )
