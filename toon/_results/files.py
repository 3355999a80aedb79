"""Whether a call looks like the reading of a file, which an agent must see as it is on disk.

In doubt it does, since that costs only tokens.
"""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_READS = {"cat", "file", "files", "readfile", "blob", "contents", "editor"}
_READS_IF_ALONE = {"read", "view", "open"}  # Not so read_graph.
_LISTS = {"list", "ls", "tree", "dir", "directory", "search", "glob", "info"}
_PLACES = {"path", "paths", "file", "files", "filename", "filenames", "filepath", "uri"}
_LIKE_A_PATH = re.compile(r"\.{0,2}/|~/|[A-Za-z]:\\|file:").match
_NAMES_A_FILE = re.compile(
    r"(?i)\.(?:\w{0,4}json\w?|ipynb|csv|tsv|md|lock|har|tfstate|webmanifest|[a-z]{3,12}rc)\b"
    r"|(?:^|[;&] *+)(?:cat|head|tail|sed|type|get-content|git show)(?: |$)"
).search


def reads_a_file(tool: str, arguments: Any) -> bool:
    words, strings = _words(tool), [*_strings(arguments, "")]
    if any(_NAMES_A_FILE(text) for _, text in strings):
        return True
    has_place = any(_words(key) & _PLACES or _LIKE_A_PATH(text) for key, text in strings)
    return not words & _LISTS and bool(
        has_place or words & _READS or tool.lower() in _READS_IF_ALONE
    )


def _words(name: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(name)}


def _strings(value: Any, key: str, levels: int = 4) -> Iterator[tuple[str, str]]:
    if isinstance(value, str | PurePath):
        yield key, str(value)
    elif levels and isinstance(value, dict | list | tuple):
        for name, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _strings(member, name if type(name) is str else key, levels - 1)
