"""Aliases, schemas from other tools, and what is no type at all."""

import dataclasses
import datetime as dt
import enum
import json
import re

import pytest

import toon
from tests.support import package, vocabulary


@pytest.fixture
def pydantic():
    return package("pydantic")


@pytest.mark.parametrize("key", ["zip", "postcode", "zip_code"])
def test_every_name_of_a_field_guides_the_reading(pydantic, key):
    alias = pydantic.AliasChoices("zip", "postcode")

    class Place(pydantic.BaseModel, populate_by_name=True):
        zip_code: str = pydantic.Field(validation_alias=alias)

    reply = toon.parse_reply(f"{key}: 12345", Place)
    assert (reply.value.zip_code, reply.repairs) == ("12345", [])
    assert toon.template(Place).split("\n")[2:4] == ["zip: <text>", "```"]


def test_a_name_that_pydantic_ignores_is_reported(pydantic):
    zip_code = str, pydantic.Field("", alias="zip")
    model = pydantic.create_model("Place", city=(str, ""), zip_code=zip_code)
    assert toon.parse_reply("zip_code: 1\ncity: Oslo", model).repairs == [
        (1, "the type has no field 'zip_code'")
    ]


def test_an_object_of_which_no_key_is_used_is_refused(pydantic):
    report = pydantic.create_model("Report", findings=(list[str], []), note=(str, ""))
    outer = pydantic.create_model("Outer", n=(int, 0), report=(report | None, None))
    for text, kind in [
        ('{"parameters": {"findings": ["late"]}}', report),
        ("[2]{finding}:\n  late\n  lost", list[report]),
        ("n: 1\nreport:\n  found: late", outer),
    ]:
        with pytest.raises(toon.ToonDecodeError, match="uses no key.*give findings, note"):
            toon.parse_reply(text, kind)
    assert toon.parse_reply("```json\n{}\n```", report).value == report()


def test_the_template_of_alias_paths_validates(pydantic):
    def at(*path):
        return str, pydantic.Field(validation_alias=pydantic.AliasPath(*path))

    model = pydantic.create_model(
        "User",
        first=at("names", 0),
        last=at("names", 1),
        zip=at("home", "zip"),
        no=at("home", "no"),
    )
    user = toon.parse_reply(toon.template(model).replace("<text>", "7"), model).value
    assert user.model_dump() == dict.fromkeys(["first", "last", "zip", "no"], "7")


@pytest.mark.filterwarnings("ignore:Mixing V1 models")
def test_what_is_no_usable_type_is_refused_before_any_text(pydantic):
    class Struct(package("msgspec").Struct):
        a: int

    class Old(package("pydantic.v1").BaseModel):
        a: int

    for into in ({"type": "object"}, Struct, Old, list[Old], "Nowhere", 5, [int]):
        with pytest.raises(toon.ToonError, match="type") as caught:
            toon.ReplyReader(into)
        assert not isinstance(caught.value, toon.ToonDecodeError)


class Colour(enum.Enum):
    RED = "red"


DAY = dt.date(2026, 3, 4)
BASE = {"$defs": {"Base": {"properties": {"a": {"type": "integer"}}}}, "$ref": "#/$defs/Base"}


def field(**node):
    return {"properties": {"x": node}, "required": ["x"]}


@pytest.mark.parametrize(
    ("schema", "lines"),
    [
        (BASE | field(type="string"), ["x: <text>", "a: <int>"]),
        (field(type="number", minimum=0, exclusiveMinimum=True), ["x: > 0"]),
        (field(type="number", maximum=9, exclusiveMaximum=False), ["x: <= 9"]),
        (field(type="string", default=DAY), ['x: default "2026-03-04"']),
        (field(enum=[DAY, Colour.RED]), ["x: <2026-03-04|red>"]),
        (field(type="string", format="a\n```\nb"), ["````toon", "x: <a ``` b>", "````"]),
        (field(type="string", pattern="a\n```"), ["x: 'matches a\\n```'"]),
        (field(type="string", anyOf=[{"format": "date"}, {"format": "uri"}]), ["x: <date|uri>"]),
        (field(allOf=[{"enum": [1, 2, "a"]}, {"type": "number"}]), ["x: <1|2>"]),
    ],
)
def test_a_schema_is_drawn_truly(schema, lines):
    assert set(lines) <= set(toon.template(schema).split("\n"))


def fields(*names, **node):
    return {"properties": {key: {"type": "string"} for key in names}, "required": names, **node}


def shapes(schema):
    """Return the keys of each shape that the template draws below its fence."""
    parts = toon.template(schema).split(" is a nested object:\n")[1:]
    return [re.findall(r"(?m)^  (\w+):", part) for part in parts]


@pytest.mark.parametrize("union", ["oneOf", "anyOf"])
def test_each_branch_of_a_union_has_the_fields_beside_it(union):
    branches = {union: [fields("card"), fields("iban", "bic")]}
    for schema in (
        fields("id", **branches),
        {"allOf": [fields("id"), branches]},
        fields("id") | {"$ref": "#/$defs/Way", "$defs": {"Way": branches}},
    ):
        assert shapes(schema) == [["id", "card"], ["id", "iban", "bic"]]


