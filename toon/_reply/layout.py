"""Giving each line its depth and each header its count, so that the strict decoder can read them.

Only indentation, blank lines and counts change here. Values are the decoder's business.
"""

import re
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from toon._codec import is_row
from toon._errors import excerpt
from toon._reply.lines import Line, LooseHeader, Repair, is_item, loose_header, split_field
from toon._syntax import end_of_key, find_colon

_STANDS_FOR_MORE = re.compile(r"[-#( ]*+(\.\.\.|…|[0-9]+ more\b)").match


class Kind(Enum):
    OBJECT = "fields"
    LIST = "items"
    TABLE = "rows"
    KEYED = "entries"


class Placed(NamedTuple):
    line: Line
    depth: int
    text: str


@dataclass
class Scope:
    kind: Kind
    opened_at: int  # The column of the key that opens it.
    depth: int  # Of its lines.
    start: int  # Where in `placed` its opening line is.
    header: LooseHeader | None = None
    width: int = 0
    column: int | None = None  # Of its first line.
    count: int = 0
    last: int = 0  # Where in `placed` its last element starts.
    doubt: Line | None = None  # A line that only the count can tell to be an element or not.


class Layout:
    def __init__(self, lines: list[Line], doubtful: frozenset[int]) -> None:
        self.doubtful = doubtful
        self.placed: list[Placed] = []
        self.repairs: list[Repair] = []
        self.scopes = [Scope(Kind.OBJECT, -1, 0, -1)]
        self.step = 0  # The width of one indent, once a line has shown it.
        self.arrays = 0  # How many of the scopes have begun their elements.
        content = [line for line in lines if line.text[:1] not in "#"]
        self.next_line = {line.number: after for line, after in pairwise(content)}
        blank = 0
        for line in lines:
            if not line.text:
                blank = blank or line.number
            elif line.text[0] == "#":
                self.comment(line)
            else:
                scope = self.scope_of(line)
                if blank and self.arrays:
                    self.repairs.append(Repair(blank, "removed a blank line inside an array"))
                self.place(line, scope)
                blank = 0

    def comment(self, line: Line) -> None:
        scope = self.scopes[-1]
        could_be_row = scope.kind is Kind.TABLE and _has_width(line.text, scope)
        if could_be_row or _STANDS_FOR_MORE(line.text):
            scope.doubt = scope.doubt or line

    def scope_of(self, line: Line) -> Scope:
        belongs = {
            Kind.OBJECT: self.is_field,
            Kind.LIST: self.is_list_item,
            Kind.TABLE: self.is_table_row,
            Kind.KEYED: self.is_entry,
        }
        while not belongs[self.scopes[-1].kind](line, self.scopes[-1]):
            self.close()
        return self.scopes[-1]

    def is_field(self, line: Line, scope: Scope) -> bool:
        if line.column <= scope.opened_at:
            return False
        if scope.start < 0 and line.column < (scope.column or 0) and scope.count == 1:
            scope.column = line.column  # Replies often start with a space.
        if line.column != scope.column and scope.column is not None:
            if end_of_key((above := self.placed[-1]).text) < 0 and above.depth == scope.depth:
                raise above.line.error(f"{excerpt(above.text)} has lines under it, but no colon")
            raise line.error(f"{excerpt(line.text)} does not line up with the fields above it")
        if is_item(line.text):
            raise line.error(
                "this list item has no header; put key[N]: above the list, with N its length,"
                " and indent each item's fields under its hyphen"
            )
        return True

    def is_list_item(self, line: Line, scope: Scope) -> bool:
        if scope.column is not None and line.column > scope.column:
            raise line.error(f"{excerpt(line.text)} does not line up with the items above it")
        if line.column != scope.opened_at:
            return line.column > scope.opened_at
        if scope.column is None and scope.depth > 1 and scope.header and not scope.header.key:
            return False  # A hyphen here is the next item of the list around this one.
        return is_item(line.text) and scope.column in (None, scope.opened_at)

    def is_table_row(self, line: Line, scope: Scope) -> bool:
        text = line.text
        assert scope.header
        if line.column > scope.opened_at:
            return True
        if loose_header(text) or (is_item(text) and self.arrays > bool(scope.count)):
            return False
        if find_colon(text, 0) == len(text):
            return True
        if scope.column is not None and scope.column > scope.opened_at and split_field(text):
            return False
        if is_row(text, scope.header.delimiter):
            if scope.header.is_met_by(scope.count) and split_field(text):
                scope.doubt = line
            return True
        # With a colon in its first cell, it is a row for the decoder to refuse, or a field.
        return _has_width(text, scope) and not split_field(text)

    def is_entry(self, line: Line, scope: Scope) -> bool:
        if line.column > scope.opened_at:
            return True
        pair = split_field(line.text)
        if not pair or loose_header(line.text) or is_item(line.text):
            return False
        if (scope.column or 0) > scope.opened_at or not pair[1] or not _has_width(pair[1], scope):
            return False
        scope.doubt = line
        return True

    def place(self, line: Line, scope: Scope) -> None:
        text, column = line.text, line.column
        if scope.column is None:
            scope.column = column
            self.arrays += scope.kind is not Kind.OBJECT
            if scope.start >= 0 and not self.step:
                self.step = max(0, column - scope.opened_at)
        repeats_names = scope.header and scope.header.fields == f"{{{text}}}"
        if line.number in self.doubtful or repeats_names or _STANDS_FOR_MORE(text):
            scope.doubt = line
        scope.count += 1
        scope.last = len(self.placed)
        self.placed.append(Placed(line, scope.depth, text))
        if scope.kind is Kind.OBJECT:
            self.open(text, column, scope.depth)
        elif scope.kind is Kind.LIST and is_item(text):
            content = text[1:].lstrip(" ")
            if content.startswith("[") and loose_header(content):
                self.open(content, column, scope.depth)
            elif end_of_key(content) >= 0:  # An object, whose first field is one indent in.
                self.scopes.append(Scope(Kind.OBJECT, column, scope.depth + 1, scope.last, count=1))
                self.open(content, column + (self.step or 2), scope.depth + 1)

    def open(self, text: str, column: int, depth: int) -> None:
        start = len(self.placed) - 1
        header = loose_header(text)
        below = self.next_line.get(self.placed[-1].line.number, Line(0, ""))
        is_bare_key = find_colon(text, 0) == len(text) - 1
        if header and not header.brackets and not _is_bare_row(below.text):
            header = None  # name{a,b}: is also a valid key, unless a row follows.
        if not header and is_bare_key and is_item(below.text) and below.column >= column:
            header = LooseHeader(text[:-1], "", None, False, ",", "", "")  # A list, as in YAML.
        if header:
            kind = Kind.KEYED if header.keyed else Kind.TABLE if header.fields else Kind.LIST
            scope = Scope(kind, column, depth + 1, start, header, header.count_fields())
            if header.inline and kind is Kind.LIST:
                cells = header.cells(header.inline)
                scope.count = len(cells)
                if scope.count > (header.declared or scope.count) and _is_unevenly_spaced(cells):
                    raise self.placed[-1].line.error(
                        f"{header.key or 'the array'} declares {header.declared} but has"
                        f" {scope.count} values; put double quotes around any value that holds"
                        f" {header.delimiter!r}, or give the true count"
                    )
                self.set_count(scope)
            else:
                self.scopes.append(scope)
        elif is_bare_key:
            self.scopes.append(Scope(Kind.OBJECT, column, depth + 1, start))

    def close(self, is_cut: bool = False) -> None:
        scope = self.scopes.pop()
        if scope.header:
            self.arrays -= scope.column is not None
            self.set_count(scope, is_cut)

    def set_count(self, scope: Scope, is_cut: bool = False) -> None:
        header, (line, depth, text) = scope.header, self.placed[scope.start]
        assert header
        name = header.key or "the array"
        if header.declared != scope.count:
            if scope.doubt:
                raise scope.doubt.error(
                    f"cannot tell whether {excerpt(scope.doubt.text)} is one of the"
                    f" {scope.kind.value} of {name}; {_cure(scope.doubt)}"
                )
            if header.declared and not (scope.count or is_cut):
                raise line.error(
                    f"{name} declares {header.declared} but has no {scope.kind.value};"
                    " indent them under it, or write a count of 0"
                )
        hyphen = "- " if is_item(text) else ""
        fixed = header.with_count(scope.count)
        self.placed[scope.start] = Placed(line, depth, hyphen + fixed)
        brackets = fixed[len(header.key) : fixed.index("]", len(header.key)) + 1]
        if brackets != header.brackets and not (is_cut and header.declared):
            was = f"from {header.brackets} " if header.brackets else ""
            self.repairs.append(Repair(line.number, f"set the count of {name} {was}to {brackets}"))


def _cure(line: Line) -> str:
    if _STANDS_FOR_MORE(line.text):
        return "write them all out"
    if line.text[0] == "#":
        return "quote a first cell that starts with #"
    return "indent them, put nothing else among them, and give the true count"


def _is_unevenly_spaced(cells: list[str]) -> bool:
    """In `Paris, France,Rome` the comma with a space after it is likely part of a value."""
    return len({cell.startswith(" ") for cell in cells[1:]}) > 1


def _is_bare_row(text: str) -> bool:
    return bool(text) and not (split_field(text) or loose_header(text) or is_item(text))


def _has_width(text: str, scope: Scope) -> bool:
    return scope.header is not None and len(scope.header.cells(text)) == scope.width
