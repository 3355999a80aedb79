"""A reply's lines, and the looser forms that a model gives to TOON's."""

import re
from typing import NamedTuple

from toon._errors import Fault, ToonDecodeError
from toon._syntax import QUOTED_SPAN, count_leaves, end_of_key, find_colon, read_header, split_cells

_COUNT = r" *(?:#?([0-9]++)|[Nn?*]|<\w+>|count|\.\.\.|…)? *+"
_BRACKETS = re.compile(rf"\[{_COUNT}(:?)([\t|,]?)\]").match
_WITHOUT_BRACKETS = re.compile(r'([\w.-]*+)(\{[^":]++)(?<=\}):').fullmatch
_START_OF_HEADER = re.compile(rf'(?:{QUOTED_SPAN}|[^"\[:,]*+)\[[0-9N]*+:?[\t|]?(\]|\]\{{.*)?')
_CLOSED_QUOTES = re.compile(r'(?:[^"]++|"(?:[^"\\]++|\\.)*+")*+').fullmatch


class Line(NamedTuple):
    number: int
    source: str

    @property
    def text(self) -> str:
        return self.source.lstrip(" \t").rstrip(" ")

    @property
    def indentation(self) -> str:
        return self.source[: len(self.source) - len(self.source.lstrip(" \t"))]

    @property
    def column(self) -> int:
        return len(self.indentation.expandtabs(4))

    def error(self, msg: str) -> ToonDecodeError:
        return ToonDecodeError(msg, self.number, len(self.indentation) + 1, self.source)


class Repair(NamedTuple):
    """One change to a reply, at a line of the original text."""

    line: int
    message: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}"


class LooseHeader(NamedTuple):
    """A header whose count may be missing or a placeholder."""

    key: str
    brackets: str
    declared: int | None
    keyed: bool
    delimiter: str
    fields: str
    inline: str

    def with_count(self, count: int) -> str:
        marks = ":" * self.keyed + self.delimiter.strip(",")
        return f"{self.key}[{count}{marks}]{self.fields}:{self.inline}"

    def is_met_by(self, count: int) -> bool:
        return self.declared is not None and count >= self.declared

    def cells(self, text: str) -> list[str]:
        return split_cells(text, self.delimiter)

    def count_fields(self) -> int:
        try:
            return count_leaves(read_header(self.with_count(0), len(self.key)).fields)
        except Fault:
            return 0  # The decoder will say what is wrong with it.


def loose_header(text: str) -> LooseHeader | None:
    if "[" not in text:
        bare = _WITHOUT_BRACKETS(text)
        return bare and LooseHeader(bare[1], "", None, False, _delimiter_of(bare[2]), bare[2], "")
    at = end_of_key(text)
    brackets = _BRACKETS(text, at) if at >= 0 and text[at - 1 : at] != " " else None
    if not brackets:
        return None
    colon = find_colon(text, brackets.end())
    fields = text[brackets.end() : colon]
    if colon == len(text) or (fields and fields[0] + fields[-1] != "{}"):
        return None
    declared = int(brackets[1].lstrip("0")[:18] or 0) if brackets[1] else None
    delimiter = brackets[3] or _delimiter_of(fields)
    inline = text[colon + 1 :]
    return LooseHeader(
        text[:at], brackets[0], declared, bool(brackets[2]), delimiter, fields, inline
    )


def _delimiter_of(fields: str) -> str:
    return next((mark for mark in ",|\t" if len(split_cells(fields, mark)) > 1), ",")


def is_item(text: str) -> bool:
    return text == "-" or text.startswith("- ")


def split_field(text: str) -> tuple[str, str] | None:
    """Return the key and the value of `key: value`. A colon inside a word makes no field."""
    at = find_colon(text, 0)
    is_field = 0 < at < len(text) and text[at + 1 : at + 2] in ("", " ")
    return (text[:at], text[at + 1 :].lstrip(" ")) if is_field else None


def is_start_of_header(text: str) -> bool:
    return bool(_START_OF_HEADER.fullmatch(text))


def has_open_quote(text: str) -> bool:
    return not _CLOSED_QUOTES(text)
