"""Cutting a reply into fenced blocks and the text between them, less any reasoning."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from toon._reply.lines import Line

_REASONING = "think|thinking|thought|thoughts|reasoning|reflection|scratchpad|analysis"
_REASONING_TAG = re.compile(rf"\s*(?:<|\[(?=/?THINK\]))(/?)({_REASONING})[>\]]", re.I).match
_OPENS_ANSWER = re.compile(r"\s*<(answer|toon|json|output|result|response|data)>").match
_OPENS_FENCE = re.compile(r"\s*+(?:(?:[-*>]|[0-9]+[.)]) +)?(`{3,}+|~{3,}+)([^`]*)").fullmatch
_OPENS_FENCE_LATE = re.compile(r"[^`]++(```)(toon|json|yaml) *", re.IGNORECASE).fullmatch


REASONING = "<reasoning>"  # The label of a reasoning block that the reply ends in.


class Block(NamedTuple):
    lines: list[Line]
    label: str | None  # None outside a fence.
    is_last: bool  # The reply ends in it, so for a fence: it is not closed.


def split_blocks(lines: list[Line]) -> list[Block]:
    blocks: list[Block] = []
    text: list[Line] = []
    rest = iter(lines)
    end_tag = ""
    line: Line | None = next(rest, None)
    while line:
        source = line.source
        if _REASONING_TAG(source):
            line, began_unseen = _after_reasoning(line, rest)
            blocks.append(Block(text, None, False))
            blocks, text = [] if began_unseen else blocks, []
            if not line:
                blocks.append(Block([], REASONING, True))
            continue
        if not end_tag and (opening := _OPENS_ANSWER(source)):
            text.append(Line(line.number, opening[0]))
            end_tag, line = f"</{opening[1]}>", Line(line.number, source[opening.end() :])
            continue
        if fence := _OPENS_FENCE(source) or _OPENS_FENCE_LATE(source):
            blocks += Block(text, None, False), _fenced(fence[1], fence[2].strip(), line, rest)
            text = []
        elif end_tag and source.rstrip().endswith(end_tag):
            text += Line(line.number, source.rstrip()[: -len(end_tag)]), Line(line.number, end_tag)
            end_tag = ""
        else:
            text.append(line)
        line = next(rest, None)
    return [*blocks, Block(text, None, True)]


def _after_reasoning(line: Line, rest: Iterator[Line]) -> tuple[Line | None, bool]:
    """Return what follows the reasoning, and whether a server left out its opening tag."""
    at, began_unseen = 0, False
    while tag := _REASONING_TAG(line.source, at):
        at = tag.end()
        if tag[1]:
            began_unseen = True
            continue
        find_end = re.compile(rf"[<\[]/{tag[2]}[>\]]", re.IGNORECASE).search
        while not (end := find_end(line.source, at)):
            if not (following := next(rest, None)):
                return None, began_unseen
            line, at = following, 0
        at = end.end()
    return Line(line.number, line.source[at:]), began_unseen


def _fenced(marks: str, info: str, opening: Line, rest: Iterator[Line]) -> Block:
    lines = []
    if info.endswith(":") and info[-2:] in ("]:", "}:"):  # The data starts on the fence's line.
        lines, info = [Line(opening.number, info.removeprefix("toon "))], ""
    label = info.lower().split()[0] if info else ""
    is_quoted = opening.text.startswith(">")
    for line in rest:
        if is_quoted:
            line = Line(line.number, line.source.removeprefix(">").removeprefix(" "))
        if line.text.startswith(marks) and not line.text.strip(marks[0] + "\t"):
            return Block(lines, label, False)
        lines.append(line)
    for at, line in enumerate(lines):  # The closing marks may share the last line of data.
        if line.text.endswith(marks) and line.source.count(marks) == 1:
            return Block(
                [*lines[:at], Line(line.number, line.source.partition(marks)[0])], label, False
            )
    return Block(lines, label, True)
