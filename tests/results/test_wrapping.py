"""What a wrapped tool hands back as it came. frameworks.py has the frameworks' own objects."""

import asyncio
import json
import sys
import typing
from dataclasses import field, make_dataclass

import pytest

import toon
from tests.results.model import ROWS, id_in, log, numbered
from tests.support import package, python
from toon._results import reads_a_file

IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "AAAA" * 9000}}


def through(value, budget=300):
    return toon.Results(budget).wrap(lambda: value)()


def text(words):
    return {"type": "text", "text": words}


def test_the_texts_among_blocks_share_the_budget_and_the_rest_stays():
    cached = {"cache_control": {"type": "ephemeral"}}
    short, image, first, second = through([text("See"), IMAGE, text(log()) | cached, log(999)], 400)
    assert (short, image) == (text("See"), IMAGE)
    assert first == text(first["text"]) | cached
    assert (max(numbered(first["text"])), max(numbered(second))) == (3000, 999)
    assert toon.count_tokens("\n".join(["See", first["text"], second])) <= 400
    assert through(IMAGE) is IMAGE


def test_too_many_texts_are_joined_in_the_first():
    page, image = through([*[text(json.dumps(row)) for row in ROWS], IMAGE])
    assert image is IMAGE
    assert "Fault 4" in page["text"]
    assert toon.count_tokens(page["text"]) <= 300


@pytest.mark.parametrize(
    "value",
    [
        [{"name": "a", "type": "file"}],
        {"type": "text", "text": "hi", "author": "Ada"},
        ("a", 1),
        [],
    ],
)
def test_records_that_only_look_like_blocks_are_data(value):
    assert through(value) == toon.Results().show(value)


def test_a_class_of_the_program_s_own_package_named_agents_is_data(monkeypatch):
    monkeypatch.delitem(sys.modules, "agents.run_context", raising=False)
    ticket = type("Ticket", (), {"__module__": "agents.tools", "__str__": lambda _: "a ticket"})
    assert "a ticket" in through(ticket())


def test_the_official_mcp_server_sends_each_kind_of_result_as_it_does_without_us():
    mcp, types = package("mcp"), package("mcp.types")
    image = package("mcp.server.mcpserver").Image(data=b"a picture", format="png")
    aside = types.TextContent(type="text", text=log(), annotations={"audience": ["user"]})
    long = types.TextContent(type="text", text=log())
    failed = types.CallToolResult(content=[aside, long], is_error=True, _meta={"key": "hidden"})

    async def sent(value, annotation, wrap):
        def tool():
            return value

        tool.__annotations__["return"] = annotation
        (server := package("mcp.server").MCPServer("shop")).add_tool(wrap(tool))
        async with mcp.Client(server) as client:
            return (await client.call_tool("tool")).model_dump()

    def both(value, annotation):
        return [asyncio.run(sent(value, annotation, w)) for w in (toon.Results().wrap, lambda f: f)]

    for value in (image, ["See", image], types.CallToolResult(content=[]), aside):
        ours, theirs = both(value, type(value))
        assert ours == theirs
    ours, theirs = both(failed, types.CallToolResult)
    assert ours["content"][1].pop("text") == toon.Results().show(theirs["content"][1].pop("text"))
    assert ours == theirs
    assert failed.content[1].text == log()
    asking = types.InputRequiredResult(request_state="x")
    assert through(asking) is asking


def test_a_ready_made_tool_is_refused_with_the_cure():
    with pytest.raises(TypeError, match="use for_langchain"):
        toon.Results().wrap(object())


def test_a_missing_framework_is_named():
    code = "import sys, toon; sys.modules['pydantic_ai'] = None; toon.Results().for_pydantic_ai()"
    assert b"run `pip install --upgrade pydantic-ai`" in python("-c", code).stderr


@pytest.mark.skipif(sys.version_info < (3, 14), reason="needs annotations that are read late")
def test_an_annotation_may_name_what_is_defined_later():
    source = "@wrap\ndef tool(kinds: list[Kind]) -> Kind: ...\nclass Kind: ..."
    exec(source, names := {"wrap": toon.Results().wrap})
    assert typing.get_type_hints(names["tool"])["kinds"] == list.__class_getitem__(names["Kind"])


def test_a_long_file_is_paged_as_lines_and_other_json_as_records():
    results, file = toon.Results(300), json.dumps(ROWS, indent=2)
    page = results.wrap(lambda path: file)("faults")
    assert numbered(page)[3] == '    "id": 0,'
    assert toon.loads(results.toon_read(id_in(page), where="id=7")) == [ROWS[7]]
    assert not numbered(results.wrap(lambda state: file)("open"))
    assert not numbered(results.wrap(lambda path: ROWS)("faults"))
    assert numbered(results.toon_read(id_in(page), offset=2))[3] == '    "id": 0,'


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("read_text_file", {}, True),
        ("getFileContents", None, True),
        ("Read", {"target": "a"}, True),
        ("fetch", {"file_path": "Pipfile"}, True),
        ("fetch", {"what": [{"where": "/etc/app/config"}]}, True),
        ("search", {"query": "package.json"}, True),
        ("shell", {"command": "cd web && cat config"}, True),
        ("shell", {"command": ["cat", "config"]}, True),
        ("shell", {"command": "jq . .eslintrc"}, True),
        ("shell", {"command": "kubectl get pods -o json"}, False),
        ("read_graph", {}, False),
        ("directory_tree", {"path": "/src"}, False),
        ("list_files", {}, False),
        ("query", {"sql": "select t.id, t.src from t where type = 'cat'"}, False),
        ("查询", {}, False),
    ],
)
def test_which_calls_look_like_reading_a_file(tool, arguments, expected):
    assert reads_a_file(tool, arguments) is expected


def test_many_links_to_media_are_records():
    found = [{"type": "video", "url": f"https://example.com/{n}"} for n in range(2000)]
    assert through(found[:3]) == found[:3]
    assert through(found) == toon.Results(300).show(found)


def test_data_beside_a_framework_s_object_is_budgeted_and_hides_its_secrets():
    image = type("BinaryContent", (), {"__module__": "pydantic_ai.messages"})()
    account = make_dataclass("Account", ["user", ("key", str, field(repr=False))])("ada", "secret")
    assert through({"shot": image, "by": account}) == {"shot": image, "by": {"user": "ada"}}
    result = through({"data": image, "log": log()})
    assert result["data"] is image
    assert 3000 in numbered(result["data_2"])
