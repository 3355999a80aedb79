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
            assert [tool.name for tool in tools if tool.output_schema] == ["greet"]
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


def test_the_filesystem_server_with_the_documented_flags(tmp_path):
    config = re.search(r"```json\n(.*?)```", (ROOT / "docs/mcp.md").read_text("utf-8"), re.S)[1]
    args = json.loads(config)["mcpServers"]["files"]["args"]
    original = json.dumps(ROWS * 5, indent=4) + "\n"
    folder = tmp_path / "files"
    folder.mkdir()
    names = [f"{n:02}.json" for n in range(20)]
    for name in names:
        (folder / name).write_text(original)

    async def session():
        server, path = [*node_server("filesystem"), folder], str(folder / names[0])
        async with connected(server, *args[1 : args.index("--")]) as client:
            for tool in ("read_file", "read_text_file"):
                assert texts(await call(client, tool, path=path)) == [original]
            assert original in texts(await call(client, "read_multiple_files", paths=[path]))[0]
            tree = data(await call(client, "directory_tree", path=str(folder)))
            assert tree == [{"name": name, "type": "file"} for name in names]
            listing = await call(client, "list_directory", path=str(folder))
            assert texts(listing) == ["\n".join(f"[FILE] {name}" for name in names)]
            assert "structuredContent" not in listing

    asyncio.run(session())


def test_the_memory_server(tmp_path):
    entities = [
        {"name": f"person {n}", "entityType": "person", "observations": [f"has {n} cats"]}
        for n in range(150)
    ]

    async def session():
        server, file = node_server("memory"), str(tmp_path / "memory.jsonl")
        async with connected(server, "--max-tokens", "500", MEMORY_FILE_PATH=file) as client:
            created = await call(client, "create_entities", entities=entities[:9])
            assert data(created) == {"entities": entities[:9]}
            await call(client, "create_entities", entities=entities[9:])
            id = way_on(await call(client, "read_graph"))["result"]
            last = await call(client, "toon_read", result=id, path="entities", offset=140)
            assert data(last) == entities[140:]

    asyncio.run(session())
