"""The comments that tell a model what a page leaves out, and how to get it."""

import re
from collections.abc import Iterator

from toon._errors import plural, printable
from toon._numbers import NUMBER
from toon._paths import Steps
from toon._prompt.cuts import MARK
from toon._prompt.facts import Facts
from toon._prompt.phrases import spell_value, summary
from toon._prompt.query import Query
from toon._prompt.records import holds_an_array
from toon._prompt.selection import Selection
from toon._prompt.tracing import (
    Extent,
    extent_of,
    path_of,
    source_at,
)
from toon._values import column_names, opened, source_of

_MOST_REMARKS = 4
_LIKE_A_PATTERN = re.compile(r"(?<!\|)\|(?!\|)|\.[*+]|\\[dsw]|\*\Z").search


def _about(path: str, remark: str) -> str:
    return f"{printable(path)}: {remark}" if path else remark


def part_shown(selection: Selection, steps: Steps, extent: Extent) -> str:
    start, end, total = extent
    source = opened(source_at(selection, steps).value)
    query = selection.queries.get(steps)
    whole = f"more than {end}" if total is None else f"{total}"
    if selection.counting:
        whole += " counts"
    elif query and query.applied.filters:
        whole += " that match"
    elif type(source) is dict:
        whole += " keys"
    elif not steps and type(selection.data) is str:
        whole += " characters"
    part = f"{end - start} from offset {start}" if start else f"first {end}"
    if start and type(source) is dict and holds_an_array(source, 1):
        whole += "; to page through an array instead, give its path"
    return _about(path_of(selection, steps), f"{part} of {whole}")


def marks_explained(ask: str, has_texts: bool = False, hides_columns: bool = False) -> str:
    """`ask` gets one of the values that are cut."""
    note = f"{MARK} marks a cut" + f" ({MARK}+N: N more characters)" * has_texts
    note += ", which may hold a key that looks absent" * hides_columns
    return f"{note}; to read one, {ask}" if ask else note


def hidden_match(path: str) -> str:
    return f"the text is found in a part that is cut, such as {printable(path)}"


def digest_head(selection: Selection, steps: Steps, facts: Facts, is_one_of_several: bool) -> str:
    query, way = selection.queries.get(steps), source_at(selection, steps).steps
    total = extent_of(selection, steps, 0).total
    noun = printable(way[-1]) if way and type(way[-1]) is str else "records"
    if is_one_of_several and len(way) > 1:
        noun = f"in {printable(path_of(selection, steps))}"
    noun += " that match" * bool(query and query.applied.filters)
    return f"all {total} {noun}" if facts.count == total else f"only the first {facts.count} {noun}"


def remarks(selection: Selection, is_brief: bool) -> list[str]:
    """Say why a run is empty or out of order, where a reader could draw a wrong conclusion."""
    found = []
    if (query := selection.counting) and not selection.part.value and query.rejected.count:
        found.append(_no_match(query, is_brief))
    empty = [
        (steps, q) for steps, q in selection.queries.items() if not selection.runs[steps].chosen
    ]
    for steps, query in sorted(empty, key=lambda each: -each[1].rejected.count):
        run = selection.runs[steps]
        if run.total == 0 and query.rejected.count:
            remark = _no_match(query, is_brief)
        elif run.start and run.start == run.total:
            remark = f"offset {selection.request.offset} is past the last of {run.total}"
        elif run.total == 0 and (names := column_names(source_of(query.records.value))):
            remark = f"no rows; the columns are {', '.join(map(printable, names))}"
        else:
            continue
        found.append(_about(path_of(selection, steps), remark))
    most = 1 if is_brief else _MOST_REMARKS
    if len(found) > most:
        found[most:] = [f"and {plural(len(found) - most, 'other array')} with nothing to show"]
    return found + [*_sorted_as_text(selection)][:1]


def _sorted_as_text(selection: Selection) -> Iterator[str]:
    """Prices often come as text, and then 9 is the greatest of 9 and 10."""
    for steps, query in selection.queries.items():
        for field in filter(None, [query.fields[name] for name, _ in query.order]):
            first = selection.runs[steps].chosen[:_MOST_REMARKS]
            values = [value for _, record in first for value in field.values(record)]
            if values and all(type(value) is str and NUMBER.fullmatch(value) for value in values):
                yield f"{printable(field.name)} holds text, so its numbers are sorted as text"


def _no_match(query: Query, is_brief: bool) -> str:
    words = [f"none of {query.rejected.count} matches"]
    for field, facts in () if is_brief else query.rejected.settle().items():
        values = summary(facts)
        values = values or (f"values such as {spell_value(facts.example)}" if facts.example else "")
        if values:
            absent = query.rejected.absent[field]
            words.append(
                f"{printable(field.name)} has {values}" + f", absent in {absent}" * bool(absent)
            )
    request = query.applied
    texts = [request.find, *(() if callable(request.where) else request.where)]
    if not is_brief and any(map(_LIKE_A_PATTERN, texts)):
        words.append("text is matched as it is, not as a pattern")
    return "; ".join(words)
