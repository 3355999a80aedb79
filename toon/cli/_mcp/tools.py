"""The server's list of tools, as the client gets it."""

import json
from fnmatch import fnmatchcase
from itertools import count

from toon._results import READ_TOOL, Pager, describe_reader
from toon.cli._console import Console
from toon.cli._mcp.definitions import without_unused
from toon.cli._mcp.splicing import (
    Members,
    Part,
    join_elements,
    join_members,
    members_if_any,
    members_in,
    string_in,
)

_WIDGET_KEYS = {"ui", "ui/resourceUri", "openai/outputTemplate", "openai/widgetAccessible"}


def is_for_a_widget(tool_or_result: Members) -> bool:
    return not _WIDGET_KEYS.isdisjoint(members_in(tool_or_result, "_meta"))


class Tools:
    def __init__(self, pager: Pager, keep: list[str], console: Console) -> None:
        self.pager = pager
        self.keep = keep
        self.console = console
        self.has_reader = bool(pager.room.budget or pager.exclude)  # Or nothing is ever stored.
        self.has_widget: dict[str, bool] = {}
        self.listed: set[str] = set()
        self.renamed: dict[str, str] = {}  # From the client's name for a tool to the server's.
        self.next_cursor: str | None = None

    def is_left_alone(self, tool: str) -> bool:
        return self.has_widget.get(tool) or any(fnmatchcase(tool, glob) for glob in self.keep)

    def rewritten(self, result: Members, cursor: str | None) -> str | None:
        """Return a page of the list, or None if it stays as it is."""
        is_first = cursor is None or (cursor == "" and self.next_cursor != "")
        self.next_cursor = string_in(result, "nextCursor")
        original = result["tools"].elements()
        names = {string_in(members_if_any(tool), "name") or "" for tool in original}
        self.listed = names if is_first else self.listed | names
        if is_first:
            self.pager.tool, self.renamed = self.free_name(), {}
        tools = list(map(self.tool, original))
        if is_first and self.has_reader:  # Some clients never ask for a second page.
            tools.append(self.reader())
        if not self.next_cursor and cursor != "":
            for glob in self.keep:
                if not any(fnmatchcase(name, glob) for name in self.listed):
                    self.console.lost_data(f"--keep {glob} matches none of the server's tools")
        return None if tools == original else join_members(result | {"tools": join_elements(tools)})

    def free_name(self) -> str:
        names = (f"{READ_TOOL}_{n}" if n > 1 else READ_TOOL for n in count(1))
        return next(name for name in names if name not in self.listed)

    def tool(self, original: Part) -> Part | str:
        members = members_if_any(original)
        name = string_in(members, "name") or ""
        self.has_widget[name] = is_for_a_widget(members)
        tool: dict[str, Part | str] = {**members}
        if self.has_reader and name == self.pager.tool:  # An earlier page gave this name to ours.
            alias = self.free_name()
            self.renamed[alias], tool["name"] = name, json.dumps(alias)
        if not self.is_left_alone(name):
            # A client refuses a result without structuredContent from a tool with this.
            tool.pop("outputSchema", None)
            if "inputSchema" in members:
                tool["inputSchema"] = without_unused(members["inputSchema"])
        return original if tool == members else join_members(tool)

    def reader(self) -> str:
        about = describe_reader()
        return json.dumps(
            {
                "name": self.pager.tool,
                "description": about["description"],
                "inputSchema": about["parameters"],
                "annotations": {"readOnlyHint": True},
            }
        )
