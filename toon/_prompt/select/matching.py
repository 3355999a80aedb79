"""Which records meet the conditions of `where`. Each is tested on a whole column at once."""

import operator
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import compress, islice, repeat
from typing import Any

from toon._errors import ToonError
from toon._json import write_json
from toon._numbers import NUMBER
from toon._paths import is_glob
from toon._prompt.conditions import Comparison, Operand
from toon._prompt.select.names import PATIENCE, Field, elements, spread
from toon._prompt.select.order import NUMBERS, Ruler, like_a_date
from toon._prompt.select.records import Records

_ORDERS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_LITERALS = {"True": "true", "False": "false", "None": "null"}
_IS_A_PERIOD = re.compile(r"[0-9]{4}(?:[-/][0-9]{2}){0,2}").fullmatch
_IS_A_CODE = re.compile(r"0[0-9]+|\+[0-9]{6,}").fullmatch  # The id 007 is not 7.
_ZONE = re.compile(r"(?<=:[0-9]{2})(\.[0-9]+)?(?:Z|[-+][0-9:]+)\Z")


class Test:
    """One comparison, as it applies to some records."""

    def __init__(self, comparison: Comparison, field: Field, records: Records) -> None:
        self.is_negated = comparison.sign[0] == "!"
        self.sign = comparison.sign.lstrip("!").replace("==", "=")
        self.operands = comparison.operands
        self.fields = [field]
        self.ruler = Ruler(field.name)
        other = self.other_field(self.operands[0], records) if len(self.operands) == 1 else None
        if other and other.rest != field.rest:
            self.fields.append(other)

    def other_field(self, operand: Operand, records: Records) -> Field | None:
        """A bare word that names a field is that field, unless it is a value to be equal to."""
        word = _LITERALS.get(operand.text, operand.text)
        is_a_value = word in ("", ".", "$", "true", "false", "null", "[]") or NUMBER.fullmatch(word)
        if operand.is_quoted or is_a_value or is_glob(word) or self.sign == "~":
            return None
        other = records.field(word, 1 if self.sign == "=" else 1000, is_sure=True)
        if other and self.sign == "=":
            ahead = iter(elements(records.array, None, PATIENCE))
            while batch := [*islice(ahead, 256)]:
                if word in spread(batch, self.fields)[1][0]:
                    return None
        return other

    def mask(self, values: Sequence[Any], others: Sequence[Any] | None = None) -> Iterable[Any]:
        """Tell for each value whether the comparison holds, leaving aside its `!`."""
        if others is not None:
            return self.between_fields(values, others)
        if self.sign == "~":
            text = self.operands[0].text.casefold()
            texts = (
                v if type(v) is str else None if _is_nothing(v) else write_json(v) for v in values
            )
            return [each is not None and text in each.casefold() for each in texts]
        if self.sign == "=":
            self.check_commas(values)
            masks = [self.equal_to(values, operand) for operand in self.operands]
            return masks[0] if len(masks) == 1 else map(any, zip(*masks, strict=True))
        return self.in_order(values, self.operands[0].text, _ORDERS[self.sign])

    def check_commas(self, values: Sequence[Any]) -> None:
        """In `price in $1,200.00`, the comma is a part of one value."""
        texts = [operand.text for operand in self.operands]
        joined = f",{','.join(texts)},"
        for value in values if len(texts) > 1 else ():
            if (
                type(value) is str
                and "," in value
                and f",{value}," in joined
                and value not in texts
            ):
                raise ToonError(f"commas part the values after `in`; put quotes around {value!r}")

    def equal_to(self, values: Sequence[Any], operand: Operand) -> Iterable[Any]:
        text = operand.text
        literal = _LITERALS.get(text, text)
        if not operand.is_quoted and literal == "null":
            return [value is None or value in ((), text) for value in values]
        if not operand.is_quoted and literal in ("true", "false", "[]", "{}"):
            meant = {"true": True, "false": False, "[]": [], "{}": {}}[literal]
            return [
                value == text or (type(value) is type(meant) and value == meant) for value in values
            ]
        exact = map(operator.eq, values, repeat(text))
        is_measured = like_a_date(text) or (not operand.is_quoted and NUMBER.fullmatch(text))
        if not is_measured:
            return exact
        try:
            return map(
                operator.or_,
                exact,
                self.in_order(values, text, operator.eq, Ruler(self.ruler.name)),
            )
        except ToonError:  # Values that have no order can still be equal.
            number = Decimal(text) if NUMBER.fullmatch(text) else None
            return [v == text or (type(v) in NUMBERS and Decimal(str(v)) == number) for v in values]

    def in_order(
        self, values: Sequence[Any], text: str, holds: Any, ruler: Ruler | None = None
    ) -> Iterable[Any]:
        ruler = ruler or self.ruler
        if _IS_A_PERIOD(text) and any(map(_is_a_date, values[:99])):
            start = "-01-01"[len(text) - 4 :]  # A bare date is its whole day, and so for a year.
            values = [v[: len(text)] + start if _is_a_date(v) else v for v in values]
            text += start
        elif like_a_date(text) and not _ZONE.search(text):  # It is meant in each value's own zone.
            values = [_ZONE.sub(r"\1", v) if _is_a_date(v) else v for v in values]
        keys, key = ruler.against(values, text)
        ruler.count_unmeasured(values, keys)
        if holds is operator.eq and keys is not values:
            pairs = zip(values, keys, strict=True)
            keys = [None if type(v) is str and _IS_A_CODE(v) else k for v, k in pairs]
        if None in keys:
            return [own is not None and holds(own, key) for own in keys]
        return map(holds, keys, repeat(key))

    def between_fields(self, values: Sequence[Any], others: Sequence[Any]) -> Iterable[Any]:
        pairs = [
            (a[:10], b[:10])
            if _is_a_date(a) and _is_a_date(b) and 10 in (len(a), len(b))
            else (a, b)
            for a, b in zip(values, others, strict=True)
        ]
        both = [value for pair in pairs for value in pair]
        try:
            keys = self.ruler.keys(both)
        except ToonError:
            if self.sign != "=":
                raise
            keys = [None] * len(both)
        keyed = zip(keys[::2], keys[1::2], pairs, strict=True)
        if self.sign == "=":
            return [a == b if None not in (a, b) else _are_the_same(*pair) for a, b, pair in keyed]
        self.ruler.count_unmeasured(both, keys)
        return [None not in (a, b) and _ORDERS[self.sign](a, b) for a, b, _ in keyed]


