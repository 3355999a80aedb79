"""parse_reply: the likeliest data in a reply, repaired, decoded and typed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar, overload

from toon._api import loads
from toon._errors import ToonDecodeError
from toon._reply.blocks import REASONING, split_blocks
from toon._reply.finder import Candidate, Rank, find_candidates
from toon._reply.json_scan import whole_part
from toon._reply.lines import Line, Repair
from toon._reply.repairing import repair
from toon._schema import Tree, json_tree, toon_tree
from toon._syntax import BOM, JsonReader

if TYPE_CHECKING:
    from toon._schema import Target


T = TypeVar("T")


@dataclass(frozen=True)
class Reply(Generic[T]):
    """What was read from a reply. Each repair has a `line` and a `message`.

    >>> parse_reply("tags[N]: a,b").repairs[0].message
    'set the count of tags from [N] to [2]'
    """

    __module__ = "toon"

    value: T
    complete: bool
    repairs: list[Repair]


class _Reading(NamedTuple):
    candidate: Candidate
    lines: list[Line]  # The original of each line that was decoded.
    data: Any
    tree: Tree | None
    repairs: list[Repair]
    complete: bool


@overload
def parse_reply(text: str, into: type[T], *, partial: bool = False) -> Reply[T]: ...
@overload
def parse_reply(text: str, into: object = None, *, partial: bool = False) -> Reply[Any]: ...
def parse_reply(text: str, into: Any = None, *, partial: bool = False) -> Reply[Any]:
    """Find the TOON or JSON in a model's reply, and repair what has only one reading.

    >>> parse_reply("Sure! Here it is:\\n```toon\\nids[N]: 4,7\\n```").value
    {'ids': [4, 7]}
    """
    if not isinstance(text, str):
        raise TypeError(f"parse_reply takes the reply's text, not {type(text).__name__}")
    target = None
    if into is not None:
        from toon._schema import Target

        target = Target(into)
    sources = text.removeprefix(BOM).split("\n")
    lines = [Line(number, _tidied(source)) for number, source in enumerate(sources, 1)]
    blocks = split_blocks(lines)
    candidates = list(find_candidates(blocks))
    content = [line for block in blocks for line in block.lines if line.text]
    if target and target.is_scalar and len(content) == 1 and not candidates:
        is_cut = any(block.is_last for block in blocks if block.label is not None)
        candidates = [Candidate(Rank.DATA, content, is_cut=is_cut)]
    if not candidates and any(block.label == REASONING for block in blocks):
        raise lines[-1].error("the reply is cut off in its reasoning, before any data")
    reading = _likeliest(candidates, target, partial)
    value = reading.data
    if target and reading.tree:
        with _in_the_original(reading.lines):
            value = target.validate(value, reading.tree, lambda at: reading.lines[at - 1].number)
    repairs = [*reading.repairs, *_skipped(reading.candidate, content)]
    for other in candidates:
        if Rank.DATA <= other.rank < reading.candidate.rank and not other.may_be_code:
            repairs.append(
                Repair(other.lines[0].number, "skipped data that is less likely the answer")
            )
    return Reply(value, reading.complete, sorted(repairs))


def _tidied(source: str) -> str:
    """Text that was copied from a web page is indented by no-break spaces."""
    text = source.removesuffix("\r")
    return text.lstrip("\xa0").rjust(len(text)) if text.startswith("\xa0\xa0") else text


def _likeliest(candidates: list[Candidate], target: "Target | None", partial: bool) -> _Reading:
    """An answer that is broken is an error. It is no reason to take a less likely one."""
    candidates.sort(key=lambda candidate: -candidate.rank)
    for _, equals in groupby(candidates, lambda candidate: candidate.rank):
        first = None
        for candidate in equals:
            try:
                reading = _read(candidate, target, partial)
            except ToonDecodeError:
                if candidate.may_be_code:
                    continue
                raise
            first = first or reading
            if reading is not first and repr(reading.data) != repr(first.data):
                raise candidate.lines[0].error(
                    f"the reply has two different answers, here and at line"
                    f" {first.candidate.lines[0].number}; give only one"
                )
        if first:
            return first
    raise ToonDecodeError("found no TOON or JSON in the reply; give the data in a ```toon fence")


def _read(candidate: Candidate, target: "Target | None", partial: bool) -> _Reading:
    if candidate.is_json:
        lines, text = candidate.lines, "\n".join(line.source for line in candidate.lines)
        first = next(line for line in lines if line.text)
        repairs = [Repair(first.number, "read the answer as JSON")]
        cut = "its code fence is" if candidate.is_fenced else "its JSON is"
        cut = f"{cut} never closed" if candidate.is_cut else ""
        text = whole_part(text) if cut else text
    else:
        placed, repairs, cut = repair(candidate)
        lines = [each.line for each in placed]
        text = "\n".join("  " * each.depth + each.text for each in placed)
    if cut and not (partial and text):
        last = next((line for line in reversed(candidate.lines) if line.text), Line(1, ""))
        raise last.error(f"the reply is cut off: {cut}; send the whole answer again")
    if cut and not candidate.is_json and len(lines) == 1 and ":" not in text and text != "[]":
        raise lines[0].error("the reply is cut off before any data; send the whole answer again")
    with _in_the_original(lines):
        if not target:
            data = JsonReader().read(text) if candidate.is_json else loads(text)
            return _Reading(candidate, lines, data, None, repairs, not cut)
        tree = json_tree(text) if candidate.is_json else toon_tree(text.split("\n"))
        if (key := target.wrapping_key(tree)) is not None:
            tree = tree._replace(root=tree.root[key])
            repairs.append(Repair(lines[0].number, f"took the array from under the key {key!r}"))
        data, unknown_keys = target.read(tree)
        for key, at in unknown_keys.items():
            repairs.append(Repair(lines[at - 1].number, f"the type has no field {key!r}"))
        return _Reading(candidate, lines, data, tree, repairs, not cut)


@contextmanager
def _in_the_original(lines: list[Line]) -> Iterator[None]:
    """Move an error from the repaired text to the reply as it was given."""
    try:
        yield
    except ToonDecodeError as error:
        line = lines[min(error.line, len(lines)) - 1] if lines else Line(1, "")
        shift = len(line.indentation) - len(Line(0, error.source).indentation)
        moved = ToonDecodeError(error.msg, line.number, max(1, error.column + shift), line.source)
        raise moved from error.__cause__


def _skipped(candidate: Candidate, content: list[Line]) -> Iterator[Repair]:
    """Without a fence, where the data starts and ends is a judgement, so it is reported."""
    if candidate.is_fenced or candidate.is_json:
        return
    first, last = candidate.lines[0].number, candidate.lines[-1].number
    before = [line.number for line in content if line.number < first and line.text[0] != "#"]
    after = [line.number for line in content if line.number > last]
    if before:
        yield Repair(before[0], f"skipped the text before the data, which starts at line {first}")
    if after:
        yield Repair(after[0], "skipped the text after the data")
