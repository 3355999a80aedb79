"""A page: what a selection and a budget leave of a value, as text, with its notes."""

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from typing import Any

from toon._errors import ToonError
from toon._options import WriteOptions
from toon._prompt import notes
from toon._prompt.conditions import has_text
from toon._prompt.cuts import Cut, Kept, excerpt_start, marked, replaced, start_of
from toon._prompt.digest import digest
from toon._prompt.fitting import fit, is_of_use
from toon._prompt.formats import TOON_FORMATS, Reader, check_reader, write_auto, write_format
from toon._prompt.layout import Layout
from toon._prompt.maps import keys_are_data
from toon._prompt.patterns import ARRAYS, reading
from toon._prompt.records import part_at
from toon._prompt.request import Request, spell_arguments
from toon._prompt.search import Scale, Trial
from toon._prompt.selection import MISSING, Extent, Selection, at
from toon._prompt.shortening import Asked
from toon._prompt.tokens import TokenCounter
from toon._syntax import Steps, write_json
from toon._values import lazy

_SMALL_BUDGET = 100  # Tokens. A smaller one is not spent on saying how to get more.
_DIGEST_TOKENS = 500  # Where there is no budget to take a quarter of.
_TOKENS_FOR_A_NOTE = 150  # A budget names one more run for so many. Other cuts get a mark.
_MOST_NAMED = 10
_MOST_DIGESTS = 3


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


class _Detail(IntEnum):
    """How much a page says besides its data. Each level has all of those before it."""

    BARE = 0
    WAY_ON = 1
    EXPLAINED = 2
    DIGEST = 3


class Page:
    """`kept` is what the budget cuts. `data` is what the text holds, with its marks."""

    def __init__(self, press: "_Press", kept: Kept, detail: _Detail) -> None:
        self.press = press
        self.kept = kept
        selection = self.selection = press.selection
        digests = press.digests(kept) if detail >= _Detail.DIGEST else []
        self.partial = {**_windows(selection, kept), **kept}
        named = press.named(self.partial, kept)
        extents = {steps: selection.extent(steps, self.partial[steps]) for steps in named}
        self.data = self.with_marks(extents)
        self.next = self.next_arguments(extents)
        self.notes = [
            notes.part_shown(selection, steps, extent)
            for steps, extent in sorted(extents.items(), key=lambda e: [*self.partial].index(e[0]))
            if press.is_worth_a_note(steps, extent)
        ]
        if unnamed := [steps for steps in self.partial if steps not in extents]:
            self.notes.append(self.marks_explained(unnamed, detail))
        self.notes += press.remarks(detail < _Detail.EXPLAINED)
        self.more = ""
        if self.next is not None and detail >= _Detail.WAY_ON:
            self.more = " ".join(filter(None, ["more:", press.call, spell_arguments(self.next)]))
        self.comments = [*self.notes, *digests]
        self.text = self.format = ""

    def with_marks(self, named: dict[Steps, Extent]) -> Any:
        """A run that a note names needs no mark, unless the budget left it looking empty."""
        selection = self.selection
        changes: dict[Steps, Any] = {}
        for steps, kept in self.partial.items():
            value = at(selection.data, steps)
            is_cut = steps in self.kept
            if steps in named and not (is_cut and (not kept or type(value) not in (dict, *ARRAYS))):
                changes |= {steps: start_of(value, kept)} if is_cut else {}
            elif value is not MISSING:
                missing = selection.missing(steps, kept)
                if missing != 0:
                    changes[steps] = marked(value, kept, missing, selection.request.find)
        return replaced(selection.data, changes)

    def next_arguments(self, named: dict[Steps, Extent]) -> dict[str, Any] | None:
        selection = self.selection
        unfinished = {steps: each for steps, each in named.items() if each.end != each.total}
        request = selection.request
        is_by_limit = request.limit and request.offset >= 0 and not (self.kept or request.path)
        for steps, extent in unfinished.items():
            if is_by_limit and len(unfinished) > 1 and () not in unfinished:
                # The limit ended several arrays at one offset, so they go on together.
                return request._replace(offset=extent.end).arguments()
            if steps or extent.end > extent.start or request.limit == 0:
                return selection.request_after(steps, extent.end).arguments()
        return None

    def marks_explained(self, steps: list[Steps], detail: _Detail) -> str:
        selection = self.selection
        if detail < _Detail.EXPLAINED or selection.counting:
            return notes.marks_explained("", False)
        has_texts = any(type(at(selection.data, each)) is str for each in steps)
        example = max(steps, key=lambda each: self.partial[each] == 0 or len(each) > 1)
        path = selection.path_of(example)
        ask = spell_arguments({"path": path} if path else {"offset": self.cut(example).kept})
        return notes.marks_explained(f"{self.press.call or 'use'} {ask}", has_texts)

    def write(self) -> "Page":
        press, options = self.press, self.press.options
        options = options.with_comments(self.comments)._replace(is_part=self.is_part())
        if press.format == "auto":
            is_quick = bool(self.selection.request.max_tokens)
            self.text, self.format = write_auto(
                self.data, options, press.reader, press.count, is_quick
            )
        elif press.format != "dict":
            self.text, self.format = write_format(self.data, press.format, options), press.format
        if self.more and press.has_comments:
            self.text += f"\n# {self.more}"
        return self

    def is_part(self) -> bool:
        """Tell whether there are records that match, and that the page does not show."""
        data = self.selection.data
        return any(type(at(data, steps)) is not str for steps in self.partial)

    def cut(self, steps: Steps) -> Cut:
        selection, kept = self.selection, self.partial[steps]
        if type(text := at(selection.data, steps)) is str and steps in self.kept:
            kept += excerpt_start(text, kept, selection.request.find)
        return Cut(selection.path_to_go_on(steps), *selection.extent(steps, kept)[1:])

    @property
    def cuts(self) -> list[Cut]:
        return [cut for cut in map(self.cut, self.partial) if cut.kept != cut.total]

    @property
    def warning(self) -> str:
        """Tell of a cut that the text cannot show and the caller did not ask for."""
        if not self.kept or self.press.has_comments:
            return ""
        budget = self.selection.request.max_tokens
        return f"records were cut to fit {budget} tokens: {'; '.join(self.notes)}"

    def view(self) -> View:
        return View(self.text, self.format, self.press.count(self.text), self.cuts, self.next)


