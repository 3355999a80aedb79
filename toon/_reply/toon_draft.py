"""TOON in a reply: its lines laid out, the signs that it is cut off, and what is whole then."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from toon._errors import ToonDecodeError, excerpt, plural
from toon._reply.draft import NEVER_CLOSED, Draft, Rank, Reading
from toon._reply.layout import Layout, Placed
from toon._reply.loose import (
    has_open_quote,
    is_item,
    is_start_of_header,
    key_and_value,
    loose_header,
)
from toon._reply.markers import TOKEN_IN_VALUE
from toon._reply.packed_answers import MarkWatch
from toon._reply.scopes import Kind
from toon._reply.transcript import ReplyLine
from toon._schema import Tree, toon_tree
from toon._syntax import end_of_key, find_colon

NOT_WHOLE = "its last line is not whole"
_ONLY_YAML = re.compile(r"[\w -]+: +(?:'.*'|\[.+\]|\{.*\}|~|[|>][-+]?)").fullmatch
MAY_BE_DATA = "cannot tell whether this token is a value or ends the reply; quote such a value"


class ToonDraft(Draft):
    def __init__(
        self, first: ReplyLine, label: str | None, reading: Reading, comments: Sequence[str] = ()
    ) -> None:
        super().__init__(first, label, reading)
        self.layout, self.marks = Layout(self), MarkWatch(self.target, comments, first.text)
        self.taken: list[ReplyLine] = []
        self.has_header = self.has_capitals = False
        pair = key_and_value(first.text)
        if first.text == "[]":
            self.rise_to(Rank.DATA if label is None else Rank.FENCED_DATA)
        elif label is not None and pair and not (self.may_be_code and " " in pair[0]):
            self.rise_to(Rank.MAYBE_CODE if self.may_be_code else Rank.DATA)
        self.add(first)

    def add(self, line: ReplyLine) -> None:
        self.taken.append(line)
        self.layout.add(line)
        text, top = line.text.removeprefix("- "), self.layout.scopes[-1]
        if line.text[:1] in "#":
            return
        self.reach(line)
        if self.label in ("yaml", "yml") and _ONLY_YAML(text):
            self.fail(line, "this value is YAML, which is not read; write TOON or JSON")
        if (found := TOKEN_IN_VALUE(text)) and not has_open_quote(text[: found.start()]):
            if self.label is None and not self.layout.scopes[-1].lacks > 0:
                self.fail(line, MAY_BE_DATA, line.text.index(found[0]))
            self.note(line, f"kept {found[0]} as text, though it looks like a model's token")
        if (header := top.header) and top.width and top.elements:
            self.marks.see_row(text, header)
        else:
            self.marks.see(line, text, header := loose_header(text))
        self.has_header |= bool(header or ("]{" in text and is_start_of_header(text)))
        if self.label is None and self.first.text != "[]":
            self.has_capitals |= not self.layout.placed[-1].depth and text[:1].isupper()
            is_plain = self.has_header or not (line is self.first or self.has_capitals)
            self.standing = Rank.DATA if is_plain else Rank.MAYBE_PROSE
        elif self.has_header:
            self.rise_to(Rank.DATA if self.may_be_code else Rank.FENCED_DATA)

    def claims(self, line: ReplyLine) -> bool:
        """Tell whether a line that looks like markup stands where an element would."""
        top = self.layout.scopes[-1]
        if line.splits:
            return False
        if is_item(line.text) or key_and_value(line.text):
            return line.column > self.first.column
        return bool(top.header and self.layout.judge(line, top))

    def finish(self, is_last: bool) -> None:
        if is_last:
            self.cut = self.sign_of_cut() if self.label is None else NEVER_CLOSED
        if self.cut:
            self.keep_what_is_whole()
        while self.layout.scopes:
            self.layout.close(is_cut=bool(self.cut))
        placed, text = self.layout.placed, self.first.text
        if len(placed) == 1 and text != "[]" and loose_header(text + ":") and end_of_key(text) < 0:
            self.fail(self.first, f"the header {excerpt(text)} has no colon at its end")
        for is_right, run in groupby(placed, lambda each: each.line.indent == "  " * each.depth):
            first, *rest = [each.line for each in run]
            through = f", through line {rest[-1].number}" if rest else ""
            if not is_right:
                self.note(first, f"set the indentation to two spaces a level{through}")
        if self.marks.line and self.marks.note:
            self.note(self.marks.line, self.marks.note)
        if self.cut:
            last = placed[-1].line.number - placed[-1].line.is_final if placed else 0
            self.repairs = [each for each in self.repairs if each.line <= last]
        elif not self.error:
            self.cut = self.layout.shortfall

    def sign_of_cut(self) -> str:
        """Look at unfenced data with nothing after it."""
        line, top = self.last, self.layout.scopes[-1]
        text = line.text
        if has_open_quote(self.layout.placed[-1].text):
            return "a quote is never closed"
        if self.error and self.error.line < line.number:
            return ""
        for scope in self.layout.scopes:
            header, noun = scope.header, scope.kind.value
            if header and header.declared is None and not scope.elements:
                return f"{header.name} has no {noun}"
            if header and scope.lacks > 0:
                return f"{header.name} lacks {scope.lacks} of its {header.declared} {noun}"
        if top.header and top.kind is not Kind.LIST and top.elements:
            is_odd = top.is_indented or is_start_of_header(text)
            if line.is_final and line.column <= top.opened_at and is_odd:
                return NOT_WHOLE
            cells = top.header.cells(text[find_colon(text, 0) + 1 :] if top.header.keyed else text)
            is_short = len(cells) < top.width or (top.header.keyed and text.endswith(":"))
            return f"the last row has {plural(len(cells), 'cell')}" * (is_short and line.is_final)
        header = loose_header(text.removeprefix("- "))
        if header and header.inline and len(header.cells(header.inline)) < (header.declared or 0):
            return f"{header.name} has fewer values than its count"
        is_stub = top.kind is Kind.OBJECT and (not top.elements or end_of_key(text) < 0)
        return NOT_WHOLE * (line.is_final and text != "[]" and (is_stub or text == "-"))

    def keep_what_is_whole(self) -> None:
        """Lay the lines out again, less the unfinished one, and drop what is still open."""
        self.repairs, self.error, self.layout = [], None, Layout(self)
        for line in self.taken:
            self.layout.add(_whole_part(line) if line.is_final else line)
        scopes, placed = self.layout.scopes, self.layout.placed
        for index, scope in enumerate(scopes[:-1]):
            if scope.kind is Kind.LIST:  # An item that is still open may lack fields.
                del placed[scope.elements.pop() :], scopes[index + 1 :]
                return
        while len(scopes) > 1 and not (scopes[-1].elements or "]" in placed[-1].text):
            del placed[scopes.pop().start :], scopes[-1].elements[-1]

    def read(self) -> Tree | None:
        placed = self.layout.placed
        is_scalar = len(placed) == 1 and ":" not in placed[0].text and placed[0].text != "[]"
        is_empty = not placed or (self.marks.may_be_dense and not self.layout.to_records)
        return None if self.cut and (is_scalar or is_empty) else self.decode(placed)

    def decode(self, placed: list[Placed]) -> Tree:
        lines = ["  " * each.depth + each.text for each in placed]
        numbers = [each.line.number for each in placed] if self.target else None
        try:
            return toon_tree(lines, numbers, self.marks.need_unpacking(), self.parse_float)
        except ToonDecodeError as error:
            at = placed[min(error.line, len(placed)) - 1]
            msg = re.sub("; (it|the JSON) may be cut off", "", error.msg)  # Not these lines.
            raise at.line.error(msg, error.column - 1 - 2 * at.depth) from None

    def records(self, start: int) -> tuple[list[str], list[Any]]:
        """They are read as a document of their own, with the keys and the header above them."""
        placed, marks = self.layout.placed, self.marks
        if self.error or not self.layout.to_records or (marks.line and not marks.are_meant):
            return [], []
        *outer, scope = self.layout.to_records
        assert scope.header
        opening = placed[scope.start]
        # Marks above the array may add to its records, or hold an earlier array.
        needs_all = marks.may_be_dense or (marks.line and marks.line.number < opening.line.number)
        if not scope.end and (scope.doubt or scope.has_bullets or needs_all):
            return [], []  # What these mean is settled when the array ends.
        is_open = scope.kind is Kind.LIST and not scope.end
        if (count := len(scope.elements) - is_open - start) <= 0 or (needs_all and start):
            return [], []
        lines = placed[: scope.start] if needs_all else [placed[each.start] for each in outer]
        lines.append(replace(opening, text=scope.header.with_count(count)))
        end = scope.elements[-1] if is_open else scope.end or None
        return _first_records(self.decode(lines + placed[scope.elements[start] : end]).root, start)


def _first_records(node: Any, start: int) -> tuple[list[str], list[Any]]:
    for key, item in node.items() if type(node) is dict else ():
        if (found := _first_records(item, start))[1]:
            return [key, *found[0]], found[1]
    return [], node if type(node) is list and node and (start or type(node[0]) is dict) else []


def _whole_part(final: ReplyLine) -> ReplyLine:
    """No newline has ended this line, so only a header and its earlier values are sure."""
    header = None if is_item(final.text) else loose_header(final.text)
    if not header or not header.brackets:
        return ReplyLine(final.number, "")
    cells = header.cells(header.inline)[:-1]
    is_json = bool(cells) and cells[0].count("[") > cells[0].count("]")
    whole = header._replace(inline="" if is_json else header.delimiter.join(cells))
    return ReplyLine(final.number, final.indent + whole.with_count(0), is_final=True)
