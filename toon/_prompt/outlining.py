"""outline: a map of a value's paths, to choose what to select or exclude."""

from functools import cache
from typing import Any

from toon._errors import ToonError
from toon._options import WriteOptions
from toon._paths import ValuePath, path_as_given
from toon._prompt.facts import outline_rows
from toon._prompt.page import remarks
from toon._prompt.request import Request, Where, checked_request
from toon._prompt.search import most
from toon._prompt.select import Selection
from toon._prompt.tokens import TokenCounter, Tokenizer, counter_for
from toon._steps import write
from toon._values import lazy

_MOST_ROWS = 10_000  # Of an iterator.


def outline(
    obj: Any,
    *,
    path: ValuePath | None = None,
    where: Where = None,
    find: str | None = None,
    max_tokens: int = 1000,
    tokenizer: Tokenizer = None,
) -> str:
    """Return each path of `obj`, its type, how many have it, its share of tokens and its values.

    >>> print(outline({"users": [{"id": 1, "bio": "Counts things"}, {"id": 2}]}))
    [3|]{path|type|has|share|example}:
      users|array|1|100%|2 items
      users[*].id|int|2|53%|1 to 2
      users[*].bio|text|1/2|33%|Counts things
    """
    request = checked_request(path=path, where=where, find=find, max_tokens=max_tokens)
    return write_outline(obj, request, counter_for(tokenizer))


def write_outline(obj: Any, request: Request, counter: TokenCounter, end: str = "") -> str:
    budget = request.max_tokens or 1000
    charge = counter.within(budget)
    root = lazy(obj, WriteOptions(default=lambda value: f"<{type(value).__name__}>"))
    selection = Selection(root, request._replace(max_tokens=budget, digest=False)).read(_MOST_ROWS)
    entries = outline_rows(selection.data(), path_as_given(request.path).removeprefix("."))
    order = sorted(range(len(entries)), key=lambda at: entries[at][0])
    row = cache(lambda at: entries[at][1]())
    notes = [
        f"only the first {run.end} of {run.name or 'the rows'} were read"
        for run in selection.runs.values()
        if run.end != run.total
    ][:1] + remarks(selection, is_brief=budget < 200)

    def text(count: int) -> str:
        more = f"{count} of {len(entries)} paths; give a path to see more"
        comments = [*notes, more] if count < len(entries) else notes
        return write([*map(row, sorted(order[:count]))], WriteOptions("|").with_comments(comments))

    count = most(len(entries), lambda count: charge(text(count) + end), budget, budget // 20)
    if charge(text(count) + end) > budget:
        raise ToonError(f"no outline fits in {budget} tokens; raise the budget")
    return text(count)
