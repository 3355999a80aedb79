"""JSON Schema, read only as far as telling which forms a value may take."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeAlias

from toon._errors import ToonError, missing_package

Node: TypeAlias = dict[str, Any]
_TYPE_NAMES = {
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    type(None): "null",
    list: "array",
    dict: "object",
}


class Schema:
    def __init__(self, root: Mapping[str, Any]) -> None:
        self.root = root
        self.known: dict[int, tuple[Any, list[Node]]] = {}

    def forms(self, node: Any) -> list[Node]:
        """Return the alternatives, each with one "type", or with none if anything goes."""
        if id(node) not in self.known:
            self.known[id(node)] = node, []  # A union that holds itself adds nothing.
            self.known[id(node)] = node, self.expand(node)
        return self.known[id(node)][1]

    def expand(self, node: Any) -> list[Node]:
        if not isinstance(node, Mapping):
            return [{}] if node else []
        if "$ref" in node:
            name = node["$ref"].rpartition("/")[2].strip("#")
            forms = self.forms(self.target(node["$ref"]))
            return [{"title": name or "Root"} | form for form in forms]
        if "allOf" in node:
            merged = {key: value for key, value in node.items() if key != "allOf"}
            for part in node["allOf"]:
                forms = self.forms(part)
                if len(node["allOf"]) == 1 and len(forms) > 1:
                    return forms
                merged = _merge(merged, forms[0] if len(forms) == 1 else {})
            return self.expand(merged)
        if (options := node.get("anyOf") or node.get("oneOf")) and "properties" not in node:
            return [form for option in options for form in self.forms(option)]
        values = [node["const"]] if "const" in node else node.get("enum")
        if values is not None:
            kinds = dict.fromkeys(map(type, values))
            return [
                {**node, "type": _TYPE_NAMES[kind], "enum": [v for v in values if type(v) is kind]}
                for kind in kinds
            ]
        implied = "object" if "properties" in node else "array" if "items" in node else None
        names = node.get("type", implied)
        names = [names] if isinstance(names, str) else names
        return [{**node, "type": name} for name in names] if names else [dict(node)]

    def target(self, reference: str) -> Any:
        node: Any = self.root
        start, *steps = reference.split("/")
        try:
            if start != "#":
                raise KeyError(start)
            for step in steps:
                key = step.replace("~1", "/").replace("~0", "~")
                node = node[int(key) if isinstance(node, list) else key]
        except (LookupError, TypeError, ValueError):
            raise ToonError(f"the schema does not define {reference!r}; put it in $defs") from None
        return node

    def of_field(self, form: Node, key: str) -> list[Node]:
        if key in form.get("properties", ()):
            return self.forms(form["properties"][key])
        return self.forms(other_fields(form))

    def of_element(self, form: Node, index: int) -> list[Node]:
        first = first_elements(form)
        return self.forms(first[index] if index < len(first) else form.get("items", True))


def other_fields(form: Node) -> Any:
    patterns = form.get("patternProperties", {}).values()
    return next(iter(patterns), form.get("additionalProperties", True))


def first_elements(form: Node) -> list[Any]:
    items = form.get("prefixItems", form.get("items"))
    return items if isinstance(items, list) else []


def _merge(first: Node, second: Node) -> Node:
    merged = second | first
    if "properties" in merged:
        merged["properties"] = first.get("properties", {}) | second.get("properties", {})
        merged["required"] = [*first.get("required", ()), *second.get("required", ())]
    return merged


def adapter_for(kind: Any) -> tuple[Any, Schema]:
    """Return pydantic's TypeAdapter for a type, and the type's schema."""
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
        def decimal_schema(self, schema: Any) -> Any:  # As text, it keeps its digits.
            return {"type": "string", "format": "decimal"}

        def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> Any:
            return {}

        def emit_warning(self, kind: Any, detail: str) -> None:
            """A default that JSON cannot hold is of no concern here."""

    adapter = kind if isinstance(kind, TypeAdapter) else TypeAdapter(kind)
    return adapter, Schema(adapter.json_schema(schema_generator=Generator))
