"""The decoder for packed text. It reads the same grammar, and gives the marks their meaning."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from toon._codec import Decoder, cell_splitter, check_level
from toon._errors import Fault, ToonDecodeError, excerpt, plural
from toon._options import MAX_DEPTH, ReadOptions
from toon._packing.marks import (
    JSON_STARTS,
    ROOT_MARK,
    CellColumns,
    Mark,
    is_json_default,
    read_key_mark,
    read_mark,
)
from toon._syntax import Fields, Header, JsonReader, count_leaves, unquote

_Reader: TypeAlias = Callable[[Any], Any]
_MISSING = object()


class _Json(str):
    """What follows the colon of a key that is marked as JSON."""


class Unpacker(Decoder):
    def __init__(self, lines: Iterable[str], options: ReadOptions) -> None:
        super().__init__(lines, options)
        self.json = JsonReader(options.parse_float, options.parse_int, options.strict)

    def opens_object(self, first_line: str) -> bool:
        return not first_line.startswith(ROOT_MARK) and super().opens_object(first_line)

    def root(self) -> Any:
        text = self.line.text
        if self.line.depth or not text.startswith(ROOT_MARK):
            return super().root()
        value = self.json_cell(text.removeprefix(ROOT_MARK), 1)
        self.advance()
        return value

    def split_field(self, text: str) -> tuple[str, Header | str]:
        name, rest = super().split_field(text)
        key, is_json = read_key_mark(name)
        if not is_json:
            return key, rest
        if isinstance(rest, Header) or not rest:
            raise Fault(f"{excerpt(name)} is marked as JSON, so JSON must follow its colon")
        return key, _Json(rest)

    def value(self, token: str, level: int) -> Any:
        return self.json_cell(token, level) if type(token) is _Json else super().value(token, level)

    def json_cell(self, token: str, level: int) -> Any:
        token = text = token.strip(" ")
        if token.startswith('"'):
            text = unquote(token)
            if not text.startswith(JSON_STARTS):
                return text
        return self.read_json(text, level, token)

    def read_json(self, text: str, level: int, token: str) -> Any:
        try:
            return self.json.read(text, MAX_DEPTH - level + 1)
        except ToonDecodeError as error:
            offset = error.column - 1 if text is token else 0
            raise Fault(f"in the JSON cell {excerpt(text)}: {error.msg}", token, offset) from None

    def record_reader(self, header: Header, level: int) -> Callable[[str], Any]:
        if not _has_marks(header.fields):
            return super().record_reader(header, level)
        build = self.group_reader(header.fields, 0, level)
        cells = cell_splitter(header, level)
        return lambda text: build(cells(text))

    def group_reader(self, fields: Fields, start: int, level: int) -> _Reader:
        """Return the function that builds one object from a row's cells, from index `start`."""
        steps: list[tuple[str, int, int, _Reader, Any]] = []
        seen = set()
        for name, group in fields:
            mark = read_mark(name)
            if mark.key in seen:
                self.duplicate_key(mark.key)
            seen.add(mark.key)
            if group and mark.is_json:
                raise Fault(f"the group {excerpt(name)} cannot be marked as JSON", name)
            width = count_leaves(group)
            if group:
                read = self.group_reader(group, start, level + 1)
            else:
                read = self.leaf_reader(mark, level + 1)
            steps.append((mark.key, start, width, read, self.when_empty(mark, name, level + 1)))
            start += width or 1

        def build(cells: Sequence[str]) -> dict[str, Any]:
            check_level(level)
            record = {}
            for key, at, width, read, when_empty in steps:
                cell = "".join(cells[at : at + width]) if width else cells[at]
                if when_empty is None or cell.strip(" "):
                    record[key] = read(cells if width else cell)
                elif when_empty is not _MISSING:
                    record[key] = when_empty()
            return record

        return build

    def leaf_reader(self, mark: Mark, level: int) -> _Reader:
        if mark.columns:
            return lambda cell: _records(self.json_cell(cell, level), mark.columns)
        return (lambda cell: self.json_cell(cell, level)) if mark.is_json else self.scalar

    def when_empty(self, mark: Mark, name: str, level: int) -> Any:
        """Return the function that gives an empty cell's value; _MISSING; or None if unmarked."""
        if mark.default is None:
            return _MISSING if mark.optional else None
        if mark.default in ("[]", "{}"):
            return lambda: self.read_json(mark.default or "", level, name)
        if mark.default.startswith(("[", "{")):
            raise Fault(f"the default in {excerpt(name)} must be a scalar, [] or {{}}", name)
        value = mark.default
        if is_json_default(value):
            value = self.read_json(value, level, name)
        return lambda: value


def _has_marks(fields: Fields) -> bool:
    return any([read_mark(name) != Mark(name) or _has_marks(group) for name, group in fields])  # noqa: C419


def _records(rows: Any, columns: CellColumns) -> Any:
    """Turn the arrays of a table in a cell back into objects."""
    if rows is None:
        return None
    names = [name for name, _ in columns]
    if type(rows) is not list or any(type(r) is not list or len(r) != len(names) for r in rows):
        raise Fault(
            f"expected JSON rows of {plural(len(names), 'value')} each, for the columns"
            f" {excerpt(','.join(names))}"
        )
    records = [dict(zip(names, row)) for row in rows]  # noqa: B905
    for name, inner in columns:
        if inner:
            for record in records:
                record[name] = _records(record[name], inner)
    return records
