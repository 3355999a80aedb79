"""From a candidate's lines to strict TOON, and what to keep of a reply that is cut off."""

from itertools import groupby
from typing import NamedTuple

from toon._errors import plural
from toon._reply.finder import Candidate
from toon._reply.layout import Kind, Layout, Placed
from toon._reply.lines import (
    Line,
    Repair,
    has_open_quote,
    is_item,
    is_start_of_header,
    loose_header,
)
from toon._syntax import end_of_key, find_colon


class Repaired(NamedTuple):
    placed: list[Placed]
    repairs: list[Repair]
    cut: str  # The sign that the reply is cut off, if there is one.


def repair(candidate: Candidate) -> Repaired:
    if candidate.unclear:
        raise candidate.unclear.error("cannot tell whether this is a row or prose; indent the rows")
    lines, cut = candidate.lines, ""
    if candidate.is_cut:
        cut = (
            "its code fence is never closed"
            if candidate.is_fenced
            else "its last line is not whole"
        )
    else:
        layout = Layout(lines, candidate.doubtful)
        if candidate.is_last:
            cut = _sign_of_cut(layout, lines[-1])
    if cut:
        layout = Layout([*lines[:-1], *map(_whole_part, lines[-1:])], candidate.doubtful)
        _drop_unfinished(layout)
    while layout.scopes:
        layout.close(is_cut=bool(cut))
    last = layout.placed[-1].line.number if layout.placed else 0
    repairs = [each for each in layout.repairs if each.line <= last]
    if cut and lines:
        repairs = [each for each in repairs if each.line < lines[-1].number]
    return Repaired(layout.placed, sorted([*repairs, *_indentation_repairs(layout.placed)]), cut)


def _sign_of_cut(layout: Layout, final: Line) -> str:
    """Look at unfenced data with nothing after it. `final` is what follows the last newline."""
    line, _, text = layout.placed[-1]
    if has_open_quote(text):
        return "a quote is never closed"
    for scope in layout.scopes:
        if scope.header and scope.header.declared is None and not scope.count:
            return f"{scope.header.key or 'the header'} has no {scope.kind.value}"
        if scope.header and scope.count < (scope.header.declared or 0):
            declared = f"{scope.count} of its {scope.header.declared} {scope.kind.value}"
            return f"{scope.header.key or 'the array'} has only {declared}"
    top = layout.scopes[-1]
    if top.header and top.kind is not Kind.LIST and top.count:
        is_odd = (top.column or 0) > top.opened_at or is_start_of_header(text)
        if line is final and line.column <= top.opened_at and is_odd:
            return "its last line is not whole"
        cells = top.header.cells(text[find_colon(text, 0) + 1 :] if top.header.keyed else text)
        is_short = len(cells) < top.width or (top.header.keyed and text.endswith(":"))
        return (
            f"the last row has {plural(len(cells), 'cell')}" if is_short and line is final else ""
        )
    header = loose_header(line.text.removeprefix("- "))
    if header and header.inline and len(header.cells(header.inline)) < (header.declared or 0):
        return f"{header.key or 'the array'} has fewer values than its count"
    is_stub = text == "-" or (top.kind is Kind.OBJECT and (not top.count or end_of_key(text) < 0))
    return "its last line is not whole" if is_stub and line is final else ""


def _whole_part(final: Line) -> Line:
    """No newline has ended this line, so only a header and its earlier values are sure."""
    header = None if is_item(final.text) else loose_header(final.text)
    if not header or not header.brackets:
        return Line(final.number, "")
    whole = header._replace(inline=header.delimiter.join(header.cells(header.inline)[:-1]))
    return Line(final.number, final.indentation + whole.with_count(0))


def _drop_unfinished(layout: Layout) -> None:
    """An item that is still open may lack fields, and a key with nothing under it says nothing."""
    scopes = layout.scopes
    for index, scope in enumerate(scopes[:-1]):
        if scope.kind is Kind.LIST:
            del layout.placed[scope.last :], scopes[index + 1 :]
            scope.count -= 1
            return
    while len(scopes) > 1 and scopes[-1].kind is Kind.OBJECT and not scopes[-1].count:
        del layout.placed[scopes.pop().start :]
        scopes[-1].count -= 1


def _indentation_repairs(placed: list[Placed]) -> list[Repair]:
    repairs = []
    for is_right, run in groupby(placed, lambda each: each.line.indentation == "  " * each.depth):
        if not is_right:
            first, *rest = [each.line.number for each in run]
            through = f", through line {rest[-1]}" if rest else ""
            repairs.append(Repair(first, f"set the indentation to two spaces a level{through}"))
    return repairs
