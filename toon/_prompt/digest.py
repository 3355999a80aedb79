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

_ODD_SHARE = 0.6  # Of the room. More odd records wait until the other facts have had their turn.
_DEEPEST = 12  # Steps.
_DULL = 3.5  # The depth beyond which a value that all records share is not worth a look.
_CHARACTERS = 120  # So many put a clause as far back as one level of depth does.
_LAST_RANK = 4.5  # What comes after this is worth less than one more record on the page.
_MISSES = 8  # Clauses that do not fit, after which the line counts as full.


class _Clause(NamedTuple):
    rank: float  # The lowest comes first.
    text: str
    is_odd: bool = False
    is_shared: bool = False  # It goes into the one list of what all records have.
    story: Any = None  # Clauses with the same story tell of the same records.


def digest(head: str, facts: Facts, room: int, count: Callable[[str], int]) -> str:
    """Return one line within `room` tokens, or "" if no fact fits."""
    clauses = _ranked([*_clauses(facts, (), facts.count, 0, True)])
    chosen: list[_Clause] = []
    used = count(f"# {head}: same in all:\n")
    for left_for_odd in (_ODD_SHARE * room if room > 100 else room, room):
        misses = 0
        for clause in [clause for clause in clauses if clause not in chosen]:
            if misses == _MISSES:
                break
            if clause.is_odd and left_for_odd <= 0:
                continue
            if used + (cost := count(f" {clause.text};")) > room:
                misses += 1
                continue
            chosen.append(clause)
            used += cost
            left_for_odd -= cost * clause.is_odd
    while chosen and count(f"# {_line(head, chosen)}\n") > room:
        chosen.pop()
    return _line(head, chosen) if chosen else ""


def _line(head: str, clauses: list[_Clause]) -> str:
    texts = [clause.text for clause in clauses if not clause.is_shared]
    if shared := [clause.text for clause in clauses if clause.is_shared]:
        texts.append(f"same in all: {', '.join(shared)}")
    return f"{head}: {'; '.join(texts)}"


def _ranked(clauses: list[_Clause]) -> list[_Clause]:
    """A record that is odd in many fields, as one by another user is, must leave room for more."""
    told: Counter[Any] = Counter()
    ranked = []
    for clause in sorted(clauses, key=lambda clause: clause.rank):
        delay = told[clause.story] * (1.5 if clause.is_odd else 0.25)
        told[clause.story] += clause.story is not None
        if clause.rank + delay <= _LAST_RANK:
            ranked.append(clause._replace(rank=clause.rank + delay))
    return sorted(ranked, key=lambda clause: clause.rank)


def _clauses(
    facts: Facts, steps: Steps, among: int, depth: float, is_in_all: bool
) -> Iterator[_Clause]:
    """Yield what can be said of a field that `among` objects could have had, and of those in it.

    A key is the deeper the more keys stand beside it, so a mere wrapper adds no depth.
    """
    if facts.is_all_the_same() and len(facts.waiting) >= among:
        if depth > _DULL:
            return
        depth += type(facts.waiting[0]) in (dict, list, tuple)
    is_in_all = is_in_all and facts.count + len(facts.waiting) >= among
    if is_in_all and (only := facts.only_value()):
        if steps and "…" not in (text := spell_value(only[0])):
            rank = 1.75 if only[0] in EMPTIES else 0.25 if type(only[0]) is str else 1
            text = f"{format_path(steps)} {text}"
            yield _Clause(depth + rank + 3 * len(text) / _CHARACTERS, text, is_shared=True)
        return
    if phrases := phrases_for(facts.settled(), among):
        yield _of_phrases(format_path(steps), phrases, max(among, facts.count), depth)
    if len(steps) == _DEEPEST or (facts.count < among and facts.count <= 2):
        return
    objects, arrays = facts.types.counts["object"], facts.types.counts["array"]
    is_in_all = is_in_all and facts.count in (objects, arrays)
    for key, field in facts.fields.items():
        if key is EVERY:
            yield from _clauses(field, (*steps, key), 0, depth + 1, is_in_all and not facts.empty)
        else:
            below = depth + log2(len(facts.fields)) / 3
            yield from _clauses(field, (*steps, key), objects, below, is_in_all)
    if facts.elements:
        below = depth + 0.5 * (facts.sizes.ends[-1].value > 1)
        yield from _clauses(
            facts.elements, (*steps, EVERY), 0, below, is_in_all and not facts.empty
        )


def _of_phrases(name: str, phrases: list[Phrase], total: int, depth: float) -> _Clause:
    text = " ".join(filter(None, [name, ", ".join(phrase.text for phrase in phrases)]))
    rank = depth + len(text) / _CHARACTERS
    if odd := [phrase for phrase in phrases if phrase.odd]:
        oddest = min(odd, key=lambda phrase: phrase.odd)
        return _Clause(rank - 2 * log10(total / oddest.odd), text, True, story=oddest.story)
    best = min(phrases, key=lambda phrase: phrase.rank)
    return _Clause(rank + best.rank, text, story=best.story)
