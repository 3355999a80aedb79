"""chunks: one long array as several complete documents."""

import itertools
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from toon._errors import ToonError
from toon._options import Hook, Pack, WriteOptions, write_options
from toon._prompt.cuts import ARRAYS, outermost_arrays, replaced
from toon._prompt.search import Ladder
from toon._prompt.shape import Names, Shape, checked_shape, whole_number
from toon._prompt.shaping import Shaped
from toon._prompt.tokens import Tokenizer, counter_for
from toon._steps import write
from toon._syntax import Steps, ValuePath, array_at, format_path
from toon._values import plain_rows, row_source

_BATCH = 1000


def chunks(
    obj: Any,
    max_tokens: int,
    *,
    path: ValuePath | None = None,
    fields: Names = None,
    exclude: Names = None,
    tokenizer: Tokenizer = None,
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
) -> Iterator[str]:
    """Yield documents of at most `max_tokens` that share out the records of one array.

    >>> list(chunks({"n": list(range(1, 7))}, 12, tokenizer=len))
    ['n[3]: 1,2,3', 'n[3]: 4,5,6']
    """
    shape = checked_shape(fields=fields, exclude=exclude)
    max_tokens, count = whole_number("max_tokens", max_tokens, 1), counter_for(tokenizer).count
    options = write_options(
        delimiter, indent, indent_size, canonical, pack, legend, comment, spaced, sort_keys, default
    )
    envelope, steps, records = _open(obj, path, shape, options)

    def document(part: list[Any]) -> str:
        return write(replaced(envelope, {steps: part}), options)

    return _split(records, document, count, max_tokens, steps)


def _open(
    obj: Any, path: ValuePath | None, shape: Shape, options: WriteOptions
) -> tuple[Any, Steps, Iterator[Any]]:
    """Return what surrounds the array, the keys that lead to it, and its records."""
    if not path and (rows := row_source(obj)) is not None:
        is_whole = shape == Shape()
        return None, (), plain_rows(rows, options) if is_whole else _shaped(rows, shape, options)
    data = Shaped(obj, shape, options).data
    steps, array = array_at(data, path or _only_array(data))
    return _without_other_records(data, [*steps]) if steps else None, steps, iter(array)


def _shaped(rows: Iterator[Any], shape: Shape, options: WriteOptions) -> Iterator[Any]:
    """Select from an iterator's rows a batch at a time. The first batch checks the names."""
    while batch := Shaped(islice(rows, _BATCH), shape, options).data:
        yield from batch
        shape = shape._replace(fields_may_be_absent=True)


def _only_array(data: Any) -> list[str]:
    arrays = dict(outermost_arrays(data))
    paths = [steps for steps, array in arrays.items() if _has_records(array)] or list(arrays)
    if len(paths) > 1:
        names = ", ".join(map(format_path, paths[:30]))
        raise ToonError(f"there are several arrays ({names}); name the one to split with path=")
    return list(map(str, paths[0])) if paths else []


def _has_records(value: Any) -> bool:
    return type(value) in ARRAYS and dict in map(type, value)


def _without_other_records(data: Any, keys: list[str | int]) -> Any:
    """Every chunk repeats what is left, so records that were not asked for stay out."""
    if type(data) is not dict:
        return data
    return {
        key: _without_other_records(value, keys[1:] if [key] == keys[:1] else [])
        for key, value in data.items()
        if [key] == keys[:1] or not _has_records(value)
    }


def _split(
    records: Iterator[Any],
    document: Callable[[list[Any]], str],
    count: Callable[[str], int],
    max_tokens: int,
    steps: Steps,
) -> Iterator[str]:
    waiting: list[Any] = []

    def sizes() -> Iterator[int]:
        for size in itertools.count(1):
            waiting.extend(islice(records, max(0, size - len(waiting))))
            if size > len(waiting):
                return
            yield size

    done = size = 0
    while True:
        size = Ladder(sizes()).highest(lambda n: count(document(waiting[:n])), max_tokens, size)
        if not size and (needed := count(document(waiting[:1]))) > max_tokens:
            what = f"the record {format_path([*steps, done])}" if waiting else "the empty array"
            raise ToonError(
                f"{what} takes {needed} tokens as a document of its own, and max_tokens is"
                f" {max_tokens}"
            )
        yield document(waiting[:size])
        del waiting[:size]
        done += size
        if not waiting:
            return
