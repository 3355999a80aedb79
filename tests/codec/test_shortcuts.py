"""The decoder's shortcuts give what its plain rules give."""

from hypothesis import example, given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.support import pure_python
from toon._codec import Decoder
from toon._errors import Fault
from toon._options import ReadOptions
from toon._syntax import end_of_key, read_header, read_key, read_scalar, split_cells


class PlainDecoder(Decoder):
    """Takes every line the long way, and remembers no header."""

    def __init__(self, lines, options):
        super().__init__(lines, options)
        self.scalar = read_scalar
        self.cells = lambda text, delimiter: [*map(self.scalar, split_cells(text, delimiter))]

    def object(self, depth, level):
        result = {}
        while self.line.depth == depth:
            if self.line.blank_above:
                self.blank_line(self.line.blank_above)
            self.field(result, self.line.text, depth, level)
        if self.line.depth > depth:
            raise self.stray_line()
        return result

    def split_field(self, text):
        at = end_of_key(text)
        if at >= 0 and text[at] == ":":
            return read_key(text[:at]), text[at + 1 :].lstrip(" ")
        if at <= 0:
            raise Fault("no colon, or no key")
        header = self.header(text, at)
        return header.key, header

    def header(self, text, bracket):
        return read_header(text, bracket, self.options.strict)

    def item(self, text, level):
        if text != "-" and not text.startswith("- "):
            raise Fault("no hyphen")
        text, depth = text[1:].lstrip(" "), self.line.depth
        at = end_of_key(text)
        if at == 0 and text[0] == "[":
            header = self.header(text, 0)
            if header.fields:
                raise Fault("no key")
            return self.headed(header, depth, level)
        if at < 0:
            value = self.value(text, level) if text else {}
            self.advance()
            return value
        self.line.depth, self.line.text, self.line.blank_above = depth + 1, text, 0
        return self.object(depth + 1, level)


def outcome(decoder, text, strict):
    try:
        return repr(decoder(text.split("\n"), ReadOptions(strict=strict)).document())
    except toon.ToonDecodeError as error:
        return error.line


# A header is remembered from its second use on, so each value stands several times.
documents = draw.ragged_values.map(lambda v: toon.dumps([v, {"a": v, "b": [v, v]}, v]))


@given(documents | draw.mutated(documents), st.booleans())
@example('a: false\nb: "quoted"\nc: 123456\nd: []\ne:  []\nf:  spaced\ng : 1\n"h:": 2', True)
@example("a: 1\na: 2", True)
@example("[4]:\n  - [1]: a\n  - [1]:  b\n  - k[1]: c\n  - k[1]: d", True)
@example('[3]:\n  - "a]: b"[1]: c\n  - "a]: b"[1]: d\n  - "a: b"', True)
@example("[1]:\n  - a:\n      [1]:", False)
@example("[2]:\n  - t[1]{a}:\n      1\n  - t[1]{b}:\n      2", True)
def test_the_decoder_s_shortcuts_agree_with_its_rules(text, strict):
    with pure_python():
        assert outcome(Decoder, text, strict) == outcome(PlainDecoder, text, strict)
