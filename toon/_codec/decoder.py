"""The decoder: recursive descent over prepared lines, one method a rule.

`depth` is a line's indentation. `level` counts the arrays and objects around a value,
itself included. Arrays are generators, so that `iterrows` can hand on each element.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from toon import _native
from toon._codec.cells import build_record, cells_reader, count_groups, count_levels
from toon._codec.expansion import Expansion
from toon._codec.lines import END, Line, indent_cure, prepare_lines
from toon._errors import Cure, Fault, ToonDecodeError, excerpt, plural
from toon._options import MAX_DEPTH, NO_STACK, TOO_DEEP, ReadOptions
from toon._syntax import (
    Header,
    count_leaves,
    end_of_key,
    find_colon,
    read_header,
    read_key,
    scalar_reader,
    split_cells,
)


class Decoder:
    """Reads one document. A rule raises Fault while `line` is still the line at fault."""

    def __init__(self, lines: Iterable[str], options: ReadOptions) -> None:
        self.options = options
        self.scalar = scalar_reader(options)
        self.cells = cells_reader(options, self.scalar)
        self.line = Line()
        self.advance = prepare_lines(lines, options, self.line).__next__
        self.advance()
        self.in_array = False  # Past an array's first element, where no line may be blank.
        self.expansion = Expansion(lines, options.max_expansion)
        self.read_elsewhere = 0  # Elements of a streamed array that passed this decoder by.
        self.known_headers: dict[str, Header] = {}

    def document(self) -> Any:
        try:
            value = self.root()
            self.end_of_document()
        except (Fault, RecursionError) as fault:
            raise self.placed(fault) from None
        return value

    def placed(self, fault: Fault | RecursionError) -> ToonDecodeError:
        if isinstance(fault, RecursionError):
            return ToonDecodeError(NO_STACK, self.line.number)
        return fault.on_line(self.line.number, self.line.source)

    def root(self) -> Any:
        text, number, source = self.line.text, self.line.number, self.line.source
        if header := self.root_header():
            return self.headed(header, 0, 1)
        if self.line.depth == END or self.opens_object(text):
            return self.object(0, 1)
        value = self.value(text, 1)
        self.advance()
        if self.line.depth != END and text != "[]":
            raise _no_colon(text).on_line(number, source)
        return value

    def root_header(self) -> Header | None:
        text = self.line.text
        if self.line.depth > 0:
            raise Fault("the first line is indented; it must start at the margin")
        return self.header(text, 0) if end_of_key(text) == 0 and text[0] == "[" else None

    def opens_object(self, first_line: str) -> bool:
        return end_of_key(first_line) >= 0

    def end_of_document(self) -> None:
        if self.line.depth != END:
            raise Fault(f"found {excerpt(self.line.text)} after the end of the root value")

    def value(self, token: str, level: int) -> Any:
        """Read what stands alone after a colon or a hyphen."""
        if token == "[]":
            check_level(level)
            return []
        return self.scalar(token)

    def object(self, depth: int, level: int) -> dict[str, Any]:
        """Read the fields that stand at `depth`."""
        result: dict[str, Any] = {}
        scalar, advance, line = self.scalar, self.advance, self.line
        while line.depth == depth:
            if line.blank_above:
                self.blank_line(line.blank_above)
            # A field whose key is a word needs few of the rules.
            key, _, token = line.text.partition(": ")
            if not token or not key.isidentifier() or key in result:
                self.field(result, line.text, depth, level)
                continue
            if token[0] > "9" and len(token) > 5:  # No number, literal or quote starts so.
                result[key] = token
            elif token[-1] != "]":
                result[key] = scalar(token)
            elif token == "[]" and level < MAX_DEPTH:
                result[key] = []
            else:
                result[key] = self.value(token.lstrip(" "), level + 1)
            advance()
        if line.depth > depth:
            raise self.stray_line()
        return result

    def field(self, result: dict[str, Any], text: str, depth: int, level: int) -> None:
        key, rest = self.split_field(text)
        if key in result:
            self.duplicate_key(key)
        if isinstance(rest, Header):
            result[key] = self.headed(rest, depth, level + 1)
        elif rest:
            result[key] = self.value(rest, level + 1)
            self.advance()
        else:
            inner = self.open_scope(depth, level + 1)
            result[key] = self.object(inner, level + 1)
            self.close_scope(depth)

    def split_field(self, text: str) -> tuple[str, Header | str]:
        """Return a field's key, and its header or what follows its colon."""
        key, colon, rest = text.partition(":")
        if colon and '"' not in key and "[" not in key:  # Most lines need no scan for quotes.
            return key.rstrip(" "), rest.lstrip(" ")
        if not rest and (known := self.known_headers.get(text)) and known.key is not None:
            return known.key, known
        name, bracket, _ = key.partition("[")
        at = (
            len(name)
            if colon and bracket and name.isidentifier() and '"' not in key
            else end_of_key(text)
        )
        if at < 0:
            raise _no_colon(text)
        if text[at] == ":":
            return read_key(text[:at]), text[at + 1 :].lstrip(" ")
        header = self.header(text, at)
        if header.key is None:
            raise Fault("this header needs a key; only the root and list items go without")
        return header.key, header

    def header(self, text: str, bracket: int) -> Header:
        """Read a header line. Lists repeat the same few, so those are kept."""
        head, colon, inline = text.partition("]: ")
        head, inline = head + colon, inline.lstrip(" ")
        if known := self.known_headers.get(head):
            return Header(*known[:-1], inline) if inline else known
        header = read_header(text, bracket, self.options.strict)
        if inline == header.inline and len(self.known_headers) < 256 and len(head) < 1024:
            self.known_headers[head] = header
        return header

    def headed(self, header: Header, depth: int, level: int) -> Any:
        """Read the array or keyed table that the current line opens."""
        if header.keyed:
            return dict(self.entries(header, depth, level))
        if header.inline:
            return self.inline_array(header, header.inline, level)
        if header.fields:
            return [*self.rows(header, depth, level)]
        # Items nest, and a generator at each level would use up a small thread's C stack.
        return [self.item(text, level + 1) for text in self.body(header, depth, level, "item")]

    def elements(self, header: Header, depth: int, level: int) -> Iterable[Any]:
        if header.inline:
            return self.inline_array(header, header.inline, level)
        if header.fields:
            return self.rows(header, depth, level)
        return (self.item(text, level + 1) for text in self.body(header, depth, level, "item"))

    def inline_array(self, header: Header, text: str, level: int) -> list[Any]:
        check_level(level)
        values = self.cells(text, header.delimiter)
        if header.declared != f"{len(values)}":
            self.wrong_count(header, len(values), "value", self.line.number, self.line.source)
        self.advance()
        return values

    def item(self, text: str, level: int) -> Any:
        hyphen, _, rest = text.partition(" ")
        if hyphen != "-":
            raise Fault(f'expected a list item that starts with "- " but found {excerpt(text)}')
        text, depth = rest.lstrip(" "), self.line.depth
        if text[:1] == "[":
            head, _, rest = text.partition(" ")
            if rest and (known := self.known_headers.get(head + " ")):
                return self.inline_array(known, rest.lstrip(" "), level)
            if end_of_key(text) == 0:
                header = self.header(text, 0)
                if header.fields:
                    raise Fault("a table inside a list needs a key")
                return self.headed(header, depth, level)
        if text and (":" not in text or ('"' in text and end_of_key(text) < 0)):
            value = self.value(text, level)
            self.advance()
            return value
        check_level(level)
        if not text:
            self.advance()
            return {}
        line = self.line
        line.depth, line.text, line.blank_above = depth + 1, text, 0  # A hyphen is one indent.
        return self.object(depth + 1, level)

    def rows(self, header: Header, depth: int, level: int) -> Iterator[Any]:
        record = self.record_reader(header, level + 1)
        for text in self.body(header, depth, level, "row"):
            if ":" in text and not is_row(text, header.delimiter):
                raise Fault(
                    f"expected a row but found {excerpt(text)}; quote a first cell that holds"
                    " a colon, or indent a field less"
                )
            yield record(text)
            self.advance()

    def entries(self, header: Header, depth: int, level: int) -> Iterator[tuple[str, Any]]:
        record = self.record_reader(header, level + 1)
        seen = set()
        for text in self.body(header, depth, level, "entry"):
            at = find_colon(text, 0)
            if at == len(text):
                raise _no_colon(text)
            key = read_key(text[:at])
            if key in seen:
                self.duplicate_key(key)
            seen.add(key)
            yield key, record(text[at + 1 :])
            self.advance()

    def body(self, header: Header, depth: int, level: int, noun: str) -> Iterator[str]:
        """Yield the first line of each element under a header; the caller reads past it."""
        line, was_in_array, count = self.line, self.in_array, 0
        number, source = line.number, line.source
        inner = self.open_scope(depth, level)
        while line.depth == inner:
            if line.blank_above:
                self.blank_line(line.blank_above)
            self.in_array = True
            count += 1
            yield line.text
            if self.read_elsewhere:
                count, self.read_elsewhere = count + self.read_elsewhere, 0
        self.in_array = was_in_array
        self.close_scope(depth)
        if header.declared != f"{count}":
            self.wrong_count(header, count, noun, number, source)

    def record_reader(self, header: Header, level: int) -> Callable[[str], Any]:
        """Return the function that turns the text of one row into its object."""
        fields, delimiter = header.fields, header.delimiter
        read_cells, scalar = self.cells, self.scalar
        names, width = [name for name, _ in fields], count_leaves(fields)
        levels, groups = count_levels(fields), count_groups(fields)
        check = cell_splitter(header, level + levels - 1)
        if level + levels - 1 > MAX_DEPTH:
            return check  # It refuses every row.
        self.expansion.foresee(self.line.number, groups)

        def record(text: str) -> Any:
            try:
                values = read_cells(text, delimiter)
            except Fault:
                check(text)  # A wrong width is the likelier cause.
                raise
            if len(values) != width or not text:
                check(text)
            if groups:
                self.count_values(groups)
                return build_record(fields, iter(values))
            return dict(zip(names, values))  # noqa: B905

        def flat_record(text: str) -> Any:
            cells = split_cells(text, delimiter) if '"' in text else text.split(delimiter)
            if len(cells) != width or not text:
                check(text)
            return dict(zip(names, map(scalar, cells)))  # noqa: B905

        # Where C declines even the simplest cell, a flat row is quicker with no list of values.
        return record if groups or _native.decode_cells("0", ",") else flat_record

    def count_values(self, n: int) -> None:
        """Call this before building `n` values that the text does not spell out."""
        self.expansion.count(n)

    def open_scope(self, depth: int, level: int) -> int:
        """Step past a line that opens a scope, and return the depth of the scope's lines."""
        check_level(level)
        self.advance()
        if self.line.depth <= depth + 1:
            return depth + 1
        if self.options.strict:
            raise Fault("this line is indented too far", cure=indent_cure(self.options))
        return self.line.depth

    def close_scope(self, depth: int) -> None:
        if self.line.depth > depth:
            raise self.stray_line()

    def stray_line(self) -> Fault:
        return Fault(f"{excerpt(self.line.text)} is indented under a line that opens nothing")

    def blank_line(self, number: int) -> None:
        if self.in_array and self.options.strict:
            raise ToonDecodeError("there is a blank line inside an array; remove it", number)

    def duplicate_key(self, key: str) -> None:
        if self.options.strict:
            raise Fault(f"the key {excerpt(key)} appears twice in one object")

    def wrong_count(self, header: Header, count: int, noun: str, number: int, source: str) -> None:
        if _is_unindented(self.line, header, noun, source, self.options.strict and not count):
            msg = f"this {noun} is not indented under {_name(header)}"
            raise Fault(msg, cure=Cure.REPAIR)
        if self.options.strict:
            raise Fault(count_mismatch(header, count, noun)).on_line(number, source)


