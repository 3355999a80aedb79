"""The one selection: what a request leaves of a value."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from toon._errors import ToonError
from toon._paths import Steps, array_at, format_path
from toon._prompt.request import Request
from toon._prompt.select.columns import ANY_ARRAYS
from toon._prompt.select.fields import keys_at_root, wanted_fields
from toon._prompt.select.finding import having
from toon._prompt.select.groups import grouped
from toon._prompt.select.keeping import Keeper
from toon._prompt.select.keys import Keys
from toon._prompt.select.names import past
from toon._prompt.select.query import Query, check_that_it_applies, queries_for
from toon._prompt.select.records import Records, Target, main_among, records_in, target_of
from toon._prompt.select.runs import Run
from toon._prompt.select.trimming import trimmed
from toon._values import opened, settled

_MOST_CONVERTED = 200_000  # Rows of a frame or the like, for facts that nobody asked for.
_FIRST_ROWS = 32  # Of an iterator, under a budget.


class Selection:
    """`envelope` is plain data with a Run in the place of each array or map that is read in part.

    Pages lead through the `main` runs in turn. `counted` is the run behind a table of counts.
    """

    def __init__(self, root: Any, request: Request, is_one_array: bool = False) -> None:
        """With `is_one_array`, the path names the one main run, and its envelope stays."""
        self.asked = self.request = request
        self.target = target = target_of(root, request.path)
        self.keys = Keys.excluding(request.exclude, target.way)
        self.counted: Run | None = None
        if request.groups:
            self.count()
        elif type(opened(target.value)) not in (dict, *ANY_ARRAYS):
            self.check_single_value()
        self.runs: dict[Steps, Run] = {}
        main, others = self.one_array(root) if is_one_array else self.queries()
        self.build([*main, *others])
        self.main = [self.runs[q.records.steps] for q in main if q.records.steps in self.runs]

    def count(self) -> None:
        """Put the table of counts and totals in the place of the value."""
        request, target, keys = self.request._replace(sort=()), self.target, self.keys
        query, *others = queries_for(target, keys, records_in(target, keys), request)
        if others and not query.records.is_empty:
            names = ", ".join(target.name(each.records.steps) for each in [query, *others][:9])
            raise ToonError(f"several arrays could be counted ({names}); name one with path")
        self.counted = Run(query, keys)
        batches = (records for _, records in self.counted.batches())
        self.target = Target(grouped(batches, query.count_by, query.totals))
        self.request = self.request._replace(
            where=(), conditions=(), find="", count_by=(), totals=(), omit_empty=False
        )
        if request.fields_may_be_absent:
            self.request = self.request._replace(fields=())

    def check_single_value(self) -> None:
        request, target = self.request, self.target
        check_that_it_applies(request._replace(find=""), target, [], [])
        if request.find and not having([opened(target.value)], request.find):
            name = target.name() or "the root"
            raise ToonError(f"{name} is one value, and has no {request.find!r} in it")

    def queries(self) -> tuple[list[Query], list[Query]]:
        """Return a query for each of the main arrays and maps, and one for each of the others."""
        request, target = self.request, self.target
        value = opened(target.value)
        unasked = Request(
            limit=request.limit, max_tokens=request.max_tokens, exclude=request.exclude
        )
        is_paged = request.offset or (request.limit is not None and request.path)
        if type(value) not in (dict, *ANY_ARRAYS):  # The records of a text are its characters.
            if type(value) is not str or not (
                is_paged or (request.max_tokens and not request.find)
            ):
                return [], []
            limit = request.limit if request.path else None
            return [
                Query(Records(target._replace(value=value), (), value), Request(limit=limit))
            ], []
        found = records_in(target, keys_at_root(target, self.keys, request))
        if request.has_query:
            main = queries_for(target, self.keys, found, request)
        else:
            tables = found if found and not found[0].steps else main_among(found, target.value)
            if is_paged and not tables:
                tables = [each for each in found if not each.is_map and not each.is_empty]
                tables = tables or found or [Records(target, (), target.value)]
            main = [Query(records, unasked) for records in tables]
        return main, _beside(main, found, unasked)

    def one_array(self, root: Any) -> tuple[list[Query], list[Query]]:
        """Take the array that the path names, or else the only one."""
        request, steps = self.request, self.target.steps
        named = (
            [Records(Target(root) if steps else self.target, steps, self.target.value)]
            if type(opened(self.target.value)) in ANY_ARRAYS
            else []
        )
        if steps:
            self.target, self.keys = Target(root), Keys.excluding(request.exclude, ())
        found = records_in(self.target, self.keys)
        arrays = named or [each for each in found if not each.is_map and not steps]
        arrays = [
            each for each in arrays if any(past(f, each.steps) for f in request.fields)
        ] or arrays
        arrays = [each for each in arrays if each.are_objects] or arrays
        if len(arrays) > 1:
            names = ", ".join(format_path(each.steps) for each in arrays[:30])
            raise ToonError(f"there are several arrays ({names}); name the one to split with path=")
        if not arrays:
            array_at(settled(root), steps)  # It says what is there instead.
        main = [Query(arrays[0], request)]
        check_that_it_applies(request, self.target, main, main)
        return main, _beside(main, found, Request())

    def build(self, queries: list[Query]) -> None:
        request, target = self.request, self.target
        wanted = wanted_fields(target, [query.records for query in queries], request)

        def run(query: Query, keys: Keys) -> Run:
            steps = query.records.steps
            self.runs[steps] = Run(query, keys, wanted.in_records.get(steps, []))
            return self.runs[steps]

        makers = {query.records.steps: partial(run, query) for query in queries}
        keeper = Keeper(request.max_tokens, makers, wanted.in_objects)
        self.envelope, self.ways = keeper.kept(target.value, self.keys), keeper.holders
        for each in self.runs.values():
            if each.positions and (header := self.runs.get(each.records.header)):
                names = [*header.records.array]
                header.records.array = [names[at] for at in each.positions]
                header.records.is_lazy = False

    def read(self, first_rows: int = _FIRST_ROWS) -> "Selection":
        """Read what is asked for: under a budget, only the `first_rows` of an iterator.

        With a limit, the offset applies to each array. Otherwise it counts the main ones in turn.
        """
        request = self.request
        offset, main = request.offset, {*self.main}
        headers = {run.records.header for run in main}
        is_in_turn = request.limit is None
        in_order = self.main[::-1] if offset < 0 else self.main
        for run in [*in_order, *[run for run in self.runs.values() if run not in main]]:
            records, limit = run.records, run.request.limit
            has_facts = run in main and (request.digest or (request.max_tokens and records.is_held))
            is_near = request.digest or not records.is_lazy or offset <= _MOST_CONVERTED
            is_short = request.max_tokens and records.length <= (limit or 0)
            if run in main and is_in_turn and request.offset < 0 == offset:  # It is passed over.
                run.begin(sys.maxsize // 2, keeps_all=False)
            elif run in main or not (limit is None or is_short):
                run.begin(offset if is_in_turn else request.offset, bool(has_facts and is_near))
                offset += run.matched - run.start if offset < 0 else -run.start
            else:  # The first page has shown the records beside the main ones.
                is_done = request.offset > 0 and request.max_tokens and records.are_objects
                run.begin(records.length if is_done and records.steps not in headers else 0, False)
            if has_facts:
                run.read_ahead(_MOST_CONVERTED if records.is_lazy and not request.digest else None)
            elif request.max_tokens and not records.is_held:
                run.read_ahead(first_rows if limit is None else min(first_rows, limit))
            else:
                run.read(limit)
        return self

    def filled(self, fill: Callable[[Run], Any]) -> Any:
        """Return the envelope with what `fill` gives for each run. None leaves its key out."""

        def at(value: Any) -> Any:
            if type(value) is Run:
                return fill(value)
            if id(value) not in self.ways:
                return value
            if type(value) is not dict:
                return [*map(at, value)]
            members = {key: at(item) for key, item in value.items()}
            return {k: v for k, v in members.items() if v is not None or value[k] is None}

        return at(self.envelope)

    def data(self) -> Any:
        """Return all that is asked for, of what has been read."""
        is_one = len(self.runs) == 1

        def fill(run: Run) -> Any:
            is_passed = run.start == run.end > 0 and self.request.limit is None
            return None if is_passed and not is_one else run.shaped(run.window())

        return trimmed(self.filled(fill), self.request)


def _beside(main: list[Query], found: list[Records], unasked: Request) -> list[Query]:
    """A limit applies to each other array too, but not to a map or to the names of columns."""
    ends = {query.records.steps for query in main}
    ways = {steps[:depth] for steps in ends for depth in range(len(steps))}
    headers = {records.header for records in found}
    return [
        Query(
            each, unasked._replace(limit=None) if each.is_map or each.steps in headers else unasked
        )
        for each in found
        if each.steps not in ways
        and ends.isdisjoint(each.steps[:at] for at in range(len(each.steps) + 1))
    ]
