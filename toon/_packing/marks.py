"""The marks on keys and field names, and JSON in a cell: written and read side by side."""

import re
from typing import Any, Literal, NamedTuple, TypeAlias

from toon._errors import Fault, excerpt
from toon._json import write_json
from toon._numbers import NUMBER
from toon._options import MAX_DEPTH, TOO_DEEP
from toon._syntax import LITERALS, quote

ROOT_MARK = "*:"
JSON_STARTS = ("[", "{", '"')

# Dense text only.
SWITCH = "*: dense "  # A sigil follows. Plain packed text has JSON here.
SIGILS = "$&%!+/"
SHARED_MARK = "**"
ABSENT = "?"  # In a row inside a cell, this string stands for an empty cell.
HOLE = re.compile(r"<([^<>]*+)>")

# What a field holds beyond one value: a group of columns; or, in its one JSON cell, an array
# of rows, one row, or an object of rows. Each is named by the bracket that opens its columns.
Opener: TypeAlias = Literal["", "{", "[", "(", "[:"]
_CLOSERS = {"{": "}", "[": "]", "(": ")", "[:": "]"}

_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
_SPECIAL_IN_KEY = re.compile(r"[\\*]")
# By whether the text is dense.
_SPECIAL = [re.compile(r"[\\*?=\[\],]"), re.compile(r"[\\*?=\[\],(){}]|\A:|\A\+\Z")]
_NAME = [re.compile(rf"(?s)(?:[^\\*?=\[\],{more}]++|\\.)*").match for more in ("", "(){}")]
_OPENER = [re.compile(r"\[").match, re.compile(r"\[:?|[({]").match]
_MARKS = re.compile(r"(\*?)(?:(\?)(\*?)|=(.*))?", re.DOTALL).fullmatch


class Mark(NamedTuple):
    """What a field name says about its cells."""

    key: str
    is_json: bool = False
    shape: Opener = ""
    inner: tuple["Mark", ...] = ()  # The columns of the shape.
    optional: bool = False  # An empty cell is a missing key.
    default: str | None = None  # An empty cell is this value, as `write_default` spells it.
    is_rest: bool = False  # The cell holds more fields of the record, by name.
    width: int = 1  # The cells under a group in a header.

    @property
    def may_be_empty(self) -> bool:
        return self.optional or self.default is not None


REST = Mark("+", is_json=True, optional=True, is_rest=True)


def free_sigil(data: Any, as_json: str) -> str:
    """Return a sigil that starts no string or key as a name would, and so needs no escape."""
    for sigil in SIGILS:
        is_key = type(data) is dict and sigil in data
        # A pattern that starts with the rare character is many times quicker to search for.
        if not is_key and not (sigil in as_json and re.search(rf'\{sigil}(?<=".)[0-9]', as_json)):
            return sigil
    return ""


def write_key_mark(key: str, stars: str = "") -> str:
    if key.isidentifier() or not (stars or key.endswith("*")):
        return key + stars
    return _SPECIAL_IN_KEY.sub(r"\\\g<0>", key) + stars


def read_key_mark(name: str) -> tuple[str, bool]:
    """Return an object's key, and whether its value is JSON."""
    if not name.endswith("*"):
        return name, False
    is_json = not _follows_backslash(name, len(name) - 1)
    key = name[:-1] if is_json else name
    return _ESCAPED.sub(r"\1", key) if "\\" in key else key, is_json


def read_shared_mark(name: str) -> str | None:
    """Return the key of the table whose shared fields this is, if it is that."""
    is_shared = name.endswith(SHARED_MARK) and not _follows_backslash(name, len(name) - 2)
    return read_key_mark(name[:-1])[0] if is_shared else None


def _follows_backslash(name: str, at: int) -> bool:
    return (at - len(name[:at].rstrip("\\"))) % 2 == 1


