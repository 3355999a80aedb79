"""JSON Schema, read only as far as telling which forms a value may take."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from toon._api import dumps, loads
from toon._errors import ToonEncodeError, ToonError

Node: TypeAlias = dict[str, Any]
ALSO = "x-also"  # Beside "properties": an object's schema, for the other names of its fields.
_NOT_BESIDE = ("$ref", "$defs", "definitions", "title", "default", "description")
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
            self.known[id(node)] = node, _distinct(self.expand(node))
        return self.known[id(node)][1]

    def expand(self, node: Any) -> list[Node]:
        if not isinstance(node, Mapping):
            return [{}] if node else []
        if "$ref" in node:
            name = node["$ref"].rpartition("/")[2].strip("#")
            forms = self.forms(self.target(node["$ref"]))
            beside = {key: value for key, value in node.items() if key not in _NOT_BESIDE}
            if beside:
                forms = [each for form in forms for each in self.expand(_merge(beside, form))]
            return [form if "title" in form else {"title": name or "Root"} | form for form in forms]
        if "allOf" in node:
            merged = {key: value for key, value in node.items() if key != "allOf"}
            for part in node["allOf"]:
                forms = self.forms(part)
                if len(node["allOf"]) == 1 and len(forms) > 1:
                    return forms
                merged = _merge(merged, forms[0] if len(forms) == 1 else {})
            return self.expand(merged)
        if (options := node.get("anyOf") or node.get("oneOf")) and "properties" not in node:
            return together(map(self.forms, options))
        values = [node["const"]] if "const" in node else node.get("enum")
        if values is not None:
            values = [as_data(value) for value in values]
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
        return together(map(self.forms, named_fields(form, key) or [other_fields(form)]))

    def of_element(self, form: Node, index: int) -> list[Node]:
        first = first_elements(form)
        return self.forms(first[index] if index < len(first) else form.get("items", True))


def as_data(value: Any) -> Any:
    """A schema that was built in Python may hold dates, enums and the like."""
    try:
        return value if type(value) in (str, int, bool) else loads(dumps(value))
    except ToonEncodeError as error:
        raise ToonError(f"the schema holds a value that is not JSON: {error}") from None


def together(groups: Iterable[list[Node]]) -> list[Node]:
    return [*{id(form): form for forms in groups for form in forms}.values()]


def _distinct(forms: list[Node]) -> list[Node]:
    """Unions of unions reach one definition by many roads, and would double at each level."""
    return [*{tuple((k, id(v)) for k, v in form.items()): form for form in forms}.values()]


def named_fields(form: Node, key: str) -> list[Any]:
    named = form.get("properties", {}), form.get(ALSO, {}).get("properties", {})
    return [properties[key] for properties in named if key in properties]


def other_fields(form: Node) -> Any:
    patterns = form.get("patternProperties", {}).values()
    return next(iter(patterns), form.get("additionalProperties", True))


def first_elements(form: Node) -> list[Any]:
    items = form.get("prefixItems", form.get("items"))
    return items if isinstance(items, list) else []


def _merge(first: Node, second: Node) -> Node:
    merged = second | first
    if "properties" in first and "properties" in second:  # Or else the shape keeps its identity.
        merged["properties"] = first["properties"] | second["properties"]
    if "required" in first and "required" in second:
        merged["required"] = [*{*first["required"], *second["required"]}]
    if "properties" in merged:
        merged.setdefault("type", "object")
    return merged
