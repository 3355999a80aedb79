"""Writing UTF-8 to stdout, or to a file that changes only if all goes well."""

import errno
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeAlias

Write: TypeAlias = Callable[[bytes], object]


@contextmanager
def output_to(path: str | os.PathLike[str] | None) -> Iterator[Write]:
    if path is None or path == "-":
        yield from _stdout()
    elif os.path.exists(path) and not os.path.isfile(path):  # A device or a pipe stays in place.
        with open(path, "wb") as file:
            yield file.write
    else:
        yield from _replacing(os.fspath(path))


def _stdout() -> Iterator[Write]:
    stdout = sys.stdout
    if stdout is None:
        raise OSError(errno.EBADF, "stdout is closed")
    stdout.flush()
    try:
        binary = getattr(stdout, "buffer", None)
        yield binary.write if binary else lambda data: stdout.write(data.decode())
    finally:
        stdout.flush()


def _replacing(path: str) -> Iterator[Write]:
    target = os.path.realpath(path)  # A link stays a link.
    exists = os.path.exists(target)
    if exists and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    draft = os.path.join(os.path.dirname(target), f".toon-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if exists:
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            yield file.write
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.filename == draft:
            raise OSError(error.errno, error.strerror, path) from None
        raise
    finally:
        with suppress(OSError):
            os.unlink(draft)
