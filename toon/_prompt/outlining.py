"""outline: a map of a value's paths, to choose what to select or exclude."""

from typing import Any, NamedTuple

from toon._errors import ToonError, plural
from toon._estimate import estimate_tokens
from toon._json import write_json
from toon._options import WriteOptions
from toon._paths import EVERY, ValuePath, format_path, path_as_given
from toon._prompt.facts import Facts, Word
from toon._prompt.notes import remarks
from toon._prompt.phrases import summary
from toon._prompt.records import part_at
from toon._prompt.request import Request, Where, checked_request
from toon._prompt.search import Ladder
from toon._prompt.selection import Selection
from toon._prompt.tokens import TokenCounter, Tokenizer, counter_for
from toon._prompt.tracing import (
    path_of,
)
from toon._steps import write
from toon._values import lazy

_MOST_ROWS = 10_000  # Of an array that has to be read to be known.
_EXAMPLE = 32  # Characters.
_HEAVY = 0.05  # A path with this share of the tokens is listed before the level above it.


class _Entry(NamedTuple):
    path: str
    depth: int
    facts: Facts
    among: int  # How many records could have had it.
    tokens: float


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
    part = part_at(lazy(obj, WriteOptions(default=_type_name)), request.path)
    selection = Selection(part, request._replace(max_tokens=budget, digest=False)).read(_MOST_ROWS)
    facts = Facts(is_priced=True)
    facts.add([selection.data])
    entries: list[_Entry] = []
    total = _survey(facts, path_as_given(request.path).removeprefix("."), 0, 1, entries) or 1
    if len(entries) > 1 and type(selection.data) is dict:
        del entries[0]
    order = sorted(
        range(len(entries)),
        key=lambda at: entries[at].depth - 1.5 * (entries[at].tokens >= _HEAVY * total),
    )
    notes = [
        f"only the first {run.end} of {path_of(selection, steps) or 'the rows'} were read"
        for steps, run in selection.runs.items()
        if run.has_more
    ][:1] + remarks(selection, is_brief=budget < 200)
    rows: dict[int, dict[str, Any]] = {}

    def text(count: int) -> str:
        rows.update({at: _row(entries[at], total) for at in order[:count] if at not in rows})
        more = [f"{count} of {len(entries)} paths; give a path to see more"] * (
            count < len(entries)
        )
        options = WriteOptions("|", comment="\n".join([*notes, *more]) or None)
        return write([rows[at] for at in sorted(order[:count])], options)

    def tokens(count: int) -> int:
        return counter.count(text(count) + end)

    count = Ladder(range(1, len(entries) + 1)).highest(tokens, budget, budget / 20)
    if tokens(count) > budget:
        raise ToonError(f"no outline fits in {budget} tokens; raise the budget")
    return text(count)


def _type_name(value: Any) -> str:
    return f"<{type(value).__name__}>"


def _survey(facts: Facts, path: str, depth: int, among: int, entries: list[_Entry]) -> float:
    """List the entries for one path and those below it, and return their tokens."""
    at = len(entries)
    tokens: float = facts.settled().tokens
    for step, field in facts.fields.items():
        spelled = "*" if step is EVERY else format_path([step])
        below = f"{path}.{spelled}" if path and spelled[0] != "[" else path + spelled
        first, count = len(entries), field.settled().count
        objects = count if step is EVERY else facts.types.counts["object"]
        key = 0 if step is EVERY else estimate_tokens(step)
        own = _survey(field, below, depth + 1, objects, entries) + (key + 1) * count
        entries[first] = entries[first]._replace(tokens=own)
        tokens += own
    if items := facts.elements:
        first = len(entries)
        tokens += _survey(items, f"{path}[*]", depth, items.settled().count, entries)
        if len(entries) > first + 1 and items.types.counts["object"] == items.count:
            del entries[first]  # The array's own entry says all that this would.
    entries.insert(at, _Entry(path or ".", depth, facts, among, tokens))
    return tokens


def _row(entry: _Entry, total: float) -> dict[str, Any]:
    facts = entry.facts
    return {
        "path": entry.path,
        "type": "/".join(facts.types.counts),
        "has": facts.count if facts.count == entry.among else f"{facts.count}/{entry.among}",
        "share": f"{entry.tokens / total:.0%}",
        "example": _example(facts),
    }


def _example(facts: Facts) -> Any:
    if sizes := [end.value for end in facts.sizes.ends]:
        noun = "key" if facts.types.counts["object"] else "item"
        return f"{sizes[0]} to " * (len(sizes) > 1) + plural(sizes[-1], noun)
    # A constant gets its count too, so that it differs from a mere example.
    if facts.count > 1 and (values := summary(facts)) and not values.startswith("…"):
        return values
    if text := facts.example:
        return text if len(text) <= _EXAMPLE else text[:_EXAMPLE] + "…"
    if numbers := facts.numbers.ends:
        return numbers[0].value if len(write_json(numbers[0].value)) <= _EXAMPLE else ""
    value = next(iter(facts.values.counts)) if facts.values else None
    return value.text == "true" if type(value) is Word else ""
