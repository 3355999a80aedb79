"""The steps from an object to text: normalise it, then encode or pack it."""

import io
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

from toon import _native
from toon._codec.encoder import Encoder, write_comment
from toon._codec.normalise import Normaliser
from toon._codec.options import NO_STACK, WriteOptions
from toon._errors import ToonEncodeError


def plain(obj: Any, options: WriteOptions) -> Any:
    return Normaliser(options).root(obj)


def write(data: Any, options: WriteOptions) -> str:
    """Return the text of plain data."""
    if _native.ACCELERATED and not (options.pack or options.spaced):
        text = _native.speedups.encode(
            data, options.delimiter, options.indent, bool(options.canonical)
        )
        if text and options.comment is not None:
            return f"{write_comment(options.comment)}\n{text}"
        if text:
            return text
    return "".join(_pieces(data, options))


def write_pieces(obj: Any, options: WriteOptions) -> Iterator[str]:
    if options.pack:  # Packing must see each array whole.
        yield from _pieces(plain(obj, options), options)
        return
    from toon._codec.spool import Spool

    with closing(Spool()) as spool:
        yield from _pieces(Normaliser(options, spool).root(obj), options)


def _pieces(data: Any, options: WriteOptions) -> Iterator[str]:
    try:
        if options.pack:
            from toon._codec.packing.packer import Packer

            yield from Packer(options).document(data)
        else:
            yield from Encoder(options).document(data)
    except RecursionError:
        raise ToonEncodeError(NO_STACK) from None


def text_writer(fp: Any) -> Callable[[str], object]:
    """Return a function that writes text to `fp`, as UTF-8 if the file is binary."""
    if not hasattr(fp, "write"):
        raise TypeError(f"dump writes to an open file, not to {type(fp).__name__}")
    is_binary = isinstance(fp, io.RawIOBase | io.BufferedIOBase) or (
        not hasattr(fp, "encoding") and "b" in str(getattr(fp, "mode", "")) and _takes_bytes(fp)
    )
    return (lambda text: fp.write(text.encode())) if is_binary else fp.write


def _takes_bytes(fp: Any) -> bool:
    """A wrapper's mode may be that of the file under it, so ask the wrapper."""
    try:
        fp.write(b"")
    except TypeError:
        return False
    return True
