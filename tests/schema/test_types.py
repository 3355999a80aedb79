"""into= and template."""

import dataclasses
import datetime as dt
import json
import re
import sys
from decimal import Decimal
from typing import Literal

import pytest

import toon
from tests.support import package, vocabulary


@pytest.fixture(scope="module")
def models():
    pydantic = package("pydantic")

    class Book(pydantic.BaseModel):
        title: str = pydantic.Field(description="As on the cover")
        pages: int | None = pydantic.Field(None, ge=1)
        kind: Literal["novel", "poems, short"] = "novel"

    class Node(pydantic.BaseModel):
        name: str
        children: list["Node"]

    class Cat(pydantic.BaseModel):
        kind: Literal["cat"]
        lives: int

    class Dog(pydantic.BaseModel):
        kind: Literal["dog"]
        lives: str

    class Shop(pydantic.BaseModel, strict=True):
        opened: dt.date
        books: list[Book]
        tags: set[str]
        at: tuple[float, float]
        stock: dict[str, int]
        tree: Node
        pets: list[Cat | Dog]
        grid: list[list[bool]]
        best: Book | None

    @dataclasses.dataclass
    class Pair:
        left: Cat
        right: Cat

    class Named(package("typing_extensions").TypedDict):
        name: str

    return {
        "Book": Book, "books": list[Book], "Node": Node, "Shop": Shop, "pets": list[Cat | Dog],
        "pairs": list[Pair], "Named": Named, "int": int, "names": list[str],
    }  # fmt: skip


@pytest.mark.parametrize(
    ("kind", "token", "value"),
    [
        *[(str, token, token) for token in ("1984", "1.50", "true", "-0", "1e400", "[]")],
        (str | None, "null", None),
        (str | None, "", ""),
        (float | None, "", None),
        (dt.date | None, "", None),
        (Literal["a"] | None, "", None),
        (int | str, "7", 7),
        (int | str, '"7"', "7"),
        (int | str, "1.50", "1.50"),
        (Literal["1", 2], "1", "1"),
        (Decimal, "0.10000000000000000010", Decimal("0.10000000000000000010")),
        (list[int], "[]", []),
        (object, "1.50", 1.5),
    ],
)
def test_the_type_guides_the_reading(models, kind, token, value):
    row = dataclasses.make_dataclass("Row", [("n", int), ("v", kind)])
    assert repr(toon.parse_reply(f"[1]{{n,v}}:\n  1,{token}", list[row]).value[0].v) == repr(value)
    assert repr(toon.parse_reply(f"v: {token}\nn: 1", row).value.v) == repr(value)


@pytest.mark.parametrize(
    ("kind", "token", "value", "repair"),
    [
        (dict[str, str], "{}", {}, "as JSON"),
        (dict[str, str] | None, '{"port": 80}', {"port": "80"}, "as JSON"),
        (list[str], '["a"]', ["a"], "as JSON"),
        *[(kind, "", "default", "its default") for kind in (int, bool, dt.date, Literal["a"])],
        *[(str | None, word, None, "as null") for word in ("None", "NULL")],
        (int | None, "None", None, "as null"),
        (bool | str, "True", True, "as true"),
        (str | None, '"None"', "None", None),
        (str, "None", "None", None),
        (Literal["None"] | None, "None", "None", None),
        (str | dict[str, str], "{}", "{}", None),
    ],
)
def test_a_habit_from_another_language_is_repaired_and_reported(models, kind, token, value, repair):
    row = dataclasses.make_dataclass("Row", [("n", int), ("v", kind, "default")])
    in_table = toon.parse_reply(f"[1|]{{n|v}}:\n  1|{token}", list[row])
    as_field = toon.parse_reply(f"```toon\nv: {token}\nn: 1\n```", row)
    assert in_table.value[0].v == as_field.value.v == value
    for reply in (in_table, as_field):
        found = [(line, repair in message) for line, message in reply.repairs]
        assert found == [(2, True)] * bool(repair)


def test_an_empty_cell_without_a_default_is_an_error(models):
    row = dataclasses.make_dataclass("Row", [("n", int), ("v", int)])
    with pytest.raises(toon.ToonDecodeError, match=r"line 2: \[0\].v"):
        toon.parse_reply("[1]{n,v}:\n  1,", list[row])


def test_a_type_tells_a_list_of_one_number_from_a_cut_header(models):
    assert toon.parse_reply("[7]", list[int]).value == [7]
    assert toon.parse_reply("[7]", list[int] | None).value == [7]
    with pytest.raises(toon.ToonDecodeError, match="JSON or a header"):
        toon.parse_reply("[7]")


