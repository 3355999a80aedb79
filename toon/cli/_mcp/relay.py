"""Which messages change. Any other line is passed on as the bytes that came."""

import json
from collections.abc import Hashable
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import count
from threading import Lock
from typing import NamedTuple

from toon._errors import plural
from toon.cli._console import Console
from toon.cli._mcp.pages import READ_TOOL, Pager
from toon.cli._mcp.reading import describe_tool, read
from toon.cli._mcp.results import Result
from toon.cli._mcp.splicing import (
    Members,
    elements,
    join_elements,
    join_members,
    members,
    string_in,
)
from toon.cli._mcp.store import Store

_VERSION = "io.modelcontextprotocol/protocolVersion"  # In each request, where no handshake is.


class Request(NamedTuple):
    method: str | None = None
    tool: str = ""
    cursor: str | None = None


class Relay:
    """One thread calls `from_client`, and another `from_server`."""

    def __init__(self, pager: Pager, keep: list[str], console: Console, stats: bool) -> None:
        self.pager = pager
        self.keep = keep
        self.console = console
        self.stats = stats
        self.store = Store()
        self.has_reader = bool(pager.budget or pager.exclude)  # Otherwise nothing is ever stored.
        self.pending: dict[
            Hashable, Request
        ] = {}  # The client's alone: the server has its own ids.
        self.listed: set[str] = set()
        self.calls = self.before = self.after = 0
        self.lock = Lock()

    def from_client(self, line: bytes) -> tuple[bytes, bytes]:
        """Return what goes on to the server, and what we answer ourselves."""
        try:
            messages, is_batch = _split(line)
        except (ValueError, RecursionError):
            return line, b""
        onward, answers = [], []
        for text, message in messages:
            answer = None
            with suppress(
                ValueError, RecursionError
            ):  # A malformed request is the server's affair.
                answer = self.take(message)
            if answer:
                answers.append(answer)
            else:
                onward.append(text)
        return (_join(onward, is_batch), _join(answers, is_batch)) if answers else (line, b"")

    def take(self, message: Members) -> str | None:
        """Note a request, or return the answer if it is for us."""
        method = string_in(message, "method")
        is_ours = method in ("tools/call", "tools/list", "notifications/cancelled")
        has_params = is_ours and message.get("params", "null") != "null"
        params = members(message["params"]) if has_params else {}
        if method == "notifications/cancelled":
            self.pending.pop(_key(params.get("requestId", "null")), None)
        elif method and "id" in message:
            tool = string_in(params, "name") or ""
            if method == "tools/call" and self.has_reader and tool == self.pager.tool:
                return self.answer(message["id"], params)
            self.pending[_key(message["id"])] = Request(method, tool, string_in(params, "cursor"))
        return None

    def answer(self, id: str, params: Members) -> str:
        result: dict[str, object] = {}
        try:
            texts = read(json.loads(params.get("arguments", "{}")), self.pager, self.store)
        except Exception as error:
            texts, result["isError"] = [str(error) or type(error).__name__], True
        result["content"] = [{"type": "text", "text": text} for text in texts]
        if _VERSION in (json.loads(params.get("_meta", "null")) or ()):
            result["resultType"] = "complete"
        self.tally(self.pager.tool, [], texts)
        return join_members({"jsonrpc": '"2.0"', "id": id, "result": json.dumps(result)})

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
            request = self.request_of(message["id"])
            if "result" in message and request.method == "tools/list":
                result = self.tool_list(members(message["result"]), request)
            elif "result" in message and request.method == "tools/call":
                result = self.tool_result(members(message["result"]), request.tool)
        except Exception as error:
            subject = request.tool or request.method or "a response"
            self.console.show(f"toon: {subject} is passed on as it is: {error!r}")
        return result and join_members(message | {"result": result})

    def request_of(self, id: str) -> Request:
        """Some servers answer 7 with "7", and the official clients accept that."""
        for spelling in (id, id.strip('"')):
            with suppress(KeyError, ValueError):
                return self.pending.pop(_key(spelling))
        return Request()

    def is_kept(self, tool: str) -> bool:
        return any(fnmatchcase(tool, glob) for glob in self.keep)

    def tool_list(self, result: Members, request: Request) -> str | None:
        if request.cursor is None:
            self.listed = set()
        original = elements(result["tools"])
        tools = list(map(self.without_schema, original))
        # Only the last page tells which names are free. Clients differ on whether "" ends the list.
        if not string_in(result, "nextCursor") and request.cursor != "":
            for glob in self.keep:
                if not any(fnmatchcase(name, glob) for name in self.listed):
                    self.console.lost_data(f"--keep {glob} matches none of the server's tools")
            if self.has_reader:
                names = (f"{READ_TOOL}_{n}" if n > 1 else READ_TOOL for n in count(1))
                self.pager.tool = next(name for name in names if name not in self.listed)
                tools.append(json.dumps(describe_tool(self.pager.tool)))
        return None if tools == original else join_members(result | {"tools": join_elements(tools)})

    def without_schema(self, text: str) -> str:
        """A client refuses a result without structuredContent from a tool with an outputSchema."""
        tool = _members_if_any(text)
        self.listed.add(name := string_in(tool, "name") or "")
        return (
            text if self.is_kept(name) or not tool.pop("outputSchema", "") else join_members(tool)
        )

    def tool_result(self, fields: Members, tool: str) -> str | None:
        if string_in(fields, "resultType") not in (None, "complete") or "task" in fields:
            return None
        is_left = self.is_kept(tool) or fields.get("isError") == "true"
        if is_left and not self.stats:
            return None
        result = Result(fields)
        before = [document.text for document in result.documents.values()]
        changed, after = (None, before) if is_left else result.rewritten(self.pager, self.store)
        self.tally(tool, before, after)
        return changed

    def tally(self, tool: str, before: list[str], after: list[str]) -> None:
        if self.stats:
            old, new = self.pager.count(*before), self.pager.count(*after)
            with self.lock:
                self.calls += 1
                self.before += old
                self.after += new
                self.console.show(f"toon: {tool}: {old:,} -> {new:,} tokens")

    def show_total(self) -> None:
        if self.stats:
            self.console.show(
                f"toon: total of {plural(self.calls, 'call')}: {self.before:,} -> {self.after:,}"
                f" tokens ({self.pager.tokenizer or 'estimate'})"
            )


def _split(line: bytes) -> tuple[list[tuple[str, Members]], bool]:
    """Return each message of a line with its text, and whether they are a batch."""
    text = line.decode("utf-8-sig", "replace").strip()
    if text.startswith("["):
        return [(each, _members_if_any(each)) for each in elements(text)], True
    return [(text, members(text))], False


def _members_if_any(value: str) -> Members:
    return members(value) if value.startswith("{") else {}


def _join(messages: list[str], is_batch: bool) -> bytes:
    if not messages:
        return b""
    return f"{join_elements(messages) if is_batch else messages[0]}\n".encode()


def _key(id: str) -> Hashable:
    """An id may come back in another spelling, as with an escape."""
    value = json.loads(id)
    return value if isinstance(value, Hashable) else id
