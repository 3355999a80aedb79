"""Writing every byte to stdout, a device or a pipe, or to a file that changes only at the end."""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

Write: TypeAlias = Callable[[bytes], object]
_MOST_LINKS = 40


class ReaderLeft(Exception):
    """The pipe that we write to is closed, as by `head`. No other broken pipe means this."""


@contextmanager
def output_to(path: str | os.PathLike[str] | None) -> Iterator[Write]:
    name = "-" if path is None else os.fspath(path)
    if name == "-":
        if sys.stdout is None:
            raise OSError(errno.EBADF, "stdout is closed")
        flush_stdout()
        if hasattr(sys.stdout, "buffer"):
            yield from _Outlet(sys.stdout.buffer, "stdout").writing()
        else:
            yield lambda data: sys.stdout.write(data.decode())
            flush_stdout()
    elif (descriptor := _descriptor(name)) is not None or _is_no_file(name):
        flush_stdout()
        try:
            file = open(name if descriptor is None else os.dup(descriptor), "wb", 0)  # noqa: SIM115
        except OSError as error:
            raise OSError(error.errno, error.strerror, name) from None
        with file:
            yield from _Outlet(file, name).writing()
    else:
        from toon.cli._saving import saving

        yield from saving(name)


def flush_stdout() -> None:
    if sys.stdout:
        _Outlet(sys.stdout, "stdout").flush()


def _is_no_file(path: str) -> bool:
    """A device or a pipe stays in place, and opening a folder's name gives the right error."""
    is_folder = os.path.basename(path) in ("", ".", "..")
    return is_folder or (os.path.exists(path) and not os.path.isfile(path))


def _descriptor(path: str) -> int | None:
    """Return what a name like /dev/stdout stands for. Opening it anew would undo a `>>`."""
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        is_number = name.isdecimal() and len(name) < 10
        if is_number and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


class _Outlet:
    """An open file that may take part of a write, or none yet if it was left non-blocking."""

    def __init__(self, file: Any, name: str) -> None:
        self.file = file
        self.name = name

    def writing(self) -> Iterator[Write]:
        try:
            yield self.write
        except BaseException:
            with suppress(OSError, ReaderLeft):  # The first failure is the one to report.
                self.flush()
            raise
        self.flush()

    def write(self, data: bytes | memoryview) -> None:
        while True:
            try:
                count = self.file.write(data) or 0
            except BlockingIOError as error:
                count = error.characters_written
            except OSError as error:
                raise self.failure(error) from None
            if count == len(data):
                return
            data = memoryview(data)[count:]
            if not count:
                self.wait()

    def flush(self) -> None:
        while True:
            try:
                self.file.flush()
                return
            except BlockingIOError:
                self.wait()
            except OSError as error:
                raise self.failure(error) from None

    def wait(self) -> None:
        import select

        select.select([], [self.file], [])

    def failure(self, error: OSError) -> Exception:
        discard(self.file)
        if error.errno == errno.EPIPE or (error.errno == errno.EINVAL and sys.platform == "win32"):
            return ReaderLeft()
        return OSError(error.errno, error.strerror or str(error), self.name)


def discard(file: Any) -> None:
    """Send what a failed file still buffers nowhere, or Python's last flush would exit with 120."""
    with suppress(OSError, ValueError, AttributeError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), file.fileno())
