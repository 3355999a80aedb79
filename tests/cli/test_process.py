"""What shows only in a real process: pipes, locales and terminals."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support import IMPORT_PATH, python, shared

pty = pytest.importorskip("pty", reason="needs a POSIX terminal")
ROWS = json.dumps([{"id": n, "name": f"user {n}"} for n in range(20_000)])


def start(*args, env=None, **streams):
    env = os.environ | {"PYTHONPATH": IMPORT_PATH, "PYTHONUNBUFFERED": ""} | (env or {})
    return subprocess.Popen([sys.executable, "-m", "toon", *args], env=env, **streams)


def on_terminal(*args, env=None):
    """Return what a terminal shows, with all three streams on it."""
    ours, theirs = pty.openpty()
    shown = b""
    with start(*args, env=env, stdin=theirs, stdout=theirs, stderr=theirs):
        os.close(theirs)
        with suppress(OSError):
            while data := os.read(ours, 1 << 16):
                shown += data
    os.close(ours)
    return shown.decode()


def test_the_corpus_goes_through_a_pipe_and_back():
    for path in shared("corpus").glob("*.json"):
        back = python("-m", "toon", "-d", input=python("-m", "toon", path).stdout)
        assert json.loads(back.stdout) == json.loads(path.read_bytes()), path.name


def test_output_is_utf_8_in_any_locale():
    ascii_only = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0"}
    result = python("-m", "toon", "--stats", input='["猫"]'.encode(), env=ascii_only)
    assert (result.returncode, result.stdout.decode()) == (0, "[1]: 猫\n")
    assert b"#" in result.stderr


def test_a_closed_pipe_is_quiet():
    Path("rows.json").write_text(ROWS)
    with start("rows.json", stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_row_comes_out_while_the_input_is_still_open():
    with start("-d", "-f", "jsonl", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"[2]{a}:\n  1\n")
        process.stdin.flush()
        assert process.stdout.readline() == b'{"a":1}\n'
        assert process.communicate(b"  2\n")[0] == b'{"a":2}\n'


@pytest.mark.parametrize(
    ("args", "env", "present", "absent"),
    [
        (["--limit", "2"], {}, ["2 rows", "tokens (estimate)", "\x1b["], ["--fields", "bytes"]),
        ([], {}, ["20,000 rows", "--fields and --limit"], []),
        (["--limit", "2"], {"NO_COLOR": "1"}, ["2 rows"], ["\x1b["]),
        (["--limit", "2", "--quiet"], {}, ["user 1"], ["toon:"]),
        (["--limit", "2"], {"CI": "true"}, ["user 1"], ["toon:"]),
        (["--limit", "2", "--verbose"], {"CI": "true"}, ["2 rows", "bytes"], []),
    ],
)
def test_what_a_terminal_shows(args, env, present, absent):
    Path("rows.json").write_text(ROWS)
    shown = on_terminal("rows.json", *args, env=env)
    assert [text for text in present + absent if text in shown] == present


def test_it_does_not_wait_for_a_terminal_to_type_json():
    assert "name a file or pipe data in" in on_terminal()
