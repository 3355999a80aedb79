"""Giving each line its depth and each header its count, for the strict decoder to read."""

import re
from dataclasses import dataclass
from functools import partial

from toon._codec import is_row
from toon._errors import excerpt
from toon._numbers import NUMBER
from toon._reply.draft import Draft
from toon._reply.loose import (
    LooseHeader,
    is_item,
    key_and_value,
    loose_header,
    placeholder_in,
    stands_for_more,
)
from toon._reply.quotes import mend_strings
from toon._reply.scopes import Kind, Scope, Verdict
from toon._reply.transcript import ReplyLine
from toon._syntax import count_leaves, end_of_key, find_colon, quote

_BULLET = re.compile(r"[-*•] +").match
_NUMBERED = re.compile(r"[*•+] |[0-9]+[.)] ").match
_THOUSANDS = re.compile(r"(?<![0-9])[0-9]{1,3},[0-9]{3}(?![0-9])").search
_NO_PART_OF_A_TEXT = re.compile(r' *(?:".*|[-a-z0-9_.]++) *').fullmatch
_HAS_COMMENT = re.compile(
    rf" *(?:(?i:true|false|null|none|\[\]) +(?:#|//)|{NUMBER.pattern} +(?:#|//) )"
).match
_NO_KEY = re.compile(
    r"""(?!")[^:]*?(?:\t[^:\t]|:[^\s"]++[^\t"]*+\t.|[\[{] *["'“‘]|[ >]</?think>)"""
).match


@dataclass(slots=True)
class Placed:
    line: ReplyLine
    depth: int
    text: str


