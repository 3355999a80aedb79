"""The examples of docs/tools.md in the real frameworks, each driven by its own test model.

pip install -e ".[frameworks]" && python -m pytest tests/results/frameworks.py
"""

from __future__ import annotations  # A framework must resolve these through the wrapper.

import asyncio
import json
import re
import sys
from typing import Literal

import agents
import pytest
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_mcp_adapters.client import MultiServerMCPClient
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.test import TestModel

import toon
from tests.results.model import ROWS, id_in
from tests.support import IMPORT_PATH, ROOT

agents.set_tracing_disabled(True)
State = Literal["open", "shut"]
SERVER = """
from mcp.server.fastmcp import FastMCP
server = FastMCP("numbers")
server.add_tool(lambda: {"rows": [{"n": n} for n in range(999)]}, "numbers")
server.run()
"""


def list_tickets(state: State) -> list[dict]:
    """List the tickets in a state."""
    return [row for row in ROWS if row["state"] == state]


async def list_tickets_later(state: State) -> list[dict]:
    """List the tickets in a state."""
    return list_tickets(state)


class Script:
    """Call the tool, make a mistake, mend it, and answer. `seen` has what the tools returned."""

    def __init__(self, tool):
        self.tool, self.seen = tool, []

    def next_call(self, output):
        if output is None:
            return self.tool.__name__, {"state": "shut"}
        self.seen.append(output)
        if len(self.seen) == 3:
            return None
        field = "titel" if len(self.seen) == 1 else "title"
        return "toon_read", {
            "result": id_in(self.seen[0]),
            "sort": "-id",
            "limit": 1,
            "fields": field,
        }


def documented(module, tool, model):
    blocks = re.findall(r"```py\n(.*?)```", (ROOT / "docs/tools.md").read_text("utf-8"), re.S)
    [code] = [block for block in blocks if f"from {module} import" in block]
    exec(code, names := {"results": toon.Results(300), "list_tickets": tool, "model": model})
    return names["agent"]


def run_pydantic_ai(script):
    described = {}

    def respond(messages, info):
        described.update(
            {t.name: (t.description, t.parameters_json_schema) for t in info.function_tools}
        )
        call = script.next_call(messages[-1].parts[-1].content if messages[1:] else None)
        return ModelResponse([ToolCallPart(*call) if call else TextPart("done")])

    asyncio.run(documented("pydantic_ai", script.tool, FunctionModel(respond)).run("Go"))
    return described


def run_langchain(script):
    described = {}

    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **_):
            described.update({t.name: (t.description, {"properties": t.args}) for t in tools})
            return self

        def _generate(self, messages, *args, **kwargs):
            call = script.next_call(messages[-1].content if messages[1:] else None)
            calls = [{"name": call[0], "args": call[1], "id": str(len(messages))}] if call else []
            self.messages = iter([AIMessage("done", tool_calls=calls)])
            return super()._generate(messages, *args, **kwargs)

    agent = documented("langchain.agents", script.tool, Model(messages=iter([])))
    asyncio.run(agent.ainvoke({"messages": ["Go"]}))
    return described


def run_openai_agents(script):
    def respond(request):
        call = script.next_call(request.input[-1].get("output"))
        id = str(len(request.input))
        return [function_call(*call, call_id=id) if call else assistant_message("done")]

    agent = documented("agents", script.tool, ScriptedModel([ModelStep.respond(respond)] * 4))
    asyncio.run(agents.Runner.run(agent, "Go"))
    return {tool.name: (tool.description, tool.params_json_schema) for tool in agent.tools}


@pytest.mark.parametrize("tool", [list_tickets, list_tickets_later])
@pytest.mark.parametrize("run", [run_pydantic_ai, run_langchain, run_openai_agents])
def test_an_agent_reads_on_and_mends_a_mistake(run, tool):
    described = run(script := Script(tool))
    first, mistake, answer = script.seen
    assert first == toon.Results(300).show(ROWS[1::2])
    assert "did you mean title" in mistake
    assert toon.loads(answer) == [{"title": "Fault 39601"}]

    description, parameters = described[tool.__name__]
    assert description == "List the tickets in a state."
    assert '["open", "shut"]' in json.dumps(parameters)
    description, parameters = described["toon_read"]
    schema = toon.Results().schema
    assert description == schema["description"]
    assert [*parameters["properties"]] == [*schema["parameters"]["properties"]]


def test_made_up_arguments_do_not_end_a_run():
    output = asyncio.run(documented("pydantic_ai", list_tickets, TestModel()).run("Go")).output
    assert "call the tool that gave it again" in json.loads(output)["toon_read"]


@pytest.mark.parametrize("has_store", [True, False])
def test_langchain_s_mcp_adapter_needs_a_store(tmp_path, has_store):
    flags = ["--max-tokens", "200", *["--store", str(tmp_path)] * has_store]
    args = ["-m", "toon", "mcp", *flags, "--", sys.executable, "-c", SERVER]
    server = {"transport": "stdio", "command": sys.executable, "args": args}

    async def session():
        client = MultiServerMCPClient({"a": server | {"env": {"PYTHONPATH": IMPORT_PATH}}})
        numbers, read = await client.get_tools()
        id = id_in((await numbers.ainvoke({}))[0]["text"])
        return (await read.ainvoke({"result": id, "path": "rows[998]"}))[0]["text"]

    assert ("n: 998" if has_store else "has expired") in asyncio.run(session())