def is_row(text: str, delimiter: str) -> bool:
    """Tell a row from a field: a row has no colon, or a delimiter before its first."""
    first = text.partition(delimiter)[0]
    if '"' not in first:
        return ":" not in first
    colon = find_colon(text, 0)
    return colon == len(text) or len(split_cells(text[:colon], delimiter)) > 1


def cell_splitter(header: Header, deepest_level: int) -> Callable[[str], list[str]]:
    """Return the function that splits a row and checks it against its header."""
    delimiter, width = header.delimiter, count_leaves(header.fields)

    def cells(text: str) -> list[str]:
        found = split_cells(text, delimiter) if text else []
        if len(found) != width:
            raise _wrong_width(header, found, width)
        if deepest_level > MAX_DEPTH:
            raise Fault(TOO_DEEP)
        return found

    return cells


def check_level(level: int) -> None:
    if level > MAX_DEPTH:
        raise Fault(TOO_DEEP)


def count_mismatch(header: Header, count: int, noun: str) -> str:
    declared = header.declared if len(header.declared) < 30 else header.declared[:27] + "..."
    msg = f"{_name(header)} declares {plural(declared, noun)} but has {count}"
    is_short = len(header.declared) >= 30 or count < int(declared)
    return f"{msg}; the text may be cut off" if is_short else msg


