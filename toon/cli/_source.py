"""Bytes to text, in the encodings that people save files in, as the bytes arrive."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from io import BufferedIOBase
from itertools import chain

from toon._errors import ToonDecodeError, ToonError

_CHUNK = 1 << 16
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
# Without a mark, the zero bytes of a first character in ASCII give the encoding away.
_UNMARKED = {
    rb"[^\0]\0\0\0": "utf-32-le",
    rb"\0\0\0": "utf-32-be",
    rb"[^\0]\0": "utf-16-le",
    rb"\0[^\0]": "utf-16-be",
}
_ARCHIVES = {b"\x1f\x8b": "gzip", b"PK\x03\x04": "zip", b"\x28\xb5\x2f\xfd": "zstd"}


def read_text(file: BufferedIOBase, before_read: Callable[[], object] = bool) -> Iterator[str]:
    """Yield the text in pieces. `before_read` runs whenever the next may take a while."""
    data = file.read(4)
    encoding, data = _encoding_of(data)
    decode = codecs.getincrementaldecoder(encoding)().decode
    line, column, is_last = 1, 1, False
    while True:
        try:
            text = decode(data, is_last)
        except UnicodeDecodeError as error:
            good = error.object[: error.start].decode(encoding)
            yield good
            raise ToonDecodeError(
                f"byte 0x{error.object[error.start]:02X} is not valid {encoding[:6].upper()},"
                " so this is another encoding; save the file as UTF-8",
                *_place_after(good, line, column),
            ) from None
        yield text
        if is_last:
            return
        line, column = _place_after(text, line, column)
        before_read()
        data = file.read1(_CHUNK)
        is_last = not data


def _encoding_of(start: bytes) -> tuple[str, bytes]:
    for magic, kind in _ARCHIVES.items():
        if start.startswith(magic):
            raise ToonError(f"this is a {kind} archive, not text; unpack it first")
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding, start.removeprefix(mark)
    unmarked = (encoding for zeros, encoding in _UNMARKED.items() if re.match(zeros, start))
    return next(unmarked, "utf-8"), start


def _place_after(text: str, line: int, column: int) -> tuple[int, int]:
    breaks = text.count("\n")
    return line + breaks, len(text) - text.rfind("\n") if breaks else column + len(text)


def split_lines(pieces: Iterable[str]) -> Iterator[str]:
    """Yield lines without their LF. A lone CR ends lines only in a text that has no LF."""
    start: list[str] = []
    has_lf = False
    for piece in pieces:
        *lines, rest = piece.split("\n")
        if lines:
            lines[0], start = "".join([*start, lines[0]]), []
            has_lf = True
            yield from lines
        start.append(rest)
    yield from ["".join(start)] if has_lf else "".join(start).split("\r")


def peek(lines: Iterator[str], count: int, skip: str = "") -> tuple[list[str], Iterator[str]]:
    """Return the first lines that are not blank and do not start with `skip`, and all lines."""
    read, found = [], []
    for line in lines:
        read.append(line)
        if line.lstrip(" \t\r")[:1] not in skip:
            found.append(line)
            if len(found) == count:
                break
    return found, chain(read, lines)
