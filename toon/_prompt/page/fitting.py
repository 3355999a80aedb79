"""What a budget shows: the whole if it fits, and otherwise a listing."""

from functools import cache, partial
from string import punctuation
from typing import Any

from toon._errors import ToonError
from toon._formats import Reader
from toon._json import write_json
from toon._options import WriteOptions
from toon._prompt.page.digests import digest_of
from toon._prompt.page.drafts import Page, Rows
from toon._prompt.page.planning import ROWS, envelope_of, listing_of, plan_of, room_for_faults
from toon._prompt.page.plans import CAP, NO_CAP, Plan
from toon._prompt.page.writing import Writer, check_reader
from toon._prompt.request import Request
from toon._prompt.search import most
from toon._prompt.select import Run, Selection
from toon._prompt.tokens import TokenCounter
from toon._values import lazy

_HOPELESS = 400  # Characters of JSON for each token. Dense text saves no more than that.
_NO_SIGNS = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))
_DIGEST = 600  # Tokens at most.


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
    budget = request.max_tokens
    writer = Writer(format, options, reader, counter.within(budget), budget, call, end)
    request = request if writer.has_comments else request._replace(digest=False)
    selection = Selection(lazy(obj, options._replace(spells_infinity=True)), request).read()
    while True:
        page = _Fitter(selection, writer).page()
        hungry = [
            r.run
            for r in page.rows
            if r.end == r.run.end and r.run.can_grow and r.run not in page.later
        ]
        if not hungry or not request.max_tokens:
            return page
        for run in hungry:  # The page has shown all that was read of an iterator.
            factor = max(1.3, min(16, 1.2 * request.max_tokens / page.tokens))
            before = run.end
            run.read_ahead(int((run.end - run.start) * factor) + 1)
            if run.end == before and run.can_grow:
                return page


