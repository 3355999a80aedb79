"""The road from a value to a page: select, then try pages until one fits the budget."""

import re
from typing import Any

from toon._errors import ToonError
from toon._formats import Reader
from toon._json import write_json
from toon._options import WriteOptions
from toon._prompt.commentary import Commentary
from toon._prompt.conditions import has_text
from toon._prompt.cuts import Kept
from toon._prompt.fitting import fit, is_of_use
from toon._prompt.layout import Layout
from toon._prompt.page import Detail, Page
from toon._prompt.patterns import reading
from toon._prompt.records import part_at
from toon._prompt.request import Request
from toon._prompt.search import Count, Scale, Trial
from toon._prompt.selection import Selection
from toon._prompt.shortening import Asked
from toon._prompt.tokens import TokenCounter
from toon._prompt.writing import Writer, check_reader
from toon._values import lazy

_COMMENTS: Any = re.compile(r"(?:#.*\n)*").match
_SMALL_BUDGET = 100  # Tokens. A smaller one is not spent on saying how to get more.


def page_of(
    obj: Any,
    format: str,
    request: Request,
    options: WriteOptions,
    counter: TokenCounter,
    *,
    reader: Reader = "large",
    call: str = "",
    end: str = "",
) -> Page:
    """Return the page for a request.

    `call` names the tool that takes the arguments in a note, as in "call read with result=a1".
    `end` is what the caller will write after the text; the budget covers it too.
    """
    check_reader(reader, format)
    writer = Writer(format, options, reader, counter.count, call, end)
    selection = Selection(part_at(lazy(obj, options), request.path), request).read()
    has_digest = writer.has_comments and request.digest is not False and not selection.counting
    detail = Detail.DIGEST if has_digest else Detail.EXPLAINED
    if not (budget := request.max_tokens):
        page = Page(Commentary(selection, None, writer.count), writer, {}, detail)
        page.more *= bool(call)  # Whoever set a limit knows how to go on.
        return page.write()
    if budget < _SMALL_BUDGET:
        detail = Detail.BARE
    # A digest uses up the rows that are unread, so first read all that a page could show.
    while any(run.can_grow for run in selection.runs.values()):
        page = _fitted(selection, writer, budget, min(detail, Detail.EXPLAINED))
        hungry = [
            run
            for steps, run in selection.runs.items()
            if run.can_grow and steps in page.parts and steps not in page.kept
        ]
        if not hungry:
            return _fitted(selection, writer, budget, detail) if detail is Detail.DIGEST else page
        tokens = writer.count(page.text) or 1
        selection.read_more(hungry, 2 if page.kept else max(1.5, min(16, 1.2 * budget / tokens)))
    return _fitted(selection, writer, budget, detail)


def _fitted(selection: Selection, writer: Writer, budget: int, detail: Detail) -> Page:
    """Return the best page for the rows that have been read. It says less if it must."""
    layout = Layout(selection.data, budget)
    commentary = Commentary(selection, layout, writer.count)
    short = 120 if writer.is_dense else 32  # Dense text writes a whole URL for less than a cut one.
    outcomes: list[tuple[Trial, Page | None]] = []
    for level in range(detail, -1, -1) if writer.has_comments else [Detail.WAY_ON]:
        pages: dict[int, Page] = {}  # By the id of what they keep.
        count = _counter(commentary, writer, Detail(level), pages)
        scale = Scale(budget, count, writer.packs)
        trial = fit(layout, scale, selection.request.shorten, _asked(selection), short)
        if is_of_use(trial, layout, budget):
            return pages[id(trial.kept)]
        outcomes.append((trial, pages.get(id(trial.kept))))
    for trial, page in outcomes:
        if page and trial.tokens <= budget:
            return page
    raise ToonError(
        f"nothing fits in {budget} tokens: the least that can be shown takes"
        f" {count(trial.kept, False)[0]}; raise the budget or select fewer fields"
    )


def _counter(
    commentary: Commentary, writer: Writer, detail: Detail, pages: dict[int, Page]
) -> Count:
    budget = commentary.selection.request.max_tokens or 0

    def count(kept: Kept, is_huge: bool) -> tuple[int, int]:
        page = pages[id(kept)] = Page(commentary, writer, kept, detail)
        if is_huge:
            as_json = write_json(page.data)
            if (tokens := writer.count(sample := as_json[: 32 * budget])) > 2 * budget:
                return tokens * len(as_json) // len(sample), 0
        text = page.write().text
        return writer.count(text + writer.end), writer.count(_COMMENTS(text)[0])

    return count


def _asked(selection: Selection) -> Asked:
    """Tell which values a query was about, so that shortening shows those first."""
    text = selection.request.find.casefold()
    keys = set()
    for query in selection.queries.values():
        for rest in [rest for each in query.fields.values() if each for rest in each.rests]:
            while rest and (step := reading(rest)).step is not None:
                keys.add(step.step)
                rest = step.after
    if not (text or keys):
        return None
    return lambda key, value: key in keys or bool(text and has_text(value, text))
