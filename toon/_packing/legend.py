"""What stands above text with marks: a comment that explains just those marks, and the sign."""

from collections.abc import Collection, Sequence
from typing import Any

from toon._codec import write_comment, write_document
from toon._options import SIGN, WriteOptions

# Each line is made of the clauses whose marks are in use.
_LINES = [
    {
        "switch": "*: dense is not data",
        "root": "the whole value is under $",
        "name": "$1 etc. name a value or prefix defined below",
    },
    {
        "shared": "k**: what every record of k also has",
        "shared by a part": "k**: what the records of k shown here also have (others may differ)",
        "hole": "<f> is the record's f",
        "rest": "a + cell adds or overrides fields",
    },
    {
        "optional": "empty under a? = absent",
        "absent": '"?" or a short row = no such key',
        "default": "empty under a=x = x",
        "json": "a* is JSON",
        "bare": "a: alone is {}",
        "[": "a[b,c] is a list of [b,c] records",
        "(": "a(b,c) is one [b,c] record",
        "[:": "a[:b,c] maps keys to [b,c] records",
        "escape": "\\ in a key escapes the next character",
    },
]
_SPELL_OUT = "Use values spelled out in full."


def write_signed(data: Any, options: WriteOptions, legend: str = "") -> str:
    """Return the text of data with marks. Here alone does a text get its sign."""
    comment = options.with_comments([legend] if legend else []).comment
    above = [SIGN] if comment is None else [write_comment(comment), SIGN]
    if options.spaced:
        above.append("")
    return "\n".join([*above, write_document(data, options._replace(comment=None))])


def write_legend(used: Collection[str], sigil: str, is_part: bool = False) -> str:
    if sigil:
        used = {*used, "switch"}
    if is_part:
        used = {"shared by a part" if mark == "shared" else mark for mark in used}
    lines = ["; ".join(text for mark, text in line.items() if mark in used) for line in _LINES]
    if "name" in used or "hole" in used:
        lines.append(_SPELL_OUT)
    return "\n".join(filter(None, lines)).replace("$", sigil)


def write_small_legend(keys: Sequence[str], sigil: str) -> str:
    """A small model does better with a sentence about the first of the keys that share fields."""
    key = keys[0] if keys[0].isidentifier() or keys[0] == sigil else "k"
    root = f"{sigil} is the root array. " if key == sigil else ""
    more = " Likewise for other ** keys." if len(set(keys)) > 1 else ""
    return f"{root}Every record of {key} also has all the fields in {key}**.{more}"
