"""What becomes of a tool's result."""

import json
from decimal import Decimal
from functools import partial

import pytest

import toon
from tests.cli.mcp.conftest import ROWS, Wire, line, text, texts, way_on
from tests.results.model import LINKED, id_in, numbered
from tests.support import payloads
from toon._formats import FORMATS
from toon._results import Pager

IMAGE = {"type": "image", "data": "AAAA", "mimeType": "image/png"}
NULLS = {"annotations": None, "_meta": None}
LINK = {"type": "resource_link", "uri": "file:///b", "name": "b"}
LOG = "".join(f'{n}: "é😀" said\tthe log\r\n' for n in range(900))


def resource(content, uri="file:///a"):
    return {"type": "resource", "resource": {"uri": uri, "text": content}}


def auto(value):
    return text(toon.render(value, "auto"))


def tokens(result):
    """Clients show the blocks apart, or join them."""
    every = texts(result) + [b["resource"]["text"] for b in result["content"] if "resource" in b]
    every += [json.dumps(block) for block in result["content"] if block["type"] == LINK["type"]]
    return max(sum(map(toon.count_tokens, every)), toon.count_tokens("\n".join(every)))


@pytest.mark.parametrize(
    ("blocks", "structured", "expected"),
    [
        ([text(ROWS)], None, [auto(ROWS)]),
        ([text({"a": ROWS})], {"a": ROWS}, [auto({"a": ROWS})]),
        ([text(ROWS)], ROWS, [auto(ROWS)]),
        ([text(ROWS)], {"entities": ROWS}, [auto({"entities": ROWS})]),
        ([text(ROWS)], {"content": text(ROWS)["text"]}, [auto(ROWS)]),
        (list(map(text, ROWS)), {"result": ROWS}, [auto({"result": ROWS})]),
        ([], {"a": ROWS}, [auto({"a": ROWS})]),
        ([text("Found some")], {"a": ROWS}, [text("Found some"), auto({"a": ROWS})]),
        ([text(ROWS[:9])], {"a": ROWS}, [auto(ROWS[:9]), auto({"a": ROWS})]),
        ([text(ROWS)], {"n": 1}, [auto(ROWS), auto({"n": 1})]),
        ([text("Hello")], {"content": "Hello"}, [text("Hello")]),
        ([text("Half \ud83d")], {"content": "Half \ud83d"}, [text("Half \ud83d")]),
        ([text("42")], {"unread_count": 42}, [text("unread_count: 42")]),
        ([text({"a": 1, "b": 2})], {"b": 2.0, "a": 1}, [text("a: 1\nb: 2")]),
        ([text({"a": True})], {"a": 1}, [text("a: true"), text("a: 1")]),
        ([text("1")], {"done": True}, [text("1\n# end"), text("done: true")]),
        ([text("[1,2]")], {"result": "[1,2]"}, [text("[1,2]\n# end")]),
        ([IMAGE], {"content": [IMAGE]}, [IMAGE]),
        ([IMAGE], IMAGE | NULLS, [IMAGE]),
        ([IMAGE], {"result": IMAGE | NULLS}, [IMAGE]),
        ([text("See"), IMAGE], {"result": ["See", IMAGE | NULLS]}, [text("See"), IMAGE]),
        ([text(ROWS), IMAGE], {"result": [text(ROWS) | NULLS, IMAGE | NULLS]}, [auto(ROWS), IMAGE]),
        ([text("See"), IMAGE, text(ROWS), IMAGE], None, [text("See"), IMAGE, auto(ROWS), IMAGE]),
    ],
)
def test_the_data_is_sent_once_and_cheaply(blocks, structured, expected):
    more = {} if structured is None else {"structuredContent": structured}
    assert Wire().call(*blocks, **more) == {"content": expected}


def test_the_other_members_of_a_result_and_a_block_stay():
    rest = {"isError": False, "resultType": "complete", "_meta": {"a": 1}, "new": [None]}
    marks = {"annotations": {"priority": 0.5}}
    assert Wire().call(text(ROWS) | marks, **rest) == {"content": [auto(ROWS) | marks], **rest}


@pytest.mark.parametrize(
    "result",
    [
        {"content": [text(ROWS[:1])], "structuredContent": {"a": 1}, "isError": True},
        {"content": [IMAGE, resource(json.dumps(ROWS[:1], indent=2)), LINK]},
        {"content": [resource(LOG, "ui://shop/cart")]},
        {"content": [text(ROWS) | {"annotations": {"audience": ["user"]}}]},
        {"content": [text(ROWS)], "structuredContent": {"a": ROWS}, "_meta": {"ui": {}}},
        {"content": [text("Not JSON")]},
        {"content": [text("[1, 2] and more")]},
        {"content": [text(' "a string" ')]},
        {"content": [text("[1,2]")]},
        {"content": [text("Done")], "structuredContent": {}},
        {"content": [text('{\n  "a": 1,\n  "a": 2\n}')]},
        {"content": [text('{\n  "a": NaN\n}')]},
        {"content": [text('{\n  "a": 1e999\n}')]},
        {"content": [text('{\n  "a": "\\ud83d"\n}')]},
        {"content": []},
        {"content": "malformed"},
        {"content": [None, text(ROWS)]},
        {"resultType": "input_required", "requestState": "x", "content": [text(ROWS)]},
        {"task": {"taskId": "a"}},
        None,
    ],
)
@pytest.mark.parametrize("budget", [None, 100])
def test_what_is_left_alone_keeps_its_bytes(result, budget):
    wire = Wire(budget)
    wire.ask()
    assert wire.down(answer := line(id=1, result=result)) == answer


