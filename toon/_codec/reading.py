"""The steps from text to an object: decode or unpack it, then apply the object hook."""

from collections.abc import Callable, Iterable
from typing import IO, Any

from toon import _native
from toon._codec.decoder import Decoder
from toon._codec.lines import decode_utf8
from toon._codec.options import ReadOptions
from toon._errors import ToonDecodeError


def read(text: str | bytes | bytearray | memoryview, options: ReadOptions) -> Any:
    if isinstance(text, bytes | bytearray | memoryview):
        text = decode_utf8(text)
    elif not isinstance(text, str):
        cure = "; use load for a file" if hasattr(text, "read") else ""
        raise TypeError(f"loads takes str or bytes, not {type(text).__name__}{cure}")
    value = NotImplemented
    if _native.ACCELERATED and not (options.unpack or options.parse_float or options.parse_int):
        value = _native.speedups.decode(text, options.indent or "auto")
    if value is NotImplemented:
        value = decoder_for(text.split("\n"), options).document()
    return apply_hook(value, options.object_hook) if options.object_hook else value


def read_file(fp: IO[str] | IO[bytes]) -> str | bytes:
    if not hasattr(fp, "read"):
        raise TypeError(f"load takes an open file, not {type(fp).__name__}; loads takes text")
    try:
        return fp.read()
    except UnicodeDecodeError as error:
        raise undecodable(error) from None


def undecodable(error: UnicodeDecodeError, first_line: int = 1) -> ToonDecodeError:
    """Return our error for a text file that failed to decode its own bytes."""
    line = first_line + error.object.count(b"\n", 0, error.start)
    msg = f"byte 0x{error.object[error.start]:02X} is not valid {error.encoding.upper()}"
    return ToonDecodeError(f"{msg}; save and open the file as UTF-8", line)


def decoder_for(lines: Iterable[str], options: ReadOptions) -> Decoder:
    if options.unpack:
        from toon._codec.packing.unpacker import Unpacker

        return Unpacker(lines, options)
    return Decoder(lines, options)


def apply_hook(value: Any, hook: Callable[[dict[str, Any]], Any]) -> Any:
    """Pass each object to `hook`, innermost first and in document order, as json does."""
    if type(value) is dict:
        return hook({key: apply_hook(item, hook) for key, item in value.items()})
    if type(value) is list:
        return [apply_hook(item, hook) for item in value]
    return value
