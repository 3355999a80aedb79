"""A page: what a selection and a budget leave of a value, as text, with its notes."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from toon._paths import Steps
from toon._prompt import notes
from toon._prompt.commentary import Commentary, windows
from toon._prompt.cuts import Cut, Kept, excerpt_start, marked, replaced, start_of
from toon._prompt.patterns import ARRAYS
from toon._prompt.request import spell_arguments
from toon._prompt.selection import MISSING, at
from toon._prompt.tracing import (
    Extent,
    extent_of,
    missing,
    path_of,
    path_to_go_on,
    request_after,
)
from toon._prompt.writing import Writer


@dataclass(frozen=True)
class View:
    """The text that `render` gives, with its format, its tokens, and what it leaves out.

    >>> import toon
    >>> page = toon.view({"n": [1, 2, 3]}, limit=2)
    >>> page.cuts, page.next
    ([Cut(path='n', kept=2, total=3)], {'path': 'n', 'offset': 2, 'limit': 2})
    """

    __module__ = "toon"

    text: str
    format: str  # Never "auto", but what that chose.
    tokens: int
    cuts: list[Cut]
    next: dict[str, Any] | None = field(default=None)  # The selecting arguments of the next page.

    def __str__(self) -> str:
        return self.text


class Detail(IntEnum):
    """How much a page says besides its data. Each level has all of those before it."""

    BARE = 0
    WAY_ON = 1
    EXPLAINED = 2
    DIGEST = 3


class Page:
    """`kept` is what the budget cuts, and `parts` is all that is not whole, for any reason.

    `data` is what the text holds, with its marks. There is a `text` after `write`.
    """

    def __init__(self, commentary: Commentary, writer: Writer, kept: Kept, detail: Detail) -> None:
        selection = self.selection = commentary.selection
        self.writer = writer
        self.kept = kept
        digests = commentary.digests(kept) if detail >= Detail.DIGEST else []
        self.parts = {**windows(selection, kept), **kept}
        named = commentary.named(self.parts, kept, writer.has_comments)
        extents = {steps: extent_of(selection, steps, self.parts[steps]) for steps in named}
        self.data = self.with_marks(extents)
        self.next = self.next_arguments(extents)
        self.notes = [
            notes.part_shown(selection, steps, extents[steps])
            for steps in self.parts
            if steps in extents and self.is_worth_a_note(steps, extents[steps])
        ]
        if unnamed := [steps for steps in self.parts if steps not in extents]:
            self.notes.append(self.marks_explained(unnamed, detail))
            if detail >= Detail.EXPLAINED and (match := commentary.hidden_match(kept)):
                self.notes.append(notes.hidden_match(path_of(selection, match)))
        self.notes += commentary.remarks(detail < Detail.EXPLAINED)
        self.more = ""
        if self.next is not None and detail >= Detail.WAY_ON:
            self.more = " ".join(filter(None, ["more:", writer.call, spell_arguments(self.next)]))
        self.comments = [*self.notes, *digests]
        self.text = self.format = ""

    def with_marks(self, named: dict[Steps, Extent]) -> Any:
        """A run that a note names needs no mark, unless the budget left it looking empty."""
        selection = self.selection
        changes: dict[Steps, Any] = {}
        for steps, kept in self.parts.items():
            value = at(selection.data, steps)
            is_cut = steps in self.kept
            if steps in named and not (is_cut and (not kept or type(value) not in (dict, *ARRAYS))):
                changes |= {steps: start_of(value, kept)} if is_cut else {}
            elif value is not MISSING and (rest := missing(selection, steps, kept)) != 0:
                changes[steps] = marked(value, kept, rest, selection.request.find)
        return replaced(selection.data, changes)

    def next_arguments(self, named: dict[Steps, Extent]) -> dict[str, Any] | None:
        unfinished = {steps: each for steps, each in named.items() if each.end != each.total}
        request = self.selection.request
        is_by_limit = request.limit and request.offset >= 0 and not (self.kept or request.path)
        for steps, extent in unfinished.items():
            if is_by_limit and len(unfinished) > 1 and () not in unfinished:
                # The limit ended several arrays at one offset, so they go on together.
                return request._replace(offset=extent.end).arguments()
            if steps or extent.end > extent.start or request.limit == 0:
                return request_after(self.selection, steps, extent.end).arguments()
        return None

    def is_worth_a_note(self, steps: Steps, extent: Extent) -> bool:
        """A caller who skipped the start of the one array or text knows that it is missing."""
        request = self.selection.request
        if extent.end != extent.total:
            return True
        is_object = type(at(self.selection.data, steps)) is dict
        is_one_of_several = len(self.selection.queries) > 1
        is_unexpected = request.max_tokens or request.offset < 0 or is_object or is_one_of_several
        return extent.end > extent.start and bool(is_unexpected)

    def marks_explained(self, unnamed: list[Steps], detail: Detail) -> str:
        selection = self.selection
        if detail < Detail.EXPLAINED or selection.counting:
            return notes.marks_explained("")
        kinds = {type(at(selection.data, steps)) for steps in unnamed}
        # A packed table calls a key absent from the records that do not show it.
        hides_columns = self.writer.packs and any(
            self.parts[steps]
            and int in map(type, steps)
            and type(at(selection.data, steps)) is dict
            for steps in unnamed
        )
        ask = spell_arguments(self.way_to_read(unnamed))
        return notes.marks_explained(
            f"{self.writer.call or 'use'} {ask}", str in kinds, hides_columns
        )

    def way_to_read(self, unnamed: list[Steps]) -> dict[str, Any]:
        """Return the arguments for one of the marked values, the one that matters most."""
        selection = self.selection
        for steps in unnamed:
            if steps in selection.queries and selection.queries[steps].applied.has_query:
                end = extent_of(selection, steps, self.parts[steps]).end
                return request_after(selection, steps, end).arguments()
        example = max(unnamed, key=lambda steps: self.parts[steps] == 0 or len(steps) > 1)
        path = path_of(selection, example)
        return {"path": path} if path else {"offset": self.cut(example).kept}

    def write(self) -> "Page":
        selection = self.selection
        has_other_records = any(type(at(selection.data, steps)) is not str for steps in self.parts)
        self.text, self.format = self.writer.write(
            self.data, self.comments, has_other_records, bool(selection.request.max_tokens)
        )
        if self.more and self.writer.has_comments:
            self.text += f"\n# {self.more}"
        return self

    def cut(self, steps: Steps) -> Cut:
        selection, kept = self.selection, self.parts[steps]
        if type(text := at(selection.data, steps)) is str and steps in self.kept:
            kept += excerpt_start(text, kept, selection.request.find)
        return Cut(path_to_go_on(selection, steps), *extent_of(selection, steps, kept)[1:])

    @property
    def cuts(self) -> list[Cut]:
        return [cut for cut in map(self.cut, self.parts) if cut.kept != cut.total]

    @property
    def warning(self) -> str:
        """Tell of a cut that the text cannot show and the caller did not ask for."""
        if not self.kept or self.writer.has_comments:
            return ""
        budget = self.selection.request.max_tokens
        return f"records were cut to fit {budget} tokens: {'; '.join(self.notes)}"

    def view(self) -> View:
        return View(self.text, self.format, self.writer.count(self.text), self.cuts, self.next)
