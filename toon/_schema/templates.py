"""template: the instruction that asks a model for TOON of a given type."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from toon._errors import ToonError
from toon._schema.json_schema import Node, Schema, adapter_for, first_elements, other_fields
from toon._syntax import (
    CELL,
    Fields,
    format_path,
    scalar_writer,
    write_header,
    write_json,
    write_key,
)

Path: TypeAlias = tuple[str, ...]

_QUOTING = 'JSON-quote text that has , : # " or newlines.'
_NAMES = {"string": "text", "integer": "int", "boolean": "true|false", None: "any"}
_BOUNDS = {"minimum": ">=", "exclusiveMinimum": ">", "maximum": "<=", "exclusiveMaximum": "<"}
_RULES = {
    "minLength": "at least {} characters",
    "maxLength": "at most {} characters",
    "pattern": "matches {}",
    "multipleOf": "a multiple of {}",
    "minItems": "at least {} items",
    "maxItems": "at most {} items",
}
_SCHEMA_KEYS = {"type", "properties", "items", "$ref", "anyOf", "oneOf", "allOf", "enum", "const"}


def template(type_or_json_schema: Any) -> str:
    """Return an instruction with the TOON skeleton of a type or a JSON Schema.

    >>> print(template({"properties": {"tags": {"items": {"type": "string"}}}}).split("\\n")[2])
    tags[N]: <text>,...
    """
    if not isinstance(type_or_json_schema, Mapping):
        schema = adapter_for(type_or_json_schema)[1]
    elif _SCHEMA_KEYS.isdisjoint(type_or_json_schema):
        raise ToonError('this mapping is not a JSON Schema: it has no "type" or "properties"')
    else:
        schema = Schema(type_or_json_schema)
    skeleton = _Skeleton(schema)
    lines = ["```toon", *skeleton.value("", schema.root, ()), "```", *skeleton.named_shapes()]
    counts = " (N = item count)" if any("[N]" in line for line in lines) else ""
    return "\n".join([f"Reply in TOON{counts}:", *lines, *skeleton.notes, _QUOTING])


class _Skeleton:
    """An object is drawn where it stands, unless it is one of a union or was drawn before."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.notes: list[str] = []
        self.drawn: dict[int, Path] = {}  # By the id of an object's properties.
        self.described: set[tuple[int, str]] = set()
        self.names: dict[int, str] = {}
        self.waiting: list[tuple[str, Node]] = []
        self.open_shapes: set[int] = set()

    def value(self, head: str, node: Any, path: Path) -> list[str]:
        """Draw a value after `head`, which is a key, a hyphen, or nothing at the root."""
        forms = self.schema.forms(node)
        present = [form for form in forms if form.get("type") != "null"]
        form = present[0] if len(present) == 1 else {}
        if not self.is_drawn_in_place(form):
            gap = {"": "", "-": " "}.get(head, ": ")
            return [f"{head}{gap}{self.placeholder(forms)}"]
        self.open_shapes.add(_identity(form))
        if form["type"] == "array":
            lines = self.array("- " if head == "-" else head, form, path)
        elif head == "-":
            first, *rest = self.fields(form, path)
            lines = [f"- {first}", *_indented(rest)]
        else:
            lines = self.fields(form, path)
            lines = [f"{head}:", *_indented(lines)] if head else lines
        self.open_shapes.remove(_identity(form))
        return lines

    def is_drawn_in_place(self, form: Node) -> bool:
        shape = _identity(form)
        return _is_container(form) and shape not in self.drawn and shape not in self.open_shapes

    def fields(self, form: Node, path: Path) -> list[str]:
        lines = []
        if form.get("properties"):
            self.drawn[_identity(form)] = path
        for key, node in form.get("properties", {}).items():
            self.describe(form, key, path)
            lines += self.value(write_key(key), node, (*path, key))
        if not lines or isinstance(other_fields(form), Mapping):
            lines += self.value("<key>", other_fields(form), (*path, "<key>"))
        return lines

    def array(self, head: str, form: Node, path: Path) -> list[str]:
        nodes = first_elements(form) or [form.get("items", True)]
        count, more = (len(nodes), []) if first_elements(form) else ("N", ["..."])
        elements = [self.schema.forms(node) for node in nodes]
        if not any(_is_container(each) for forms in elements for each in forms):
            return [f"{head}[{count}]: {','.join([*map(self.placeholder, elements), *more])}"]
        if more and head != "- " and (fields := self.table_fields(elements[0], ())):
            cells = self.cells(elements[0][0], path)
            header = write_header(0, ",", fields).replace("0", "N", 1)
            return [head + header, f"  {','.join(cells)}"]
        items = [line for node in nodes for line in self.value("-", node, path)]
        return [f"{head}[{count}]:", *_indented(items)]

    def table_fields(self, forms: list[Node], above: tuple[int, ...]) -> Fields:
        """Return the header's fields if every record is sure to fit one row."""
        form = forms[0] if len(forms) == 1 else {}
        if _identity(form) in above or isinstance(other_fields(form), Mapping):
            return ()
        fields = []
        for key, node in form.get("properties", {}).items():
            inner = self.schema.forms(node)
            group = self.table_fields(inner, (*above, _identity(form)))
            if not group and any(_is_container(each) or "type" not in each for each in inner):
                return ()
            fields.append((key, group))
        return tuple(fields)

    def cells(self, form: Node, path: Path) -> Iterator[str]:
        for key, node in form["properties"].items():
            self.describe(form, key, path, in_table=True)
            forms = self.schema.forms(node)
            if forms and _is_container(forms[0]):
                yield from self.cells(forms[0], (*path, key))
            else:
                yield self.placeholder(forms)

    def placeholder(self, forms: list[Node]) -> str:
        return f"<{'|'.join(dict.fromkeys(map(self.name, forms)))}>"

    def name(self, form: Node) -> str:
        if "enum" in form and not _is_container(form):
            return "|".join(map(_write_option, form["enum"]))
        if not _is_container(form):
            kind = form.get("type")
            return str((kind == "string" and form.get("format")) or _NAMES.get(kind, kind))
        if _identity(form) not in self.names:
            name = form.get("title") or form["type"].title()
            while name in self.names.values():
                name += "'"
            self.names[_identity(form)] = name
            self.waiting.append((name, form))
        return self.names[_identity(form)]

    def named_shapes(self) -> Iterator[str]:
        while self.waiting:
            name, form = self.waiting.pop(0)
            if (path := self.drawn.get(_identity(form))) is not None:
                where = format_path(path) or "the top level"
                yield f"<{name}> is a nested object with the fields of {where}."
            else:
                yield f"<{name}> is a nested {form['type']}:"
                yield from _indented(self.value("", form, (name,)))

    def describe(self, form: Node, key: str, path: Path, in_table: bool = False) -> None:
        if (_identity(form), key) in self.described:
            return
        self.described.add((_identity(form), key))
        node = form["properties"][key]
        forms, own = self.schema.forms(node), node if isinstance(node, Mapping) else {}
        texts = [own.get("description"), *[each.get("description") for each in forms]]
        facts = [" ".join(text.split()) for text in texts if text][:1]
        for each in forms:
            facts += [f"{sign} {each[name]}" for name, sign in _BOUNDS.items() if name in each]
            if not first_elements(each):
                facts += [rule.format(each[name]) for name, rule in _RULES.items() if name in each]
        kinds = [each.get("type") for each in forms]
        if len(forms) == 2 and "null" in kinds and any(map(self.is_drawn_in_place, forms)):
            facts.append("or null")
        elif own.get("default") not in (None, [], {}):
            facts.append(f"default {write_json(own['default'])}")
        elif (
            key not in form.get("required", ())
            and not in_table
            and not {"null", "array"} & {*kinds}
        ):
            facts.append("optional")
        if facts:
            self.notes.append(f"{format_path((*path, key))}: {'; '.join(facts)}")


def _is_container(form: Node) -> bool:
    return form.get("type") in ("object", "array")


def _identity(form: Node) -> int:
    """Forms are copies, but copies of one shape share what it holds."""
    parts = [form.get(name) for name in ("properties", "prefixItems", "items")]
    return id(next((p for p in [*parts, other_fields(form)] if isinstance(p, dict | list)), form))


def _write_option(value: Any) -> str:
    is_unclear = type(value) is str and (not value or not set(value).isdisjoint("|<>:"))
    return write_json(value) if is_unclear else scalar_writer(CELL, ",", False)(value)


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]
