"""Noticing packed and dense marks. A plain name such as `done?` looks the same as a marked one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from toon._api import loads
from toon._errors import ToonDecodeError
from toon._packing import SIGILS, SWITCH, looks_marked, write_legend
from toon._reply.loose import LooseHeader
from toon._reply.transcript import ReplyLine
from toon._schema import Target
from toon._syntax import Fields, count_leaves, find_colon

_LEGEND = {*write_legend(("optional", "default", "json", "[", "escape"), "$").split("; ")}
# With these, a name is too odd to be a plain one.
_IS_MARKED = re.compile(r"\A[\w .-]*\w\w=.|\*[?=]|[])]\*").search
_JSON_FIELD = re.compile(r'(?:[^*].*)?\*"?: *+(?:\[.+\]|\{.+\})').fullmatch
# A table's shared fields, a root under the sigil, or the definition of a name.
_DENSE = re.compile(
    r'[^*:][^:]*(?<!\\)\*\*"?: *+["{$&%!+/]|[$&%!+/](?:[0-9]*+\*: |\[)|([$&%!+/][0-9]++): '
).match


class MarkWatch:
    def __init__(self, target: Target | None, comments: Sequence[str]) -> None:
        self.has_field = target.has_field if target else lambda name: False
        clauses = {clause for comment in comments for clause in comment.split("; ")}
        self.line: ReplyLine | None = None  # The first that may have a mark.
        self.columns: list[tuple[str, int]] = []  # Of the last header, those that may have one.
        self.are_meant, self.may_be_dense = bool(clauses & _LEGEND), False
        self.is_only_packed = self.are_meant and clauses <= _LEGEND

    def see_row(self, text: str, header: LooseHeader) -> None:
        """A mark is meant if it changes a value."""
        if self.columns and not self.are_meant:
            cells = header.cells(text[find_colon(text, 0) + 1 :] if header.keyed else text)
            for name, at in self.columns:
                cell = cells[at].strip(" ") if at < len(cells) else "?"
                is_json = cell.lstrip('"').startswith(("[", "{"))
                self.are_meant |= is_json if name[-1] == "*" else not cell

    def see(self, line: ReplyLine, text: str, header: LooseHeader | None) -> None:
        """It is also meant if it is odd, or if the type knows the name without it."""
        columns = _columns(header.read_fields() if header else ())
        self.columns = [(n, at) for n, at in columns if looks_marked(n) and not self.has_field(n)]
        key = header.key if header else text[: find_colon(text, 0)]
        is_sure = text.startswith(SWITCH)
        if key.rstrip('"').endswith("*") and key != text:
            is_sure |= self.are_meant or bool(_JSON_FIELD(text))
        is_sure |= any(_IS_MARKED(n) or self.has_field(n.rstrip("?*")) for n, _ in self.columns)
        self.line = self.line or (line if self.columns or is_sure else None)
        self.are_meant |= is_sure
        self.may_be_dense |= text.startswith(SWITCH) or bool(_DENSE(text))

    def need_unpacking(self, lines: list[str]) -> bool:
        """Without its first line, dense text would read as packed text with other values."""
        if self.is_only_packed or (self.are_meant and lines[0].startswith("*: ")):
            return True
        text = "\n".join(lines)
        uses = Counter(re.findall("[$&%!+/][0-9]++", text) if self.may_be_dense else ())
        found = filter(None, map(_DENSE, lines if self.may_be_dense else ()))
        if any(uses[f[1]] != 1 for f in found) or (self.are_meant and _differs(text)):
            msg = f"this has dense marks, but no first line {SWITCH + '$'!r}; write plain TOON"
            raise ToonDecodeError(msg)
        return self.are_meant


def _columns(fields: Fields, at: int = 0) -> Iterator[tuple[str, int]]:
    for name, group in fields:
        yield name, at
        yield from _columns(group, at)
        at += count_leaves(group) or 1


def _differs(text: str) -> bool:
    text = re.sub(r" \(([^()\n]*+)\)", r" \1", text)  # As in `price ($)`, these are no mark.
    sigil = min(SIGILS, key=lambda sigil: len(re.findall(re.escape(sigil) + "[0-9]", text)))
    try:
        return bool(loads(f"{SWITCH}{sigil}\n{text}", unpack=True) != loads(text, unpack=True))
    except ToonDecodeError:
        return False
