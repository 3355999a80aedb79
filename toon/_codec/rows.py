"""Reading one array of a document lazily, with the decoder's own rules.

Elements come in runs, so that each passes through few generators on its way to the caller.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

from toon import _native
from toon._codec.cells import count_groups
from toon._codec.decoder import Decoder
from toon._codec.line_stream import LineStream
from toon._codec.lines import END
from toon._errors import Fault, ToonDecodeError
from toon._options import ReadOptions
from toon._paths import ValuePath, array_at, first_step, may_lead_to
from toon._syntax import Header, end_of_key

_Runs: TypeAlias = Iterator[Iterable[Any]]
_NewDecoder: TypeAlias = Callable[[LineStream, ReadOptions], Decoder]
_IN_MEMORY = 2 << 20


class _Scope(NamedTuple):
    depth: int


def runs_at(lines: LineStream, path: ValuePath, options: ReadOptions, new: _NewDecoder) -> _Runs:
    """Stream an array that keys alone lead to. Any other path goes to the resolver."""
    if options.strict or type(first_step(path)[0]) is not str:
        yield from _Walk(new(lines, options), lines, {}).runs(path)
        return
    # Any key on the path may come again, and the last wins: so read once to find it.
    from tempfile import SpooledTemporaryFile

    with SpooledTemporaryFile(
        _IN_MEMORY, "w+", encoding="utf-8", errors="surrogatepass", newline="\n"
    ) as spool:
        last: dict[int, int] = {}
        failure = None
        try:
            for line in lines:
                spool.write(f"{line}\n")
        except ToonDecodeError as error:
            failure = error
        spool.seek(0)
        lines = LineStream(spool)
        walk = _Walk(new(lines, options._replace(parse_float=str, parse_int=str)), lines, last)
        failure = failure or walk.survey(path)
        spool.seek(0)
        lines = LineStream(spool)
        yield from _Walk(new(lines, options), lines, last).runs(path)
        if failure:  # The good rows come first.
            raise failure


class _Walk(NamedTuple):
    decoder: Decoder
    lines: LineStream
    last: dict[int, int]  # By level, the last line that has the path's key. Others are skipped.

    def runs(self, path: ValuePath) -> _Runs:
        decoder = self.decoder
        try:
            header = decoder.root_header()
            if header and not header.keyed and path in ("", ".", (), []):
                yield from self.array(header, 0, 1)
                decoder.end_of_document()
            elif not self.is_object():
                yield array_at(decoder.document(), path).value
            elif (passed := (yield from self.object(path, 0, 1))) is not None:
                yield array_at(passed, path).value
        except (Fault, RecursionError) as fault:
            raise decoder.placed(fault) from None

    def is_object(self) -> bool:
        decoder, line = self.decoder, self.decoder.line
        return line.depth != END and not decoder.root_header() and decoder.opens_object(line.text)

    def array(self, header: Header, depth: int, level: int) -> _Runs:
        """After each element that the decoder has checked, let C read those that are like it."""
        decoder, line = self.decoder, self.decoder.line
        brackets = line.text[end_of_key(line.text) :]
        elements = iter(decoder.elements(header, depth, level))
        if header.inline or decoder.options.unpack:
            yield self.placing(elements)
        elif header.fields:
            yield from self.rows(elements, brackets, count_groups(header.fields))
        else:
            yield from self.items(elements, depth + 1, level + 1)

    def rows(self, elements: Iterator[Any], brackets: str, groups: int) -> _Runs:
        decoder, lines, options = self.decoder, self.lines, self.decoder.options
        read = None
        for row in elements:
            yield (row,)
            margin = decoder.line.source.partition(decoder.line.text)[0]
            read = read or _native.row_reader(
                brackets, margin, options.parse_float, options.parse_int
            )
            if not read:
                break
            before = lines.number
            yield lines.rows(read, decoder.expansion.left // groups if groups else None)
            decoder.read_elsewhere += lines.number - before
            decoder.count_values(groups * (lines.number - before))
        yield self.placing(elements)

    def items(self, elements: Iterator[Any], depth: int, level: int) -> _Runs:
        decoder, line, options = self.decoder, self.decoder.line, self.decoder.options

        def read(text: str) -> tuple[Any] | None:
            hooks = options.parse_float, options.parse_int
            if found := _native.decode_item(text, depth, level, decoder.expansion.left, *hooks):
                decoder.read_elsewhere += 1
                decoder.count_values(found[1])
            return found and found[:1]

        # Lenient indentation has no one width, and without C each item would be gathered in vain.
        if options.strict and _native.decode_item(" -", 1, 1, 0, None, None):
            for item in elements:
                yield (item,)
                if line.depth == depth and line.text.startswith("- ") and not line.blank_above:
                    yield self.lines.items(line.source, read)
                    decoder.advance()
        yield self.placing(elements)

    def placing(self, elements: Iterator[Any]) -> Iterator[Any]:
        try:
            yield from elements
        except (Fault, RecursionError) as fault:
            raise self.decoder.placed(fault) from None

    def object(
        self, path: ValuePath, depth: int, level: int
    ) -> Generator[Iterable[Any], None, dict[str, Any] | None]:
        """Yield the array, and read no further. Failing that, return what the path may need."""
        decoder = self.decoder
        passed: dict[str, Any] = {}
        step, rest = first_step(path)[:2]
        while decoder.line.depth == depth:
            is_replaced = decoder.line.number < self.last.get(level, 0)
            key, value = self.open_field(depth, level)
            if is_replaced if key == step else not may_lead_to(path, key):
                self.skip(value, level + 1)
                value = None
            elif key == step and isinstance(value, _Scope) and rest:
                value = yield from self.object(rest, value.depth, level + 1)
                if value is None:
                    return None
            elif key == step and isinstance(value, Iterator) and not rest:
                yield from value
                decoder.close_scope(depth)
                return None
            elif isinstance(value, _Scope):
                value = decoder.object(value.depth, level + 1)
            elif isinstance(value, Iterator):
                value = [*chain.from_iterable(value)]
            passed[key] = value
        decoder.close_scope(depth)
        return passed

    def survey(self, path: ValuePath) -> ToonDecodeError | None:
        """Fill `last`, and return the error that ended the search early."""
        try:
            if self.is_object():
                self.skip(_Scope(0), 1, path)
                self.decoder.close_scope(0)
        except (Fault, RecursionError) as fault:
            return self.decoder.placed(fault)
        except ToonDecodeError as error:
            return error
        return None

    def open_field(self, depth: int, level: int) -> tuple[str, Any]:
        """Start on a field. An array comes as its runs and an object as a _Scope, both unread."""
        decoder, text = self.decoder, self.decoder.line.text
        key, rest = decoder.split_field(text)
        if isinstance(rest, Header) and not rest.keyed:
            return key, self.array(rest, depth, level + 1)
        if not rest:
            return key, _Scope(decoder.open_scope(depth, level + 1))
        field: dict[str, Any] = {}
        decoder.field(field, text, depth, level)
        return field.popitem()

    def skip(self, value: Any, level: int, path: ValuePath = ()) -> None:
        """Read past a value and keep none of it, but for the lines of the keys on `path`."""
        if isinstance(value, Iterator):
            deque(chain.from_iterable(value), maxlen=0)
        elif isinstance(value, _Scope):
            step, rest = first_step(path)[:2]
            while self.decoder.line.depth == value.depth:
                number = self.decoder.line.number
                key, inner = self.open_field(value.depth, level)
                if key == step:
                    self.last[level] = number
                self.skip(inner, level + 1, rest if key == step else ())
