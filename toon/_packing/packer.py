"""From plain data to packed or dense text."""

from math import inf
from typing import Any, NamedTuple

from toon._codec import FREE_VALUES, write_document
from toon._errors import ToonDecodeError
from toon._estimate import estimate_tokens
from toon._json import is_deeper, write_json
from toon._options import MAX_EXPANSION, ReadOptions, WriteOptions
from toon._packing.census import Census
from toon._packing.marks import free_sigil
from toon._packing.names import with_names
from toon._packing.plan import Json
from toon._packing.plan_writer import PlanWriter
from toon._packing.planner import Planner
from toon._packing.unpacker import Unpacker
from toon._syntax import CONTAINERS

# Marks need a legend. Under this saving, in tokens for each character, the text stays lean.
_WORTH_A_LEGEND = 0.001
_LEGEND_TOKENS = 60
_DEEPEST_DENSE = 64
_TINY = 150  # Tokens.
# A text that leads by so many tokens, and a share of its own size, has won without a trial.
_SURE_LEAD = 120
_MARGIN = 0.98  # The estimate errs, so a form with more marks must win by this much.


class _Dense(NamedTuple):
    text: str = ""  # Empty if the data cannot be dense.
    gain: float = 0  # Tokens saved beside JSON.
    lead: float = 0  # Tokens saved by the marks that packed text lacks.


def pack(data: Any, options: WriteOptions) -> str:
    if type(data) not in CONTAINERS or not data:
        return write_document(data, options)
    if options.pack == "dense":
        return _cheapest(data, options._replace(legend=options.legend is not False))
    return PlanWriter(options).packed(_plan_packed(data, options)[0])


def _cheapest(data: Any, options: WriteOptions) -> str:
    """Choose among dense text, packed text and JSON. Only a close race is measured."""
    as_json = PlanWriter(options._replace(legend=False)).packed(Json(data))
    best, gain, lead = _dense(data, as_json, options)
    if lead > _SURE_LEAD + len(best) / 20:  # A token seldom has under two characters.
        return best
    cost = estimate_tokens(best) if best else inf
    if lead < _SURE_LEAD + cost / 10:
        plan, packed_gain = _plan_packed(data, options)
        if gain - packed_gain < _SURE_LEAD + cost / 50:
            writer = PlanWriter(options)
            packed = writer.packed(plan)
            if not writer.has_long_run and _MARGIN * (tokens := estimate_tokens(packed)) <= cost:
                best, cost = packed, tokens
    if gain > _SURE_LEAD + cost / 20:
        return best
    ceiling: float = estimate_tokens(as_json)
    ceiling = ceiling + 2 if ceiling < _TINY else _MARGIN * ceiling
    return best if cost <= ceiling else as_json


def _plan_packed(data: Any, options: WriteOptions) -> tuple[Any, float]:
    """Return a plan, and the tokens that it saves beside JSON."""
    fill_first = options.delimiter == "\t"
    plan, gain, lean = Planner(fill_first).root(data)
    if 0 < gain - lean < _LEGEND_TOKENS and gain - lean < len(write_json(data)) * _WORTH_A_LEGEND:
        plan, gain, _ = Planner(fill_first, marks=False).root(data)
    return plan, gain


def _dense(data: Any, as_json: str, options: WriteOptions) -> _Dense:
    sigil = free_sigil(data, as_json)
    if not sigil or is_deeper(data, _DEEPEST_DENSE):
        return _Dense()
    census = Census(data)
    plan, gain, _ = Planner(options.delimiter == "\t", census).root(census.root)
    writer = PlanWriter(options, sigil)
    plan, definitions, saving = with_names(plan, sigil)
    text = writer.dense(plan, definitions)
    # A reader counts at most two values for each character of the JSON.
    if 2 * len(as_json) > max(FREE_VALUES, MAX_EXPANSION * len(text)):
        try:
            Unpacker(text.split("\n"), ReadOptions(indent=options.indent, unpack=True)).document()
        except ToonDecodeError:
            return _Dense()
    return _Dense(text, gain + saving, saving + writer.saved_by_sharing)
