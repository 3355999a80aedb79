"""toon_read as MCP frames it. What it answers is tested in tests/results."""

import json
from functools import partial

import pytest

import toon
from tests.cli.mcp.conftest import ROWS, Wire, line, text, texts, way_on
from tests.cli.mcp.test_results import LOG, tokens
from tests.prompt import oracle
from tests.prompt.truth import check_true_part
from tests.results.model import FAILURE, id_in, log, numbered


def pages(wire, first):
    yield first
    while ask := way_on(first):
        yield (first := wire.read(**ask))


def stored(wire, value):
    return id_in(texts(wire.call(text(value)))[-1])


@pytest.mark.parametrize("format", ["auto", "json-compact"])
def test_following_the_notes_gives_what_the_oracle_selects(format):
    read = json.loads if "json" in format else partial(toon.loads, unpack=True)
    wire, turned = Wire(300, format=format), 0
    for seed in oracle.seeds():
        rows, ask = oracle.case(seed)
        id = stored(wire, {"rows": rows, "padding": "word " * 400})
        every = [*pages(wire, wire.read(result=id, path="rows", **ask))]
        found = [read(texts(page)[0]) for page in every]
        found = [[row for row in page if not str(row).startswith("… ")] for page in found]
        assert len(found[0]) <= ask.pop("limit", len(rows)), seed
        seen, expected = [row for page in found for row in page], oracle.expected(rows, **ask)
        assert [row.get("id") for row in seen] == [row.get("id") for row in expected], seed
        for row, true in zip(seen, expected, strict=True):
            check_true_part(row, true, "json" in format)
        assert seen == expected or "json" in format, seed
        assert max(map(tokens, every)) <= 300, seed
        turned += len(every) - 1
    assert turned


def test_where_a_log_fails_takes_one_call_of_under_300_tokens():
    wire = Wire(2000)
    found = wire.read(result=stored(wire, log(at1700=FAILURE)), find="gave up")
    assert numbered(texts(found)[0]) == {1700: FAILURE}
    assert tokens(found) < 300


def test_a_raw_page_is_a_block_of_its_own():
    wire = Wire(2000)
    every = pages(wire, wire.read(result=stored(wire, LOG), raw=True))
    assert "".join(texts(page)[0] for page in every) == LOG


def test_a_mistake_is_a_tool_error_within_the_budget():
    wire = Wire(100)
    id = stored(wire, {f"a rather long name for key {n}": ROWS[:2] for n in range(99)})
    result = wire.read(result=id, path="rowz")
    assert result["isError"] is True
    assert "nothing at 'rowz'" in texts(result)[0]
    assert tokens(result) <= 100


def test_gemini_s_own_argument_is_ignored():
    wire = Wire(200)
    ask = way_on(wire.call(text(ROWS)))
    assert wire.read(**ask, wait_for_previous=True) == wire.read(**ask)


@pytest.mark.parametrize("value", [7, None, True, [], "12"])
def test_an_answer_is_never_json_that_is_no_object(value):
    wire = Wire(200)
    [answer] = texts(wire.read(result=stored(wire, {"rows": ROWS, "x": value}), path="x"))
    assert toon.loads(answer) == value
    with pytest.raises(ValueError):
        json.loads(answer)


def test_that_holds_for_an_answer_that_fills_the_budget():
    wire = Wire(300, tokenizer=len)
    id = stored(wire, {"rows": ROWS, "x": int("7" * 300)})
    [answer] = texts(wire.read(result=id, path="x"))
    assert "7" * 20 in answer
    assert len(answer) <= 300
    with pytest.raises(ValueError):
        json.loads(answer)


@pytest.mark.parametrize(
    ("meta", "expected"),
    [(None, None), ({"io.modelcontextprotocol/protocolVersion": "2026-07-28"}, "complete")],
)
def test_the_revision_without_a_handshake_gets_a_result_type(meta, expected):
    params = {"name": "toon_read", "_meta": meta}
    answer = json.loads(Wire(100).up(line(id="a", method="tools/call", params=params))[1])
    assert (answer["id"], answer["result"].get("resultType")) == ("a", expected)
