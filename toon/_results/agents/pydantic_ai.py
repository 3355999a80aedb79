"""A capability for the agents of pydantic-ai."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic_ai import FunctionToolset, ToolDefinition
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering

from toon._results.agents.parts import budgeted
from toon._results.files import reads_a_file
from toon._results.pager import Pager


class ToonResults(AbstractCapability[Any]):
    def __init__(self, pager: Pager, toon_read: Callable[..., str]) -> None:
        self.pager = pager
        self.toolset = FunctionToolset[Any]([toon_read], id="toon")

    def get_toolset(self) -> FunctionToolset[Any]:
        return self.toolset

    def get_ordering(self) -> CapabilityOrdering:
        """Other capabilities get the whole result, and may redact it before it is stored."""
        return CapabilityOrdering(position="outermost")

    async def wrap_tool_execute(
        self, ctx: Any, *, call: Any, tool_def: ToolDefinition, args: Any, handler: Any
    ) -> Any:
        result = await handler(args)
        if result is None or tool_def.tool_kind:  # The framework reads these, as of tool search.
            return result
        is_file = reads_a_file(tool_def.name, args)
        if is_file and "meta" in (tool_def.metadata or {}) and type(result) in (dict, list):
            with suppress(TypeError):  # An MCP server's file has been parsed, or put in an object.
                is_wrapped = [*result] == ["content"] and type(result) is dict
                result = (
                    result["content"]
                    if is_wrapped
                    else json.dumps(result, indent=2, ensure_ascii=False)
                )
        return budgeted(result, self.pager, is_file)
