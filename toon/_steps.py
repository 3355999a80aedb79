"""The road from an object to text and back, with options that are checked already."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from toon import _native
from toon._codec import Decoder, Encoder, elements_at, write_comment
from toon._errors import ToonEncodeError
from toon._files import undecodable
from toon._options import NO_STACK, ReadOptions, WriteOptions
from toon._syntax import ValuePath, decode_utf8
from toon._values import plain, spooled


def write_value(obj: Any, options: WriteOptions) -> str:
    return write(plain(obj, options), options)


def write(data: Any, options: WriteOptions) -> str:
    """Return the text of plain data."""
    if not (options.pack or options.spaced) and (
        text := _native.encode(data, options.delimiter, options.indent, options.canonical)
    ):
        return text if options.comment is None else f"{write_comment(options.comment)}\n{text}"
    return "".join(_pieces(data, options))


def write_pieces(obj: Any, options: WriteOptions) -> Iterator[str]:
    if options.pack:  # Packing must see each array whole.
        yield from _pieces(plain(obj, options), options)
    else:
        with spooled(obj, options) as data:
            yield from _pieces(data, options)


def _pieces(data: Any, options: WriteOptions) -> Iterator[str]:
    try:
        if options.pack:
            from toon._packing import Packer

            yield from Packer(options).document(data)
        else:
            yield from Encoder(options).document(data)
    except RecursionError:
        raise ToonEncodeError(NO_STACK) from None


def read(
    text: str | bytes | bytearray | memoryview, options: ReadOptions, was_declined: bool = False
) -> Any:
    if isinstance(text, bytes | bytearray | memoryview):
        text = decode_utf8(text)
    elif not isinstance(text, str):
        cure = "; use load for a file" if hasattr(text, "read") else ""
        raise TypeError(f"loads takes str or bytes, not {type(text).__name__}{cure}")
    value = NotImplemented
    if not (was_declined or options.unpack or options.parse_float or options.parse_int):
        value = _native.decode(text, options.indent or "auto")
    if value is NotImplemented:
        value = _decoder(text.split("\n"), options).document()
    return _apply_hook(value, options.object_hook) if options.object_hook else value


def read_rows(
    lines: Iterable[str] | Iterable[bytes], path: ValuePath | None, options: ReadOptions
) -> Iterator[Any]:
    hook = options.object_hook
    for row in elements_at(_decoder(_single_lines(lines), options), path or ()):
        yield _apply_hook(row, hook) if hook else row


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


def _decoder(lines: Iterable[str], options: ReadOptions) -> Decoder:
    if options.unpack:
        from toon._packing import Unpacker

        return Unpacker(lines, options)
    return Decoder(lines, options)


def _apply_hook(value: Any, hook: Callable[[dict[str, Any]], Any]) -> Any:
    """Pass each object to `hook`, innermost first and in document order, as json does."""
    if type(value) is dict:
        return hook({key: _apply_hook(item, hook) for key, item in value.items()})
    if type(value) is list:
        return [_apply_hook(item, hook) for item in value]
    return value
