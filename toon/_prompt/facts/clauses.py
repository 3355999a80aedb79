"""What can be said of one field, and how much that is worth. Names rank; the facts are exact."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, islice, repeat
from math import log10
from operator import eq
from typing import Any, NamedTuple

from toon._errors import plural
from toon._paths import EVERY
from toon._prompt.facts.phrases import FEW, spell, with_counts
from toon._prompt.facts.ranges import Span, span_among, span_of
from toon._prompt.select import ARRAYS, TYPE_NAMES, Column
from toon._prompt.words import Role, means_well, names_a_fault, role_of, sounds_bad, words_in

_MOST_PLACES = 3
_MOST_RARE = 12  # Values of one field that are named.
_BAD = 2.0  # What a value such as "Failed" adds.
_NO_FAULT = ("0", "false", "False", "none", "None", "NA", "N/A")
# What it is worth to know how a field is distributed. Other fields are named only if they are odd.
_USUAL = {Role.STATE: 3.5, Role.KIND: 2.4, Role.AMOUNT: 2.2, Role.TIME: 1.8, Role.OTHER: 1.6}
_USUAL |= {Role.PERSON: 1.8, Role.NAME: 1.6, Role.MESSAGE: 1.0}


class Phrase(NamedTuple):
    """In `parts`, a number stands for the place of the record with that index."""

    parts: list[str | int]
    odd: int = 0  # If it tells of something odd, how many values are that odd.
    is_bad: bool = False
    culprits: Sequence[int] = ()  # The records that are bad, or far from the others.

    @property
    def odd_records(self) -> list[int]:
        places = [part for part in self.parts if type(part) is int]
        return [*(self.culprits or places)] if self.odd else []


class Clause(NamedTuple):
    column: Column
    worth: float
    parts: list[str | int]
    is_bad: bool
    odd_records: list[int]


def clause_for(column: Column, records: int, name: str | None = None) -> Clause | None:
    count, role = len(column.values), role_by_type(column)
    depth = sum(step is not EVERY for step in column.steps)
    usual = _USUAL.get(role, -9) - 0.7 * (depth - 1 + (EVERY in column.steps))
    is_a_state = (
        column.is_flat and any(column.values) and (role is Role.STATE or _tells_of_a_state(column))
    )
    most_rarity = 1.7 * log10(records) - 0.2 * depth if role in _USUAL or records >= 100 else 0
    if max(usual, most_rarity) < 1 and not (is_a_state or names_a_fault(column.key)):
        return None  # Most fields of wide records end here, which saves counting them.
    is_rare = _is_rare(count, max(column.among, records)) or count <= min(
        3, (column.among - count) / 2
    )
    if is_rare:
        phrases = [_only_in(column, records)] if count < column.among or is_a_state else []
    else:
        phrases = [*_of_values(column, usual > 0, is_a_state), *_of_gaps(column, usual > 0)]
    if not phrases:
        return None
    best = max(phrases, key=lambda phrase: (phrase.is_bad, 1 / phrase.odd if phrase.odd else 0))
    worth = usual
    if best.odd and (role in _USUAL or records >= 100):
        rarity = 1.7 * log10(max(1, records / best.odd)) - 0.2 * (depth + (role is Role.NOISE))
        weight = 2 if role is Role.STATE else 1
        worth = max(usual, rarity + weight * (is_a_state + _BAD * best.is_bad))
    if worth < 1:
        return None
    name = column.name if name is None else name
    is_like_records = column.among == records and column.steps[-1:] != (EVERY,)
    if EVERY in column.steps and not (is_like_records or is_rare):
        name = f"{name or 'elements'} (of {column.among})"  # It counts these, and not records.
    parts = [part for phrase in phrases for part in (", ", *phrase.parts)][1:]
    return Clause(
        column, worth, [f"{name} " if name else "", *parts], best.is_bad, best.odd_records
    )


def role_by_type(column: Column) -> Role:
    """`readyReplicas` is a number beside a state, and `is_quote_status` is just a flag."""
    key, role = column.key, role_of(column.key)
    if role is not Role.STATE or names_a_fault(key):
        return role
    if bool in column.kinds and not means_well(key) and len(words_in(key)) > 1:
        return Role.OTHER
    is_a_code = words_in(key)[-1] in ("status", "code", "state")
    return Role.AMOUNT if int in column.kinds and not is_a_code else role


def tells_of_a_fault(column: Column) -> bool:
    """Tell a field such as `error` that has a value, or a state that is bad somewhere."""
    if names_a_fault(column.key):
        return any(value and value not in _NO_FAULT for value in column.values)
    return role_of(column.key) is Role.STATE and any(
        type(v) is str and sounds_bad(v) for v in column.counts
    )


def _tells_of_a_state(column: Column) -> bool:
    """A state's own name tells of it, and so does a message or a kind anywhere inside it."""
    role = role_of(column.key)
    holders = column.steps[-2:-1] if role is Role.NAME else column.steps[:-1]
    is_inside = any(type(step) is str and role_of(step) is Role.STATE for step in holders)
    return is_inside and role in (Role.MESSAGE, Role.KIND, Role.NAME)


