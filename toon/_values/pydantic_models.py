"""pydantic's models, as pydantic itself writes them in JSON mode, with three exceptions.

A Decimal stays a number, a set has our stable order, and what pydantic does not know is left to
our converters and `default=`. JSON mode lets only JSON's types out, but passes a string on as
the same object. So such a value travels as a string of its own, a stand-in, and is put back by
that string's identity. A serializer of the user's sees the text that pydantic would show it.
"""

import copy
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from decimal import Decimal
from enum import Enum
from functools import lru_cache, partial
from math import isfinite
from types import SimpleNamespace
from typing import Any

from toon._errors import Fault
from toon._options import MAX_DEPTH
from toon._values.hiding import hidden_fields, mask_of, printers
from toon._values.kinds import ModelBytes, is_mapped, is_model, set_order
from toon._values.models import attribute_names, orm_object
from toon._values.plainness import is_plain
from toon._values.pydantic_schemas import Handler, with_handlers

# For a value with no text. It cannot be written, so one that a serializer garbles is an error.
_NO_TEXT = "\ud800"
# pydantic recurses on the stack, most of all for a model. What is deeper in Any comes to us.
_DEEPEST, _DEEPEST_MODEL = 32, 4
_CONTAINERS = (dict, list, tuple, set, frozenset, deque)


class _Text(str):
    """str() of one is a new object, though Python shares its shortest strings."""


class _Dump:
    """The state of one call to pydantic."""

    def __init__(self, is_discreet: bool) -> None:
        self.is_discreet = is_discreet
        self.stand_ins: dict[int, tuple[str, Any]] = {}  # Holding the string keeps its id its own.
        self.open: set[int] = set()
        self.options: dict[str, Any] = {}  # Those of an overridden model_dump, for inner models.
        self.is_filtered = False  # They include or exclude below the fields of the model.

    def restored(self, data: Any) -> Any:
        if type(data) is dict:
            return {key: self.restored(item) for key, item in data.items()}
        if type(data) is list:
            return [self.restored(item) for item in data]
        return self.stand_ins.get(id(data), (None, data))[1]


_DUMP: ContextVar[_Dump] = ContextVar("dump")


def _stand_in(value: Any, text: str = "") -> str:
    text = str(_Text(text or _NO_TEXT))
    _DUMP.get().stand_ins[id(text)] = text, value
    return text


class Dumper:
    """Dumps the instances of one class."""

    def __init__(self, kind: Any, is_discreet: bool) -> None:
        core, base = sys.modules["pydantic_core"], sys.modules["pydantic"].BaseModel
        kind.__pydantic_serializer__.to_python  # noqa: B018  It builds a class that deferred that.
        # What pickle would rebuild it from. Any flag says to use no ready-made serializer.
        schema, config, *flags = kind.__pydantic_serializer__.__reduce__()[1]
        schema = with_handlers(schema, config or {}, _HANDLERS, is_discreet)
        config = {**(config or {}), "ser_json_inf_nan": "constants"}  # The normaliser decides.
        self.name, self.is_discreet = kind.__name__, is_discreet
        self.has_own_dump = getattr(kind, "model_dump", base.model_dump) is not base.model_dump
        by_alias = base.model_dump.__kwdefaults__["by_alias"]
        self.to_python, self.each_to_python = (
            partial(
                core.SchemaSerializer(each, config, *flags).to_python,
                mode="json",
                by_alias=by_alias,
                fallback=_stand_in,
            )
            for each in (schema, {"type": "generator", "items_schema": schema})
        )

    def one(self, model: Any) -> Any:
        return self.run(self.by_own_dump if self.has_own_dump else self.to_python, model)

    def many(self, models: Iterator[Any]) -> Any:
        if self.has_own_dump:
            return [self.one(model) for model in models]
        return self.run(self.each_to_python, models)

    def by_own_dump(self, model: Any) -> Any:
        """Call an overridden model_dump, on a copy whose super().model_dump comes to us."""

        def to_python(_: Any, **options: Any) -> Any:
            options["fallback"] = options.get("fallback") or _stand_in
            filters = {name: options.pop(name, None) for name in ("include", "exclude")}
            state = _DUMP.get()
            state.options, state.is_filtered = options, dict in map(type, filters.values())
            return self.to_python(model, **options, **filters)

        twin = copy.copy(model)
        vars(twin)["__pydantic_serializer__"] = SimpleNamespace(
            to_python=to_python,
            to_json=lambda _, **options: model.__pydantic_serializer__.to_json(model, **options),
        )
        return twin.model_dump(mode="json")

    def run(self, dump: Callable[[Any], Any], value: Any) -> Any:
        token = _DUMP.set(state := _Dump(self.is_discreet))
        try:
            data = dump(value)
        except (TypeError, ValueError) as error:
            raise Fault(f"pydantic cannot serialize {self.name}: {_cause(error)}") from error
        finally:
            _DUMP.reset(token)
        return state.restored(data) if state.stand_ins else data


dumper_for = lru_cache(maxsize=512)(Dumper)


def _cause(error: BaseException) -> str:
    """Word an error without the handlers of ours that it passed through."""
    while error.__cause__ and "`functools.partial(<function _" in str(error):
        error = error.__cause__
    is_key = isinstance(error, UnicodeEncodeError) and error.object == _NO_TEXT
    return "a key is of a type that it does not know" if is_key else str(error)


def _decimal(config: Any, value: Any, dump: Callable[[Any], Any]) -> Any:
    if isinstance(value, Decimal):
        return _stand_in(value, str(value))
    return value if id(value) in _DUMP.get().stand_ins else dump(value)  # It may come by twice.


