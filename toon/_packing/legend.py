"""The comment that explains the marks that a text uses, and no others."""

from collections.abc import Collection

# Each line is made of the clauses whose marks are in use.
_LINES = [
    {
        "name": "$1 etc. name a value or prefix defined below",
        "root": "$ is the root",
    },
    {
        "shared": "k**: what every record of k also has",
        "shared by a part": "k**: what the records of k shown here also have (others may differ)",
        "hole": "<f> is the record's f",
        "rest": "a + cell adds or overrides fields",
    },
    {
        "optional": "empty under a? = absent",
        "absent": '"?" or a short row = absent',
        "default": "empty under a=x = x",
        "json": "a* is JSON",
        "[": "a[b,c] is a list of [b,c] records",
        "(": "a(b,c) is one [b,c] record",
        "[:": "a[:b,c] maps keys to [b,c] records",
        "escape": "\\ in a key escapes the next character",
    },
]
_SPELL_OUT = "Spell a value out in full before using it."


def write_legend(used: Collection[str], sigil: str, is_part: bool = False) -> str:
    if is_part:
        used = {"shared by a part" if mark == "shared" else mark for mark in used}
    lines = ["; ".join(text for mark, text in line.items() if mark in used) for line in _LINES]
    if "name" in used or "hole" in used:
        lines.append(_SPELL_OUT)
    return "\n".join(filter(None, lines)).replace("$", sigil)


def write_small_legend(used: Collection[str], sigil: str, is_part: bool = False) -> str:
    records = "record of k shown here (others may differ)" if is_part else "record of k"
    root = f"{sigil} is the whole array. " * ("root" in used)
    return f"{root}Each {records} also has the fields in k**, unless it gives its own value."
