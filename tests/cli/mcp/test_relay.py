"""Which messages change, and which keep their bytes."""

import json

import pytest

import toon
from tests.cli.mcp.conftest import ROWS, Wire, line, text, texts, way_on

RESULT = {"content": [text(ROWS)]}
DEEP = b"[" * 100_000 + b"]" * 100_000


def is_converted(answer):
    return texts(answer["result"])[0] != RESULT["content"][0]["text"]


@pytest.mark.parametrize(
    "message",
    [
        b'{ "jsonrpc" : "2.0", "id":1,"method":"x","params":{"n":1.10,"s":"\\u00e9\xc3\xa9"}}\r\n',
        b'{"jsonrpc":"2.0","method":"notifications/progress","params":{"n":1e999}}\n',
        b'{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"\\ud83d \xff"}}\n',
        b'{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"?"}}\n',
        b'{"jsonrpc":"2.0","id":9,"result":{"protocolVersion":"2099-01-01"}}\n',
        b'{"jsonrpc":"2.0","id":[],"method":"tools/call","params":[1]}\n',
        b'{"jsonrpc":"2.0","id":{},"result":' + b"9" * 5000 + b"}\n",
        b'{"jsonrpc":"2.0","id":9,"result":' + DEEP + b"}\n",
        b'[ {"jsonrpc":"2.0","method":"a"} , {"jsonrpc":"2.0","id":4,"result":{}}, 7 ]\n',
        b'{"jsonrpc":"2.0","method":"last"}',
    ],
    ids=lambda message: message[16:50].decode(),
)
def test_other_messages_keep_their_bytes_both_ways(message):
    wire = Wire(budget=100)
    wire.ask()
    assert wire.down(message) == message
    assert wire.up(message) == (message, b"")


@pytest.mark.parametrize(
    "junk", [b"Starting...\n", b'{"level":"info"}\n', b"[1]\n", b"42\n", b'{"jsonrpc":"2.0","id']
)
def test_the_server_s_junk_goes_to_stderr_and_the_client_s_to_the_server(junk, capsys):
    assert Wire().down(junk) == b""
    assert junk.decode().strip() in capsys.readouterr().err
    assert Wire().up(junk) == (junk, b"")


def test_answers_find_their_requests_in_any_order():
    wire = Wire(keep=["kept"])
    wire.ask(id=7, name="kept")
    wire.ask(id="7")
    wire.ask("resources/read", id="é")
    wire.ask(id=0)
    answers = [json.loads(wire.down(line(id=id, result=RESULT))) for id in (0, "é", "7", 7, 0)]
    assert [each["id"] for each in answers] == [0, "é", "7", 7, 0]
    assert list(map(is_converted, answers)) == [True, False, True, False, False]


@pytest.mark.parametrize(("asked", "answered"), [(7, b'"7"'), (7, b"7.0"), ("é", '"é"'.encode())])
def test_an_id_may_come_back_in_another_spelling(asked, answered):
    wire = Wire()
    wire.ask(id=asked)
    answer = wire.down(line(id=None, result=RESULT).replace(b"null", answered))
    assert is_converted(json.loads(answer))
    assert b'"id":' + answered in answer


def test_the_server_s_ids_are_its_own():
    wire = Wire()
    wire.ask(id=1)
    request, response = line(id=1, method="roots/list"), line(id=1, result=RESULT)
    cancel = line(method="notifications/cancelled", params={"requestId": 1})
    assert wire.down(request) == request
    assert wire.up(response) == (response, b"")
    assert wire.down(cancel) == cancel
    assert is_converted(json.loads(wire.down(response)))


def test_a_late_answer_to_a_cancelled_call_is_shortened_too():
    wire = Wire(200)
    wire.ask()
    cancel = line(method="notifications/cancelled", params={"requestId": 1})
    assert wire.up(cancel) == (cancel, b"")
    assert way_on(json.loads(wire.down(line(id=1, result=RESULT)))["result"])


def test_a_batch_is_taken_message_by_message():
    wire = Wire(budget=200)
    read = {"name": "toon_read", "arguments": way_on(wire.call(text(ROWS)))}
    ping = b'{"jsonrpc":"2.0",  "id":3,"method":"ping"}'
    call = line(id=4, method="tools/call", params={"name": "tool"}).strip()
    ours = line(id=5, method="tools/call", params=read).strip()
    onward, answer = wire.up(b"[%b, %b, %b]\n" % (ping, ours, call))
    assert json.loads(onward) == [json.loads(ping), json.loads(call)]
    assert [(each["id"], is_converted(each)) for each in json.loads(answer)] == [(5, True)]
    assert wire.up(b"[%b]\n" % ours) == (b"", answer)

    pong = b'{"jsonrpc":"2.0",  "id":3,"result":{}}'
    answers = wire.down(b"[%b,%b]\n" % (pong, line(id=4, result=RESULT).strip()))
    assert json.loads(answers)[0] == json.loads(pong)
    assert is_converted(json.loads(answers)[1])


def test_stats_count_each_call_and_the_total(capsys):
    wire = Wire(budget=300, keep=["kept"], stats=True)
    first = wire.call(text(ROWS), structuredContent={"result": text(ROWS)["text"]})
    more = wire.read(**way_on(first))
    wire.call(text(ROWS), name="kept")
    wire.show_total()
    whole, a, b = [toon.count_tokens(texts(each)[0]) for each in (RESULT, first, more)]
    assert capsys.readouterr().err.splitlines() == [
        f"toon: tool: {whole:,} -> {a} tokens",
        f"toon: toon_read: 0 -> {b} tokens",
        f"toon: kept: {whole:,} -> {whole:,} tokens",
        f"toon: total of 3 calls: {2 * whole:,} -> {a + b + whole:,} tokens (estimate)",
    ]
