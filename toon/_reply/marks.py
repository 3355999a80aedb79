"""Noticing packed and dense marks. A plain name such as `done?` looks the same as a marked one."""

import re
from collections import Counter

from toon._api import loads
from toon._errors import ToonDecodeError
from toon._reply.loose import LooseHeader
from toon._reply.transcript import ReplyLine
from toon._schema import Target

_SWITCH, _SIGILS = "*: dense ", "$&%!+/"
_NAMES = re.compile(r'"[^"]*+"|[^{},|\t"]++').findall
_KEY = r'"?(?:[^\W\d]|[$@+-]\w)[\w $%@/.()-]*+'
_MAY_BE_MARKED = re.compile(rf'{_KEY}(?:[?*]++"?$|\*?=.)').match
# With these, a name is too odd to be a plain one.
_IS_MARKED = re.compile(rf"{_KEY}(?:(?<=\w\w)\*?=.|(?<=\))\*|[\[(,].*[])]\*)|\+\*\?").match
_JSON_FIELD = re.compile(rf'(?:{_KEY})?\*"?: *+(?:\[.+\]|\{{.+\}})$').match
# A table's shared fields, a root under the sigil, or the definition of a name.
_DENSE = re.compile(
    r'[^*:][^:]*(?<!\\)\*\*"?: *+["{$&%!+/]|[$&%!+/](?:[0-9]*+\*: |\[)|([$&%!+/][0-9]++): '
).match


class Marks:
    def __init__(self, target: Target | None) -> None:
        self.has_field = target.has_field if target else lambda name: False
        self.line: ReplyLine | None = None  # The first that may have a mark.
        self.are_meant = self.may_be_dense = False

    def see(self, line: ReplyLine, text: str, header: LooseHeader | None, is_row: bool) -> None:
        """A mark is meant if it changes a value, or if the type knows the name without it."""
        if is_row and header:
            cells = header.cells(text) if self.line and not self.are_meant else ()
            self.are_meant |= any(cell.lstrip(' "')[:1] in "[{" and cell != '""' for cell in cells)
            return
        names = [name.strip('"') for name in _NAMES(header.fields if header else "")]
        names = [n for n in names if (_MAY_BE_MARKED(n) or _IS_MARKED(n)) and not self.has_field(n)]
        is_sure = text.startswith(_SWITCH) or bool(_JSON_FIELD(text))
        is_sure |= any(_IS_MARKED(name) or self.has_field(name.rstrip("?*")) for name in names)
        self.line = self.line or (line if names or is_sure else None)
        self.are_meant |= is_sure
        self.may_be_dense |= text.startswith(_SWITCH) or bool(_DENSE(text))

    def need_unpacking(self, lines: list[str]) -> bool:
        """Without its first line, dense text would read as packed text with other values."""
        if self.are_meant and lines[0].startswith("*: "):
            return True
        text = "\n".join(lines)
        uses = Counter(re.findall("[$&%!+/][0-9]++", text) if self.may_be_dense else ())
        found = filter(None, map(_DENSE, lines if self.may_be_dense else ()))
        if any(uses[f[1]] != 1 for f in found) or (self.are_meant and _differs(text)):
            msg = f"this has dense marks, but no first line {_SWITCH + '$'!r}; write plain TOON"
            raise ToonDecodeError(msg)
        return self.are_meant


def _differs(text: str) -> bool:
    sigil = min(_SIGILS, key=lambda sigil: len(re.findall(re.escape(sigil) + "[0-9]", text)))
    try:
        return bool(loads(f"{_SWITCH}{sigil}\n{text}", unpack=True) != loads(text, unpack=True))
    except ToonDecodeError:
        return False
