"""Text for a small model: each value stands beside its key, and what records share is said once.

The marks are those of dense text, but for names, patterns and empty cells, which a small model
misreads. docs/reading.md has the measurements behind each choice.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from toon._codec import FREE_VALUES, Encoder
from toon._estimate import estimate_tokens
from toon._json import is_deeper, write_json
from toon._options import MAX_EXPANSION, WriteOptions
from toon._packing import costs
from toon._packing.definitions import measure
from toon._packing.legend import write_small_legend
from toon._packing.marks import HOLE, REST, SIGILS, Mark
from toon._packing.plan import EMPTY, LOOK_AHEAD, Column, Grid, Json
from toon._packing.plan_writer import PlanWriter
from toon._syntax import CONTAINERS

_DEEPEST = 64
_USUAL = 0.75
_HEADER = 14
_NO_CELL = Mark("", optional=True)  # A row cannot start with a JSON object.

Record = dict[str, Any]


class _Choice(NamedTuple):
    plan: Any
    gain: float = 0  # Tokens saved beside JSON.


def pack_for_small_reader(data: Any, options: WriteOptions) -> str:
    """Return the cheapest text among the forms that a small model reads as well as JSON."""
    options = options._replace(delimiter="|", choose_delimiter=False, canonical=False)
    if type(data) not in CONTAINERS or not data:
        return _text(data, options)
    as_json = _text(PlanWriter(options).packed(Json(data)), options)
    taken = set(re.findall(rf'"([{SIGILS}])[0-9]', as_json))
    keys = data if type(data) is dict else ()
    sigil = next((each for each in SIGILS if each not in taken and each not in keys), None)
    if not sigil or is_deeper(data, _DEEPEST) or (choice := _choose(data, 1)).gain <= 0:
        return as_json
    writer = PlanWriter(options, sigil)
    marked = writer.dense(choice.plan, {})
    if options.legend is not False:
        options = options.with_comments([write_small_legend(writer.used, sigil, options.is_part)])
    text = _text(marked, options)
    allowed = max(FREE_VALUES, MAX_EXPANSION * len(text))
    if 2 * len(as_json) > allowed and measure(data)[0] > allowed:
        return as_json
    return min(as_json, text, key=estimate_tokens)


def _text(data: Any, options: WriteOptions) -> str:
    return "".join(Encoder(options).document(data))


def _choose(value: Any, level: int) -> _Choice:
    if type(value) not in CONTAINERS or not value:
        return _Choice(value)
    choices = [_Choice(Json(value))]
    if type(value) is dict:
        if level < LOOK_AHEAD:
            fields = {key: _choose(item, level + 1) for key, item in value.items()}
            gain = sum([field.gain - costs.INDENT for field in fields.values()])
            choices.append(_Choice({key: field.plan for key, field in fields.items()}, gain))
    elif len(value) > 1 and set(map(type, value)) == {dict}:
        choices.append(_lines(value))
    return max(choices, key=lambda choice: choice.gain)


def _lines(records: Sequence[Record]) -> _Choice:
    shared, own = _split(records)
    gain = estimate_tokens(write_json(records)) - estimate_tokens(write_json([shared, own]))
    gain -= _HEADER + 2 * len(records)
    columns = Column(_NO_CELL, 0, [EMPTY] * len(own)), Column(REST, 0, own)
    return _Choice(Grid(columns, gain, shared), gain)


def _split(records: Sequence[Record]) -> tuple[Record, list[Record]]:
    """Return the fields that records share, and what is left of each record."""
    shared: Record = {}
    own = list(map(dict, records))
    for key in records[0]:
        if key == _NO_CELL.key or not all(key in record for record in records):
            continue
        values = [record[key] for record in records]
        if set(map(type, values)) == {dict} and any(values):
            inner, rests = _split(values)
            if inner:
                shared[key] = inner
                for record, rest in zip(own, rests, strict=True):
                    if rest:
                        record[key] = rest
                    else:
                        del record[key]
            continue
        texts = list(map(write_json, values))
        [(usual, times)] = Counter(texts).most_common(1)
        would_merge = usual.startswith('{"')
        if times >= _USUAL * len(records) and not (would_merge or HOLE.search(usual)):
            shared[key] = values[texts.index(usual)]
            for record, text in zip(own, texts, strict=True):
                if text == usual:
                    del record[key]
    return shared, own
