"""Line preparation: from raw lines to content at a depth, less comments and blanks."""

from collections.abc import Iterable, Iterator

from toon._codec.line_stream import LineStream
from toon._errors import Cure, Fault
from toon._options import SIGN, ReadOptions
from toon._unicode import BOM, check_unicode

END = -1  # The depth of the line after the last, which closes every scope.


class Line:
    """The line at hand. One object is filled again and again, since building one is slow."""

    __slots__ = ("blank_above", "depth", "number", "source", "text")
    depth: int
    text: str  # The content, less the spaces around it.
    number: int
    blank_above: int  # The number of a blank line just above it, or 0.
    source: str


def prepare_lines(lines: Iterable[str], options: ReadOptions, line: Line) -> Iterator[None]:
    """At each step, fill `line` with the next that has content; last, set it to END."""
    width = options.indent
    depths = {0: 0}
    number = blank = 0
    for number, source in lines.numbered() if type(lines) is LineStream else enumerate(lines, 1):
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
            if options.unpack is None and source.rstrip(" ") == SIGN:
                msg = f"{SIGN} counts only above all the data; two texts may have been joined"
                raise Fault(msg, cure=Cure.CHOOSE_UNPACK).on_line(number, source)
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
