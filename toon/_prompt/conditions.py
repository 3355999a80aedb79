"""Which records match: conditions such as `state=open or stars>100`, and the search for a text."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

from toon._errors import ToonError
from toon._json import write_json
from toon._numbers import NUMBER
from toon._prompt.dates import moment_of
from toon._prompt.maps import keys_are_data
from toon._prompt.patterns import ARRAYS, Field

_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_SIGN = r"==?|!=|[<>]=?|!?~"
_COMPARISON = re.compile(rf"(?s)\s*((?:\[{_QUOTED}\]|[^=!<>~])+?)\s*({_SIGN})\s*+(.*)").fullmatch
_MEMBERSHIP = re.compile(r"(?is)\s*([^=!<>~]+?)\s+((?:not\s+)?in)(?:\s+|(?=[(\[]))(.+)").fullmatch
_NEXT_FIELD = rf"(?:\[{_QUOTED}\]|[^\s=!<>~'\"])++"
# A quoted value is passed over. Elsewhere, a joining word counts only before another condition.
_JOINTS = re.compile(
    rf"(?i)(?:{_SIGN}|\sin\s|[,(\[])\s*{_QUOTED}"
    rf"|(?:\s(?P<word>and|or)\s|(?P<signs>&&|\|\|))"
    rf"(?=\s*{_NEXT_FIELD}(?:\s*(?:{_SIGN})|(?P<in>\s+(?:not\s+)?in[\s(\[])))"
).finditer
_ITEMS = re.compile(rf"\s*({_QUOTED}(?=\s*(?:,|\Z))|[^,]+)").findall
_LIKE_A_LIST = re.compile(r"\A[<>=]|,\s*[\w.]+\s*[!=<>~]").search
_LITERALS = {"True": "true", "False": "false", "None": "null"}
_ORDERS: dict[str, Callable[[Any, Any], bool]]
_ORDERS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_NUMBERS = (int, float, Decimal)


class _Operand(NamedTuple):
    text: str
    literal: str | None  # What it is for a value that is not text. Quotes rule that out.
    number: Decimal | None
    moment: datetime | None  # If it is a date with a time of day.


class Comparison(NamedTuple):
    name: str
    sign: str
    operands: tuple[_Operand, ...]  # One of them is enough.

    def holds(self, values: list[Any]) -> bool:
        is_negated = self.sign[0] == "!"
        if not values and is_negated:  # What is absent differs from everything but null.
            return self.sign != "!=" or all(each.literal != "null" for each in self.operands)
        for value in values:
            if type(value) in ARRAYS and (value or "~" in self.sign):
                if value and self.holds(value) != is_negated:
                    return not is_negated
                continue
            for operand in self.operands:
                if self.compare(value, operand):
                    return not is_negated
        return is_negated

    def compare(self, value: Any, operand: _Operand) -> bool:
        kind, order = type(value), _ORDERS.get(self.sign)
        if "~" in self.sign:
            text = value if kind is str else write_json(value)
            return value is not None and operand.text.casefold() in text.casefold()
        if kind in _NUMBERS:
            if order and operand.number is None:
                condition = self.name + self.sign + operand.text
                raise ToonError(f"in the condition {condition!r}, {self.name} holds numbers")
            number = Decimal(repr(value)) if kind is float else value
            return order(number, operand.number) if order else bool(number == operand.number)
        if not order:
            return bool(
                value == operand.text if kind is str else write_json(value) == operand.literal
            )
        if kind is not str:
            return False
        if operand.number is not None and (number := _number(value)) is not None:
            return bool(order(number, operand.number))
        if operand.moment and (moment := moment_of(value)):
            if moment.tzinfo and operand.moment.tzinfo:
                return order(moment, operand.moment)
            return order(moment.replace(tzinfo=None), operand.moment.replace(tzinfo=None))
        # Beside a number, only text such as a date has an order.
        return (operand.number is None or value[:1].isdigit()) and order(value, operand.text)


Condition: TypeAlias = list[list[Comparison]]  # It holds if all of any one list hold.


def readings(text: str) -> list[Condition]:
    """Return what a condition may mean, best first. The fields that exist decide among them.

    Only `in` leaves a doubt: in `title=sink or swim in water`, swim may be a field.
    """
    joints = [joint for joint in _JOINTS(text) if joint["word"] or joint["signs"]]
    sure = [joint for joint in joints if not joint["in"]]
    first = _split(text, joints)
    return [first] if sure == joints or "," in text else [first, _split(text, sure)]


def _split(text: str, joints: list[re.Match[str]]) -> Condition:
    condition: Condition = [[]]
    start = 0
    for joint in joints:
        condition[-1].append(_comparison(text[start : joint.start()]))
        if (joint["word"] or joint["signs"]).lower() in ("or", "||"):
            condition.append([])
        start = joint.end()
    condition[-1].append(_comparison(text[start:]))
    return condition


def _comparison(text: str) -> Comparison:
    found = _COMPARISON(text)
    if (listed := _MEMBERSHIP(text)) and not (found and not re.search("['\"]", found[1])):
        name, word, items = listed.groups()
        if (items := items.strip())[:1] + items[-1:] in ("()", "[]"):
            items = items[1:-1]
        return Comparison(name, "=" if len(word) == 2 else "!=", (*map(_operand, _ITEMS(items)),))
    if not found:
        raise ToonError(
            f"cannot read the condition {text!r}; write one such as state=open, stars>100,"
            " title~crash or state in open,draft"
        )
    name, sign, value = found.groups()
    operand = _operand(value)
    if _LIKE_A_LIST(value) and (operand.literal or value.count(value[0]) > 2):
        raise ToonError(
            f"cannot read {text!r} as one condition; join conditions with `and` or `or`,"
            " or put quotes around the value"
        )
    return Comparison(name, sign, (operand,))


def _operand(text: str) -> _Operand:
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] in "'\"":
        text, literal, number = text[1:-1], None, None
    else:
        literal, number = _LITERALS.get(text, text), _number(text)
    return _Operand(text, literal, number, moment_of(text) if ":" in text else None)


def _number(text: str) -> Decimal | None:
    try:
        return Decimal(text) if NUMBER.fullmatch(text) else None
    except ArithmeticError:  # Its exponent is beyond any number's.
        return None


def names_in(condition: Condition) -> Iterator[str]:
    return (comparison.name for group in condition for comparison in group)


def test_of(condition: Condition, fields: Mapping[str, Field]) -> Callable[[Any], bool]:
    groups = [[(each.holds, fields[each.name].values) for each in group] for group in condition]

    def test(record: Any) -> bool:
        for group in groups:
            for holds, values in group:
                if not holds(values(record)):
                    break
            else:
                return True
        return False

    return test


def has_text(value: Any, folded: str) -> bool:
    """Tell whether plain data has a casefolded text in a value, or in a key that is data."""
    if type(value) is str:
        return folded in value.casefold()
    if type(value) is dict:
        if any(folded in key.casefold() for key in value) and keys_are_data([value]):
            return True
        value = value.values()
    elif type(value) not in ARRAYS:
        return value is not None and folded in write_json(value)
    for item in value:  # noqa: SIM110 (a generator would double the depth of the stack)
        if has_text(item, folded):
            return True
    return False
