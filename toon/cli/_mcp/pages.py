"""A part of a document within a budget, with the note that tells a model how to get the rest."""

from bisect import bisect
from contextlib import suppress
from typing import Any, NamedTuple

import toon
from toon._errors import ToonError
from toon._formats import TOON_FORMATS, Format
from toon.cli._mcp.store import Document

READ_TOOL = "toon_read"
LEAST_BUDGET = 100
_LONGEST_TOKEN = 128  # Characters. A text beyond this for each token is not worth counting.
_WIDEST_PAGE = 12  # Characters for each token, which bounds the search for a page's end.
_WAY_ON = "\n# more: "


class Page(NamedTuple):
    texts: list[str]  # A note is a text of its own where the first has no room for comments.
    is_whole: bool


class Pager:
    def __init__(
        self, format: Format, budget: int | None, tokenizer: str | None, exclude: list[str]
    ) -> None:
        self.format = format
        self.budget = budget
        self.tokenizer = tokenizer
        self.exclude = exclude
        self.tool = READ_TOOL  # It changes if the server has a tool of this name.

    def count(self, *texts: str) -> int:
        """A client may show the texts apart, or join them."""
        apart = sum([toon.count_tokens(text, self.tokenizer) for text in texts])
        return max(apart, self.count("\n".join(texts))) if len(texts) > 1 else apart

    def first_page(self, document: Document, id: str, budget: int | None) -> Page:
        """Return the cheaper of the text and its data, or the start if neither fits."""
        text, value = document.text, document.value
        fits = not budget or (len(text) <= _LONGEST_TOKEN * budget and self.count(text) <= budget)
        if document.has_data:
            with suppress(ToonError):  # As for a key that is longer than the budget.
                drops = self.exclude and toon.render(value, "dict", exclude=self.exclude) != value
                page = self.of_data(value, id, budget, bool(drops), exclude=self.exclude)
                if drops or not fits:
                    return page
                if page.is_whole and self.count(*page.texts) < self.count(text):
                    return page
        return Page([text], True) if fits else self.of_text(text, id, budget)

    def of_data(
        self, value: Any, id: str, budget: int | None, tell_excluded: bool = False, **asked: Any
    ) -> Page:
        room = budget
        while True:
            view = toon.view(
                value, self.format, max_tokens=room, tokenizer=self.tokenizer, legend=True, **asked
            )
            # An empty text would look to a model like a failure.
            text, notes = view.text or ("[]" if view.format == "jsonl" else "{}"), []
            if view.cuts:
                text, way_on = _without_way_on(view)
                if same := [name for name in ("where", "fields") if name in asked]:
                    way_on += f"; for more records, repeat {' and '.join(same)}"
                notes.append(f"# more: call {self.tool} with result={id} {way_on}")
            if tell_excluded:
                ask = "name them in fields" if notes else f"{self.tool} result={id} has them"
                notes.append(f"# some keys are left out; {ask}")
            texts = [text, "\n".join(notes)] if notes else [text]
            if view.format in TOON_FORMATS:
                texts = ["\n".join(texts)]
            if not budget or (excess := self.count(*texts) - budget) <= 0:
                return Page(texts, not notes)
            room = max(1, view.tokens - excess)
            if view.tokens <= 1:
                raise ToonError(f"the note on what is left out does not fit in {budget} tokens")

    def of_text(
        self, text: str, id: str, budget: int | None, offset: int = 0, limit: int | None = None
    ) -> Page:
        """The pages of a text, joined, are that text exactly."""

        def page(end: int) -> list[str]:
            if end == len(text):
                return [text[offset:]]
            ask = f"call {self.tool} with result={id} raw=true offset={end}"
            return [text[offset:end], f"# cut at character {end} of {len(text)}; more: {ask}"]

        if offset > len(text):
            raise ToonError(f"offset {offset} is past the end: the text has {len(text)} characters")
        end = len(text) if limit is None else min(len(text), offset + limit)
        if budget and (end - offset > _WIDEST_PAGE * budget or self.count(*page(end)) > budget):
            ends = range(offset + 1, min(end, offset + _WIDEST_PAGE * budget))
            end = offset + max(1, bisect(ends, budget, key=lambda at: self.count(*page(at))))
            line_end = text.rfind("\n", end - (end - offset) // 8, end) + 1
            if line_end and self.count(*page(line_end)) <= budget:
                end = line_end
        return Page(page(end), not offset and end == len(text))


def _without_way_on(view: "toon.View") -> tuple[str, str]:
    """Return the text, and the arguments that go on from it: its own, if it has that line."""
    text, found, way_on = view.text.rpartition(_WAY_ON)
    if found and "\n" not in way_on:
        return text, way_on
    cut = max(view.cuts, key=lambda cut: (-cut.path.count("["), (cut.total or 0) - cut.kept))
    way_on = f"path={cut.path} " * bool(cut.path) + f"offset={cut.kept}"
    return view.text, way_on if view.format in TOON_FORMATS else f"{way_on} (of {cut.total})"