def test_a_parent_may_list_its_heirs():
    pet, cat, dog = [{"$ref": f"#/$defs/{name}"} for name in ("Pet", "Cat", "Dog")]
    defs = {
        "Pet": fields("name", oneOf=[cat, dog]),
        "Cat": {"allOf": [pet, fields("lives")]},
        "Dog": {"allOf": [pet, fields("breed")]},
    }
    assert shapes({"$defs": defs} | pet) == [["name", "lives"], ["name", "breed"]]


def test_unions_that_multiply_are_refused():
    unions = [{"oneOf": [fields(f"a{n}"), fields(f"b{n}")]} for n in range(40)]
    with pytest.raises(toon.ToonError, match="unions combine"):
        toon.template({"allOf": unions})


@pytest.mark.parametrize(
    ("name", "own", "reference"),
    [
        ("Page[Item]", {}, "#/$defs/Page%5BItem%5D"),
        ("Page[Item]", {}, "#/$defs/Page[Item]"),
        ("a/b é", {}, "#/$defs/a~1b%20%C3%A9"),
        ("Page", {"$anchor": "page"}, "#page"),
        ("Page", {"$id": "#page"}, "#page"),
        ("Page", {"$id": "urn:shop:page"}, "urn:shop:page"),
    ],
)
def test_a_reference_is_resolved(name, own, reference):
    schema = {"$defs": {name: fields("title", **own)}} | field(**{"$ref": reference})
    assert "x:\n  title: <text>\n" in toon.template(schema)


@pytest.mark.parametrize(
    "schema", [{"properties": 5}, {"$ref": 5}, field(enum=[object()]), {"allOf": 1}]
)
def test_a_broken_schema_is_a_clear_error(schema):
    with pytest.raises(toon.ToonError, match="(?i)schema"):
        toon.template(schema)


@pytest.mark.parametrize(
    "twice",
    [
        lambda ref: {"properties": {"a": ref(), "b": ref()}},
        lambda ref: {"properties": {"a": ref() | field(), "b": ref() | field()}},
        lambda ref: {"properties": {"a": {"allOf": [ref()]}, "b": {"items": ref()}}},
        lambda ref: {"anyOf": [ref(), ref()]},
        lambda ref: {"anyOf": [ref() | {"minimum": 1}, ref() | {"maximum": 2}]},
        lambda ref: {"allOf": [ref(), ref()]},
        lambda ref: {"type": "array", "prefixItems": [ref(), ref()]},
    ],
)
def test_shared_definitions_are_drawn_once(twice):
    defs = {f"D{n}": twice(lambda n=n: {"$ref": f"#/$defs/D{n + 1}"}) for n in range(40)}
    schema = {"$defs": defs | {"D40": field(type="string")}, "items": {"$ref": "#/$defs/D0"}}
    assert 0 < toon.template(schema).count("<text>") < 200


def test_a_list_in_a_record_is_asked_for_as_a_json_cell(pydantic):
    post = dataclasses.make_dataclass("Post", [("id", int), ("title", str), ("tags", list[str])])
    header, row = toon.template(list[post]).split("\n")[2:4]
    assert (header, row) == ("[N|]{id|title|tags*}:", '  <int>|<text>|["<text>",...]')
    posts = [post(n, f"Post {n}", ["a, b", "c"][: n % 3]) for n in range(30)]
    rows = [f"  {p.id}|{p.title}|{json.dumps(p.tags, separators=(',', ':'))}" for p in posts]
    answer = "\n".join([header, *rows])
    assert toon.parse_reply(answer, list[post]).value == posts
    as_json = json.dumps([*map(dataclasses.asdict, posts)], separators=(",", ":"))
    assert toon.count_tokens(answer, vocabulary()) < toon.count_tokens(as_json, vocabulary())


def test_a_list_that_may_be_missing_may_have_an_empty_cell():
    tags = {"type": "array", "items": {"type": "integer"}}
    assert "[N|]{tags*?}:" in toon.template({"items": {"properties": {"tags": tags}}})
    assert "*" not in toon.template({"items": {"properties": {"tags": tags, "ok?": {"const": 1}}}})


def test_the_type_guides_packed_text(pydantic):
    row = pydantic.create_model(
        "Row", zip=(str, ...), state=(str, "open"), tags=(list[str], []), up=(int | None, 0)
    )
    text = "[2|]{zip|state=closed|tags*?|up}:\n  1.50||[1984]|\n  true|7||x"
    [first] = toon.parse_reply(text[: text.rindex("\n")] + "\n\nDone.", list[row]).value
    assert first == row(zip="1.50", state="closed", tags=["1984"], up=None)
    with pytest.raises(toon.ToonDecodeError, match=r"line 3: \[1\].up"):
        toon.parse_reply(text, list[row])


def test_the_type_tells_a_mark_from_a_name(pydantic):
    plain = pydantic.create_model("Plain", n=(int, ...), ok=(str, pydantic.Field(alias="ok?")))
    marked = pydantic.create_model("Marked", n=(int, ...), ok=(str, "no"))
    assert toon.parse_reply("[1]{n,ok?}:\n  1,", list[plain]).value[0].ok == ""
    assert toon.parse_reply("[1]{n,ok?}:\n  1,yes", list[marked]).value[0].ok == "yes"
