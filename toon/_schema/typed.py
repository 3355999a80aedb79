"""Reading each scalar as its type asks, then handing the whole to pydantic."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from toon._errors import Fault, ToonDecodeError, excerpt
from toon._json import write_json
from toon._numbers import NUMBER
from toon._paths import format_path
from toon._schema.adapters import adapter_for, element_validator
from toon._schema.json_schema import Node, Schema, named_fields, together
from toon._schema.tree import Leaf, Tree
from toon._syntax import LITERALS, read_scalar

_MOST_ERRORS = 5


class Target:
    """The type that a reply is read into."""

    def __init__(self, kind: Any) -> None:
        self.adapter, self.schema = adapter_for(kind)
        self.forms = self.schema.forms(self.schema.root)
        self.kinds = {form.get("type") for form in self.forms}
        self.validators: dict[tuple[str, ...], Any] = {}

    @property
    def is_scalar(self) -> bool:
        return self.kinds.isdisjoint({None, "object", "array"})

    @property
    def is_array(self) -> bool:
        return self.kinds - {"null"} == {"array"}

    def has_field(self, name: str) -> bool:
        """Tell whether an object of the type, at any depth, has a field of this name."""
        return f"{write_json(name)}:" in self.spelled

    @cached_property
    def spelled(self) -> str:
        return json.dumps(self.schema.root, ensure_ascii=False, default=str)

    def read(self, tree: Tree) -> tuple[Tree, Any, list[tuple[int, str]]]:
        """Return the tree that counts, its data, and a note with its line for each liberty."""
        notes, root = [], tree.root
        if self.is_array and type(root) is dict and [*map(type, root.values())] == [list]:
            [(key, array)] = root.items()
            notes.append((tree.first_line, f"took the array from under the key {key!r}"))
            tree = tree._replace(root=array)
        guide = _Guide(self.schema, tree)
        data = guide.value(tree.root, self.forms)
        notes += [(at, f"the type has no field {key!r}") for key, at in guide.unknown_keys.items()]
        return tree, data, notes

    def element(self, path: Sequence[str], node: Any) -> Any:
        """Return the data of one element of the array at `path`."""
        forms = self.forms
        for key in () if self.is_array else path:
            forms = together(self.schema.of_field(form, key) for form in forms)
        forms = together(self.schema.of_element(f, 0) for f in forms if f.get("type") != "null")
        return _Guide(self.schema, Tree(node, {})).value(node, forms)

    def validate(self, data: Any, tree: Tree, path: Sequence[str] | None = None) -> Any:
        """Validate the whole, or one record of the array at `path`."""
        from pydantic import ValidationError

        validator = self.adapter
        if path is not None:
            steps = tuple(path[self.is_array :])
            if steps not in self.validators:
                self.validators[steps] = element_validator(self.adapter, steps)
            if not (validator := self.validators[steps]):
                raise ToonDecodeError(f"the type has no one kind of record at {format_path(path)}")
        try:  # As JSON, since even a strict model then takes a date or an enum from text.
            return validator.validate_json(write_json(data))
        except ValidationError as error:
            (line, first), *rest = [_explain(each, tree) for each in error.errors()[:_MOST_ERRORS]]
            notes = [f"line {at}: {msg}" for at, msg in rest]
            if error.error_count() > _MOST_ERRORS:
                notes.append(f"and {error.error_count() - _MOST_ERRORS} more")
            raise ToonDecodeError("; ".join([first, *notes]), line) from error


class _Guide:
    def __init__(self, schema: Schema, tree: Tree) -> None:
        self.schema = schema
        self.tree = tree
        self.unknown_keys: dict[str, int] = {}

    def value(self, node: Any, forms: list[Node]) -> Any:
        if type(node) is Leaf:
            return _scalar(node, forms)
        kind = "object" if type(node) is dict else "array"
        fitting = [form for form in forms if form.get("type", kind) == kind]
        if node or fitting or not forms:
            return self.object(node, fitting) if kind == "object" else self.array(node, fitting)
        if kind == "array":
            return "[]" if _takes_text(forms, "[]") else []
        return _scalar(Leaf("", False, 0), forms)  # A key with nothing after its colon.

    def array(self, items: list[Any], forms: list[Node]) -> list[Any]:
        return [
            self.value(item, together(self.schema.of_element(form, index) for form in forms))
            for index, item in enumerate(items)
        ]

    def object(self, obj: dict[str, Any], forms: list[Node]) -> dict[str, Any]:
        if len(forms) > 1:
            forms = [form for form in forms if _could_be(obj, form, self.schema)] or forms
        result = {}
        for key, item in obj.items():
            if forms and all(_lacks(form, key) for form in forms):
                line = self.tree.lines.get((id(obj), key)) or _first_line(item)
                self.unknown_keys.setdefault(key, line or self.tree.first_line)
            inner = together(self.schema.of_field(form, key) for form in forms)
            result[key] = self.value(item, inner)
        return result


def _lacks(form: Node, key: str) -> bool:
    is_closed = "properties" in form and not form.get("additionalProperties")
    return is_closed and not named_fields(form, key)


def _could_be(obj: dict[str, Any], form: Node, schema: Schema) -> bool:
    """Tell the members of a union apart by their required keys and their tags."""
    for key, item in obj.items():
        forms = schema.of_field(form, key)
        if type(item) is Leaf and forms and all("enum" in each for each in forms):
            value = _scalar(item, forms)
            if not any(value in each["enum"] for each in forms):
                return False
    return all(key in obj for key in form.get("required", ()))


def _scalar(leaf: Leaf, forms: list[Node]) -> Any:
    text, kinds = leaf.text, {form.get("type") for form in forms}
    is_free = not forms or None in kinds
    if not text and not is_free and not _takes_text(forms, "") and "null" in kinds:
        return None
    if leaf.is_quoted:
        return text
    if text in ("", "[]") and "array" in kinds and "string" not in kinds:
        return []
    if number := NUMBER.fullmatch(text):
        wanted = {"number"} if number[1] else {"number", "integer"}
    elif text in LITERALS and text != "null":  # A null is no text: it says that there is none.
        wanted = {"boolean"}
    else:
        wanted = set()
    if wanted and not is_free and "string" in kinds:
        as_value = [form for form in forms if form["type"] in wanted]
        if all("enum" in form and text not in map(write_json, form["enum"]) for form in as_value):
            return text
    try:
        return read_scalar(text)
    except Fault as fault:
        raise ToonDecodeError(fault.msg, leaf.line or 1) from None


def _takes_text(forms: list[Node], text: str) -> bool:
    strings = [form for form in forms if form.get("type") == "string" and "format" not in form]
    return any(text in form.get("enum", [text]) for form in strings)


def _explain(error: Any, tree: Tree) -> tuple[int, str]:
    """Follow pydantic's location, which also holds the names of union members, to a line."""
    node, line = tree.root, tree.first_line
    steps: list[str | int] = []
    for step in error["loc"]:
        if step in (node if type(node) is dict else range(len(node)) if type(node) is list else ()):
            line = tree.lines.get((id(node), step)) or _first_line(node[step]) or line
            node = node[step]
            steps.append(step)
    if error["type"] == "missing":
        steps.append(error["loc"][-1])
    found = f", but found {excerpt(node.text)}" if type(node) is Leaf else ""
    if type(node) is not Leaf and error["type"].endswith("_type"):
        found = f", but found {'an array' if type(node) is list else 'key: value fields'}"
    return line, f"{format_path(steps) or 'the value'}: {error['msg']}{found}"


def _first_line(node: Any) -> int:
    while node and type(node) is not Leaf:
        node = next(iter(node.values() if type(node) is dict else node))
    return node.line if node else 0
