"""The one selection: what a request leaves of a value, as plain data, and where each part was."""

from collections.abc import Iterator
from itertools import chain, count, islice
from typing import Any

from toon._errors import ToonEncodeError, ToonError
from toon._json import write_json
from toon._paths import Steps
from toon._prompt.conditions import has_text
from toon._prompt.empties import without_empties
from toon._prompt.facts import Facts
from toon._prompt.fields import Wanted, wanted_fields
from toon._prompt.keeping import Keeper, rounded
from toon._prompt.keys import Keys
from toon._prompt.maps import keys_are_data
from toon._prompt.ordering import Row, batches, counted
from toon._prompt.patterns import ANY_ARRAYS, is_held
from toon._prompt.query import Query, check_that_it_applies, is_map_for, patience_for, queries_in
from toon._prompt.records import Part, Records, holds_an_array
from toon._prompt.request import Request
from toon._prompt.runs import Run
from toon._values import opened

_MOST_CONVERTED = 200_000  # Rows of a frame or the like, for a digest that nobody asked for.
_FIRST_ROWS = 16  # Of an array that is not plain data yet, under a budget.


class Selection:
    """`data` is plain. It grows if more rows of an iterator are read.

    Steps lead through `data`, unless they are said to be the source's.
    """

    def __init__(self, part: Part, request: Request) -> None:
        """`part` is what the request's path leads to. Call `read` or `stream` next."""
        self.asked = self.request = request
        self.part = part
        self.queries: dict[Steps, Query] = {}
        self.runs: dict[Steps, Run] = {}
        self.counting: Query | None = None
        self.facts: dict[Steps, Facts] = {}
        if request.count_by:
            self.part = Part(self.count())
            self.request = request = request._replace(path=None, where=(), find="", count_by=())
        self.wanted: list[Wanted] = []
        self.root = self.place()
        if request.fields and not (self.counting and request.fields_may_be_absent):
            self.wanted = wanted_fields(
                self.root, request, lambda place: is_map_for(request, place), patience_for(request)
            )
        if self.wanted:
            keys = self.root.keys.wanting(each.pattern for each in self.wanted)
            self.root = self.root._replace(keys=keys)
        if type(opened(self.part.value)) not in (dict, *ANY_ARRAYS):
            self.choose_characters()
        elif request.chooses or not self.part.is_plain:
            self.choose_records()
        self.keeper = Keeper(self.runs, _FIRST_ROWS if request.max_tokens else None)

    def place(self) -> Records:
        part = self.part
        return Records(part, (), part.value, Keys.excluding(self.request.exclude, part.way))

    def count(self) -> list[dict[str, Any]]:
        request, root = self.request._replace(sort=()), self.place()
        queries = queries_in(root, request)
        able = [each for each in queries if each.applied.count_by and not each.is_empty]
        if len(able) > 1:
            names = ", ".join(self.part.name(each.records.steps) for each in able[:9])
            raise ToonError(f"several arrays could be counted ({names}); name one with path")
        queries = [Query(able[0].records, request)] if able else queries
        check_that_it_applies(request, root, queries)
        self.counting = query = next(each for each in queries if each.applied.count_by)
        return counted(query.run().unread, query.need("count_by", request.count_by))

    def choose_characters(self) -> None:
        request, value = self.request, opened(self.part.value)
        check_that_it_applies(request._replace(find=""), self.root, [])
        if request.find and not has_text(value, request.find.casefold()):
            raise ToonError(f"{self.part.name()} is one value, and has no {request.find!r} in it")
        is_limited = request.limit is not None and request.path and type(value) is str
        if request.offset or is_limited:
            text = value if type(value) is str else write_json(value)
            run = self.runs[()] = Run((), len(text), lambda _: None)
            run.start = len(text) - len(rest := text[request.offset :])
            run.chosen = rest[: request.limit]
            run.limit = len(run.chosen)

    def choose_records(self) -> None:
        request, root = self.request, self.root
        queries = queries_in(root, request)
        # A query is no mistake if it is about records that the fields leave out.
        is_narrowed = self.wanted and request.has_query and root.is_map
        check_that_it_applies(
            request, root, queries + queries_in(self.place(), request) if is_narrowed else queries
        )
        offset, limit = request.offset, request.limit
        if not any(not query.records.steps for query in queries) and self.pages_entries():
            entries = Query(root, Request(offset=offset, limit=limit))
            self.start(entries, offset, limit)
            shown = dict(self.runs[()].chosen)
            queries = [query for query in queries if query.records.steps[0] in shown]
            offset, limit = 0, limit if request.where else None
        for query in queries:
            self.start(query, offset, limit)

    def pages_entries(self) -> bool:
        """Tell whether offset and limit count an object's own entries, not its arrays' records."""
        request, obj = self.request, opened(self.part.value)
        # An offset goes on where the same limit or query left off.
        goes_on = request.path is None and (request.where or request.limit is not None)
        is_from_the_end = request.offset < 0 and not keys_are_data([obj])
        if (goes_on or request.find or request.sort or is_from_the_end) and holds_an_array(obj):
            return False
        if request.offset >= len(obj) > 0 and not request.path and holds_an_array(obj):
            raise ToonError(
                f"offset {request.offset} is past the {len(obj)} entries of the root, which is"
                " an object; to page through an array in it, give that array's path"
            )
        is_limited = request.limit is not None and request.path and not holds_an_array(obj, 1)
        return bool(request.offset or (is_limited and not (request.find or request.sort)))

    def start(self, query: Query, offset: int, limit: int | None) -> None:
        steps = query.records.steps
        query.applied = query.applied._replace(limit=limit)
        self.queries[steps] = query
        run = self.runs[steps] = query.run()
        run.limit = limit
        if self.request.digest:
            self.facts[steps] = Facts(may_be_rows=True)
        run.skip(offset, lambda rows, at: self.request.digest and self.learn(steps, rows, at))
        if query.records.is_map:
            run.read(None)

    def read(self, first_rows: int = _FIRST_ROWS) -> "Selection":
        """Read each run: under a budget, only the `first_rows` of one that has to be converted."""
        for steps, query in self.queries.items():
            is_cheap = not self.request.max_tokens or type(query.records.array) in (list, tuple)
            self.runs[steps].read(None if is_cheap else first_rows)
        self.build()
        return self

    def read_more(self, runs: list[Run], factor: float) -> None:
        for run in runs:
            run.read(int(len(run.chosen) * factor) + 1)
        self.build()

    def build(self) -> None:
        run = self.runs.get(())
        if run and type(run.chosen) is str:
            self.kept = run.chosen
        else:
            self.kept = self.keeper.kept(self.part.value, self.root.keys, ())
        data = rounded(self.kept, self.request.digits) if self.request.digits else self.kept
        self.data = without_empties(data) if self.request.omit_empty else data

    def stream(self) -> Iterator[Any]:
        """Yield the records of a root array, and hold none of them."""
        if run := self.runs.get(()):
            for row in run.unread:
                yield from Keeper({}, None).rows(run, [row], ())
        else:
            yield from self.read().data

    def learn(self, steps: Steps, rows: list[Row], at: int) -> bool:
        """Add to a run's facts, unless there is a record that cannot be known whole."""
        facts, keeper = self.facts[steps], Keeper({}, 0 if self.request.max_tokens else None)
        keys_at = self.runs[steps].keys_at
        if facts.count + len(facts.waiting) < at or not all(keys_at(row[0]) for row in rows):
            return False
        try:
            records = keeper.rows(self.runs[steps], rows, steps)
        except ToonEncodeError:  # It is on another page, so it is no reason to fail this one.
            return False
        if any(run.has_more for run in keeper.runs.values()):
            return False
        facts.add(records, [*zip(count(at), [origin for origin, _ in rows])])
        return True

    def facts_of(self, steps: Steps) -> Facts:
        """Return the facts of the records that match, with the offset and the origin as places.

        This uses up the rows that have not been read. It leaves an iterator's, unless asked.
        """
        facts = self.facts.setdefault(steps, Facts(may_be_rows=True))
        if steps not in self.queries:
            value = at(self.kept, steps)
            origins = value if type(value) is dict else range(len(value))
            facts.add([*value.values()] if type(value) is dict else value, [*enumerate(origins)])
            return facts.settled()
        run, query = self.runs[steps], self.queries[steps]
        further: int | None = 0
        if self.request.digest or query.applied.sort:
            further = None
        elif is_held(query.records.array):
            further = max(0, _MOST_CONVERTED - len(run.chosen))
        done, run.limit = run.start, len(run.chosen)
        for batch in chain([run.chosen], batches(islice(run.unread, further))):
            if not self.learn(steps, batch, done):
                break
            done += len(batch)
        else:
            run.total = done if further is None and run.total is None else run.total
        return facts.settled()


MISSING: Any = object()


def at(data: Any, steps: Steps) -> Any:
    try:
        for step in steps:
            data = data[step]
    except LookupError:  # omit_empty has dropped it.
        return MISSING
    return data
