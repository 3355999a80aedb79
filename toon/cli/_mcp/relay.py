"""Which messages change. Any other line is passed on as the bytes that came."""

import json
from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from threading import Lock
from typing import NamedTuple

from toon._errors import ToonError, plural
from toon._results import Document, Pager, checked_arguments
from toon.cli._console import Console
from toon.cli._mcp.results import Result, unmistakable
from toon.cli._mcp.splicing import (
    Members,
    Part,
    join_elements,
    join_members,
    members_if_any,
    members_in,
    parse,
    string_in,
)
from toon.cli._mcp.tools import Tools, is_for_a_widget

_CLIENT_S_OWN = "wait_for_previous"  # Gemini CLI adds this argument to every tool.
_VERSION = "io.modelcontextprotocol/protocolVersion"  # In each request, where no handshake is.


class Request(NamedTuple):
    method: str | None = None
    tool: str = ""
    cursor: str | None = None


class Relay:
    """One thread calls `from_client`, and another `from_server`."""

    def __init__(self, pager: Pager, keep: list[str], console: Console, stats: bool) -> None:
        self.pager = pager
        self.tools = Tools(pager, keep, console)
        self.console = console
        self.stats = stats
        # The client's requests alone: the server has its own ids.
        self.pending: dict[Hashable, Request] = {}
        self.calls = self.before = self.after = 0
        self.lock = Lock()

    def from_client(self, line: bytes) -> tuple[bytes, bytes]:
        """Return what goes on to the server, and what we answer ourselves."""
        try:
            messages, is_batch = _split(line)
        except (ValueError, RecursionError):
            return line, b""
        onward: list[Part | str] = []
        answers: list[Part | str] = []
        for part, message in messages:
            passed: Part | str | None = part
            with suppress(ValueError, RecursionError):  # A malformed one is the server's affair.
                if self.is_for_us(message):
                    answers.append(self.answer(message))
                    passed = None
                else:
                    passed = self.noted(message) or part
            onward += [passed] if passed else []
        if onward == [part for part, _ in messages]:
            return line, b""
        return _join(onward, is_batch), _join(answers, is_batch)

    def is_for_us(self, message: Members) -> bool:
        is_call = "id" in message and string_in(message, "method") == "tools/call"
        tool = is_call and string_in(members_in(message, "params"), "name")
        return self.tools.has_reader and tool == self.pager.tool

    def noted(self, message: Members) -> str | None:
        """Note a request. Return it anew if the server knows its tool by another name."""
        method, params = string_in(message, "method"), members_in(message, "params")
        if method == "notifications/cancelled":
            self.pending.pop(_key(str(params.get("requestId", "null"))), None)
        elif method and "id" in message:
            asked = string_in(params, "name") or ""
            tool = self.tools.renamed.get(asked, asked) if method == "tools/call" else asked
            self.pending[_key(str(message["id"]))] = Request(
                method, tool, string_in(params, "cursor")
            )
            if tool != asked:
                renamed = join_members(params | {"name": json.dumps(tool)})
                return join_members(message | {"params": renamed})
        return None

    def answer(self, message: Members) -> str:
        params = members_in(message, "params")
        try:
            texts, is_mistake = self.read(members_in(params, "arguments"))
        except Exception as error:  # The client waits for an answer, whatever happens.
            texts, is_mistake = [self.pager.mistake(repr(error))], True
        result: dict[str, object] = {"content": [{"type": "text", "text": t} for t in texts]}
        if is_mistake:
            result["isError"] = True
        if _VERSION in members_in(params, "_meta"):
            result["resultType"] = "complete"
        self.tally(self.pager.tool, [], texts)
        return join_members({"jsonrpc": '"2.0"', "id": message["id"], "result": json.dumps(result)})

    def read(self, given: Members) -> tuple[list[str], bool]:
        """Return the answer of toon_read, and whether it is about a mistake."""
        pager = self.pager
        arguments = {k: json.loads(str(v)) for k, v in given.items() if k != _CLIENT_S_OWN}
        try:
            asked = checked_arguments(arguments)
            if "raw" in asked:  # These pages join to the original, so nothing may be added.
                return pager.read(asked, pager.room), False
            return unmistakable(partial(pager.read, asked), pager), False
        except ToonError as error:
            return [pager.mistake(error)], True

    def from_server(self, line: bytes) -> bytes:
        try:
            messages, is_batch = _split(line)
        except RecursionError:
            return line
        except ValueError:
            messages = []
        if not any("jsonrpc" in message for _, message in messages):
            if text := line.decode(errors="replace").rstrip():
                self.console.show(f"toon: the server's stdout: {text}")
            return b""
        changes = [self.changed(message) for _, message in messages]
        if not any(changes):
            return line
        return _join(
            [new or old for new, (old, _) in zip(changes, messages, strict=True)], is_batch
        )

    def changed(self, message: Members) -> str | None:
        if "method" in message or "id" not in message:
            return None
        request, result = Request(), None
        try:
            request = self.request_of(str(message["id"]))
            if "result" in message and request.method == "tools/list":
                result = self.tools.rewritten(message["result"].members(), request.cursor)
            elif "result" in message and request.method == "tools/call":
                result = self.tool_result(message["result"].members(), request.tool)
            elif "error" in message and request.method == "tools/call":
                error = self.tool_error(members_in(message, "error"), request.tool)
                return error and join_members(message | {"error": error})
        except Exception as fault:
            subject = request.tool or request.method or "a response"
            self.console.show(f"toon: {subject} is passed on as it is: {fault!r}")
        return result and join_members(message | {"result": result})

    def request_of(self, id: str) -> Request:
        """Some servers answer 7 with "7", and the official clients accept that."""
        for spelling in (id, id.strip('"')):
            with suppress(KeyError, ValueError):
                return self.pending.pop(_key(spelling))
        return Request()

    def tool_result(self, fields: Members, tool: str) -> str | None:
        if string_in(fields, "resultType") not in (None, "complete") or "task" in fields:
            return None
        is_left = self.tools.is_left_alone(tool) or is_for_a_widget(fields)
        if is_left and not self.stats:
            return None
        result = Result(fields)
        changed, after = (None, result.texts) if is_left else result.rewritten(self.pager)
        self.tally(tool, result.texts, after)
        return changed

    def tool_error(self, fields: Members, tool: str) -> str | None:
        """Clients show the model the message of a call that failed."""
        pager, text = self.pager, string_in(fields, "message") or ""
        if self.tools.is_left_alone(tool) or pager.room.holds(text):
            return None
        page = "\n".join(pager.first_page(Document(text), pager.room))
        self.tally(tool, [text], [page])
        return join_members(fields | {"message": json.dumps(page)})

    def tally(self, tool: str, before: list[str], after: list[str]) -> None:
        if self.stats:
            old, new = [sum(map(self.pager.room.count, texts)) for texts in (before, after)]
            with self.lock:
                self.calls += 1
                self.before += old
                self.after += new
                self.console.show(f"toon: {tool}: {old:,} -> {new:,} tokens")

    def show_total(self) -> None:
        if self.stats:
            self.console.show(
                f"toon: total of {plural(self.calls, 'call')}: {self.before:,} -> {self.after:,}"
                f" tokens ({self.pager.room.counter.name})"
            )


def _split(line: bytes) -> tuple[list[tuple[Part, Members]], bool]:
    """Return each message of a line with its members, and whether they are a batch."""
    whole = parse(line.decode("utf-8-sig", "replace"))
    if whole.source[whole.start] == "[":
        return [(each, members_if_any(each)) for each in whole.elements()], True
    return [(whole, whole.members())], False


def _join(messages: list[Part | str], is_batch: bool) -> bytes:
    if not messages:
        return b""
    return f"{join_elements(messages) if is_batch else messages[0]}\n".encode()


def _key(id: str) -> Hashable:
    """An id may come back in another spelling, as with an escape."""
    value = json.loads(id)
    return value if isinstance(value, Hashable) else id
