"""Which of a page's runs get a note, and which a digest. Other cuts only get a mark."""

from collections.abc import Callable
from functools import cache, partial

from toon._paths import Steps
from toon._prompt import notes
from toon._prompt.conditions import has_text
from toon._prompt.cuts import Kept, is_in_sight
from toon._prompt.digest import digest
from toon._prompt.layout import Layout
from toon._prompt.maps import keys_are_data
from toon._prompt.patterns import ARRAYS
from toon._prompt.selection import MISSING, Selection, at
from toon._prompt.tracing import can_page, has_records_at

_TOKENS_FOR_A_NOTE = 150  # A budget names one more run for so many.
_MOST_NAMED = 10
_MOST_DIGESTS = 3
_DIGEST_TOKENS = 500  # Where there is no budget to take a quarter of.
_TOKENS_FOR_A_RECORD = 40  # A digest of very few records need not be longer than they are.


class Commentary:
    """What the trial pages of one fit have in common. Without a budget there is no `layout`."""

    def __init__(
        self, selection: Selection, layout: Layout | None, count: Callable[[str], int]
    ) -> None:
        self.selection = selection
        self.layout = layout
        self.count = count
        self.remarks = cache(partial(notes.remarks, selection))
        self.can_page = cache(partial(can_page, selection))
        self.facts_of = cache(selection.facts_of)
        self.digest = cache(self.digest_of)

    def named(self, parts: Kept, kept: Kept, has_comments: bool) -> list[Steps]:
        """Return those of the `parts` that get a note, the most important first."""
        selection, layout = self.selection, self.layout
        if not layout:
            return [*filter(self.can_page, parts)]
        runs = [
            steps
            for steps, count in parts.items()
            if steps in (layout.main, ())
            or (steps in selection.queries and (count or steps not in kept))
            or (count and layout.is_notable(steps, kept))
        ]
        runs.sort(key=lambda steps: (steps != layout.main, -layout.sizes.get(steps, 0)))
        most = min(_MOST_NAMED, 1 + layout.budget // _TOKENS_FOR_A_NOTE)
        return [*filter(self.can_page, runs[: most if has_comments else None])]

    def hidden_match(self, kept: Kept) -> Steps | None:
        """A cut keeps the start of a record, and the first text that was found may lie beyond."""
        selection = self.selection
        if not (text := selection.request.find.casefold()) or not selection.queries:
            return None
        steps = max(selection.queries, key=lambda each: selection.runs[each].end)
        while type(value := at(selection.data, steps)) in (dict, *ARRAYS):
            members = value.items() if type(value) is dict else enumerate(value)
            if (step := next((key for key, v in members if has_text(v, text)), None)) is None:
                return None
            steps = (*steps, step)
        return None if is_in_sight(selection.data, steps, kept) else steps

    def digests(self, kept: Kept) -> list[str]:
        selection, layout = self.selection, self.layout
        request = selection.request
        if request.offset and not request.digest:
            return []
        runs = [*windows(selection, kept)] if request.digest else []
        if layout:
            runs += _runs_not_shown_whole(layout, kept)
        sizes = {
            steps: layout.sizes.get(steps, 0) if layout else 1
            for steps in runs
            if self.can_page(steps) and has_records_at(selection, steps)
        }
        room = layout.budget // 4 if layout else _DIGEST_TOKENS
        most = min(_MOST_DIGESTS, 1 + room // (2 * _TOKENS_FOR_A_RECORD))
        largest = sorted(sizes, key=lambda steps: -sizes[steps])[:most]
        largest = [steps for steps in largest if 8 * sizes[steps] >= sizes[largest[0]]]
        whole = sum(sizes[steps] for steps in largest) or 1
        lines = [
            self.digest(steps, room * sizes[steps] // whole, len(largest) > 1) for steps in largest
        ]
        return [*filter(None, lines)]

    def digest_of(self, steps: Steps, room: int, is_one_of_several: bool) -> str:
        facts = self.facts_of(steps)
        head = notes.digest_head(self.selection, steps, facts, is_one_of_several)
        room = min(room, _TOKENS_FOR_A_RECORD * facts.count)
        return digest(head, facts, room, self.count) if facts.count > 1 else ""


def _runs_not_shown_whole(layout: Layout, kept: Kept) -> list[Steps]:
    data, main = layout.data, layout.main
    runs = [steps for steps in kept if layout.is_notable(steps, kept)]
    if main is not None and main not in runs:
        inside = (steps for steps in kept if steps[: len(main)] == main)
        if any(type(at(data, steps)) is not str for steps in inside):
            runs.append(main)  # All are shown, but not all of their fields.
    if () in kept and type(data) is dict and keys_are_data([data]):
        runs.append(())
    return runs


def windows(selection: Selection, kept: Kept) -> dict[Steps, int]:
    """Return how much there is of each run that is in sight, and is only a part of its source."""
    found = {}
    for steps, run in selection.runs.items():
        if (run.has_more or run.start) and is_in_sight(selection.data, steps, kept):
            value = at(selection.data, steps)
            found[steps] = 0 if value is MISSING else len(value)
    return found