def write_mark(mark: Mark, dense: bool) -> str:
    """Write a name for a header. A group's columns are the header's own business."""
    marks = _write_shape(mark, dense) if mark.is_json else ""
    marks += "*" * mark.is_json + "?" * mark.optional
    if mark.default is not None:
        marks += "=" + mark.default
    return _escape(mark, dense) + marks if marks or looks_marked(mark.key) else mark.key


def read_mark(name: str, dense: bool = False) -> Mark:
    if not looks_marked(name):
        return Mark(name)
    mark, at = _read_column(name, 0, 1, dense)
    marks = _MARKS(name, at)
    if not marks or (marks[1] and marks[3]) or mark.shape == "{":
        raise _bad_mark(name)
    mark = mark._replace(
        is_json=bool(marks[1] or marks[3]), optional=bool(marks[2]), default=marks[4]
    )
    if (mark.shape and not mark.is_json) or (mark.is_rest and mark != REST):
        raise _bad_mark(name)
    return mark


def looks_marked(name: str) -> bool:
    return name.endswith(("?", "*")) or "=" in name


def is_escaped(mark: Mark, dense: bool, in_cell: bool) -> bool:
    return _escape(mark, dense) != mark.key and (in_cell or write_mark(mark, dense) != mark.key)


def _escape(mark: Mark, dense: bool) -> str:
    if mark.key.isidentifier() or mark.is_rest:  # Quicker than any pattern.
        return mark.key
    return _SPECIAL[dense].sub(r"\\\g<0>", mark.key)


def _write_shape(mark: Mark, dense: bool) -> str:
    names = [
        _escape(each, dense)
        + _write_shape(each, dense)
        + "?" * (each.optional and not each.is_rest)
        for each in mark.inner
    ]
    return f"{mark.shape}{','.join(names)}{_CLOSERS[mark.shape]}" if mark.shape else ""


def _read_column(name: str, at: int, level: int, dense: bool) -> tuple[Mark, int]:
    if level > MAX_DEPTH:
        raise Fault(TOO_DEEP)
    found = _NAME[dense](name, at)
    assert found  # The pattern also matches nothing at all.
    if dense and found[0] == REST.key:
        return REST, found.end()
    key, at = _ESCAPED.sub(r"\1", found[0]), found.end()
    if not (opener := _OPENER[dense](name, at)):
        return Mark(key), at
    shape: Any = opener[0]
    inner: list[Mark] = []
    at = opener.end() - 1
    while not inner or name.startswith(",", at):
        mark, at = _read_column(name, at + 1, level + 1, dense)
        if dense and name.startswith("?", at) and mark.shape != "{" and not mark.is_rest:
            mark, at = mark._replace(optional=True), at + 1
        if mark.shape == "{" and REST in mark.inner:
            raise _bad_mark(name)
        inner.append(mark)
    keys = {(mark.key, mark.is_rest) for mark in inner}
    if not name.startswith(_CLOSERS[shape], at) or len(keys) < len(inner):
        raise _bad_mark(name)
    return Mark(key, shape != "{", shape, tuple(inner)), at + 1


def _bad_mark(name: str) -> Fault:
    return Fault(
        f"cannot read the marks on the field {excerpt(name)}; expected a name such as"
        " a?, a=1, a* or a[b,c]*",
        name,
    )


def write_default(value: Any) -> str:
    """Spell a scalar, [] or {} as JSON, less the quotes where that is unambiguous."""
    if type(value) is str and value and not is_json_default(value):
        return value
    return write_json(value, one_line=True)


def is_json_default(text: str) -> bool:
    return text.startswith(JSON_STARTS) or text in LITERALS or bool(NUMBER.fullmatch(text))


def write_json_cell(value: Any, delimiter: str) -> str:
    if type(value) is str:
        # Quotes already make a string JSON, unless its own text would be taken for JSON.
        return quote(write_json(value, one_line=True) if value.startswith(JSON_STARTS) else value)
    text = write_json(value, one_line=True)
    return quote(text) if delimiter == "," and "," in text else text