class _Fitter:
    """Rows come first, then the digest, then the envelope, and then more rows."""

    def __init__(self, selection: Selection, writer: Writer) -> None:
        self.selection, self.writer, self.request = selection, writer, selection.request
        self.budget = self.request.max_tokens or 0
        self.runs = [run for run in selection.main if run.end > run.start]
        self.listing = cache(lambda run: listing_of(run, selection, writer))
        self.planned = cache(lambda run: plan_of(run, self.listing(run), selection, writer))
        self.pages = cache(partial(Page, selection, writer))
        self.smaller: dict[Run, Plan] = {}  # Where a record is too large for the plan of its run.
        self.digests: list[str] = []
        self.is_brief = False

    def page(self) -> Page:
        request, main = self.request, self.selection.main
        if request.digest and any(run.start or run.end != run.total for run in main):
            self.digests = self.digests_in(self.budget // 4 or _DIGEST, [])
        if not self.budget or self.may_fit_whole():
            page = Page(self.selection, self.writer, digests=self.digests)
            if not self.budget or page.tokens <= self.budget:
                return page
        for is_brief in dict.fromkeys([self.budget < 100, True]):
            self.is_brief, self.digests, self.smaller = is_brief, [], {}
            if (page := self.listing_page()).tokens <= self.budget:
                return page
        raise ToonError(
            f"nothing fits in {self.budget} tokens: the least that can be shown takes"
            f" {page.tokens}; raise the budget or select fewer fields"
        )

    def may_fit_whole(self) -> bool:
        """The last page of a listing keeps its columns, though more would fit."""
        request, budget, runs = self.request, self.budget, self.runs
        if request.offset > 0 and request.limit is None and runs:
            plan, count = self.planned(runs[0])
            is_short = runs[0].end - runs[0].start < count and plan.cap != NO_CAP
            if not is_short or plan.shared or plan.left_out:
                return False
        if sum(run.end - run.start for run in runs if type(run.rows) is not str) > budget:
            return False
        text = write_json(self.selection.data())
        if len(text) > (_HOPELESS if self.writer.packs else 32) * budget:
            return False
        # Even dense text has each word once, and that is far quicker to count.
        words = {*text.encode().translate(_NO_SIGNS).split()} if len(text) > 8 * budget else ()
        return self.writer.count(b" ".join(words).decode()) < 1.25 * budget

    def draft(self, count: int, envelope: Plan) -> Page:
        """Show `count` rows: under a limit of each run, and otherwise of the runs in turn."""
        shown = []
        for run in self.runs:
            if not (own := min(count, run.end - run.start)):
                break
            plan = self.smaller.get(run) or self.planned(run)[0]
            shown.append(Rows(run, plan, run.start, run.start + own))
            count -= own if self.request.limit is None else 0
        return self.pages(envelope, tuple(shown), tuple(self.digests), self.is_brief)

    def listing_page(self) -> Page:
        request, budget, runs = self.request, self.budget, self.runs
        outer = envelope_of(self.selection, self.is_brief)
        rungs = outer.ladder(NO_CAP, budget)
        if not request.shorten and (not runs or self.draft(1, outer.whole()).tokens <= budget):
            rungs = [(len(outer.leaves), NO_CAP)]
        bare = outer.plan(rungs[0])
        sizes = [run.end - run.start for run in runs]
        total = sum(sizes) if request.limit is None else max(sizes, default=0)
        count = min(total, max(ROWS, self.planned(runs[0])[1])) if runs else 0
        if runs and self.draft(count, bare).tokens > budget:
            self.make_room_for_one(bare)
            count = max(1, most(count, lambda n: self.draft(n, bare).tokens, budget * 3 // 4))
        page = self.draft(count, bare)
        spare = budget - page.tokens
        wants_digest = request.digest or (request.digest is None and not request.offset)
        if runs and wants_digest and not self.is_brief:
            room = spare - (min(30, spare // 4) if len(outer.leaves) > 1 else 2)
            if room < (least := room_for_faults(self.listing(runs[0]), budget)):
                room = min(least, budget - self.draft(1, bare).tokens - 2)
            self.digests = self.digests_in(min(room, budget // 4), page.rows)
            spare -= sum(self.writer.count(f"# {line}\n") for line in self.digests)
        share = spare if count == total else min(spare, max(30, budget // 8))
        room = budget - spare + share
        envelope = outer.largest(rungs, lambda plan: self.draft(count, plan).tokens, room, share)
        each = (page.tokens + 1) / (count + 2)
        guess = count + int((budget - self.draft(count, envelope).tokens) / each)
        count = most(total, lambda count: self.draft(count, envelope).tokens, budget, guess)
        return self.draft(max(count, min(1, total)), envelope)

    def make_room_for_one(self, envelope: Plan) -> None:
        """If not even the first record fits, it gets a lower cap, and then fewer columns."""
        for run in self.runs[: 1 if self.request.limit is None else None]:
            is_fixed = not self.request.shorten or type(run.rows) is str
            if is_fixed or self.draft(1, envelope).tokens <= self.budget:
                return
            plan, listing = self.planned(run)[0], self.listing(run)
            width = len(plan.columns)
            rungs = [(count, cap) for count, cap in listing.ladder(NO_CAP, CAP) if count < width]
            rungs += [(width, cap) for cap in (0, 1, 2, 3, CAP, 2 * CAP, 4 * CAP) if cap < plan.cap]
            rungs = [
                rung for rung in rungs if rung[1] > 2 or self.is_brief
            ]  # Notes give way first.

            def tokens(plan: Plan, run: Run = run) -> int:
                self.smaller[run] = plan
                return self.draft(1, envelope).tokens

            self.smaller[run] = listing.largest(rungs, tokens, self.budget, self.budget)

    def digests_in(self, room: int, shown: list[Rows]) -> list[str]:
        if self.selection.counted:
            return []
        in_sight = {
            r.run: r.plan.columns for r in shown if r.plan and r.end - r.start == r.run.total
        }
        runs = sorted(self.selection.main, key=lambda run: -len(run.rows))[
            : min(3, 1 + room // 100)
        ]
        runs = [run for run in runs if 8 * len(run.rows) >= len(runs[0].rows)]
        room = min(room, _DIGEST) // max(1, len(runs))
        count = self.writer.count
        lines = [
            digest_of(run, self.listing(run), room, count, in_sight.get(run, ())) for run in runs
        ]
        return [*filter(None, lines)]
