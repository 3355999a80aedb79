"""What counts as text, in TOON and in JSON alike."""

import re

from toon._errors import Fault, error_at

BOM = "\ufeff"
LINE_SEPARATORS = "\x85\u2028\u2029"  # No line ends at one, but a reader may be shown a new line.
SURROGATE = re.compile("[\ud800-\udfff]")


def decode_utf8(data: bytes | bytearray | memoryview, first_line: int = 1) -> str:
    try:
        return str(data, "utf-8")
    except UnicodeDecodeError as error:
        offset = len(str(data[: error.start], "utf-8"))
        msg = f"byte 0x{data[error.start]:02X} is not valid UTF-8; save the text as UTF-8"
        raise error_at(Fault(msg), str(data, "utf-8", "replace"), offset, first_line) from None


def check_unicode(text: str) -> None:
    if found := SURROGATE.search(text):
        raise Fault(
            f"the text holds the lone surrogate U+{ord(found[0]):04X}, which UTF-8 cannot carry",
            found[0],
        )


def escape_separators(text: str) -> str:
    """Escape LINE_SEPARATORS in text that holds them only inside quotes."""
    if not text.isascii():
        for separator in LINE_SEPARATORS:
            text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text
