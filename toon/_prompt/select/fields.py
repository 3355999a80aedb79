"""Where the names in `fields` apply: to the value itself, or to the records in an envelope."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from toon._paths import Steps
from toon._prompt.request import Request
from toon._prompt.select.keys import Keys
from toon._prompt.select.mistakes import no_such_field
from toon._prompt.select.names import Field, first_known, past, rests_at
from toon._prompt.select.query import patience_for
from toon._prompt.select.records import Records, Target
from toon._values import opened


class Wanted(NamedTuple):
    in_records: dict[Steps, list[Field]]
    in_objects: dict[Steps, list[Field]]  # What has no entry in either is kept whole.


def keys_at_root(target: Target, keys: Keys, request: Request) -> Keys:
    """Where `fields` surely selects from the value itself, nothing else in it need be opened."""
    is_object = type(opened(target.value)) is dict and not request.has_query
    own = _in_object(target.value, target.way, request.fields, 1) if is_object else []
    return (
        keys.wanting(field.rest for field in own) if 0 < len(own) == len(request.fields) else keys
    )


def wanted_fields(target: Target, found: list[Records], request: Request) -> Wanted:
    """Decide by all of the records, so that every page has the same fields."""
    names, patience = request.fields, patience_for(request)
    if not names:
        return Wanted({}, {})
    root = opened(target.value)
    is_object = type(root) is dict
    own = _in_object(target.value, target.way, names, patience) if is_object else []
    known = {field.name for field in own}
    in_records = {}
    for records in found:
        # A name that the envelope has is not worth a long search of an iterator.
        fields = [records.field(name, 1 if name in known else patience) for name in names]
        if any(fields) and not (is_object and records.is_empty):
            in_records[records.steps] = [field for field in fields if field]
    leads_to_records = any(
        past(field.rest, each.steps) for field in own for each in found if each.steps
    )
    if len(known) == len(names) and (leads_to_records or not (request.has_query and in_records)):
        return Wanted(in_records, {(): own})
    known |= {field.name for fields in in_records.values() for field in fields}
    in_objects = {}
    if is_object and len(known) < len(names):
        in_objects = dict(
            _in_objects(root, (), target, [n for n in names if n not in known], found)
        )
        known |= {field.name for fields in in_objects.values() for field in fields}
    has_no_records = any(each.is_empty for each in found) and not any(e.are_objects for e in found)
    for name in () if request.fields_may_be_absent else names:
        if name not in known and not (has_no_records and not _is_a_near_miss(name, root)):
            raise no_such_field(name, found, patience, root if is_object else None)
    if not (in_records or in_objects or has_no_records) and own:
        return Wanted({}, {(): own})
    return Wanted(in_records, {} if in_records else in_objects)


def _in_object(value: Any, way: Steps, names: Any, patience: int | None) -> list[Field]:
    rests = {name: first_known([value], rests_at(name, way), patience, False) for name in names}
    return [Field(name, rest) for name, rest in rests.items() if rest is not None]


def _in_objects(
    obj: dict[str, Any], steps: Steps, target: Target, names: list[str], found: list[Records]
) -> Iterator[tuple[Steps, list[Field]]]:
    """Yield the outermost objects of an envelope that have some of the names."""
    for key, value in obj.items() if all(each.steps != steps for each in found) else ():
        if type(opened(value)) is dict:
            if fields := _in_object(value, (*target.way, *steps, key), names, 1):
                yield (*steps, key), fields
            else:
                yield from _in_objects(opened(value), (*steps, key), target, names, found)


def _is_a_near_miss(name: str, root: Any) -> bool:
    """With no records to check a name by, only such a one can be called wrong."""
    from difflib import get_close_matches

    head = name.partition(".")[0]
    return head not in root and bool(get_close_matches(head, root, 1, 0.75))
