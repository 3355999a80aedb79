"""A caller's open files, text or binary."""

import errno
import io
import os
from collections.abc import Callable
from typing import Any, Protocol

from toon._errors import ToonDecodeError

_RETRY = 1 << 16  # The most that is offered again after a short write, to keep copying linear.


class Readable(Protocol):
    def read(self) -> str | bytes: ...


class Writable(Protocol):
    def write(self, data: Any, /) -> object: ...


def read_file(fp: Readable) -> str | bytes:
    if not hasattr(fp, "read"):
        raise TypeError(f"load takes an open file, not {type(fp).__name__}; loads takes text")
    try:
        return fp.read()
    except UnicodeDecodeError as error:
        raise undecodable(error) from None


def undecodable(error: UnicodeDecodeError, first_line: int = 1) -> ToonDecodeError:
    """Return our error for a text file that failed to decode its own bytes."""
    line = first_line + error.object.count(b"\n", 0, error.start)
    msg = f"byte 0x{error.object[error.start]:02X} is not valid {error.encoding.upper()}"
    return ToonDecodeError(f"{msg}; save and open the file as UTF-8", line)


def text_writer(fp: Any) -> Callable[[str], object]:
    """Return a function that writes all of a text to `fp` or fails; as UTF-8 if it takes bytes."""
    if not hasattr(fp, "write"):
        raise TypeError(f"dump writes to an open file, not to {type(fp).__name__}")
    if isinstance(fp, io.RawIOBase | io.BufferedIOBase) or (
        not hasattr(fp, "encoding") and "b" in str(getattr(fp, "mode", "")) and _takes_bytes(fp)
    ):
        return lambda text: _write_all(fp, text.encode())
    if _drops_short_writes(fp):
        fp.flush()
        return lambda text: _write_all(
            fp.buffer, text.replace("\n", os.linesep).encode(fp.encoding, fp.errors)
        )
    takes_text: bool | None = None  # An object with only a write method tells by refusing it.

    def write(text: str) -> None:
        nonlocal takes_text
        try:
            _write_all(fp, text.encode() if takes_text is False else text)
        except TypeError:
            if takes_text is not None:
                raise
            takes_text = False
            write(text)
        takes_text = takes_text is not False

    return write


def _write_all(fp: Any, data: str | bytes) -> None:
    part, done = data, 0
    while part:
        count = fp.write(part)
        if count is None and isinstance(getattr(fp, "file", fp), io.RawIOBase):
            raise BlockingIOError(errno.EAGAIN, "the file is non-blocking, and takes no more now")
        if type(count) is not int or count >= len(part):  # Many writers return no count.
            count = len(part)
        elif count <= 0:
            raise OSError(errno.EIO, f"the file took nothing: its write method returned {count}")
        done += count
        part = data[done : done + _RETRY]


def _drops_short_writes(fp: Any) -> bool:
    """So does text straight over a pipe or a socket, as sys.stdout is under `python -u`."""
    return (
        type(fp) is io.TextIOWrapper
        and isinstance(fp.buffer, io.RawIOBase)
        and not fp.seekable()
        and not "".encode(fp.encoding)  # With a byte-order mark, only the file can encode.
    )


def _takes_bytes(fp: Any) -> bool:
    """A wrapper's mode may be that of the file under it, so ask the wrapper."""
    try:
        fp.write(b"")
    except TypeError:
        return False
    return True