def _set(config: Any, value: Any, dump: Callable[[Any], Any]) -> Any:
    members = dump(value)
    return _in_order(members) if isinstance(value, set | frozenset) else members


def _in_order(members: list[Any]) -> list[Any]:
    restored = _DUMP.get().restored
    return sorted(members, key=lambda member: set_order(restored(member)))


def _bytes(config: Any, value: Any, dump: Callable[[Any], Any]) -> Any:
    if not isinstance(value, bytes) or "ser_json_bytes" in config:
        return dump(value)
    return _stand_in(ModelBytes(value), value.decode(errors="surrogateescape"))


def _float(config: Any, value: Any, dump: Callable[[Any], Any]) -> Any:
    """Only pydantic's JSON text follows ser_json_inf_nan="strings"."""
    if not isinstance(value, float) or isfinite(value):
        return dump(value)
    return "NaN" if value != value else "Infinity" if value > 0 else "-Infinity"


def _subclass(kind: type, value: Any, dump: Callable[[Any], Any]) -> Any:
    """Under polymorphic_serialization, an instance of a subclass has its own fields."""
    is_subclass = type(value) is not kind and isinstance(value, kind)
    return _inner_model(value) if is_subclass and not _DUMP.get().is_filtered else dump(value)


def _inner_model(model: Any) -> Any:
    state = _DUMP.get()
    return dumper_for(model.__class__, state.is_discreet).to_python(model, **state.options)


def _loaded(config: Any, value: Any, dump: Callable[[Any], Any]) -> Any:
    if is_mapped(type(value)):
        orm_object(value)  # It refuses one that has expired.
    return dump(value)


def _masked(config: Any, value: Any, dump: Callable[[Any], Any]) -> Any:
    data = dump(value)
    return mask_of(value, data) or data


def _enum(config: Any, value: Any, dump: Callable[[Any], Any]) -> Any:
    text = dump(value)
    is_number = isinstance(value, Enum) and isinstance(value.value, Decimal)
    return _stand_in(value.value, text) if is_number else text


def _is_ours(value: Any) -> bool:
    return type(value).__module__.startswith(("numpy", "pandas"))


def _keys(config: Any, value: Any, dump: Callable[[Any], Any]) -> Any:
    """Dump a dict whose keys have no declared type. A key can have no stand-in."""
    if not isinstance(value, dict) or not any(map(_is_ours, value)):
        return dump(value)
    values = _DUMP.get().restored(dump(dict(enumerate(value.values())))).values()
    return _stand_in(dict(zip(value, values, strict=True)))


def _result(config: Any, value: Any, dump: Callable[[Any], Any]) -> Any:
    """Bytes from a serializer, such as that of Base64Bytes, are text already."""
    if isinstance(value, bytes) and value.isascii():
        return dump(value)
    return _any(config, value, dump)


def _any(config: Any, value: Any, dump: Callable[[Any], Any]) -> Any:
    """Dump a value that has no declared type. pydantic is given only its leaves."""
    kind: type = type(value)
    state = _DUMP.get()
    if is_plain(value, MAX_DEPTH - _DEEPEST) and not state.is_filtered:
        return value
    if state.is_filtered and state.is_discreet:  # The filter sees only what is not hidden.
        state.is_filtered = False
        shown = _any(config, value, _stand_in)
        state.is_filtered = True
        return dump(shown)
    if _is_ours(value) or isinstance(value, Iterator):
        return _stand_in(value)
    if isinstance(value, tuple) and (text := mask_of(value, tuple(value))):
        return text
    if state.is_discreet and printers(kind) and not is_model(kind):
        return _stand_in(value)
    if isinstance(value, Enum):
        return _any(config, value.value, dump)
    if isinstance(value, Decimal):
        return _stand_in(value, str(value))
    if isinstance(value, bytes):
        return _bytes(config, value, dump)
    if isinstance(value, float) and config.get("ser_json_inf_nan") == "strings":
        return _float(config, value, dump)
    is_record = is_model(kind) or hasattr(kind, "__dataclass_fields__")
    if state.is_filtered or not (is_record or isinstance(value, _CONTAINERS)):
        return dump(value)
    is_deep = len(state.open) >= (_DEEPEST_MODEL if is_model(kind) else _DEEPEST)
    if is_deep or (is_mapped(kind) and not is_model(kind)) or id(value) in state.open:
        return _stand_in(value)
    state.open.add(id(value))
    try:
        return _members(config, value, dump)
    finally:
        state.open.remove(id(value))


def _members(config: Any, value: Any, dump: Callable[[Any], Any]) -> Any:
    if is_model(value.__class__):
        return _inner_model(value)
    if isinstance(value, dict):
        return _keys(config, value, lambda it: {k: _any(config, v, dump) for k, v in it.items()})
    if hasattr(value, "__dataclass_fields__"):
        hidden = hidden_fields(value.__class__) if _DUMP.get().is_discreet else ()
        names = attribute_names(type(value), hidden)
        return {name: _any(config, getattr(value, name), dump) for name in names}
    members = [_any(config, item, dump) for item in value]
    return _in_order(members) if isinstance(value, set | frozenset) else members


_HANDLERS: dict[str, Handler] = {
    "any": _any,
    "bytes": _bytes,
    "decimal": _decimal,
    "enum": _enum,
    "float": _float,
    "keys": _keys,
    "loaded": _loaded,
    "masked": _masked,
    "result": _result,
    "set": _set,
    "subclass": _subclass,
}
