"""ReplyReader and parse_reply: the likeliest data in a reply, repaired, decoded and typed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, overload

from toon._errors import ToonDecodeError, printable
from toon._numbers import read_exact
from toon._reply.draft import Draft, Rank, Reading, Repair
from toon._reply.json_draft import JsonDraft
from toon._reply.loose import is_start_of_header
from toon._reply.machine import Machine
from toon._reply.toon_draft import ToonDraft
from toon._schema import Target, Tree

T = TypeVar("T")
Record = TypeVar("Record")
_ONE_NUMBER = re.compile(r"\[ *+-?[0-9][0-9.eE+-]*+ *+\]").fullmatch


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


class ReplyReader(Generic[T]):
    """Read a reply while it streams. Its records are provisional until `close` returns.

    >>> reader = ReplyReader()
    >>> reader.feed("pets[2]{id}:\\n  1\\n  "), reader.feed("2\\n"), reader.close().complete
    ([{'id': 1}], [{'id': 2}], True)
    """

    __module__ = "toon"

    @overload
    def __init__(self, into: type[T]) -> None: ...
    @overload
    def __init__(self: "ReplyReader[Any]", into: object = None) -> None: ...
    def __init__(self, into: Any = None) -> None:
        self._machine = Machine(Reading(None if into is None else Target(into)))
        self._given: list[str] = []  # Spelled out, since the caller may change a record.
        self._source: object = None
        self._taken: int | None = 0  # Of the source's records. None: it can give no more.

    @overload
    def feed(self: "ReplyReader[list[Record]]", piece: str) -> list[Record]: ...
    @overload
    def feed(self, piece: str) -> list[Any]: ...
    def feed(self, piece: str) -> list[Any]:
        """Take the next piece of text, and return the records that it made whole."""
        self._machine.feed(piece)
        draft, target, records = self._machine.leader(), self._machine.reading.target, []
        if not (draft and draft.is_likely):
            return []
        source = draft, isinstance(draft, JsonDraft) and draft.is_json_lines
        taken, self._source = self._taken if source == self._source else 0, source
        self._taken = None
        with suppress(ToonDecodeError):  # Whether it matters is for close to say.
            path, nodes = ([], []) if taken is None else draft.records(taken)
            for index, node in enumerate(nodes, taken or 0):
                data = target.element(path, node) if target else deepcopy(node)
                if index == len(self._given) and type(data) is dict:
                    records.append(target.validate(data, Tree(node, {}), path) if target else data)
                    self._given.append(repr(data))
                elif self._given[index : index + 1] != [repr(data)]:
                    return records  # Those before it were a draft, or this is no record.
            self._taken = None if taken is None else taken + len(nodes)
        return records

    def close(self, partial: bool = False) -> Reply[T]:
        """End the reply, and return what `parse_reply` gives for all of its text."""
        return _close(self._machine, partial)


@overload
def parse_reply(text: str, into: type[T], *, partial: bool = False) -> Reply[T]: ...
@overload
def parse_reply(text: str, into: object = None, *, partial: bool = False) -> Reply[Any]: ...
def parse_reply(text: str, into: Any = None, *, partial: bool = False) -> Reply[Any]:
    """Find the TOON or JSON in a model's reply, and repair what has only one reading.

    >>> parse_reply("Sure! Here it is:\\n```toon\\nids[N]: 4,7\\n```").value
    {'ids': [4, 7]}
    """
    return _close(Machine(Reading(None if into is None else Target(into)), text), partial)


def parse_reply_exactly(text: str) -> Reply[Any]:
    """Give a Decimal for each number that a float would round."""
    return _close(Machine(Reading(parse_float=read_exact), text), False)


def _close(machine: Machine, partial: bool) -> Reply[Any]:
    lines, target = machine.transcript.lines, machine.reading.target
    machine.end()
    try:
        draft, tree, data = _likeliest(machine, partial)
        value = target.validate(data, tree) if target else data
    except ToonDecodeError as error:
        source = lines[error.line - 1].source
        placed = ToonDecodeError(printable(error.msg), error.line, error.column, source)
        raise placed from error.__cause__
    repairs = {*draft.repairs, *machine.repairs, *_skipped(machine, draft)}
    return Reply(value, not draft.cut, sorted(Repair(n, printable(m)) for n, m in repairs))


def _likeliest(machine: Machine, partial: bool) -> tuple[Draft, Tree, Any]:
    """An answer that is broken is an error. It is no reason to take a less likely one."""
    drafts = [draft for draft in machine.drafts if draft.rank] or _lone_line(machine)
    drafts.sort(key=lambda draft: -draft.rank)
    msg = "found no TOON or JSON in the reply; give the data in a ```toon fence"
    failure = ToonDecodeError(msg)
    if machine.thought:
        msg = "the reply is cut off in its reasoning, before any data"
        failure = machine.transcript.lines[-1].error(msg)
    best: tuple[Draft, Tree, Any] | None = None
    for draft in drafts:
        is_lesser = best and draft.rank < best[0].rank
        if best and is_lesser and not draft.may_correct(best[0]):
            continue
        is_answer = not is_lesser or draft.is_announced
        try:
            tree, data = _read(draft, partial)
        except ToonDecodeError as error:
            if is_answer and not draft.may_be_code:
                raise
            failure = error if isinstance(draft, JsonDraft) else failure
            continue
        if best and (repr(data) != repr(best[2]) if is_answer else _contradicts(data, best[2])):
            where = f"here and at line {best[0].first.number}; give only one"
            raise draft.first.error(f"the reply has two different answers, {where}")
        best = best or (draft, tree, data)
    if not best:
        raise failure
    return best


def _contradicts(later: Any, answer: Any) -> bool:
    """A remark may quote a part of the answer, or speak of something else."""
    if type(later) is type(answer) is dict:
        return any(answer.get(key, item) != item for key, item in later.items())
    return type(later) is type(answer) is list and not {*map(repr, later)} <= {*map(repr, answer)}


def _lone_line(machine: Machine) -> list[ToonDraft | JsonDraft]:
    """Any line is a valid string, and [7] may be a citation, so these count only alone."""
    target = machine.reading.target
    if len(machine.prose) + len(machine.drafts) != 1:
        return []
    if target and target.is_scalar:
        drafts = machine.drafts or [ToonDraft(machine.prose[0], "toon", machine.reading)]
        return [draft for draft in drafts if draft.first is draft.last]
    if machine.drafts or not _ONE_NUMBER((line := machine.prose[0]).text):
        return []
    draft = JsonDraft(line, None, machine.reading, Rank.DATA)
    draft.scan(line)
    if line.is_final and is_start_of_header(line.text) and not target:
        draft.fail(line, "this may be JSON or a header that is cut off; give it in a fence")
    return [draft]


def _read(draft: ToonDraft | JsonDraft, partial: bool) -> tuple[Tree, Any]:
    if draft.error and (partial or not draft.cut or isinstance(draft, JsonDraft)):
        raise draft.error
    if draft.error or not (tree := draft.read()) or (draft.cut and not partial):
        raise draft.last.error(f"the reply is cut off: {draft.cut}; send all of it again")
    if not (target := draft.target):
        return tree, tree.root
    tree, data, notes = target.read(tree._replace(first_line=draft.first.number))
    draft.repairs += map(Repair, notes.values(), notes)
    return tree, data


def _skipped(machine: Machine, answer: Draft) -> Iterator[Repair]:
    drafts, first, last = machine.drafts, answer.first.number, answer.last.number
    for other in drafts:
        if Rank.JSON_IN_PASSING <= other.rank < answer.rank and not other.may_be_code:
            yield Repair(other.first.number, "skipped data that is less likely the answer")
    if answer.label is None and isinstance(answer, ToonDraft):  # Its ends are a judgement.
        lines = machine.prose + [each.first for each in drafts]
        if before := [n.number for n in lines if n.number < first and n.text[:1] != "#"]:
            note = f"skipped the text before the data, which starts at line {first}"
            yield Repair(min(before), note)
        if after := [line.number for line in lines if line.number > last]:
            yield Repair(min(after), "skipped the text after the data")
