"""toon mcp as a process: its pipes, its signals and its end."""

import json
import os
import signal
import sys
from pathlib import Path

import pytest

import toon
from tests.cli.mcp.conftest import ROWS, line, text, texts, way_on
from tests.support import python

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
LAUNCHER = ["sh", "-c", '"$@"; exit', "sh"]
# The server's stderr is ours, so reading it to the end waits for the last process to go.
LINGER = "tell(); import time; time.sleep(200); os.write(2, b'outlived')"


def test_lines_pass_in_order_and_a_closed_stdin_ends_the_server(start):
    relay = start()
    sent = [b"junk \xff\r\n", b"\n", *[line(id=n, method="m" * n * 99) for n in range(99)], b"{"]
    out, err = relay.communicate(b"".join(sent))
    assert [
        json.loads(each)["params"]["line"].encode("latin-1") for each in out.splitlines()
    ] == sent
    assert (relay.returncode, err) == (0, b"")


def test_stdout_carries_only_the_protocol_and_stderr_passes(start):
    relay = start()
    message = '{ "jsonrpc":"2.0", "method":"é\u2028" }\r\n'
    relay.do(f"os.write(2, b'log \\xff\\n'); say('Ready!\\n\\n'); say({message!r})")
    assert relay.communicate() == (
        message.encode(),
        b"log \xff\ntoon: the server's stdout: Ready!\n",
    )


@pytest.mark.parametrize(
    ("end", "status"), [("os._exit(0)", 0), ("os._exit(7)", 7), ("os.kill(os.getpid(), 9)", 137)]
)
def test_a_server_that_dies_in_a_call_ends_us_while_stdin_is_open(start, end, status):
    relay = start("--stats")
    code = f'tell(last=True); say(\'{{"jsonrpc":"2.0","id":1,"res\'); {end}'
    relay.send(line(id=1, method="tools/call", params={"name": "a"}, puppet=code))
    assert relay.wait() == status
    assert json.loads(relay.stdout.read())["params"] == {"last": True}
    assert b"total of 0 calls" in relay.stderr.read()


def test_an_answer_after_stdin_has_closed_still_arrives(start):
    relay = start()
    answer = line(id=1, result={"content": [text(ROWS)]}).decode()
    code = f"sys.stdin.buffer.read(); say({answer!r})"
    out, _ = relay.communicate(line(id=1, method="tools/call", params={"name": "a"}, puppet=code))
    assert texts(json.loads(out)["result"]) == [toon.render(ROWS, "auto")]


@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGHUP", "SIGUSR1"])
def test_a_signal_reaches_the_server(start, name):
    number = getattr(signal, name)
    before = signal.signal(number, signal.SIG_DFL)  # A background job inherits some as ignored.
    relay = start()
    signal.signal(number, before)
    relay.do(
        f"signal.signal({number}, lambda n, _: (os.write(2, b'got it'), os._exit(5))); {LINGER}"
    )
    relay.told()
    relay.send_signal(number)
    assert (relay.wait(), relay.stderr.read()) == (5, b"got it")


@pytest.mark.parametrize("launcher", [[], LAUNCHER], ids=["alone", "launched"])
def test_the_server_does_not_outlive_a_killed_relay(start, launcher):
    relay = start(launcher=launcher)
    relay.do(f"signal.signal(signal.SIGTERM, signal.SIG_IGN); {LINGER}")
    relay.told()
    relay.kill()
    assert relay.stderr.read() == b""


def test_a_stubborn_server_does_not_outlive_its_launcher(start):
    relay = start(launcher=LAUNCHER)
    relay.do(f"signal.signal(signal.SIGTERM, signal.SIG_IGN); {LINGER}")
    relay.told()
    relay.terminate()
    assert (relay.wait(), relay.stderr.read()) == (143, b"")


def test_a_daemon_that_holds_the_server_s_stdout_does_not_hold_us(start):
    relay = start()
    daemon = "subprocess.Popen(['sleep', '999'], start_new_session=True)"
    relay.do(f"import subprocess; tell(pid={daemon}.pid); os._exit(4)")
    pid = relay.told()["pid"]
    try:
        assert relay.wait() == 4
    finally:
        os.kill(pid, signal.SIGKILL)


def test_a_closed_stdout_is_passed_on_both_ways(start):
    relay = start()
    relay.do("os.close(1)")
    assert relay.stdout.read() == b""
    assert relay.poll() is None

    relay = start()
    relay.stdout.close()
    relay.do("signal.signal(signal.SIGPIPE, signal.SIG_DFL)\nwhile True: tell()")
    assert (relay.wait(), relay.stderr.read()) == (128 + signal.SIGPIPE, b"")


def test_a_store_outlives_the_relay(start):
    flags = "--max-tokens", "200", "--store", "kept"
    answer = line(id=1, result={"content": [text(ROWS)]}).decode()
    call = line(id=1, method="tools/call", params={"name": "a"}, puppet=f"say({answer!r})")
    ask = way_on(json.loads(start(*flags).communicate(call)[0])["result"]) | {"offset": -1}
    call = line(id=1, method="tools/call", params={"name": "toon_read", "arguments": ask})
    result = json.loads(start(*flags).communicate(call)[0])["result"]
    assert toon.loads(texts(result)[0]) == ROWS[-1:]


@pytest.mark.parametrize("flags", [[], ["--max-tokens", "2000"]], ids=["whole", "budget"])
def test_a_result_of_megabytes(start, flags):
    rows = [{"id": n, "body": f"{n} " + "lorem ipsum " * 84} for n in range(5000)]
    answer = line(id=1, result={"content": [text(rows)]})
    assert len(answer) > 5e6
    Path("answer").write_bytes(answer)
    relay = start(*flags)
    code = "say(open('answer').read())"
    relay.send(line(id=1, method="tools/call", params={"name": "a"}, puppet=code))
    result = json.loads(relay.stdout.readline())["result"]
    if flags:
        assert toon.count_tokens(texts(result)[0]) <= 2000
        read = {"name": "toon_read", "arguments": way_on(result) | {"offset": 4999}}
        relay.send(line(id=2, method="tools/call", params=read))
        result, rows = json.loads(relay.stdout.readline())["result"], rows[4999:]
    is_same = (
        toon.loads(texts(result)[0], unpack=True) == rows
    )  # A diff of this size would never end.
    assert is_same


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ([], 2, "name the server's command"),
        (["--max-tokens", "99", "--", "true"], 2, "a whole number from 100 up"),
        (["--reader", "small", "-f", "toon", "--", "true"], 2, "a small reader"),
        (["--store", "/dev/null/a", "--", "true"], 2, "cannot keep results in the folder"),
        (["--tokenizer", "nonesuch", "--", "true"], 2, "nonesuch"),
        (["--", "https://example.invalid/mcp"], 2, "only a stdio server"),
        (["--", "./absent"], 1, "toon: error: ./absent: No such file"),
        (["sh", "-c", 'echo "$@" >&2', "sh", "--stats", "--", "-f"], 0, "--stats -- -f\n"),
        (["--", "sh", "-c", 'echo "$@" >&2', "sh", "--", "-h"], 0, "-- -h\n"),
    ],
)
def test_the_command_line(words, status, message):
    result = python("-m", "toon", "mcp", *words)
    assert (result.returncode, result.stdout) == (status, b"")
    assert message in result.stderr.decode()


def test_a_file_named_mcp_still_converts(run):
    Path("mcp").write_text('{"a": 1}')
    assert run("./mcp").out == "a: 1\n"
