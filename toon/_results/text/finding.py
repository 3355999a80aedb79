"""The lines that have a text, and the part of a long line that is worth showing."""

import re
from collections.abc import Sequence

from toon._results.room import ends_of

_LONG_ID = re.compile(r"(?<![^\s\[=])(?=(?:[A-Za-z_.:-]*+\d){5})[\w.:-]{16,}+(?!/)", re.ASCII)


def lines_with(lines: list[str], find: str) -> tuple[list[int], re.Pattern[str]]:
    """If no line has the text as it stands, a|b finds either. Letter case does not matter."""
    pattern = re.compile(re.escape(folded := find.casefold()))
    hits = [at for at, line in enumerate(lines) if folded in line.casefold()]
    if not hits and "|" in find and (texts := re.findall(r"[^|\\ ](?:[^|]*[^|\\ ])?", folded)):
        pattern = re.compile("|".join(map(re.escape, texts)))
        hits = [at for at, line in enumerate(lines) if pattern.search(line.casefold())]
    return hits, pattern


def parts_with(pattern: re.Pattern[str], line: str, width: int) -> list[str]:
    """Return enough parts of a line for each match to be seen."""
    if len(line) <= width:
        return [line]
    parts, end, folded = [], 0, line.casefold()
    places: Sequence[int] = range(len(line))
    if len(folded) > len(line):  # As when ß becomes ss.
        places = [at for at, char in enumerate(line) for _ in char.casefold()]
    for match in pattern.finditer(folded):
        if places[match.end() - 1] >= end:
            end = (first := max(0, places[match.start()] - width // 3)) + width
            before = f"…+{first}…" if first else ""
            after = f"…+{len(line) - end}…" if end < len(line) else ""
            parts.append(before + line[first:end] + after)
    return parts


def narrowed(line: str, width: int, pattern: re.Pattern[str] | None = None) -> str:
    """Long ids give way first, since a message often stands behind several of them."""
    narrow = _LONG_ID.sub("…", line) if width < len(line) < 4 * width else line
    narrow = narrow if len(narrow) <= width else ends_of(line, width)
    if pattern and not pattern.search(narrow.casefold()):
        return parts_with(pattern, line, width)[0]
    return narrow
