"""What JSON forbids and people write. Each mend keeps every character in its place."""

import re
from collections.abc import Iterable, Iterator

from toon._json import QUOTED_SPAN

_STRING_OR_COMMENT = re.compile(
    r'(")[^"\\]*+(?:\\.?[^"\\]*+)*+("|)|(//|#)[^\r\n]*+()|(/\*)(?:[^*]++|\*(?!/))*+(\*/|)'
)
_STRING_OR_COMMA = re.compile(rf"{QUOTED_SPAN}|[\[{{,:]\s*+,|(,)(?=\s*+[\]}}])")
_MAY_TRAIL = re.compile(r",\s*+[\]}]").search
_ESCAPE = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))", re.IGNORECASE)
_NOT_A_BREAK = re.compile(r"[^\r\n]")


def without_comments(pieces: Iterable[str]) -> Iterator[str]:
    """Turn comments into spaces. No piece may end within an escape or a comment's marker."""
    opener = ""  # Of the string or comment that the last piece ended in.
    for piece in pieces:
        text, skip, opener = opener + piece, len(opener), ""
        parts: list[str] = []
        at = 0
        for found in _STRING_OR_COMMENT.finditer(text):
            last = found.lastindex or 0
            if not found[last] and found.end() == len(text):
                opener = found[last - 1]
            if not found[1]:
                parts += text[at : found.start()], _NOT_A_BREAK.sub(" ", found[0])
                at = found.end()
        yield "".join([*parts, text[at:]])[skip:]
    if opener == "/*":
        yield opener  # It may have swallowed data, so it must be an error.


def without_trailing_commas(text: str) -> str:
    if not _MAY_TRAIL(text):
        return text
    return _STRING_OR_COMMA.sub(lambda found: " " if found[1] else found[0], text)


def without_half_pairs(text: str) -> tuple[str, int | None]:
    """Put U+FFFD for each escape of a lone surrogate. Also return where the first one was."""
    first = next((found.start() for found in _ESCAPE.finditer(text) if found[1]), None)
    if first is not None:
        text = _ESCAPE.sub(lambda found: r"\ufffd" if found[1] else found[0], text)
    return text, first
