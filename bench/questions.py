"""Questions about a JSON value that have one right answer, drawn from a seed."""

import json
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from random import Random
from typing import Any, NamedTuple, TypeAlias

from toon._json import write_json
from toon._paths import Steps, format_path

Leaf: TypeAlias = tuple[Steps, Any]
_LONGEST_ANSWER = 120  # Characters. Copying a long text tests no reading.
_MOST_MATCHES = 8
_EXCERPT_ITEMS = 8
_CUT_MARK = "…"  # Where a budget has cut a value. That is no data to ask about.


class Question(NamedTuple):
    kind: str  # "value", "unusual" or "all".
    text: str
    answer: Any


def draw_excerpt(value: Any, characters: int, rng: Random) -> Any:
    """Keep the start of each array, and as many fields as fit, the same ones in every record."""

    def cut(value: Any, column: Steps, kept: Container[Steps] | None) -> Any:
        if type(value) is list:
            return [cut(item, (*column, 0), kept) for item in value[:_EXCERPT_ITEMS]]
        if type(value) is not dict:
            return value
        keys = [key for key in value if kept is None or (*column, key) in kept]
        return {key: cut(value[key], (*column, key), kept) for key in keys}

    value = cut(value, (), None)
    columns, main = _columns(_leaves(value, ())), _Records(value)
    short = [steps for steps, leaves in columns.items() if all(map(_is_short, leaves))]
    label = [(*main.steps, 0, *main.label)] if main.label else []
    kept: set[Steps] = set()
    for steps in label + _some(short, len(short), rng):
        more = kept | {steps[: end + 1] for end in range(len(steps))}
        if len(write_json(cut(value, (), more))) <= characters:
            kept = more
    return cut(value, (), kept)


def draw_questions(value: Any, count: int, rng: Random, lists: bool = True) -> list[Question]:
    """A sixth ask for lists of the records that match. Of the rest, half ask for odd values."""
    columns, records = _columns(filter(_is_short, _leaves(value, ()))), _Records(value)
    questions = _some(records.conditions(), count // 6, rng) if lists else []
    unusual = [odd for column in columns.values() if (odd := _unusual(column))]
    asked = dict.fromkeys(_spread(unusual, (count - len(questions)) // 2, rng), "unusual")
    others = [[leaf for leaf in column if leaf not in asked] for column in columns.values()]
    asked |= dict.fromkeys(_spread(others, count - len(questions) - len(asked), rng), "value")
    questions += [Question(kind, records.ask_for(s), leaf) for (s, leaf), kind in asked.items()]
    return _some(questions, count, rng)


def is_right(question: Question, answer: Any) -> bool:
    if question.kind != "all":
        return _spelled(answer) == _spelled(question.answer)
    return type(answer) is list and sorted(map(_spelled, answer)) == sorted(
        map(_spelled, question.answer)
    )


class _Records:
    """The largest array of records, each known by a field that tells it from the others."""

    def __init__(self, value: Any) -> None:
        self.steps, rows = max(_arrays(value, ()), key=lambda a: len(str(a[1])), default=((), []))
        self.rows = [{s: v for s, v in _leaves(row, ()) if int not in map(type, s)} for row in rows]
        unique = [
            steps
            for steps in (self.rows[0] if rows else ())
            if len({_spelled(row[steps]) for row in self.rows if steps in row}) == len(rows)
        ]
        self.label = min(
            unique,
            key=lambda s: (s[-1] not in ("id", "name"), len(s), len(str(self.rows[0][s]))),
            default=None,
        )
        self.name = f"`{format_path(self.steps)}`" if self.steps else "the root array"

    def ask_for(self, steps: Steps) -> str:
        at = len(self.steps)
        if not self.label or steps[:at] != self.steps or steps[at + 1 :] == self.label:
            return f"What is the value at `{format_path(steps)}`?"
        label = _spelled(self.rows[int(steps[at])][self.label])
        return (
            f"In {self.name}, take the record whose `{format_path(self.label)}` is {label}."
            f" What is its value at `{format_path(steps[at + 1 :])}`?"
        )

    def conditions(self) -> list[Question]:
        matches = defaultdict(list)
        for row in self.rows if self.label else ():
            for steps, leaf in row.items():
                matches[steps, _spelled(leaf)].append(row[self.label or ()])
        return [
            Question(
                "all",
                f"In {self.name}, list the `{format_path(self.label or ())}` of every record whose"
                f" `{format_path(steps)}` is {text}.",
                labels,
            )
            for (steps, text), labels in matches.items()
            if 1 < len(labels) <= min(_MOST_MATCHES, len(self.rows) - 1)
            and len(text) < _LONGEST_ANSWER
        ]


def _leaves(value: Any, steps: Steps) -> Iterator[Leaf]:
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*steps, step))
    elif _CUT_MARK not in f"{steps}{value}":
        yield steps, value


def _is_short(leaf: Leaf) -> bool:
    return len(_spelled(leaf[1])) <= _LONGEST_ANSWER


def _columns(leaves: Iterable[Leaf]) -> dict[Steps, list[Leaf]]:
    """Group the leaves whose paths differ only in their indexes."""
    columns = defaultdict(list)
    for steps, leaf in leaves:
        columns[tuple(0 if type(step) is int else step for step in steps)].append((steps, leaf))
    return columns


def _arrays(value: Any, steps: Steps) -> Iterator[tuple[Steps, list[Any]]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _arrays(item, (*steps, key))
    elif isinstance(value, list) and len(value) > 2 and all(isinstance(v, dict) for v in value):
        yield steps, value


def _unusual(column: list[Leaf]) -> list[Leaf]:
    """Return the values that differ from one that at least half of the column has."""
    [(usual, times)] = Counter(_spelled(leaf) for _, leaf in column).most_common(1)
    is_usual = times > 1 and 2 * times >= len(column)
    return [leaf for leaf in column if is_usual and _spelled(leaf[1]) != usual]


def _spread(columns: list[list[Leaf]], count: int, rng: Random) -> list[Leaf]:
    """Draw from as many different columns as there are."""
    turns = [
        (turn, rng.random(), leaf)
        for c in columns
        for turn, leaf in enumerate(_some(c, count, rng))
    ]
    return [leaf for _, _, leaf in sorted(turns, key=lambda each: each[:2])[:count]]


def _some(items: list[Any], count: int, rng: Random) -> list[Any]:
    return rng.sample(items, min(count, len(items)))


def _spelled(value: Any) -> str:
    is_whole = type(value) is float and value.is_integer()
    return json.dumps(int(value) if is_whole else value, ensure_ascii=False)
