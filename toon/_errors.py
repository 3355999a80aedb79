"""The errors that callers see, and the one that grammar rules raise on the way."""

from collections.abc import Iterable


class ToonError(ValueError):
    """Base class of every error about data, text or options.

    >>> issubclass(ToonDecodeError, ToonError)
    True
    """

    __module__ = "toon"


class ToonEncodeError(ToonError, TypeError):
    """A value cannot be written; `path` says where it is ("" for the root).

    >>> str(ToonEncodeError("cannot encode bytes", "users[3].avatar"))
    'users[3].avatar: cannot encode bytes'
    """

    __module__ = "toon"

    def __init__(self, msg: str, path: str = "") -> None:
        super().__init__(msg, path)
        self.msg = msg
        self.path = path

    def __str__(self) -> str:
        return f"{self.path}: {self.msg}" if self.path else self.msg


class ToonDecodeError(ToonError):
    """A text cannot be read; `line` and `column` count from 1, `source` is that line.

    >>> str(ToonDecodeError("expected a colon", 7, 1, "name Ada"))
    'line 7: expected a colon'
    """

    __module__ = "toon"

    def __init__(self, msg: str, line: int = 1, column: int = 1, source: str = "") -> None:
        super().__init__(msg, line, column, source)
        self.msg = msg
        self.line = line
        self.column = column
        self.source = source

    def __str__(self) -> str:
        return f"line {self.line}: {self.msg}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.msg!r}, line={self.line}, column={self.column})"


class Fault(Exception):
    """Raised by a rule that sees one token or value. Its caller knows the place."""

    def __init__(self, msg: str, token: str = "", offset: int = 0) -> None:
        self.msg = msg
        self.token = token
        self.offset = offset

    def on_line(self, number: int, source: str) -> ToonDecodeError:
        start = source.find(self.token) if self.token else -1
        column = start + self.offset if start >= 0 else len(source) - len(source.lstrip(" \t"))
        return ToonDecodeError(self.msg, number, column + 1, source)


def error_at(msg: str, text: str, offset: int, first_line: int = 1) -> ToonDecodeError:
    """Return the error for a character offset in a text of many lines."""
    start = text.rfind("\n", 0, offset) + 1
    end = text.find("\n", offset)
    source = text[start:] if end < 0 else text[start:end]
    line = first_line + text.count("\n", 0, start)
    return ToonDecodeError(msg, line, offset - start + 1, source.removesuffix("\r"))


def format_path(steps: Iterable[str | int]) -> str:
    """Spell keys and indexes as users[3].created."""
    parts = []
    for step in steps:
        if isinstance(step, int):
            parts.append(f"[{step}]")
        elif step and step.isprintable() and not set(step) & set(".[]"):
            parts.append(f".{step}")
        else:
            parts.append(f"[{step!r}]")
    return "".join(parts).removeprefix(".")


def excerpt(text: str) -> str:
    """Quote a piece of input for a message, however long it is."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def plural(count: int | str, noun: str) -> str:
    if str(count) == "1":
        return f"1 {noun}"
    return f"{count} {noun[:-1]}ies" if noun.endswith("ry") else f"{count} {noun}s"


class MissingPackage(ToonError, ImportError):
    """An optional package is needed and is not installed."""


def missing_package(package: str, purpose: str, extra: str) -> MissingPackage:
    return MissingPackage(
        f"{purpose} needs the {package} package: run `pip install {package}`,"
        f" or install toon-lean with its [{extra}] extra"
    )
