"""JSON Schema, read only as far as telling which forms a value may take."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, TypeAlias
from urllib.parse import unquote

from toon._api import dumps, loads
from toon._errors import ToonEncodeError, ToonError

Node: TypeAlias = dict[str, Any]
ALSO = "x-also"  # Beside "properties": an object's schema, for the other names of its fields.
_UNIONS = ("anyOf", "oneOf")
_MOST_FORMS = 10_000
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
        """A value fits the node's own keywords, each of its parts, and one branch of each union."""
        if not isinstance(node, Mapping):
            return [{}] if node else []
        groups = [self.inherited(part, node) for part in node.get("allOf", ())]
        groups += [together(map(self.forms, node[key])) for key in _UNIONS if key in node]
        if "$ref" in node:
            name = unquote(node["$ref"]).replace("#", "/").rpartition("/")[2] or "Root"
            groups += [[{"title": name} | f for f in self.inherited(self.target(node), node)]]
        forms = _own_forms(node)
        for group in groups:
            if len(forms) * len(group) > _MOST_FORMS:
                raise ToonError(f"the schema's unions combine in over {_MOST_FORMS:,} ways")
            forms = [
                each
                for form in forms
                for other in group
                if (each := _both(form, other)) is not None
            ]
        return forms

    def inherited(self, part: Any, heir: Any) -> list[Node]:
        """In OpenAPI a parent lists its heirs in a union. An heir takes the rest of it."""
        parent = self.target(part)
        lists = [parent.get(key, ()) for key in _UNIONS] if isinstance(parent, Mapping) else []
        is_listed = any(self.target(each) is heir for branches in lists for each in branches)
        return _own_forms(parent) if is_listed else self.forms(part)

    def target(self, node: Any) -> Any:
        """Return what a node refers to, or else the node."""
        if not (isinstance(node, Mapping) and "$ref" in node):
            return node
        reference = node["$ref"]
        address, _, fragment = reference.partition("#")
        anchor, *steps = unquote(fragment).split("/")
        try:
            node = self.by_name[address] if address else self.root
            node = self.by_name[f"#{anchor}"] if anchor else node
            for step in steps:
                key = step.replace("~1", "/").replace("~0", "~")
                node = node[int(key) if isinstance(node, list) else key]
        except (LookupError, TypeError, ValueError):
            raise ToonError(f"the schema does not define {reference!r}; put it in $defs") from None
        return node

    @cached_property
    def by_name(self) -> dict[str, Any]:
        return dict(_names_in(self.root))

    def of_field(self, form: Node, key: str) -> list[Node]:
        return together(map(self.forms, named_fields(form, key) or [other_fields(form)]))

    def of_element(self, form: Node, index: int) -> list[Node]:
        first = first_elements(form)
        return self.forms(first[index] if index < len(first) else form.get("items", True))


def _names_in(node: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(node, Mapping):
        for key, prefix in (("$id", ""), ("$anchor", "#"), ("$dynamicAnchor", "#")):
            if isinstance(node.get(key), str):
                yield prefix + node[key], node
        node = [*node.values()]
    for inner in node if isinstance(node, list) else ():
        yield from _names_in(inner)


def _own_forms(node: Mapping[str, Any]) -> list[Node]:
    form = {key: node[key] for key in node if key not in ("$ref", "allOf", *_UNIONS)}
    if any(key in node for key in ("$ref", *_UNIONS)):
        form.pop("title", None)  # Each shape keeps its own name.
    values = [node["const"]] if "const" in node else node.get("enum")
    if values is not None:
        values = [as_data(value) for value in values]
        return [
            form | {"type": _TYPE_NAMES[kind], "enum": [v for v in values if type(v) is kind]}
            for kind in dict.fromkeys(map(type, values))
        ]
    implied = "object" if "properties" in node else "array" if "items" in node else None
    names = node.get("type", implied)
    names = [names] if isinstance(names, str) else names
    return [form | {"type": name} for name in names] if names else [form]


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


def _both(first: Node, second: Node) -> Node | None:
    """Return the form of a value that fits two, or None if no value does."""
    merged, kinds = second | first, {form["type"] for form in (first, second) if "type" in form}
    if kinds == {"integer", "number"}:
        merged["type"] = "integer"
    elif len(kinds) > 1:
        return None
    if "enum" in first and "enum" in second:
        merged["enum"] = [value for value in first["enum"] if value in second["enum"]]
    # Unless both speak of fields, the shape keeps its identity.
    if all("properties" in form or "required" in form for form in (first, second)):
        merged["required"] = [*{*first.get("required", ()), *second.get("required", ())}]
        merged["properties"] = fields = dict(first.get("properties", {}))
        for key, node in second.get("properties", {}).items():
            known = fields.get(key, node)
            is_refined = known is not node and isinstance(known, dict) and isinstance(node, dict)
            fields[key] = known | node if is_refined else node
    return None if merged.get("enum") == [] else merged
