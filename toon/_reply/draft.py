"""A place in a reply that may hold the answer, and how likely it is to."""

import re
from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

from toon._errors import ToonDecodeError
from toon._reply.loose import placeholder_in
from toon._reply.transcript import ReplyLine
from toon._schema import Target

NEVER_CLOSED = "its code fence is never closed"
_DATA_LABEL = re.compile(r"|toon|csv|data|(nd)?json[5cl]?|plain|(plain)?text|txt|ya?ml").fullmatch


class Repair(NamedTuple):
    """One change to a reply, at a line of the original text."""

    line: int
    message: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}"


Repair.__module__ = "toon"


class Reading(NamedTuple):
    """What becomes of a scalar: a type judges it, or else a hook may read it."""

    target: Target | None = None
    parse_float: Callable[[str], Any] | None = None


class Rank(IntEnum):
    NO_DATA = 0
    SKELETON = 1  # The template, said back.
    MAYBE_CODE = 2
    MAYBE_PROSE = 3
    JSON_IN_PASSING = 4
    DATA = 5
    FENCED_DATA = 6
    FENCED_TOON = 7


class Draft:
    """It takes lines until it is finished. A fault counts only if it proves to be the answer.

    Each kind has `finish`, `read` for its value or what is whole of it, and `records` for the
    whole records of its first array of records, with the keys that lead to that array.
    """

    def __init__(self, first: ReplyLine, label: str | None, reading: Reading) -> None:
        self.first = self.last = first
        self.label = label  # Of its fence, if it has one.
        self.target, self.parse_float = reading
        self.may_be_code = label is not None and not _DATA_LABEL(label)
        self.standing = Rank.FENCED_TOON if label == "toon" else Rank.NO_DATA
        self.is_skeleton = False
        self.is_announced = False  # The prose just before it calls it the answer.
        self.repairs: list[Repair] = []
        self.error: ToonDecodeError | None = None
        self.cut = ""  # The sign that the reply is cut off, if there is one.

    @property
    def rank(self) -> Rank:
        return min(self.standing, Rank.SKELETON) if self.is_skeleton else self.standing

    @property
    def is_likely(self) -> bool:
        return self.rank >= Rank.DATA and not self.may_be_code

    def may_correct(self, answer: "Draft") -> bool:
        """What stands in a fence may be only an echo of the input, with the answer after it."""
        is_data = self.rank >= Rank.MAYBE_PROSE and not self.may_be_code
        return is_data and self.first.number > answer.last.number

    def rise_to(self, rank: Rank) -> None:
        self.standing = max(self.standing, rank)

    def reach(self, line: ReplyLine) -> None:
        self.last = line
        if line.number < self.first.number + 3 and placeholder_in(line.text):
            self.is_skeleton = True

    def fail(self, line: ReplyLine, msg: str, offset: int = 0) -> None:
        self.error = self.error or line.error(msg, offset)

    def note(self, line: ReplyLine, message: str) -> None:
        self.repairs.append(Repair(line.number, message))
