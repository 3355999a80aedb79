"""From a value and what was asked of it to its text, within a budget, with the facts."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from toon._errors import ToonError
from toon._options import WriteOptions
from toon._prompt.budget import Fit, main_records, whole_records
from toon._prompt.cuts import Cut, Edits
from toon._prompt.formats import TOON_FORMATS, Text, candidates, write_cheapest
from toon._prompt.notes import Notes, wordings
from toon._prompt.shape import Shape
from toon._prompt.shaping import Loss, Shaped
from toon._prompt.shortening import shortened
from toon._prompt.tokens import TokenCounter
from toon._syntax import write_json

_ROOM_FOR_A_HINT = 100  # Tokens. A smaller budget is not spent on saying how to get more.
_NOTES_SHARE = 0.3
_LIKELY_FITS, _HOPELESS = 6, 400  # Characters of JSON for each token.


@dataclass(frozen=True)
class View:
    """The text that `render` gives, with its format, its tokens, and what it leaves out.

    >>> import toon
    >>> toon.view({"n": [1, 2, 3]}, limit=2).cuts
    [Cut(path='n', kept=2, total=3)]
    """

    __module__ = "toon"

    text: str
    format: str  # Never "auto", but what that chose.
    tokens: int
    cuts: list[Cut]

    def __str__(self) -> str:
        return self.text


class Rendered(NamedTuple):
    text: str
    format: str
    data: Any
    cuts: list[Cut]
    notes: list[str]
    warning: str  # About a cut that the text cannot show and the caller did not ask for.


def render_text(
    obj: Any, format: str, shape: Shape, options: WriteOptions, counter: TokenCounter, end: str = ""
) -> Rendered:
    """`end` is what the caller will write after the text; the budget covers it too."""
    page = _Page(Shaped(obj, shape, options), format, options, counter, end)
    data, edits = page.fit(shape.max_tokens)[:2] if shape.max_tokens else (page.shaped.data, {})
    losses = page.shaped.losses(data, edits)
    text, chosen = page.write(data, edits)
    notes = page.notes(losses, bool(edits)).above
    warning = ""
    if edits and chosen not in TOON_FORMATS:
        warning = f"records were cut to fit {shape.max_tokens} tokens: {'; '.join(notes)}"
    cuts = [Cut(loss.path, loss.end, loss.total) for loss in losses]
    return Rendered(text, chosen, data, cuts, notes, warning)


class _Page:
    def __init__(
        self, shaped: Shaped, format: str, options: WriteOptions, counter: TokenCounter, end: str
    ) -> None:
        self.shaped = shaped
        self.format = format
        self.options = (
            options._replace(legend=options.legend is not False) if format == "auto" else options
        )
        self.count = counter.count
        self.end = end
        self.largest = 0  # Characters of JSON in a trial that fitted.
        self.may_hint = (shaped.shape.max_tokens or 0) >= _ROOM_FOR_A_HINT
        self.written: dict[int, tuple[Any, bool, Text]] = {}  # By the id of the data.

    def notes(self, losses: list[Loss], is_over_budget: bool) -> Notes:
        if not losses:
            return Notes([])
        room = _NOTES_SHARE * (self.shaped.shape.max_tokens or 0)
        for notes in wordings(losses, is_over_budget and self.may_hint):
            if not room or self.count("\n# ".join(["", *notes.above, notes.below])) <= room:
                break
        return notes

    def write(self, data: Any, edits: Edits) -> Text:
        _, hinted, text = self.written.get(id(data), (None, None, None))
        if text and hinted == self.may_hint:
            return text
        options, notes = self.options, self.notes(self.shaped.losses(data, edits), bool(edits))
        lines = [*notes.above, *self.shaped.remarks()]
        names = candidates(self.format, options, needs_comments=bool(lines))
        if edits and len(names) > 1:  # Each trial counts, and dense text falls back to packed.
            names.remove("toon-packed")
        text = write_cheapest(data, names, options.with_comments(lines), self.count)
        if notes.below and text.format in TOON_FORMATS:
            text = text._replace(text=f"{text.text}\n# {notes.below}")
        self.written[id(data)] = data, self.may_hint, text
        return text

    def measure(self, data: Any, edits: Edits) -> int:
        """Count a trial, unless a sample shows that it is far beyond any that has fitted."""
        budget, as_json = self.shaped.shape.max_tokens or 0, write_json(data)
        if len(as_json) > max(_HOPELESS * budget, 16 * self.largest):
            sample = as_json[: 32 * budget]
            if (tokens := self.count(sample)) > 2 * budget:
                return tokens * len(as_json) // len(sample)
        tokens = self.count(self.write(data, edits).text + self.end)
        self.largest = max(self.largest, len(as_json) if tokens <= budget else 0)
        return tokens

    def fit(self, budget: int) -> Fit:
        while True:
            self.written.clear()
            fit = self.fit_what_is_read(self.shaped.data, budget)
            if fit.tokens > budget:
                least = self.count(self.write(fit.data, fit.edits).text + self.end)
                raise ToonError(
                    f"nothing fits in {budget} tokens: the least that can be shown takes"
                    f" {least}; raise the budget or select fewer fields"
                )
            factor = 2 if fit.edits else max(1.5, min(16, 1.2 * budget / (fit.tokens or 1)))
            if not self.shaped.read_more(fit.data, fit.edits, factor):
                return fit

    def fit_what_is_read(self, data: Any, budget: int) -> Fit:
        size = len(write_json(data))
        if size < _LIKELY_FITS * budget and (tokens := self.measure(data, {})) <= budget:
            return Fit(data, {}, tokens)
        fit = self.cut(data, budget)
        # The whole needs no notes and packs best, so it may fit where most of it does not.
        is_near = fit.tokens > budget or 2 * len(write_json(fit.data)) > size
        if (
            fit.edits
            and is_near
            and size < _HOPELESS * budget
            and (tokens := self.measure(data, {})) <= budget
        ):
            return Fit(data, {}, tokens)
        return fit

    def cut(self, data: Any, budget: int) -> Fit:
        shorten, main = self.shaped.shape.shorten, main_records(data, budget)
        # A whole record is worth more than the line on how to get the next.
        for may_hint in [] if shorten else dict.fromkeys([self.may_hint, False]):
            self.may_hint = may_hint
            fit = whole_records(data, budget, self.measure, unwrap=shorten is None)
            edit = main and fit.edits.get(main[0])
            if fit.tokens <= budget and not (edit and not edit.kept):
                return fit
        if shorten is False:
            return fit
        self.may_hint = budget >= _ROOM_FOR_A_HINT
        # Dense text writes a whole URL for less than a cut one.
        is_dense = self.format in ("auto", "toon-dense") or self.options.pack == "dense"
        return shortened(data, main, budget, self.measure, 120 if is_dense else 32)
