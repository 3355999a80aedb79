"""Line preparation: from raw lines to content at a depth, less comments and blanks."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO, StringIO
from itertools import islice
from typing import Any

from toon._errors import Cure, Fault, error_at
from toon._files import undecodable
from toon._options import ReadOptions
from toon._syntax.strings import BOM, check_unicode

END = -1  # The depth of the line after the last, which closes every scope.


class Line:
    """The line at hand. One object is filled again and again, since building one is slow."""

    __slots__ = ("blank_above", "depth", "number", "source", "text")
    depth: int
    text: str  # The content, less the spaces around it.
    number: int
    blank_above: int  # The number of a blank line just above it, or 0.
    source: str


def decode_utf8(data: bytes | bytearray | memoryview, first_line: int = 1) -> str:
    try:
        return str(data, "utf-8")
    except UnicodeDecodeError as error:
        offset = len(str(data[: error.start], "utf-8"))
        msg = f"byte 0x{data[error.start]:02X} is not valid UTF-8; save the text as UTF-8"
        raise error_at(msg, str(data, "utf-8", "replace"), offset, first_line) from None


class LineStream:
    """A caller's lines, as text or bytes and with or without their ends, read on demand."""

    def __init__(self, lines: Iterable[str] | Iterable[bytes]) -> None:
        if isinstance(lines, str):
            lines = StringIO(lines)
        elif isinstance(lines, bytes):
            lines = BytesIO(lines)
        self.source: Iterator[Any] = iter(lines)
        self.waiting: deque[str] = deque()
        self.number = 0  # Of the line that was handed out last.
        self.size = 0  # Of all that was taken from the source.

    def __iter__(self) -> Iterator[str]:
        while self.waiting or self.take():
            self.number += 1
            yield self.waiting.popleft()

    def take(self) -> bool:
        try:
            line = next(self.source)
        except StopIteration:
            return False
        except UnicodeDecodeError as error:
            raise undecodable(error, self.number + 1) from None
        self.put_back(line)
        return True

    def put_back(self, line: str | bytes) -> None:
        text = line if isinstance(line, str) else decode_utf8(line, self.number + 1)
        self.size += len(line)
        self.waiting += text.removesuffix("\n").split("\n")

    def rows(self, read: Callable[[Any], Any], most: int | None) -> Iterator[Any]:
        """Yield what `read` makes of the next lines, and leave the first that it declines."""
        count = size = 0
        source = islice(self.source, 0 if self.waiting else most)
        try:
            for line in source:
                if (row := read(line)) is None:
                    break
                count += 1
                size += len(line)
                yield row
            else:
                line = None
        except UnicodeDecodeError as error:
            raise undecodable(error, self.number + count + 1) from None
        except Fault:  # From a number hook of our own. The decoder will say where.
            pass
        self.number += count
        self.size += size
        if line is not None:
            self.put_back(line)


def prepare_lines(lines: Iterable[str], options: ReadOptions, line: Line) -> Iterator[None]:
    """At each step, fill `line` with the next that has content; last, set it to END."""
    width = options.indent
    depths = {0: 0}
    number = blank = 0
    numbered: Iterable[tuple[int, str]] = enumerate(lines, 1)
    if isinstance(lines, LineStream):  # Its rows may pass us by.
        numbered = ((lines.number, source) for source in lines)
    for number, source in numbered:
        text = source.lstrip(" ")
        depth = depths.get(len(source) - len(text))
        # Most lines are at a known depth, with no comment, tab, CR or space at either end.
        if depth is not None and text >= "$" and text[-1] > " " and source.isascii():
            line.depth, line.text, line.number = depth, text, number
            line.blank_above, line.source = blank, source
            yield
            blank = 0
            continue
        if not source.isascii():
            try:
                check_unicode(source)
            except Fault as fault:
                raise fault.on_line(number, source) from None
            if number == 1:
                source = source.removeprefix(BOM)
        source = source.removesuffix("\r")
        text = source.lstrip(" ")
        spaces, tabs = len(source) - len(text), 0
        if not text:
            blank = blank or number
            continue
        if text[0] == "#":
            continue
        if text[0] == "\t":
            if options.strict:
                tab = Fault("a tab indents this line", "\t", cure=Cure.LENIENT)
                raise tab.on_line(number, source)
            text = text.lstrip(" \t")
            if not text:
                continue
            tabs = source.count("\t", 0, -len(text))
            spaces = len(source) - len(text) - tabs
        if spaces:
            width = width or spaces
            if spaces % width and options.strict:
                msg = f"indentation of {spaces} is not a multiple of {width} spaces"
                raise Fault(msg, cure=indent_cure(options)).on_line(number, source)
            depths[spaces] = spaces // width
        line.depth, line.text, line.number = tabs + depths[spaces], text.rstrip(" "), number
        line.blank_above, line.source = blank, source
        yield
        blank = 0
    line.depth, line.text, line.number, line.blank_above, line.source = END, "", number, 0, ""
    yield


def indent_cure(options: ReadOptions) -> Cure | None:
    return Cure.DETECT_INDENT if options.indent else None
