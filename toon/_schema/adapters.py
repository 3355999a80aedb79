"""What pydantic knows of a type: its schema, with every name of each field, and its validators."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from toon._errors import ToonError, missing_package
from toon._schema.json_schema import ALSO, Node, Schema

_WITH_FIELDS = ("model-fields", "dataclass-args", "typed-dict")


def adapter_for(kind: Any) -> tuple[Any, Schema]:
    """Return pydantic's TypeAdapter for a type, and the type's schema."""
    if isinstance(kind, Mapping):
        raise ToonError(
            "into= takes a type, not a JSON Schema; leave it out, and check the value with a"
            " schema validator"
        )
    try:
        hash(kind)
    except TypeError:
        return _adapter.__wrapped__(kind, "")
    return _adapter(kind, repr(kind))


@lru_cache(maxsize=64)
def _adapter(kind: Any, spelling: str) -> tuple[Any, Schema]:
    """`spelling` keeps apart unions that are equal but in another order."""
    try:
        from pydantic import TypeAdapter
        from pydantic.json_schema import GenerateJsonSchema
    except ImportError:
        raise missing_package("pydantic", "reading a reply into a type", "pydantic") from None

    class Generator(GenerateJsonSchema):
        def model_schema(self, schema: Any) -> Any:
            return _with_aliases(super().model_schema(schema), schema)

        def dataclass_schema(self, schema: Any) -> Any:
            return _with_aliases(super().dataclass_schema(schema), schema)

        def typed_dict_schema(self, schema: Any) -> Any:
            return _with_aliases(super().typed_dict_schema(schema), schema)

        def decimal_schema(self, schema: Any) -> Any:  # As text, it keeps its digits.
            return {"type": "string", "format": "decimal"}

        def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> Any:
            return {}

        def function_after_schema(self, schema: Any) -> Any:
            return super().function_after_schema(_refusing_version_1(schema))

        def function_plain_schema(self, schema: Any) -> Any:
            return super().function_plain_schema(_refusing_version_1(schema))

        def emit_warning(self, kind: Any, detail: str) -> None:
            """A default that JSON cannot hold is of no concern here."""

    try:
        adapter = kind if isinstance(kind, TypeAdapter) else TypeAdapter(kind)
        return adapter, Schema(adapter.json_schema(by_alias=False, schema_generator=Generator))
    except Exception as error:  # What pydantic raises depends on the type and on its version.
        cause = str(error).partition("\n")[0].partition(". ")[0]
        raise ToonError(
            f"cannot use {kind!r} as a type ({cause}); give a pydantic 2 model, a dataclass,"
            " a TypedDict, or a container of those"
        ) from error


def _refusing_version_1(schema: Any) -> Any:
    """pydantic 2 accepts a model of version 1, and fails only once there is data."""
    owner = getattr(schema["function"]["function"], "__self__", None)
    if hasattr(owner, "__fields_set__") and not hasattr(owner, "model_fields"):
        raise TypeError("a pydantic 1 model is not supported")
    return schema


def _fields_of(core: Node) -> dict[str, Node]:
    while core["type"] not in _WITH_FIELDS and "schema" in core:
        core = core["schema"]
    fields = core.get("fields", {})
    return fields if isinstance(fields, dict) else {field["name"]: field for field in fields}


def _paths_to(name: str, field: Node, config: Node) -> list[list[Any]]:
    """Return the places that pydantic takes a field from, the simplest first."""
    alias = field.get("validation_alias")
    if alias is None or config.get("validate_by_alias") is False:
        return [[name]]
    paths = [[alias]] if type(alias) is str else alias if type(alias[0]) is list else [alias]
    by_name = config.get("populate_by_name") or config.get("validate_by_name")
    return sorted([*paths, [name]] if by_name else paths, key=len)


def _with_aliases(form: Node, core: Node) -> Node:
    """pydantic's own schema has one name for a field, and no paths."""
    fields = _fields_of(core)
    if "properties" not in form or not any("validation_alias" in each for each in fields.values()):
        return form
    also: Node = {}
    properties, required = form.pop("properties"), form.pop("required", ())
    for name, node in properties.items():
        first, *others = _paths_to(name, fields.get(name, {}), core.get("config", {}))
        _graft(form, first, node, name in required)
        for path in others:
            _graft(also, path, node, False)
    return form | {ALSO: also} if also else form


def _graft(form: Node, path: Sequence[Any], node: Node, is_required: bool) -> Node:
    if not path:
        return node
    step, *rest = path
    if isinstance(step, str):
        inner = form.setdefault("properties", {})
        inner[step] = _graft(dict(inner.get(step, {})), rest, node, is_required)
        if is_required and step not in form.setdefault("required", []):
            form["required"].append(step)
    else:
        inner, at = form.setdefault("prefixItems", []), max(step, -step - 1)
        inner += [{} for _ in range(len(inner), at + 1)]
        inner[at] = _graft(dict(inner[at]), rest, node, is_required)
        if step < 0:  # It counts from the end, so it may be any element.
            form["items"] = form.pop("prefixItems")[at]
    form["type"] = "object" if isinstance(step, str) else "array"
    return form


def element_validator(adapter: Any, path: Sequence[str]) -> Any:
    """Return the validator of one element of the array at `path`, or None if it has no one type."""
    from pydantic_core import SchemaValidator

    core, steps = adapter.core_schema, list(path)
    config: Node = {}
    definitions = {each["ref"]: each for each in core.get("definitions", ())}
    while core and core["type"] != "any":
        config = core.get("config", config)
        if core["type"] == "definition-ref":
            core = definitions[core["schema_ref"]]
        elif core["type"] in _WITH_FIELDS and steps:
            named = [
                (field, way)
                for name, field in _fields_of(core).items()
                for way in _paths_to(name, field, config)
                if way == steps[: len(way)]
            ]
            core, steps = (named[0][0], steps[len(named[0][1]) :]) if named else (None, [])
        elif core["type"] == "dict" and steps:
            core, steps = core.get("values_schema"), steps[1:]
        elif "items_schema" in core and not steps:
            core = core["items_schema"]
            if isinstance(core, list):  # A tuple.
                core = core[0] if len(core) == 1 else None
            break
        else:
            core = core.get("schema") or core.get("json_schema") or core.get("lax_schema")
    whole = {"type": "definitions", "schema": core, "definitions": [*definitions.values()]}
    if core and core.get("ref") in definitions:
        whole["schema"] = {"type": "definition-ref", "schema_ref": core["ref"]}
    return core and SchemaValidator(whole, config)  # type: ignore[arg-type]
