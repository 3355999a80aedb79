"""Applying where, find and sort to one run of records."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from toon._errors import ToonEncodeError, ToonError
from toon._prompt.conditions import has_text, names_in, readings, test_of
from toon._prompt.facts import Facts
from toon._prompt.fields import no_such_field
from toon._prompt.keeping import Keeper
from toon._prompt.maps import keys_are_data
from toon._prompt.ordering import Row, sorted_rows
from toon._prompt.patterns import PATIENCE, Field, flattened, is_empty, is_held
from toon._prompt.records import Records, runs_in
from toon._prompt.request import Request
from toon._prompt.runs import Run
from toon._values import opened, settled, source_of

_BATCH = 2048


def patience_for(request: Request) -> int | None:
    """An iterator that will be read to its end anyway may be searched to its end."""
    return PATIENCE if request.max_tokens or request.limit is not None else None


def fields_asked_about(request: Request) -> list[str]:
    """Return the names in where, count_by and sort, by every reading of a condition."""
    texts = () if callable(request.where) else request.where
    names = [name for text in texts for each in readings(text) for name in names_in(each)]
    return [*names, *request.count_by, *[_sort_key(name)[0] for name in request.sort]]


def _sort_key(name: str) -> tuple[str, bool]:
    return (name[1:].strip(), name[0] == "-") if name[0] in "+-" and name[1:] else (name, False)


class Query:
    """What a request means for some records. It leaves them alone if they lack its fields.

    `applied` is the part of the request that does apply, and `unknown` says why the rest does not.
    """

    def __init__(self, records: Records, request: Request, is_aside: bool = False) -> None:
        self.records = records
        self.patience = patience_for(request)
        self.is_empty = is_empty(records.array)
        self.fields: dict[str, Field | None] = {}
        self.unknown: dict[str, list[str]] = {}
        self.tests: list[Callable[[Any], Any]] = []
        self.rejected = Rejected(records)
        if callable(where := request.where):
            self.tests.append(lambda record: where(source_of(record)))
            if records.steps and not (records.are_objects or self.is_empty):
                self.unknown["where"] = []
        else:
            self.bind_conditions(where)
        if request.find and is_aside:
            self.unknown["find"] = []
        self.order = [_sort_key(name) for name in (() if request.count_by else request.sort)]
        self.need("sort", [name for name, _ in self.order])
        self.need("count_by", request.count_by)
        blanks = {option: Request._field_defaults[option] for option in self.unknown}
        self.applied = request._replace(**blanks)

    def field(self, name: str) -> Field | None:
        if name not in self.fields:
            records = self.records
            field = Field.of(name, records.array, records.way, self.patience)
            # In an envelope, a condition on the element itself is not meant for its records.
            is_misplaced = field and "" in field.rests and records.steps and records.are_objects
            self.fields[name] = None if is_misplaced else field
        return self.fields[name]

    def need(self, option: str, names: Iterable[str]) -> list[Field]:
        fields = {name: self.field(name) for name in names}
        if missing := [name for name, field in fields.items() if not field]:
            self.unknown.setdefault(option, []).extend(missing)
        return [field for field in fields.values() if field]

    def bind_conditions(self, texts: tuple[str, ...]) -> None:
        for text in texts:
            meanings = readings(text)
            known = (each for each in meanings if all(map(self.field, names_in(each))))
            condition = next(known, meanings[0])
            fields = self.need("where", names_in(condition))
            if "where" not in self.unknown:
                self.tests.append(test_of(condition, {field.name: field for field in fields}))
                self.rejected.facts |= {field: Facts() for field in fields}

    def run(self) -> Run:
        """Start to read the records. This may use them up."""
        records, request = self.records, self.applied
        outside = opened(records.value)
        is_in_memory = is_held(outside)
        total = outside.total if hasattr(outside, "total") else len(outside)
        if records.is_map:
            keys_at: Any = dict(records.keys.of_object(outside)).get
        else:
            keys_at = records.keys.of_array(outside)
        rows: Iterable[Row] = records.rows()
        if request.has_query if records.is_map else not keys_at(None):
            rows, total = (row for row in rows if keys_at(row[0])), None
        if request.filters:
            rows, total = self.matching(rows), None
        if request.sort and not request.count_by:
            # A digest is about all the rows, and so is an offset from the end.
            has_digest = request.digest or (is_in_memory and request.max_tokens)
            is_top = not (has_digest or request.offset < 0)
            top = request.offset + request.limit if is_top and request.limit is not None else None
            order = [(self.need("sort", [name])[0], reverse) for name, reverse in self.order]
            rows, total = sorted_rows(rows, order, top)
        elif is_in_memory and total is None:
            total = len(rows := [*rows])
        return Run(rows, total, keys_at)

    def matching(self, rows: Iterable[Row]) -> Iterator[Row]:
        tests = self.tests if self.applied.where else []
        text = self.applied.find.casefold()
        records = self.records
        has_data_keys = records.is_map and (
            records.has_only_objects() or keys_are_data([opened(records.value)], is_likely=True)
        )
        rejected: Rejected | None = self.rejected
        for row in rows:
            origin, record = row
            for test in tests:
                if not test(record):
                    break
            else:
                is_in_key = has_data_keys and text in origin.casefold()
                if not text or is_in_key or has_text(settled(record), text):
                    rejected = None
                    yield row
            if rejected:
                rejected.add(record)


class Rejected:
    """The records before the first match, to tell what there was if nothing matches."""

    def __init__(self, records: Records) -> None:
        self.keys = records.keys.relative((), None)  # What is excluded stays unsaid here too.
        self.facts: dict[Field, Facts] = {}
        self.waiting: list[Any] = []
        self.count = 0
        self.absent: Counter[Field] = Counter()

    def add(self, record: Any) -> None:
        self.count += 1
        if self.facts:
            self.waiting.append(record)
        if len(self.waiting) == _BATCH:
            self.settle()

    def settle(self) -> dict[Field, Facts]:
        records, self.waiting = self.waiting, []
        try:
            if not self.keys.is_whole:
                records = [Keeper({}, 0).kept(record, self.keys, ()) for record in records]
        except ToonEncodeError:
            self.facts = {}
        for field, facts in self.facts.items():
            found = [*map(field.values, records)]
            facts.add([*flattened(found)])
            self.absent[field] += found.count([])
        return self.facts


def check_that_it_applies(request: Request, root: Records, queries: list[Query]) -> None:
    """Raise if some argument applied to no records at all, unless there are none."""
    for option in ("where", "find", "count_by", "sort"):
        others = [query for query in queries if option in query.unknown]
        takers = [query for query in queries if option not in query.unknown]
        if not getattr(request, option) or not all(query.is_empty for query in takers):
            continue
        lacking = [
            query.unknown[option]
            for query in others
            if query.unknown[option] and (query.records.are_objects or not query.records.steps)
        ]
        if lacking:
            raise no_such_field(min(lacking, key=len)[0], root.value, patience_for(request))
        if not takers:
            cause = "has no array of them" if root.is_map else "is a single value"
            cause += "; for an array of plain values, the field is ." * bool(others)
            raise ToonError(f"{option} needs records, but {root.part.name()} {cause}")


def queries_in(root: Records, request: Request) -> list[Query]:
    """Find the runs of records, and what the request means for each."""
    runs = [*runs_in(root, lambda place: is_map_for(request, place))]
    if callable(request.where) and not any(run.are_objects for run in runs):
        # A function names no field to go by, so it gets a map's records only for want of others.
        runs = [*runs_in(root, lambda place: place.are_objects and place.is_like_a_map())]
    if request.has_query and not runs and root.is_map:  # Then its own entries are all there is.
        query = Query(root, request)
        names_an_element = any(field and "" in field.rests for field in query.fields.values())
        return [query] * bool(request.find or names_an_element or root.has_only_objects())
    has_records = bool(request.find) and any(run.are_objects for run in runs)
    return [Query(run, request, has_records and not run.are_objects) for run in runs]


def is_map_for(request: Request, place: Records) -> bool:
    """Tell whether a query is about the entries of an object, and not about arrays inside it."""
    if not request.has_query or callable(request.where):
        return False
    has_names = bool(request.where or request.sort or request.count_by)
    if not (has_names and not place.steps and place.has_only_objects()):
        # Alone, `where` goes to the records in the arrays of an object, however many there are.
        may_be_map = place.are_objects or request._replace(where=()).has_query
        if not (may_be_map and place.is_like_a_map()):
            return False
    return not Query(place, request).unknown
