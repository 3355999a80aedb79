"""Putting the facts about one field into words, for the digest, the outline and the notes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import takewhile
from typing import Any, NamedTuple

from toon._errors import plural
from toon._json import write_json
from toon._numbers import NUMBER
from toon._prompt.facts import MOST_PLACES, End, Facts, Word

_FEW = 8  # Distinct values that are all listed.
_MOST_RARE = 12
_LONG = 40  # Characters of a value.
_IS_BARE = re.compile(r"[^\W\d][\w./@+-]*|[\d][\w./:@+-]*").fullmatch


class Phrase(NamedTuple):
    text: str
    rank: float = 0  # How far back it goes if it tells of nothing odd.
    odd: int = 0  # If it tells of something odd, how many values are that odd.
    story: Any = None  # What it says, apart from names and values.


def phrases_for(facts: Facts, among: int) -> list[Phrase]:
    """Describe a field that `among` objects could have had."""
    count, absent = facts.count, among - facts.count
    if absent > 0 and (_is_rare(count, among) or count <= min(MOST_PLACES, absent / 2)):
        text = f"only in {count}, first " if count > MOST_PLACES else "only in "
        text += _places(facts.places, count, "")
        if (only := facts.only_value()) and type(only[0]) is not Word:
            text += f": {spell_value(only[0])}"
        return [Phrase(text, 0.5, count * _is_rare(count, among), facts.places[0])]
    phrases = [*_of_values(facts)]
    if not phrases and facts.example and not facts.only_value():
        phrases.append(Phrase("varies", 3))  # So that silence is not taken for sameness.
    if absent > 0:
        phrases.append(_counted("absent in ", absent, among, facts.gaps))
    return phrases


def _is_rare(count: int, total: int) -> bool:
    return 10 * count <= total


def _of_values(facts: Facts) -> Iterator[Phrase]:
    counts, kinds = facts.values.counts if facts.values else Counter(), facts.types.counts
    dates = facts.dates.ends if facts.dates else []
    ends = facts.ends
    is_mixed = bool(kinds["text"] and facts.numbers.ends)
    are_repeated = 0 < 2 * len(counts) <= max(facts.count, 2)
    is_listed = are_repeated and (not ends or is_mixed or len(counts) <= (2 if dates else _FEW))
    is_listed = is_listed and not (kinds["object"] or kinds["array"])
    listed = facts.values and is_listed and _of_counts(counts, facts.values.places, ends)
    if listed:
        yield listed
    has_range = len(ends) > 1 and not (listed and len(counts) <= _FEW)
    if has_range:
        yield _of_range(ends, facts.count)
    if dates and not listed and (others := facts.not_dates):
        text = spell_value(only[0]) if (only := others.only_value()) else "…"
        what = "not a date in " if text == "…" else f"{text} ×"
        yield _counted(what, others.count, facts.count, others.places)
    if not kinds["object"] and len(sizes := facts.sizes.ends) > 1 and sizes[-1].value > 1:
        phrase = _of_range(sizes, facts.count)
        yield phrase._replace(text=f"{phrase.text} items", rank=0.75)
    if not listed and (len(kinds) > 1 or facts.empty):
        yield from _of_kinds(facts, has_range)


def _of_kinds(facts: Facts, has_range: bool) -> Iterator[Phrase]:
    """Count what is null or empty, and the other types if they tell something."""
    kinds, places = facts.types.counts.copy(), facts.types.places
    if kinds["int"] and kinds["number"]:
        kinds["number"] += kinds.pop("int")
        places = places | {"number": sorted(places.get("int", []) + places.get("number", []))}
    is_mixed = len(kinds.keys() - {"null"}) > 1
    for kind, count in kinds.most_common():
        if kind == "null" or is_mixed or (_is_rare(count, facts.count) and not has_range):
            yield _counted(f"{kind} in ", count, facts.count, places.get(kind, []))
    if facts.empty:
        yield _counted("empty in ", facts.empty, facts.count, facts.empty_places)


def _counted(what: str, count: int, total: int, places: list[Any]) -> Phrase:
    text = f"{what}{count}"
    if count <= MOST_PLACES or _is_rare(count, total):
        text = f"{text} {_places(places, count)}".rstrip()
    if _is_rare(count, total):
        return Phrase(text, 0, count, places[0] if places else None)
    return Phrase(text, 1, 0, count)


def _of_counts(counts: Counter[Any], places: dict[Any, Any], ends: list[End]) -> Phrase | None:
    """List the commonest values and the rare ones. A long word cannot be listed."""
    total, ranked = counts.total(), counts.most_common()
    least = ranked[-1][1]
    rare = [value for value, count in ranked if count <= max(least, total / 100)]
    if len(rare) > _MOST_RARE:
        rare = [value for value in rare if counts[value] == least]
    odd = sum(counts[value] for value in rare)
    if len(rare) > _MOST_RARE or not _is_rare(odd, total) or (least > 3 and len(counts) > _FEW):
        rare, odd = [], 0
    common = [value for value, _ in ranked[: _FEW if len(ranked) <= _FEW else 3 if rare else 5]]
    if len(counts) > _FEW and ranked[0][1] == ranked[_FEW][1]:  # None stands out.
        common = []
    common = [*takewhile(lambda value: spell_value(value) != "…", common)]
    texts = {value: text for value in (*common, *rare) if (text := spell_value(value)) != "…"}
    if len(counts) == 2 and rare and rare[0] not in texts:
        return _counted("differs in ", odd, total, places.get(rare[0], []))
    if not texts:
        return Phrase(f"{len(counts)} distinct values", 1.5) if len(counts) > 1 else None
    words = _with_counts([(text, counts[value]) for value, text in texts.items()])
    seldom = [value for value in texts if counts[value] <= MOST_PLACES]
    placed = [*rare, *(seldom if len(seldom) <= 2 else ()), *[end.value for end in ends[-1:]]]
    for at, value in enumerate(texts):
        if value in placed and value in places:
            words[at] += f" {_places(places[value], counts[value])}"
    if others := len(counts) - len(texts):
        # They stand where they rank, or the first rare value would pass for the next most common.
        words.insert(len(common) or len(words), plural(others, "other value"))
    rank = 0.5 * bool(ends)  # Of two fields that go together, the one with words says more.
    if named := [value for value in rare if value in texts]:
        return Phrase(", ".join(words), rank, odd, places.get(named[-1], [None])[0])
    is_plain = len(counts) <= _FEW and len(counts) > 1
    return Phrase(", ".join(words), rank if is_plain else 1, 0, tuple(sorted(counts.values())))


def _of_range(ends: list[End], count: int) -> Phrase:
    low, high = ends[0], ends[-1]
    text = " to ".join(f"{spell_value(end.value)} {_places([end.place], 1)}" for end in (low, high))
    if count > _FEW and (outlier := _outlier(ends)):
        return Phrase(text, 0, 1, outlier.place)
    return Phrase(text, 0, 0, frozenset([low.place, high.place]))


def _outlier(ends: list[End]) -> End | None:
    """Return an end that is further from the other values than they are spread."""
    if len(ends) < 3:
        return None
    orders = [ends[at].order for at in (0, 1, -2, -1)]
    try:
        low, second, last_but_one, high = [
            (each - orders[0]).total_seconds() if type(each) is datetime else float(each)
            for each in orders
        ]
    except OverflowError:
        return None
    if high - last_but_one > last_but_one - low:
        return ends[-1]
    return ends[0] if second - low > high - second else None


def _places(places: Sequence[Any], count: int, others: str = " etc.") -> str:
    """A place is an offset and an origin. Where the two differ, a path needs the origin."""
    words = []
    for offset, origin in dict.fromkeys(
        filter(None, places[: 1 if count > MOST_PLACES else count])
    ):
        if type(origin) is tuple:
            words.append(f"offset={offset}")
        else:
            words.append(f"[{origin!r}]" + f" offset={offset}" * (origin != offset))
    is_all = count <= min(len(places), MOST_PLACES)
    return " ".join(words) + ("" if is_all or not words else others)


def _with_counts(values: list[tuple[str, int]]) -> list[str]:
    """Where a value ends in a digit, a sign keeps the counts apart from the values."""
    sign = "×" * any(text[-1].isdigit() for text, _ in values)
    return [f"{text} {sign}{count}" for text, count in values]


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
    tally = facts.settled().values
    counts = tally.counts if tally else Counter()
    ends = facts.ends
    is_few = 0 < len(counts) <= _FEW and not (ends and 2 * len(counts) > facts.count)
    if len(ends) > 1 and not is_few:
        return f"{spell_value(ends[0].value)} to {spell_value(ends[-1].value)}"
    if not is_few and not 0 < 2 * len(counts) <= facts.count:
        return ""
    ranked = counts.most_common()
    if len(ranked) > _FEW:  # The rarest is the one that a reader would not expect.
        ranked = [*ranked[:3], *ranked[-1:]]
    words = _with_counts([(spell_value(value), count) for value, count in ranked])
    return ", ".join(words + [f"{len(counts) - len(ranked)} other values"] * (len(counts) > _FEW))
