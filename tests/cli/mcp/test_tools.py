"""The list of tools, as the client gets it."""

import json
from decimal import Decimal

import pytest

import toon
from tests.cli.mcp.conftest import ROWS, Wire, line, text, texts, way_on

SCHEMA = {"type": "object"}


def tool(name):
    return {"name": name, "inputSchema": SCHEMA, "outputSchema": SCHEMA}


def names(tools):
    return [each["name"] for each in tools]


def test_a_list_loses_the_output_schemas_of_tools_that_are_not_kept(capsys):
    tools = Wire(keep=["read_*", "raed"]).tools([tool("read_file"), tool("search")])
    assert tools == [tool("read_file"), {"name": "search", "inputSchema": SCHEMA}]
    assert capsys.readouterr().err == (
        "toon: warning: --keep raed matches none of the server's tools\n"
    )


def test_the_rest_of_a_changed_list_keeps_its_values():
    wire = Wire()
    wire.ask("tools/list")
    schema = b'{"maximum": 1e999, "multipleOf": 0.12345678901234567890123, "title": "\\ud83d"}'
    result = b'{"tools":[{"name":"a","inputSchema":%b,"outputSchema":{}}],"ttlMs":5}' % schema
    answer = b'{"jsonrpc":"2.0","id":1,"result":%b}\n' % result
    sent, expected = wire.down(answer), answer.replace(b',"outputSchema":{}', b"")
    assert json.loads(sent, parse_float=Decimal) == json.loads(expected, parse_float=Decimal)


@pytest.mark.parametrize("key", ["ui", "ui/resourceUri", "openai/outputTemplate"])
def test_a_tool_with_a_widget_is_left_alone(key):
    wire, cart = Wire(100), tool("cart") | {"_meta": {key: "ui://shop/cart"}}
    assert wire.tools([cart, tool("other")])[0] == cart
    sent = {"content": [text({"a": ROWS})], "structuredContent": {"a": ROWS}}
    assert wire.call(name="cart", **sent) == sent
    assert "structuredContent" not in wire.call(name="other", **sent)


def test_a_tool_that_was_never_listed_keeps_its_structured_content():
    wire = Wire(200)
    result = wire.call(text({"a": ROWS}), name="cart", structuredContent={"a": ROWS})
    assert result["structuredContent"] == {"a": ROWS}
    assert "isError" not in wire.read(**way_on(result))
    assert wire.call(name="cart", structuredContent={"a": ROWS})["content"] == []


@pytest.mark.parametrize("cursor", ["next", ""])
def test_a_paged_list_gets_the_tool_on_its_first_page_only(cursor):
    wire = Wire(budget=100)
    for _ in range(2):
        assert names(wire.tools([tool("a")], nextCursor=cursor)) == ["a", "toon_read"]
        assert wire.tools([tool("b")], cursor) == [{"name": "b", "inputSchema": SCHEMA}]


def test_the_tool_is_cheap_and_is_added_only_where_something_can_be_left_out():
    assert Wire().tools([]) == []
    Wire().ask(name="toon_read")
    [added] = Wire(exclude=["url"]).tools([])
    assert toon.count_tokens(json.dumps(added, separators=(",", ":"))) < 270
    assert added["inputSchema"] == toon.Results().schema["parameters"]


def test_a_server_s_own_toon_read_stays_its_own():
    wire = Wire(budget=200)
    assert names(wire.tools([tool("toon_read")])) == ["toon_read", "toon_read_2"]
    result = wire.call(text(ROWS), name="toon_read")
    assert "call toon_read_2 with" in texts(result)[0]
    assert "isError" not in wire.read("toon_read_2", **way_on(result))


def test_a_toon_read_on_a_later_page_gets_another_name_and_can_still_be_called():
    wire = Wire(budget=200)
    assert names(wire.tools([], nextCursor="2")) == ["toon_read"]
    assert names(wire.tools([tool("toon_read")], "2")) == ["toon_read_2"]
    onward, _ = wire.up(line(id=1, method="tools/call", params={"name": "toon_read_2"}))
    assert json.loads(onward)["params"] == {"name": "toon_read"}


DEFINITIONS = {
    "a": {"items": {"$ref": "#/$defs/b"}},
    "b": {"anyOf": [{"$ref": "#/$defs/b"}], "$anchor": "bee"},
    "c": {"not": {"$ref": "#/$defs/a"}},
    "d/e f~": SCHEMA,
}


@pytest.mark.parametrize(
    ("use", "kept"),
    [
        (SCHEMA, []),
        ({"$ref": "#"}, []),
        ({"$ref": "#/$defs/b"}, ["b"]),
        ({"$ref": "#/$defs/a/items"}, ["a", "b"]),
        ({"$ref": "#/$defs/d~1e%20f~0"}, ["d/e f~"]),
        ({"discriminator": {"mapping": {"x": "#/$defs/c"}}}, ["a", "b", "c"]),
        ({"$ref": "#bee"}, [*DEFINITIONS]),
        ({"$dynamicRef": "#bee"}, [*DEFINITIONS]),
        ({"$ref": "other.json#/$defs/b"}, [*DEFINITIONS]),
    ],
)
@pytest.mark.parametrize("section", ["$defs", "definitions"])
def test_a_schema_loses_only_the_definitions_that_nothing_can_reach(use, kept, section):
    def schema(names):
        defined = {"$defs": {name: DEFINITIONS[name] for name in names}} if names else {}
        return json.loads(
            json.dumps(defined | {"properties": {"x": use}}).replace("$defs", section)
        )

    [listed] = Wire().tools([{"name": "a", "inputSchema": schema(DEFINITIONS)}])
    assert listed["inputSchema"] == schema(kept)
