"""Which records a request is about, and what its names mean there."""

from collections.abc import Iterable, Sequence
from typing import Any

from toon._errors import ToonError
from toon._prompt.conditions import Condition, names_in
from toon._prompt.request import Request
from toon._prompt.select.finding import having
from toon._prompt.select.keys import Keys
from toon._prompt.select.matching import Test, meeting
from toon._prompt.select.mistakes import no_such_field
from toon._prompt.select.names import PATIENCE, Field
from toon._prompt.select.order import Ruler, shown
from toon._prompt.select.records import Records, Target, records_in
from toon._prompt.select.sorting import SortKey
from toon._values import opened, settled, source_of

_OPTIONS = ("where", "find", "count_by", "totals", "sort")


def patience_for(request: Request) -> int | None:
    """An iterator that will be read to its end anyway may be searched to its end."""
    return PATIENCE if request.max_tokens or request.limit is not None else None


class Query:
    """What a request means for some records. They are left alone if they lack its fields.

    `applied` is the part of the request that does apply, and `unknown` says why the rest does not.
    """

    def __init__(
        self, records: Records, request: Request, is_aside: bool = False, absent: Iterable[str] = ()
    ) -> None:
        """The names in `absent` are fields of other records, which these lack."""
        self.records = records
        self.patience = patience_for(request)
        self.fields: dict[str, Field | None] = {name: Field(name, name) for name in absent}
        self.unknown: dict[str, list[str]] = {}
        self.conditions = self.bound(request.conditions)
        self.count_by = self.need("count_by", request.count_by)
        self.totals = self.need("totals", request.totals)
        order = {} if request.groups else dict(request.order)
        self.order = [SortKey(f, order[f.name], Ruler(f.name)) for f in self.need("sort", order)]
        if is_aside:  # Neither a function nor a text names a field to go by.
            self.unknown |= {"find": []} | ({"where": []} if callable(request.where) else {})
        blanks = {option: Request._field_defaults[option] for option in self.unknown}
        self.applied = request._replace(**blanks)

    def field(self, name: str) -> Field | None:
        if name not in self.fields:
            field = self.records.field(name, self.patience)
            # In an envelope, a condition on the element itself is not meant for its records.
            is_misplaced = field and not field.rest and self.records.steps
            self.fields[name] = None if is_misplaced and self.records.are_objects else field
        return self.fields[name]

    def need(self, option: str, names: Iterable[str]) -> list[Field]:
        fields = {name: self.field(name) for name in names}
        if missing := [name for name, field in fields.items() if not field]:
            self.unknown.setdefault(option, []).extend(missing)
        return [field for field in fields.values() if field]

    def bound(self, texts: Sequence[list[Condition]]) -> list[list[list[Test]]]:
        """Return the conditions that must all hold. Those with no `or` become one."""
        conditions: list[list[list[Test]]] = [[[]]]
        for meanings in texts:
            known = (each for each in meanings if all(map(self.field, names_in(each))))
            condition = next(known, meanings[0])
            fields = {field.name: field for field in self.need("where", names_in(condition))}
            if "where" in self.unknown:
                continue
            tests = [[Test(c, fields[c.name], self.records) for c in group] for group in condition]
            if len(tests) == 1:
                conditions[0][0] += tests[0]
            else:
                conditions.append(tests)
        return [] if "where" in self.unknown else conditions

    @property
    def tests(self) -> list[Test]:
        return [test for condition in self.conditions for group in condition for test in group]

    def check_that_it_compared(self) -> None:
        for ruler in [test.ruler for test in self.tests]:
            if ruler.unmeasured and ruler.form is None:
                raise ToonError(
                    f"{ruler.name} holds no numbers or dates to compare, but values such as"
                    f" {shown(ruler.first_unmeasured)}"
                )

    def matching(self, places: Sequence[Any], records: Sequence[Any]) -> tuple[Any, Any]:
        """Return those of the places and the records that `where` and `find` keep."""

        def keep(indexes: Sequence[int]) -> tuple[Any, Any]:
            return [*map(places.__getitem__, indexes)], [*map(records.__getitem__, indexes)]

        if callable(where := self.applied.where):
            places, records = keep([at for at, r in enumerate(records) if where(source_of(r))])
        for condition in self.conditions:
            if condition != [[]]:
                places, records = keep(meeting(records, condition))
        if text := self.applied.find:
            plain = records if self.records.is_plain else settled(records)
            if self.records.is_map and {*map(type, plain)} != {dict}:  # These are no records.
                plain = [{str(place): value} for place, value in zip(places, plain, strict=True)]
            found = having(plain, text)
            if self.records.is_map:
                keys = [place[0] for place in places] if self.records.is_grouped else places
                found |= having(keys, text)
            places, records = keep(sorted(found))
        return places, records


