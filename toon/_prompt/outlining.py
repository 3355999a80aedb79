"""outline: a map of a value's paths, to choose what to select or exclude."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import chain
from typing import Any, NamedTuple

from toon._errors import ToonError, plural
from toon._estimate import estimate_tokens
from toon._options import WriteOptions
from toon._prompt.cuts import ARRAYS
from toon._prompt.search import Ladder
from toon._prompt.shape import Shape, checked_shape
from toon._prompt.shaping import Shaped
from toon._prompt.tokens import TokenCounter, Tokenizer, counter_for
from toon._steps import write
from toon._syntax import CONTAINERS, EVERY, ValuePath, format_path, path_as_given, write_json

_MOST_ROWS = 10_000  # Of an array that has to be read to be known.
_FEW_VALUES = 4
_EXAMPLE = 32  # Characters.
_HEAVY = 0.05  # A path with this share of the tokens is listed before the level above it.
_TYPES = {dict: "object", list: "array", tuple: "array", str: "text", int: "int", bool: "bool"}
_TYPES |= {float: "number", Decimal: "number", type(None): "null"}


class _Entry(NamedTuple):
    path: str
    depth: int
    values: list[Any]
    among: int  # How many records could have had it.
    tokens: float


def outline(
    obj: Any, *, path: ValuePath | None = None, max_tokens: int = 1000, tokenizer: Tokenizer = None
) -> str:
    """Return each path of `obj`, its type, how many have it, its share of tokens and an example.

    >>> print(outline({"users": [{"id": 1, "bio": "Counts things"}, {"id": 2}]}))
    [3|]{path|type|has|share|example}:
      users|array|1|100%|2 items
      users[*].id|int|2|53%|1, 2
      users[*].bio|text|1/2|33%|Counts things
    """
    return write_outline(obj, checked_shape(path, max_tokens=max_tokens), counter_for(tokenizer))


def write_outline(obj: Any, shape: Shape, counter: TokenCounter, end: str = "") -> str:
    budget = shape.max_tokens or 1000
    shaped = Shaped(obj, shape._replace(max_tokens=budget), WriteOptions(default=_type_name))
    shaped.read_more(shaped.data, {}, _MOST_ROWS / 16)
    base = path_as_given(shape.path)
    entries: list[_Entry] = []
    total = _survey([shaped.data], base.removeprefix("."), 0, 1, entries) or 1
    if len(entries) > 1 and type(shaped.data) is dict:
        del entries[0]
    order = sorted(
        range(len(entries)),
        key=lambda at: entries[at].depth - 1.5 * (entries[at].tokens >= _HEAVY * total),
    )
    partly = [
        loss
        for loss in shaped.losses(shaped.data, {})
        if loss.total is None or loss.end < loss.total
    ]
    notes = [
        f"only the first {loss.end} of {loss.path or 'the rows'} were read" for loss in partly[:1]
    ]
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


def _survey(values: list[Any], path: str, depth: int, among: int, entries: list[_Entry]) -> float:
    """List the entries for the values at one path and below it, and return their tokens."""
    at = len(entries)
    objects = [value for value in values if type(value) is dict]
    items = [item for value in values if type(value) in ARRAYS for item in value]
    scalars = [value for value in values if type(value) not in CONTAINERS]
    tokens = estimate_tokens(write_json(scalars)) - 1 if scalars else 0.0
    for step, inner in _columns(objects):
        keys = chain.from_iterable(objects) if step is EVERY else [step]
        name = estimate_tokens(" ".join(keys)) * (1 if step is EVERY else len(inner))
        spelled = "*" if step is EVERY else format_path([step])
        below = f"{path}.{spelled}" if path and spelled[0] != "[" else path + spelled
        first = len(entries)
        among_these = len(inner) if step is EVERY else len(objects)
        own = _survey(inner, below, depth + 1, among_these, entries) + name + len(inner)
        entries[first] = entries[first]._replace(tokens=own)
        tokens += own
    if items:
        first = len(entries)
        tokens += _survey(items, f"{path}[*]", depth, len(items), entries)
        if len(entries) > first + 1 and set(map(type, items)) == {dict}:
            del entries[first]  # The array's own entry says all that this would.
    entries.insert(at, _Entry(path or ".", depth, values, among, tokens))
    return tokens


def _columns(objects: list[dict[str, Any]]) -> Iterator[tuple[Any, list[Any]]]:
    columns: dict[str, list[Any]] = {}
    for obj in objects:
        for key, value in obj.items():
            columns.setdefault(key, []).append(value)
    if _are_data(columns, len(objects)):
        return iter([(EVERY, [*chain.from_iterable(columns.values())])])
    return iter(columns.items())


def _are_data(columns: dict[str, list[Any]], objects: int) -> bool:
    """Tell keys that are data, such as ids or package names, from the names of fields."""
    values = [*chain.from_iterable(columns.values())]
    kinds = {_TYPES[type(value)] for value in values} - {"null"}
    if len(kinds) != 1 or len(columns) < 2:
        return False
    are_odd = 2 * sum(not key.isidentifier() or key[-1].isdigit() for key in columns) > len(columns)
    are_rare = objects > 2 and len(values) * 4 < len(columns) * objects
    if kinds != {"object"}:
        return len(columns) > (8 if are_odd or are_rare else 64)
    records = [value for value in values if value]
    fields = set(chain.from_iterable(records))
    are_alike = 2 * sum(map(len, records)) > len(fields) * len(records)
    return (are_alike and (are_odd or len(columns) > 4)) or (are_rare and len(columns) > 8)


def _row(entry: _Entry, total: float) -> dict[str, Any]:
    values = entry.values
    return {
        "path": entry.path,
        "type": "/".join(dict.fromkeys(_TYPES[kind] for kind in dict.fromkeys(map(type, values)))),
        "has": len(values) if len(values) == entry.among else f"{len(values)}/{entry.among}",
        "share": f"{entry.tokens / total:.0%}",
        "example": _example([value for value in values if value is not None]),
    }


def _example(values: list[Any]) -> Any:
    if sizes := [len(value) for value in values if type(value) in CONTAINERS]:
        noun = "key" if dict in map(type, values) else "item"
        return f"{min(sizes)} to " * (min(sizes) < max(sizes)) + plural(max(sizes), noun)
    distinct = [value for _, value in dict.fromkeys(zip(map(type, values), values, strict=True))]
    texts = [v if type(v) is str and v else write_json(v) for v in distinct[: _FEW_VALUES + 1]]
    if 1 < len(texts) <= _FEW_VALUES and len(listed := ", ".join(texts)) < 2 * _EXAMPLE:
        return listed
    if not texts or type(distinct[0]) is not str:
        return distinct[0] if texts and len(texts[0]) <= _EXAMPLE else ""
    text = max(texts, key=lambda text: text != '""')
    return text if len(text) <= _EXAMPLE else text[:_EXAMPLE] + "…"