def _is_rare(count: int, total: int) -> bool:
    return 10 * count <= total


def _is_bad(value: Any, column: Column) -> bool:
    """Tell a word such as "Failed", and a flag such as `ready: false` or `failed: true`."""
    role = role_of(column.key)
    if names_a_fault(column.key):
        return bool(value) and value not in _NO_FAULT
    if type(value) is bool:
        return not value and means_well(column.key)
    if value == "False":  # As in the status of a condition.
        return role is Role.STATE
    is_telling = role in (Role.STATE, Role.KIND) or _tells_of_a_state(column)
    return is_telling and type(value) is str and len(value) < 64 and bool(sounds_bad(value))


def _places(owners: Iterable[int]) -> list[str | int]:
    """Name a few records, or else the first."""
    found = [*islice(dict.fromkeys(islice(owners, 99)), _MOST_PLACES + 1)]
    if len(found) > _MOST_PLACES:
        return [" ", found[0], " etc."]
    return [part for owner in found for part in (" ", owner)]


def _places_of(column: Column, value: Any) -> list[str | int]:
    return _places(compress(column.owners, map(eq, column.values, repeat(value))))


def _only_in(column: Column, records: int) -> Phrase:
    owners = [*dict.fromkeys(column.owners)]
    parts = ["only in", *_places(owners)]
    if len(owners) > _MOST_PLACES:
        parts = [f"only in {len(owners)}, first ", owners[0]]
    bad = [value for value in column.counts if _is_bad(value, column) and spell(value) != "…"]
    if column.is_uniform and (text := spell(column.values[0])) != "…":
        parts.append(f": {text}")
    else:
        for value in bad[:_MOST_PLACES]:
            parts += [f", {spell(value)} in", *_places_of(column, value)]
    is_bad = bool(bad) or (names_a_fault(column.key) and any(column.values))
    odd = len(owners) if _is_rare(len(owners), records) or is_bad else 0
    return Phrase(parts, odd, is_bad, _culprits(column, bad))


def _culprits(column: Column, bad: list[Any]) -> list[int]:
    return [at for value in bad for at in _places_of(column, value) if type(at) is int]


def _of_values(column: Column, is_of_interest: bool, is_a_state: bool) -> Iterator[Phrase]:
    values, counts = column.values, column.counts
    if not column.is_flat:
        sizes = [len(v) if type(v) in ARRAYS else None for v in values]
        span = span_among(sizes, [])
        if span and span.outlier is not None and (sizes[span.greatest] or 0) > 1:
            phrase = _of_range(column, sizes, span)
            yield phrase._replace(parts=[*phrase.parts, " items"])
        yield from _of_kinds(column, is_of_interest)
        return
    if len(counts) == 1:
        return
    are_repeated = 0 < 2 * len(counts) <= len(values) or (is_a_state and 0 < len(counts) <= FEW)
    span = span_of(column) if len(counts) > FEW or not are_repeated else None
    listed = _of_counts(column, counts, is_of_interest) if are_repeated and not span else None
    if listed:
        yield listed
        return
    if span and (is_of_interest or span.outlier is not None):
        yield _of_range(column, values, span)
    if span and (others := span.unmeasured):
        texts = {spell(values[at]) for at in others[:99]}
        is_one = len(texts) == 1 and len(others) < 99 and "…" not in texts
        what = f"{texts.pop()} ×" if is_one else "something else in "
        yield _counted(what, [column.owners[at] for at in others], len(values))
    if type(None) in column.kinds or (not span and len(column.kinds) > 1):
        yield from _of_kinds(column, is_of_interest, only_nulls=bool(span))


