"""toon_read on data, called as a model calls it."""

import json
from functools import partial

import pytest

import toon
from tests.results.model import ROWS, id_in, log, next_call, pages
from tests.support import payloads

REPLY = {"total": 200, "rows": ROWS}


@pytest.fixture
def results():
    return toon.Results(200, format="toon")


@pytest.fixture
def read(results):
    return partial(results.toon_read, result=id_in(results.show(REPLY)))


def test_following_the_notes_gives_every_record_once():
    results = toon.Results(200)
    first, *rest = [toon.loads(page, unpack=True) for page in pages(results, results.show(REPLY))]
    assert first["rows"] + [row for page in rest for row in page] == ROWS


def test_a_note_repeats_the_whole_selection(results, read):
    asked = {"where": "state = shut", "find": "fault 1", "sort": "-id", "fields": "title"}
    every = pages(results, read(path="rows", **asked))
    assert [row for page in every for row in toon.loads(page)] == [
        {"title": row["title"]} for row in ROWS[::-2] if "Fault 1" in row["title"]
    ]


def test_a_limit_says_how_to_go_on_too(read):
    ask = next_call(read(path="rows", offset=3, limit=2))
    assert (ask["path"], ask["offset"], ask["limit"]) == ("rows", "5", "2")


def test_the_commonest_rules_take_one_short_call():
    results = toon.Results()
    page = results.toon_read(id_in(results.show(payloads()["ruff_check"])), count_by="code")
    assert toon.loads(page, unpack=True)[0] == {"code": "F405", "count": 192}
    assert toon.count_tokens(page) < 300


@pytest.mark.parametrize(
    "arguments",
    [
        {"fields": "id, title", "where": "id>196", "offset": 1, "limit": 2},
        {"fields": ["id", "title"], "where": ["id>196", "id<900"], "offset": "1", "limit": 2.0},
        {"fields": '["id", "title"]', "where": '["id>197"]', "limit": " 2 "},
        {"exclude": "state", "offset": "198", "raw": "false", "outline": False},
        {"path": ["rows"], "exclude": ["st*"], "offset": -2, "fields": "", "where": [], "limit": 0},
        {"exclude": "state,", "offset": 198, "fields": None, "limit": None, "find": " "},
    ],
)
def test_arguments_come_in_many_spellings(read, arguments):
    expected = [{"id": row["id"], "title": row["title"]} for row in ROWS[198:]]
    assert toon.loads(read(**{"path": "rows"} | arguments)) == expected


def test_an_id_alone_gives_the_first_page_again(results):
    first = results.show(REPLY)
    assert results.toon_read(f" result={id_in(first)}") == first


def test_outline_gives_the_shape(read):
    assert read(outline="True", offset=0) == toon.outline(REPLY, max_tokens=200)
    assert read(outline=True, path="rows", where="id<9") == toon.outline(
        REPLY, path="rows", where="id<9", max_tokens=200
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"fields": "titel"}, "did you mean title"),
        ({"sort": "-titel"}, "did you mean title"),
        ({"count_by": "stat"}, "did you mean state"),
        ({"path": "rowz"}, "total, rows"),
        ({"path": "z" * 9000}, "total, rows"),
        ({"where": "open"}, "state=open"),
        ({"where": {"state": "open"}}, "where takes a string or a list of strings"),
        ({"find": ["a"]}, "find takes a text"),
        ({"path": 1.5}, "path takes a path such as"),
        ({"limit": -1}, "limit takes a whole number from 0 up, not '-1'"),
        ({"offset": True}, "offset takes a whole number"),
        ({"raw": "perhaps"}, "raw takes true or false"),
        ({"raw": True, "fields": "id"}, "drop fields"),
        ({"raw": True, "path": "rows"}, "raw takes a path only to a string"),
        ({"raw": True, "offset": 10**9}, "past the end"),
        ({"outline": True, "limit": 3}, "drop limit"),
        ({"page": 2}, "there is no argument 'page'; use result, path"),
        ({"self": 2}, "there is no argument 'self'"),
        ({"result": None}, "result is missing"),
        ({"result": 7}, "result '7' is unknown or has expired; call the tool that gave it again"),
    ],
    ids=lambda each: str(each)[:30],
)
def test_a_mistake_is_a_text_with_a_cure(read, arguments, message):
    answer = read(**arguments)
    assert answer.startswith("error: ")
    assert message in answer
    assert toon.count_tokens(answer) <= 200


def test_a_call_without_arguments_is_a_mistake_too(results):
    assert "result is missing" in results.toon_read()


@pytest.mark.parametrize(
    "value",
    [
        log(),
        "x" * 100_000,
        " " * 100_000,
        "😀" * 9000 + "\n" + "漢" * 9000,
        "[" * 5000 + "]" * 5000,
        {"k" * 9000: 1},
        {"k" * 200: ROWS},
        {"a": "word " * 9000},
        {name: log(100) for name in "abcdefgh"},
        [log(50)] * 9,
        [{"id": n, "log": log(30)} for n in range(30)],
        {f"a long name for key {n}": n for n in range(900)},
        "Mind this. " * 150 + json.dumps(ROWS) + " And that." * 20,
    ],
    ids=range(13),
)
@pytest.mark.parametrize("budget", [100, 300])
@pytest.mark.parametrize("format", ["auto", "json"])
def test_every_page_of_any_result_fits(value, budget, format):
    results = toon.Results(budget, format=format)
    first = results.show(value)
    read = partial(results.toon_read, id_in(first))
    more = results.toon_read(**next_call(first) or {"result": id_in(first)})
    assert not more.startswith("error")
    others = [read(find="o"), read(find="y" * 900), read(path="?"), read(outline=True)]
    assert max(map(toon.count_tokens, [first, more, *others])) <= budget
