"""Reading one array of a document lazily, with the decoder's own rules."""

from collections import deque
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple

from toon._codec.decoder import Decoder
from toon._errors import Fault
from toon._syntax import END, EVERY, Header, ValuePath, array_at, first_step, rest_after


class _Scope(NamedTuple):
    depth: int


def elements_at(decoder: Decoder, path: ValuePath) -> Iterator[Any]:
    """Stream an array that keys alone lead to. Any other path goes to the resolver."""
    try:
        header = decoder.root_header()
        if header and not header.keyed and path in ("", ".", (), []):
            yield from decoder.elements(header, 0, 1)
            decoder.end_of_document()
        elif header or decoder.line.depth == END or not decoder.opens_object(decoder.line.text):
            yield from array_at(decoder.document(), path).value
        elif (passed := (yield from _from_object(decoder, path, 0, 1))) is not None:
            yield from array_at(passed, path).value
    except (Fault, RecursionError) as fault:
        raise decoder.placed(fault) from None


def _from_object(
    decoder: Decoder, path: ValuePath, depth: int, level: int
) -> Generator[Any, None, dict[str, Any] | None]:
    """Yield the array, and read no further. Failing that, return what the path may need."""
    passed: dict[str, Any] = {}
    step, rest = first_step(path)
    while decoder.line.depth == depth:
        key, value = _open_field(decoder, depth, level)
        if key == step and isinstance(value, _Scope):
            value = yield from _from_object(decoder, rest, value.depth, level + 1)
            if value is None:
                return None
        elif key == step and isinstance(value, Iterator) and not rest:
            yield from value
            decoder.close_scope(depth)
            return None
        elif key != step and step is not EVERY and rest_after(path, key) is None:
            _skip(decoder, value, level + 1)
            value = None
        elif isinstance(value, _Scope):
            value = decoder.object(value.depth, level + 1)
        elif isinstance(value, Iterator):
            value = list(value)
        passed[key] = value
    decoder.close_scope(depth)
    return passed


def _open_field(decoder: Decoder, depth: int, level: int) -> tuple[str, Any]:
    """Start on a field. An array comes as an iterator and an object as a _Scope, both unread."""
    text = decoder.line.text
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
        while decoder.line.depth == value.depth:
            _skip(decoder, _open_field(decoder, value.depth, level)[1], level + 1)