class Layout:
    """The scopes that are open, and the lines so far. Repairs and faults go to the draft."""

    def __init__(self, draft: Draft) -> None:
        self.fail, self.note = draft.fail, draft.note
        self.amid_prose = draft.label is None
        self.placed: list[Placed] = []
        self.scopes = [Scope(Kind.OBJECT, -1, 0, -1)]
        self.step = 0  # The width of one indent, once a line has shown it.
        self.arrays = 0  # How many of the scopes have begun their elements.
        self.blank: ReplyLine | None = None
        self.shortfall = ""  # Of an array that lacks too much for its count to be a slip.
        self.to_records: list[Scope] = []  # From the root to the first array of records.

    def judge(self, line: ReplyLine, scope: Scope) -> Verdict:
        return scope.judge(line, bool(self.blank), self.amid_prose)

    def add(self, line: ReplyLine) -> None:
        top = self.scopes[-1]
        if not line.text:
            self.blank = self.blank or line
        elif line.text[0] == "#":
            if (top.kind is Kind.TABLE and top.has_width(line.text)) or stands_for_more(line.text):
                top.doubt = top.doubt or line
        elif top.elements or top.start < 0 or not self.reopen(line, top):
            while not (verdict := self.judge(line, self.scopes[-1])):
                self.close()
            if self.blank and self.arrays:
                self.note(self.blank, "removed a blank line inside an array")
            self.check(line, self.scopes[-1], verdict)
            self.place(line, self.scopes[-1])
            self.blank = None

    def reopen(self, line: ReplyLine, scope: Scope) -> bool:
        """Let the first line under a key show what it opens. Say whether that line is used up."""
        opening, text = self.placed[scope.start], line.text
        if scope.header and not scope.header.brackets:  # name{a,b}: is also a valid key.
            is_wide = scope.has_width(text) and is_row(text, scope.header.delimiter)
            if (key_and_value(text) or loose_header(text) or is_item(text)) and not is_wide:
                scope.kind, scope.header = Kind.OBJECT, None
        if scope.header or line.column < scope.opened_at:
            return False
        key = opening.text.removeprefix("- ")[:-1].strip(" ")
        if is_item(text):  # A list, as in YAML.
            scope.kind, scope.header = Kind.LIST, LooseHeader(key)
        elif text[0] == "[" and loose_header(text):
            self.note(line, "joined the header to the key above it")
            opening.text = "- " * is_item(opening.text) + key + text
            self.scopes.pop()
            self.open(key + text, scope.opened_at, scope.depth - 1)
            return True
        return False

    def check(self, line: ReplyLine, scope: Scope, verdict: Verdict) -> None:
        """Refuse a line that its scope takes, but that has no one reading there."""
        text, is_object = line.text, scope.kind is Kind.OBJECT
        if verdict is Verdict.UNCLEAR:
            self.fail(line, "cannot tell whether this is a row or prose; indent the rows")
        elif verdict is Verdict.IF_COUNTED:
            scope.doubt = line
        if scope.start < 0 and line.column < (scope.column or 0) and len(scope.elements) == 1:
            scope.column = line.column  # Replies often start with a space.
        shift = line.column - scope.column if scope.column is not None else 0
        if (is_object and shift) or (scope.kind is Kind.LIST and shift > 0):
            above = self.placed[-1]
            if is_object and end_of_key(above.text) < 0 and above.depth == scope.depth:
                self.fail(above.line, f"{excerpt(above.text)} has lines under it, but no colon")
            others = f"the {scope.kind.value} above it"
            self.fail(line, f"{excerpt(text)} does not line up with {others}")
        if is_object and is_item(text):
            cure = "put key[N]: above the list, and indent each item's fields under its hyphen"
            self.fail(line, f"this list item has no header; {cure}")
        if found := placeholder_in(text):
            cause = f"{excerpt(found[1])} is from the template"
            self.fail(line, f"{cause}; give the data in its place, or quote it if it is data")
        if ("#" in text or "//" in text) and any(map(_HAS_COMMENT, _values(text, scope))):
            self.fail(line, "a value seems to have a comment after it; remove that, or quote both")

    def place(self, line: ReplyLine, scope: Scope) -> None:
        text, column, at = line.text, line.column, len(self.placed)
        if '"' in text and ("\\" in text or "”" in text or "“" in text):
            text = self.mend(line, scope)
        if scope.column is None:
            scope.column, scope.is_bare = column, _lacks_hyphen(text, scope)
            self.arrays += scope.kind is not Kind.OBJECT
            if scope.start >= 0 and not self.step:
                self.step = max(0, column - scope.opened_at)
        is_bare = scope.is_bare and _lacks_hyphen(text, scope)
        if is_bare:
            is_pair = key_and_value(text) or loose_header(text)
            text = f"- {text if is_pair or end_of_key(text) < 0 else quote(text)}"
            scope.doubt = scope.doubt or line
        elif scope.is_bare:
            self.fail(line, 'cannot tell the items apart; start each of them with "- "')
        scope.elements.append(at)
        scope.latest = text
        self.placed.append(Placed(line, scope.depth, text))
        is_record = scope.kind is Kind.TABLE
        scope.has_bullets |= is_record and bool(_BULLET(text) or text.startswith(("1. ", "1) ")))
        if scope.kind is Kind.OBJECT:
            self.open(text, column, scope.depth)
        elif scope.kind is Kind.LIST and is_item(text):
            content = text[1:].lstrip(" ")
            if content.startswith("[") and loose_header(content):
                self.open(content, column, scope.depth)
            elif is_record := end_of_key(content) >= 0:  # Its first field is one indent in.
                item = Scope(Kind.OBJECT, column - is_bare, scope.depth + 1, at, elements=[at])
                item.first_key = content[: end_of_key(content) + 1] * is_bare
                self.scopes.append(item)
                self.open(content, column + (0 if is_bare else self.step or 2), scope.depth + 1)
        if is_record and not self.to_records and self.arrays == len(scope.elements) == 1:
            self.to_records = self.scopes[1 : scope.depth + 1]

    def mend(self, line: ReplyLine, scope: Scope) -> str:
        """The quotes inside a field's bare value are part of that value."""
        text = line.text
        pair = scope.kind in (Kind.OBJECT, Kind.LIST) and key_and_value(text)
        is_bare = pair and pair[1][:1] != '"' and not loose_header(text.removeprefix("- "))
        end = len(pair[0]) if pair and is_bare else len(text)
        return mend_strings(text[:end], partial(self.note, line)) + text[end:]

    def open(self, text: str, column: int, depth: int) -> None:
        start, header = len(self.placed) - 1, loose_header(text)
        if header:
            kind = Kind.KEYED if header.keyed else Kind.TABLE if header.fields else Kind.LIST
            width = count_leaves(header.read_fields())
            scope = Scope(kind, column, depth + 1, start, header, width, self.arrays > 0)
            if header.inline and kind is Kind.LIST:
                self.set_count(scope, self.count_values(scope, header))
            else:
                self.scopes.append(scope)
        elif _NO_KEY(text):
            cure = "give rows a header, and JSON a fence of its own"
            self.fail(self.placed[start].line, f"{excerpt(text)} is no field; {cure}")
        elif find_colon(text, 0) == len(text) - 1:
            self.scopes.append(Scope(Kind.OBJECT, column, depth + 1, start))

    def count_values(self, scope: Scope, header: LooseHeader) -> int:
        line, text = self.placed[-1].line, header.inline.strip(" ")
        cells = header.cells(text)
        is_open = cells[0][:1] == "[" and cells[0].count("[") > cells[0].count("]")
        # With a count of 1, [7] is also how the string "[7]" is written.
        is_lone = cells == [text] and ('"' in text or (text == "[]" and header.declared != 1))
        is_json = is_open and header.declared != len(cells)
        if text[:1] + text[-1:] == "[]" and (is_lone or (is_open and cells[0] != "[")):
            self.note(line, f"removed the brackets around the values of {header.name}")
            text = text[1:-1].strip(" ")
            scope.header, cells = header._replace(inline=f" {text}"), header.cells(text)
            is_json = bool(text) and any(cell.lstrip(" ")[:1] in "[{'“" for cell in cells)
        if is_json:
            self.fail(line, f"{header.name} holds JSON; write its values without brackets")
        if more := next((cell for cell in cells if stands_for_more(cell)), None):
            scope.doubt = ReplyLine(line.number, line.indent + more.lstrip(" "))
        elif _lacks_quotes(cells, header):
            cause = f"{header.name} declares {header.declared} but has {len(cells)} values"
            cure = "put double quotes around any value that holds ',', or give the true count"
            self.fail(line, f"{cause}; {cure}")
        return len(cells) if text else 0

    def close(self, is_cut: bool = False) -> None:
        scope = self.scopes.pop()
        scope.end = len(self.placed)
        if scope.header and (scope.elements or scope.header.brackets):
            self.arrays -= scope.column is not None
            if scope.has_bullets:
                self.remove_bullets(scope, scope.header)
            if scope.is_bare and scope.elements:
                self.note(self.placed[scope.start + 1].line, "put a hyphen before each item")
            self.set_count(scope, len(scope.elements), is_cut)

    def remove_bullets(self, scope: Scope, header: LooseHeader) -> None:
        """A first cell may also start with a hyphen. Then others do not, or all are the same."""
        rows = [self.placed[at] for at in scope.elements]
        bare = [row.text[found.end() :] if (found := _BULLET(row.text)) else "" for row in rows]
        firsts = {header.cells(text or row.text)[0] for text, row in zip(bare, rows, strict=True)}
        are_numbers = all(NUMBER.fullmatch(cell) for cell in firsts)
        is_odd = len(firsts) > 1 or any(cell[:1] == '"' for cell in firsts)
        if all(row.text.startswith((f"{n}. ", f"{n}) ")) for n, row in enumerate(rows, 1)):
            cure = "remove the numbers, or quote each first cell if they are part of it"
            self.fail(rows[0].line, f"the rows of {header.name} are numbered; {cure}")
        elif are_numbers or (all(bare) and is_odd):
            self.note(rows[0].line, "removed the bullet before each row")
            for text, row in zip(bare, rows, strict=True):
                row.text = text or row.text
        elif all(bare):
            self.note(rows[0].line, "kept the bullet before each row as part of its first cell")

    def set_count(self, scope: Scope, count: int, is_cut: bool = False) -> None:
        header, opening = scope.header, self.placed[scope.start]
        assert header
        name, noun, doubt = header.name, scope.kind.value, scope.doubt
        if header.declared != count and doubt and not (is_cut and scope.is_bare):
            cause = f"cannot tell whether {excerpt(doubt.text)} is one of the {noun} of {name}"
            self.fail(doubt, f"{cause}; {_cure(doubt.text)}")
        if header.declared and not is_cut:
            cause = f"{name} declares {header.declared} but has {count or 'no'} {noun}"
            is_short = header.declared - count > max(2, header.declared / 10)
            if not count:
                self.fail(opening.line, f"{cause}; indent them under it, or write a count of 0")
            elif is_short and scope.is_in_array:  # Its record is not whole.
                self.fail(opening.line, f"{cause}; write them all out")
            elif is_short:
                self.shortfall = cause
        opening.text = "- " * is_item(opening.text) + header.with_count(count).rstrip(" ")
        brackets = header.brackets_for(count)
        if header.brackets.startswith(" "):
            self.note(opening.line, f"removed the space after {name}")
        if brackets != header.brackets.lstrip(" ") and not (is_cut and header.declared):
            was = f"from {header.brackets.lstrip(' ')} " if header.brackets else ""
            self.note(opening.line, f"set the count of {name} {was}to {brackets}")


