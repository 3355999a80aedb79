"""The marks on keys and field names, and JSON in a cell: written and read side by side."""

import json
import re
from typing import Any, NamedTuple, TypeAlias

from toon._errors import Fault, excerpt
from toon._options import MAX_DEPTH, TOO_DEEP
from toon._syntax import LITERALS, NUMBER, Fields, quote, write_json

ROOT_MARK = "*:"
JSON_STARTS = ("[", "{", '"')

_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
_SPECIAL_IN_KEY = re.compile(r"[\\*]")
_SPECIAL_IN_FIELD = re.compile(r"[\\*?=\[\],]")
_NAME = re.compile(r"(?:[^\\*?=\[\],]++|\\.)*", re.DOTALL).match
_MARKS = re.compile(r"(\*?)(?:(\?)(\*?)|=(.*))?", re.DOTALL).fullmatch

CellColumns: TypeAlias = Fields  # A column that has columns of its own holds rows again.


class Mark(NamedTuple):
    """What a field name says about its cells."""

    key: str
    is_json: bool = False
    columns: CellColumns = ()  # The JSON is rows: an array of arrays with these columns.
    optional: bool = False  # An empty cell is a missing key.
    default: str | None = None  # An empty cell is this value, as `write_default` spells it.

    @property
    def may_be_empty(self) -> bool:
        return self.optional or self.default is not None


def write_key_mark(key: str, is_json: bool = False) -> str:
    if not is_json and not key.endswith("*"):
        return key
    return _SPECIAL_IN_KEY.sub(r"\\\g<0>", key) + "*" * is_json


def read_key_mark(name: str) -> tuple[str, bool]:
    """Return an object's key, and whether its value is JSON."""
    if not name.endswith("*"):
        return name, False
    stem = name[:-1]
    is_json = (len(stem) - len(stem.rstrip("\\"))) % 2 == 0
    key = stem if is_json else name
    return _ESCAPED.sub(r"\1", key) if "\\" in key else key, is_json


def write_mark(mark: Mark) -> str:
    marks = _write_columns(mark.columns) + "*" * mark.is_json + "?" * mark.optional
    if mark.default is not None:
        marks += "=" + mark.default
    return _escape(mark.key) + marks if marks or _looks_marked(mark.key) else mark.key


def read_mark(name: str) -> Mark:
    if not _looks_marked(name):
        return Mark(name)
    key, columns, at = _read_column(name, 0, 1)
    marks = _MARKS(name, at)
    if not marks or (marks[1] and marks[3]) or (columns and not (marks[1] or marks[3])):
        raise _bad_mark(name)
    return Mark(key, bool(marks[1] or marks[3]), columns, bool(marks[2]), marks[4])


def _looks_marked(name: str) -> bool:
    return name.endswith(("?", "*")) or "=" in name


def _escape(key: str) -> str:
    return _SPECIAL_IN_FIELD.sub(r"\\\g<0>", key)


def _write_columns(columns: CellColumns) -> str:
    if not columns:
        return ""
    return f"[{','.join([_escape(key) + _write_columns(inner) for key, inner in columns])}]"


def _read_column(name: str, at: int, level: int) -> tuple[str, CellColumns, int]:
    if level > MAX_DEPTH:
        raise Fault(TOO_DEEP)
    found = _NAME(name, at)
    assert found  # The pattern also matches nothing at all.
    key, at = _ESCAPED.sub(r"\1", found[0]), found.end()
    columns = []
    if name.startswith("[", at):
        while True:
            inner_key, inner, at = _read_column(name, at + 1, level + 1)
            columns.append((inner_key, inner))
            if not name.startswith(",", at):
                break
        if not name.startswith("]", at) or len(dict(columns)) < len(columns):
            raise _bad_mark(name)
        at += 1
    return key, tuple(columns), at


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
    return write_json(value)


def is_json_default(text: str) -> bool:
    return text.startswith(JSON_STARTS) or text in LITERALS or bool(NUMBER.fullmatch(text))


def write_json_cell(value: Any, unsafe: str) -> str:
    """Write a cell of a JSON column. `unsafe` holds the punctuation that would split it."""
    if type(value) is str:
        # Quotes already make a string JSON, unless its own text would be taken for JSON.
        return quote(
            json.dumps(value, ensure_ascii=False) if value.startswith(JSON_STARTS) else value
        )
    text = write_json(value)
    return quote(text) if unsafe and any(mark in text for mark in unsafe) else text
