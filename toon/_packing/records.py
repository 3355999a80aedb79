"""Building a record from its cells, by the marks of its header."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from toon._codec import check_level
from toon._errors import Fault, excerpt, plural
from toon._packing.marks import ABSENT, HOLE, Mark
from toon._packing.plan import EMPTY

_REST: Any = object()  # The key of the last cell's fields, until they are merged.


class Digits(str):
    """An integer that waits for the caller's hook, since a pattern may need its digits."""


class Builder(NamedTuple):
    dense: bool
    default: Callable[[Mark, int], Any]  # It gives an empty cell's value.
    charge: Callable[[int], None]  # It is told of values that no cell spells out.
    join: Callable[[list[str]], str]  # It makes a string from the parts of a pattern.

    def record(self, marks: Sequence[Mark], cells: list[Any], shared: Any, level: int) -> Any:
        record = self.group(marks, cells[::-1], shared, level)
        rest = record.pop(_REST, {})
        if type(rest) is not dict:
            raise Fault("the + cell must hold a JSON object")
        if shared:  # A pattern sees only cells, so nothing is added until all are filled in.
            for target, key, value in list(self.shared_fields(record, marks, shared, record)):
                target[key] = value
        _merge(record, rest)
        return record

    def group(self, marks: Sequence[Mark], cells: list[Any], shared: Any, level: int) -> Any:
        """Take the cells of `marks` off the end of `cells`."""
        check_level(level)
        record = {}
        for mark in marks:
            inner = shared.get(mark.key) if shared else None
            if mark.shape != "{":
                value = cells.pop()
                if self.dense and mark.optional and type(value) is str and value == ABSENT:
                    continue
                if mark.shape and value is not EMPTY:
                    value = self.shaped(mark, value, inner, level + 1)
            elif mark.may_be_empty and cells[-mark.width :].count(EMPTY) == mark.width:
                value = EMPTY
                del cells[-mark.width :]
            else:
                self.charge(1)
                value = self.group(mark.inner, cells, inner, level + 1)
            if value is not EMPTY:
                record[_REST if mark.is_rest else mark.key] = value
            elif not mark.optional:
                record[mark.key] = self.default(mark, level + 1)
        return record

    def shaped(self, mark: Mark, value: Any, shared: Any, level: int) -> Any:
        """Turn the rows in a cell back into objects."""
        if value is None or (mark.shape == "(" and value == {}):
            return value
        if mark.shape == "(":
            return self.row(mark, value, shared, level)
        if (type(value), mark.shape) not in ((list, "["), (dict, "[:")):
            raise _no_rows(mark)
        shared = shared and shared[0]
        if type(value) is list:
            return [self.row(mark, row, shared, level + 1) for row in value]
        return {key: self.row(mark, row, shared, level + 1) for key, row in value.items()}

    def row(self, mark: Mark, row: Any, shared: Any, level: int) -> Any:
        flat = list(flattened(mark.inner))
        if type(row) is not list or len(row) > len(flat):
            raise _no_rows(mark)
        if not all(each.optional for each in flat[len(row) :]):
            raise _no_rows(mark)
        self.charge(len(flat) - len(row))
        return self.record(mark.inner, row + [EMPTY] * (len(flat) - len(row)), shared, level)

    def shared_fields(
        self, target: dict[str, Any], marks: Sequence[Mark], shared: dict[str, Any], record: Any
    ) -> Iterator[tuple[dict[str, Any], str, Any]]:
        columns = {mark.key: mark for mark in marks if not mark.is_rest}
        for key, template in shared.items():
            if key not in columns:
                yield target, key, self.filled(template, record)
            elif columns[key].shape == "{" and type(target.get(key)) is dict:
                yield from self.shared_fields(target[key], columns[key].inner, template, record)

    def filled(self, template: Any, record: dict[str, Any]) -> Any:
        """Copy a shared value, with the record's own cells in its patterns."""
        self.charge(weight_of_text(template) if type(template) is str else 1)
        if type(template) is dict:
            return {key: self.filled(item, record) for key, item in template.items()}
        if type(template) is list:
            return [self.filled(item, record) for item in template]
        if type(template) is not str or len(parts := HOLE.split(template)) == 1:
            return template
        parts[1::2] = cells = [_text_at(record, path) for path in parts[1::2]]
        self.charge(sum(map(weight_of_text, cells)))
        return self.join(parts)


def weight_of_text(text: str) -> int:
    """Say how many values a string counts as, against the limit on expansion."""
    return 1 + len(text) // 64


def flattened(marks: Sequence[Mark]) -> Iterator[Mark]:
    for mark in marks:
        yield from flattened(mark.inner) if mark.shape == "{" else [mark]


def check_shared(marks: Sequence[Mark], shared: Any) -> None:
    """Refuse shared fields that do not go with the columns."""
    if type(shared) is not dict:
        raise Fault("what records share must be a JSON object")
    for mark in marks:
        if mark.key in shared and not mark.is_rest:
            inner = shared[mark.key]
            if not mark.shape:
                raise Fault(f"{excerpt(mark.key)} is both a column and a shared field")
            if mark.shape[0] == "[":
                if type(inner) is not list or len(inner) != 1:
                    raise Fault(f"what the rows of {excerpt(mark.key)} share must be as in [{{}}]")
                inner = inner[0]
            check_shared(mark.inner, inner)


def _text_at(record: Any, path: str) -> str:
    for key in path.split("."):
        record = record.get(key) if type(record) is dict else None
    if type(record) not in (str, int, Digits):
        raise Fault(f"a pattern uses {excerpt(path)}, which is no cell with a string or an integer")
    return str(record)


def _merge(record: dict[str, Any], rest: dict[str, Any]) -> None:
    for key, value in rest.items():
        if type(value) is dict and type(record.get(key)) is dict:
            _merge(record[key], value)
        else:
            record[key] = value


def _no_rows(mark: Mark) -> Fault:
    names = [each.key for each in flattened(mark.inner)]
    return Fault(
        f"expected JSON rows of {plural(len(names), 'value')} each, for the columns"
        f" {excerpt(','.join(names))}"
    )
