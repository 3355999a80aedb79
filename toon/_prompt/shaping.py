"""From any value to the plain data that was asked for: limit, then fields, then empties."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from toon._errors import ToonError
from toon._options import WriteOptions
from toon._prompt.cuts import Cut, outermost_arrays
from toon._prompt.empties import without_empties
from toon._prompt.fields import Selection, field_names, no_such_field
from toon._prompt.limit import gathered
from toon._syntax import Steps
from toon._values import lazy, plain, settled


class Shape(NamedTuple):
    fields: str | Iterable[str] | None = None
    limit: int | None = None
    omit_empty: bool = False
    max_tokens: int | None = None
    fields_may_be_absent: bool = False  # A tool's default fields are no typing mistake.


def check_count(name: str, value: Any, least: int) -> None:
    if type(value) is bool or not hasattr(value, "__index__") or value < least:
        raise ToonError(f"{name} must be a whole number from {least} up, not {value!r}")


def shaped(obj: Any, shape: Shape, options: WriteOptions) -> tuple[Any, dict[Steps, Cut]]:
    names = None if shape.fields is None else field_names(shape.fields)
    if shape.limit is not None:
        check_count("limit", shape.limit, 0)
    elif names is None:
        obj = plain(obj, options)
    ends: dict[Steps, tuple[Cut, Any]] = {}
    data = gathered(lazy(obj, options), shape.limit, (), ends)
    cuts = {steps: cut for steps, (cut, _) in ends.items()}
    left_out = {steps: rest for steps, (_, rest) in ends.items()}
    if names is not None:
        selection = Selection(names)
        selected = selection.apply(data)
        if not shape.fields_may_be_absent:
            _check_names(selection, data, left_out)
        data = selected
        cuts = {steps: cuts[steps] for steps, _ in outermost_arrays(data) if steps in cuts}
    data = settled(data)
    return without_empties(data) if shape.omit_empty else data, cuts


def _check_names(selection: Selection, data: Any, left_out: dict[Steps, Any]) -> None:
    for steps, rest in left_out.items():  # An optional field may first appear past the limit.
        if selection.missing:
            rest = [gathered(item) for item in rest]
            for key in reversed(steps):
                rest = {key: rest}
            selection.apply(rest)
    if selection.missing:
        raise no_such_field(selection.missing[0], data)