def queries_for(target: Target, keys: Keys, found: list[Records], request: Request) -> list[Query]:
    """Return a query for each array or map that the request is about, or say why there is none."""
    has_objects = any(records.are_objects for records in found)

    def query(records: Records) -> Query:
        return Query(records, request, is_aside=has_objects and not records.are_objects)

    def is_meant(records: Records) -> bool:
        return not records.is_empty and not Query(records, request).unknown

    queries = [query(records) for records in found]
    known = {name for each in queries for name, field in each.fields.items() if field}
    tested = request.names_in_where
    for at, each in enumerate(queries):  # To have one of a condition's fields is to be meant by it.
        missing = each.unknown.get("where", [])
        if missing and known.issuperset(missing) and any(map(each.fields.get, tested)):
            queries[at] = Query(each.records, request, absent=missing)
    takers = [each for each in queries if each.applied.has_query and not each.records.is_empty]
    if not takers:
        takers = [Query(each, request) for each in records_in(target, keys, is_meant)]
    if not takers and type(opened(target.value)) is dict:
        entries = Query(Records(target, (), target.value), request)
        is_about_values = all(field and not field.rest for field in entries.fields.values())
        takers = [entries] if is_about_values and not (found and callable(request.where)) else []
    takers = [each for each in takers if not _is_doubtful(each)] or takers
    if request.groups and len(takers) > 1:
        takers = [each for each in takers if each.applied.groups] or takers
    check_that_it_applies(request, target, takers, queries)
    return takers or [each for each in queries if each.records.is_empty]


def _is_doubtful(query: Query) -> bool:
    """A small map, such as one of links, is in the envelope unless a field of it is named."""
    is_named = any(field and field.rest for field in query.fields.values())
    return query.records.is_map and len(query.records.array) <= 4 and not is_named


def check_that_it_applies(
    request: Request, target: Target, takers: list[Query], queries: list[Query]
) -> None:
    for option in _OPTIONS:
        if getattr(request, option) and all(option in each.unknown for each in takers):
            _refuse(option, target, takers or queries)


def _refuse(option: str, target: Target, queries: list[Query]) -> None:
    """Raise the error for an argument that applies to no records, unless there are none."""
    lacking = [
        query
        for query in queries
        if query.unknown.get(option)
        and (query.records.are_objects or query.records.are_rows or not query.records.steps)
    ]
    if lacking:
        name = min((query.unknown[option] for query in lacking), key=len)[0]
        if type(root := opened(target.value)) is dict and name in root and lacking[0].records.steps:
            raise ToonError(f"{name!r} stands beside the records, and is no field of theirs")
        among = [query.records for query in lacking]
        raise no_such_field(name, among, lacking[0].patience, is_flat=option in ("sort", "totals"))
    if not any(query.records.is_empty for query in queries):
        is_object = type(opened(target.value)) is dict
        cause = "has no array of them" if is_object else "is a single value"
        cure = "; for an array of plain values, the field is ." if queries else ""
        raise ToonError(f"{option} needs records, but {target.name() or 'the root'} {cause}{cure}")
