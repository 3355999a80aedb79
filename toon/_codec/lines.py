"""Line preparation: from raw lines to content at a depth, less comments and blanks."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from toon._codec.options import ReadOptions
from toon._codec.strings import BOM, check_unicode
from toon._errors import Fault, ToonDecodeError, error_at

# Depth, content, number, the number of a blank line just above it (or 0), and the whole line.
# It is a bare tuple because a named one takes a fifth of the decoder's time to build.
Line: TypeAlias = tuple[int, str, int, int, str]
END = -1  # The depth of the line after the last, which closes every scope.


def decode_utf8(data: bytes | bytearray | memoryview, first_line: int = 1) -> str:
    try:
        return str(data, "utf-8")
    except UnicodeDecodeError as error:
        offset = len(str(data[: error.start], "utf-8"))
        msg = f"byte 0x{data[error.start]:02X} is not valid UTF-8; save the text as UTF-8"
        raise error_at(msg, str(data, "utf-8", "replace"), offset, first_line) from None


def prepare_lines(lines: Iterable[str], options: ReadOptions) -> Iterator[Line]:
    """Yield the lines that have content, then one at depth END. `lines` hold no LF."""
    width = options.indent
    depths = {0: 0}
    number = blank = 0
    for number, source in enumerate(lines, 1):
        text = source.lstrip(" ")
        depth = depths.get(len(source) - len(text))
        # Most lines are at a known depth, with no comment, tab, CR or space at either end.
        if depth is not None and text >= "$" and text[-1] > " " and source.isascii():
            yield depth, text, number, blank, source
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
                msg = "a tab indents this line; use spaces, or turn strict mode off"
                raise ToonDecodeError(msg, number, spaces + 1, source)
            text = text.lstrip(" \t")
            if not text:
                continue
            tabs = source.count("\t", 0, -len(text))
            spaces = len(source) - len(text) - tabs
        if spaces:
            width = width or spaces
            if spaces % width and options.strict:
                msg = f"indentation of {spaces} is not a multiple of {width} spaces"
                raise ToonDecodeError(msg + indent_cure(options), number, spaces + 1, source)
            depths[spaces] = spaces // width
        yield tabs + depths[spaces], text.rstrip(" "), number, blank, source
        blank = 0
    yield END, "", number, 0, ""


def indent_cure(options: ReadOptions) -> str:
    return '; if the text uses another width, pass indent="auto"' if options.indent else ""