def test_the_type_guides_json_too(models):
    assert toon.parse_reply('{"name": 1.50}', models["Named"]).value == {"name": "1.50"}


def test_a_tag_picks_the_member_of_a_union(models):
    pets = toon.parse_reply("[2]{kind,lives}:\n  cat,9\n  dog,1.0", models["pets"]).value
    assert [pet.lives for pet in pets] == [9, "1.0"]


def test_a_list_is_taken_from_under_its_name(models):
    reply = toon.parse_reply("```\nbooks[3]{title}:\n  1984\n  Em", models["books"], partial=True)
    assert ([book.title for book in reply.value], reply.complete) == (["1984"], False)
    assert "books" in reply.repairs[0].message


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("Hi!\n```\n[2]{title,pages}:\n  A,1\n\n  B,many\n```", r"line 6: \[1\].pages: .*'many'"),
        ("Hi!\n[2]:\n  - title: A\n  - pages: 0", r"line 4: \[1\].title: .*; line 4: \[1\].pages"),
        ("[1]{title}:\n  null", r"line 2: \[0\].title"),
        ('Hi!\n[\n {"title": "A",\n  "pages": []}\n]', r"line 4: \[0\].pages"),
    ],
)
def test_a_validation_error_names_the_field_and_the_line(models, text, error):
    with pytest.raises(toon.ToonDecodeError, match=error):
        toon.parse_reply(text, models["books"])


def test_a_key_that_the_type_lacks_is_reported_once(models):
    reply = toon.parse_reply("[2]{title,Pages}:\n  A,1\n  B,2", models["books"])
    assert reply.repairs == [(2, "the type has no field 'Pages'")]


def test_a_missing_pydantic_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic", None)
    with pytest.raises(ImportError, match="pip install pydantic"):
        toon.parse_reply("a: 1", dict[str, bytes])
    assert "a: <int>" in toon.template({"properties": {"a": {"type": "integer"}}})


FILLINGS = {
    "text": "1984", "int": "3", "number": "1.5", "true": "true", "date": "2026-03-04", "key": "k",
    "Book": "\n  title: x", "Node": "name: leaf\n@  children: []", "Cat": "kind: cat\n@  lives: 9",
}  # fmt: skip


def filled(template):
    lines = []
    for line in template.split("```")[1].split("\n"):
        line = re.sub(r"<([^|>]+)[^>]*>", lambda found: FILLINGS.get(found[1], found[1]), line)
        line = line.replace("[N]", "[1]").replace(",...", "")
        lines.append(line.replace("@", re.match(" *", line)[0]))
    return "```" + "\n".join(lines) + "```"


@pytest.mark.parametrize(
    "name", ["Book", "books", "Node", "Shop", "pets", "pairs", "Named", "int", "names"]
)
def test_a_filled_skeleton_reads_back(models, name):
    adapter = package("pydantic").TypeAdapter(models[name])
    for source in (models[name], adapter.json_schema()):
        reply = toon.parse_reply(filled(toon.template(source)), models[name])
        assert reply.value
        assert reply.repairs == []


def test_a_template_gives_types_values_and_descriptions(models):
    assert toon.template(models["books"]).split("\n")[2:-1] == [
        "[N]{title,pages,kind}:",
        '  <text>,<int|null>,<novel|"poems, short">',
        "```",
        "title: As on the cover",
        "pages: >= 1",
        'kind: default "novel"',
    ]


def test_a_template_costs_well_under_its_schema(models):
    schema = json.dumps(models["Shop"].model_json_schema(), separators=(",", ":"))
    tokens = toon.count_tokens(toon.template(models["Shop"]), vocabulary())
    assert tokens < 0.6 * toon.count_tokens(schema, vocabulary())


@pytest.mark.parametrize(
    ("schema", "line"),
    [
        ({"type": "array", "items": {"$ref": "#"}}, "  - <Root>"),
        ({"allOf": [{"properties": {"a": True}}, {"properties": {"b": {"const": 1}}}]}, "b: <1>"),
        ({"properties": {"a b": {"type": ["string", "null"]}}}, "a b: <text|null>"),
        ({"type": "object"}, "<key>: <any>"),
    ],
)
def test_schemas_from_other_tools(schema, line):
    assert line in toon.template(schema).split("\n")


@pytest.mark.parametrize("schema", [{"name": "Ada"}, {"$ref": "other.json"}])
def test_what_is_no_usable_schema_is_refused(schema):
    with pytest.raises(toon.ToonError, match="(?i)schema"):
        toon.template(schema)
