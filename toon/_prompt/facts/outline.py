"""The rows of an outline: each path of a value, and what is there."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from toon._errors import plural
from toon._estimate import estimate_tokens
from toon._json import write_json
from toon._paths import EVERY, format_path
from toon._prompt.facts.phrases import summary
from toon._prompt.select import ARRAYS, TYPE_NAMES, Column

_EXAMPLE = 32  # Characters.
_HEAVY = 0.05  # A path with this share of the tokens is listed before the level above it.


class _Entry(NamedTuple):
    path: str
    depth: int
    column: Column
    tokens: float


def outline_rows(data: Any, path: str) -> list[tuple[float, Callable[[], dict[str, Any]]]]:
    """Return a rank for each row, the lowest for the first to be shown, and a way to make it."""
    entries = _entries(Column([data]), path, 0)
    total = entries[0].tokens or 1
    if len(entries) > 1 and type(data) is dict:
        del entries[0]
    return [
        (
            entry.depth - 1.5 if entry.tokens >= _HEAVY * total else entry.depth,
            partial(_row, entry, total),
        )
        for entry in entries
    ]


def _entries(column: Column, path: str, depth: int) -> list[_Entry]:
    scalars = [value for value in column.values if type(value) not in (dict, *ARRAYS)]
    tokens = estimate_tokens(write_json(scalars)) - 1 if scalars else 0
    if column.steps and type(key := column.steps[-1]) is str:
        tokens += (estimate_tokens(key) + 1) * len(column.values)
    below: list[_Entry] = []
    for step, child in column.children.items():
        is_element = step is EVERY and dict not in column.kinds
        spelled = "*" if step is EVERY and not is_element else format_path([step])
        inner = f"{path}.{spelled}" if path and spelled[0] != "[" else path + spelled
        first, *others = _entries(child, inner, depth if is_element else depth + 1)
        tokens += first.tokens  # type: ignore[assignment]
        # An array's own entry says all that one for its objects would.
        below += others if is_element and others and child.kinds == {dict} else [first, *others]
    return [_Entry(path or ".", depth, column, tokens), *below]


def _row(entry: _Entry, total: float) -> dict[str, Any]:
    column, count = entry.column, len(entry.column.values)
    return {
        "path": entry.path,
        "type": "/".join(dict.fromkeys(TYPE_NAMES[type(value)] for value in column.values)),
        "has": count if count == column.among else f"{count}/{column.among}",
        "share": f"{entry.tokens / total:.0%}",
        "example": _example(column),
    }


def _example(column: Column) -> Any:
    if not column.is_flat:
        sizes = sorted({len(value) for value in column.values if type(value) in (dict, *ARRAYS)})
        most = plural(sizes[-1], "key" if dict in column.kinds else "item")
        return f"{sizes[0]} to {most}" if len(sizes) > 1 else most
    # A constant gets its count too, so that it differs from a mere example.
    if len(column.values) > 1 and (values := summary(column)) and not values.startswith("…"):
        return values
    value = next((value for value in column.values if value not in (None, "")), "")
    text = value if type(value) is str else write_json(value)
    return value if len(text) <= _EXAMPLE else text[:_EXAMPLE] + "…"