def _lacks_hyphen(text: str, scope: Scope) -> bool:
    """A line with a delimiter or another kind of bullet could be meant in several ways."""
    if scope.kind is not Kind.LIST or not scope.header or text[0] in "[{" or is_item(text):
        return False
    is_one_value = len(scope.header.cells(text)) == 1 and not re.match(r"-[^0-9]", text)
    return not _NUMBERED(text) and bool(is_one_value or key_and_value(text))


def _lacks_quotes(cells: list[str], header: LooseHeader) -> bool:
    """Trust a count that is too low, unless no value could be half of `Paris,TX` or `1,200`."""
    if header.delimiter != "," or len(cells) <= (header.declared or len(cells)):
        return False
    is_even = len({cell.startswith(" ") for cell in cells[1:]}) == 1
    are_apart = is_even and all(map(_NO_PART_OF_A_TEXT, cells)) and not _THOUSANDS(header.inline)
    return not are_apart or (header.declared == 1 and '"' not in header.inline)


def _values(text: str, scope: Scope) -> list[str]:
    """Return the scalars of a line, as they are written."""
    if scope.header and scope.kind is Kind.TABLE:
        return scope.header.cells(text)
    if header := loose_header(text := text.removeprefix("- ")):
        return header.cells(header.inline)
    value = pair[1] if (pair := key_and_value(text)) else text
    return scope.header.cells(value) if scope.header and scope.kind is Kind.KEYED else [value]


def _cure(text: str) -> str:
    if stands_for_more(text):
        return "write them all out"
    if text[0] == "#":
        return "quote a first cell that starts with #"
    return "indent them, put nothing else among them, and give the true count"
