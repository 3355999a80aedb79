"""A reply's lines, gathered from pieces, and waiting for those that are still to come."""

from collections.abc import Callable
from itertools import count, takewhile

from toon._errors import ToonDecodeError
from toon._reply.markers import BARE_FENCE
from toon._unicode import BOM


class NotYet(Exception):
    """A line cannot be judged before more of the reply has arrived."""


class ReplyLine:
    """A line, or the part of one that stands between markers."""

    __slots__ = ("column", "indent", "is_final", "number", "source", "splits", "start", "text")

    def __init__(self, number: int, source: str, is_final: bool = False) -> None:
        self.number, self.source = number, source
        self.is_final = is_final  # Nothing ends it, so it may be cut.
        text = source.lstrip(" \t")
        self.text, self.indent = text.rstrip(" "), source[: len(source) - len(text)]
        self.column = len(self.indent.expandtabs(4))
        self.start = self.splits = 0  # How many characters and markers are before it.

    def part(self, start: int, end: int | None = None) -> "ReplyLine":
        part = ReplyLine(self.number, self.source[start:end], self.is_final and end is None)
        part.start, part.splits = self.start + start, self.splits + bool(start)
        return part

    def error(self, msg: str, offset: int = 0) -> ToonDecodeError:
        return ToonDecodeError(msg, self.number, max(1, self.start + len(self.indent) + offset + 1))


class Transcript:
    def __init__(self) -> None:
        self.lines: list[ReplyLine] = []
        self.pieces: list[str] = []  # Of the line that is arriving.
        self.shown = self.shown_pieces = 0  # How much of that line `add` has returned.
        self.is_ended = False
        self.last_fence = self.last_text = 0
        self.awaited: Callable[[], bool] = lambda: True

    def add(self, piece: str) -> ReplyLine | None:
        """Return what is new of the unfinished line, up to a brace that may end a record."""
        *ends, rest = piece.split("\n")
        for end in ends:
            self.pieces.append(end)
            self.end_line()
        head, brace, tail = rest.rpartition("}")
        self.pieces += head + brace, tail
        if not brace:
            return None
        part = ReplyLine(len(self.lines) + 1, "".join(self.pieces[self.shown_pieces : -1]))
        part.start, self.shown_pieces = self.shown, len(self.pieces) - 1
        self.shown += len(part.source)
        return part

    def end_line(self, is_final: bool = False) -> None:
        text = "".join(self.pieces).removesuffix("\r").removeprefix("" if self.lines else BOM)
        if text.startswith("\xa0\xa0"):  # What is copied from a web page is indented by these.
            text = text.lstrip("\xa0").rjust(len(text))
        self.lines.append(ReplyLine(len(self.lines) + 1, text, is_final))
        self.pieces, self.shown, self.shown_pieces, self.is_ended = [], 0, 0, is_final
        self.last_fence = len(self.lines) if BARE_FENCE(text) else self.last_fence
        self.last_text = len(self.lines) if self.lines[-1].text else self.last_text

    def wait_for(self, condition: Callable[[], bool]) -> bool:
        if not (self.is_ended or condition()):
            self.awaited = condition
            raise NotYet
        return condition()

    def below(self, line: ReplyLine, past_blanks: bool = False) -> ReplyLine:
        lines, at = self.lines, line.number
        if not self.wait_for(lambda: (self.last_text if past_blanks else len(lines)) > line.number):
            return ReplyLine(at, "")
        return next(lines[n] for n in count(at) if lines[n].text or not past_blanks)

    def comments_above(self, line: ReplyLine) -> list[str]:
        above = (self.lines[at].text for at in reversed(range(line.number - 1)))
        return [text for text in takewhile(lambda text: text[:1] in "#", above) if text]

    def has_fence_below(self, line: ReplyLine) -> bool:
        return self.wait_for(lambda: self.last_fence > line.number)
