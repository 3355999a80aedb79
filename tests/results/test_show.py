"""What a model first sees of a value, and of a function that is wrapped."""

import asyncio
import inspect
import json
import sqlite3
import typing
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import partial, wraps
from hashlib import sha256
from pathlib import PurePath

import pytest

import toon
from tests.results.model import LINKED, ROWS, id_in, log, next_call, pages
from tests.support import payloads, vocabulary
from toon._formats import FORMATS
from toon._results import documents


@dataclass
class Sale:
    day: date
    sum: Decimal


class Opaque:
    def __str__(self):
        return "a handle"


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (ROWS[:9], toon.render(ROWS[:9], "auto")),
        (iter(ROWS[:9]), toon.render(ROWS[:9], "auto")),
        (
            Sale(date(2026, 1, 2), Decimal("0.1" + "23" * 12)),
            f"day: 2026-01-02\nsum: 0.1{'23' * 12}",
        ),
        ({"file": Opaque()}, "file: a handle"),
        (None, "null"),
        (42, "42"),
        ({}, "{}"),
        ([], "[]"),
    ],
)
def test_a_value_that_fits_is_shown_whole(value, expected):
    assert toon.Results().show(value) == expected


@pytest.mark.parametrize(
    "text",
    ["", " a\r\n\x1b[0m\n", "Half \ud83d", "[1,2]", '"a"', json.dumps(ROWS[:9], indent=2)],
    ids=range(6),
)
def test_a_text_that_fits_stays_as_it_is(text):
    assert toon.Results(exclude="id").show(text) == text


def test_json_that_fits_only_as_toon_is_shown_whole():
    text = json.dumps(ROWS[:20], indent=8)
    assert toon.count_tokens(text) > 300
    assert toon.loads(toon.Results(300).show(text), unpack=True) == ROWS[:20]


def test_without_a_budget_nothing_is_left_out():
    assert toon.Results(None).show(ROWS * 9) == toon.render(ROWS * 9, "auto")
    assert toon.Results(None).show(log()) == log()


def test_a_result_is_kept_as_it_was_when_it_was_shown():
    results, rows = toon.Results(100), [*ROWS]
    id = id_in(results.show(rows))
    rows.clear()
    assert toon.loads(results.toon_read(id, offset=-1)) == ROWS[-1:]


def test_a_value_is_not_parsed_from_its_own_json_and_is_hashed_once(monkeypatch):
    hashed = []
    monkeypatch.setattr(documents, "json_value", lambda _: 1 / 0)
    monkeypatch.setattr(documents, "sha256", lambda data: hashed.append(data) or sha256(data))
    assert "Fault 4" in toon.Results(300).show(ROWS)
    assert len(hashed) == 1


def test_a_small_reader_gets_its_own_text_on_every_page():
    rows, results = [row | {"team": "web"} for row in LINKED], toon.Results(600, reader="small")
    assert results.show(rows[:9]) == toon.render(rows[:9], "auto", reader="small")
    assert results.show(rows[:9]) != toon.Results(600).show(rows[:9])
    last = results.toon_read(id_in(results.show(rows)), where="id>190")
    assert last == toon.render(rows[191:], "auto", reader="small")


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_can_be_followed_to_the_end(format):
    results, seen = toon.Results(400, format=format), []
    for page in pages(results, results.show(ROWS[:60])):
        assert toon.count_tokens(page) <= 400
        data = page.partition("\n#")[0]
        if format == "jsonl":
            seen += map(json.loads, data.splitlines())
        else:
            seen += json.loads(data) if "json" in format else toon.loads(page)
        if "json" in format and next_call(page):
            assert seen.pop() == f"… {60 - len(seen)} more"
    assert seen == ROWS[:60]


def test_excluded_keys_are_named_and_can_be_asked_for():
    results = toon.Results(exclude="ti*,url")
    assert "result=" not in results.show(({"id": 1}, {"id": 2}))
    page = results.show(ROWS[:9])
    assert toon.loads(page, unpack=True) == toon.render(ROWS[:9], "dict", fields="id,state")
    assert "ti*" in page
    read = partial(results.toon_read, id_in(page), offset=8)
    assert toon.loads(read(exclude="state")) == [{"id": 8}]
    assert toon.loads(read(fields="title")) == [{"title": "Fault 64"}]


def test_excluded_keys_stay_out_where_their_note_leaves_no_room_for_all():
    value = {"secret": 1, "words": "a b " * 90}
    page = toon.Results(toon.count_tokens(json.dumps(value)) + 9, exclude="secret").show(value)
    assert [*toon.loads(page, unpack=True)] == ["words"]


