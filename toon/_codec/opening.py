"""What the top of a text says that it is: plain TOON, TOON with marks, or JSON."""

import re
from collections.abc import Iterable

from toon._errors import Cure, Fault
from toon._options import SIGN
from toon._unicode import BOM

# A bracket that opens no header, up to a quote. Encoders quote any key or string with a quote.
_JSON_START = re.compile(r'[\[{](?:[^":\]]++|\](?!\{))*+(?:(")|(?<=[\[{,])\Z)').match


def is_signed(lines: Iterable[str]) -> bool:
    """Tell whether the sign is among the comments above the data, and refuse JSON."""
    has_sign = False
    json_above = None  # A line that JSON would continue. Alone, it is a string.
    for number, source in enumerate(lines, 1):
        line = (source.removeprefix(BOM) if number == 1 else source).removesuffix("\r").rstrip(" ")
        text = line.lstrip(" ")
        if text.startswith("#") or not text.strip("\t "):
            has_sign |= line == SIGN and not json_above
            continue
        if json_above:
            raise json_above
        if not (start := _JSON_START(text)):
            break
        fault = Fault("this looks like JSON, not TOON", cure=Cure.READ_JSON)
        json_above = fault.on_line(number, line)
        if start[1]:
            raise json_above
    return has_sign
