"""A copy of a pydantic core schema, with our handlers wrapped around some of its serializers."""

from collections.abc import Callable, Container, Mapping
from decimal import Decimal
from functools import partial
from typing import Any, TypeAlias

from toon._values.hiding import hidden_fields, printers
from toon._values.kinds import is_mapped

# It takes the model's config, a value, and pydantic's own way to dump that value.
Handler: TypeAlias = Callable[[Any, Any, Callable[[Any], Any]], Any]
CoreSchema: TypeAlias = dict[str, Any]

_ANY = {"type": "any"}
# The keys that hold schemas: one, a list of them, or a dict of them by name.
_ONE = {"schema", "items_schema", "values_schema", "extras_schema", "return_schema"}
_ONE |= {"lax_schema", "strict_schema", "json_schema", "python_schema"}
_SEVERAL = ("items_schema", "choices", "steps", "fields", "computed_fields", "definitions")
# The types of schema that may leave out a key, and then take any value there.
_IMPLIED = dict.fromkeys(["list", "set", "frozenset", "deque", "generator"], "items_schema")
_IMPLIED |= dict.fromkeys(["dict", "ordered-dict", "counter", "frozendict"], "values_schema")
_HANDLED = dict.fromkeys(["any", "is-instance", "function-plain", "call"], "any")
_HANDLED |= {"decimal": "decimal", "bytes": "bytes", "set": "set", "frozenset": "set"}


def with_handlers(
    schema: CoreSchema, config: CoreSchema, handlers: Mapping[str, Handler], is_discreet: bool
) -> CoreSchema:
    def wrapped(name: str, inner: CoreSchema, config: Any) -> CoreSchema:
        return _as({"type": "function-wrap", "function": partial(handlers[name], config)}, inner)

    def copied(node: CoreSchema, config: CoreSchema) -> CoreSchema:
        kind, config = node["type"], node.get("config", config)
        cls = node["cls"] if kind in ("model", "dataclass", "named-tuple") else None
        if cls and is_discreet:
            node = _without(node, hidden_fields(cls))
        node = with_members(node, config)
        ref = {"ref": node.pop("ref")} if "ref" in node else {}
        own = node.pop("serialization", None)
        node = handled(node, kind, config)
        if own:
            node = with_own(node, own, config)
        if cls and printers(cls) and (is_discreet or issubclass(cls, tuple)):
            node = wrapped("masked", node, config)
        return node | ref

    def with_members(node: CoreSchema, config: CoreSchema) -> CoreSchema:
        node = dict(node)
        if key := _IMPLIED.get(node["type"]):
            node.setdefault(key, _ANY)
        takes_extras = node.get("extra_behavior", config.get("extra_fields_behavior")) == "allow"
        if takes_extras and node["type"] in ("model-fields", "typed-dict"):
            node.setdefault("extras_schema", _ANY)
        for key, held in node.items():
            if key in _ONE and isinstance(held, dict):
                node[key] = copied(held, config)
            elif key in _SEVERAL and isinstance(held, dict):
                node[key] = {name: member(each, config) for name, each in held.items()}
            elif key in _SEVERAL:
                node[key] = [member(each, config) for each in held]
        return node

    def member(each: Any, config: CoreSchema) -> Any:
        if isinstance(each, tuple):  # A union's choice, and its label.
            return copied(each[0], config), each[1]
        return copied(each, config) if isinstance(each, dict) else each

    def handled(node: CoreSchema, kind: str, config: CoreSchema) -> CoreSchema:
        if kind in ("model", "dataclass"):
            # As a schema of its own, this would be swapped for the class's ready-made serializer.
            model = {"type": "any", "serialization": node}
            if is_mapped(node["cls"]):
                model = wrapped("loaded", model, config)
            is_polymorphic = config.get("polymorphic_serialization")
            return wrapped("subclass", model, node["cls"]) if is_polymorphic else model
        if kind == "float" and config.get("ser_json_inf_nan") == "strings":
            return wrapped("float", node, config)
        if kind == "enum" and any(isinstance(each.value, Decimal) for each in node["members"]):
            return wrapped("enum", node, config)
        if kind == "dict" and _HANDLED.get(node.get("keys_schema", _ANY)["type"]) == "any":
            return wrapped("keys", node, config)
        if kind == "call" and "return_schema" in node:
            return node
        return wrapped(_HANDLED[kind], node, config) if kind in _HANDLED else node

    def with_own(node: CoreSchema, own: CoreSchema, config: CoreSchema) -> CoreSchema:
        """Keep a schema's own serialization, which sees ours as the one that it replaces."""
        if own["type"] in ("include-exclude-sequence", "include-exclude-dict", "base64"):
            return node | {"serialization": own}
        if own["type"] in ("format", "to-string"):
            return {"type": "any", "serialization": own}
        if not own["type"].startswith("function-"):
            return copied(own, config)
        own = with_members(own, config)
        own.setdefault("return_schema", wrapped("result", _ANY, config))
        return _as(own, own.get("schema", node))

    return copied(schema, config)


def _without(node: CoreSchema, names: Container[str]) -> CoreSchema:
    """Exclude fields from the schema of a model or a dataclass. Validators may stand between."""
    if node["type"] not in ("model-fields", "dataclass-args"):
        return node | {"schema": _without(node["schema"], names)} if "schema" in node else node

    def marked(name: str, field: CoreSchema) -> CoreSchema:
        return field | {"serialization_exclude": True} if name in names else field

    fields = node["fields"]
    if isinstance(fields, dict):
        fields = {name: marked(name, field) for name, field in fields.items()}
    else:
        fields = [marked(field["name"], field) for field in fields]
    computed = [f for f in node.get("computed_fields", ()) if f["property_name"] not in names]
    return node | {"fields": fields, "computed_fields": computed}


def _as(function: CoreSchema, inner: CoreSchema) -> CoreSchema:
    """Return a schema that is serialized by a function, which wraps or replaces `inner`."""
    if function["type"] == "function-wrap":
        function = function | {"schema": inner}
    return {"type": "any", "serialization": function}
