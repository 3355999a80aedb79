"""The looser forms that a model gives to TOON's lines."""

import re
from typing import NamedTuple

from toon._errors import Fault
from toon._json import QUOTED_SPAN
from toon._reply.markers import JSON_IN_TEXT
from toon._syntax import Fields, end_of_key, find_colon, read_header, split_cells

_COUNT = r" *+(?:#?([0-9]++)|[Nn?*]|<\w+>|count|\.\.\.|…)? *+"
_BRACKETS = re.compile(rf"\[{_COUNT}(:?)([\t|,]?)\]").match
_WITHOUT_BRACKETS = re.compile(r'([\w.-]*+)(\{[^":]++)(?<=\}):').fullmatch

is_start_of_header = re.compile(
    rf'(?:{QUOTED_SPAN}|[^"\[:,]*+)\[[0-9N]*+:?[\t|]?(\]|\]\{{.*)?'
).fullmatch
# A value of the template that is not filled in.
placeholder_in = re.compile(
    rf'(?=[^<]*+<)(?!.*\}}:$)(?:- |(?>[^"]|{QUOTED_SPAN})*?[:,|\t] ?)?'
    r"(<(?:text|int|number|any|[\w -]++(?:\|[\w -]++)++)>)(?:[,|\t]|$)"
).match
# A quote in the middle of a value, as in 5" nails, opens nothing.
has_open_quote = re.compile(r'(?:[^"]++|"(?:[^"\\]++|\\.)*+")*+(?<![^ :,|\t\[{])"').match
stands_for_more = re.compile(r"[-#(/* ]*+(\.\.\.|…|[0-9]+ more\b|and so on|(?<=---)[,|\t])").match


class LooseHeader(NamedTuple):
    """A header whose count may be missing or a placeholder."""

    key: str
    brackets: str = ""  # As they were written, with any space before them.
    declared: int | None = None
    keyed: bool = False
    delimiter: str = ","
    fields: str = ""
    inline: str = ""

    @property
    def name(self) -> str:
        return self.key[:80] or "the array"

    def brackets_for(self, count: int) -> str:
        return f"[{count}{':' * self.keyed}{self.delimiter.strip(',')}]"

    def with_count(self, count: int) -> str:
        return f"{self.key}{self.brackets_for(count)}{self.fields}:{self.inline}"

    def cells(self, text: str) -> list[str]:
        return split_cells(text, self.delimiter)

    def read_fields(self) -> Fields:
        try:
            return read_header(self.with_count(0), len(self.key)).fields
        except Fault:
            return ()  # The decoder will say what is wrong with it.


def loose_header(text: str) -> LooseHeader | None:
    if "[" not in text:
        bare = _WITHOUT_BRACKETS(text)
        return bare and LooseHeader(bare[1], delimiter=_delimiter_of(bare[2]), fields=bare[2])
    at = end_of_key(text)
    if at < 0 or not (brackets := _BRACKETS(text, at)):
        return None
    colon = find_colon(text, brackets.end())
    key, fields, inline = text[:at].rstrip(" "), text[brackets.end() : colon], text[colon + 1 :]
    if colon == len(text) or (fields and fields[0] + fields[-1] != "{}"):
        return None
    declared = int(brackets[1].lstrip("0")[:18] or 0) if brackets[1] else None
    delimiter = brackets[3] or _delimiter_of(fields)
    if len(key) < at and inline and not 1 < len(split_cells(inline, delimiter)) == declared:
        return None  # As in "See [1]: Smith".
    written = text[len(key) : brackets.end()]
    return LooseHeader(key, written, declared, bool(brackets[2]), delimiter, fields, inline)


def _delimiter_of(fields: str) -> str:
    return next((mark for mark in ",|\t" if len(split_cells(fields, mark)) > 1), ",")


def is_item(text: str) -> bool:
    return text == "-" or text.startswith("- ")


def key_and_value(text: str) -> tuple[str, str] | None:
    """Take `key: value` apart. A colon inside a word makes no field."""
    at = find_colon(text, 0)
    is_field = 0 < at < len(text) and text[at + 1 : at + 2] in ("", " ")
    return (text[:at], text[at + 1 :].lstrip(" ")) if is_field else None


def field_in(text: str) -> tuple[str, str] | None:
    """Take a field apart, unless its colon belongs to JSON, as in `I got {"a": 1}`."""
    pair = key_and_value(text)
    found = pair and text[0] != '"' and JSON_IN_TEXT(text)
    return None if pair and found and found.start() < len(pair[0]) else pair