def test_a_kept_tool_is_beyond_the_budget_and_exclude():
    result = Wire(100, ["id"], ["read_*"]).call(text(ROWS), name="read_it", structuredContent=ROWS)
    assert result == {"content": [text(ROWS)], "structuredContent": ROWS}


def test_if_converting_fails_the_original_goes_through(monkeypatch, capsys):
    monkeypatch.setattr(Pager, "first_page", lambda *_, **__: 1 / 0)
    result = Wire(100).call(text(ROWS), structuredContent=ROWS)
    assert result == {"content": [text(ROWS)], "structuredContent": ROWS}
    assert "tool is passed on as it is: ZeroDivisionError" in capsys.readouterr().err


@pytest.mark.parametrize("is_structured", [False, True])
def test_numbers_keep_every_digit(is_structured):
    rows = [f'{{"id": {10**30 + n}, "sum": {n}.12345678901234567890123}}' for n in range(9)]
    source = f'{{"rows": [{", ".join(rows)}]}}'
    wire = Wire()
    wire.ask()
    result = (
        {"content": [], "structuredContent": "?"} if is_structured else {"content": [text(source)]}
    )
    answer = wire.down(line(id=1, result=result).replace(b'"?"', source.encode()))
    [written] = texts(json.loads(answer)["result"])
    assert written.startswith("rows[9]")
    assert toon.loads(written, parse_float=Decimal) == json.loads(source, parse_float=Decimal)


def test_recorded_replies_lose_nothing_and_get_cheaper():
    for name, value in payloads().items():
        [written] = texts(Wire().call(text(value)))
        is_json = written.startswith(('{"', "[{"))
        assert (json.loads(written) if is_json else toon.loads(written, unpack=True)) == value, name
        assert written == toon.render(value, "auto")


def test_a_long_error_is_shortened_and_stays_an_error():
    result = Wire(300).call(text(LOG + "OSError: no space"), isError=True)
    assert result["isError"] is True
    assert numbered(texts(result)[0])[901] == "OSError: no space"
    assert tokens(result) <= 300


def test_a_long_resource_is_shortened_in_its_place():
    wire = Wire(300)
    result = wire.call(text("Read it"), resource(LOG))
    first, second = result["content"]
    assert (first, second["resource"]["uri"]) == (text("Read it"), "file:///a")
    assert tokens(result) <= 300
    last = wire.read(result=id_in(second["resource"]["text"]), offset=-1)
    assert [*numbered(texts(last)[0])] == [900]


@pytest.mark.parametrize("make", [partial(resource, "Some words"), lambda uri: LINK | {"uri": uri}])
def test_many_resources_or_links_share_the_budget_and_keep_their_addresses(make):
    wire = Wire(300)
    result = wire.call(*[make(f"file:///{n}.txt") for n in range(300)])
    assert tokens(result) <= 300
    found = wire.read(result=id_in(texts(result)[0]), find="/217.txt")
    assert "file:///217.txt" in texts(found)[0]


def test_many_blocks_of_data_beside_many_links_are_still_paged_as_records():
    data, links = texts(Wire(600).call(*map(text, ROWS), *[LINK] * 99))
    assert toon.loads(data, unpack=True)[:2] == ROWS[:2]
    assert LINK["uri"] in links


def test_notes_on_excluded_keys_count_toward_the_budget():
    blocks = [text({"id": n, "url": 1}) for n in range(9)]
    assert tokens({"content": blocks}) <= 200
    assert tokens(Wire(200, exclude=["url"]).call(*blocks)) <= 200


def test_markdown_and_structured_content_each_get_a_page():
    result = Wire(400).call(text(f"## Log\n{LOG}"), structuredContent={"rows": ROWS})
    markdown, data = texts(result)
    assert numbered(markdown)[1] == "## Log"
    assert toon.loads(data, unpack=True)["rows"][:2] == ROWS[:2]
    assert tokens(result) <= 400


def test_a_block_for_the_user_alone_takes_none_of_the_budget():
    aside = text(LOG) | {"annotations": {"audience": ["user"]}}
    both = {"annotations": {"audience": ["user", "assistant"]}}
    result = Wire(300).call(aside, text(ROWS[:9]) | both)
    assert result["content"] == [aside, auto(ROWS[:9]) | both]


