"""The errors that callers see, and the one that grammar rules raise on the way."""

from enum import Enum


class Cure(Enum):
    """What to do about an error, in a Python caller's words. The command line has its own."""

    LENIENT = "use spaces, or turn strict mode off"
    LENIENT_JSON = "only strict mode refuses this"
    DETECT_INDENT = 'if the text uses another width, pass indent="auto"'
    REPAIR = "parse_reply can repair this"
    READ_JSON = "use json.loads, or parse_reply for a model's answer"
    CHOOSE_UNPACK = "pass unpack=True to read the marks, or unpack=False to keep them as text"
    LIFT_EXPANSION = "if you trust the text, pass max_expansion=None"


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
    _cure: Cure | None = None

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


def cause_and_cure(error: ToonDecodeError) -> tuple[str, Cure | None]:
    """Take an error's message apart, for a caller that words the cure itself."""
    cure = error._cure
    return error.msg.removesuffix(f"; {cure.value}") if cure else error.msg, cure


class Fault(Exception):
    """Raised by a rule that sees one token or value. Its caller knows the place."""

    def __init__(
        self, msg: str, token: str = "", offset: int = 0, cure: Cure | None = None
    ) -> None:
        self.msg = f"{msg}; {cure.value}" if cure else msg
        self.token = token
        self.offset = offset
        self.cure = cure

    def on_line(self, number: int, source: str) -> ToonDecodeError:
        start = source.find(self.token) if self.token else -1
        column = start + self.offset if start >= 0 else len(source) - len(source.lstrip(" \t"))
        return self.at(number, column + 1, source)

    def at(self, line: int, column: int, source: str) -> ToonDecodeError:
        error = ToonDecodeError(self.msg, line, column, source)
        error._cure = self.cure
        return error


def error_at(fault: Fault, text: str, offset: int, first_line: int = 1) -> ToonDecodeError:
    """Return the error for a character offset in a text of many lines."""
    start = text.rfind("\n", 0, offset) + 1
    end = text.find("\n", offset)
    source = text[start:] if end < 0 else text[start:end]
    line = first_line + text.count("\n", 0, start)
    return fault.at(line, offset - start + 1, source.removesuffix("\r"))


def printable(name: str) -> str:
    """Keep a name from the data from forging a line or steering a terminal."""
    return name if name.isprintable() else repr(name)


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
