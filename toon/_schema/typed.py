"""Reading each scalar as its type asks, then handing the whole to pydantic."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from toon._errors import Fault, ToonDecodeError, excerpt
from toon._json import JsonReader, write_json
from toon._numbers import NUMBER
from toon._paths import format_path
from toon._schema.adapters import adapter_for, element_validator
from toon._schema.json_schema import Node, Schema, named_fields, together
from toon._schema.tree import Leaf, Tree, with_leaves
from toon._syntax import LITERALS, read_scalar

_MOST_ERRORS = 5
_NUMBER_LEAF = partial(Leaf, is_quoted=False, line=0)
_JSON = JsonReader(parse_float=_NUMBER_LEAF, parse_int=_NUMBER_LEAF)
# How Python and SQL spell the literals, with the type that each belongs to.
_RESPELLED = {
    **dict.fromkeys(["None", "Null", "NULL"], ("null", "null")),
    **dict.fromkeys(["True", "TRUE"], ("true", "boolean")),
    **dict.fromkeys(["False", "FALSE"], ("false", "boolean")),
}


class Target:
    """The type that a reply is read into."""

    def __init__(self, kind: Any) -> None:
        self.adapter, self.schema = adapter_for(kind)
        self.forms = self.schema.forms(self.schema.root)
        kinds = {form.get("type") for form in self.forms}
        self.is_scalar = kinds.isdisjoint({None, "object", "array"})
        self.is_array = kinds - {"null"} == {"array"}
        self.validators: dict[tuple[str, ...], Any] = {}

    def has_field(self, name: str) -> bool:
        """Tell whether an object of the type, at any depth, has a field of this name."""
        return f"{write_json(name)}:" in self.spelled

    @cached_property
    def spelled(self) -> str:
        return json.dumps(self.schema.root, ensure_ascii=False, default=str)

    def read(self, tree: Tree) -> tuple[Tree, Any, dict[str, int]]:
        """Return the tree that counts, its data, and a note of each liberty, with its line."""
        guide, root = _Guide(self.schema, tree), tree.root
        if self.is_array and type(root) is dict and [*map(type, root.values())] == [list]:
            [(key, array)] = root.items()
            guide.note(0, f"took the array from under the key {key!r}")
            tree = tree._replace(root=array)
        return tree, guide.value(tree.root, self.forms), guide.notes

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
        self.notes: dict[str, int] = {}

    def note(self, line: int, message: str) -> None:
        self.notes.setdefault(message, line or self.tree.first_line)

    def respelled(self, leaf: Leaf, forms: list[Node]) -> Any:
        """Read JSON where no text is wanted, and another language's word for a literal."""
        text, is_quoted, line = leaf
        if is_quoted or not (text in _RESPELLED or text.startswith(("{", "["))):
            return leaf
        kinds = {form.get("type") for form in forms}
        if any(text in form.get("enum", ()) for form in forms):
            return leaf
        if text in _RESPELLED and _RESPELLED[text][1] in kinds:
            self.note(line, f"read {text} as {_RESPELLED[text][0]}; quote it if it is text")
            return leaf._replace(text=_RESPELLED[text][0])
        wants_it = {"{": "object", "[": "array"}.get(text[:1], "") in kinds
        if wants_it and text != "[]" and kinds.isdisjoint({"string", None}):
            with suppress(ToonDecodeError):  # Then pydantic says what it wanted.
                leaf = with_leaves(_JSON.read(text), line)
                self.note(line, "read a value as JSON, since its type is no text")
        return leaf

    def value(self, node: Any, forms: list[Node]) -> Any:
        if type(node) is Leaf and type(node := self.respelled(node, forms)) is Leaf:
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
        result, unused = {}, 0
        for key, item in obj.items():
            line = self.tree.lines.get((id(obj), key)) or _first_line(item)
            if forms and all(_lacks(form, key) for form in forms):
                unused += 1
                if unused == len(obj) and (names := ", ".join(forms[0]["properties"])):
                    msg = f"the type uses no key of the object that has {key!r}; give {names}"
                    raise ToonDecodeError(msg, line or self.tree.first_line)
                self.note(line, f"the type has no field {key!r}")
            inner = together(self.schema.of_field(form, key) for form in forms)
            result[key] = self.value(item, inner)
            if result[key] == "" and _may_omit(forms, key) and not _takes_text(inner, ""):
                self.note(line, f"left the empty {key!r} to its default")
                del result[key]
        return result


def _lacks(form: Node, key: str) -> bool:
    is_closed = "properties" in form and not form.get("additionalProperties")
    return is_closed and not named_fields(form, key)


def _may_omit(forms: list[Node], key: str) -> bool:
    return all(named_fields(form, key) and key not in form.get("required", ()) for form in forms)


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
    if not text and not _takes_text(forms, "") and "null" in kinds:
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
    is_free = not forms or any("type" not in form for form in forms)
    return is_free or any(text in form.get("enum", [text]) for form in strings)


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
