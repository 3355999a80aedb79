"""What a plan leaves of a value. Each cut has a mark, so a value that looks empty is empty."""

import re
from bisect import bisect
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from itertools import islice
from typing import Any, TypeAlias

from toon._json import write_json
from toon._paths import EVERY, Steps
from toon._prompt.select import ARRAYS, UNREAD, Run

MARK = "…"
Tree: TypeAlias = dict[Any, "Tree"]  # The keys that are shown. An empty one stands for all.

_CHARACTERS = 10  # That a text keeps for each element that an array does.
_WORD = 120  # Likewise for a text that is shown whole or not at all.
_NOTHING: Any = object()
_NAMES_A_THING = re.compile(
    r"(?i)(?:(?:id|name|path|file|ur[il]|href|cursor|token)s?|\Acontinue|\Anext)\Z"
).search
_CUT_TEXT = re.compile(r"(?s).*…\+([0-9]+)").fullmatch


class Cutter:
    """An array keeps `cap` elements, but for those whose ids are in `uncut`.

    JSON has no notes, so there an object that loses keys is marked too. `runs` has the data that
    takes the place of each run in an envelope.
    """

    def __init__(
        self,
        cap: int,
        find: str,
        marks_keys: bool,
        uncut: Collection[int] = (),
        runs: Mapping[Run, Any] | None = None,
    ) -> None:
        self.cap, self.find, self.marks_keys, self.uncut = cap, find, marks_keys, uncut
        self.runs = runs or {}
        self.has_cut = False

    def record(self, value: Any, tree: Tree) -> Any:
        shown = self.cut(value, tree, "", 0)
        self.has_cut |= shown is _NOTHING
        return MARK if shown is _NOTHING else shown

    def cut(self, value: Any, tree: Tree, key: str, depth: int) -> Any:
        kind = type(value)
        if kind is str:
            return value if len(value) <= _CHARACTERS * self.cap else self.text(value, key)
        if kind is Run:
            return self.runs.get(value, _NOTHING)
        if kind is not dict and kind not in ARRAYS:
            is_huge = (kind is int and value.bit_length() > 256) or kind is Decimal
            kept = max(80, _CHARACTERS * self.cap)
            if not (is_huge and len(digits := write_json(value)) > kept + _CHARACTERS):
                return value
            self.has_cut = True
            return with_mark(digits[:kept], len(digits) - kept)
        is_uncut = id(value) in self.uncut
        if not value:
            return value
        if depth > 2 * self.cap and not (tree or is_uncut):  # A tree gets a depth.
            self.has_cut = True
            return MARK
        depth = 0 if tree else depth + 1
        if kind is dict and tree and EVERY not in tree:
            members = {
                k: self.cut(value[k], below, k, depth) for k, below in tree.items() if k in value
            }
            return self.object(members, len(value))
        most = len(value) if is_uncut else self.cap if tree or kind is not dict else 4 * self.cap
        below, more = tree.get(EVERY, {}), len(value) - most
        self.has_cut |= more > 0
        if kind is dict:
            members = {k: self.cut(v, below, k, depth) for k, v in islice(value.items(), most)}
            return self.object(members, len(value), is_capped=more > 0)
        items = [self.cut(item, below, key, depth) for item in value[:most]]
        if all(item is _NOTHING for item in items):
            return _NOTHING
        rest = [UNREAD if value[-1] is UNREAD else f"{MARK} {more} more"] if more > 0 else []
        return [MARK if item is _NOTHING else item for item in items] + rest

    def object(self, members: dict[str, Any], total: int, is_capped: bool = False) -> Any:
        shown = {key: item for key, item in members.items() if item is not _NOTHING}
        if not shown:
            return _NOTHING
        if len(shown) < total and (self.marks_keys or is_capped):
            return with_mark(shown, total - len(shown))
        return shown

    def text(self, text: str, key: str) -> str:
        """Half an id, a name, a path or a cursor is of no use."""
        kept = _CHARACTERS * self.cap
        is_a_word = len(text) <= 5 * _WORD and text.isascii() and " " not in text
        if "\n" not in text and (is_a_word or (_NAMES_A_THING(key) and len(text) <= 40 * _WORD)):
            kept = len(text) if len(text) <= _WORD * self.cap else 0
        if len(text) <= kept + _CHARACTERS:  # The mark would take as much room.
            return text
        self.has_cut = True
        start = _excerpt_start(text, kept, self.find)
        lead = MARK if start else ""
        return f"{lead}{text[start : start + kept]}{MARK}+{len(text) - start - kept}"


def with_mark(shown: Any, missing: int | None) -> Any:
    """Return the start of a text, an array or a map, with a mark for the rest."""
    more = "more" if missing is None else f"{missing} more"
    if type(shown) is str:
        return f"{shown}{MARK}+{missing}"
    if type(shown) is not dict:
        return [*shown, f"{MARK} {more}"]
    key = MARK
    while key in shown:
        key += MARK
    return shown | {key: more}


def _excerpt_start(text: str, kept: int, find: str) -> int:
    """Return where `kept` characters must start to show the text that was searched for."""
    found = (folded := text.casefold()).find(find.casefold()) if find and kept else -1
    if found > 0 and len(folded) != len(text):
        found = bisect(range(len(text)), found, key=lambda at: len(text[: at + 1].casefold()))
    if found < 0 or found + len(find) <= kept * 2 // 3:
        return 0
    return max(0, min(found - max(0, kept - len(find)) // 3, len(text) - kept))


def cuts_in(shown: Any, true: Any, steps: Steps) -> Iterator[tuple[Steps, int, int | None]]:
    """Yield each value that is shown in part, with how much of its start is, and its length."""
    if shown is true or type(true) is Run:
        return
    if type(true) is dict:
        kept = [key for key in true if type(shown) is dict and key in shown]
        for key in kept:
            yield from cuts_in(shown[key], true[key], (*steps, key))
        if any(key not in kept and type(true[key]) is not Run for key in true):
            yield steps, 0, len(true)
    elif type(true) in ARRAYS:
        pairs = [*zip(shown, true, strict=False)] if type(shown) in ARRAYS else []
        if pairs and (
            len(shown) != len(true) or true[-1] is UNREAD or shown[-1] == f"{MARK} 1 more"
        ):
            pairs.pop()
        for at, pair in enumerate(pairs):
            yield from cuts_in(*pair, (*steps, at))
        if len(pairs) < len(true):
            yield steps, len(pairs), None if true[-1] is UNREAD else len(true)
    elif shown != true and (found := _CUT_TEXT(shown)):
        length = len(true if type(true) is str else write_json(true))
        yield steps, length - int(found[1]), length