def _of_counts(column: Column, counts: Counter[Any], is_of_interest: bool) -> Phrase | None:
    """List the commonest values, the bad ones and the rare ones. A long word cannot be listed."""
    total, ranked = len(column.values), counts.most_common()
    least = ranked[-1][1]
    rare = [value for value, count in ranked if count <= max(least, total / 100)]
    rare = [value for value in rare if spell(value) != "…"] or rare
    if len(rare) > _MOST_RARE:
        rare = [value for value in rare if counts[value] == least]
    if len(rare) > _MOST_RARE or not _is_rare(sum(map(counts.__getitem__, rare)), total):
        rare = []
    bad = [value for value, count in ranked[::-1] if _is_bad(value, column)][:_MOST_RARE]
    bad = [value for value in bad if type(value) is str or 2 * counts[value] < total]
    if not (rare or bad or is_of_interest):
        return None
    common = [value for value, _ in ranked]
    if len(ranked) > FEW:
        common = common[:3] if ranked[0][1] > ranked[FEW][1] else []
    listed = [
        value for value, _ in ranked if value in (*common, *bad, *rare) and spell(value) != "…"
    ]
    if len(counts) == 2 and rare and rare[0] not in listed:
        return Phrase([f"differs in {least}", *_places_of(column, rare[0])], least)
    phrases: list[list[str | int]] = []
    for value, words in zip(listed, with_counts([(v, counts[v]) for v in listed]), strict=True):
        is_placed = value in (*rare, *bad)
        phrases.append([words, *(_places_of(column, value) if is_placed else ())])
    if others := len(counts) - len(listed):
        # They stand where they rank, or the first rare value would pass for the next most common.
        at = sum(value in common for value in listed)
        phrases.insert(at, [plural(others, "other value" if listed else "distinct value")])
    odd = counts[bad[0]] if bad else sum(counts[value] for value in rare if value in listed)
    if odd and not bad and len(counts) > FEW:  # Many values have a tail of rare ones.
        odd += max(len(rare), sum(count == least for _, count in ranked)) - 1
    parts = [part for each in phrases for part in (", ", *each)][1:]
    return Phrase(parts, odd, bool(bad), _culprits(column, bad))


def _of_range(column: Column, values: Sequence[Any], span: Span) -> Phrase:
    low, high = ([f"{spell(values[at])} ", column.owners[at]] for at in (span.least, span.greatest))
    parts: Any = [*low, " to ", *high]
    return (
        Phrase(parts)
        if span.outlier is None
        else Phrase(parts, 1, False, [column.owners[span.outlier]])
    )


def _of_kinds(column: Column, is_of_interest: bool, only_nulls: bool = False) -> Iterator[Phrase]:
    """Count the values of each type that is not the usual one."""
    if len(column.kinds) > 1:
        names = [
            "number" if name == "int" else name
            for name in map(TYPE_NAMES.get, map(type, column.values))
        ]
        counts = Counter(names)
        for name, count in counts.most_common():
            is_rare = _is_rare(count, len(names))
            if (name == "null" and is_of_interest) or (
                is_rare and (name == "null" or not only_nulls)
            ):
                owners = [at for at, each in zip(column.owners, names, strict=True) if each == name]
                is_bad = name != "null" and names_a_fault(column.key)
                yield _counted(f"{name} in ", owners, len(names))._replace(is_bad=is_bad)


def _of_gaps(column: Column, is_of_interest: bool) -> Iterator[Phrase]:
    absent, parent, key = column.among - len(column.values), column.parent, column.steps[-1:]
    if parent and absent and (is_of_interest or _is_rare(absent, column.among)):
        pairs = zip(parent.owners, parent.values, strict=True)
        gaps = (at for at, value in pairs if type(value) is dict and key[0] not in value)
        yield _counted("absent in ", [*islice(gaps, 99)], column.among, absent)


def _counted(what: str, owners: list[int], total: int, count: int = 0) -> Phrase:
    count = count or len(owners)
    if _is_rare(count, total) or count <= _MOST_PLACES:
        return Phrase([f"{what}{count}", *_places(owners)], count if _is_rare(count, total) else 0)
    return Phrase([f"{what}{count}"])
