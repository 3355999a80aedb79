import json
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from random import Random

import pytest

import toon
from bench import reading
from bench.questions import draw_excerpt, draw_questions
from tests.support import package

ROWS = [
    {"id": f"r{n}", "state": "shut" if n in (2, 5) else "open", "at": {"x": [n]}} for n in range(9)
]


def solve(sheet):
    """Answer a sheet from its own text, as a faultless reader would."""
    label, text = re.match(r"```(\w+)\n(.*)\n```", sheet, re.DOTALL).groups()
    data = json.loads(text) if label == "json" else toon.loads(text, unpack=True)

    def at(value, path):
        return toon.render(value, "dict", path=path)

    answers = {}
    for number, question in re.findall(r"^(\d+)\. (.*)", sheet, re.MULTILINE):
        paths = re.findall("`(.*?)`", question)
        if len(paths) == 1:
            answers[number] = at(data, paths[0])
            continue
        value = json.loads(re.search(r"` is (.*?)\.( |$)", question)[1])
        tested, wanted = paths[:0:-1] if "every" in question else paths[1:]
        found = [at(row, wanted) for row in at(data, paths[0]) if at(row, tested) == value]
        answers[number] = found if "every" in question else found[0]
    return json.dumps(answers)


@pytest.fixture
def sheets():
    Path("data.json").write_text(json.dumps({"total": 9, "rows": ROWS}))
    reading.main(["write", "sheets", "data.json", "--questions", "12"])
    return Path("sheets")


@pytest.fixture
def server(monkeypatch):
    """A stand-in on loopback for both kinds of API."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            text = solve(request["messages"][0]["content"])
            reply = {
                "/v1/messages": {"content": [{"type": "text", "text": text}]},
                "/v1/chat/completions": {"choices": [{"message": {"content": text}}]},
            }.get(self.path)
            self.send_response(200 if reply else 404)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *args):
            """Keep the test's output clean."""

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("ANTHROPIC_BASE_URL", url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "test-key")
        monkeypatch.delenv("OPENAI_API_KEY", raising=False)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.setenv(name, "127.0.0.1")
        yield url
        server.shutdown()


def test_sheets_follow_from_the_seed_and_hold_each_kind_of_question(sheets):
    first = (sheets / "key.json").read_text()
    assert {kind for kind, _, _ in json.loads(first)["data"]} == {"value", "unusual", "all"}
    for seed, is_same in [("1", True), ("2", False)]:
        reading.main(["write", "sheets", "data.json", "--questions", "12", "--seed", seed])
        assert ((sheets / "key.json").read_text() == first) is is_same


@pytest.mark.parametrize("api", ["anthropic", "openai"])
def test_a_faultless_reader_gets_all_right(sheets, server, capsys, api):
    flags = ["--base-url", f"{server}/v1"] if api == "openai" else package("anthropic") and []
    reading.main(["ask", "sheets", "a-model", *flags])
    reading.main(["grade", "sheets"])
    assert capsys.readouterr().out.count("100.0%") == 5


def test_a_wrong_type_and_a_missing_answer_are_wrong(sheets, capsys):
    answers = json.loads(solve((sheets / "toon/data.md").read_text()))
    number = next(number for number, value in answers.items() if type(value) is int)
    answers[number] = str(answers[number])
    del answers[next(other for other in answers if other != number)]
    (sheets / "toon/data.answer").write_text(json.dumps(answers))
    reading.main(["grade", "sheets"])
    assert "83.3%" in capsys.readouterr().out


def test_a_sheet_that_has_an_answer_is_not_changed(sheets):
    (sheets / "toon/data.answer").write_text("{}")
    key = (sheets / "key.json").read_text()
    reading.main(["write", "sheets", "data.json", "--questions", "12"])
    with pytest.raises(SystemExit, match="data.answer answers another sheet"):
        reading.main(["write", "sheets", "data.json", "--seed", "2"])
    assert (sheets / "key.json").read_text() == key


def test_an_excerpt_fits_and_keeps_the_same_fields_in_each_record():
    rows = [{f"field{k}": n * k for k in range(20)} | {"id": f"r{n}"} for n in range(30)]
    excerpt = draw_excerpt({"rows": rows}, 600, Random(1))["rows"]
    assert 500 < len(json.dumps({"rows": excerpt}, separators=",:")) <= 600
    assert "id" in excerpt[0]
    assert excerpt == [{key: row[key] for key in excerpt[0]} for row in rows[:8]]


def test_no_question_is_about_a_cut_mark():
    rows = [row | {"by": "…", "tags": ["a", "… 3 more"]} for row in ROWS]
    assert "…" not in str(draw_questions(rows, 100, Random(1)))


def test_a_local_reader_refuses_lists_and_names_what_to_install(sheets, monkeypatch):
    with pytest.raises(SystemExit, match="--no-lists"):
        reading.main(["ask", "sheets", "a-model", "--local", "int8"])
    reading.main(["write", "sheets", "data.json", "--no-lists"])
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "bench.local_reader", raising=False)
    with pytest.raises(SystemExit, match=r"needs torch: pip install .*\[reading]"):
        reading.main(["ask", "sheets", "a-model", "--local", "int8"])


def test_a_server_that_fails_is_named(sheets, server):
    with pytest.raises(SystemExit, match="gave no answer.*404"):
        reading.main(["ask", "sheets", "a-model", "--base-url", f"{server}/elsewhere"])
