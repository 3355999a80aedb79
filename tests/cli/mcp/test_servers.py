"""The official client, through the relay, to a server on the official SDK and to real ones."""

import asyncio
import json
import re
import shutil
import sys
from contextlib import asynccontextmanager

import pytest

import toon
from tests.cli.mcp.conftest import HERE, PATIENCE, ROWS, texts, way_on
from tests.support import IMPORT_PATH, ROOT, package, require

SHOP = [sys.executable, HERE / "sdk_server.py"]
ORDERS = [{"id": n, "item": f"tea {n}"} for n in range(60)]
LEGACY = pytest.param("legacy", marks=pytest.mark.slow)
revisions = pytest.mark.parametrize("mode", [LEGACY, "2026-07-28"])


def node_server(name):
    script = ROOT / f"node_modules/@modelcontextprotocol/server-{name}/dist/index.js"
    require(shutil.which("node") and script.exists(), f"needs Node and {name}: run npm install")
    return [shutil.which("node"), script]


@asynccontextmanager
async def connected(server, *flags, mode="auto", **env):
    mcp = package("mcp")
    args = ["-m", "toon", "mcp", *flags, "--", *map(str, server)]
    env |= {"PYTHONPATH": IMPORT_PATH}
    parameters = mcp.StdioServerParameters(command=sys.executable, args=args, env=env)
    transport = mcp.stdio_client(parameters, sys.__stderr__)
    async with asyncio.timeout(PATIENCE), mcp.Client(transport, mode=mode) as client:
        yield client


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    return result.model_dump(by_alias=True, exclude_none=True)


def data(result):
    [written] = texts(result)
    assert "structuredContent" not in result
    return toon.loads(written, unpack=True)


@revisions
def test_each_kind_of_result_from_the_sdk(mode):
    async def session():
        async with connected(SHOP, "--max-tokens", "600", "--keep", "greet", mode=mode) as client:
            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools if tool.output_schema] == ["greet", "cart"]
            assert data(await call(client, "as_list", count=60)) == {"result": ORDERS}
            assert data(await call(client, "as_model", count=60)) == {"orders": ORDERS}
            assert data(await call(client, "as_string", count=60)) == {"orders": ORDERS}
            assert (await call(client, "greet"))["structuredContent"] == {"result": "Good morning"}
            assert (await call(client, "picture"))["content"][0]["type"] == "image"
            assert "the shop is shut" in texts(await call(client, "refuse"))[0]

            ask = way_on(await call(client, "as_list", count=900))
            more = await call(client, "toon_read", **ask)
            assert data(more)[0]["id"] == int(ask["offset"])
            mistake = await call(client, "toon_read", **ask, fields="itme")
            assert mistake["isError"]
            assert "did you mean item" in texts(mistake)[0]

    asyncio.run(session())


@pytest.mark.slow
@revisions
def test_calls_are_cancelled_overtaken_and_cut_off(mode):
    mcp = package("mcp")

    async def session():
        async with connected(SHOP, mode=mode) as client:
            await client.list_tools()
            slow = asyncio.create_task(call(client, "wait_for", name="never", count=1))
            await call(client, "happened", name="waiting")
            slow.cancel()
            assert texts(await call(client, "happened", name="cancelled")) == ["cancelled"]

            first = asyncio.create_task(call(client, "wait_for", name="a", count=10))
            second = asyncio.create_task(call(client, "wait_for", name="b", count=20))
            await call(client, "announce", name="b")
            assert data(await second) == {"orders": ORDERS[:20]}
            assert not first.done()
            await call(client, "announce", name="a")
            assert data(await first) == {"orders": ORDERS[:10]}

            with pytest.raises(mcp.MCPError, match="closed"):
                await call(client, "die")

    asyncio.run(session())


@pytest.mark.parametrize("is_documented", [False, True])
def test_a_file_is_read_edited_and_written_on_the_filesystem_server(tmp_path, is_documented):
    config = re.search(r"```json\n(.*?)```", (ROOT / "docs/mcp.md").read_text("utf-8"), re.S)[1]
    args = json.loads(config)["mcpServers"]["files"]["args"]
    flags = args[1 : args.index("--")] if is_documented else []
    original = json.dumps({"version": "1.0.0", "faults": ROWS[:30]}, indent=4) + "\n"
    (folder := tmp_path / "files").mkdir()
    names = [f"{n:02}.json" for n in range(20)]
    for name in names:
        (folder / name).write_text(original)

    async def session():
        server, path = [*node_server("filesystem"), folder], str(folder / names[0])
        async with connected(server, *flags) as client:
            await client.list_tools()
            assert original in texts(await call(client, "read_multiple_files", paths=[path]))[0]
            assert texts(await call(client, "read_file", path=path)) == [original]
            old = texts(await call(client, "read_text_file", path=path))[0].split("\n")[1]
            edit = {"oldText": old, "newText": old.replace("1.0.0", "2.0.0")}
            assert not (await call(client, "edit_file", path=path, edits=[edit]))["isError"]
            [edited] = texts(await call(client, "read_text_file", path=path))
            await call(client, "write_file", path=str(folder / names[1]), content=edited)

            tree = data(await call(client, "directory_tree", path=str(folder)))
            assert tree == [{"name": name, "type": "file"} for name in names]
            listing = await call(client, "list_directory", path=str(folder))
            assert texts(listing) == ["\n".join(f"[FILE] {name}" for name in names)]
            assert "structuredContent" not in listing

    asyncio.run(session())
    assert json.loads((folder / names[1]).read_text()) == {"version": "2.0.0", "faults": ROWS[:30]}


@revisions
def test_a_widget_s_tool_can_be_called_before_the_list_is_fetched(mode):
    async def session():
        async with connected(SHOP, "--max-tokens", "600", mode=mode) as client:
            assert (await call(client, "cart"))["structuredContent"] == {"orders": ORDERS[:9]}

    asyncio.run(session())


def test_the_memory_server(tmp_path):
    entities = [
        {"name": f"person {n}", "entityType": "person", "observations": [f"has {n} cats"]}
        for n in range(150)
    ]

    async def session():
        server, file = node_server("memory"), str(tmp_path / "memory.jsonl")
        async with connected(server, "--max-tokens", "500", MEMORY_FILE_PATH=file) as client:
            await client.list_tools()
            created = await call(client, "create_entities", entities=entities[:9])
            assert data(created) == {"entities": entities[:9]}
            await call(client, "create_entities", entities=entities[9:])
            id = way_on(await call(client, "read_graph"))["result"]
            last = await call(client, "toon_read", result=id, path="entities", offset=140)
            assert data(last) == entities[140:]

    asyncio.run(session())
