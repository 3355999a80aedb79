"""The decoder for packed and dense text: the same grammar, with a meaning for the marks."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from toon._codec import END, FREE_VALUES, Decoder, cell_splitter
from toon._errors import Cure, Fault, ToonDecodeError, cause_and_cure, excerpt
from toon._json import JsonReader, is_deeper
from toon._options import MAX_DEPTH, TOO_DEEP, ReadOptions
from toon._packing.definitions import Definitions, measure
from toon._packing.json_records import add_to_each
from toon._packing.marks import (
    JSON_STARTS,
    REST,
    ROOT_MARK,
    SHARED_MARK,
    SIGILS,
    SWITCH,
    Mark,
    is_json_default,
    looks_marked,
    read_key_mark,
    read_mark,
    read_shared_mark,
)
from toon._packing.plan import EMPTY
from toon._packing.records import Builder, Digits, check_shared
from toon._syntax import Fields, Header, count_leaves, scalar_reader, split_cells, unquote

_BEFORE_TRIAL = FREE_VALUES // 4


class _Json(str):
    """What follows the colon of a key that is marked as JSON."""


class Unpacker(Decoder):
    def __init__(self, lines: Iterable[str], options: ReadOptions) -> None:
        super().__init__(lines, options)
        self.json = JsonReader(options.parse_float, options.parse_int, options.strict)
        self.names: Definitions | None = None  # Only dense text has them.
        self.cell = self.scalar  # Less the hook for integers, in dense text.
        self.shared: Any = None  # For the records on the current line.
        if self.line.depth == 0 and self.line.text.startswith(SWITCH):
            try:
                self.preamble(self.line.text.removeprefix(SWITCH))
            except (Fault, RecursionError) as fault:
                raise self.placed(fault) from None

    def preamble(self, sigil: str) -> None:
        """Read the switch and the names, and bare the root value if it has the sigil's key."""
        if len(sigil) != 1 or sigil not in SIGILS:
            raise Fault(f"expected one of {' '.join(SIGILS)} after {SWITCH.strip()!r}")
        line, names = self.line, Definitions(sigil, self.count_values, self.join)
        self.use_names(names)
        self.advance()
        while line.depth == 0 and (name := names.name_at_start(line.text)):
            key, rest = self.split_field(line.text)
            if key != name[0]:
                return
            if isinstance(rest, Header) or not rest:
                raise Fault(f"a string or JSON must follow the name {excerpt(key)}")
            read = partial(self.json_cell, level=1) if type(rest) is _Json else self.cell
            names.define(key, partial(read, rest))
            self.advance()
        if line.depth == 0 and line.text.startswith(sigil + SHARED_MARK + ":"):
            self.split_field(line.text)
        if line.depth == 0 and line.text.startswith((sigil + "[", sigil + ROOT_MARK)):
            line.text = line.text[1:]

    def use_names(self, names: Definitions) -> None:
        """From here on, a string may be a name."""
        options = self.options
        if options.parse_int:
            options = options._replace(parse_int=Digits)
            self.json = JsonReader(options.parse_float, Digits, options.strict)
        scalar, line = scalar_reader(options), self.line
        self.names = names
        self.cell = lambda token: names.spelled_out(scalar(token), line.depth + 3)
        self.scalar = lambda token: self.finished(self.cell(token))
        self.cells = lambda text, delimiter: [*map(self.scalar, split_cells(text, delimiter))]

    def count_values(self, n: int) -> None:
        """Before much is built, learn whether all of the text will stay within the limit."""
        expansion = self.expansion
        is_due = expansion.built <= _BEFORE_TRIAL < expansion.built + n
        if is_due and self.names and expansion.per_byte is not None:
            _try_out(expansion.lines, self.options)
        expansion.count(n)

    def join(self, parts: list[str]) -> str:
        """The parts are counted already, at a byte a character. One emoji makes that four."""
        if not all(map(str.isascii, parts)):
            self.count_values(3 * sum(map(len, parts)) // 64)
        return self.concatenate(parts)

    def concatenate(self, parts: list[str]) -> str:
        return "".join(parts)

    def finished(self, value: Any) -> Any:
        hook = self.options.parse_int
        return _with_integers(value, hook) if self.names and hook else value

    def opens_object(self, first_line: str) -> bool:
        return not first_line.startswith(ROOT_MARK) and super().opens_object(first_line)

    def root(self) -> Any:
        text = self.line.text
        if self.line.depth or not text.startswith(ROOT_MARK):
            return super().root()
        value = self.value(_Json(text.removeprefix(ROOT_MARK)), 1)
        self.advance()
        return value

    def split_field(self, text: str) -> tuple[str, Header | str]:
        name, rest = super().split_field(self.line.text)
        key, is_json = read_key_mark(name)
        if not is_json:
            return key, rest
        if isinstance(rest, Header) or not rest:
            raise Fault(f"{excerpt(name)} is marked as JSON, so JSON must follow its colon")
        if self.names and (table := read_shared_mark(name)) is not None:
            return self.records_after_shared(table, rest)
        return key, _Json(rest)

    def records_after_shared(self, key: str, text: str) -> tuple[str, Header | str]:
        line = self.line
        shared = self.json_cell(text, 1)
        depth, number, source = line.depth, line.number, line.source
        self.advance()
        if line.depth == depth != END and line.text.endswith(("}:", "]")):
            name, rest = super().split_field(line.text)
            self.shared = shared
            if not isinstance(rest, Header):
                if read_key_mark(name) == (key, True):
                    check_shared((), shared)
                    return key, _Json(rest)
            elif read_key_mark(name) == (key, False) and rest.fields:
                check_shared(self.marks(rest.fields, 1), shared)
                return key, rest
        fault = Fault(f"the records of {excerpt(key)} must follow the fields that they share")
        raise fault.on_line(number, source)

    def value(self, token: str, level: int) -> Any:
        if type(token) is not _Json:
            return super().value(token, level)
        value, shared, self.shared = self.json_cell(token, level), self.shared, None
        if shared is not None:
            add_to_each(value, shared, self.count_values)
            if is_deeper(value, MAX_DEPTH - level + 1):
                raise Fault(TOO_DEEP)
        return self.finished(value)

    def json_cell(self, token: str, level: int) -> Any:
        token = value = token.strip(" ")
        if token.startswith('"'):
            value = unquote(token)
            if value.startswith(JSON_STARTS):
                value = self.read_json(value, level, token)
        elif not (self.names and self.names.name_at_start(token)):
            value = self.read_json(token, level, token)
        return self.names.spelled_out(value, level) if self.names else value

    def read_json(self, text: str, level: int, token: str) -> Any:
        try:
            return self.json.read(text, MAX_DEPTH - level + 1)
        except ToonDecodeError as error:
            offset = error.column - 1 if text is token else 0
            raise Fault(f"in the JSON cell {excerpt(text)}: {error.msg}", token, offset) from None

    def record_reader(self, header: Header, level: int) -> Callable[[str], Any]:
        if not (self.names or _has_marks(header.fields)):
            return super().record_reader(header, level)
        marks, shared, self.shared = self.marks(header.fields, level), self.shared, None
        self.expansion.foresee(self.line.number, _least_weight(marks, shared or {}))
        split, readers = cell_splitter(header, level), self.cell_readers(marks, level + 1)
        build = Builder(bool(self.names), self.when_empty, self.count_values, self.join).record

        def record(text: str) -> Any:
            pairs = zip(readers, split(text), strict=True)
            value = build(
                marks, [read(c) if c.strip(" ") else EMPTY for read, c in pairs], shared, level
            )
            if self.names and is_deeper(value, MAX_DEPTH - level + 1):
                raise Fault(TOO_DEEP)
            return self.finished(value)

        return record

    def marks(self, fields: Fields, level: int) -> tuple[Mark, ...]:
        marks, seen = [], set()
        for name, group in fields:
            mark = read_mark(name, bool(self.names))
            if (mark.key, mark.is_rest) in seen:
                self.duplicate_key(mark.key)
            seen.add((mark.key, mark.is_rest))
            if group and mark.is_json:
                raise Fault(f"the group {excerpt(name)} cannot be marked as JSON", name)
            if mark.default is not None and mark.default not in ("[]", "{}"):
                if mark.default.startswith(("[", "{")):
                    raise Fault(
                        f"the default in {excerpt(name)} must be a scalar, [] or {{}}", name
                    )
                self.when_empty(mark, level)
            if group:
                inner = self.marks(group, level + 1)
                if REST in inner:
                    raise Fault(f"the group {excerpt(name)} cannot have a + cell", name)
                mark = mark._replace(shape="{", inner=inner, width=count_leaves(group))
            marks.append(mark)
        return tuple(marks)

    def cell_readers(self, marks: Iterable[Mark], level: int) -> list[Callable[[str], Any]]:
        readers: list[Callable[[str], Any]] = []
        for mark in marks:
            if mark.shape == "{":
                readers += self.cell_readers(mark.inner, level + 1)
            else:
                readers.append(partial(self.json_cell, level=level) if mark.is_json else self.cell)
        return readers

    def when_empty(self, mark: Mark, level: int) -> Any:
        text = mark.default or ""
        is_json = mark.is_json if mark.default is None else is_json_default(text)
        return self.read_json(text, level, text) if is_json else text


class _Trial(Unpacker):
    """Builds small stand-ins for what names and patterns spell out. It never counts too much."""

    def use_names(self, names: Definitions) -> None:
        super().use_names(names)
        names.copy = lambda value: None if type(value) in (dict, list) else value

    def count_values(self, n: int) -> None:
        self.expansion.count(n)

    def concatenate(self, parts: list[str]) -> str:
        is_pattern = len(parts) > 2  # Its text is a new copy, and nothing else is made from it.
        return "" if is_pattern else parts[0]


def _try_out(lines: Iterable[str], options: ReadOptions) -> None:
    """Raise the error of a text that expands too far. A stream cannot be read twice."""
    if isinstance(lines, list):
        try:
            _Trial(lines, options._replace(parse_float=None, parse_int=None)).document()
        except ToonDecodeError as error:  # A stand-in may cause a fault that the text lacks.
            if cause_and_cure(error)[1] is Cure.LIFT_EXPANSION:
                raise


def _least_weight(marks: Sequence[Mark], shared: dict[str, Any]) -> int:
    """Count what every record adds to the expansion, whatever its cells hold."""
    columns = {mark.key for mark in marks if not mark.is_rest}
    groups = [mark for mark in marks if mark.shape == "{" and not mark.may_be_empty]
    return sum([measure(value)[0] for key, value in shared.items() if key not in columns]) + sum(
        [1 + _least_weight(group.inner, shared.get(group.key, {})) for group in groups]
    )


def _has_marks(fields: Fields) -> bool:
    return True in [looks_marked(name) or _has_marks(group) for name, group in fields]


def _with_integers(value: Any, hook: Callable[[str], Any]) -> Any:
    if type(value) is dict:
        return {key: _with_integers(item, hook) for key, item in value.items()}
    if type(value) is list:
        return [_with_integers(item, hook) for item in value]
    return hook(str(value)) if type(value) is Digits else value