@pytest.mark.slow
@pytest.mark.parametrize(("budget", "tokenizer"), [(100, None), (700, "cl100k_base")])
def test_recorded_replies_fit_the_budget_with_their_note(budget, tokenizer):
    results = toon.Results(budget, exclude="*url", tokenizer=tokenizer and vocabulary(tokenizer))
    for name, value in payloads().items():
        first = results.show(value)
        more = results.toon_read(**next_call(first) or {"result": id_in(first)})
        assert not more.startswith("error"), (name, more)
        assert max(toon.count_tokens(page, tokenizer) for page in (first, more)) <= budget, name


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_tokens": 99}, "from 100 up"),
        ({"max_tokens": "500"}, "from 100 up"),
        ({"format": "dict"}, "unknown format"),
        ({"reader": "tiny"}, "unknown reader"),
        ({"reader": "small", "format": "toon"}, "auto"),
        ({"exclude": 5}, "exclude takes"),
        ({"tokenizer": 5}, "tokenizer must be"),
    ],
)
def test_a_wrong_option_is_refused_at_once(options, message):
    with pytest.raises(toon.ToonError, match=message):
        toon.Results(**options)


def sales(since: "Sale", /, most: int = 9, *, note: str = "") -> list[dict]:
    """List the sales."""
    return ROWS[:most]


async def later(since: "Sale", /, most: int = 9, *, note: str = "") -> list[dict]:
    """List the sales."""
    return ROWS[:most]


async def streamed(since: "Sale", /, most: int = 9, *, note: str = ""):
    """List the sales."""
    for row in ROWS[:most]:
        yield row


@pytest.mark.parametrize("function", [sales, later, streamed])
def test_a_wrapped_function_differs_only_in_what_it_returns(function):
    before = dict(function.__annotations__)
    tool = toon.Results().wrap(function)
    assert (tool.__name__, tool.__doc__) == (function.__name__, "List the sales.")
    assert inspect.signature(tool) == inspect.signature(function, eval_str=True).replace(
        return_annotation=typing.Any
    )
    assert typing.get_type_hints(tool) == typing.get_type_hints(function) | {"return": typing.Any}
    assert function.__annotations__ == before
    assert inspect.iscoroutinefunction(tool) is (function is not sales)
    page = tool(None, most=5) if function is sales else asyncio.run(tool(None, most=5))
    assert page == toon.render(ROWS[:5], "auto")


def test_whatever_can_be_called_can_be_wrapped():
    class Shop:
        async def __call__(self):
            return ROWS[:9]

    wrap, expected = toon.Results().wrap, toon.render(ROWS[:9], "auto")
    assert wrap(partial(sales, None))() == expected
    assert inspect.iscoroutinefunction(wrap(Shop()))
    assert asyncio.run(wrap(Shop())()) == expected
    assert asyncio.run(wrap(wraps(later)(lambda: later(None)))()) == expected


def test_a_tool_s_own_exception_is_left_to_the_framework():
    with pytest.raises(ZeroDivisionError):
        toon.Results().wrap(lambda: 1 / 0)()


def test_the_schema_describes_the_method():
    results = toon.Results()
    method, schema = results.toon_read, results.schema
    types = {str: "string", int: "integer", bool: "boolean"}
    parameters = inspect.signature(method).parameters.values()
    assert (schema["name"], schema["description"]) == (method.__name__, method.__doc__)
    assert schema["parameters"]["properties"] == {
        each.name: {"type": types[each.annotation]} for each in parameters
    }
    assert schema["parameters"]["required"] == ["result"]


@pytest.mark.parametrize(
    "arguments",
    [
        {"count_by": "state,url"},
        {"count_by": "url", "exclude": "u*l,title"},
        {"sort": "-url"},
        {"where": "id<9 and url~faults"},
        {"where": ["id<9", "url not in a,b"]},
    ],
)
def test_an_excluded_key_that_a_query_names_is_shown(arguments):
    results = toon.Results(300, format="toon", exclude="u*l,title")
    read = partial(results.toon_read, id_in(results.show(LINKED)), limit=1)
    [record] = toon.loads(read(**arguments))
    assert "url" in record
    assert "title" not in record
    assert [*toon.loads(read(where="state!=url"))[0]] == ["id", "state"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Counter({("a", "b"): 1}), {"('a', 'b')": 1}),
        ({1: "a", "1": "b", None: "c"}, {"1": "a", "1_2": "b", "null": "c"}),
        ({"\udce9": "caf\udce9"}, {r"\udce9": r"caf\udce9"}),
        ({PurePath("caf\udce9")}, [r"caf\udce9"]),
        (iter([1, "\udce9", 3]), [1, r"\udce9", 3]),
        ([b"caf\xc3\xa9", b"caf\xe9"], ["café", r"caf\xe9"]),
    ],
    ids=range(6),
)
def test_what_dumps_refuses_is_shown_with_nothing_lost(value, expected):
    assert json.loads(toon.Results(format="json").show(value)) == expected


@pytest.mark.parametrize("factory", [None, sqlite3.Row])
def test_a_repeated_column_name_is_numbered(factory):
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = factory
        rows = database.execute("select 1 id, 2 id, 3 id_2 union select 4, 5, 6")
        page = toon.Results().show(rows.fetchall() if factory else rows)
    assert page == "[2]{id,id_3,id_2}:\n  1,2,3\n  4,5,6"


@pytest.mark.parametrize("key", ["self", (1, 2)])
def test_a_part_that_cannot_be_written_says_so_in_its_place(key):
    value = {"n": 1}
    value[key] = value
    data = json.loads(toon.Results(format="json").show(value))
    assert data["n"] == 1
    assert data[str(key)].startswith("(not shown: ")
