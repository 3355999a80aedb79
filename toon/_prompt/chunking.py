"""chunks: one long array as several complete documents."""

import itertools
import sys
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from toon._errors import ToonError
from toon._options import Hook, Pack, write_options
from toon._paths import Steps, ValuePath, array_at, format_path
from toon._prompt.cuts import replaced
from toon._prompt.keeping import Keeper
from toon._prompt.keys import Keys
from toon._prompt.patterns import (
    ANY_ARRAYS,
    ARRAYS,
    elements,
    is_known,
    past,
    rests_at,
    without_root,
)
from toon._prompt.records import Part, Records, part_at, runs_in
from toon._prompt.request import Names, Request, Where, checked_request, whole_number
from toon._prompt.runs import Run
from toon._prompt.search import Ladder
from toon._prompt.selection import Selection
from toon._prompt.tokens import Tokenizer, counter_for
from toon._steps import write
from toon._values import lazy, opened, settled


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
    request = checked_request(
        path=path, where=where, find=find, sort=sort, fields=fields, exclude=exclude
    )
    max_tokens, count = whole_number("max_tokens", max_tokens, 1), counter_for(tokenizer).count
    options = write_options(
        delimiter, indent, indent_size, canonical, pack, legend, comment, spaced, sort_keys, default
    )
    options = options._replace(is_part=True)
    envelope, steps, records = _open(lazy(obj, options), request)

    def document(part: list[Any]) -> str:
        return write(replaced(envelope, {steps: part}), options)

    return _split(records, document, count, max_tokens, steps)


def _open(root: Any, request: Request) -> tuple[Any, Steps, Iterator[Any]]:
    """Return what surrounds the array, the keys that lead to it, and its records."""
    keys = Keys.excluding(request.exclude, ())
    path = request.path or _only_array(Records(Part(root), (), root, keys), request.fields)
    part = part_at(root, path, lambda value: elements(opened(value)))
    if type(opened(part.value)) not in ANY_ARRAYS:
        array_at(settled(root), path)  # It says what is there instead.
    envelope, names = None, request.fields
    if part.steps:
        own = [name for name in names if is_known(root, rests_at(name, ()), 1)]
        rests = [rest for name in own for rest in past(without_root(name), part.steps)]
        if rests and len(own) == len(names):
            keys = keys.wanting(rest for name in names for rest in rests_at(name, ()))
        beside = [name for name in own if not is_known(part.value, rests_at(name, part.way), 1)]
        names = () if "" in rests else (*[name for name in names if name not in beside],) or names
        shell = Keeper({part.steps: Run((), 0, lambda _: None)}, None).kept(root, keys, ())
        envelope = _without_other_records(shell, part.steps)
    # A limit says that an iterator may be endless, so that it is not searched for a field for ever.
    request = request._replace(fields=names, limit=sys.maxsize // 2)
    return envelope, part.steps, Selection(part, request).stream()


def _only_array(root: Records, fields: tuple[str, ...]) -> Steps:
    arrays = [*runs_in(root, lambda _: False)]
    arrays = [each for each in arrays if any(past(name, each.steps) for name in fields)] or arrays
    paths = [each.steps for each in [each for each in arrays if each.are_objects] or arrays]
    if len(paths) > 1:
        names = ", ".join(map(format_path, paths[:30]))
        raise ToonError(f"there are several arrays ({names}); name the one to split with path=")
    return paths[0] if paths else ()


def _without_other_records(data: Any, steps: Steps) -> Any:
    """Every chunk repeats what is left, so records that were not asked for stay out."""
    if type(data) is not dict:
        return data
    return {
        key: _without_other_records(value, steps[1:] if (key,) == steps[:1] else ())
        for key, value in data.items()
        if (key,) == steps[:1] or type(value) not in ARRAYS or dict not in map(type, value)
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
