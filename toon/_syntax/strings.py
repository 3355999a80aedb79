"""Quoted strings, and scanning for syntax that is outside them."""

import json
import re
from collections.abc import Callable

from toon._errors import Fault, excerpt
from toon._json import QUOTED_SPAN
from toon._unicode import escape_separators

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}  # Backslash first.
_CONTROL = re.compile(r"[\x00-\x1f]")
_NEEDS_ESCAPE = re.compile(r'[\x00-\x1f"\\]').search
_BAD_ESCAPE = re.compile(r"\\(?![nrt]|u(?![dD][89a-fA-F])[0-9a-fA-F]{4})").search
_unescape = json.JSONDecoder(strict=False).raw_decode  # TOON's escapes are a subset of JSON's.


def quote(text: str, canonical: bool = False) -> str:
    if _NEEDS_ESCAPE(text):
        # Not str.translate: it grows its result bit by bit, which is quadratic on some allocators.
        for character, escape in _ESCAPES.items():
            text = text.replace(character, escape)
        text = _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    return f'"{text if canonical else escape_separators(text)}"'


def unquote(token: str) -> str:
    """Read a token that starts with a quote."""
    escaped = "\\" in token
    if not escaped and token[-1] == '"' and token.count('"') == 2:
        return token[1:-1]
    masked = token.replace("\\\\", "__").replace('\\"', "__") if escaped else token
    end = masked.find('"', 1)
    if end < 0:
        raise Fault(f"the quote that opens {excerpt(token)} is never closed", token)
    if end != len(token) - 1:
        raise Fault(
            f"found {excerpt(token[end + 1 :])} after a closing quote; quote the whole value"
            ' and write inner quotes as \\"',
            token,
            end + 1,
        )
    if bad := _BAD_ESCAPE(masked):
        at = bad.start()
        found = token[at : min(at + (6 if token[at + 1] == "u" else 2), end)]
        raise Fault(
            f'{found} is not a valid escape; use \\\\, \\", \\n, \\r, \\t, or \\u with four hex'
            " digits that are not a surrogate",
            token,
            at,
        )
    text: str = _unescape(token)[0]
    return text


def _up_to(characters: str) -> str:
    return f'(?:[^"{re.escape(characters)}]++|{QUOTED_SPAN})*+'


def unquoted_finder(characters: str) -> Callable[[str, int], int]:
    """Make a function that finds the next of `characters` outside quotes, or the text's end."""
    match = re.compile(_up_to(characters)).match

    def find(text: str, start: int) -> int:
        found = match(text, start)
        assert found  # The pattern also matches nothing at all.
        return found.end()

    return find


find_colon = unquoted_finder(":")
_CELLS = {d: re.compile(f"{re.escape(d)}({_up_to(d)})").findall for d in ",\t|"}


def split_cells(text: str, delimiter: str) -> list[str]:
    """Split at each delimiter outside quotes. The cells keep their spaces."""
    if '"' in text and ("\\" in text or delimiter in "".join(text.split('"')[1::2])):
        return _CELLS[delimiter](delimiter + text)
    return text.split(delimiter)
