"""Simple conditions on records, such as state=open or stars>100."""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from toon._errors import ToonError
from toon._prompt.cuts import ARRAYS
from toon._prompt.matching import after_index, after_key, from_either_root
from toon._syntax import NUMBER, Steps, write_json
from toon._values import Elements, opened, settled, source_of

_CONDITION = re.compile(r"(?s)\s*([^=!<>~]+?)\s*(==?|!=|[<>]=?|!?~)\s*+(.*)").fullmatch
_LIKE_A_QUERY = re.compile(r"(?i)\A[<>=]|(?:,|&&|\|\||\s(?:and|or)\s)\s*[\w.]+\s*[!=<>~]").search
_LITERALS = {"True": "true", "False": "false", "None": "null"}
_ORDERS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


class Filter:
    """Tests the records of the array at `steps`, and notes the fields that none has had."""

    def __init__(self, where: Sequence[str] | Callable[[Any], object], steps: Steps) -> None:
        self.function = where if callable(where) else None
        self.conditions = [] if callable(where) else [_Condition(text, steps) for text in where]

    @property
    def unseen(self) -> list[str]:
        return [each.field for each in self.conditions if not each.was_seen]

    def __call__(self, record: Any) -> bool:
        if self.function:
            return bool(self.function(source_of(record)))
        return False not in [each.holds(record) for each in self.conditions]


class _Condition:
    def __init__(self, text: str, steps: Steps) -> None:
        if not (found := _CONDITION(text)):
            raise ToonError(
                f"cannot read the condition {text!r}; write one such as state=open, stars>100"
                " or title~crash"
            )
        self.text = text
        self.field, self.sign, operand = found.groups()
        self.rests = from_either_root(self.field, steps)
        operand = operand.rstrip()
        self.is_quoted = len(operand) > 1 and operand[0] == operand[-1] in "'\""
        if _LIKE_A_QUERY(operand) and not (self.is_quoted and operand.count(operand[0]) == 2):
            raise ToonError(
                f"cannot read {text!r} as one condition; give several one by one, as a list or a"
                " flag each, or put quotes around the value"
            )
        self.operand = operand[1:-1] if self.is_quoted else operand
        self.literal = None if self.is_quoted else _LITERALS.get(operand, operand)
        self.number = None if self.is_quoted else _number(operand)
        self.was_seen = False

    def holds(self, record: Any) -> bool:
        values = [value for rest in self.rests for value in self.values(record, after_index(rest))]
        return any(map(self.test, values)) != self.sign.startswith("!")

    def values(self, value: Any, rest: str | None) -> Iterator[Any]:
        """Yield what a field holds. An array on the way gives each of its elements."""
        outside = opened(value)
        if type(outside) is Elements or not rest:
            outside = settled(value)
        if type(outside) in ARRAYS:
            self.was_seen |= not outside
            for index, item in enumerate(outside):
                if (below := after_index(rest or "", index)) is not None:
                    yield from self.values(item, below)
        elif not rest:
            self.was_seen = True
            yield outside
        elif type(outside) is dict:
            for key in [rest] if rest in outside else outside:
                for below in after_key(rest, key, False):
                    self.was_seen |= outside[key] is None  # Under a null, no name is wrong.
                    yield from self.values(outside[key], below)

    def test(self, value: Any) -> bool:
        text = value if type(value) is str else write_json(value)
        if "~" in self.sign:
            return value is not None and self.operand.casefold() in text.casefold()
        is_number = type(value) in (int, float, Decimal)
        if self.sign not in _ORDERS:
            if is_number:
                return _number(text) == self.number
            return text == (self.operand if type(value) is str else self.literal)
        compare = _ORDERS[self.sign]
        if is_number and self.number is None:
            raise ToonError(f"in the condition {self.text!r}, {self.field} holds numbers")
        if self.number is not None and (number := _number(text)) is not None:
            return bool(compare(number, self.number))
        # Beside a number, only text such as a date has an order.
        has_order = type(value) is str and (self.number is None or value[:1].isdigit())
        return has_order and compare(value, self.operand)


def _number(text: str) -> Decimal | None:
    try:
        return Decimal(text) if NUMBER.fullmatch(text) else None
    except ArithmeticError:  # Its exponent is beyond any number's.
        return None
