"""One page: some rows of each run, in their envelope, with the notes and the way on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from toon._paths import Steps, format_path
from toon._prompt.page import notes
from toon._prompt.page.cutting import Cutter, cuts_in, with_mark
from toon._prompt.page.plans import Plan
from toon._prompt.page.writing import Writer
from toon._prompt.request import spell_arguments
from toon._prompt.select import Column, Run, Selection, matches

_MOST_NAMED = 10  # Runs that a page under a budget gives a note each.


@dataclass(frozen=True)
class Cut:
    """A value that is shown only up to `kept` of its `total` elements or characters.

    >>> import toon
    >>> [cut] = toon.view({"n": [1, 2, 3]}, limit=2).cuts
    >>> toon.render({"n": [1, 2, 3]}, path=cut.path, offset=cut.kept)
    '[1]: 3'
    """

    __module__ = "toon"

    path: str
    kept: int  # 0 for an object of which some fields are shown.
    total: int | None  # None where an iterator was left unread.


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
    next: dict[str, Any] | None = None  # The selecting arguments of the next page.

    def __str__(self) -> str:
        return self.text


class Rows(NamedTuple):
    """The rows of a run from the offset `start` to `end`, as a plan shows them."""

    run: Run
    plan: Plan | None
    start: int
    end: int


class Page:
    """Without a plan for the `envelope`, it shows all that is asked for.

    `texts` is what a model gets: the text, and the notes apart if its format has no comments.
    """

    def __init__(
        self,
        selection: Selection,
        writer: Writer,
        envelope: Plan | None = None,
        shown: Sequence[Rows] = (),
        digests: Sequence[str] = (),
        is_brief: bool = False,
    ) -> None:
        self.selection, self.writer, self.envelope = selection, writer, envelope
        self.is_brief = is_brief
        self.budget = selection.request.max_tokens
        given = {rows.run: rows for rows in shown}
        self.later = [
            run for run in selection.main if envelope and run not in given and run.end > run.start
        ]
        self.rows = [
            given.get(run)
            or Rows(run, None, run.start, run.start if run in self.later else run.end)
            for run in dict.fromkeys([*selection.main, *selection.runs.values()])
        ]
        self.pieces: list[tuple[Any, Any, Steps]] = []  # What is shown of a value, it, and where.
        self.marked: list[tuple[Any, Any, Steps]] = []
        self.plans: dict[int, Plan] | None = {} if envelope else None
        self.data = self.cut_data(envelope) if envelope else selection.data()
        self.next = self.next_arguments()
        self.notes = [*filter(None, self.own_notes())]
        is_part = any(rows.start or rows.end != rows.run.total for rows in self.rows)
        comments = [*self.notes, *digests]
        self.text, self.format = writer.write(
            self.data, comments, is_part or bool(envelope), self.plans
        )
        last = self.last_line()
        if last and writer.has_comments:
            self.text += f"\n# {last}"
        self.texts = [self.text or ("[]" if self.format == "jsonl" else "{}")]
        if (
            writer.call
            and not writer.has_comments
            and (apart := [*filter(None, [*self.notes, last])])
        ):
            self.texts.append("\n".join(f"# {note}" for note in apart))

    @cached_property
    def tokens(self) -> int:
        """A client may show the texts apart, or join them."""
        return self.writer.count(self.texts[0] + self.writer.end) + sum(
            self.writer.count(f"\n{text}") + 1 for text in self.texts[1:]
        )

    def cut_data(self, envelope: Plan) -> Any:
        request, marks_keys = self.selection.request, not self.writer.has_comments
        runs = {rows.run: self.cut_rows(rows, rows.plan) for rows in self.rows if rows.plan}
        nothing = [run for run in self.selection.main if run.total == 0]
        runs |= {run: run.shaped([]) for run in nothing[:_MOST_NAMED]}
        cutter = Cutter(envelope.cap, request.find, marks_keys, envelope.listing.uncut, runs)
        [true] = envelope.listing.rows
        data = cutter.record(true, envelope.tree)
        self.pieces.append(piece := (data, true, self.selection.target.steps))
        self.marked += [piece] if cutter.has_cut else []
        return data

    def cut_rows(self, rows: Rows, plan: Plan) -> Any:
        run, _, start, end = rows
        indexes = range(start - run.first, end - run.first)
        missing = None if run.total is None else run.total - end
        if type(run.rows) is str:
            text = run.rows[indexes.start : indexes.stop]
            return with_mark(text, missing) if end < run.end else text
        cutter = Cutter(plan.cap, self.selection.request.find, not self.writer.has_comments)
        for at in indexes:
            true = plan.listing.rows[at]
            if at not in plan.cut_rows:
                cutter.has_cut = False
                plan.cut_rows[at] = true if plan.is_whole else cutter.record(true, plan.tree)
                plan.has_marks |= {at} if cutter.has_cut else set()
            self.pieces.append(
                piece := (plan.cut_rows[at], true, run.records.steps_to(run.places[at]))
            )
            self.marked += [piece] if at in plan.has_marks else []
        data = run.shaped([plan.cut_rows[at] for at in indexes], start)
        assert self.plans is not None
        self.plans |= dict.fromkeys(
            map(id, data.values() if run.records.is_grouped else [data]), plan
        )
        is_cut = end < run.end or (run.can_grow and end != run.total)
        return with_mark(data, missing) if is_cut and not self.writer.has_comments else data

    def next_arguments(self) -> dict[str, Any] | None:
        selection, asked = self.selection, self.selection.asked
        is_in_step = selection.request.limit is not None
        chain = [rows for rows in self.rows if is_in_step or rows.run in selection.main]
        if not (unfinished := [rows for rows in chain if rows.end != rows.run.total]):
            return None
        run, _, start, end = unfinished[0]
        asked = asked._replace(limit=asked.limit or None)
        if asked.fields_may_be_absent:
            asked = asked._replace(fields=())
        if len(unfinished if is_in_step else chain) > 1 or selection.counted or run.records.header:
            offset = end if is_in_step else sum(rows.end for rows in chain)
            if is_in_step and asked.offset < 0:
                offset = asked.offset + end - start
            return asked._replace(offset=offset).arguments()
        own = run.request
        names = tuple(field.name for field in run.fields if field.name in asked.fields)
        path = run.name if run.records.steps else asked.path
        fields = names if run.records.steps else asked.fields
        return asked._replace(
            path=path, where=own.where, find=own.find, sort=own.sort, offset=end, fields=fields
        ).arguments()

    def own_notes(self) -> Iterator[str]:
        selection, request = self.selection, self.selection.request
        is_unexpected = self.budget or request.offset < 0 or len(self.rows) > 1
        noted = [
            rows
            for rows in self.rows
            if (rows.end != rows.run.total and rows.run not in self.later)
            or (
                rows.end > rows.start
                and ((rows.start and is_unexpected) or (rows.plan and len(selection.main) == 1))
            )
        ]
        for run, _, start, end in noted[: _MOST_NAMED if self.budget else None]:
            yield notes.part_shown(selection, run, start, end)
        room = 0 if self.is_brief else notes.room_for_names(self.budget or 0)
        if self.later:
            yield notes.still_to_come(self.later, room)
        planned = {rows.run: rows.plan for rows in self.rows if rows.plan}
        if self.envelope:
            is_one = len(planned) == 1
            plans = {
                "" if is_one else f" in {notes.name_of(run)}": plan for run, plan in planned.items()
            }
            plans[" beside the records" if planned else ""] = self.envelope
            yield notes.left_out(plans, room)
        for run, plan in planned.items():
            if plan.shared:
                yield (
                    notes.shared(plan)
                    if len(planned) == 1
                    else notes.about(run, notes.shared(plan))
                )
        if self.marked:
            yield self.marks_explained()
        if request.find and not self.is_brief:
            yield self.hidden_match(request.find)
        yield from notes.remarks(selection, self.is_brief)

    def marks_explained(self) -> str:
        """The example is a text or an array, since the note on fields covers objects."""
        cuts = (cut for piece in self.marked for cut in cuts_in(*piece))
        steps = next((steps for steps, kept, _ in cuts if kept), None)
        is_readable = steps and not (self.is_brief or self.selection.counted)
        return notes.marks(format_path(steps) if steps and is_readable else "")

    def hidden_match(self, text: str) -> str:
        for shown, true, steps in self.pieces[:-1]:
            if not any(matches(Column([shown]), text)) and any(matches(Column([true]), text)):
                ask = spell_arguments({"path": format_path(steps), "find": text})
                return f"the text is found in a part that is not shown, as with {ask}"
        return ""

    def last_line(self) -> str:
        call = self.writer.call
        is_wanted = call or (self.budget and self.budget >= 100)  # A limit is its own way on.
        if self.next is not None and is_wanted:
            return " ".join(filter(None, ["more:", call, spell_arguments(self.next)]))
        return f"to ask more, {call}" if call and self.envelope else ""

    def cuts(self) -> list[Cut]:
        runs = [Cut(run.name, end, run.total) for run, _, _, end in self.rows if end != run.total]
        inside = [cut for piece in self.pieces for cut in cuts_in(*piece)]
        return runs + [Cut(format_path(steps), kept, total) for steps, kept, total in inside]

    @property
    def warning(self) -> str:
        """Tell of a cut that the caller did not ask for, where the text has no notes."""
        if not self.envelope or self.writer.has_comments:
            return ""
        return f"records were cut to fit {self.budget} tokens: {'; '.join(self.notes)}"
