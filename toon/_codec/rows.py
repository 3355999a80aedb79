"""Reading one array of a document lazily, with the decoder's own rules."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from toon._codec.decoder import Decoder
from toon._codec.headers import Header
from toon._codec.lines import END, decode_utf8
from toon._codec.options import NO_STACK, ReadOptions
from toon._codec.paths import Path, array_at, no_array, rest_of_path
from toon._codec.reading import apply_hook, decoder_for, undecodable
from toon._errors import Fault, ToonDecodeError


class _Scope(NamedTuple):
    depth: int


def read_rows(
    lines: Iterable[str] | Iterable[bytes], path: str | Sequence[str] | None, options: ReadOptions
) -> Iterator[Any]:
    decoder = decoder_for(_single_lines(lines), options)
    hook = options.object_hook
    try:
        for row in _from_root(decoder, path or ()):
            yield apply_hook(row, hook) if hook else row
    except Fault as fault:
        raise decoder.placed(fault) from None
    except RecursionError:
        raise ToonDecodeError(NO_STACK, decoder.line[2]) from None


def _single_lines(lines: Iterable[str] | Iterable[bytes]) -> Iterator[str]:
    number = 0
    try:
        for line in [lines] if isinstance(lines, str | bytes) else lines:
            text = line if isinstance(line, str) else decode_utf8(line, number + 1)
            for part in text.removesuffix("\n").split("\n"):
                number += 1
                yield part
    except UnicodeDecodeError as error:
        raise undecodable(error, number + 1) from None


def _from_root(decoder: Decoder, path: Path) -> Iterator[Any]:
    header = decoder.root_header()
    depth, text, *_ = decoder.line
    if header and not header.keyed:
        if path:
            raise no_array(path, "", [], "the root is an array, so leave the path out")
        yield from decoder.elements(header, 0, 1)
    elif header or depth == END or not decoder.opens_object(text):
        yield from array_at(decoder.root(), path)
    else:
        yield from _from_object(decoder, path, "", 0, 1)
        return  # What follows the array is never read.
    decoder.end_of_document()


def _from_object(decoder: Decoder, path: Path, where: str, depth: int, level: int) -> Iterator[Any]:
    keys = []
    while decoder.line[0] == depth:
        key, value = _open_field(decoder, depth, level)
        keys.append(key)
        remaining = rest_of_path(path, key)
        here = f"{where}.{key}" if where else key
        if remaining is None or (remaining and isinstance(value, Iterator)):
            _skip(decoder, value, level + 1)
            continue
        if isinstance(value, _Scope):
            yield from _from_object(decoder, remaining, here, value.depth, level + 1)
        else:
            yield from value if isinstance(value, Iterator) else array_at(value, remaining, here)
            decoder.close_scope(depth)
        return
    decoder.close_scope(depth)
    raise no_array(path, where, keys)


def _open_field(decoder: Decoder, depth: int, level: int) -> tuple[str, Any]:
    """Start on a field. An array comes as an iterator and an object as a _Scope, both unread."""
    text = decoder.line[1]
    key, rest = decoder.split_field(text)
    if isinstance(rest, Header) and not rest.keyed:
        return key, iter(decoder.elements(rest, depth, level + 1))
    if not rest:
        return key, _Scope(decoder.open_scope(depth, level + 1))
    field: dict[str, Any] = {}
    decoder.field(field, text, depth, level)
    return field.popitem()


def _skip(decoder: Decoder, value: Any, level: int) -> None:
    """Read past a value that is off the path, and keep none of it."""
    if isinstance(value, Iterator):
        deque(value, maxlen=0)
    elif isinstance(value, _Scope):
        while decoder.line[0] == value.depth:
            _skip(decoder, _open_field(decoder, value.depth, level)[1], level + 1)
