"""A middleware for LangChain's agents."""

from collections.abc import Awaitable, Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ToolCallRequest
from langchain_core.tools import StructuredTool

from toon._results.agents.parts import budgeted
from toon._results.files import reads_a_file
from toon._results.pager import Pager


class ToonResults(AgentMiddleware[Any, Any]):
    def __init__(self, pager: Pager, toon_read: Callable[..., str]) -> None:
        self.pager = pager
        self.tools = [StructuredTool.from_function(toon_read)]

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        return self.page(request, handler(request))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[..., Awaitable[Any]]
    ) -> Any:
        return self.page(request, await handler(request))

    def page(self, request: ToolCallRequest, result: Any) -> Any:
        if request.tool and request.tool.return_direct:  # It goes to the user.
            return result
        call = request.tool_call
        return budgeted(result, self.pager, reads_a_file(call["name"], call["args"]))
