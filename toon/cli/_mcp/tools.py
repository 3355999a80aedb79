"""The server's list of tools, as the client gets it."""

from fnmatch import fnmatchcase
from itertools import count

from toon._results import READ_TOOL, Pager, describe_reader
from toon.cli._console import Console
from toon.cli._mcp.definitions import without_unused
from toon.cli._mcp.messages import Object, object_in, string_in

_WIDGET_KEYS = {"ui", "ui/resourceUri", "openai/outputTemplate", "openai/widgetAccessible"}


def is_for_a_widget(tool_or_result: Object) -> bool:
    return not _WIDGET_KEYS.isdisjoint(object_in(tool_or_result, "_meta"))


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

    def rewritten(self, result: Object, cursor: str | None) -> Object:
        """Return a page of the list."""
        is_first = cursor is None or (cursor == "" and self.next_cursor != "")
        self.next_cursor = string_in(result, "nextCursor")
        original = result["tools"]
        names = {string_in(tool, "name") or "" for tool in original}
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
        return result | {"tools": tools}

    def free_name(self) -> str:
        names = (f"{READ_TOOL}_{n}" if n > 1 else READ_TOOL for n in count(1))
        return next(name for name in names if name not in self.listed)

    def tool(self, original: Object) -> Object:
        tool, name = {**original}, string_in(original, "name") or ""
        self.has_widget[name] = is_for_a_widget(tool)
        if self.has_reader and name == self.pager.tool:  # An earlier page gave this name to ours.
            tool["name"] = self.free_name()
            self.renamed[tool["name"]] = name
        if not self.is_left_alone(name):
            # A client refuses a result without structuredContent from a tool with this.
            tool.pop("outputSchema", None)
            if schema := object_in(tool, "inputSchema"):
                tool["inputSchema"] = without_unused(schema)
        return tool

    def reader(self) -> Object:
        about = describe_reader()
        return {
            "name": self.pager.tool,
            "description": about["description"],
            "inputSchema": about["parameters"],
            "annotations": {"readOnlyHint": True},
        }
