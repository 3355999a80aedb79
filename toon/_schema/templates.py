"""template: the instruction that asks a model for TOON of a given type."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from toon._errors import ToonError, printable
from toon._json import write_json
from toon._paths import format_path
from toon._schema.adapters import adapter_for
from toon._schema.json_schema import Node, Schema, as_data, first_elements, other_fields
from toon._syntax import Fields, ScalarWriter, count_leaves, write_header, write_key

Keys: TypeAlias = tuple[str, ...]

END_OF_TEMPLATE = "JSON-quote text that has"
_QUOTING = END_OF_TEMPLATE + ' {} : # " or newlines.'
_PLAIN_NAME = re.compile(r"[^\W\d][\w .-]*").fullmatch  # No part of it could pass for a mark.
_WIDEST_GROUP = 50  # A header spells a shared definition out each time that it is used.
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
    try:
        body, shapes = skeleton.value("", schema.root, ()), [*skeleton.named_shapes()]
    except RecursionError:
        raise ToonError("the schema is nested too deeply to draw") from None
    except (AttributeError, LookupError, TypeError) as error:
        raise ToonError(f"this is not a valid JSON Schema: {error}") from error
    text = "\n".join([*body, *shapes, *skeleton.notes])
    fence = "`" * max([3, *[len(run) + 1 for run in re.findall("`+", text)]])
    counts = " (N = item count)" if "[N]" in text or "[N|]" in text else ""
    quoting = _QUOTING.format(", |" if "[N|]" in text else ",")
    lines = [f"{fence}toon", *body, fence, *shapes, *skeleton.notes, quoting]
    return "\n".join([f"Reply in TOON{counts}:", *lines])


class _Skeleton:
    """An object is drawn where it stands, unless it is one of a union or was drawn before."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.notes: list[str] = []
        self.drawn: dict[int, Keys] = {}  # By the id of an object's properties.
        self.described: set[tuple[int, str]] = set()
        self.names: dict[int, str] = {}
        self.waiting: list[tuple[str, Node]] = []
        self.open_shapes: set[int] = set()
        self.tuples: set[int] = set()  # Those that hold containers are drawn once too.
        self.headers: dict[int, Fields] = {}

    def value(self, head: str, node: Any, path: Keys) -> list[str]:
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
        is_known = shape in self.drawn or shape in self.open_shapes or shape in self.tuples
        return _is_container(form) and not is_known

    def fields(self, form: Node, path: Keys) -> list[str]:
        lines = []
        if form.get("properties"):
            self.drawn[_identity(form)] = path
        for key, node in form.get("properties", {}).items():
            self.describe(form, key, path)
            lines += self.value(write_key(key), node, (*path, key))
        if not lines or isinstance(other_fields(form), Mapping):
            lines += self.value("<key>", other_fields(form), (*path, "<key>"))
        return lines

    def array(self, head: str, form: Node, path: Keys) -> list[str]:
        nodes = first_elements(form) or [form.get("items", True)]
        count, more = (len(nodes), []) if first_elements(form) else ("N", ["..."])
        elements = [self.schema.forms(node) for node in nodes]
        if not any(_is_container(each) for forms in elements for each in forms):
            return [f"{head}[{count}]: {','.join([*map(self.placeholder, elements), *more])}"]
        if more and head != "- " and (fields := self.table_fields(elements[0])):
            cells = [*self.cells(elements[0][0], path)]
            delimiter = "|" if any(cell[0] == "[" for cell in cells) else ","  # JSON has commas.
            header = write_header(0, delimiter, fields).replace("0", "N", 1)
            return [head + header, f"  {delimiter.join(cells)}"]
        if not more:
            self.tuples.add(_identity(form))
        items = [line for node in nodes for line in self.value("-", node, path)]
        return [f"{head}[{count}]:", *_indented(items)]

    def table_fields(self, forms: list[Node]) -> Fields:
        """Return the header's fields if every record is sure to fit one row."""
        form = forms[0] if len(forms) == 1 else {}
        if "properties" not in form or isinstance(other_fields(form), Mapping):
            return ()
        if (shape := _identity(form)) in self.headers:
            return self.headers[shape]
        self.headers[shape] = ()  # So it stays for a shape that holds itself.
        fields, may_mark = [], all(map(_PLAIN_NAME, form["properties"]))
        for key, node in form["properties"].items():
            inner = self.schema.forms(node)
            group, is_json = self.table_fields(inner), may_mark and bool(self.json_cell(inner))
            if not (is_json or _are_scalars(inner) or 0 < count_leaves(group) <= _WIDEST_GROUP):
                return ()
            mark = "*" if key in form.get("required", ()) else "*?"
            fields.append((key + mark * is_json, group))
        self.headers[shape] = tuple(fields)
        return self.headers[shape]

    def cells(self, form: Node, path: Keys) -> Iterator[str]:
        for key, node in form["properties"].items():
            self.describe(form, key, path, in_table=True)
            forms = self.schema.forms(node)
            if cell := self.json_cell(forms):
                yield cell
            elif forms and _is_container(forms[0]):
                yield from self.cells(forms[0], (*path, key))
            else:
                yield self.placeholder(forms)

    def json_cell(self, forms: list[Node]) -> str:
        """Draw a list of scalars as JSON, which keeps its records in a table."""
        present = [form for form in forms if form.get("type") != "null"]
        if len(present) != 1 or present[0].get("type") != "array" or first_elements(present[0]):
            return ""
        inner = self.schema.of_element(present[0], 0)
        if not _are_scalars(inner):
            return ""
        is_text = any(form["type"] == "string" for form in inner)
        options = self.placeholder(inner).replace('"', "")
        return f'["{options}",...]' if is_text else f"[{options},...]"

    def placeholder(self, forms: list[Node]) -> str:
        return f"<{'|'.join(dict.fromkeys(map(self.name, forms)))}>"

    def name(self, form: Node) -> str:
        if "enum" in form and not _is_container(form):
            return "|".join(map(_write_option, form["enum"]))
        if not _is_container(form):
            kind = form.get("type")
            return _one_line((kind == "string" and form.get("format")) or _NAMES.get(kind, kind))
        if _identity(form) not in self.names:
            name = _one_line(form.get("title") or form["type"].title())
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
                self.tuples.discard(_identity(form))
                yield from _indented(self.value("", form, (name,)))

    def describe(self, form: Node, key: str, path: Keys, in_table: bool = False) -> None:
        if (_identity(form), key) in self.described:
            return
        self.described.add((_identity(form), key))
        node = form["properties"][key]
        forms, own = self.schema.forms(node), node if isinstance(node, Mapping) else {}
        texts = [own.get("description"), *[each.get("description") for each in forms]]
        facts = [" ".join(text.split()) for text in texts if text][:1]
        for each in forms:
            facts += _bounds(each)
            if not first_elements(each):
                facts += [rule.format(each[name]) for name, rule in _RULES.items() if name in each]
        kinds = [each.get("type") for each in forms]
        if len(forms) == 2 and "null" in kinds and any(map(self.is_drawn_in_place, forms)):
            facts.append("or null")
        elif own.get("default") not in (None, [], {}):
            facts.append(f"default {write_json(as_data(own['default']))}")
        elif (
            key not in form.get("required", ())
            and not in_table
            and not {"null", "array"} & {*kinds}
        ):
            facts.append("optional")
        if facts:
            self.notes.append(f"{format_path((*path, key))}: {'; '.join(map(printable, facts))}")


def _bounds(form: Node) -> Iterator[str]:
    """In draft 4, exclusiveMinimum is no bound, but a flag on the minimum."""
    for name, sign in _BOUNDS.items():
        if name in form and type(form[name]) is not bool:
            is_exclusive = form.get(f"exclusive{name.title()}") is True
            yield f"{sign[0] if is_exclusive else sign} {form[name]}"


def _one_line(text: object) -> str:
    return printable(" ".join(str(text).split()))


def _are_scalars(forms: list[Node]) -> bool:
    return all("type" in form and not _is_container(form) for form in forms)


def _is_container(form: Node) -> bool:
    return form.get("type") in ("object", "array")


def _identity(form: Node) -> int:
    """Forms are copies, but copies of one shape share what it holds."""
    parts = [form.get(name) for name in ("properties", "prefixItems", "items")]
    return id(next((p for p in [*parts, other_fields(form)] if isinstance(p, dict | list)), form))


def _write_option(value: Any) -> str:
    is_unclear = type(value) is str and (not value or not set(value).isdisjoint("|<>:"))
    return write_json(value) if is_unclear else ScalarWriter().cell(value)


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]
