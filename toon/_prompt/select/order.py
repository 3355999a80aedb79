"""The one order of values. where, sort, totals and the digest's ranges share it.

Each value has a form, such as a date or `$#`, a number with a dollar sign. The values of a field
are compared by what they measure if they have one form, and as words if they measure nothing.
Anything between is refused.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from itertools import pairwise
from typing import Any

from toon._errors import ToonError, excerpt, printable
from toon._json import write_json
from toon._prompt.words import words_in

NUMBERS = frozenset({int, float, Decimal})
NUMBER, DATE, DURATION, VERSION, CLOCK = "#", "a date", "a duration", "a version", "a time"
_WORD, _UNCLEAR = "", "?"
_NULL = type(None)

like_a_date = re.compile(r"[0-9]{4}[-/][0-9]{2}[-/][0-9]{2}").match
_DURATION = re.compile(
    r"(-?)P(?=.*\d)(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+\.?\d*)S)?)?", re.A
)
_VERSION = re.compile(r"[v^~]?(\d{1,18}(?:\.\d{1,18})*)(?:\+.*|([-.a-z].*))?", re.A).fullmatch
_SURE_VERSION = re.compile(r"(?:[v^~]?\d+\.|v)\d+\.\d", re.A).match
_HAS_TWO_PARTS = re.compile(r"[0-9]{1,18}\.[0-9]{1,18}").fullmatch
_CLOCK = re.compile(r"\d{1,9}(?::\d\d){1,2}", re.A).fullmatch
_QUANTITY = re.compile(
    r"(?sa)([-+−]?)(\D*?)((?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![a-zA-Z])(?=\.\d))(?:\.\d+)?"
    r"(?:[eE][-+]\d{1,3})?)(.*)"
).fullmatch
_NAMED_ZONE = re.compile(r" ([-+][0-9]{4})(?: [A-Z]+)?\Z")  # As Go writes it.
_IS_UNCLEAR = re.compile(
    r"(?ia)\d\d?([-/.])\d\d?\1\d{4}\b"  # The day or the month first.
    r"|\d{4}[-/年](?:\d[-/月]\d|\d\d[-/月]\d(?!\d)|\d\d月)"  # No leading zeros.
    r"|(?:\w{3},? )?(?:\d\d? )?"
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w* (?:\d\d?,? )?\d{4}\b"
    r"|[\d:]+ ?[ap]m\Z|(?:\d+[ydhms] ?){2,}\Z"  # 9:05 PM and 5d3h.
    r"|\W*[\d.]+,\d\d?\W*\Z"  # 1,50.
    r"|€ ?\d+(?:\.\d{3})+\Z|\d+(?:\.\d{3})+ ?(?:€|eur|kr)\Z"  # 1.200 €.
).match
_IS_BLANK = re.compile(r"(?i)\W*(?:n/?a|none|null|nil|nan|unknown|tbd|never)?\W*").fullmatch
_HAS_A_UNIT = re.compile(r"[^\w]*#[^\d#\s]{0,9}|a .*").fullmatch
_STARTS_AS_A_WORD = re.compile(r"[^#]*[^\W\d][^#]*#").match
_RANKS = {int: 0, float: 0, Decimal: 0, str: 1, bool: 2, dict: 3}


class Ruler:
    """Gives the values of one field keys that compare rightly, or None where there is none.

    It remembers their form, so that all batches of a stream are measured alike.
    """

    def __init__(self, name: str, needs_numbers: bool = False) -> None:
        self.name = printable(name)
        self.needs_numbers = needs_numbers
        self.by_parts = not needs_numbers and "version" in words_in(name)
        self.form: str | None = None
        self.example: Any = None
        self.decimals: list[str] = []
        self.unmeasured = 0  # Values that have no key, though they are not null.
        self.first_unmeasured: Any = None

    @property
    def measures(self) -> bool:
        """Tell whether the values are more than words, and more than names with a number."""
        return bool(self.form) and not _STARTS_AS_A_WORD(self.form or "")

    def keys(self, values: Sequence[Any]) -> Sequence[Any]:
        kinds = {*map(type, values)}
        has_nulls = _NULL in kinds
        kinds -= {_NULL}
        if kinds <= {int, float}:  # They are their own keys.
            if kinds:
                self.settle(NUMBER, next(value for value in values if value is not None))
            return values
        are_all_text = kinds == {str} and not has_nulls
        texts = values if are_all_text else [value for value in values if type(value) is str]
        if moments := _moments(texts) if kinds == {str} else None:
            self.settle(DATE, texts[0])
            by_text = dict(zip(texts, moments, strict=True)) if has_nulls else None
            return [*map(by_text.get, values)] if by_text else moments
        read = self.read([*dict.fromkeys(texts)], [v for v in values if type(v) in NUMBERS][:99])
        if self.form in (_WORD, None) and not self.needs_numbers:
            return values if kinds == {str} and self.form == _WORD else [*map(self.ranked, values)]
        return [
            read.get(v) if type(v) is str else self.of_number(v) if type(v) in NUMBERS else None
            for v in values
        ]

    def against(self, values: Sequence[Any], operand: str) -> tuple[Sequence[Any], Any]:
        """Return the keys of the values, and that of what a condition compares them with."""
        self.by_parts |= bool(_SURE_VERSION(operand))
        form, key = _measured(operand, self.by_parts)
        self.needs_numbers = form != _WORD and not _STARTS_AS_A_WORD(form)
        keys = self.keys(values)
        own = form if self.form is None else self.form
        if not self.needs_numbers and (not own or (own != form and _STARTS_AS_A_WORD(own))):
            return [value if type(value) is str else None for value in values], operand
        if self.form is None:
            return [None] * len(values), None
        if self.form == VERSION:
            form, key = _measured(operand, by_parts=True)
        elif self.form == NUMBER and keys is values:
            form, key = _measured(operand, by_parts=False)
        elif self.form == NUMBER:
            self.check_decimals([v for v in values if type(v) is str], operand)
        if form != self.form and not (form == NUMBER and NUMBER in self.form):
            raise ToonError(
                f"{self.name} holds {'numbers' if self.form == NUMBER else 'values'} such as"
                f" {shown(self.example)}, which cannot be compared with {excerpt(operand)};"
                " write the value as the field does"
            )
        if keys is values and key.is_finite():  # A float stands for its shortest digits.
            return keys, int(key) if key == key.to_integral_value() and key < 1e300 else float(key)
        return keys, key

    def count_unmeasured(self, values: Sequence[Any], keys: Sequence[Any]) -> None:
        pairs = zip(values, keys, strict=True) if keys is not values else ()
        found = [v for v, key in pairs if key is None and v is not None and v not in ([], ())]
        if found and not self.unmeasured:
            self.first_unmeasured = found[0]
        self.unmeasured += len(found)

    def read(self, texts: list[str], numbers: list[Any]) -> dict[str, Any]:
        """Settle the form, and return the key of each text that has it."""
        if self.form == _WORD:
            return {}
        self.by_parts |= any(map(_SURE_VERSION, texts))
        read = {text: _measured(text, self.by_parts) for text in texts}
        examples = {form: text for text, (form, _) in reversed(read.items())}
        forms = Counter(form for text, (form, _) in read.items() if form or not _IS_BLANK(text))
        if numbers:
            form = VERSION if VERSION in forms else NUMBER
            forms[form] += len(numbers)
            examples[form] = numbers[0]
        if "Infinity" in read or "-Infinity" in read:  # It goes with any unit.
            forms[NUMBER] -= ("Infinity" in read) + ("-Infinity" in read)
            forms = +forms or Counter([self.form or NUMBER])
        words = forms.pop(_WORD, 0)
        if not self.needs_numbers and self.form is None and _are_words(forms, words):
            if words or forms:
                self.settle(_WORD, texts[0])
            return {}
        for form, _ in forms.most_common():
            self.settle(form, examples.get(form, "Infinity"))
        if self.form == NUMBER:
            self.check_decimals(texts)
        return {text: key for text, (_, key) in read.items()}

    def settle(self, form: str, example: Any) -> None:
        if form == _UNCLEAR:
            raise ToonError(
                f"{self.name} holds values such as {shown(example)}, whose order cannot be told"
                " for sure; match them as text, with = or ~"
            )
        if self.form is None:
            self.form, self.example = form, example
        elif form != self.form:
            raise ToonError(
                f"{self.name} holds both {shown(self.example)} and {shown(example)}, which differ"
                " in unit or in kind; keep those of one kind first, with a condition that has ~"
            )

    def check_decimals(self, texts: list[str], operand: str = "") -> None:
        """Beside 3.9, the zero of 3.10 hints at a version."""
        texts = [*self.decimals, *filter(_HAS_TWO_PARTS, texts)]
        self.decimals = [*dict.fromkeys(texts)][:64]
        pairs = {text: text.split(".") for text in [*texts, *filter(_HAS_TWO_PARTS, [operand])]}
        are_uneven = len({len(pairs[text][1]) for text in texts}) > 1
        padded = [text for text, pair in pairs.items() if pair[1][0] != "0" == pair[1][-1]]
        if are_uneven and padded and (operand or not self.needs_numbers):
            by_parts = sorted(pairs, key=lambda text: [*map(int, pairs[text])])
            if any(Decimal(one) >= Decimal(other) for one, other in pairwise(by_parts)):
                raise ToonError(
                    f"{padded[0]} in {self.name} may be a number or a version, and their orders"
                    f" differ; to compare versions, write three parts, as in {padded[0]}.0"
                )

    def of_number(self, number: Any) -> Any:
        return _measured(write_json(number), self.form == VERSION)[1]

    @staticmethod
    def ranked(value: Any) -> tuple[int, Any] | None:
        """Among words, numbers come first, and booleans and objects last."""
        if (rank := _RANKS.get(type(value))) is None:
            return None
        return rank, write_json(value) if type(value) is dict else value


def _are_words(forms: Counter[str], words: int) -> bool:
    """Judge by the distinct values: how many have each form, and how many have no digit."""
    if not forms:
        return True
    [(form, count)] = forms.most_common(1)
    if _STARTS_AS_A_WORD(form):
        return bool(words) or len(forms) > 1
    has_units = len(forms) <= 8 and all(map(_HAS_A_UNIT, forms))
    return words > forms.total() or not (has_units or 3 * count > 2 * forms.total())


def _measured(text: str, by_parts: bool) -> tuple[str, Any]:
    """Return the form of a text, and its key."""
    if moments := _moments([_NAMED_ZONE.sub(r"\1", text)]):
        return DATE, moments[0]
    if _IS_UNCLEAR(text):
        return _UNCLEAR, None
    if by_parts and (found := _VERSION(text)):
        parts = [*map(int, re.sub(r"(?:\.0+)+\Z", "", found[1]).split("."))]
        return VERSION, (parts, _stage(found[2] or ""))
    if _CLOCK(text):
        return CLOCK, (text.count(":"), [*map(int, text.split(":"))])
    if found := _DURATION.fullmatch(text):
        days, hours, minutes, seconds = (Decimal(part or 0) for part in found.groups()[1:])
        seconds += ((days * 24 + hours) * 60 + minutes) * 60
        return DURATION, -seconds if found[1] else seconds
    if text in ("Infinity", "-Infinity"):
        return NUMBER, Decimal(text)
    if not (found := _QUANTITY(text.strip())):
        return _WORD, None
    sign, before, digits, after = found.groups()
    if before.endswith("-") and not any(map(str.isalpha, before)):
        sign, before = "-", before[:-1]
    unit = re.sub(r"(?<=[a-z]{3})s\Z", "", after.strip())  # One day is like two days.
    number = Decimal(("-" if sign in ("-", "−") else "") + digits.replace(",", ""))
    return f"{before.strip()}#{unit}", number


def _stage(suffix: str) -> list[tuple[int, str]]:
    """1.0.dev1 comes before 1.0-rc2, 1.0-rc10, 1.0 and 1.0.post1."""
    rank = 3 if "post" in suffix else 2 if not suffix else 0 if "dev" in suffix else 1
    pieces = re.findall("([0-9]{1,18})|([a-zA-Z]+)", suffix)
    return [(rank, ""), *[(int(digits or 10**18), word) for digits, word in pieces]]


def _moments(texts: Sequence[str]) -> list[datetime] | None:
    """Return the moments of texts that are all dates. One with no time zone is taken as UTC."""
    with suppress(ValueError):
        if all(map(like_a_date, texts)):
            moments = [datetime.fromisoformat(text.replace("/", "-")) for text in texts]
            return [each if each.tzinfo else each.replace(tzinfo=UTC) for each in moments]
    return None


def shown(value: Any) -> str:
    return excerpt(value) if type(value) is str else excerpt(write_json(value))[1:-1]
