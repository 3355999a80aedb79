"""From any value to the plain data that was asked for, and the way back to where each part was."""

from collections.abc import Iterator
from decimal import Context, Decimal
from itertools import islice
from math import isfinite
from typing import Any, NamedTuple

from toon._errors import ToonError, printable
from toon._options import WriteOptions
from toon._prompt.cuts import ARRAYS, Edit, Edits, edit_of
from toon._prompt.empties import without_empties
from toon._prompt.fields import Selection, no_such_field
from toon._prompt.gathering import Gathered, finished, now
from toon._prompt.shape import Shape
from toon._prompt.windows import Window
from toon._syntax import Steps, format_path, path_as_given

_MISSING = object()


class Loss(NamedTuple):
    """An edit, in the terms of the caller's own value."""

    steps: Steps
    kind: str
    start: int
    end: int
    total: int | None
    is_run: bool  # It ends a run of records, and is not inside one.
    wildcard: str | None  # The caller's path, if it has a [*] and this ends what that found.

    @property
    def path(self) -> str:
        return self.wildcard or format_path(self.steps)


class Shaped:
    """`data` is plain. It grows if more rows of an iterator are read."""

    def __init__(self, obj: Any, shape: Shape, options: WriteOptions) -> None:
        self.shape = shape
        self.gathered = Gathered(obj, shape, options)
        self.windows = self.gathered.windows
        self.data = self.selected(check=not shape.fields_may_be_absent)
        if shape.where and not callable(shape.where) and not self.gathered.was_filtered:
            self.refuse_conditions()

    def refuse_conditions(self) -> None:
        gathered = self.gathered
        if gathered.unseen:
            raise no_such_field(gathered.unseen[0], gathered.data)
        if not any(window.total == 0 for window in self.windows.values()):
            raise ToonError(f"where needs records, but {gathered.name()} has no array of them")

    def selected(self, check: bool) -> Any:
        shape, data = self.shape, self.gathered.data
        if shape.fields:
            selection = Selection(shape.fields, self.gathered.base)
            data = selection.apply(data)
            is_emptied = self.gathered.was_filtered and not any(
                w.rows for w in self.windows.values()
            )
            if selection.missing and check and not is_emptied:
                data = self.with_rare_fields(selection)
        data = finished(data)
        if shape.digits:
            data = _rounded(data, shape.digits)
        self.with_empties = data
        return without_empties(data) if shape.omit_empty else data

    def with_rare_fields(self, selection: Selection) -> Any:
        """An optional field may first appear past the rows that have been read."""
        for steps, window in list(self.windows.items()):
            if selection.missing and window.can_grow:
                window.read(window.total or self.shape.max_tokens)
                selection.apply(self.gathered.data)
            if selection.missing and window.has_more and window.total and window.limit is not None:
                rest: Any = [window.convert(len(window.rows), *row) for row in window.source]
                for step in reversed(steps):
                    rest = {step: rest} if type(step) is str else [rest]
                selection.apply(rest)
        if selection.missing:
            raise no_such_field(selection.missing[0], self.gathered.data)
        return Selection(selection.names, selection.base).apply(self.gathered.data)

    def read_more(self, shown: Any, edits: Edits, factor: float) -> bool:
        """Read on in each array whose rows so far are all shown. Tell whether there was one."""
        hungry = [w for steps, w in self.unfinished(shown) if w.can_grow and steps not in edits]
        for window in hungry:
            window.read(int(len(window.rows) * factor) + 1)
        if hungry:
            self.data = self.selected(check=False)
        return bool(hungry)

    def unfinished(self, shown: Any) -> Iterator[tuple[Steps, Window]]:
        for steps, window in list(self.windows.items()):
            # An array that was cut to nothing needs its note, even if it was then omitted.
            holder = self.with_empties if _at(self.data, steps) is _MISSING else shown
            if window.has_more and _at(holder, steps) is not _MISSING:
                yield steps, window

    def losses(self, shown: Any, edits: Edits) -> list[Loss]:
        """List what the budget's edits and the windows leave out of `shown`."""
        unread = {steps: _at(self.with_empties, steps) for steps, _ in self.unfinished(shown)}
        edits = {
            steps: edit_of(value, len(value), int not in map(type, steps))
            for steps, value in unread.items()
        } | {**edits}
        return [self.loss(steps, edit) for steps, edit in edits.items()]

    def loss(self, steps: Steps, edit: Edit) -> Loss:
        window = self.windows.get(steps)
        start, total = (window.start, window.total) if window else (0, edit.size)
        end = start + edit.kept
        if edit.kind == "object" and self.data is not self.gathered.data:
            # Its entries may have been dropped or put in another order.
            places = {key: at for at, key in enumerate(_at(self.gathered.data, steps))}
            missing = islice(_at(self.data, steps), edit.kept, None)
            end = start + min([places[key] for key in missing], default=len(places))
            total = total if window else len(places)
        wildcard = None
        if self.gathered.matches is not None and not steps:
            wildcard = path_as_given(self.shape.path)
        return Loss(self.source_steps(steps), edit.kind, start, end, total, edit.is_run, wildcard)

    def source_steps(self, steps: Steps) -> Steps:
        source = [*steps]
        for depth, step in enumerate(steps if self.windows else ()):
            if type(step) is int and (window := self.windows.get(steps[:depth])):
                source[depth] = window.origins[step]
        if self.gathered.matches is not None and steps:
            return *self.gathered.matches[int(source[0])], *source[1:]
        return *self.gathered.base, *source

    def remarks(self) -> list[str]:
        """Say why an array is empty, where a reader could take it for having no records."""
        remarks = {
            steps: f"no rows; the columns are {', '.join(map(printable, names))}"
            for steps, names in self.gathered.columns.items()
        }
        for steps, window in self.windows.items() if self.shape.offset else ():
            if window.start and window.start == window.total:
                remarks[steps] = f"offset {self.shape.offset} is past the last of {window.total}"
        paths = {steps: format_path(self.source_steps(steps)) for steps in remarks}
        return [
            f"{paths[steps]}: {remark}" if paths[steps] else remark
            for steps, remark in remarks.items()
            if _at(self.data, steps) is not _MISSING
        ]


def _at(data: Any, steps: Steps) -> Any:
    try:
        for step in steps:
            data = now(data[step])
    except (LookupError, TypeError):
        return _MISSING
    return data


def _rounded(value: Any, digits: int) -> Any:
    if type(value) is dict:
        return {key: _rounded(item, digits) for key, item in value.items()}
    if type(value) in ARRAYS:
        return [_rounded(item, digits) for item in value]
    if type(value) is Decimal and digits < len(value.as_tuple().digits):
        return Context(prec=digits).plus(value)
    if type(value) is float and digits < 17 and isfinite(near := float(f"{value:.{digits}g}")):
        return near
    return value
