"""Slips inside quoted strings: curly closing quotes, JSON's escapes in TOON, and backslashes."""

import json
import re
from collections.abc import Callable

from toon._json import QUOTED_SPAN

CURLY = "read a curly quote as the straight one that closes its string"

_TO_CURLY = r'((?:[^"“”\\]++|\\.|“[^"“”]*+”)*+)([“”])'
# Each is matched just inside an opening quote. A string that is closed as it should be is left be.
_CURLY_END_IN_JSON = (
    rf'(?!(?:[^"\\]++|\\.)*+"\s*+(?:[]}},:/#]|$)){_TO_CURLY}(?= *+(?:[]}}:\n]|, *+[-"“{{\[0-9\n]))'
)
CURLY_END = {
    '"': re.compile(_CURLY_END_IN_JSON).match,
    "'": re.compile(_CURLY_END_IN_JSON.translate(str.maketrans('"“”', "'‘’"))).match,
}
_CURLY_END_IN_TOON = rf'(?!(?:[^"\\]++|\\.)*+" *+(?:[]}}\[{{,:|\t]|$)){_TO_CURLY}(?=[,:|\t]|$)'
_STRINGS = re.compile(rf'"{_CURLY_END_IN_TOON}|{QUOTED_SPAN}').sub
# Before a letter, \b and \f are more likely LaTeX, which the decoder refuses.
_JSON_ESCAPES = re.compile(
    r"\\(?:(/|[bf](?![A-Za-z])|u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2})|.)"
).sub
_LATEX = (
    "n(?:abla|e|eg|eq|ewline|otin|ot|u)|r(?:angle|ceil|floor|ho|ight[a-z]*|m)"
    "|t(?:an|anh|au|ext[a-z]*|frac|herefore|heta|ilde|imes|o|op|riangle[a-z]*)"
)
_COMMAND_OR_PATH = rf"\\(?:[bf][A-Za-z]++|(?:{_LATEX})(?![A-Za-z]))|(?<=\b[A-Z]:)\\[bfnrt]\w++"
_ESCAPES = re.compile(rf"({_COMMAND_OR_PATH})|\\.").finditer


def check_backslashes(string: str, note: Callable[[str], None]) -> None:
    """In `\\times` or `C:\\temp` the escape is valid, but it may not be what was meant."""
    if word := next((found[1] for found in _ESCAPES(string) if found[1]), None):
        note(f"read {word[:2]} in {word[:20]} as a control character; a backslash is written \\\\")


def mend_strings(text: str, note: Callable[[str], None]) -> str:
    """Spell the quoted strings of a line as TOON does."""

    def escape(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        note("read JSON's escapes in a quoted string")
        character: str = json.loads(f'"{found[0]}"')
        return character if character > " " else f"\\u{ord(character):04x}"

    def string(found: re.Match[str]) -> str:
        if found.start() and text[found.start() - 1] not in " ,:|\t{":  # As in 5" nails.
            return found[0]
        if found[2]:
            note(CURLY)
        check_backslashes(found[0], note)
        return _JSON_ESCAPES(escape, f'"{found[1]}"' if found[2] else found[0])

    return _STRINGS(string, text)
