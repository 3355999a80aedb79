"""What there is to page in a result that is too long: data, the prose around it, and logs."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from toon._errors import ToonError
from toon._paths import EVERY, Found, Steps, ValuePath, format_path, replaced, resolve
from toon._results.text.binary import FOLDED, may_have_base64, without_base64
from toon._results.text.embedded import data_in, json_value
from toon._results.text.lines import Lines

_LONG = 500  # Characters. A shorter string is no log, and is not opened.
_LEAST_LINES = 20  # A list of fewer strings is no log.
_LEAST_SPACES = 2  # For each string of a list, on average. With fewer, they are names.
_MOST_KEYS, _MOST_ELEMENTS = 100, 10  # What has more holds records, and no one log.
_DEEPEST = 4
_MOST_PER_QUOTE = 1000  # Characters. With fewer escaped quotes, little of a text can be JSON twice.
_ARRAYS = (list, tuple)


class Contents(NamedTuple):
    value: Any
    before: str  # Prose.
    after: str
    opened: dict[Steps, str]  # The strings that are shown as the data in them.
    hidden: dict[Steps, str]  # The strings that are shown without their base64.
    logs: dict[Steps, Lines]  # The long strings of lines, and lists of lines.

    def text_at(self, path: ValuePath | None, is_raw: bool = False) -> Lines | None:
        """Return the log at `path`. If `is_raw`, any string will do, as it first was."""
        try:
            found = resolve(self.value, path or ())
        except ToonError:
            return None
        if type(found) is not Found:
            return None
        text = self.hidden.get(found.steps, found.value)
        if is_raw:
            text = self.opened.get(found.steps, text)
        if found.steps not in self.logs and type(text) is str and (is_raw or _is_log(text)):
            return Lines(text, format_path(found.steps))
        return self.logs.get(found.steps)


def contents_of(text: str, value: Any) -> Contents | None:
    """`value` is what the text is as JSON, if anything. Plain text has no contents."""
    if type(value) is str:
        text, value = value, json_value(value)
    before, after = [], []
    if type(value) not in (dict, *_ARRAYS):
        if not (found := data_in(text)):
            return None
        value, before, after = found.value, [found.before], [found.after]

    bulk = max(_LONG, len(text) // 10)
    opened: dict[Steps, str] = {}
    for steps, string in [*_outside_records(value)]:
        if type(string) is str and len(string) >= bulk and (found := data_in(string)):
            value, opened[steps] = replaced(value, {steps: found.value}), string
            before, after = [*before, found.before], [found.after, *after]
    if text.count('\\"') * _MOST_PER_QUOTE > len(text):
        columns = [*_json_columns(value, bulk)]
        value = replaced(value, {steps: data for steps, _, data in columns})
        opened |= {steps: string for steps, string, _ in columns}

    logs, hidden = _logs(value, bulk, len(text) // 2), {}
    if may_have_base64(text):
        strings = dict(_strings(value))
        shown = {at: without_base64(s).replace(f"\n{FOLDED}", "") for at, s in strings.items()}
        hidden = {steps: string for steps, string in strings.items() if string != shown[steps]}
        value = replaced(value, {steps: shown[steps] for steps in hidden})
        logs = {at: log for at, log in logs.items() if at not in hidden or _is_log(shown[at])}
    return Contents(value, "\n".join(before), "\n".join(after), opened, hidden, logs)


def _logs(value: Any, bulk: int, half: int) -> dict[Steps, Lines]:
    """The strings of a few records are logs only if one of them is much of the result."""
    texts = {}
    for steps, part in _outside_records(value):
        if type(part) is str and _is_log(part):
            texts[steps] = part
        elif type(part) in _ARRAYS and len(text := _as_lines(part)) >= half:
            texts[steps] = text
    has_bulk = any(len(text) >= bulk for text in texts.values())
    return {
        steps: Lines(text, format_path(steps))
        for steps, text in texts.items()
        if has_bulk or int not in map(type, steps)
    }


def _is_log(text: str) -> bool:
    return len(text) >= _LONG and text.count("\n") + text.count("\r") > 2


def _as_lines(items: list[Any]) -> str:
    """Each string must be one line, so that an offset means the same for lines and for records."""
    if len(items) <= _LEAST_LINES or not all(type(item) is str for item in items):
        return ""
    text = "".join([item.rstrip("\r\n") + "\n" for item in items])
    is_prose = text.count(" ") >= _LEAST_SPACES * len(items)
    return text if is_prose and text.count("\n") == len(items) else ""


def _outside_records(value: Any, steps: Steps = ()) -> Iterator[tuple[Steps, Any]]:
    yield steps, value
    most = _MOST_KEYS if type(value) is dict else _MOST_ELEMENTS
    if len(steps) < _DEEPEST and type(value) in (dict, *_ARRAYS) and len(value) <= most:
        for step, member in value.items() if type(value) is dict else enumerate(value):
            yield from _outside_records(member, (*steps, step))


def _strings(value: Any, steps: Steps = ()) -> Iterator[tuple[Steps, str]]:
    for step, member in value.items() if type(value) is dict else enumerate(value):
        if type(member) is str:
            yield (*steps, step), member
        elif type(member) in (dict, *_ARRAYS) and len(steps) < 4 * _DEEPEST:
            yield from _strings(member, (*steps, step))


def _json_columns(value: Any, least: int) -> Iterator[tuple[Steps, str, Any]]:
    """Read the field that holds JSON in record after record, as the body of a message does."""
    strings = [(steps, s) for steps, s in _strings(value) if s.startswith(("{", "["))]
    sizes: Counter[str] = Counter()
    for steps, string in strings:
        sizes[column_of(steps)] += len(string)
    for steps, string in strings:
        if sizes[column_of(steps)] >= least and (data := json_value(string, str)) is not None:
            yield steps, string, data


def column_of(steps: Steps) -> str:
    return format_path([EVERY if type(step) is int else step for step in steps])
