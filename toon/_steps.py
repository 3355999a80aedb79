"""The road from an object to text and back, with options that are checked already.

Each step loads when it is needed, since the accelerator often does all the work.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from toon import _native
from toon._errors import Fault, ToonEncodeError
from toon._options import NO_STACK, NumberHook, ReadOptions, WriteOptions
from toon._unicode import decode_utf8

if TYPE_CHECKING:
    from toon._codec import Decoder, LineStream
    from toon._paths import ValuePath


def write_value(obj: Any, options: WriteOptions) -> str:
    from toon._values import plain

    return write(plain(obj, options), options)


def write(data: Any, options: WriteOptions) -> str:
    """Return the text of plain data."""
    if not (options.pack or options.spaced) and (
        text := _native.encode(
            data, options.delimiter, options.indent, options.canonical, _native.plain_form
        )
    ):
        if options.comment is None:
            return text
        from toon._codec import write_comment

        return f"{write_comment(options.comment)}\n{text}"
    return "".join(_pieces(data, options))


def write_pieces(obj: Any, options: WriteOptions) -> Iterator[str]:
    from toon._values import plain, spooled

    if options.pack:  # Packing must see each array whole.
        yield from _pieces(plain(obj, options), options)
    else:
        with spooled(obj, options) as data:
            yield from _pieces(data, options)


def _pieces(data: Any, options: WriteOptions) -> Iterator[str]:
    try:
        if options.pack:
            from toon._packing import pack

            yield pack(data, options)
        else:
            from toon._codec import Encoder

            yield from Encoder(options).document(data)
    except RecursionError:
        raise ToonEncodeError(NO_STACK) from None


def read(
    text: str | bytes | bytearray | memoryview, options: ReadOptions, was_declined: bool = False
) -> Any:
    if isinstance(text, (bytes, bytearray, memoryview)):
        text = decode_utf8(text)
    elif not isinstance(text, str):
        cure = "; use load for a file" if hasattr(text, "read") else ""
        raise TypeError(f"loads takes str or bytes, not {type(text).__name__}{cure}")
    value = NotImplemented if was_declined else _read_natively(text, options)
    if value is NotImplemented:
        value = _decoder(text.split("\n"), options).document()
    return _apply_hook(value, options.object_hook) if options.object_hook else value


def _read_natively(text: str, options: ReadOptions) -> Any:
    def read(parse_float: NumberHook, parse_int: NumberHook) -> Any:
        indent, limit = options.indent or "auto", options.max_expansion
        return _native.decode(text, indent, limit, parse_float, parse_int, options.unpack)

    hooks = options.parse_float, options.parse_int
    # Where Python may still read a text that C declines, the hooks must not see it twice.
    if any(hooks) and not options.strict and read(None, None) is NotImplemented:
        return NotImplemented
    try:
        return read(*hooks)
    except Fault:  # A hook of our own refuses a number, and the decoder will say where.
        return NotImplemented


def read_rows(
    lines: Iterable[str] | Iterable[bytes], path: "ValuePath | None", options: ReadOptions
) -> Iterator[Any]:
    from toon._codec import LineStream, runs_at

    hook = options.object_hook
    for run in runs_at(LineStream(lines), path or (), options, _decoder):
        yield from (_apply_hook(row, hook) for row in run) if hook else run


def _decoder(lines: "list[str] | LineStream", options: ReadOptions) -> "Decoder":
    from toon._codec import Decoder, is_signed

    has_sign = is_signed(lines if isinstance(lines, list) else lines.ahead())
    if options.unpack or (has_sign and options.unpack is None):
        from toon._packing import Unpacker

        return Unpacker(lines, options._replace(unpack=True))
    return Decoder(lines, options)


def _apply_hook(value: Any, hook: Callable[[dict[str, Any]], Any]) -> Any:
    """Pass each object to `hook`, innermost first and in document order, as json does."""
    if type(value) is dict:
        return hook({key: _apply_hook(item, hook) for key, item in value.items()})
    if type(value) is list:
        return [_apply_hook(item, hook) for item in value]
    return value