def _is_unindented(line: Line, header: Header, noun: str, source: str, is_empty: bool) -> bool:
    """Tell whether the line after an array is one of its elements, too far to the left.

    A line that could be a field is taken for one, unless the array would then be left empty.
    """
    text = line.text
    if noun == "value" or line.depth == END:
        return False
    if text == "-" or text.startswith("- "):
        key_column = len(source) - len(source.lstrip(" ").removeprefix("- "))
        is_beside = line.source.find("-") == key_column
        return noun == "item" and is_beside and (is_empty or end_of_key(text) < 0)
    if noun == "item" or (end_of_key(text) >= 0 and not is_empty):
        return False
    if noun == "entry":
        text = text[find_colon(text, 0) + 1 :]
    elif not is_row(text, header.delimiter):
        return False
    width = count_leaves(header.fields)
    return len(split_cells(text, header.delimiter)) == width and (noun == "row" or width > 1)


def _wrong_width(header: Header, cells: list[str], width: int) -> Fault:
    if cells:
        read_key(cells[-1])  # An unclosed quote swallows the cells after it: report the quote.
    cure = "give every field a cell"
    if len(cells) > width:
        cure = f"put double quotes around any value that holds {header.delimiter!r}"
    return Fault(
        f"this row has {plural(len(cells), 'cell')} but {_name(header)} declares"
        f" {plural(width, 'field')}; {cure}"
    )


def _no_colon(text: str) -> Fault:
    if text.startswith("- "):
        return Fault(f"the list item {excerpt(text)} needs a header with a count, as in key[2]:")
    return Fault(f'expected "key: value" but found no colon outside quotes in {excerpt(text)}')


def _name(header: Header) -> str:
    if header.key is None:
        return "the header"
    return header.key if header.key.isidentifier() and len(header.key) < 40 else excerpt(header.key)
