"""Text for a small model: each value stands beside its key, unless sharing it saves much.

It is dense text without names, patterns, defaults and wide tables, which a small model misreads.
docs/reading.md has the measurements behind each choice.
"""

from collections.abc import Sequence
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
_WITH_SHARING = 2 / 3  # The most that may be left of the tokens, of an array and of the whole text.

Record: TypeAlias = dict[str, Any]


class _Form(NamedTuple):
    """Fields with marks on their keys, ready for the encoder."""

    fields: Record
    gain: float = 0  # Tokens saved beside JSON.
    sharing: Sequence[str] = ()  # The keys of the arrays whose records share fields.


def pack_for_small_reader(data: Any, options: WriteOptions) -> str:
    """Return the cheapest text among the forms that a small model reads as well as JSON."""
    if type(data) not in CONTAINERS or not data:
        return write_document(data, options)
    json_text = write_json(data, one_line=True)
    best = write_signed(Verbatim(f"{ROOT_MARK} {json_text}"), options)
    sigil = free_sigil(data, json_text)
    if not sigil or is_deeper(data, _DEEPEST):
        return best
    if form := _root(data, sigil, may_share=False):
        root = form.fields if type(data) is dict else data
        write = write_signed if _has_json(form.fields) else write_document
        best = min(best, write(root, options), key=estimate_tokens)
    if options.is_part or not ((form := _root(data, sigil, may_share=True)) and form.sharing):
        return best
    key, _, style = SWITCH.partition(": ")
    legend = "" if options.legend is False else write_small_legend(form.sharing, sigil)
    text = write_signed({key: style + sigil} | form.fields, options, legend)
    # A reader counts at most one value for two characters of the JSON.
    is_readable = len(json_text) <= 2 * max(FREE_VALUES, MAX_EXPANSION * len(text))
    is_worth_it = estimate_tokens(text) <= _WITH_SHARING * estimate_tokens(best)
    return text if is_readable and is_worth_it else best


def _root(data: Any, sigil: str, may_share: bool) -> _Form | None:
    return _object(data, may_share) if type(data) is dict else _records(sigil, data, may_share)


def _object(value: Record, may_share: bool) -> _Form | None:
    if any(not key or "*" in key or "\\" in key for key in value):  # Such keys take no plain mark.
        return None
    forms = [_field(key, item, may_share) for key, item in value.items()]
    fields = {key: item for form in forms for key, item in form.fields.items()}
    gain = sum([form.gain - costs.INDENT for form in forms])
    return _Form(fields, gain, [key for form in forms for key in form.sharing])


def _field(key: str, value: Any, may_share: bool) -> _Form:
    if type(value) not in CONTAINERS:
        return _Form({key: value})
    if type(value) is not dict:
        form = _records(key, value, may_share)
    elif form := _object(value, may_share):
        form = form._replace(fields={key: form.fields})
    return form if form and form.gain > 0 else _Form({key + "*": _json(value)})


def _records(key: str, records: Sequence[Any], may_share: bool) -> _Form | None:
    """Return a form for an array that is better than its JSON, if there is one."""
    if set(map(type, records)) != {dict}:
        return None
    if may_share and (form := _below_shared(key, records)):
        return form
    return _Form({key: records}, _table_gain(records)) if _is_narrow_table(records) else None


def _below_shared(key: str, records: Sequence[Record]) -> _Form | None:
    shared, own = _take_shared(records)
    if not (shared and all(own)):  # A record that is left as {} would look empty.
        return None
    before, after = (estimate_tokens(write_json(each)) for each in (records, [shared, own]))
    if after > _WITH_SHARING * before:
        return None
    above, gain = {key + SHARED_MARK: _json(shared)}, before - after
    # Above a table, <a> in a string would be a pattern.
    if _is_narrow_table(own) and not HOLE.search(write_json(shared)):
        return _Form(above | {key: own}, gain + _table_gain(own), [key])
    return _Form(above | {key + "*": _json(own)}, gain, [key])


def _table_gain(records: Sequence[Record]) -> float:
    return (len(records) - 1) * sum(map(costs.text_cost, records[0]))


def _is_narrow_table(records: Sequence[Record]) -> bool:
    first = records[0]
    is_narrow = len(first) <= _WIDEST_TABLE and is_inline(first.values())
    return is_narrow and not any(map(looks_marked, first)) and bool(table_fields(records))


def _take_shared(records: Sequence[Record]) -> tuple[Record, list[Record]]:
    """Return the fields that all records have, and what is left of each. An array stays whole."""
    shared: Record = {}
    own = list(map(dict, records))
    for key in records[0]:
        if key.endswith(SHARED_MARK) or not all(key in record for record in records):
            continue
        values = [record[key] for record in records]
        if set(map(type, values)) == {dict} and any(values):
            inner, rests = _take_shared(values)
            if inner:
                shared[key] = inner
                for record, rest in zip(own, rests, strict=True):
                    if rest:
                        record[key] = rest
                    else:
                        del record[key]
        elif _are_equal(values):
            shared[key] = values[0]
            for record in own:
                del record[key]
    return shared, own


def _are_equal(values: Sequence[Any]) -> bool:
    first = write_json(values[0])  # Python holds that 1 == True.
    return all(write_json(value) == first for value in values)


def _has_json(fields: Record) -> bool:
    return any(type(v) is Verbatim or (type(v) is dict and _has_json(v)) for v in fields.values())


def _json(value: Any) -> Verbatim:
    return Verbatim(f": {write_json(value, one_line=True)}")
