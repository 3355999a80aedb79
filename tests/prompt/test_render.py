import datetime as dt
import json
from itertools import count

import pytest

import toon

USERS = [{"id": n, "name": f"u{n}", "owner": {"login": "o", "age": 3}} for n in range(3)]
ENVELOPE = {"total": 3, "items": USERS[:1]}


def shaped(value, **options):
    return toon.render(value, "dict", **options)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("toon", "[2]{é}:\n  2026-03-04\n  null"),
        ("json", '[\n  {\n    "é": "2026-03-04"\n  },\n  {\n    "é": null\n  }\n]'),
        ("json-compact", '[{"é":"2026-03-04"},{"é":null}]'),
        ("jsonl", '{"é":"2026-03-04"}\n{"é":null}'),
    ],
)
def test_every_format_takes_python_s_types(format, text):
    assert toon.render(iter([{"é": dt.date(2026, 3, 4)}, {"é": float("nan")}]), format) == text


@pytest.mark.parametrize(
    ("value", "format"), [(USERS, "toon"), ([*USERS, {"id": 9}] * 3, "toon-packed")]
)
def test_auto_picks_the_cheapest(value, format):
    assert toon.render(value, "auto", tokenizer=len) == toon.render(value, format, legend=True)


@pytest.mark.parametrize(
    ("value", "fields", "expected"),
    [
        (USERS[:1], "name, id", [{"name": "u0", "id": 0}]),
        (
            USERS[0],
            ["owner.age", "id", "owner.login"],
            {"owner": {"age": 3, "login": "o"}, "id": 0},
        ),
        (USERS[0], "owner.age,owner", {"owner": {"login": "o", "age": 3}}),
        (ENVELOPE, "items.owner.login", {"items": [{"owner": {"login": "o"}}]}),
        (ENVELOPE, "name,owner.age", {"total": 3, "items": [{"name": "u0", "owner": {"age": 3}}]}),
        (ENVELOPE, "total,id", {"total": 3, "items": [{"id": 0}]}),
        (ENVELOPE, "total", {"total": 3}),
        (
            {"data": ENVELOPE, "tags": ["a"]},
            "id",
            {"data": {"total": 3, "items": [{"id": 0}]}, "tags": ["a"]},
        ),
        ({"ada": USERS[0], "bo": USERS[1]}, "id", {"ada": {"id": 0}, "bo": {"id": 1}}),
        ([{"a.b": 1, "c": 2}], "a.b", [{"a.b": 1}]),
        ([{"a": 1}, {"b": 2}, {"a": None}], "a", [{"a": 1}, {}, {"a": None}]),
        ([{"a": None}, {"a": {"b": 1, "c": 2}}], "a.b", [{"a": None}, {"a": {"b": 1}}]),
        ([{"id": 1, "avatar": b"png"}], "id", [{"id": 1}]),
        ({"total": 0, "items": []}, "id,name", {"total": 0, "items": []}),
        ([], "id", []),
    ],
)
def test_fields(value, fields, expected):
    assert json.dumps(shaped(value, fields=fields)) == json.dumps(expected)


@pytest.mark.parametrize(
    ("value", "fields", "hint"),
    [
        (ENVELOPE, "id,nmae", "did you mean name"),
        (ENVELOPE, "login", "did you mean owner.login or items.owner.login"),
        (ENVELOPE, "items.owner.logn", "did you mean items.owner.login"),
        ({"name": "x", "tags": []}, "nme", "did you mean name"),
        (USERS, "zzz", "the fields are id, name"),
    ],
)
def test_a_name_that_matches_nothing_is_an_error(value, fields, hint):
    with pytest.raises(toon.ToonError, match=hint):
        toon.render(value, fields=fields)


def test_a_field_may_first_appear_past_the_limit():
    assert shaped([{"a": 1}, {"a": 2, "b": 3}], fields="a,b", limit=1) == [{"a": 1}]


def test_limit_cuts_only_the_outermost_arrays_and_says_so():
    value = {"a": {"rows": [{"t": [1, 2]}, {"t": [3]}]}, "few": [1], "set": {3, 1, 2}}
    text = toon.render(value, limit=1, comment="mine")
    assert text.split("\n")[:3] == ["# mine", "# a.rows: first 1 of 2", "# set: first 1 of 3"]
    assert toon.loads(text) == {"a": {"rows": [{"t": [1, 2]}]}, "few": [1], "set": [1]}


def test_limit_does_not_drain_a_generator():
    numbers = count()
    assert toon.render({"n": numbers}, limit=2) == "# n: first 2 of more than 2\nn[2]: 0,1"
    assert next(numbers) == 3
    assert toon.render(iter([1, 2]), limit=2) == "[2]: 1,2"


def test_a_cut_array_that_is_not_selected_gets_no_note():
    assert toon.render({"a": 1, "b": [1, 2]}, fields="a", limit=1) == "a: 1"


def test_limit_reports_a_cycle():
    cycle = {}
    cycle["a"] = cycle["b"] = cycle
    with pytest.raises(toon.ToonEncodeError, match="circular"):
        toon.render(cycle, limit=1)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"a": None, "b": "", "c": [], "d": {"e": {}}, "f": 0, "g": False}, {"f": 0, "g": False}),
        (
            [{"a": 1, "b": "", "c": None}, {"a": None, "b": "", "c": 0}],
            [{"a": 1, "c": None}, {"a": None, "c": 0}],
        ),
        ({"x": {"a": 1, "b": ""}, "y": {"a": None, "b": ""}}, {"x": {"a": 1}, "y": {"a": None}}),
        ([None, {"a": "", "b": 1}, ""], [None, {"b": 1}, ""]),
    ],
)
def test_omit_empty(value, expected):
    before = json.dumps(value)
    assert shaped(value, omit_empty=True) == expected
    assert json.dumps(value) == before


@pytest.mark.parametrize(
    "options", [{"format": "xml"}, {"limit": -1}, {"max_tokens": 0}, {"limit": "2"}]
)
def test_bad_arguments_are_named(options):
    with pytest.raises(toon.ToonError, match=next(iter(options))):
        toon.render([], **options)


def test_a_look_past_the_limit_does_not_change_what_is_selected():
    value = {"id": 1, "other": 2, "data": {"n": 1, "m": 2, "spans": [{"depth": 1, "x": 0}]}}
    selected = {"id": 1, "other": 2, "data": {"n": 1, "m": 2, "spans": [{"depth": 1}]}}
    assert shaped(value, fields="n,depth") == selected
    selected["data"]["spans"].clear()
    assert shaped(value, fields="n,depth", limit=0) == selected