@pytest.mark.parametrize(
    "structured", [{"pin": "4711"}, {"result": '{"pin": "4711"}'}, {"a": {"pin": "4711"}, "n": 1}]
)
def test_structured_content_does_not_bring_the_model_what_is_for_the_user_alone(structured):
    aside = text('{"pin": "4711"}') | {"annotations": {"audience": ["user"]}}
    result = Wire().call(aside, text(ROWS), structuredContent=structured)
    assert result == {"content": [aside, auto(ROWS)], "structuredContent": structured}


@pytest.mark.parametrize("value", [{"rows": ROWS[:3]}, ROWS[:3]])
@pytest.mark.parametrize("options", [{}, {"budget": 300, "exclude": ["id"]}])
def test_a_file_that_fits_arrives_as_it_was_sent(value, options):
    sent = {"content": [text(value)], "structuredContent": {"content": text(value)["text"]}}
    assert Wire(**options).call(arguments={"path": "a"}, **sent) == sent


def test_a_long_file_is_paged_as_lines_and_can_be_asked_about_as_data(tmp_path):
    file, wire = text(ROWS), Wire(300, folder=tmp_path)
    first = wire.call(file, arguments={"path": "a.json"}, structuredContent={"result": ROWS})
    wire, seen = Wire(300, folder=tmp_path), numbered(texts(page := first)[0])
    while ask := way_on(page):
        seen |= numbered(texts(page := wire.read(**ask))[0])
    assert seen == dict(enumerate(file["text"].split("\n"), 1))
    assert "holds data" in texts(first)[0]
    assert toon.loads(texts(wire.read(result=id_in(texts(first)[0]), where="id=7"))[0]) == [ROWS[7]]


def test_a_table_in_a_text_is_paged_as_records():
    wire = Wire(300)
    first = wire.call(text("id,state\n" + "".join(f"{n:03},open\n" for n in range(999))))
    found = wire.read(result=id_in(texts(first)[0]), find="007")
    assert toon.loads(texts(found)[0]) == [{"id": "007", "state": "open"}]


def test_a_small_reader_gets_its_own_text():
    expected = [toon.render(LINKED, "auto", reader="small")]
    assert texts(Wire(reader="small").call(text(LINKED))) == expected
    assert texts(Wire().call(text(LINKED))) != expected


@pytest.mark.parametrize(
    "blocks",
    [
        [LOG],
        ["x" * 100_000],
        [" " * 100_000],
        [{"k" * 9000: 1}],
        [{"a": LOG}],
        ["[" * 5000 + "]" * 5000],
        ["Found some", ROWS],
        [ROWS, ROWS, LOG],
        ROWS,
        LOG.splitlines(),
    ],
    ids=range(10),
)
@pytest.mark.parametrize("budget", [100, 400])
def test_any_result_fits_the_budget_and_says_how_to_go_on(blocks, budget):
    wire = Wire(budget)
    result = wire.call(IMAGE, *map(text, blocks))
    assert result["content"][0] == IMAGE
    assert tokens(result) <= budget
    more = wire.read(**way_on(result) or {"result": id_in(texts(result)[-1])})
    assert "isError" not in more
    assert tokens(more) <= budget


def test_a_short_text_stays_beside_a_long_one():
    assert texts(Wire(400).call(text("Found some"), text(ROWS)))[0] == "Found some"


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_tells_of_a_cut(format):
    result = Wire(200, format=format).call(text({"rows": ROWS}))
    data = texts(result)[0]
    rows = (json.loads(data) if "json" in format else toon.loads(data, unpack=True))["rows"]
    shown = int(way_on(result)["offset"])
    assert rows == ROWS[:shown] + [f"… {len(ROWS) - shown} more"] * ("json" in format)
    assert tokens(result) <= 200


def test_exclude_says_when_it_drops_something_and_the_keys_can_be_read():
    wire = Wire(exclude=["ti*"], format="toon")
    assert "result=" not in texts(wire.call(text([{"id": 1}, {"id": 2}])))[0]
    [written] = texts(wire.call(text(ROWS)))
    assert toon.loads(written) == [{"id": row["id"], "state": row["state"]} for row in ROWS]
    id = written.rpartition("result=")[2].split()[0]
    assert "Fault" not in texts(wire.read(result=id, exclude="state"))[0]
    assert texts(wire.read(result=id, fields="title", offset=199))[0].endswith("Fault 39601")
    assert texts(wire.read(result=id, raw=True)) == [text(ROWS)["text"]]


def test_the_message_of_a_failed_call_is_held_to_the_budget():
    wire = Wire(200, keep=["kept"])
    error = {"code": -32603, "message": LOG + "OSError: no space", "data": [1]}
    wire.ask()
    sent = json.loads(wire.down(long := line(id=1, error=error)))["error"]
    assert sent == error | {"message": (page := sent["message"])}
    assert toon.count_tokens(page) <= 200
    assert numbered(page)[901] == "OSError: no space"
    assert 451 in numbered(texts(wire.read(result=id_in(page), offset=450))[0])
    wire.ask(name="kept")
    assert wire.down(long) == long
    wire.ask()
    assert wire.down(short := line(id=1, error=error | {"message": '{ "a":  1 }'})) == short
