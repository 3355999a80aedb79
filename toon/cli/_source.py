"""Bytes to text, in the encodings that people save files in, as the bytes arrive."""

import codecs
import json
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from io import BufferedIOBase
from itertools import tee
from typing import TypeVar

from toon._errors import ToonDecodeError, ToonError
from toon._unicode import BOM

T = TypeVar("T")
MAX_SIZE = 1 << 30
_CHUNK = 1 << 16
_HEAD = 10_000
_ARCHIVES = {b"\x1f\x8b": "gzip", b"PK\x03\x04": "zip", b"\x28\xb5\x2f\xfd": "zstd"}


class TooLarge(ToonError):
    """The input is beyond --max-size."""


class Source:
    """An input's text in pieces, of which at most `limit` bytes are held at once."""

    def __init__(
        self,
        file: BufferedIOBase,
        limit: int | None,
        is_gathered: bool,
        before_read: Callable[[int], object],
    ) -> None:
        self.file = file
        self.limit = limit
        self.is_gathered = is_gathered  # The output needs all the rows, so a stream is held too.
        self.before_read = before_read  # It is told the bytes so far. The read may take a while.
        self.head = ""  # The start of the text, for telling what it is when it is not JSON.
        self.held = self.total = 0

    def __iter__(self) -> Iterator[str]:
        for piece in decoded(self.read(4, self.file.read), self.read_more):
            self.head += piece[: _HEAD - len(self.head)]
            yield piece

    def read_more(self) -> bytes:
        self.before_read(self.total)
        return self.read(_CHUNK, self.file.read1)

    def read(self, size: int, read: Callable[[int], bytes]) -> bytes:
        data = read(min(size, max(1, self.limit - self.held)) if self.limit else size)
        self.total += len(data)
        self.held += len(data)
        self.check(self.held)
        return data

    def one_by_one(self, items: Iterator[T]) -> Iterator[T]:
        """Pass on the lines or records of a stream. Each has the whole limit to itself."""
        for item in items:
            if not self.is_gathered:
                self.held = 0
            yield item

    def whole(self) -> str:
        """Return all the text. A file beyond the limit is refused before any of it is read."""
        with suppress(OSError):
            status = os.fstat(self.file.fileno())
            if stat.S_ISREG(status.st_mode):
                self.check(status.st_size - self.file.tell())
        return _with_line_feeds("".join(self))

    def check(self, size: int) -> None:
        if self.limit and size > self.limit:
            limit = "1 GiB" if self.limit == MAX_SIZE else f"{self.limit:,} bytes"
            raise TooLarge(
                f"more than {limit} of the input would have to be held at once;"
                " raise --max-size, or pass --max-size none"
            )


def decoded(data: bytes, read_more: Callable[[], bytes] = bytes) -> Iterator[str]:
    """Yield a text in pieces, from its first four bytes or more and a way to get the rest."""
    for magic, kind in _ARCHIVES.items():
        if data.startswith(magic):
            raise ToonError(f"this is a {kind} archive, not text; unpack it first")
    decode = codecs.getincrementaldecoder(json.detect_encoding(data))().decode
    line, column, is_last = 1, 1, False
    while True:
        try:
            text = decode(data, is_last)
        except UnicodeDecodeError as error:
            good = error.object[: error.start].decode(error.encoding).removeprefix(BOM)
            yield good
            raise ToonDecodeError(
                f"byte 0x{error.object[error.start]:02X} is not valid {error.encoding[:6].upper()},"
                " so this is another encoding; save the file as UTF-8",
                *_place_after(good, line, column),
            ) from None
        yield text
        if is_last:
            return
        line, column = _place_after(text, line, column)
        data = read_more()
        is_last = not data


def _place_after(text: str, line: int, column: int) -> tuple[int, int]:
    breaks = text.count("\n")
    return line + breaks, len(text) - text.rfind("\n") if breaks else column + len(text)


def split_lines(pieces: Iterable[str]) -> Iterator[str]:
    """Yield lines without their LF."""
    start: list[str] = []
    has_lf = False
    for piece in pieces:
        *lines, rest = piece.split("\n")
        if lines:
            lines[0], start = "".join([*start, lines[0]]), []
            has_lf = True
            yield from lines
        start.append(rest)
    yield from ["".join(start)] if has_lf else _with_line_feeds("".join(start)).split("\n")


def _with_line_feeds(text: str) -> str:
    """A lone CR ends lines only in a text that has no LF."""
    return text if "\n" in text else text.replace("\r", "\n")


def peek(lines: Iterator[str], is_wanted: Callable[[str], bool]) -> tuple[str, Iterator[str]]:
    """Return the first line that is wanted, or "", and all lines."""
    ahead, lines = tee(lines)
    return next(filter(is_wanted, ahead), ""), lines
