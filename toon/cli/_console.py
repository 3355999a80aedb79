"""Messages on stderr, at four levels, and the exit status for each kind of failure."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any

from toon._errors import ToonError
from toon.cli._files import ReaderLeft, discard

_RED, _YELLOW, _DIM = "31", "33", "2"


class UsageError(ToonError):
    """A mistake in flags, environment or config, and not in the data."""


class Level(IntEnum):
    QUIET = 0
    NORMAL = 1
    VERBOSE = 2
    DEBUG = 3


class Console:
    def __init__(self, app: str, args: object) -> None:
        self.app = app
        self.asked_for_quiet = bool(getattr(args, "quiet", False))
        if getattr(args, "debug", False):
            self.level = Level.DEBUG
        elif self.asked_for_quiet:
            self.level = Level.QUIET
        elif getattr(args, "verbose", False):
            self.level = Level.VERBOSE
        else:
            in_ci = os.environ.get("CI", "").lower() in ("true", "1")
            self.level = Level.NORMAL if _is_terminal(sys.stdout) and not in_ci else Level.QUIET
        plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        self.has_colour = _is_terminal(sys.stderr) and not plain

    def show(self, line: str, colour: str = "") -> None:
        """Every message passes here, so no data can forge a line or steer the terminal."""
        if not line.isprintable():
            line = "".join(c if c.isprintable() else repr(c)[1:-1] for c in line)
        if colour and self.has_colour:
            line = f"\x1b[{colour}m{line}\x1b[0m"
        try:
            if sys.stderr:
                print(line, file=sys.stderr, flush=True)
        except OSError:
            discard(sys.stderr)

    def error(self, text: str) -> None:
        self.show(f"{self.app}: error: {text}", _RED)

    def lost_data(self, text: str) -> None:
        self.show(f"{self.app}: warning: {text}", _YELLOW)

    def say(self, level: Level, text: str) -> None:
        if self.level >= level:
            self.show(f"{self.app}: {text}", _DIM)

    @contextmanager
    def timing(self, work: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.say(Level.DEBUG, f"{work} took {(time.perf_counter() - start) * 1000:.1f} ms")

    @contextmanager
    def exit_on_failure(self) -> Iterator[None]:
        """Exit with a message and 1 for bad input, 2 for bad usage; quietly for a closed pipe."""
        try:
            yield
        except ReaderLeft:
            raise SystemExit(0) from None
        except (ToonError, OSError, MemoryError) as error:
            if self.level >= Level.DEBUG:
                self.show_traceback(error)
            self.error(_describe(error))
            for note in getattr(error, "__notes__", ()):
                self.show(note, _RED)
            raise SystemExit(2 if isinstance(error, UsageError) else 1) from None

    def show_traceback(self, error: Exception) -> None:
        import traceback

        for part in traceback.format_exception(error):
            is_message = not part.startswith(("  File", "\n"))
            for line in [part.rstrip("\n")] if is_message else part.splitlines():
                self.show(line)


def _describe(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def _is_terminal(stream: Any) -> bool:
    return bool(stream) and stream.isatty()
