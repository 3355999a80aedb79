"""chunks: one long array as several complete documents."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from toon._errors import ToonError
from toon._options import Hook, Pack, WriteOptions, write_options
from toon._prompt.cuts import ARRAYS, outermost_arrays, replaced
from toon._prompt.search import most_that_fit
from toon._prompt.shaping import check_count
from toon._prompt.tokens import Tokenizer, counter_for
from toon._steps import write
from toon._syntax import Steps, array_at, format_path
from toon._values import plain, plain_rows, row_source


def chunks(
    obj: Any,
    max_tokens: int,
    *,
    path: str | Sequence[str | int] | None = None,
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
    check_count("max_tokens", max_tokens, 1)
    writing, count = (
        write_options(
            delimiter,
            indent,
            indent_size,
            canonical,
            pack,
            legend,
            comment,
            spaced,
            sort_keys,
            default,
        ),
        counter_for(tokenizer).count,
    )
    envelope, steps, records = _open(obj, path, writing)

    def document(part: list[Any]) -> str:
        return write(replaced(envelope, {steps: part}), writing)

    return _split(records, document, count, max_tokens, steps)


def _open(
    obj: Any, path: str | Sequence[str | int] | None, options: WriteOptions
) -> tuple[Any, Steps, Iterator[Any]]:
    """Return what surrounds the array, the keys that lead to it, and its records."""
    if not path and (rows := row_source(obj)) is not None:
        return None, (), plain_rows(rows, options)
    data = plain(obj, options)
    steps, array = array_at(data, path or _only_array(data))
    return _without_other_records(data, [*steps]) if steps else None, steps, iter(array)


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
    waiting = list(islice(records, 1))

    def fits(size: int) -> bool:
        waiting.extend(islice(records, max(0, size - len(waiting))))
        return size <= len(waiting) and count(document(waiting[:size])) <= max_tokens

    done = size = 0
    while True:
        size = most_that_fit(fits, guess=size)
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
