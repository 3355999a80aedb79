"""Messages on stderr, at four levels, and the exit status for each kind of failure."""

import argparse
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import Any

from toon._errors import ToonError

_RED, _YELLOW, _DIM = "31", "33", "2"


class UsageError(ToonError):
    """A mistake in flags, environment or config, and not in the data."""


class Level(IntEnum):
    QUIET = 0
    NORMAL = 1
    VERBOSE = 2
    DEBUG = 3


class Console:
    def __init__(self, app: str, args: argparse.Namespace) -> None:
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

    def show(self, text: str, colour: str = "") -> None:
        if colour and self.has_colour:
            text = f"\x1b[{colour}m{text}\x1b[0m"
        if sys.stderr:
            with suppress(BrokenPipeError):
                print(text, file=sys.stderr, flush=True)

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
        except BrokenPipeError:
            with suppress(OSError, ValueError):  # Or Python's last flush would complain.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise SystemExit(0) from None
        except (ToonError, OSError) as error:
            if self.level >= Level.DEBUG:
                import traceback

                self.show(traceback.format_exc().rstrip())
            self.error(_describe(error))
            raise SystemExit(2 if isinstance(error, UsageError) else 1) from None


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def _is_terminal(stream: Any) -> bool:
    return bool(stream) and stream.isatty()
