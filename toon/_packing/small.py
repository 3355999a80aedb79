"""Text for a small model: each value stands beside its key, and what records share is said once.

It is dense text without names, patterns, defaults and wide tables, which a small model misreads.
docs/reading.md has the measurements behind each choice.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from toon._codec import FREE_VALUES, write_document
from toon._estimate import estimate_tokens
from toon._json import is_deeper, write_json
from toon._options import MAX_EXPANSION, WriteOptions
from toon._packing import costs
from toon._packing.legend import write_signed, write_small_legend
from toon._packing.marks import HOLE, ROOT_MARK, SHARED_MARK, SWITCH, free_sigil, looks_marked
from toon._syntax import CONTAINERS, Verbatim, is_inline, table_fields

_DEEPEST = 64
_WIDEST_TABLE = 4  # Columns.
_WORTH_SHARING = 10  # Tokens.

Record: TypeAlias = dict[str, Any]


class _Form(NamedTuple):
    """Fields with marks on their keys, ready for the encoder."""

    fields: Record
    gain: float = 0  # Tokens saved beside JSON.
    sharing: Sequence[str] = ()  # The keys of the arrays whose records share fields.


class _Split(NamedTuple):
    shared: Record
    own: Sequence[Record]  # What is left of each record.
    gain: float = 0


def pack_for_small_reader(data: Any, options: WriteOptions) -> str:
    """Return the cheapest text among the forms that a small model reads as well as JSON."""
    if type(data) not in CONTAINERS or not data:
        return write_document(data, options)
    json_text = write_json(data, one_line=True)
    as_json = write_signed(Verbatim(f"{ROOT_MARK} {json_text}"), options)
    sigil = free_sigil(data, json_text)
    if not sigil or is_deeper(data, _DEEPEST):
        return as_json
    is_object = type(data) is dict
    if not (form := _object(data) if is_object else _records(sigil, data)):
        return as_json
    if not form.sharing:
        write = write_signed if is_object and _has_json(form.fields) else write_document
        text = write(form.fields if is_object else data, options)
    else:
        legend = write_small_legend(form.sharing, sigil, options.is_part)
        key, _, style = SWITCH.partition(": ")
        text = write_signed(
            {key: style + sigil} | form.fields, options, "" if options.legend is False else legend
        )
    # A reader counts at most one value for two characters of the JSON.
    if len(json_text) > 2 * max(FREE_VALUES, MAX_EXPANSION * len(text)):
        return as_json
    return min(as_json, text, key=estimate_tokens)


def _object(value: Record) -> _Form | None:
    if any(not key or "*" in key or "\\" in key for key in value):  # Such keys take no plain mark.
        return None
    forms = [_field(key, item) for key, item in value.items()]
    fields = {key: item for form in forms for key, item in form.fields.items()}
    gain = sum([form.gain - costs.INDENT for form in forms])
    return _Form(fields, gain, [key for form in forms for key in form.sharing])


def _field(key: str, value: Any) -> _Form:
    if type(value) not in CONTAINERS:
        return _Form({key: value})
    if type(value) is not dict:
        form = _records(key, value)
    elif form := _object(value):
        form = form._replace(fields={key: form.fields})
    return form if form and form.gain > 0 else _Form({key + "*": _json(value)})


def _records(key: str, records: Sequence[Any]) -> _Form | None:
    """Write records as a narrow table, or else as JSON below the fields that they share."""
    if set(map(type, records)) != {dict}:
        return None
    shared, own, gain = _split(records)
    above = {key + SHARED_MARK: _json(shared)} if shared else {}
    sharing = [key, *_inner_arrays(shared)] if shared else []
    # Above a table, <a> in a string would be a pattern.
    if _is_narrow_table(own) and not HOLE.search(write_json(shared)):
        gain += (len(own) - 1) * sum(map(costs.text_cost, own[0]))
        return _Form(above | {key: own}, gain, sharing)
    return _Form(above | {key + "*": _json(own)}, gain, sharing) if shared else None


def _inner_arrays(shared: Record) -> Iterator[str]:
    for key, value in shared.items():
        if key.endswith(SHARED_MARK):
            yield key.removesuffix(SHARED_MARK)
        if type(value) is dict:
            yield from _inner_arrays(value)


def _is_narrow_table(records: Sequence[Record]) -> bool:
    first = records[0]
    is_narrow = len(first) <= _WIDEST_TABLE and is_inline(first.values())
    return is_narrow and not any(map(looks_marked, first)) and bool(table_fields(records))


def _split(records: Sequence[Record]) -> _Split:
    """Take out the fields that all records share, if that saves enough."""
    shared, own, _ = _take_shared(records)
    if shared and all(own):  # A record that is left as {} would look empty.
        gain = estimate_tokens(write_json(records)) - estimate_tokens(write_json([shared, own]))
        if gain >= _WORTH_SHARING:
            return _Split(shared, own, gain)
    return _Split({}, records)


def _take_shared(records: Sequence[Record]) -> _Split:
    shared: Record = {}
    own = list(map(dict, records))
    for key in records[0]:
        if key.endswith(SHARED_MARK) or not all(key in record for record in records):
            continue
        values = [record[key] for record in records]
        if set(map(type, values)) == {dict} and any(values):
            inner, rests, _ = _take_shared(values)
            if inner:
                shared[key] = inner
                for record, rest in zip(own, rests, strict=True):
                    if rest:
                        record[key] = rest
                    else:
                        del record[key]
        elif len(values) > 1 and _are_equal(values):
            shared[key] = values[0]
            for record in own:
                del record[key]
        elif items := _pooled_records(values):
            inner, rests, _ = _split(items)
            if inner:
                shared[key + SHARED_MARK] = inner
                unplaced = iter(rests)
                for record in own:
                    record[key] = list(islice(unplaced, len(record[key])))
    return _Split(shared, own)


def _are_equal(values: Sequence[Any]) -> bool:
    first = write_json(values[0])  # Python holds that 1 == True.
    return all(write_json(value) == first for value in values)


def _pooled_records(values: Sequence[Any]) -> list[Record]:
    """Return the items of all the values, if they are arrays of nothing but records."""
    if not set(map(type, values)) <= {list, tuple}:
        return []
    items = [item for value in values for item in value]
    return items if set(map(type, items)) == {dict} else []


def _has_json(fields: Record) -> bool:
    return any(type(v) is Verbatim or (type(v) is dict and _has_json(v)) for v in fields.values())


def _json(value: Any) -> Verbatim:
    return Verbatim(f": {write_json(value, one_line=True)}")
