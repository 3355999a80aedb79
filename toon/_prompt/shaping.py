"""From any value to the plain data that was asked for: limit, then fields, then empties."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from toon._codec.normalise import Normaliser
from toon._codec.options import WriteOptions
from toon._codec.writing import plain
from toon._errors import ToonError
from toon._prompt.cuts import Cut, Steps, outermost_arrays
from toon._prompt.empties import without_empties
from toon._prompt.fields import Selection, field_names, no_such_field
from toon._prompt.limit import Limiter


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
    # A value that cannot be encoded is no error if the selection leaves it out.
    keep_unknown = names is not None
    cuts: dict[Steps, Cut] = {}
    left_out: dict[Steps, Any] = {}
    if shape.limit is None:
        data = Normaliser(options, keep_unknown=keep_unknown).root(obj)
    else:
        check_count("limit", shape.limit, 0)
        limiter = Limiter(int(shape.limit), options, keep_unknown)
        data, cuts, left_out = limiter.root(obj), limiter.cuts, limiter.left_out
    if names is not None:
        selection = Selection(names)
        selected = selection.apply(data)
        if not shape.fields_may_be_absent:
            _check_names(selection, data, left_out, options)
        data = plain(selected, options._replace(sort_keys=False))
        cuts = {steps: cuts[steps] for steps, _ in outermost_arrays(data) if steps in cuts}
    return without_empties(data) if shape.omit_empty else data, cuts


def _check_names(
    selection: Selection, data: Any, left_out: dict[Steps, Any], options: WriteOptions
) -> None:
    for steps, rest in left_out.items():  # An optional field may first appear past the limit.
        if selection.missing:
            for key in reversed(steps):
                rest = {key: rest}
            selection.apply(Normaliser(options, keep_unknown=True).root(rest))
    if selection.missing:
        raise no_such_field(selection.missing[0], data)
