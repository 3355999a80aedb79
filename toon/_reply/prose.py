"""Telling prose from TOON where no fence does. Whatever is skipped becomes a repair."""

import re
from dataclasses import dataclass, field

from toon._codec import is_row
from toon._reply.lines import (
    Line,
    LooseHeader,
    is_item,
    is_start_of_header,
    loose_header,
    split_field,
)

_MARKUP = re.compile(r"[*>|`<{\[(_]{2}|[*>|`<{\[(]|[0-9]+[.)] |- |---|===").match
_PUNCTUATED = re.compile(r"[!?.,;] |!|\b[Hh]ere(?:'s|’s| is| are)\b").search
_ASIDES = frozenset(
    [
        "Caveat",
        "Error",
        "Explanation",
        "NB",
        "Note",
        "Notes",
        "PS",
        "Sorry",
        "Sure",
        "Tip",
        "Warning",
    ]
)
_OPENS_JSON = re.compile(r"""\{\s*(["']|$)|\[\s*([\[{"]|$)""").match
_LINK_DEFINITION = re.compile(r"\[[0-9]+\]: https?://[^,]*").fullmatch


def is_sentence(text: str, delimiter: str = ",") -> bool:
    """Prose puts a space after a comma, and rows seldom do."""
    if delimiter in text.replace(", ", " ") or not (text[0].isupper() or _MARKUP(text)):
        return False
    return text[-1] in ".!?:" or len(text.split(None, 3)) > 3 or bool(_MARKUP(text))


def _is_wordy(key: str) -> bool:
    if key[0] == '"':
        return False
    return bool(_MARKUP(key) or _PUNCTUATED(key)) or len(key.split(None, 4)) > 3


def _is_aside(key: str, value: str) -> bool:
    return key in _ASIDES or (key[0].isupper() and value.endswith((".", "!", "?", ":")))


def _is_talk(key: str, value: str, beside: Line | None, among_capitals: bool) -> bool:
    """Judge a line that has the form of a field. `beside` is data that it touches."""
    if not value:
        return _is_wordy(key) or (key[0].isupper() and not among_capitals)
    if key[0].isupper() and _OPENS_JSON(value):
        return True
    if _is_aside(key, value):
        return not (beside and among_capitals)
    return _is_wordy(key) and not beside


def starts_data(lines: list[Line], at: int) -> bool:
    line = lines[at]
    if header := loose_header(line.text):
        return not _is_wordy(header.key) if header.key else not (at and _LINK_DEFINITION(line.text))
    if not (pair := split_field(line.text)) or line.text[0] in "#{" or is_item(line.text):
        return False
    below = lines[at + 1] if at + 1 < len(lines) else Line(0, "")
    beside = below if split_field(below.text) else None
    is_parent = bool(beside) and below.column > line.column
    return not _is_talk(*pair, beside, bool(beside) and (is_parent or below.text[0].isupper()))


def is_fragment(text: str, after_gap: bool) -> bool:
    """Tell whether the last line of a reply could be the start of one more field."""
    if is_start_of_header(text) or text[0] == '"':
        return True
    if is_sentence(text) or not text[0].isascii() or text[-1] in ".!?":
        return False
    return not after_gap or not text[0].isupper()


@dataclass
class Run:
    """Follows unfenced data line by line, to find where it ends."""

    margin: int
    is_root_array: bool = False
    has_keys: bool = False
    has_header: bool = False
    has_capitals: bool = False
    only_asides: bool = True
    header: LooseHeader | None = None  # The table or list whose elements may come next.
    width: int = 0
    count: int = 0
    is_indented: bool = False
    has_spaces: bool = False  # After the commas of its rows.
    doubtful: set[int] = field(default_factory=set)
    unclear: Line | None = None

    def take(self, line: Line, after_gap: bool, following: Line | None) -> bool:
        text = line.text
        is_inner = line.column > self.margin
        header = loose_header(text.removeprefix("- "))
        if header and (is_inner or not self.is_root_array) and not (is_inner and self.width):
            if not is_inner and not is_item(text) and not self.may_open(header, after_gap):
                return False
            self.open(header, is_field=not is_inner)
            return True
        if is_inner or self.is_element(line, after_gap, following):
            self.is_indented = self.is_indented or is_inner
            self.count += 1
            return True
        pair = split_field(text)
        is_parent = bool(following and following.text and following.column > self.margin)
        goes_on = is_parent or bool(following and not after_gap and split_field(following.text))
        if not pair or is_item(text):
            return goes_on and not (after_gap and is_sentence(text))  # The decoder refuses it.
        beside = None if after_gap else line
        if self.is_root_array or self.ends_talk(pair[0], after_gap):
            return False
        if self.has_keys and _is_talk(*pair, beside, self.has_capitals or goes_on):
            return False
        self.header, self.width = None, 0
        self.only_asides = self.only_asides and _is_aside(*pair)
        self.add_key(pair[0])
        return True

    def ends_talk(self, key: str, after_gap: bool) -> bool:
        """Lines such as "Step 1: read it." stay apart from a paragraph in another style."""
        return after_gap and self.only_asides and not self.has_header and not key[:1].isupper()

    def may_open(self, header: LooseHeader, after_gap: bool) -> bool:
        if self.ends_talk(header.key, after_gap):
            return False
        return not self.has_keys or bool(header.key and not _is_wordy(header.key))

    def open(self, header: LooseHeader, is_field: bool) -> None:
        if is_field:
            self.is_root_array = not (self.has_keys or header.key or header.keyed)
            self.add_key(header.key)
        self.has_header, self.header = True, None if header.inline or header.keyed else header
        self.width = header.count_fields() if self.header and is_field else 0
        self.count, self.is_indented = 0, False

    def add_key(self, key: str) -> None:
        self.has_keys = True
        self.has_capitals = self.has_capitals or key[:1].isupper()

    def is_element(self, line: Line, after_gap: bool, following: Line | None) -> bool:
        """Judge a line at the margin, where a row, a field and prose could each stand."""
        header, text = self.header, line.text
        if is_item(text) and not (header and header.fields):
            if after_gap:
                self.doubtful.add(line.number)
            return self.has_header and (not after_gap or not self.is_indented or not header)
        if not header or not header.fields or (not following and is_start_of_header(text)):
            return False
        width = len(header.cells(text))
        if split_field(text) and (self.is_indented or not is_row(text, header.delimiter)):
            return False
        if self.is_indented and width == 1:
            return False
        is_full = header.is_met_by(self.count)
        if is_sentence(text, header.delimiter):
            if width != (self.width or width) or self.is_indented:
                return False
            if after_gap and (is_full or (width > 1 and self.count and not self.has_spaces)):
                return False
            if after_gap and width == 1:  # Not even a count can settle this one.
                self.unclear = self.unclear or line
            self.doubtful.add(line.number)
        elif width == 1:
            if after_gap and (is_full or self.width > 1):
                return False
            if after_gap or (is_full and not following):
                self.doubtful.add(line.number)
        self.has_spaces = self.has_spaces or ", " in text
        return True
