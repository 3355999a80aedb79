"""What there is to page in a result that is too long: data, the prose around it, and logs."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from toon._errors import ToonError
from toon._paths import EVERY, Found, Steps, ValuePath, format_path, resolve
from toon._prompt import replaced
from toon._results.embedded import data_in, json_value
from toon._results.lines import Lines

_LEAST_BULK = 500  # Characters. Strings are opened if they have these, and a tenth of the result.
_LEAST_LINES = 20  # A string with fewer is no log.
_LEAST_SPACES = 2  # For each string of a list, on average. With fewer, they are names.
_MOST_KEYS, _MOST_ELEMENTS = 100, 10  # What has more holds records, and no one log.
_DEEPEST = 4
_MOST_PER_QUOTE = 1000  # Characters. With fewer escaped quotes, little of a text can be JSON twice.


class Contents(NamedTuple):
    value: Any  # None for plain text.
    frame: Any  # The value without its logs.
    logs: list[Lines]  # The strings of many lines that are the bulk of it. Plain text is one.
    decoded: list[str]  # The paths of the strings that are shown as the data in them.
    before: str = ""
    after: str = ""
    listed: Lines | None = None  # A list of lines that is most of the value.


def contents_of(text: str, value: Any) -> Contents:
    """`value` is what the text is as JSON, if anything."""
    if type(value) is str:
        text, value = value, json_value(value)
    before, after = [], []
    if type(value) not in (dict, list):
        if not (found := data_in(text)):
            return Contents(None, None, [Lines(text)], [])
        value, before, after = found.value, [found.before], [found.after]

    bulk = max(_LEAST_BULK, len(text) // 10)
    decoded = []
    for steps, string in _long_strings(value, bulk):
        if found := data_in(string):
            value = replaced(value, {steps: found.value})
            decoded.append(format_path(steps))
            before, after = [*before, found.before], [found.after, *after]
    if text.count('\\"') * _MOST_PER_QUOTE > len(text):
        columns = _json_columns(value, bulk)
        value = replaced(value, columns)
        decoded += map(format_path, dict.fromkeys(map(_column, columns)))

    logs = {
        steps: Lines(string, format_path(steps))
        for steps, string in _long_strings(value, bulk)
        if string.count("\n") >= _LEAST_LINES
    }
    frame = replaced(value, {steps: _in_place_of(log) for steps, log in logs.items()})
    listed = _listed_lines(value, len(text) // 2)
    prose = _joined(before), _joined(after)
    return Contents(value, frame, [*logs.values()], decoded, *prose, listed)


def with_list_as_log(contents: Contents, log: Lines) -> Contents:
    [steps] = [steps for steps, _ in _places(contents.value) if format_path(steps) == log.path]
    frame = replaced(contents.frame, {steps: _in_place_of(log)})
    return contents._replace(frame=frame, logs=[*contents.logs, log])


def _in_place_of(log: Lines) -> str:
    return f"… {len(log.lines)} lines"


def _listed_lines(value: Any, least: int) -> Lines | None:
    """Each string must be one line, so that an offset means the same for lines and for records."""
    for steps, items in _places(value):
        if type(items) is list and len(items) > _LEAST_LINES and {*map(type, items)} == {str}:
            text = "".join([item.rstrip("\r\n") + "\n" for item in items])
            if len(text) >= least and text.count(" ") >= _LEAST_SPACES * len(items):
                log = Lines(text, format_path(steps))
                return log if len(log.lines) == len(items) else None
    return None


def log_at(value: Any, path: ValuePath | None, least_lines: int = _LEAST_LINES) -> Lines | None:
    """Return the lines of the string at `path`, if there is one with so many."""
    try:
        found = resolve(value, path or ())
    except ToonError:
        return None
    if type(found) is Found and type(found.value) is str and found.value.count("\n") >= least_lines:
        return Lines(found.value, format_path(found.steps))
    return None


def _long_strings(value: Any, least: int) -> list[tuple[Steps, str]]:
    return [(steps, s) for steps, s in _places(value) if type(s) is str and len(s) >= least]


def _places(value: Any, steps: Steps = ()) -> Iterator[tuple[Steps, Any]]:
    """Yield the value and its parts, but for those inside records."""
    yield steps, value
    if len(steps) < _DEEPEST and type(value) is dict and len(value) <= _MOST_KEYS:
        for key, member in value.items():
            yield from _places(member, (*steps, key))
    elif len(steps) < _DEEPEST and type(value) is list and len(value) <= _MOST_ELEMENTS:
        for index, element in enumerate(value):
            yield from _places(element, (*steps, index))


def _json_columns(value: Any, least: int) -> dict[Steps, Any]:
    """Read the field that holds JSON in record after record, as the body of a message does."""
    strings = [*_json_like_strings(value, ())]
    sizes: Counter[Steps] = Counter()
    for steps, string in strings:
        sizes[_column(steps)] += len(string)
    read = ((steps, json_value(s, str)) for steps, s in strings if sizes[_column(steps)] >= least)
    return {steps: data for steps, data in read if data is not None}


def _json_like_strings(value: Any, steps: Steps) -> Iterator[tuple[Steps, str]]:
    for step, member in value.items() if type(value) is dict else enumerate(value):
        if type(member) is str and member.startswith(("{", "[")):
            yield (*steps, step), member
        elif type(member) in (dict, list) and len(steps) < _DEEPEST:
            yield from _json_like_strings(member, (*steps, step))


def _column(steps: Steps) -> Steps:
    return tuple([EVERY if type(step) is int else step for step in steps])


def _joined(texts: list[str]) -> str:
    return "\n".join(filter(None, texts))
