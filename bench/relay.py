"""The tokens that toon mcp saves and the delay that it adds, on the filesystem and memory servers.

python -m bench.relay PAYLOADS [--large]
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import toon
from bench.common import load_documents, print_table
from bench.context import agent_context

_ROOT = Path(__file__).resolve().parent.parent
_MODULES = (_ROOT / "node_modules").resolve()
_BUDGET = 2000
_RELAY = [sys.executable, "-m", "toon", "mcp"]
_WAYS = [[], [*_RELAY, "--"], [*_RELAY, "--max-tokens", str(_BUDGET), "--"]]
# A server whose one tool gives the text of a file, as another would give the reply of an API.
_REPLIES = """
import json, pathlib, sys
for request in filter(lambda message: "id" in message, map(json.loads, sys.stdin)):
    result = {"content": [{"type": "text", "text": pathlib.Path(sys.argv[1]).read_text("utf-8")}]}
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


class Client:
    """It does so little that the time is the server's and the relay's."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self.up, self.down = process.stdin, process.stdout
        start = time.perf_counter()
        about = {"name": "bench", "version": "1"}
        self.ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=about)
        self.startup = time.perf_counter() - start
        self.up.write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')

    def ask(self, method: str, **params: Any) -> Any:
        request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        start = time.perf_counter()
        self.up.write(request.encode() + b"\n")
        self.up.flush()
        answer = self.down.readline()
        self.seconds = time.perf_counter() - start
        return json.loads(answer)["result"]

    def call(self, tool: str, **arguments: Any) -> str:
        result = self.ask("tools/call", name=tool, arguments=arguments)
        if result.get("isError"):
            raise SystemExit(f"{tool}: {result}")
        return "\n".join(block["text"] for block in result["content"])


def _node_server(name: str, *args: Path) -> list[str]:
    script = _MODULES / f"@modelcontextprotocol/server-{name}/dist/index.js"
    if not script.exists():
        raise SystemExit(f"the {name} server is missing: run npm install")
    return ["node", str(script), *map(str, args)]


@contextmanager
def _clients(server: list[str], folder: Path) -> Iterator[list[Client]]:
    """Connect directly, through the relay, and through the relay with a budget."""
    env = os.environ | {"MEMORY_FILE_PATH": str(folder / "memory.jsonl")}
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with ExitStack() as stack:
        commands = [[*way, *server] for way in _WAYS]
        processes = (subprocess.Popen(each, cwd=_ROOT, env=env, **pipes) for each in commands)
        yield [Client(stack.enter_context(process)) for process in processes]


def _tokens(text: str) -> int:
    return toon.count_tokens(text, "cl100k_base")


def _compact(value: Any) -> str:
    return toon.render(value, "json-compact")


def _measure(clients: list[Client], tool: str, rounds: int = 15, **arguments: Any) -> list[Any]:
    """Return the tokens direct, as compact JSON, relayed and with a budget; then milliseconds."""
    best = [float("inf")] * len(clients)
    for _ in range(rounds):
        texts = [client.call(tool, **arguments) for client in clients]
        best = [min(old, client.seconds * 1000) for old, client in zip(best, clients, strict=True)]
    direct, *relayed = map(_tokens, texts)
    compact = (
        _tokens(_compact(json.loads(texts[0]))) if re.match(r"{|\[\s*[{\]]", texts[0]) else None
    )
    return [direct, compact, *relayed, best[0], best[1] - best[0], best[2] - best[0]]


def _tool_lists(name: str, clients: list[Client]) -> list[Any]:
    """Count what a client hands a model of each tool."""
    keys = ("name", "description", "inputSchema")
    lists = [client.ask("tools/list")["tools"] for client in clients]
    direct, *relayed = [_tokens(_compact([[t[key] for key in keys] for t in ts])) for ts in lists]
    return [f"{name}: tool list", direct, None, *relayed, None, None, None]


def _every_page(client: Client, tool: str) -> tuple[int, int]:
    """Return the calls and the tokens that it takes to follow the notes to the end."""
    pages = [client.call(tool)]
    while found := re.search(r"# more: call toon_read with (.*)", pages[-1]):
        pages.append(client.call("toon_read", **dict(re.findall(r"(\w+)=(\S+)", found[1]))))
    return len(pages), sum(map(_tokens, pages))


def _filesystem(folder: Path) -> Iterator[list[Any]]:
    tree = _MODULES / "@toon-format/spec"
    with _clients(_node_server("filesystem", tree), folder) as clients:
        yield _tool_lists("filesystem", clients)
        yield ["directory_tree", *_measure(clients, "directory_tree", path=str(tree))]
        yield ["list_directory", *_measure(clients, "list_directory", path=str(tree))]
        yield ["read a Markdown file", *_measure(clients, "read_text_file", path=f"{tree}/SPEC.md")]


def _replies(folder: Path, payloads: Path) -> Iterator[list[Any]]:
    file, rows = folder / "reply", []
    file.touch()
    with _clients([sys.executable, "-c", _REPLIES, str(file)], folder) as clients:
        documents = load_documents([payloads])
        for value in documents.values():
            file.write_text(_compact(value), "utf-8")
            rows.append(_measure(clients, "ask", 5))
        names = sorted(zip(documents, rows, strict=True), key=lambda each: each[1][2] / each[1][0])
        for label, (name, row) in [("best", names[0]), ("worst", names[-1])]:
            yield [f"{name} ({label})", *row]
        means = [sum(column) / len(rows) for column in zip(*rows, strict=True)]
        yield [f"replies, mean of {len(rows)}", *map(round, means[:4]), *means[4:]]


def _memory(folder: Path) -> Iterator[list[Any]]:
    """The graph is model-written: tasks, with a few observations each."""
    rng, context = Random(1), agent_context(specs=200, seals=600)
    entities = [
        {
            "name": spec["id"],
            "entityType": rng.choice(["task", "bug", "idea"]),
            "observations": [s["summary"] for s in context["seals"] if s["spec"] == spec["id"]],
        }
        for spec in context["specs"]
    ]
    relations = [
        {"from": each["name"], "to": rng.choice(entities)["name"], "relationType": "depends_on"}
        for each in entities
    ]
    with _clients(_node_server("memory"), folder) as clients:
        clients[0].call("create_entities", entities=entities)
        clients[0].call("create_relations", relations=relations)
        yield _tool_lists("memory", clients)
        yield ["read_graph", *_measure(clients, "read_graph")]
        yield ["search_nodes", *_measure(clients, "search_nodes", query="token refresh")]
        yield ["open_nodes, one", *_measure(clients, "open_nodes", names=[entities[0]["name"]])]
        calls, tokens = _every_page(clients[2], "read_graph")
        whole = _tokens(clients[1].call("read_graph"))
        print(f"Paging through the graph: {calls} calls, {tokens:,} tokens; at once, {whole:,}")


def _large_results(payloads: Path) -> Iterator[tuple[str, str, Any]]:
    """Yield a name, a text and structured content."""
    context = agent_context(files=430_000)
    text = _compact(context)
    yield "430,000 small records", text, None
    yield "the same text, also in structuredContent", text, {"content": text}
    yield "the same data, also as structuredContent", text, context
    issues = load_documents([payloads])["github_issues"]
    yield "10,000 GitHub issues", _compact(issues * 334), None
    lines = (
        f"{n:09} worker {n % 7} stored /data/{n * 7919:x}.bin in {n % 90} ms\n"
        for n in range(900_000)
    )
    yield "a log of 900,000 lines", "".join(lines), None


def _large(folder: Path, payloads: Path) -> Iterator[list[Any]]:
    """The relay's whole life is timed, in front of a server that only prints a file."""
    file = folder / "answer"
    tools = _compact({"jsonrpc": "2.0", "id": 0, "result": {"tools": [{"name": "a"}]}})
    server = ["sh", "-c", 'read list; echo "$1"; read call; cat "$0"', str(file), tools]
    request = b'{"jsonrpc":"2.0","id":0,"method":"tools/list"}\n'
    request += b'{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a"}}\n'
    for name, text, structured in _large_results(payloads):
        result = {"content": [{"type": "text", "text": text}], "structuredContent": structured}
        file.write_text(message := _compact({"jsonrpc": "2.0", "id": 1, "result": result}), "utf-8")
        start = time.process_time()
        json.dumps(json.loads(message))
        row: list[Any] = [name, len(message) // 10**6, time.process_time() - start]
        for way in _WAYS[1:]:
            start = sum(os.times()[2:4])
            subprocess.run([*way, *server], input=request, stdout=subprocess.PIPE, check=True)
            row.append(sum(os.times()[2:4]) - start)
        yield row


def _startup(folder: Path) -> None:
    times = []
    for _ in range(5):
        with _clients(_node_server("memory"), folder) as clients:
            times.append([client.startup * 1000 for client in clients])
    direct, relayed, _ = map(median, zip(*times, strict=True))
    print(f"Start, median of 5: {direct:.0f} ms direct, {relayed:.0f} ms relayed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("payloads", type=Path, help="a folder of JSON files")
    parser.add_argument("--large", action="store_true", help="time results of about 50 MB instead")
    args = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name).resolve()
        if args.large:
            title = "CPU seconds. The peer is json.loads and json.dumps of the same message"
            header = ["result", "message, MB", "peer", "relayed", "budget"]
            return print_table(title, header, _large(folder, args.payloads))
        rows = [*_memory(folder), *_filesystem(folder), *_replies(folder, args.payloads)]
        _startup(folder)
    header = ["call", "direct", "compact", "relayed", "budget", "direct ms", "added", "budget"]
    print_table(f"Tokens by cl100k_base, and milliseconds. The budget is {_BUDGET:,}", header, rows)
    return None


if __name__ == "__main__":
    main()
