"""Reading a condition, such as `state=open or stars>100`."""

import re
from typing import NamedTuple, TypeAlias

from toon._errors import ToonError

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
_HAS_A_QUOTE = re.compile(rf"(?:\[{_QUOTED}\]|[^'\"])*+['\"]").match  # Outside a quoted key.
_LIKE_A_LIST = re.compile(r"\A[<>=]|,\s*[\w.]+\s*[!=<>~]").search


class Operand(NamedTuple):
    text: str
    is_quoted: bool  # It is then no field, and equals nothing but a text.


class Comparison(NamedTuple):
    name: str
    sign: str
    operands: tuple[Operand, ...]  # One of them is enough.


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
    if (listed := _MEMBERSHIP(text)) and not (found and not _HAS_A_QUOTE(found[1])):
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
    if _LIKE_A_LIST(value) and (not operand.is_quoted or value.count(value[0]) > 2):
        raise ToonError(
            f"cannot read {text!r} as one condition; join conditions with `and` or `or`,"
            " or put quotes around the value"
        )
    return Comparison(name, sign, (operand,))


def _operand(text: str) -> Operand:
    text = text.strip()
    is_quoted = len(text) > 1 and text[0] == text[-1] in "'\""
    return Operand(text[1:-1] if is_quoted else text, is_quoted)


def names_in(condition: Condition) -> list[str]:
    return [comparison.name for group in condition for comparison in group]
