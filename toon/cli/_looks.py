"""What an input looks like. The grammar and the packer load only when a quick look cannot tell."""

import re
from typing import TYPE_CHECKING

from toon._errors import Fault

if TYPE_CHECKING:
    from toon._syntax import Header

_MARKED_KEY = re.compile(r'\*[" ]*+: (?:[\[{]|dense )').search
_MARKED_FIELD = re.compile(r"\]\{(?:[^\n*?=\]]++|\](?!\{))*+[*?=]").search


def may_be_packed(text: str) -> bool:
    """False is certain. Only `looks_packed` can tell a mark from the same signs in a string."""
    return bool(("*" in text and _MARKED_KEY(text)) or ("{" in text and _MARKED_FIELD(text)))


def looks_packed(line: str) -> bool:
    if not may_be_packed(line):
        return False
    from toon import _packing

    return _packing.looks_packed(line)


def looks_like_toon(line: str) -> bool:
    from toon._syntax import end_of_key

    at = end_of_key(line)
    if at > 0 and (line[0].isalpha() or line[0] == "_"):
        return line[at : at + 2] in (":", ": ") or bool(_header(line))
    return at >= 0 and (looks_packed(line) or (at == 0 and bool(_header(line))))


def opens_root_array(line: str) -> bool:
    header = _header(line)
    return header is not None and header.key is None and not header.keyed


def _header(line: str) -> "Header | None":
    from toon._syntax import end_of_key, read_header

    at = end_of_key(line)
    try:
        return read_header(line.rstrip(" \r"), at, False) if at >= 0 else None
    except Fault:
        return None
