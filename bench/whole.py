"""Questions about all the records of a document, to be answered from its first page alone.

Their fields are drawn at random, with no regard to what the page happens to say.
"""

import json
from collections import Counter
from random import Random
from typing import Any

import toon
from bench.questions import Question
from bench.records import Steps, columns, main_records, plant

BUDGET = 1500
FORMS = {"toon-page": None, "toon-page-no-digest": False}
TASK = """\
The text above is the first page of a larger result. The questions are about all of its records,
shown or not. An index counts from 0. If the page does not let you be sure, answer "unknown":
a wrong answer is worse. Reply with one JSON object from each question's number to its answer,
as in {"1": 7, "2": "unknown", "3": "text"}."""

_DEPTH = 2
_FEW = 8
_LEAST_RECORDS = 10


def first_pages(document: Any, random: Random) -> tuple[dict[str, str], list[Question]]:
    """Return the page in each of FORMS. There is none if it is the whole, or has few records."""
    document = json.loads(json.dumps(document))
    path, records = main_records(document)
    if len(records) < _LEAST_RECORDS:
        return {}, []
    planted = plant(records, "value", random) if random.random() < 0.5 else None
    pages = {
        form: toon.view(document, "auto", max_tokens=BUDGET, digest=digest)
        for form, digest in FORMS.items()
    }
    if not all(page.cuts for page in pages.values()):
        return {}, []
    noun = f"records of `{'.'.join(path)}`" if path else "records"
    fields = columns(records, _DEPTH)
    questions = [Question("size", f"How many {noun} are there in all?", len(records))]
    for ask in (_extreme, _extreme, _count, _count, _missing):
        drawn = [found for steps in fields if (found := ask(steps, fields[steps], records, random))]
        if drawn := [question for question in drawn if question not in questions]:
            questions.append(random.choice(drawn))
    constants = [steps for steps, column in fields.items() if _is_constant(column, records)]
    if steps := planted.field if planted else random.choice(constants or [()]):
        text = f'Does any record have `{".".join(steps)}` = "vanished"?'
        text += ' Give the index of the first that does, or "none".'
        questions.append(Question("odd", text, planted.at if planted else "none"))
    return {form: page.text for form, page in pages.items()}, questions


def _is_constant(column: dict[int, Any], records: list[Any]) -> bool:
    values = set(column.values())
    return len(column) == len(records) and len(values) == 1 and type(values.pop()) is str


def _extreme(
    steps: Steps, column: dict[int, Any], records: list[Any], random: Random
) -> Question | None:
    values = {value for value in column.values() if value is not None}
    are_dates = all(type(v) is str and v[:4].isdigit() and v[4:5] in "-/" and v[4:] for v in values)
    if len(values) < 3 or not (are_dates or {*map(type, values)} <= {int, float}):
        return None
    word, pick = random.choice([("greatest", max), ("least", min)])
    return Question("extreme", f"What is the {word} `{'.'.join(steps)}`?", pick(values))


def _count(
    steps: Steps, column: dict[int, Any], records: list[Any], random: Random
) -> Question | None:
    counts = Counter(value for value in column.values() if type(value) in (str, bool) and value)
    if not 1 < len(set(column.values())) <= _FEW or not counts:
        return None
    value = random.choice([*counts])
    text = f"How many records have `{'.'.join(steps)}` = {json.dumps(value)}?"
    return Question("count", text, counts[value])


def _missing(
    steps: Steps, column: dict[int, Any], records: list[Any], random: Random
) -> Question | None:
    if len(steps) > 1:
        return None
    missing = sum(record.get(steps[0]) is None for record in records)
    text = f"In how many records is `{steps[0]}` null or absent?"
    return Question("missing", text, missing) if 0 < missing < len(records) else None
