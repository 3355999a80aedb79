"""The encoder: plain data to pieces of text, one method a form.

A `margin` is a newline and the indentation after it. A `head` is the unwritten text before
a value, which ends in a margin, any hyphen, and any key. So every line brings its own newline.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, repeat
from typing import Any

from toon import _native
from toon._codec.cells import build_record, columns, write_column
from toon._errors import Fault, ToonEncodeError
from toon._options import WriteOptions
from toon._syntax import (
    CONTAINERS,
    Fields,
    ScalarWriter,
    Stream,
    Verbatim,
    is_inline,
    keyed_fields,
    table_fields,
    write_header,
    write_key,
)
from toon._unicode import check_unicode

_BATCH = 256  # Rows or cells in one piece of output.
_FEW_ROWS = 16
_PIECE = 4096  # Characters of an object's fields in one piece.


class Encoder:
    def __init__(self, options: WriteOptions) -> None:
        self.options = options
        self.delimiter = options.delimiter
        self.canonical = options.canonical
        self.indent = " " * options.indent
        self.key = partial(write_key, canonical=True) if options.canonical else write_key
        self.scalars = ScalarWriter(options.delimiter, options.canonical)

    def document(self, value: Any) -> Iterator[str]:
        pieces = self.root(value)
        if self.options.comment is not None:
            yield write_comment(self.options.comment)
            gap = "\n" if self.options.spaced else ""
            yield from (gap + first for first in islice(pieces, 1))
        else:
            yield from (first[1:] for first in islice(pieces, 1))
        yield from pieces

    def root(self, value: Any) -> Iterator[str]:
        if type(value) not in CONTAINERS:
            return iter(["\n" + self.scalars.root_value(value)])
        if type(value) is not dict:
            return iter(self.array("\n", value, "\n") if value else ["\n[]"])
        if fields := keyed_fields(value):
            return self.keyed_table("\n", value, fields, "\n")
        return self.root_object(value)

    def root_object(self, obj: dict[str, Any]) -> Iterator[str]:
        if not self.options.spaced:
            yield from self.object("\n", obj, "\n")
            return
        previous_spans_lines = False
        for index, (key, value) in enumerate(obj.items()):
            section = self.object("\n", {key: value}, "\n")
            start = list(islice(section, 2))
            spans_lines = "".join(start).count("\n") > 1
            if index and (spans_lines or previous_spans_lines):
                yield "\n"
            yield from chain(start, section)
            previous_spans_lines = spans_lines

    def object(self, head: str, obj: dict[str, Any], margin: str) -> Iterator[str]:
        """Write the first field after `head`, and the others at `margin`."""
        name, write = self.key, self.scalars.field_value
        lines = ""  # A piece passes through every generator above it, so short ones are joined.
        for key, value in obj.items():
            kind = type(value)
            if kind is int:
                lines += f"{head}{name(key)}: {value}"
            elif kind not in CONTAINERS:
                lines += f"{head}{name(key)}: {write(value)}"
            elif not value:
                lines += f"{head}{name(key)}{':' if kind is dict else ': []'}"
            else:
                yield from self.field(lines + head, key, value, margin)
                lines = ""
            if len(lines) > _PIECE:
                yield lines
                lines = ""
            head = margin
        if lines:
            yield lines

    def field(self, head: str, key: str, value: Any, margin: str) -> Iterable[str]:
        """Write a field whose value is an array or an object, and not empty."""
        head += self.key(key)
        if type(value) is not dict:
            return self.array(head, value, margin)
        if fields := keyed_fields(value):
            return self.keyed_table(head, value, fields, margin)
        inner = margin + self.indent
        return self.object(f"{head}:{inner}", value, inner)

    def array(self, head: str, array: Any, margin: str, may_be_table: bool = True) -> Iterable[str]:
        if type(array) is Verbatim:
            return [(margin + self.indent).join([head + array.head, *array.rows])]
        if type(array) is Stream or len(array) > _BATCH or not is_inline(array):
            return self.long_array(head, array, margin, may_be_table)
        return [self.inline_array(head, array, len(array))]

    def inline_array(self, head: str, values: Sequence[Any], length: int) -> str:
        """Write the header of an inline array of `length`, and the values that it starts with."""
        cells = [*map(self.scalars.cell, values)]
        if not cells[0]:
            cells[0] = self.scalars.first_of(length, starts_line=False)("")
        return f"{head}{write_header(length, self.delimiter)} {self.delimiter.join(cells)}"

    def long_array(self, head: str, array: Any, margin: str, may_be_table: bool) -> Iterator[str]:
        if type(array) is Stream:
            length, inline, fields, batches = array
        else:
            length, inline = len(array), is_inline(array)
            fields = table_fields(array) if may_be_table and not inline else ()
            batches = [array] if length <= _BATCH else _batches(array)
        inner = margin + self.indent
        if inline:
            batches = iter(batches)
            yield self.inline_array(head, next(batches), length)
            for batch in batches:
                yield self.delimiter + self.delimiter.join(map(self.scalars.cell, batch))
        elif fields and may_be_table:
            yield head + write_header(length, self.delimiter, fields, canonical=self.canonical)
            model = build_record(fields, repeat(None))
            for batch in batches:
                yield self.accelerated(batch, model, inner) or self.rows(batch, fields, inner)
        else:
            yield head + write_header(length, self.delimiter)
            for batch in batches:
                if text := self.accelerated(batch, None, inner):
                    yield text
                else:
                    for item in batch:
                        yield from self.item(item, inner)

    def accelerated(self, batch: Sequence[Any], model: Any, margin: str) -> str | None:
        """Write rows with the fields of `model`, or else list items, if the accelerator will."""
        return _native.encode_elements(
            batch, model, len(margin) - 1, self.delimiter, len(self.indent), self.canonical
        )

    def item(self, item: Any, margin: str) -> Iterable[str]:
        head = margin + "- "
        if type(item) is dict:
            return self.object(head, item, margin + self.indent) if item else [margin + "-"]
        if type(item) not in CONTAINERS:
            return [head + self.scalars.list_item(item)]
        if not item:
            return [head + write_header(0, self.delimiter)]
        return self.array(head, item, margin, may_be_table=False)  # A table needs a key here.

    def keyed_table(
        self, head: str, obj: dict[str, Any], fields: Fields, margin: str
    ) -> Iterator[str]:
        yield head + write_header(
            len(obj), self.delimiter, fields, keyed=True, canonical=self.canonical
        )
        inner = margin + self.indent
        for keys, records in zip(_batches(obj), _batches(obj.values()), strict=True):
            rows = self.row_texts(records, fields, starts_line=False)
            pairs = zip(keys, rows, strict=True)
            yield "".join([f"{inner}{self.key(key)}: {row}" for key, row in pairs])

    def rows(self, records: Sequence[Any], fields: Fields, margin: str) -> str:
        return margin + margin.join(self.row_texts(records, fields, starts_line=True))

    def row_texts(self, records: Sequence[Any], fields: Fields, starts_line: bool) -> Iterator[str]:
        first, *rest = columns(records, fields)
        first_cell = self.scalars.first_of(1 + len(rest), starts_line=starts_line)
        write: Any = write_column if len(records) > _FEW_ROWS else map
        cells = [write(first_cell, first), *map(write, repeat(self.scalars.cell), rest)]
        return map(self.delimiter.join, zip(*cells, strict=True))


def write_document(data: Any, options: WriteOptions) -> str:
    """Return the whole text of plain data, which may hold text that is Verbatim."""
    style = options.delimiter, options.indent, options.canonical
    if not options.spaced and (text := _native.encode_marked(data, *style, Verbatim)):
        return text if options.comment is None else f"{write_comment(options.comment)}\n{text}"
    return "".join(Encoder(options).document(data))


def write_comment(comment: str) -> str:
    try:
        check_unicode(comment)
    except Fault as fault:
        raise ToonEncodeError(f"in the comment, {fault.msg}") from None
    # splitlines knows more line breaks than TOON has, so no reader finds a line without its #.
    return "\n".join(f"# {line}".rstrip(" ") for line in comment.splitlines() or [""])


def _batches(values: Iterable[Any]) -> Iterator[list[Any]]:
    values = iter(values)
    while batch := list(islice(values, _BATCH)):
        yield batch
