"""The codec's public functions. The Python encoder and decoder load on first use."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any, Literal

from toon import _native
from toon._codec.options import read_options, write_options


def dumps(
    obj: Any,
    *,
    delimiter: str | None = None,
    indent: int = 2,
    canonical: bool = False,
    pack: bool = False,
    comment: str | None = None,
    spaced: bool = False,
    sort_keys: bool = False,
    default: Callable[[Any], Any] | None = None,
) -> str:
    """Return `obj` as TOON text, with no final newline.

    >>> print(dumps({"users": [{"id": 1, "name": "Ada"}, {"id": 2, "name": "Bo"}]}))
    users[2]{id,name}:
      1,Ada
      2,Bo
    """
    # The accelerator declines bad options too, so plain data pays for no check in Python.
    if _native.ACCELERATED and comment is None and not (pack or spaced or sort_keys):
        text = _native.speedups.encode(obj, delimiter, indent, canonical)
        if text is not None:
            return text
    options = write_options(
        delimiter=delimiter,
        indent=indent,
        canonical=canonical,
        pack=pack,
        comment=comment,
        spaced=spaced,
        sort_keys=sort_keys,
        default=default,
    )
    from toon._codec.writing import plain, write

    return write(plain(obj, options), options)


def iterencode(obj: Any, **options: Any) -> Iterator[str]:
    """Yield the text of `dumps(obj, **options)` in pieces, without holding all of it.

    >>> "".join(iterencode({"squares": (n * n for n in range(4))}))
    'squares[4]: 0,1,4,9'
    """
    from toon._codec.writing import write_pieces

    return write_pieces(obj, write_options(**options))


def dump(obj: Any, fp: IO[str] | IO[bytes], **options: Any) -> None:
    """Write `obj` to a text or binary file as it is encoded.

    >>> import sys
    >>> dump({"ok": True}, sys.stdout)
    ok: true
    """
    from toon._codec.writing import text_writer

    write = text_writer(fp)
    for piece in iterencode(obj, **options):
        write(piece)


def loads(
    text: str | bytes | bytearray | memoryview,
    *,
    strict: bool = True,
    indent: int | Literal["auto"] = 2,
    unpack: bool = False,
    parse_float: Callable[[str], Any] | None = None,
    parse_int: Callable[[str], Any] | None = None,
    object_hook: Callable[[dict[str, Any]], Any] | None = None,
) -> Any:
    """Return the value of a TOON document, given as text or as UTF-8.

    >>> loads("tags[2]: red,7")
    {'tags': ['red', 7]}
    """
    if _native.ACCELERATED and not (unpack or parse_float or parse_int or object_hook):
        value = _native.speedups.decode(text, indent)
        if value is not NotImplemented:
            return value
    options = read_options(
        strict=strict,
        indent=indent,
        unpack=unpack,
        parse_float=parse_float,
        parse_int=parse_int,
        object_hook=object_hook,
    )
    from toon._codec.reading import read

    return read(text, options)


def load(fp: IO[str] | IO[bytes], **options: Any) -> Any:
    """Return the value of the TOON document in a text or binary file.

    >>> import io
    >>> load(io.BytesIO(b"id: 7"))
    {'id': 7}
    """
    from toon._codec.reading import read_file

    return loads(read_file(fp), **options)


def iterrows(
    lines: Iterable[str] | Iterable[bytes], path: str | Sequence[str] | None = None, **options: Any
) -> Iterator[Any]:
    """Yield the elements of the root array, or of the array at `path`, as their lines arrive.

    >>> next(iterrows(["users[2]{id,name}:", "  1,Ada", "  2,Bo"], "users"))
    {'id': 1, 'name': 'Ada'}
    """
    from toon._codec.rows import read_rows

    return read_rows(lines, path, read_options(**options))
