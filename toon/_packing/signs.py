"""Telling packed text from plain text, which has the same grammar."""

from toon._errors import Fault
from toon._packing.marks import SWITCH, Mark, read_key_mark, read_mark
from toon._syntax import Fields, end_of_key, read_header, read_key


def looks_packed(line: str) -> bool:
    """Tell whether a line has a mark, where the packer would have put one."""
    text = line.strip(" \r").removeprefix("- ")
    if text.startswith(SWITCH):
        return True
    if (at := end_of_key(text)) < 0:
        return False
    try:
        if text[at] == "[":
            return any(mark in text for mark in "*?=") and _has_marks(read_header(text, at).fields)
        return read_key_mark(read_key(text[:at]))[1] and text.startswith((": [", ": {"), at)
    except Fault:
        return False


def _has_marks(fields: Fields) -> bool:
    return any(read_mark(name) != Mark(name) or _has_marks(group) for name, group in fields)
