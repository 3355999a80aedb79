"""The digest: exact facts about all the records of a run, in as many words as there is room for.

Each field gets at most one clause. Its rank depends on counts and on the shape of the data, and
never on what a name or a value means.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from math import log2, log10
from typing import Any, NamedTuple

from toon._paths import EVERY, Steps, format_path
from toon._prompt.facts import EMPTIES, Facts
from toon._prompt.phrases import Phrase, phrases_for, spell_value

_ODD_SHARE = 0.55  # Of the room. Further odd records take their turn among the other facts.
_DEEPEST = 12  # Steps.
_DULL = 3.5  # The depth beyond which only an odd value is worth a look.
_CHARACTERS = 240  # So many put a clause as far back as one level of depth does.
_LAST_ODD = 1.5  # The last rank of an odd record that comes before the other facts.
_LAST = 4.5  # What comes after this is worth less than one more record on the page.
_SMALL_ROOM = 60  # Tokens.
_UNSAID = "other fields not described"
_MISSES = 8  # Clauses that do not fit, after which the line counts as full.


class _Clause(NamedTuple):
    rank: float  # The lowest comes first.
    text: str
    oddness: float = 0  # How much further forward it goes while odd records have the first turn.
    is_shared: bool = False  # It goes into the one list of what all records have.
    story: Any = None  # Clauses with the same story tell of the same records.


def digest(head: str, facts: Facts, room: int, count: Callable[[str], int]) -> str:
    """Return one line within `room` tokens, or "" if no fact fits."""
    found = [*_clauses(facts, (), facts.count, facts.count, 0, True)]
    chosen: list[_Clause] = []

    def line() -> str:
        texts = [clause.text for clause in chosen if not clause.is_shared]
        if shared := [clause.text for clause in chosen if clause.is_shared]:
            texts.append(f"same in all: {', '.join(shared)}")
        if len(chosen) < len(found):
            texts.append(_UNSAID if room > _SMALL_ROOM else "etc.")
        return f"{head}: {'; '.join(texts)}"

    used = count(f"# {line()}{' same in all:' * any(each.is_shared for each in found)}\n")
    odd = [each._replace(rank=each.rank - each.oddness) for each in found if each.oddness]
    for clauses, share in (
        (_ranked(odd, 1.5, _LAST_ODD), _ODD_SHARE if room > _SMALL_ROOM else 1),
        (_ranked(found, 0.25, _LAST), 1),
    ):
        misses, told = 0, {clause.text for clause in chosen}
        for clause in [clause for clause in clauses if clause.text not in told]:
            if used + (cost := count(f" {clause.text};")) <= (share * room if chosen else room):
                chosen.append(clause)
                used += cost
            elif (misses := misses + 1) == _MISSES:
                break
    while chosen and count(f"# {line()}\n") > room:
        chosen.pop()
    return line() if chosen else ""


def _ranked(clauses: list[_Clause], delay: float, last: float) -> list[_Clause]:
    """A record that is odd in many fields, as one by another user is, must leave room for more."""
    told: Counter[Any] = Counter()
    ranked = []
    for clause in sorted(clauses, key=lambda clause: clause.rank):
        if (rank := clause.rank + delay * told[clause.story]) <= last:
            ranked.append(clause._replace(rank=rank))
        told[clause.story] += clause.story is not None
    return sorted(ranked, key=lambda clause: clause.rank)


def _clauses(
    facts: Facts, steps: Steps, among: int, records: int, depth: float, is_in_all: bool
) -> Iterator[_Clause]:
    """Yield what can be said of a field that `among` objects could have had, and of those in it.

    A key is the deeper the more keys stand beside and before it. A mere wrapper adds no depth.
    """
    count = facts.count + len(facts.waiting)
    if depth - _oddness(max(count, among), 1) > _LAST_ODD and depth > _DULL:
        return  # Even one odd value would not bring it forward enough.
    if facts.is_all_the_same() and len(facts.waiting) >= among:
        if depth > _DULL:
            return
        depth += type(facts.waiting[0]) in (dict, list, tuple)
    is_in_all = is_in_all and count >= among
    if is_in_all and (only := facts.only_value()):
        if steps and "…" not in (text := spell_value(only[0])):
            rank = 1.75 if only[0] in EMPTIES else 0.25 if type(only[0]) is str else 1.5
            text = f"{format_path(steps)} {text}"
            yield _Clause(depth + rank + 6 * len(text) / _CHARACTERS, text, is_shared=True)
        return
    if phrases := phrases_for(facts.settled(), among):
        name, total = format_path(steps), max(among, facts.count)
        if EVERY in steps and total != records:  # The counts are of elements, not of records.
            name += f" (of {total})"
        yield _of_phrases(name, phrases, total, depth)
    if len(steps) == _DEEPEST or (facts.count < among and facts.count <= 2):
        return
    objects, arrays = facts.types.counts["object"], facts.types.counts["array"]
    is_in_all = is_in_all and facts.count in (objects, arrays)
    are_in_all = is_in_all and not facts.empty
    for at, (key, field) in enumerate(facts.fields.items()):
        if key is EVERY:
            yield from _clauses(field, (*steps, key), 0, records, depth + 1, are_in_all)
        else:
            below = depth + log2(len(facts.fields)) / 4 + at / len(facts.fields) / 2
            yield from _clauses(field, (*steps, key), objects, records, below, is_in_all)
    for at, column in facts.rows.fields.items() if facts.rows else ():
        yield from _clauses(column, (*steps, at), arrays, records, depth + 1, is_in_all)
    if facts.elements:
        below = depth + 0.5 * (facts.sizes.ends[-1].value > 1)
        yield from _clauses(facts.elements, (*steps, EVERY), 0, records, below, are_in_all)


def _oddness(total: int, odd: int) -> float:
    return 2 * log10(total / odd)


def _of_phrases(name: str, phrases: list[Phrase], total: int, depth: float) -> _Clause:
    text = " ".join(filter(None, [name, ", ".join(phrase.text for phrase in phrases)]))
    best = min(phrases, key=lambda phrase: phrase.odd or total + phrase.rank)
    rank = depth + len(text) / _CHARACTERS + min(phrase.rank for phrase in phrases)
    oddness = _oddness(total, best.odd) if best.odd else 0
    return _Clause(rank - oddness / 4, text, oddness * 3 / 4, story=best.story)
