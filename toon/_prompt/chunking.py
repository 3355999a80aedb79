"""chunks: one long array as several complete documents."""

import sys
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, Unpack

from toon._errors import ToonError
from toon._options import Style
from toon._paths import ValuePath
from toon._prompt.request import (
    Names,
    Request,
    Where,
    checked_request,
    checked_style,
    whole_number,
)
from toon._prompt.search import most
from toon._prompt.select import Run, Selection
from toon._prompt.tokens import Tokenizer, counter_for
from toon._steps import write
from toon._values import lazy


def chunks(
    obj: Any,
    max_tokens: int,
    *,
    path: ValuePath | None = None,
    where: Where = None,
    find: str | None = None,
    sort: Names = None,
    fields: Names = None,
    exclude: Names = None,
    tokenizer: Tokenizer = None,
    **style: Unpack[Style],
) -> Iterator[str]:
    """Yield documents of at most `max_tokens` that share out the records of one array.

    >>> list(chunks({"n": list(range(1, 7))}, 12, tokenizer=len))
    ['n[3]: 1,2,3', 'n[3]: 4,5,6']
    """
    request = checked_request(
        path=path, where=where, find=find, sort=sort, fields=fields, exclude=exclude
    )
    max_tokens = whole_number("max_tokens", max_tokens, 1)
    count = counter_for(tokenizer).within(max_tokens)
    options = checked_style(style)._replace(is_part=True)
    run, around = _open(lazy(obj, options), request)
    return _split(run, lambda rows: write(around(rows), options), count, max_tokens)


def _open(root: Any, request: Request) -> tuple[Run, Callable[[list[Any]], Any]]:
    """Return the run to split, and a function that puts the envelope around a part of it."""
    selection = Selection(root, request._replace(limit=sys.maxsize // 4), is_one_array=True)
    [run] = selection.main
    for other in selection.runs.values():
        if other is not run and not other.records.are_objects:
            other.read(None)

    def around(rows: list[Any]) -> Any:
        """Every chunk repeats the envelope, so records that were not asked for stay out."""
        return selection.filled(
            lambda each: (
                rows
                if each is run
                else None
                if each.records.are_objects
                else each.shaped(each.rows)
            )
        )

    return run, around


def _split(
    run: Run, document: Callable[[list[Any]], str], count: Callable[[str], int], max_tokens: int
) -> Iterator[str]:
    records = run.stream()
    waiting: list[Any] = []

    def tokens(size: int) -> int:
        waiting.extend(islice(records, max(0, size - len(waiting))))
        return count(document(waiting[:size])) if size <= len(waiting) else 2 * max_tokens

    done = size = 0
    while True:
        size = most(sys.maxsize, tokens, max_tokens, size)
        if not size and (needed := count(document(waiting[:1]))) > max_tokens:
            what = f"the record {run.name}[{done}]" if waiting else "the empty array"
            raise ToonError(
                f"{what} takes {needed} tokens as a document of its own, and max_tokens is"
                f" {max_tokens}"
            )
        yield document(waiting[:size])
        done += size
        waiting[:] = waiting[size:] or islice(records, 1)
        if not waiting:
            return
