"""The columns of one run. They depend on its first rows and the budget, so all pages agree."""

from typing import Any

from toon._json import write_json
from toon._paths import EVERY
from toon._prompt.facts import tokens_for_faults
from toon._prompt.page import notes
from toon._prompt.page.cutting import Cutter
from toon._prompt.page.plans import CAP, Listing, Plan
from toon._prompt.page.writing import Writer
from toon._prompt.select import ARRAYS, Column, Run, Selection, matches, trimmed
from toon._prompt.words import Role, role_of

ROWS = 20  # That a listing aims at.
_ALL_ROWS = 64  # Up to so many records, all of them come before further columns.
_COLUMNS = 12
_TELLING = (Role.NAME, Role.MESSAGE, Role.STATE, Role.ID)
_NOTES = 60  # Tokens for the notes that count the rows and lead on, and for a small envelope.


def listing_of(run: Run, selection: Selection, writer: Writer) -> Listing:
    request = selection.request
    rows = [""] if type(run.rows) is str else trimmed(run.rows, request)
    fields = [field for field in run.query.fields.values() if field]
    fields += [field for test in run.query.tests for field in test.fields]
    asked = [[step for step in field.steps if type(step) is str] for field in fields]
    if run.request.find:
        asked += [_keys(found) for found, _ in matches(Column(rows[:ROWS]), run.request.find)][:2]
    is_all_asked = bool(run.fields or selection.counted)
    is_complete = len(rows) == run.total and not run.keeper.has_unread
    has_notes = writer.has_comments and writer.reader == "large" and request.shorten
    listing = Listing(
        rows,
        lambda column: is_all_asked or _keys(column) in asked,
        may_share=has_notes and is_complete and not is_all_asked,
    )
    listing.column_names = run.column_names
    return listing


def _keys(column: Column) -> list[Any]:
    return [step for step in column.steps if step is not EVERY]


def plan_of(run: Run, listing: Listing, selection: Selection, writer: Writer) -> tuple[Plan, int]:
    """Return the plan, and how many rows it is made for."""
    request, budget = selection.request, selection.request.max_tokens or 0
    wanted = min(len(listing.rows), request.limit or budget, -min(0, request.offset) or budget)
    count = min(ROWS, wanted)
    if not request.shorten or type(run.rows) is str:
        return listing.whole(), count
    for_digest = 0 if request.digest is False or wanted < 2 else room_for_faults(listing, budget)
    room = int((budget - for_digest - _NOTES) * _share(run, selection))

    def tokens(plan: Plan, count: int) -> int:
        cutter = Cutter(plan.cap, request.find, not writer.has_comments)
        data = run.shaped(
            [cutter.record(row, plan.tree) for row in listing.rows[:count]], run.first
        )
        comments = [notes.left_out({"": plan}, notes.room_for_names(budget)), notes.shared(plan)]
        comments.append(notes.marks("[0].name") if cutter.has_cut else "")
        tables = dict.fromkeys(map(id, data.values() if run.records.is_grouped else [data]), plan)
        return writer.count(
            writer.write({"rows": data}, [*filter(None, comments)], True, tables)[0]
        )

    cells = count * sum(not listing.states_once(column) for column in listing.leaves)
    if cells < 1.5 * room and len(write_json(listing.rows[:count])) < 40 * room:
        whole, shorter = listing.whole(), listing.whole(may_share=writer.packs)
        needed = tokens(whole, count)
        fewer = tokens(shorter, count) if shorter.shared else needed
        if fewer <= room:  # Records stay as they are, unless that costs a fifth of the page.
            return whole if needed <= min(room, 1.2 * fewer) else shorter, count
    widest = max(_COLUMNS, budget // (8 * wanted)) // (2 if writer.reader == "small" else 1)
    is_open = wanted <= _ALL_ROWS or listing.asked == len(listing.leaves)
    rungs = listing.ladder(widest, budget if is_open else _COLUMNS)
    del rungs[: rungs.index((listing.least, CAP))]
    if ROWS < wanted <= _ALL_ROWS:
        # Half of them keep at least as many columns as all of them get from twice the budget.
        has_room = tokens(listing.plan(rungs[0]), wanted) <= 0.75 * room
        count = wanted if has_room else max(ROWS, wanted // 2)
    return listing.largest(
        rungs, lambda plan: tokens(plan, count), room, 0.85 * room / count
    ), count


def room_for_faults(listing: Listing, budget: int) -> int:
    return min(budget // 5, 35 + tokens_for_faults(listing.clauses))


def _share(run: Run, selection: Selection) -> float:
    """Short runs share a page with others."""
    main = selection.main
    if selection.request.limit:
        return 1 / len(main)
    if len(main) == 1 or run.total is None or run.total >= ROWS:
        return 1
    if len(main) > ROWS or sum(ROWS if each.total is None else each.total for each in main) > ROWS:
        return max(0.25, run.total / ROWS)
    return (run.records.weight + 1) / sum(each.records.weight + 1 for each in main)


def envelope_of(selection: Selection, is_brief: bool) -> Listing:
    """What is around the main runs is one record. The names of columns in it are never cut."""
    request, main = selection.request, {*selection.main}
    headers = {run.records.header for run in main}
    uncut: set[int] = set()
    beside: set[int] = set()

    def fill(run: Run) -> Any:
        """No other page has the few records beside the main ones, so none is left out here."""
        if run in main:
            return run
        data = trimmed(run.shaped(run.window()), request)
        if run.records.steps in headers:
            uncut.update(map(id, [data, *[name["name"] for name in data if type(name) is dict]]))
        elif main and run.records.are_objects and not (request.has_query or is_brief):
            uncut.add(id(data))
            beside.add(id(data))
        return None if run.start == run.end > 0 else data

    def is_on_the_way(value: Any) -> bool:
        members = value.values() if type(value) is dict else value if type(value) in ARRAYS else ()
        if [member for member in members if is_on_the_way(member)]:
            uncut.add(id(value))
        return type(value) is Run or id(value) in uncut

    def is_asked(column: Column) -> bool:
        is_needed = Run in column.kinds or not uncut.isdisjoint(map(id, column.values))
        if (record := column.parent) and record.parent and id(record.parent.values[0]) in beside:
            telling = [key for key in record.children if role_of(f"{key}") in _TELLING]
            is_needed = column.steps[-1] in (telling or [*record.children][:1])
        return is_needed or bool(request.fields and not main)

    data = selection.filled(fill)
    data = data if main else trimmed(data, request)
    is_on_the_way(data)
    listing = Listing([data], is_asked, may_share=False, is_envelope=bool(main))
    listing.uncut = uncut
    return listing
