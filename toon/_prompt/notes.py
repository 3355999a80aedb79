"""The comments that tell a model what is missing, and how to get it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from toon._errors import plural
from toon._prompt.shaping import Loss
from toon._syntax import EVERY, Steps, format_path

_MOST_NAMED = 5


class Notes(NamedTuple):
    above: list[str]
    below: str = ""


def wordings(losses: Sequence[Loss], with_way_on: bool) -> Iterator[Notes]:
    """Yield the notes in ever fewer words."""
    ranked = sorted(losses, key=lambda loss: loss.end - (loss.total or loss.end + 1))
    outer = [loss for loss in ranked if loss.is_run]
    inner = [loss for loss in ranked if not loss.is_run]
    examples = [*outer[:1], *inner[:1]] if with_way_on else []
    most = _MOST_NAMED if with_way_on else 2 * _MOST_NAMED
    named = outer if len(outer) <= most and not inner else outer[: 2 if inner else most - 1]
    lines = [_first_of(loss) for loss in losses if loss in named]
    if others := [*outer[len(named) :], *inner]:
        lines.append(_shortened(others))
    if with_way_on and len(inner) > _MOST_NAMED:  # To follow each cut would take too many calls.
        yield Notes(lines, f"{_way_on(examples)} and so on; or choose fields, see outline")
    yield Notes(lines, _way_on(examples))
    if len(losses) > 1:
        lines = [
            *map(_first_of, outer[:1]),
            f"cut short: {plural(len(losses) - bool(outer), 'other part' if outer else 'part')}",
        ]
        yield Notes(lines, _way_on(examples[:1]))
    yield Notes(lines)
    if inner:
        yield Notes(["cut short; ask by path and offset"])


def _first_of(loss: Loss) -> str:
    total = f"more than {loss.end}" if loss.total is None else f"{loss.total}"
    total += " characters" * (loss.kind == "string")
    part = (
        f"{loss.end - loss.start} from offset {loss.start}" if loss.start else f"first {loss.end}"
    )
    return f"{loss.path}: {part} of {total}" if loss.path else f"{part} of {total}"


def _shortened(losses: Sequence[Loss]) -> str:
    missing: dict[Steps, int] = {}
    for loss in losses:
        pattern = tuple([EVERY if type(step) is int else step for step in loss.steps])
        missing[pattern] = missing.get(pattern, 0) + 1
    paths = [format_path(steps) for steps in sorted(missing, key=lambda s: (len(s), -missing[s]))]
    more = f" and {len(paths) - 3} more" if len(paths) > 3 else ""
    kinds = {loss.kind for loss in losses}
    signs = ["…+N is N more characters"] if "string" in kinds else []
    if kinds != {"string"}:
        signs.append("what is empty or missing may be cut")
    return "; ".join([f"cut short: {', '.join(paths[:3])}{more}", *signs])


def _way_on(losses: Sequence[Loss]) -> str:
    asks = [f"path={loss.path} " * bool(loss.path) + f"offset={loss.end}" for loss in losses]
    return f"more: {', or '.join(asks)}" if asks else ""
