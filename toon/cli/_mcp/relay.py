"""Which messages change. Any other line is passed on as the bytes that came."""

import json
from functools import partial
from threading import Lock
from typing import Any, NamedTuple

from toon._errors import ToonError, plural
from toon._results import Document, Pager, checked_arguments, reads_a_file
from toon.cli._console import Console
from toon.cli._mcp.messages import Object, object_in, read_line, string_in, write_line
from toon.cli._mcp.results import Result, unmistakable
from toon.cli._mcp.tools import Tools, is_for_a_widget

_CLIENT_S_OWN = "wait_for_previous"  # Gemini CLI adds this argument to every tool.
_VERSION = "io.modelcontextprotocol/protocolVersion"  # In each request, where no handshake is.


class Request(NamedTuple):
    method: str | None = None
    tool: str = ""
    cursor: str | None = None
    is_file: bool = False


class Relay:
    """One thread calls `from_client`, and another `from_server`."""

    def __init__(self, pager: Pager, keep: list[str], console: Console, stats: bool) -> None:
        self.pager = pager
        self.tools = Tools(pager, keep, console)
        self.console = console
        self.stats = stats
        # The client's requests alone: the server has its own ids. A cancelled one may be answered.
        self.pending: dict[Any, Request] = {}
        self.calls = self.before = self.after = 0
        self.lock = Lock()

    def from_client(self, line: bytes) -> tuple[bytes, bytes]:
        """Return what goes on to the server, and what we answer ourselves."""
        try:
            messages, is_batch = read_line(line)
        except (ValueError, ArithmeticError, RecursionError):  # That is the server's affair.
            return line, b""
        answers = [self.answer(message) for message in messages if self.is_for_us(message)]
        others = [message for message in messages if not self.is_for_us(message)]
        onward = [*map(self.noted, others)]
        if onward == messages:
            return line, b""
        return write_line(onward, is_batch), write_line(answers, is_batch)

    def is_for_us(self, message: Any) -> bool:
        is_call = string_in(message, "method") == "tools/call" and "id" in message
        tool = is_call and string_in(object_in(message, "params"), "name")
        return self.tools.has_reader and tool == self.pager.tool

    def noted(self, message: Any) -> Any:
        """Note a request. Return it anew if the server knows its tool by another name."""
        method, params = string_in(message, "method"), object_in(message, "params")
        if method not in ("tools/call", "tools/list") or "id" not in message:
            return message
        asked = string_in(params, "name") or ""
        tool = self.tools.renamed.get(asked, asked)
        is_file = reads_a_file(tool, params.get("arguments"))
        request = Request(method, tool, string_in(params, "cursor"), is_file)
        self.pending[_key(message["id"])] = request
        return message if tool == asked else message | {"params": params | {"name": tool}}

    def answer(self, message: Object) -> Object:
        params, pager = object_in(message, "params"), self.pager
        arguments = {k: v for k, v in object_in(params, "arguments").items() if k != _CLIENT_S_OWN}
        result: Object = {}
        try:
            asked = checked_arguments(arguments)
            read = partial(pager.read, asked)
            # Raw pages join to the original, so nothing may be added.
            texts = read(pager.room) if "raw" in asked else unmistakable(read, pager)
        except Exception as error:  # The client waits for an answer, whatever happens.
            texts = [pager.mistake(error if isinstance(error, ToonError) else repr(error))]
            result["isError"] = True
        result["content"] = [{"type": "text", "text": text} for text in texts]
        if _VERSION in object_in(params, "_meta"):
            result["resultType"] = "complete"
        self.tally(pager.tool, [], texts)
        return {"jsonrpc": "2.0", "id": message["id"], "result": result}

    def from_server(self, line: bytes) -> bytes:
        try:
            messages, is_batch = read_line(line)
        except json.JSONDecodeError:
            messages = []
        except (ValueError, ArithmeticError, RecursionError):  # It is JSON beyond Python's limits.
            return line
        if not any(string_in(message, "jsonrpc") for message in messages):
            if text := line.decode(errors="replace").rstrip():
                self.console.show(f"toon: the server's stdout: {text}")
            return b""
        changed = [*map(self.changed, messages)]
        return line if changed == messages else write_line(changed, is_batch)

    def changed(self, message: Any) -> Any:
        if type(message) is not dict or "method" in message or "id" not in message:
            return message
        # Some servers answer 7 with "7", and the official clients accept that.
        id = _key(message["id"])
        if id not in self.pending and type(id) is str and id.isdecimal():
            id = float(id)
        request = self.pending.pop(id, Request())
        try:
            if "result" in message and request.method == "tools/list":
                return message | {"result": self.tools.rewritten(message["result"], request.cursor)}
            if "result" in message and request.method == "tools/call":
                return message | {"result": self.tool_result(message["result"], request)}
            if "error" in message and request.method == "tools/call":
                return message | {"error": self.tool_error(message["error"], request.tool)}
        except Exception as fault:
            subject = request.tool or request.method
            self.console.show(f"toon: {subject} is passed on as it is: {fault!r}")
        return message

    def tool_result(self, fields: Object, request: Request) -> Object:
        if fields.get("resultType") not in (None, "complete") or "task" in fields:
            return fields
        is_left = self.tools.is_left_alone(request.tool) or is_for_a_widget(fields)
        if is_left and not self.stats:
            return fields
        # A client may have its list from an earlier run, and a tool in it may have a widget.
        result = Result(fields, request.is_file, request.tool in self.tools.has_widget)
        changed, after = (fields, result.texts) if is_left else result.rewritten(self.pager)
        self.tally(request.tool, result.texts, after)
        return changed

    def tool_error(self, fields: Object, tool: str) -> Object:
        """Clients show the model the message of a call that failed."""
        pager, text = self.pager, string_in(fields, "message") or ""
        if self.tools.is_left_alone(tool) or pager.room.holds(text):
            return fields
        page = "\n".join(pager.first_page(Document(text), pager.room))
        self.tally(tool, [text], [page])
        return fields | {"message": page}

    def tally(self, tool: str, before: list[str], after: list[str]) -> None:
        if self.stats:
            old, new = [sum(map(self.pager.counter.count, texts)) for texts in (before, after)]
            with self.lock:
                self.calls += 1
                self.before += old
                self.after += new
                self.console.show(f"toon: {tool}: {old:,} -> {new:,} tokens")

    def show_total(self) -> None:
        if self.stats:
            self.console.show(
                f"toon: total of {plural(self.calls, 'call')}: {self.before:,} -> {self.after:,}"
                f" tokens ({self.pager.counter.name})"
            )


def _key(id: Any) -> Any:
    return repr(id) if type(id) in (dict, list) else id
