"""The codec's public functions. Each checks its options; the steps load on first use."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Unpack

from toon import _native
from toon._files import Readable, Writable, read_file, text_writer
from toon._options import (
    MAX_EXPANSION,
    Hook,
    NumberHook,
    ObjectHook,
    Pack,
    PairsHook,
    Reading,
    Style,
    Width,
    read_options,
    write_options,
)


def dumps(
    obj: Any,
    *,
    delimiter: str | None = None,
    indent: int | None = 2,
    indent_size: int | None = None,
    canonical: bool = False,
    pack: Pack = False,
    legend: bool | None = None,
    comment: str | None = None,
    spaced: bool = False,
    sort_keys: bool = False,
    default: Hook = None,
) -> str:
    """Return `obj` as TOON text, with no final newline.

    >>> print(dumps({"users": [{"id": 1, "name": "Ada"}, {"id": 2, "name": "Bo"}]}))
    users[2]{id,name}:
      1,Ada
      2,Bo
    """
    # The accelerator declines bad options too, so plain data pays for no check in Python.
    if comment is None and indent_size is None and not (pack or spaced or sort_keys):
        text = _native.encode(obj, delimiter, indent, canonical, _direct_form)
        if text is not None:
            return text
    options = write_options(
        delimiter, indent, indent_size, canonical, pack, legend, comment, spaced, sort_keys, default
    )
    from toon._steps import write_value

    return write_value(obj, options)


@lru_cache(maxsize=512)
def _direct_form(kind: type) -> Any:
    from toon._values import direct_form

    return direct_form(kind)


def iterencode(obj: Any, **style: Unpack[Style]) -> Iterator[str]:
    """Yield the text of `dumps` in pieces, without holding all of it. It takes the same options.

    >>> "".join(iterencode({"squares": (n * n for n in range(4))}))
    'squares[4]: 0,1,4,9'
    """
    from toon._steps import write_pieces

    return write_pieces(obj, write_options(**style))


def dump(obj: Any, fp: Writable, **style: Unpack[Style]) -> None:
    """Write `obj` to a text or binary file as it is encoded, with the options of `dumps`.

    >>> import sys
    >>> dump({"ok": True}, sys.stdout)
    ok: true
    """
    pieces, write = iterencode(obj, **style), text_writer(fp)
    for piece in pieces:
        write(piece)


def loads(
    text: str | bytes | bytearray | memoryview,
    *,
    strict: bool = True,
    indent: Width = 2,
    indent_size: Width = None,
    unpack: bool | None = None,
    parse_float: NumberHook = None,
    parse_int: NumberHook = None,
    object_hook: ObjectHook = None,
    object_pairs_hook: PairsHook = None,
    max_expansion: int | None = MAX_EXPANSION,
) -> Any:
    """Return the value of a TOON document, given as text or as UTF-8.

    >>> loads("tags[2]: red,7")
    {'tags': ['red', 7]}
    """
    # The accelerator declines bytes and bad options too, so a plain call pays for no check here.
    was_tried = False
    if indent_size is None and not (parse_float or parse_int or object_hook or object_pairs_hook):
        value = _native.decode(text, indent, max_expansion, None, None, unpack)
        if value is not NotImplemented:
            return value
        was_tried = type(text) is str and indent is not None
    options = read_options(
        strict,
        indent,
        indent_size,
        unpack,
        parse_float,
        parse_int,
        object_hook,
        object_pairs_hook,
        max_expansion,
    )
    from toon._steps import read

    return read(text, options, was_declined=was_tried)


def load(fp: Readable, **options: Unpack[Reading]) -> Any:
    """Return the value of the TOON document in a text or binary file, as `loads` reads it.

    >>> import io
    >>> load(io.BytesIO(b"id: 7"))
    {'id': 7}
    """
    return loads(read_file(fp), **options)


def iterrows(
    lines: Iterable[str] | Iterable[bytes],
    path: str | Sequence[str | int] | None = None,
    **options: Unpack[Reading],
) -> Iterator[Any]:
    """Yield the elements of the root array, or of the array at `path`, as their lines arrive.

    It takes the options of `loads`.

    >>> next(iterrows(["users[2]{id,name}:", "  1,Ada", "  2,Bo"], "users"))
    {'id': 1, 'name': 'Ada'}
    """
    from toon._steps import read_rows

    return read_rows(lines, path, read_options(**options))
