"""The encoder for packed text. It writes the forms that the planner chose."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from toon import _native
from toon._codec import Encoder, Memo, write_entries
from toon._options import WriteOptions
from toon._packing import costs
from toon._packing.columns import EMPTY, Column, leaves
from toon._packing.marks import ROOT_MARK, Mark, write_json_cell, write_key_mark, write_mark
from toon._packing.planner import Form, Planner
from toon._syntax import (
    CONTAINERS,
    Fields,
    first_cell,
    scalar_writer,
    write_header,
    write_json,
    write_key,
)

# Marks need a legend. Under this saving, in tokens for each character, the text stays lean.
_WORTH_A_LEGEND = 0.001
_LEGEND_TOKENS = 60


class Packer(Encoder):
    def __init__(self, options: WriteOptions) -> None:
        super().__init__(options)
        self.keys = Memo(lambda key: write_key(write_key_mark(key)))
        self.forms: dict[int, Form] = {}

    def root(self, value: Any) -> Iterator[str]:
        if type(value) not in CONTAINERS:
            return super().root(value)
        planner = Planner(fill_first=self.delimiter == "\t")
        gain = planner.root(value)
        self.forms = planner.forms
        saving = gain.packed - gain.lean
        if self.forms and saving < _LEGEND_TOKENS:
            size = len(write_json(value))
            if saving < size * _WORTH_A_LEGEND:
                self.forms = {}
        form = self.forms.get(id(value))
        if form == "json":
            return iter([f"\n{ROOT_MARK} {write_json(value)}"])
        return self.packed_table("\n", value, form, "\n") if form else super().root(value)

    def field(self, head: str, key: str, value: Any, margin: str) -> Iterable[str]:
        form = self.forms.get(id(value))
        if form == "json" and key:
            return [f"{head}{write_key(write_key_mark(key, True))}: {write_json(value)}"]
        if isinstance(form, tuple):
            return self.packed_table(head + self.keys[key], value, form, margin)
        return super().field(head, key, value, margin)

    def accelerated(self, batch: Sequence[Any], model: Any, margin: str) -> str | None:
        return super().accelerated(batch, model, margin) if model else None  # Items have marks.

    def table_header(self, length: int, fields: Fields, keyed: bool) -> str:
        return super().table_header(length, _escaped(fields), keyed)

    def packed_table(
        self, head: str, value: Any, columns: tuple[Column, ...], margin: str
    ) -> Iterator[str]:
        keyed = type(value) is dict
        first, *rest = flat = list(leaves(columns))
        delimiter = _choose_delimiter(flat) if self.options.choose_delimiter else self.delimiter
        yield head + write_header(len(value), delimiter, _marked(columns), keyed=keyed)
        cells = [_cells(first, delimiter, not keyed), *[_cells(each, delimiter) for each in rest]]
        rows = map(delimiter.join, zip(*cells, strict=True))
        inner = margin + self.indent
        yield write_entries(value, rows, inner, False) if keyed else inner + inner.join(rows)


def _escaped(fields: Fields) -> Fields:
    return tuple([(write_mark(Mark(name)), _escaped(group)) for name, group in fields])


def _marked(columns: Sequence[Column]) -> Fields:
    return tuple([(write_mark(column.mark), _marked(column.group)) for column in columns])


def _cells(column: Column, delimiter: str, starts_line: bool = False) -> list[str]:
    # A width of 1 quotes every empty string: here an empty cell has another meaning.
    position = first_cell(delimiter, 1, starts_line=starts_line)
    if column.mark.is_json:
        unsafe = position.anywhere + ("," if delimiter == "," else "")
        return ["" if v is EMPTY else write_json_cell(v, unsafe) for v in column.values]
    if cells := _native.encode_cells(column.values, EMPTY, delimiter, starts_line):
        return cells
    write = scalar_writer(position, delimiter, False)
    return ["" if value is EMPTY else write(value) for value in column.values]


def _choose_delimiter(columns: Sequence[Column]) -> str:
    """Choose the comma, which merges with words, unless it would bring quotes or escapes."""
    lead_of_comma = 0.0
    for column in columns:
        if column.mark.is_json:
            return "|"
        for value in column.values[:: len(column.values) // 32 | 1]:
            if type(value) is str:
                lead_of_comma += costs.BARE_WORD * value[:1].isalpha()
                lead_of_comma += costs.QUOTES * (("|" in value) - ("," in value))
    return "," if lead_of_comma >= 0 else "|"
