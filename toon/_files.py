"""A caller's open files, text or binary."""

import io
from collections.abc import Callable
from typing import Any, Protocol

from toon._errors import ToonDecodeError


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
    """Return a function that writes text to `fp`, as UTF-8 if the file is binary."""
    if not hasattr(fp, "write"):
        raise TypeError(f"dump writes to an open file, not to {type(fp).__name__}")
    is_binary = isinstance(fp, io.RawIOBase | io.BufferedIOBase) or (
        not hasattr(fp, "encoding") and "b" in str(getattr(fp, "mode", "")) and _takes_bytes(fp)
    )
    return (lambda text: fp.write(text.encode())) if is_binary else fp.write


def _takes_bytes(fp: Any) -> bool:
    """A wrapper's mode may be that of the file under it, so ask the wrapper."""
    try:
        fp.write(b"")
    except TypeError:
        return False
    return True
