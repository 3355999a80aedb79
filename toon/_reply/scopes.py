"""An open object or array, and the one judgement of whether a line is its next element."""

import re
from dataclasses import dataclass, field
from enum import Enum, IntEnum

from toon._codec import is_row
from toon._reply.loose import LooseHeader, is_item, key_and_value, loose_header, stands_for_more
from toon._reply.markers import MARKER, OPENS_FENCE
from toon._reply.prose import is_sentence, is_talk
from toon._reply.transcript import ReplyLine

_COMMENT = re.compile(r"//(?![\w-]++[./])|/\*|<!--|-- ").match  # But //host/path is a value.


class Kind(Enum):
    OBJECT = "fields"
    LIST = "items"
    TABLE = "rows"
    KEYED = "entries"


class Verdict(IntEnum):
    NO = 0
    YES = 1
    IF_COUNTED = 2  # It is an element only if the count agrees.
    UNCLEAR = 3  # Not even a count can settle it.


@dataclass(slots=True)
class Scope:
    kind: Kind
    opened_at: int  # The column of the key that opens it.
    depth: int  # Of its lines.
    start: int  # Where its opening line is among the placed lines.
    header: LooseHeader | None = None
    width: int = 0
    is_in_array: bool = False
    column: int | None = None  # Of its first line.
    elements: list[int] = field(default_factory=list)  # Where each starts among the placed lines.
    latest: str = ""  # The first line of the last element.
    end: int = 0  # Where it ended among the placed lines, once it has.
    doubt: ReplyLine | None = None  # A line that only the count can tell to be an element or not.
    is_bare: bool = False  # A list without hyphens.
    first_key: str = ""  # Of an object in such a list, with the character after it.
    has_bullets: bool = False

    @property
    def lacks(self) -> int:
        return ((self.header and self.header.declared) or 0) - len(self.elements)

    @property
    def is_full(self) -> bool:
        return bool(self.header and self.header.declared is not None and self.lacks <= 0)

    @property
    def is_indented(self) -> bool:
        return (self.column or 0) > self.opened_at

    def has_width(self, text: str) -> bool:
        return self.header is not None and len(self.header.cells(text)) == self.width

    def judge(self, line: ReplyLine, after_gap: bool, amid_prose: bool) -> Verdict:
        """Indentation decides, unless the line looks like markup or stands beside the header."""
        text, is_inside = line.text, line.column > self.opened_at
        if not self.header:  # An object without a hyphen ends where its first key comes again.
            return Verdict(is_inside and not (self.first_key and text.startswith(self.first_key)))
        if (MARKER(text) or OPENS_FENCE(text)) and not (is_item(text) or key_and_value(text)):
            return self._as_markup(line, after_gap, is_inside and not amid_prose)
        if is_inside:
            verdict = Verdict.YES
        elif self.kind is Kind.LIST:
            verdict = self._as_item(line, after_gap, amid_prose)
        else:
            verdict = self._as_row(text, after_gap, amid_prose)
        is_filler = stands_for_more(text) or _COMMENT(text) or self.header.fields == f"{{{text}}}"
        return Verdict.IF_COUNTED if verdict is Verdict.YES and is_filler else verdict

    def _as_markup(self, line: ReplyLine, after_gap: bool, is_sheltered: bool) -> Verdict:
        is_in_place = line.column == self.column or not self.elements
        is_due = line.column > self.opened_at or self.lacks > 0 or not (self.is_full or after_gap)
        if not (is_in_place and is_due and (self.has_width(line.text) or self.is_bare)):
            return Verdict.NO
        return Verdict.YES if is_sheltered else Verdict.IF_COUNTED

    def _as_item(self, line: ReplyLine, after_gap: bool, amid_prose: bool) -> Verdict:
        assert self.header
        text = line.text
        is_of_outer_list = not self.elements and self.depth > 1 and not self.header.key
        if line.column < self.opened_at or self.is_indented or is_of_outer_list:
            return Verdict.NO
        if is_item(text):
            return Verdict.IF_COUNTED if amid_prose and after_gap else Verdict.YES
        if amid_prose and (after_gap or is_sentence(text) or (self.elements and not self.is_bare)):
            return Verdict.NO
        return Verdict(self.lacks > 0 and not (key_and_value(text) or loose_header(text)))

    def _as_row(self, text: str, after_gap: bool, amid_prose: bool) -> Verdict:
        assert self.header
        if loose_header(text) or (is_item(text) and self.is_in_array):
            return Verdict.NO
        pair, is_due = key_and_value(text), self.lacks > 0
        if pair and amid_prose and is_talk(*pair, not after_gap, among_capitals=False):
            return Verdict.NO
        if pair and self.is_indented:
            return Verdict.NO
        if self.kind is Kind.KEYED:
            fits = pair and pair[1] and self.has_width(pair[1]) and not is_item(text)
            return Verdict.IF_COUNTED if fits else Verdict.NO
        if not is_row(text, self.header.delimiter):  # A field, or a row for the decoder to refuse.
            is_due |= self.width > 1 and not self.is_full
            return Verdict(self.has_width(text) and (not pair or "\t" in text or is_due))
        # In a fence, one of these signs is only loose layout. Two may set off a remark.
        may_be_prose = amid_prose or after_gap + self.is_indented + is_sentence(text) > 1
        if may_be_prose and (verdict := self._as_row_or_prose(text, after_gap)) is not Verdict.YES:
            return verdict if amid_prose else Verdict.IF_COUNTED
        return Verdict.IF_COUNTED if pair and self.is_full else Verdict.YES

    def _as_row_or_prose(self, text: str, after_gap: bool) -> Verdict:
        assert self.header
        width, bullet = len(self.header.cells(text)), "- " * (self.has_bullets or not self.elements)
        reads_as_prose = is_sentence(text.removeprefix(bullet), self.header.delimiter)
        if width > 1 and not reads_as_prose:
            return Verdict.YES
        is_unlike = width > 1 and self.elements and ", " not in self.latest
        if self.is_indented or (after_gap and (self.is_full or is_unlike)):
            return Verdict.NO
        if width != self.width and (reads_as_prose or after_gap):
            return Verdict.NO
        if reads_as_prose and after_gap and width == 1:
            return Verdict.UNCLEAR
        return Verdict.IF_COUNTED if reads_as_prose or after_gap or self.is_full else Verdict.YES
