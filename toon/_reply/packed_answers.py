"""Noticing packed and dense marks. A plain name such as `done?` looks the same as a marked one."""

import re
from collections.abc import Iterator, Sequence

from toon._errors import ToonDecodeError
from toon._options import SIGN
from toon._packing import SIGILS, SWITCH, looks_marked, write_legend
from toon._reply.loose import LooseHeader
from toon._reply.transcript import ReplyLine
from toon._schema import Target
from toon._syntax import Fields, count_leaves, find_colon

_LEGEND = {*write_legend(("optional", "default", "json", "[", "escape"), "$").split("; ")}
_DENSE_LEGEND = {write_legend([mark], sigil) for mark in ("root", "shared") for sigil in SIGILS}
_JSON_FIELD = re.compile(r'(?:[^*].*)?\*"?: *+(?:\[.+\]|\{.+\})').fullmatch
_DEFINITION = re.compile(r"[$&%!+/][0-9]++\*?: ").match
_SHARED_FIELDS = re.compile(r'[^*:][^:]*(?<!\\)\*\*"?: *+["{$&%!+/]').match
# The columns that only dense text has: a + cell, a(b,c), a[:b], and groups or ? inside a[b].
_DENSE_COLUMN = re.compile(
    r"\+\*\?\Z|[^([]*+(?:(?<! )\(.*\)|\[(?::|.*?[,[]\+[],]|.*?[{?]).*)\*"
).match


class MarkWatch:
    """Marks are meant if a legend or the type says so, or if a cell makes use of one."""

    def __init__(self, target: Target | None, comments: Sequence[str], first: str) -> None:
        self.has_field = target.has_field if target else lambda name: False
        clauses = {clause for text in comments if text != SIGN for clause in text[2:].split("; ")}
        has_legend = bool(clauses & (_LEGEND | _DENSE_LEGEND))
        self.line: ReplyLine | None = None  # The first that may have a mark.
        self.columns: list[tuple[str, int]] = []  # Of the last header, those that may have one.
        self.are_meant = first.startswith(SWITCH) or SIGN in comments or has_legend
        self.is_declared = first.startswith("*: ") or (has_legend and clauses <= _LEGEND)
        self.may_be_dense = bool(clauses & _DENSE_LEGEND or _DEFINITION(first))
        self.has_default = False

    def see_row(self, text: str, header: LooseHeader) -> None:
        if self.columns and not self.are_meant:
            cells = header.cells(text[find_colon(text, 0) + 1 :] if header.keyed else text)
            for name, at in self.columns:
                cell = cells[at].strip(" ") if at < len(cells) else "?"
                self.are_meant |= "*" in name and cell.lstrip('"').startswith(("[", "{"))
                self.are_meant |= name[-1] != "*" and not cell

    def see(self, line: ReplyLine, text: str, header: LooseHeader | None) -> None:
        columns = _columns(header.read_fields() if header else ())
        self.columns = [(n, at) for n, at in columns if looks_marked(n) and not self.has_field(n)]
        key = header.key if header else text[: find_colon(text, 0)]
        is_sure = False
        self.may_be_dense |= text.startswith(SWITCH)
        if key.rstrip('"').endswith("*") and key != text:
            is_sure |= self.are_meant or bool(_JSON_FIELD(text))
            self.may_be_dense |= bool(_SHARED_FIELDS(text))
        for name, _ in self.columns:
            is_sure |= self.has_field(re.split(r"[*?=[]", name)[0])
            self.has_default |= "=" in name
            self.may_be_dense |= bool(_DENSE_COLUMN(name))
        self.line = self.line or (line if self.columns or is_sure or self.may_be_dense else None)
        self.are_meant |= is_sure

    @property
    def note(self) -> str:
        if self.are_meant:
            return "read the marks of packed text"
        is_doubtful = self.has_default or self.may_be_dense
        return "kept what may be packed or dense marks as text" if is_doubtful else ""

    def need_unpacking(self) -> bool:
        """Without its first line, dense text would read as packed text with other values."""
        if self.are_meant and self.may_be_dense and not self.is_declared:
            msg = f"this has dense marks, but no first line {SWITCH + '$'!r}; write plain TOON"
            raise ToonDecodeError(msg)
        return self.are_meant


def _columns(fields: Fields, at: int = 0) -> Iterator[tuple[str, int]]:
    for name, group in fields:
        yield name, at
        yield from _columns(group, at)
        at += count_leaves(group) or 1
