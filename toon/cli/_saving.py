"""Changing a file only if all goes well, and leaving it the same file in every other way."""

import errno
import os
import shutil
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryFile
from typing import IO

# Another user's file, a folder that is not ours, a mounted file, or one that is open on Windows.
_IRREPLACEABLE = (errno.EPERM, errno.EACCES, errno.EINVAL, errno.EBUSY, errno.EROFS)


def saving(path: str) -> Iterator[Callable[[bytes], object]]:
    """The output waits in a file with no name, so that a run that is killed leaves nothing."""
    target = os.path.realpath(path)  # A link stays a link.
    with _named(path):
        spool = _spool_for(target)

    def write(data: bytes) -> None:
        try:
            spool.write(data)
        except OSError as error:
            raise OSError(error.errno, error.strerror, path) from None

    try:
        yield write
        with _named(path), _undisturbed():
            if not _replace(target, spool):
                _overwrite(target, spool)
    finally:
        with suppress(OSError):  # After a failed write, closing would fail in the same way.
            spool.close()


def _spool_for(target: str) -> IO[bytes]:
    exists = _status(target) is not None
    if exists and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    folder = os.path.dirname(target)
    return TemporaryFile(dir=None if exists and not os.access(folder, os.W_OK) else folder)


def _status(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except FileNotFoundError:
        return None


def _replace(target: str, spool: IO[bytes]) -> bool:
    """Put a new file in place in one step, unless it could not pass for the old one."""
    old = _status(target)
    if old and old.st_nlink > 1:
        return False
    draft = os.path.join(os.path.dirname(target), f".toon-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if old:
                if sys.platform != "win32":
                    os.chown(draft, old.st_uid, old.st_gid)
                shutil.copystat(target, draft)
                os.utime(draft)
            _copy(spool, file, 0)
        os.replace(draft, target)
    except OSError as error:
        if old and error.errno in _IRREPLACEABLE:
            return False
        raise
    finally:
        with suppress(OSError):
            os.unlink(draft)
    return True


def _overwrite(target: str, spool: IO[bytes]) -> None:
    """The file grows first, so that a full disk finds the old content whole."""
    old_size = os.path.getsize(target)
    try:
        with open(target, "ab") as file:
            _copy(spool, file, old_size)
    except OSError:
        os.truncate(target, old_size)
        raise
    with open(target, "r+b") as file:
        _copy(spool, file, 0)
        file.truncate()


def _copy(spool: IO[bytes], file: IO[bytes], start: int) -> None:
    spool.seek(start)
    shutil.copyfileobj(spool, file)
    file.flush()
    os.fsync(file.fileno())


@contextmanager
def _named(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Keep a request to stop waiting until the file is whole."""
    if sys.platform == "win32":
        yield
        return
    stops = {signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM}
    before = signal.pthread_sigmask(signal.SIG_BLOCK, stops)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
