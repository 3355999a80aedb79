"""The digest: exact facts about all the records of a run, in as many words as there is room for."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from toon._prompt.facts import EMPTIES, End, Facts, Word
from toon._syntax import EVERY, NUMBER, Steps, format_path, write_json

# What a clause is about, in order of worth. The first three point at odd records.
_RARE_VALUE, _RARE_KEY, _OUTLIER, _RANGE, _COUNTS, _ABSENT, _CONSTANT = range(7)
_ODD_SHARE = 0.6  # Of the room. More odd records wait until the other facts have had their turn.
_FEW = 8  # Distinct values that are all listed.
_MOST_RARE = 12
_LONG = 40  # Characters of a value.
_DEEPEST = 8
_IS_BARE = re.compile(r"[^\W\d][\w./@+-]*|[\d][\w./:@+-]*").fullmatch


class Clause(NamedTuple):
    kind: int
    depth: int
    text: str
    odd: tuple[Any, ...] = ()  # The places of the odd records that it names.
    rarity: int = 0  # How many records are as odd in this field.


def digest(head: str, facts: Facts, room: int, count: Callable[[str], int]) -> str:
    """Return one line within `room` tokens, or "" if no fact fits."""
    odd, others = _ranked([*_clauses(facts, (), facts.count)])
    chosen: list[str] = []
    used = count(f"# {head}:\n")
    for clauses, share in ((odd, _ODD_SHARE if room > 100 else 1), (others, 1), (odd, 1)):
        misses = 0
        for clause in clauses:
            if clause.text in chosen or misses > _FEW:
                continue
            if used + (cost := count(f" {clause.text};")) <= share * room:
                chosen.append(clause.text)
                used += cost
            else:
                misses += 1
    while chosen and count(f"# {head}: {'; '.join(chosen)}\n") > room:
        chosen.pop()
    return f"{head}: {'; '.join(chosen)}" if chosen else ""


def _ranked(clauses: list[Clause]) -> tuple[list[Clause], list[Clause]]:
    """Return the clauses about odd records, and the others, each with the best first."""
    odd = sorted(
        [clause for clause in clauses if clause.kind <= _OUTLIER],
        key=lambda clause: (clause.rarity, clause.kind, clause.depth, len(clause.text)),
    )
    # A record that is odd in many fields, such as one by another user, must not crowd out the rest.
    seen: Counter[Any] = Counter()
    turns = {}
    for clause in odd:
        turns[clause] = seen[clause.odd]
        seen[clause.odd] += 1
    others = sorted(
        [clause for clause in clauses if clause.kind > _OUTLIER],
        key=lambda clause: clause.kind / 2 + clause.depth + len(clause.text) / (2 * _LONG),
    )
    return sorted([clause for clause in odd if turns[clause] < 3], key=turns.__getitem__), others


def _clauses(facts: Facts, steps: Steps, among: int) -> Iterator[Clause]:
    """Yield what can be said of a field that `among` objects could have had, and of those in it."""
    depth = sum(step is not EVERY for step in steps) + steps.count(EVERY)
    is_alike = facts.is_all_the_same()
    if is_alike and depth > 2 and len(facts.waiting) == among:
        return
    name = format_path(steps) + " " * bool(steps)
    count = facts.settled().count
    if count < among:
        is_rare = 10 * count <= among or (count == 1 and among > 3)
        if is_rare:
            how_many = "only in" if count == len(facts.places) else f"only in {count}"
            text = f"{name}{how_many} {_spell_places(facts.places, count)}"
            if facts.values and len(values := [*facts.values.counts]) == 1:
                text += f": {spell_value(values[0])}"
            yield Clause(_RARE_KEY, depth, text, (*facts.places,), count)
            if count <= len(facts.places):
                return
        else:
            yield Clause(_ABSENT, depth, f"{name}present in {count} of {among}")
    yield from _of_values(facts, name, depth)
    yield from _of_extremes(facts, name, depth)
    if depth < _DEEPEST:
        objects = facts.types.counts["object"]
        for key, field in facts.fields.items():
            yield from _clauses(field, (*steps, key), 0 if key is EVERY else objects)
        if facts.elements:
            yield from _clauses(facts.elements, (*steps, EVERY), 0)


def _of_values(facts: Facts, name: str, depth: int) -> Iterator[Clause]:
    total, tally = facts.count, facts.values
    counts = tally.counts if tally and 2 * len(tally.counts) <= max(total, 2) else None
    if counts is None or tally is None:
        if len(facts.types.counts) > 1:  # Its values are too many, but its types tell something.
            yield _of_counts(name, depth, facts.types.counts, facts.types.places, str)
        if facts.empty:
            yield Clause(_ABSENT, depth, f"{name}empty in {facts.empty}")
    elif len(counts) == 1:
        text = spell_value(next(iter(counts)))
        if depth <= 2 and total > 1 and "…" not in text and len(text) <= _LONG // 2:
            is_empty = next(iter(counts)) in EMPTIES
            yield Clause(_CONSTANT + is_empty, depth, f"{name}{text} in all {total}")
    elif len(counts) <= _FEW or not facts.numbers.ends or facts.types.counts["text"]:
        yield _of_counts(name, depth, counts, tally.places, spell_value)
    elif len(facts.types.counts) > 1:
        yield _of_counts(name, depth, facts.types.counts, facts.types.places, str)


def _of_counts(
    name: str, depth: int, counts: Counter[Any], places: dict[Any, Any], spell: Callable[[Any], str]
) -> Clause:
    total, ranked = counts.total(), counts.most_common()
    least = ranked[-1][1]
    rare = [(value, count) for value, count in ranked if count <= max(least, total / 100)]
    rare = rare if len(rare) <= _MOST_RARE else [each for each in rare if each[1] == least]
    rarity = sum(count for _, count in rare)
    is_rare = 10 * rarity <= max(total, 10 * (total > 3)) and len(rare) <= _MOST_RARE
    if len(ranked) > _FEW:
        ranked = [*dict([*ranked[:3], *(rare if is_rare else ranked[:5])]).items()]
    spelled = [(spell(value), count, places.get(value, [])) for value, count in ranked]
    words = [
        _with_count(text, count) + f" {_spell_places(at, count)}" * (is_odd and bool(at))
        for text, count, at in spelled
        if (is_odd := count <= 3 or (is_rare and count <= rare[0][1])) or text != "…"
    ]
    listed = sum(
        count
        for text, count, _ in spelled
        if count <= 3 or (is_rare and count <= rare[0][1]) or text != "…"
    )
    text = name + ", ".join(words + [f"other values {total - listed}"] * (listed < total))
    if not is_rare:
        return Clause(_COUNTS + (len(counts) > _FEW) + 9 * (not listed), depth, text)
    odd = tuple([place for value, _ in rare for place in places.get(value, ())])
    return Clause(_RARE_VALUE, depth, text, odd, rarity)


def _of_extremes(facts: Facts, name: str, depth: int) -> Iterator[Clause]:
    is_listed = facts.values and len(facts.values.counts) <= min(2, facts.count / 2)
    if len(ends := facts.numbers.ends) > 1 and not is_listed:
        text = name + _spell_range(ends, True)
        low, high = ends[0].order, ends[-1].order
        odd = _outlier(ends) if facts.count > _FEW and type(low) is type(high) is not None else None
        yield Clause(_OUTLIER, depth, text, (odd,), 1) if odd else Clause(_RANGE, depth, text)
    if facts.dates and len(ends := facts.dates.ends) > 1:
        yield Clause(_RANGE, depth, name + _spell_range(ends, True))
    if facts.elements and len(ends := facts.sizes.ends) > 1 and not facts.types.counts["object"]:
        yield Clause(_ABSENT, depth, f"{name}has {_spell_range(ends, True)} items")


def _outlier(ends: list[End]) -> Any:
    """Return the place of a number that is further from the others than they are spread."""
    if len(ends) < 3:
        return None
    try:
        low, second, last_but_one, high = [float(ends[at].order) for at in (0, 1, -2, -1)]
    except OverflowError:
        return None
    if high - last_but_one > last_but_one - low:
        return ends[-1].place
    return ends[0].place if second - low > high - second else None


def _spell_range(ends: list[End], with_places: bool) -> str:
    words = [
        spell_value(end.value) + f" {_spell_places([end.place], 1)}" * with_places
        for end in (ends[0], ends[-1])
    ]
    return " to ".join(words)


def _spell_places(places: list[Any], count: int) -> str:
    """A place is an offset and an origin. Where the two differ, a path needs the origin."""
    words = []
    for offset, origin in dict.fromkeys(filter(None, places)):
        if type(origin) is tuple:
            words.append(f"offset={offset}")
        else:
            words.append(f"[{origin!r}]" + f" offset={offset}" * (origin != offset))
    return " ".join(words) + " etc." * (count > len(places))


def _with_count(text: str, count: int) -> str:
    return f"{text} ×{count}" if text[-1].isdigit() else f"{text} {count}"


def spell_value(value: Any) -> str:
    """Write a value on one line. Long prose is cut, and a long word is left out."""
    if type(value) is Word:
        return value.text
    if type(value) is not str:
        return text if len(text := write_json(value)) <= _LONG else "…"
    if len(value) > _LONG:
        if " " not in value[:_LONG]:
            return "…"
        value = value[:_LONG].rpartition(" ")[0] + " …"
    is_bare = _IS_BARE(value) and not NUMBER.fullmatch(value)
    is_bare = is_bare and value not in ("true", "false", "null")
    return value if is_bare else write_json(value, one_line=True)


def summary(facts: Facts) -> str:
    """Say in a few words which values a field has: all of a few, or a range, or the commonest."""
    counts = facts.settled().values.counts if facts.values else Counter()  # type: ignore[union-attr]
    ends = facts.numbers.ends or (facts.dates.ends if facts.dates else [])
    is_few = 0 < len(counts) <= _FEW and not (ends and 2 * len(counts) > facts.count)
    if len(ends) > 1 and not is_few:
        return _spell_range(ends, False)
    if not is_few and not 0 < 2 * len(counts) <= facts.count:
        return ""
    ranked = counts.most_common()
    if len(ranked) > _FEW:  # The rarest is the one that a reader would not expect.
        ranked = [*ranked[:3], *ranked[-1:]]
    words = [_with_count(spell_value(value), count) for value, count in ranked]
    return ", ".join(words + [f"{len(counts) - len(ranked)} other values"] * (len(counts) > _FEW))
