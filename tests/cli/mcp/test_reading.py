"""toon_read, called as a model calls it."""

import json

import pytest

import toon
from tests.cli.mcp.conftest import ROWS, Wire, line, text, texts, way_on
from tests.cli.mcp.test_results import LOG, tokens
from toon.cli._mcp import store

REPLY = {"total": 200, "rows": ROWS}


@pytest.fixture
def read():
    wire = Wire(200, format="toon")
    id = way_on(wire.call(text(REPLY)))["result"]
    return lambda **arguments: wire.read(**{"result": id} | arguments)


def pages(wire, first, **same):
    yield first
    while ask := way_on(first):
        yield (first := wire.read(**ask, **same))


def test_following_the_notes_gives_every_record_once():
    wire = Wire(150)
    first, *rest = pages(wire, wire.call(text(REPLY)))
    rows = toon.loads(texts(first)[0], unpack=True)["rows"]
    assert rows + [row for page in rest for row in toon.loads(texts(page)[0], unpack=True)] == ROWS
    assert max(map(tokens, rest)) <= 150


def test_a_note_says_to_repeat_the_selection():
    wire, same = Wire(150, format="toon"), {"where": "state=shut", "fields": "title"}
    first = wire.read(**way_on(wire.call(text(REPLY))) | {"offset": 0}, **same)
    assert texts(first)[0].endswith("for more records, repeat where and fields")
    rows = [row for page in pages(wire, first, **same) for row in toon.loads(texts(page)[0])]
    assert rows == [{"title": row["title"]} for row in ROWS[1::2]]


@pytest.mark.parametrize(
    "original",
    [LOG, json.dumps(ROWS, indent="\t") + "\n\n", "😀\ud83d#" * 400, '{"a": 1.10, "a": 2}' * 200],
    ids=range(4),
)
def test_raw_pages_join_to_the_original(original):
    wire = Wire(300)
    first = wire.read(result=way_on(wire.call(text(original)))["result"], raw=True)
    every = list(pages(wire, first))
    assert "".join(texts(page)[0] for page in every) == original
    assert all(240 <= tokens(page) <= 300 for page in every[:-1])


def test_plain_text_is_cut_at_a_line_and_read_by_characters():
    wire = Wire(300)
    first = wire.call(text(LOG), structuredContent={"content": LOG})
    assert texts(first)[0].endswith("\r\n")
    assert "structuredContent" not in first
    id = way_on(first)["result"]
    assert texts(wire.read(result=id, offset=5, limit=9))[0] == LOG[5:14]
    assert "plain text takes only offset and limit" in texts(wire.read(result=id, path="a"))[0]


@pytest.mark.parametrize(
    "arguments",
    [
        {"fields": "id, title", "where": "id>196", "offset": 1, "limit": 2},
        {"fields": ["id", "title"], "where": ["id>196", "id<900"], "offset": "1", "limit": 2.0},
        {"fields": '["id", "title"]', "where": '["id>197"]', "limit": " 2 "},
        {"exclude": "state", "offset": "198", "raw": "false", "outline": False},
        {
            "path": ["rows"],
            "exclude": ["st*"],
            "offset": 198,
            "fields": "",
            "where": [],
            "limit": 0,
        },
        {"exclude": "state,", "offset": 198, "fields": None, "limit": None},
    ],
)
def test_arguments_come_in_many_spellings(read, arguments):
    expected = [{"id": row["id"], "title": row["title"]} for row in ROWS[198:]]
    assert toon.loads(texts(read(**{"path": "rows"} | arguments))[0]) == expected


def test_a_limit_says_how_to_go_on_too(read):
    ask = way_on(read(path="rows", offset=3, limit=2))
    assert (ask["path"], ask["offset"]) == ("rows", "5")


def test_outline_gives_the_shape(read):
    assert texts(read(outline="True", offset=0)) == [toon.outline(REPLY, max_tokens=200)]
    assert "total" not in texts(read(outline=True, path="rows"))[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"fields": "titel"}, "did you mean title"),
        ({"path": "rowz"}, "rows"),
        ({"where": "open"}, "write one such as state=open"),
        ({"where": {"state": "open"}}, "where takes a string or a list of strings"),
        ({"path": 1.5}, "path takes a path such as"),
        ({"offset": -1}, "offset takes a whole number from 0 up, not '-1'"),
        ({"limit": True}, "limit takes a whole number"),
        ({"raw": "perhaps"}, "raw takes true or false"),
        ({"raw": True, "fields": "id"}, "raw takes only offset and limit; drop fields"),
        ({"raw": True, "offset": 10**9}, "past the end"),
        ({"outline": True, "limit": 3}, "outline takes only path"),
        ({"page": 2}, "there is no argument 'page'; use result, path"),
        ({"result": None}, "result is missing"),
        ({"result": 7}, "result '7' is unknown or has expired; call the tool that gave it again"),
    ],
)
def test_a_mistake_is_a_tool_error_with_a_cure(read, arguments, message):
    result = read(**arguments)
    assert result["isError"] is True
    assert message in texts(result)[0]


def test_the_store_forgets_what_is_longest_unread(monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 25_000)
    wire = Wire(100)
    a, b = [way_on(wire.call(text(letter * 10_000))) for letter in "ab"]
    assert texts(wire.read(**a))[0].startswith("aaa")
    c = way_on(wire.call(text("c" * 10_000)))
    assert ["isError" in wire.read(**ask) for ask in (a, b, c)] == [False, True, False]
    large = way_on(wire.call(text("d" * 30_000)))
    assert ["isError" in wire.read(**ask) for ask in (a, c, large)] == [True, True, False]


@pytest.mark.parametrize(
    ("meta", "expected"),
    [(None, None), ({"io.modelcontextprotocol/protocolVersion": "2026-07-28"}, "complete")],
)
def test_the_revision_without_a_handshake_gets_a_result_type(meta, expected):
    params = {"name": "toon_read", "_meta": meta}
    answer = json.loads(Wire(100).up(line(id="a", method="tools/call", params=params))[1])
    assert (answer["id"], answer["result"].get("resultType")) == ("a", expected)