def _windows(selection: Selection, kept: Kept) -> dict[Steps, int]:
    """Return how much there is of each run that is in sight, and is only a part of its source."""
    windows = {}
    for steps, run in selection.runs.items():
        if (run.has_more or run.start) and _is_in_sight(selection.data, steps, kept):
            value = at(selection.data, steps)
            windows[steps] = 0 if value is MISSING else len(value)
    return windows


def _is_in_sight(data: Any, steps: Steps, kept: Kept) -> bool:
    for depth, step in enumerate(steps if kept else ()):
        if (count := kept.get(steps[:depth])) is not None:
            holder = at(data, steps[:depth])
            if step not in (start_of(holder, count) if type(holder) is dict else range(count)):
                return False
    return True


class _Press:
    """Makes the trial pages for one selection, and knows what they have in common."""

    def __init__(
        self,
        selection: Selection,
        format: str,
        options: WriteOptions,
        counter: TokenCounter,
        reader: Reader,
        call: str,
    ) -> None:
        self.selection = selection
        self.format = format
        self.options = options
        self.count = counter.count
        self.reader = reader
        self.call = call
        self.has_comments = format in (*TOON_FORMATS, "auto")
        self.budget = selection.request.max_tokens
        self.layout: Layout | None = None
        self.remarks = cache(lambda is_brief: notes.remarks(selection, is_brief))
        self.can_page = cache(selection.can_page)
        self.facts_of = cache(selection.facts_of)
        self.digest = cache(self.digest_of)

    def named(self, partial: Kept, kept: Kept) -> list[Steps]:
        """Return the runs that get a note, the most important first."""
        selection, layout = self.selection, self.layout
        if not layout:
            return [steps for steps in partial if self.can_page(steps)]
        runs = [
            steps
            for steps, count in partial.items()
            if steps in (layout.main, ())
            or (
                (count or steps not in kept)
                and (steps in layout.runs or steps in selection.queries)
            )
        ]
        runs.sort(key=lambda steps: (steps != layout.main, -layout.sizes.get(steps, 0)))
        most = min(_MOST_NAMED, 1 + layout.budget // _TOKENS_FOR_A_NOTE)
        return [*filter(self.can_page, runs[: most if self.has_comments else None])]

    def is_worth_a_note(self, steps: Steps, extent: Extent) -> bool:
        """A caller who skipped the start of an array or a text knows that it is missing."""
        request = self.selection.request
        if extent.end != extent.total:
            return True
        is_object = type(at(self.selection.data, steps)) is dict
        return extent.end > extent.start and bool(self.budget or request.offset < 0 or is_object)

    def digests(self, kept: Kept) -> list[str]:
        selection, layout = self.selection, self.layout
        request = selection.request
        runs = [steps for steps in kept if layout and steps in layout.runs]
        if layout and (main := layout.main) is not None and main not in runs:
            inside = (steps for steps in kept if steps[: len(main)] == main)
            if any(type(at(selection.data, steps)) is not str for steps in inside):
                runs.append(main)  # All are shown, but not all of their fields.
        if () in kept and type(selection.data) is dict and keys_are_data([selection.data]):
            runs.append(())
        if request.digest:
            runs += _windows(selection, kept)
        elif request.offset:
            return []
        sizes = {
            steps: layout.sizes.get(steps, 0) if layout else 1
            for steps in runs
            if self.can_page(steps) and selection.has_records_at(steps)
        }
        largest = sorted(sizes, key=lambda steps: -sizes[steps])[:_MOST_DIGESTS]
        largest = [steps for steps in largest if 8 * sizes[steps] >= sizes[largest[0]]]
        room = self.budget // 4 if self.budget else _DIGEST_TOKENS
        return [*filter(None, [self.digest(steps, room // len(largest)) for steps in largest])]

    def digest_of(self, steps: Steps, room: int) -> str:
        facts = self.facts_of(steps)
        head = notes.digest_head(
            self.selection, steps, facts, self.selection.extent(steps, 0).total
        )
        return digest(head, facts, room, self.count) if facts.count > 1 else ""

    def asked(self) -> Asked:
        """Tell which values a query was about, so that shortening shows those first."""
        selection = self.selection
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

    def fitted(self, budget: int, detail: _Detail, end: str) -> Page:
        """Return the best page for the rows that have been read. It says less if it must."""
        selection = self.selection
        layout = self.layout = Layout(selection.data, budget)
        self.can_page.cache_clear()
        self.remarks.cache_clear()
        is_dense = self.format in ("auto", "toon-dense") or self.options.pack == "dense"
        packs = is_dense or self.format == "toon-packed" or bool(self.options.pack)
        outcomes: list[tuple[Trial, _Attempt]] = []
        for level in range(detail, -1, -1) if self.has_comments else [_Detail.WAY_ON]:
            attempt = _Attempt(self, _Detail(level), end, {})
            # Dense text writes a whole URL for less than a cut one.
            trial = fit(
                layout,
                Scale(budget, attempt.count, packs),
                selection.request.shorten,
                self.asked(),
                120 if is_dense else 32,
            )
            if is_of_use(trial, layout, budget):
                return attempt.page(trial.kept)
            outcomes.append((trial, attempt))
        for trial, attempt in outcomes:
            if trial.tokens <= budget:
                return attempt.page(trial.kept)
        raise ToonError(
            f"nothing fits in {budget} tokens: the least that can be shown takes"
            f" {attempt.count(trial.kept, False)}; raise the budget or select fewer fields"
        )


@dataclass
class _Attempt:
    press: _Press
    detail: _Detail
    end: str
    pages: dict[int, Page]  # By the id of what they keep.

    def page(self, kept: Kept) -> Page:
        return self.pages[id(kept)]

    def count(self, kept: Kept, is_huge: bool) -> int:
        page = self.pages[id(kept)] = Page(self.press, kept, self.detail)
        if is_huge:
            budget, as_json = self.press.budget or 0, write_json(page.data)
            if (tokens := self.press.count(sample := as_json[: 32 * budget])) > 2 * budget:
                return tokens * len(as_json) // len(sample)
        return self.press.count(page.write().text + self.end)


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
    selection = Selection(part_at(lazy(obj, options), request.path), request).read()
    press = _Press(selection, format, options, counter, reader, call)
    has_digest = press.has_comments and request.digest is not False and not selection.counting
    if not (budget := request.max_tokens):
        page = Page(press, {}, _Detail.DIGEST if has_digest else _Detail.EXPLAINED)
        page.more *= bool(call)  # Whoever set a limit knows how to go on.
        return page.write()
    detail = _Detail.DIGEST if has_digest else _Detail.EXPLAINED
    if budget < _SMALL_BUDGET:
        detail = _Detail.BARE
    # A digest uses up the rows that are unread, so first read all that a page could show.
    while any(run.can_grow for run in selection.runs.values()):
        page = press.fitted(budget, min(detail, _Detail.EXPLAINED), end)
        hungry = [
            run
            for steps, run in selection.runs.items()
            if run.can_grow and steps in page.partial and steps not in page.kept
        ]
        if not hungry:
            return press.fitted(budget, detail, end) if detail is _Detail.DIGEST else page
        tokens = press.count(page.text) or 1
        selection.read_more(hungry, 2 if page.kept else max(1.5, min(16, 1.2 * budget / tokens)))
    return press.fitted(budget, detail, end)
