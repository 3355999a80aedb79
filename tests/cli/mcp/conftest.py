import argparse
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from threading import Timer

import pytest

from tests.results.model import ROWS as ROWS
from tests.results.model import next_call
from tests.support import IMPORT_PATH
from toon._results import Pager
from toon.cli._console import Console
from toon.cli._mcp.relay import Relay

collect_ignore = ["puppet.py", "sdk_server.py"]  # The search for doctests would run them.

HERE = Path(__file__).parent
PATIENCE = 240  # Seconds. It only turns a hang into a failure.


def line(**members):
    return json.dumps({"jsonrpc": "2.0", **members}).encode() + b"\n"


def text(value):
    return {"type": "text", "text": value if type(value) is str else json.dumps(value, indent=2)}


def texts(result):
    return [block["text"] for block in result["content"] if block["type"] == "text"]


def way_on(result):
    return next_call(texts(result)[-1])


class Wire:
    """A relay with no process: the test is both the client and the server."""

    def __init__(self, budget=None, exclude=(), keep=(), stats=False, **options):
        pager = Pager(budget, exclude=exclude, **options)
        relay = Relay(pager, list(keep), Console("toon", argparse.Namespace()), stats)
        relay.tools.has_widget["tool"] = False  # As if the client had listed it.
        self.up, self.down, self.show_total = relay.from_client, relay.from_server, relay.show_total

    def ask(self, method="tools/call", id=1, **params):
        request = line(id=id, method=method, params={"name": "tool"} | params)
        assert self.up(request) == (request, b"")

    def call(self, *blocks, name="tool", arguments=None, **result):
        self.ask(name=name, arguments=arguments)
        return json.loads(self.down(line(id=1, result={"content": blocks, **result})))["result"]

    def tools(self, tools, cursor=None, **result):
        self.ask("tools/list", cursor=cursor)
        answer = self.down(line(id=1, result={"tools": tools, **result}))
        return json.loads(answer)["result"]["tools"]

    def read(self, tool="toon_read", **arguments):
        params = {"name": tool, "arguments": arguments}
        onward, answer = self.up(line(id=2, method="tools/call", params=params))
        assert onward == b""
        return json.loads(answer)["result"]


class Running(subprocess.Popen):
    def send(self, data):
        self.stdin.write(data)
        self.stdin.flush()

    def do(self, code):
        self.send(line(puppet=code))

    def told(self):
        return json.loads(self.stdout.readline())["params"]


@pytest.fixture
def start():
    """Run toon mcp in front of the puppet."""
    with ExitStack() as stack:

        def start(*flags, launcher=()):
            server = [*launcher, sys.executable, HERE / "puppet.py"]
            command = [sys.executable, "-m", "toon", "mcp", *flags, "--", *server]
            pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
            env = os.environ | {"PYTHONPATH": IMPORT_PATH}
            relay = stack.enter_context(Running(command, env=env, **pipes))
            stack.callback(relay.kill)
            timer = Timer(PATIENCE, relay.kill)
            timer.start()
            stack.callback(timer.cancel)
            return relay

        yield start
