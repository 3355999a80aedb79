"""The lines that another needs to be understood: a crash's stack, and the heading of a diff."""

import re

_FRAMES = 3  # Shown of a stack, which starts within as many lines of its crash.
_IS_FRAME = re.compile(
    r'(?:^|\t|  |: )at (?:\S+ ?\(|\S+:\d)|^\s*(?:File "|#\d+ +0x|--> |from \S+:\d)|^\t\S+\.go:\d'
).search
_IS_HEADING = re.compile(r"diff -|commit [0-9a-f]{7}").match
_HAS_HUNK = re.compile(r"@@ -\d").search


def is_in_a_stack(lines: list[str], index: int) -> bool:
    is_source = index > 0 and lines[index - 1].startswith('  File "') and lines[index][:1] == " "
    return is_source or bool(_IS_FRAME(lines[index], 0, 400))


def frames(lines: list[str], index: int) -> range:
    """Return the top of a crash's stack. Python prints that above the error, and others below."""
    for at in reversed(range(max(0, index - _FRAMES), index)):
        if lines[at].startswith('  File "') and lines[index - 1].startswith(" "):
            return range(at, index)
    for at in range(index + 1, min(len(lines), index + _FRAMES + 2)):
        if is_in_a_stack(lines, at):
            return range(index + 1, min(len(lines), at + _FRAMES))
    return range(0)


def headings(text: str, lines: list[str]) -> list[int]:
    """Return the lines at which the files of a diff start, and the commits of a git log."""
    if not _HAS_HUNK(text):
        return []
    own = [at for at, line in enumerate(lines) if _IS_HEADING(line)]
    return own or [
        at for at, line in enumerate(lines) if _names_a_file(line, lines[at + 1 : at + 2])
    ]


def _names_a_file(line: str, below: list[str]) -> bool:
    """An added line may start with two pluses of its own."""
    return line.startswith("+++ ") and any(map(_HAS_HUNK, below))
