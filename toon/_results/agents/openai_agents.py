"""Tools of the OpenAI Agents SDK, with a budget."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from functools import wraps
from typing import Any

import agents

from toon._results.agents.parts import budgeted
from toon._results.files import reads_a_file
from toon._results.pager import Pager


def with_budget(tools: Iterable[Any], pager: Pager, toon_read: Callable[..., str]) -> list[Any]:
    """A tool with a schema for its output has to give JSON, so it stays as it is."""
    return [
        _limited(copy(tool), pager)
        if isinstance(tool, agents.FunctionTool) and not tool.output_json_schema
        else tool
        for tool in tools
    ] + [agents.function_tool(toon_read, strict_mode=False)]


def _limited(tool: agents.FunctionTool, pager: Pager) -> agents.FunctionTool:
    invoke = tool.on_invoke_tool

    def page(result: Any, context: Any, arguments: Any) -> Any:
        ending = getattr(getattr(context, "agent", None), "tool_use_behavior", None)
        last = ending["stop_at_tool_names"] if isinstance(ending, dict) else ()
        if ending == "stop_on_first_tool" or tool.name in last:  # It goes to the program.
            return result
        with suppress(ValueError):
            arguments = json.loads(arguments)
        return budgeted(result, pager, reads_a_file(tool.name, arguments))

    @wraps(invoke)
    async def invoked(context: Any, arguments: str) -> Any:
        return page(await invoke(context, arguments), context, arguments)

    def toon_page(data: agents.ToolOutputGuardrailData) -> agents.ToolGuardrailFunctionOutput:
        if (shown := page(data.output, data.context, data.context.tool_arguments)) is data.output:
            return agents.ToolGuardrailFunctionOutput.allow()
        return agents.ToolGuardrailFunctionOutput.reject_content(shown)

    # Guardrails must see the whole result, and a policy for approval needs the SDK's own invoker.
    if tool.tool_output_guardrails or callable(tool.needs_approval):
        last: Any = agents.ToolOutputGuardrail(toon_page)
        tool.tool_output_guardrails = [*(tool.tool_output_guardrails or ()), last]
    else:
        tool.on_invoke_tool = invoked
    return tool
