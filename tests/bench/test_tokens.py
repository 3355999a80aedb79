import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from xml.etree import ElementTree

import pytest

import toon
from bench.context import agent_context
from tests.support import package, vocabulary

WRAPPER = 7


@pytest.fixture
def tokens():
    package("yaml")
    return package("bench.tokens")


@pytest.fixture
def api(monkeypatch):
    """A stand-in for the API on loopback. It counts characters, and fails as it is told to."""
    package("anthropic")
    failures = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            is_right = self.path == "/v1/messages/count_tokens" and request["model"] == "a-model"
            status = failures.pop(0) if failures else 200 if is_right else 404
            count = WRAPPER + len(request["messages"][0]["content"])
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("retry-after-ms", "1")
            self.end_headers()
            self.wfile.write(json.dumps({"input_tokens": count}).encode())

        def log_message(self, *args):
            """Keep the test's output clean."""

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("ANTHROPIC_API_KEY", "test-key")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield failures
        server.shutdown()


def test_the_context_follows_from_its_seed():
    assert {key: len(rows) for key, rows in agent_context().items()} == {
        "files": 40,
        "seals": 10,
        "specs": 5,
    }
    assert agent_context(1) == agent_context(1) != agent_context(2)


def test_files_are_reported_written_and_drawn(tokens, capsys):
    Path("data").mkdir()
    Path("data/flat.json").write_text('[{"a": 1}, {"a": 2}]')
    Path("data/a&b.json").write_text('{"a": [[1]]}')
    tokens.main(["data", "--tokenizer", vocabulary(), "--json", "out", "--chart", "chart.svg"])
    files = json.loads(Path("out").read_text())["files"]
    assert files["flat"]["csv"]["bytes"] == len("a\n1\n2")
    assert "csv" not in files["a&b"]
    assert "geometric mean" in capsys.readouterr().out
    assert "a&b" in ElementTree.parse("chart.svg").getroot().itertext()


@pytest.mark.parametrize("name", ["cl100k_base", "o200k_base"])
def test_the_check_fails_when_savings_fall(tokens, monkeypatch, name):
    tokens.main(["--check", "--tokenizer", vocabulary(name)])
    dumps = toon.dumps
    monkeypatch.setattr(toon, "dumps", lambda value, **_: dumps(value, canonical=True))
    with pytest.raises(SystemExit, match="below"):
        tokens.main(["--check", "--tokenizer", name])


def test_text_that_does_not_read_back_is_not_counted(tokens, monkeypatch):
    monkeypatch.setattr(toon, "dumps", lambda value, **_: "cheap")
    with pytest.raises(SystemExit, match="round trip"):
        tokens.run({}, len)


def test_claude_s_counts_leave_out_the_wrapper_and_outlast_one_429(tokens, api):
    api.append(429)
    Path("mine.json").write_text('{"a": 1}')
    tokens.main(["mine.json", "--claude", "a-model", "--json", "out"])
    results = json.loads(Path("out").read_text())
    assert results["files"]["mine"]["toon"]["tokens"] == len("a: 1")
    assert results["context"]["full context"]["toon"]["tokens"] == len(toon.dumps(agent_context()))


@pytest.mark.parametrize(("status", "cause"), [(401, "check the key"), (429, "rate limit")])
def test_an_api_failure_is_explained(tokens, api, status, cause):
    api += [status] * 9
    with pytest.raises(SystemExit, match=cause):
        tokens.main(["--claude", "a-model"])


def test_without_a_key_it_says_so(tokens, api, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with pytest.raises(SystemExit, match="set ANTHROPIC_API_KEY"):
        tokens.main(["--claude", "a-model"])
