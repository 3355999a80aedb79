"""The places in a reply that may hold the answer, each with how likely it is."""

import re
from bisect import bisect
from collections.abc import Iterator
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

from toon._reply.blocks import Block
from toon._reply.json_scan import end_of_json
from toon._reply.lines import Line, is_start_of_header, loose_header, split_field
from toon._reply.prose import Run, is_fragment, starts_data

_DATA_LABELS = frozenset(
    [
        "",
        "csv",
        "data",
        "json",
        "json5",
        "jsonc",
        "jsonl",
        "plain",
        "plaintext",
        "text",
        "txt",
        "yaml",
        "yml",
    ]
)
_PLACEHOLDER = re.compile(
    r"(?:[:,-] ?|^ +)<(?:text|int|number|true\|false)(?:\|null)?>(?:,|$)"
).search
_JSON_IN_TEXT = re.compile(r'\{\s*+"|\[\s*+["{]|\[\s*+\[\s*+[-0-9"\[{]').search
_JSON_ON_ITS_OWN = re.compile(
    r"""[ \t]*+(?=[\[{] *$|\{ *\} *$|\[ *(-?[0-9][0-9.eE+-]*+ *,|true|false|null)|\[? *\{ *['\w])"""
).match


class Rank(IntEnum):
    SKELETON = 0  # The template, said back.
    FIELDS_AS_CODE = 1
    MAYBE_PROSE = 2
    JSON_IN_PASSING = 3
    DATA = 4
    FENCED_DATA = 5
    FENCED_TOON = 6


class Candidate(NamedTuple):
    rank: Rank
    lines: list[Line]
    is_json: bool = False
    is_fenced: bool = False
    is_last: bool = False  # Nothing follows it, so it may be cut off.
    is_cut: bool = False
    may_be_code: bool = False  # If it cannot be read, it was not meant as data.
    doubtful: frozenset[int] = frozenset()  # Lines that are rows only if the count agrees.
    unclear: Line | None = None  # A line that is as likely prose as a row.


def find_candidates(blocks: list[Block]) -> Iterator[Candidate]:
    for block in blocks:
        for candidate in _in_text(block) if block.label is None else [_in_fence(block)]:
            if candidate:
                is_skeleton = any(_PLACEHOLDER(line.source) for line in candidate.lines[:3])
                yield candidate._replace(rank=Rank.SKELETON) if is_skeleton else candidate


def _in_fence(block: Block) -> Candidate | None:
    texts = [line.text for line in block.lines if line.text[:1] not in "#"]
    first = texts[0] if texts else ""
    is_json = first.startswith(("{", "[")) and not loose_header(first) and texts != ["[]"]
    if block.is_last and block.label != "json" and texts == [first] and is_start_of_header(first):
        is_json = False
    has_header = not is_json and any(loose_header(text.removeprefix("- ")) for text in texts)
    pair = split_field(first)
    is_code = block.label not in _DATA_LABELS
    if block.label == "toon":
        rank, is_code = Rank.FENCED_TOON if texts else Rank.MAYBE_PROSE, False
    elif is_json or texts == ["[]"] or (block.label == "json" and texts):
        rank = Rank.JSON_IN_PASSING if is_code else Rank.FENCED_DATA
    elif has_header:
        rank = Rank.DATA if is_code else Rank.FENCED_DATA
    elif pair and not (is_code and " " in pair[0]):
        rank = Rank.FIELDS_AS_CODE if is_code else Rank.DATA
    else:
        return None
    return Candidate(rank, block.lines, is_json, True, block.is_last, block.is_last, is_code)


def _in_text(block: Block) -> Iterator[Candidate]:
    """Each step moves past all that it has looked at, so the time is linear."""
    lines = block.lines
    text = "\n".join(line.source for line in lines)
    starts = [0, *accumulate(len(line.source) + 1 for line in lines)]
    last = max((at for at, line in enumerate(lines) if line.text), default=0)
    at = offset = 0
    while at < len(lines):
        line, end_of_line = lines[at], starts[at + 1] - 1
        is_fresh = offset <= starts[at]
        if is_fresh and line.text == "[]":
            yield Candidate(Rank.DATA, [line])
        elif is_fresh and starts_data(lines, at):
            candidate = _run(block, at, last)
            yield candidate
            at += len(candidate.lines)
            continue
        elif is_fresh and "]{" in line.text and is_start_of_header(line.text):
            at += 1  # Its field names are no JSON.
            continue
        offset = max(offset, starts[at])
        if is_fresh and (alone := _JSON_ON_ITS_OWN(line.source)):
            start = offset + alone.end()
        elif found := _JSON_IN_TEXT(text, offset, end_of_line):
            start = found.start()
        elif line.source.endswith((": {", ": [")) and offset < end_of_line:
            start = end_of_line - 1
        else:
            at += 1
            continue
        offset, is_open = end_of_json(text, start)
        parts = text[start:offset].split("\n")
        is_alone = is_fresh and not text[starts[at] : start].strip()
        yield Candidate(
            Rank.DATA if is_alone else Rank.JSON_IN_PASSING,
            [Line(lines[at + index].number, part) for index, part in enumerate(parts)],
            is_json=True,
            is_cut=is_open and block.is_last,
        )
        at = bisect(starts, offset) - 1


def _run(block: Block, start: int, last: int) -> Candidate:
    lines, run = block.lines, Run(block.lines[start].column)
    end, after_gap, is_cut = start + 1, False, False
    for at in range(start, last + 1):
        line = lines[at]
        if not line.text:
            after_gap = True
            continue
        if line.text[0] == "#":
            if after_gap and line.column <= run.margin:
                break  # A heading.
        elif not run.take(line, after_gap, lines[at + 1] if at < last else None):
            is_cut = block.is_last and at + 1 == len(lines) and is_fragment(line.text, after_gap)
            end = at + 1 if is_cut else end
            break
        end, after_gap = at + 1, False
    is_last = block.is_last and end > last
    is_plain = run.has_header or (end - start > 1 and not run.has_capitals)
    return Candidate(
        Rank.DATA if is_plain else Rank.MAYBE_PROSE,
        lines[start:] if is_last else lines[start:end],
        is_last=is_last,
        is_cut=is_cut,
        doubtful=frozenset(run.doubtful),
        unclear=run.unclear,
    )