def _is_nothing(value: Any) -> bool:
    return value is None or value in ((), [])


def _is_a_date(value: Any) -> bool:
    return type(value) is str and bool(like_a_date(value))


def _are_the_same(one: Any, other: Any) -> bool:
    return write_json(one) == write_json(other)


def meeting(records: Sequence[Any], condition: list[list[Test]]) -> Sequence[int]:
    """Return the indexes of the records for which all tests of any one list hold."""
    found = []
    for tests in condition:
        indexes: Sequence[int] = range(len(records))
        rest = records
        for group in _for_one_element(tests, records):
            chosen = _meeting_all(rest, group)
            indexes = chosen if rest is records else [*map(indexes.__getitem__, chosen)]
            rest = [*map(rest.__getitem__, chosen)]
        found.append(indexes)
    return found[0] if len(found) == 1 else sorted({at for each in found for at in each})


def _for_one_element(tests: list[Test], records: Sequence[Any]) -> list[list[Test]]:
    """Group the tests that go through one array. To name a field twice asks for two elements."""
    groups: dict[Any, list[Test]] = {}
    arrays = [_array_of(test, tests, records) for test in tests]
    for at, (test, array) in enumerate(zip(tests, arrays, strict=True)):
        is_repeated = test.sign not in _ORDERS
        turn = sum(is_repeated and each.fields == test.fields for each in tests[:at])
        groups.setdefault(at if array is None else (array, turn), []).append(test)
    result = []
    for group in groups.values():
        is_about_none = all(test.is_negated for test in group)
        result += [[test] for test in group] if is_about_none else [group]
    return result


def _array_of(test: Test, tests: list[Test], records: Sequence[Any]) -> Any:
    """Only names that start alike can share an array, and the search for one may be long."""
    field = test.fields[0]
    alike = [each for each in tests if each.fields[0].steps[:1] == field.steps[:1]]
    return field.array_in(records) if len(alike) > 1 else None


def _meeting_all(records: Sequence[Any], group: list[Test]) -> list[int]:
    owners, columns = spread(records, [field for test in group for field in test.fields])
    unread = iter(columns)
    masks = [test.mask(*islice(unread, len(test.fields))) for test in group]
    first = group[0]
    is_about_none = len(group) == len(first.fields) == 1 and first.is_negated
    if is_about_none and ("null", False) not in first.operands:
        failing = {*compress(owners, masks[0])}  # No element may have that value.
        return [at for at in range(len(records)) if at not in failing]
    pairs = zip(group, masks, strict=True)
    masks = [map(operator.not_, mask) if test.is_negated else mask for test, mask in pairs]
    found = compress(owners, masks[0] if len(masks) == 1 else map(all, zip(*masks, strict=True)))
    return [*found] if type(owners) is range else [*dict.fromkeys(found)]
