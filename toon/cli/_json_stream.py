"""JSON as tools print it: one value after another, read as the text arrives."""

import json
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import accumulate, chain
from math import inf
from typing import Any

from toon._errors import Cure, Fault, ToonDecodeError, cause_and_cure
from toon._json import JsonReader
from toon._numbers import read_exact
from toon._options import MAX_DEPTH

_RECORD_SEPARATOR = "\x1e"  # RFC 7464.
_GAP = re.compile("[ \t\r\n\x1e\ufeff]*+")  # Files that were joined keep their byte-order marks.
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_LONGEST_WORD = 16  # An error this near the end may be about half a literal or escape.


class JsonStream:
    """Iterates over the values of a text that comes in pieces. Numbers keep every digit."""

    def __init__(self, strict: bool, warn: Callable[[str], None]) -> None:
        self.strict = strict
        self.warn: Callable[[str], None] | None = warn
        self.reader = (
            JsonReader(read_exact, cure=Cure.LENIENT_JSON)
            if strict
            else JsonReader(read_exact, strict=False, parse_constant=lambda _: None)
        )
        self.line, self.column = 1, 0  # Where the text at hand starts.
        self.count = 0
        self.first_is_one_line = self.is_sequence = False

    def values(self, pieces: Iterable[str]) -> Iterator[Any]:
        pieces = _with_whole_pairs(pieces)
        if not self.strict:
            from toon.cli._json_lenient import without_comments

            pieces = without_comments(pieces)
        held: list[str] = []
        nesting, size, next_try = _Nesting(), 0, 0.0
        for piece in chain(pieces, [None]):
            if piece is not None:
                held.append(piece)
                size += len(piece)
                if not nesting.may_end_in(piece) and size < next_try:
                    continue
            text, held = "".join(held), []
            end = yield from self.whole_values(text, is_last=piece is None)
            breaks = text.count("\n", 0, end)
            self.line += breaks
            self.column = end - text.rfind("\n", 0, end) - 1 if breaks else self.column + end
            held, size, text = [text[end:]], len(text) - end, ""
            # A broken record never ends, so look now and then. One long document is parsed once.
            next_try = 0 if size < 256 else 4 * size if self.count or size < 1 << 15 else inf

    def whole_values(self, text: str, is_last: bool) -> Generator[Any, None, int]:
        """Yield the values that surely end in a text, and return where the rest starts."""
        if not self.strict:
            from toon.cli._json_lenient import without_trailing_commas

            text = without_trailing_commas(text)
        values, end = self.reader.read_quickly(text, len(text) if self.count else 1)
        if values and not self.count:
            self.first_is_one_line = _is_one_line(text[:end].strip())
        self.count += len(values)
        yield from values
        while (start := _GAP.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            if not self.count and _RECORD_SEPARATOR in text[:start]:
                self.is_sequence = True
            try:
                value, end = self.reader.read_at(text, start)
                if text[end - 1] not in '}]"':
                    _check_end_of_word(text, end, is_last)
                if self.strict:
                    self.reader.check(value, text, start, end, MAX_DEPTH)
                else:
                    value = self.mended(value, text, start, end)
            except json.JSONDecodeError as error:
                if not is_last and _may_go_on(error):
                    break
                raise self.placed(self.explained(error, start)) from None
            except ToonDecodeError as error:
                raise self.placed(error) from None
            if not self.count:
                self.first_is_one_line = _is_one_line(text[start:end])
            self.count += 1
            yield value
        self.is_sequence |= not self.count and _RECORD_SEPARATOR in text[:start]
        return start

    def mended(self, value: Any, text: str, start: int, end: int) -> Any:
        from toon.cli._json_lenient import without_half_pairs

        source, first = without_half_pairs(text[start:end])
        if first is None:
            self.reader.check(value, text, start, end, MAX_DEPTH)
            return value
        if self.warn:
            line = self.line + text.count("\n", 0, start + first)
            self.warn(f"half a surrogate pair becomes U+FFFD, on line {line} and wherever else")
            self.warn = None
        return self.reader.decoder.decode(source)

    def explained(self, error: json.JSONDecodeError, start: int) -> ToonDecodeError:
        text = error.doc
        line_end = text.find("\n", start)
        if self.count == 1 and error.pos == start:
            error = json.JSONDecodeError("Extra data", text, start)
        elif (
            self.first_is_one_line
            and start + 2 < line_end <= error.pos
            and text.startswith(text[start], line_end + 1)
        ):
            try:  # A record that is cut short is at fault, and not the next, which it runs into.
                self.reader.read_at(text[:line_end].removesuffix("\r"), start)
            except json.JSONDecodeError as cut:
                error = cut
        return self.reader.explain(error)

    def placed(self, error: ToonDecodeError) -> ToonDecodeError:
        """Move an error from the text at hand to the whole input."""
        shift = self.column if error.line == 1 else 0
        source = "" if shift else error.source
        cause, cure = cause_and_cure(error)
        return Fault(cause, cure=cure).at(error.line + self.line - 1, error.column + shift, source)


def _is_one_line(text: str) -> bool:
    return "\n" not in text and "\r" not in text


def _check_end_of_word(text: str, end: int, is_last: bool) -> None:
    """A number or literal needs a gap after it, or 007 would be three values."""
    if text[end : end + 1] not in " \t\r\n\x1e" or (end == len(text) and not is_last):
        raise json.JSONDecodeError("Extra data", text, end)


def _may_go_on(error: json.JSONDecodeError) -> bool:
    rest = error.doc[error.pos : error.pos + _LONGEST_WORD]
    is_at_end = len(rest) < _LONGEST_WORD and "\n" not in rest
    return is_at_end or error.msg.startswith("Unterminated")


def _with_whole_pairs(pieces: Iterable[str]) -> Iterator[str]:
    """Let no piece end inside an escape's first two characters, or inside //, /* or */."""
    held: list[str] = []
    for piece in pieces:
        if whole := piece.rstrip("\\/*"):
            yield "".join([*held, whole])
            held = []
        held.append(piece[len(whole) :])
    yield "".join(held)


class _Nesting:
    """Follows brackets and quotes, far faster than parsing, to say when parsing is worth it."""

    depth = 0
    in_string = False

    def may_end_in(self, piece: str) -> bool:
        data = piece.encode(errors="replace")
        if b"\\" in data:
            data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
        marks = data.translate(_STEPS, _NOT_STRUCTURE)
        was_outermost = self.depth <= 0 and b'"' in marks
        parts = marks.replace(b'""', b"").split(b'"')
        steps = memoryview(b"".join(parts[self.in_string :: 2])).cast("b")
        self.in_string ^= len(parts) % 2 == 0
        depths = [*accumulate(steps, initial=self.depth)]
        self.depth = depths[-1]
        return was_outermost or min(depths[1:], default=1) <= 0
