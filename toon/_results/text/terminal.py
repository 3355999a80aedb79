"""A text as a terminal would leave it, and as a page may hold it."""

import re

from toon._results.text.binary import without_base64

_CODES = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\a\x1b\n]*+(?:\a|\x1b\\)|\(B|[78])")
_CONTROLS = re.compile("[\0-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")


def visible(text: str) -> str:
    """Leave out colour codes, base64 and what a later line overwrites. Lines end in LF."""
    text = _CODES.sub("", text.replace("\r\n", "\n").replace(line_end_of(text), "\n"))
    if "\r" in text:
        text = "\n".join(map(_last_written, text.split("\n")))
    return without_base64(text)


def line_end_of(text: str) -> str:
    """A lone CR ends lines only in a text that has no LF between its lines."""
    return "\r" if text.find("\n", 0, -1) < 0 and text.find("\r", 0, -2) >= 0 else "\n"


def _last_written(line: str) -> str:
    return line[line.rstrip().rfind("\r") + 1 :].partition("\r")[0]


def on_one_line(line: str) -> str:
    """Escape whatever a reader might be shown as the start of another line."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], line)
