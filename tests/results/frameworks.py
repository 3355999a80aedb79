"""The examples of docs/results.md in the real frameworks, each driven by an offline test model.

pip install -e ".[frameworks]" && python -m pytest tests/results/frameworks.py
"""

from __future__ import annotations  # A framework must resolve these through the wrapper.

import asyncio
import json
import operator
import os
import re
import sys
from typing import Annotated, Literal

import agents
import pydantic_ai
import pytest
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call
from langchain.agents import AgentState, create_agent
from langchain_core.documents import Document
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import tool as langchain_tool
from langchain_mcp_adapters.client import MultiServerMCPClient
from langgraph.types import Command
from pydantic import BaseModel
from pydantic_ai import BinaryContent, FunctionToolset, ImageUrl, ToolReturn
from pydantic_ai.capabilities import Hooks
from pydantic_ai.mcp import MCPToolset, StdioTransport
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.test import TestModel

import toon
from tests.results.model import ROWS, id_in, log, numbered
from tests.support import IMPORT_PATH, ROOT

agents.set_tracing_disabled(True)
os.environ["LANGSMITH_TRACING"] = os.environ["LANGCHAIN_TRACING_V2"] = "false"
State = Literal["open", "shut"]
SERVER = """
from mcp.server.fastmcp import FastMCP
server = FastMCP("numbers")
server.add_tool(lambda: {"rows": [{"n": n} for n in range(999)]}, "tool")
server.add_tool(lambda path: '{"a": [1, 2]}', "fetch")
server.run()
"""
LOG = log()
PAGE = toon.Results(300).show(LOG)
PNG = b"\x89PNG" + bytes(9000)
URL = "data:image/png;base64," + "AAAA" * 3000


def list_tickets(state: State) -> list[dict]:
    """List the tickets in a state."""
    return [row for row in ROWS if row["state"] == state]


async def list_tickets_later(state: State) -> list[dict]:
    """List the tickets in a state."""
    return list_tickets(state)


def returning(value):
    def tool():
        """Do the work."""
        return value

    return tool


class Script:
    """Call the tool, make a mistake, mend it, and answer. `seen` has what the tools returned."""

    def __init__(self, name="tool", arguments=None, calls=1):
        self.first, self.calls, self.seen, self.described = (name, arguments or {}), calls, [], {}

    def next_call(self, outputs):
        self.seen += outputs
        if not self.seen:
            return self.first
        field = "titel" if len(self.seen) == 1 else "title"
        if len(self.seen) < self.calls:
            asked = {"result": id_in(self.seen[0]), "sort": "-id", "limit": 1, "fields": field}
            return "toon_read", asked
        return None

    def for_pydantic_ai(self):
        def respond(messages, info):
            tools = info.function_tools
            self.described = {t.name: (t.description, t.parameters_json_schema) for t in tools}
            call = self.next_call([messages[-1].parts[0].content] if messages[1:] else [])
            return ModelResponse([ToolCallPart(*call) if call else TextPart("done")])

        return FunctionModel(respond)

    def for_langchain(script):
        class Model(GenericFakeChatModel):
            def bind_tools(self, tools, **_):
                script.described = {t.name: (t.description, {"properties": t.args}) for t in tools}
                return self

            def _generate(self, messages, *args, **kwargs):
                call = script.next_call([messages[-1].content] if messages[1:] else [])
                id = str(len(messages))
                calls = [{"name": call[0], "args": call[1], "id": id}] if call else []
                self.messages = iter([AIMessage("done", tool_calls=calls)])
                return super()._generate(messages, *args, **kwargs)

        return Model(messages=iter([]))

    def for_agents(self):
        def respond(request):
            self.described = {t.name: (t.description, t.params_json_schema) for t in request.tools}
            call = self.next_call([request.input[-1]["output"]] if request.input[1:] else [])
            id = str(len(request.input))
            return [function_call(*call, call_id=id) if call else assistant_message("done")]

        return ScriptedModel([ModelStep.respond(respond)] * 4)


def documented(module, tools, model):
    blocks = re.findall(r"```py\n(.*?)```", (ROOT / "docs/results.md").read_text("utf-8"), re.S)
    [code] = [block for block in blocks if f"from {module}" in block]
    exec(code, names := {"results": toon.Results(300), "tools": tools, "model": model})
    return names["agent"]


AGENTS = {  # How each makes a tool, makes an agent without us, and runs it.
    "pydantic_ai": (
        pydantic_ai.Tool,
        lambda model, tools: pydantic_ai.Agent(model, tools=tools),
        lambda agent: agent.run("Go"),
    ),
    "langchain": (langchain_tool, create_agent, lambda agent: agent.ainvoke({"messages": ["Go"]})),
    "agents": (
        agents.function_tool,
        lambda model, tools: agents.Agent("Support", model=model, tools=tools),
        lambda agent: agents.Runner.run(agent, "Go"),
    ),
}


def run(framework, way, function, script=None, **options):
    """Run an agent with our one line, with `wrap`, or without us."""
    make_tool, make_agent, start = AGENTS[framework]
    script, results = script or Script(), toon.Results(300)
    model = getattr(script, f"for_{framework}")()
    if way == "wrap":
        tools = [make_tool(results.wrap(function), **options), make_tool(results.toon_read)]
    else:
        tools = [make_tool(function, **options)]
    agent = documented(framework, tools, model) if way == "line" else make_agent(model, tools)
    return asyncio.run(start(agent)), script.seen


ways = pytest.mark.parametrize("way", ["line", "wrap"])


@ways
@pytest.mark.parametrize("tool", [list_tickets, list_tickets_later])
@pytest.mark.parametrize("framework", AGENTS)
def test_an_agent_reads_on_and_mends_a_mistake(framework, tool, way):
    script = Script(tool.__name__, {"state": "shut"}, calls=3)
    first, mistake, answer = run(framework, way, tool, script)[1]
    assert "Fault 1" in first
    assert toon.count_tokens(first) <= 300
    assert "did you mean title" in mistake
    assert toon.loads(answer) == [{"title": "Fault 39601"}]

    description, parameters = script.described[tool.__name__]
    assert description == "List the tickets in a state."
    assert '["open", "shut"]' in json.dumps(parameters)
    description, parameters = script.described["toon_read"]
    schema = toon.Results().schema
    assert description == schema["description"]
    assert [*parameters["properties"]] == [*schema["parameters"]["properties"]]


@ways
@pytest.mark.parametrize("framework", AGENTS)
def test_a_long_file_is_paged_as_lines(framework, way):
    def tool(path: str) -> str:
        """Give a text."""
        return json.dumps(ROWS, indent=2)

    [page] = run(framework, way, tool, Script(arguments={"path": "faults"}))[1]
    assert numbered(page)[1] == "["


def pydantic_ai_outcome(result):
    parts = result.all_messages()[2].parts
    return [(part.content, getattr(part, "metadata", None)) for part in parts]


def langchain_outcome(state):
    return [message.model_dump(exclude={"id"}) for message in state["messages"][2:-1]]


OUTCOMES = {
    "pydantic_ai": pydantic_ai_outcome,
    "langchain": langchain_outcome,
    "agents": lambda result: result.to_input_list()[2],
}
KINDS = [
    *[(framework, lambda text: text) for framework in AGENTS],
    ("pydantic_ai", lambda text: ToolReturn(text, metadata={"key": "hidden"})),
    ("pydantic_ai", lambda text: ToolReturn(None, content=[text, ImageUrl(URL)])),
    ("pydantic_ai", lambda text: [text, BinaryContent(PNG, media_type="image/png")]),
    ("pydantic_ai", lambda text: (ImageUrl(URL), text)),
    ("pydantic_ai", lambda _: BinaryContent(PNG, media_type="image/png")),
    ("pydantic_ai", lambda _: {"chart": ImageUrl(URL)}),
    ("langchain", lambda text: ToolMessage(text, tool_call_id="1", artifact={"key": "hidden"})),
    ("langchain", lambda text: ToolMessage(text, tool_call_id="1", status="error")),
    ("langchain", lambda text: Command(update={"messages": [ToolMessage(text, tool_call_id="1")]})),
    ("langchain", lambda text: [Command(update={}), ToolMessage(text, tool_call_id="1")]),
    ("langchain", lambda text: [{"type": "text", "text": text}, {"type": "image", "url": URL}]),
    ("langchain", lambda _: [{"type": "file", "base64": URL, "mime_type": "application/pdf"}]),
    (
        "langchain",
        lambda _: [{"type": "search_result", "title": "a", "content": [], "source": URL}],
    ),
    ("agents", lambda text: agents.ToolOutputText(text=text)),
    ("agents", lambda text: {"type": "text", "text": text}),
    ("agents", lambda text: [agents.ToolOutputText(text=text), {"type": "image", "file_id": "a"}]),
    ("agents", lambda _: agents.ToolOutputImage(image_url=URL)),
    ("agents", lambda _: [agents.ToolOutputFileContent(file_data=URL, filename="a.png")]),
]


@ways
@pytest.mark.parametrize(
    ("text", "page"), [(LOG, PAGE), ('{ "a": 1 }',) * 2], ids=["long", "short"]
)
@pytest.mark.parametrize(("framework", "make"), KINDS)
def test_each_kind_of_result_is_as_without_us_but_for_its_page(framework, make, text, page, way):
    ours = run(framework, way, returning(make(text)))[0]
    theirs = run(framework, "none", returning(make(page)))[0]
    assert OUTCOMES[framework](ours) == OUTCOMES[framework](theirs)


@ways
def test_langchain_keeps_an_artifact_from_the_model(way):
    state, _ = run("langchain", way, returning((LOG, ROWS)), response_format="content_and_artifact")
    assert (state["messages"][2].content, state["messages"][2].artifact) == (PAGE, ROWS)


def test_langchain_s_documents_are_data():
    [page] = run("langchain", "wrap", returning([Document(f"text {n}") for n in range(999)]))[1]
    assert "text 2" in page
    assert toon.count_tokens(page) <= 300


def test_langchain_gives_the_user_a_direct_result_whole():
    state, _ = run("langchain", "line", returning(LOG), return_direct=True)
    assert state["messages"][-1].content == LOG


class Counting(AgentState):
    count: Annotated[int, operator.add]


def test_a_command_s_update_is_applied_in_a_sync_run():
    tool = returning(Command(update={"count": 7, "messages": [ToolMessage(LOG, tool_call_id="1")]}))
    middleware, model = [toon.Results(300).for_langchain()], Script().for_langchain()
    agent = create_agent(model, [tool], middleware=middleware, state_schema=Counting)
    state = agent.invoke({"messages": ["Go"]})
    assert (state["count"], state["messages"][2].content) == (7, PAGE)


def test_langchain_s_line_covers_an_mcp_server():
    server = {"transport": "stdio", "command": sys.executable, "args": ["-c", SERVER]}
    tools = asyncio.run(MultiServerMCPClient({"a": server}).get_tools())
    agent = documented("langchain", tools, (script := Script()).for_langchain())
    asyncio.run(agent.ainvoke({"messages": ["Go"]}))
    assert "toon_read" in script.seen[0][0]["text"]


def test_langchain_s_mcp_adapter_reads_on_through_the_relay_with_a_store(tmp_path):
    flags = ["--max-tokens", "200", "--store", str(tmp_path)]
    args = ["-m", "toon", "mcp", *flags, "--", sys.executable, "-c", SERVER]
    server = {"transport": "stdio", "command": sys.executable, "args": args}

    async def session():
        client = MultiServerMCPClient({"a": server | {"env": {"PYTHONPATH": IMPORT_PATH}}})
        numbers, _, read = await client.get_tools()
        id = id_in((await numbers.ainvoke({}))[0]["text"])
        return (await read.ainvoke({"result": id, "path": "rows[998]"}))[0]["text"]

    assert "n: 998" in asyncio.run(session())


@pytest.mark.parametrize(
    "toolset",
    [
        lambda: FunctionToolset([returning(ROWS)]),
        lambda: MCPToolset(StdioTransport(sys.executable, ["-c", SERVER], keep_alive=False)),
    ],
)
def test_pydantic_ai_s_line_covers_toolsets(toolset):
    agent = documented("pydantic_ai", [], (script := Script()).for_pydantic_ai())
    asyncio.run(agent.run("Go", toolsets=[toolset()]))
    assert "toon_read" in script.seen[0]


def test_pydantic_ai_shows_an_mcp_server_s_json_file_as_json():
    script = Script("fetch", {"path": "a.json"})
    toolset = MCPToolset(StdioTransport(sys.executable, ["-c", SERVER], keep_alive=False))
    asyncio.run(
        documented("pydantic_ai", [], script.for_pydantic_ai()).run("Go", toolsets=[toolset])
    )
    assert json.loads(script.seen[0]) == {"a": [1, 2]}


@pytest.mark.parametrize("order", [list, reversed])
def test_another_capability_gets_the_whole_result_first(order):
    async def redact(ctx, *, result, **_):
        return LOG if result == f"{LOG}hidden" else "it was cut"

    both = order([toon.Results(300).for_pydantic_ai(), Hooks(after_tool_execute=redact)])
    model, tools = (script := Script()).for_pydantic_ai(), [returning(f"{LOG}hidden")]
    asyncio.run(pydantic_ai.Agent(model, tools=tools, capabilities=[*both]).run("Go"))
    assert script.seen == [PAGE]


def test_made_up_arguments_do_not_end_a_run():
    output = asyncio.run(documented("pydantic_ai", [list_tickets], TestModel()).run("Go")).output
    assert "call the tool that gave it again" in json.loads(output)["toon_read"]


@pytest.mark.parametrize(
    ("text", "expected"), [(LOG, PAGE), (log(at9="hidden"), "refused")], ids="ab"
)
def test_an_openai_guardrail_gets_the_whole_result(text, expected):
    @agents.tool_output_guardrail
    def guard(data):
        verdict = agents.ToolGuardrailFunctionOutput
        return verdict.allow() if data.output == LOG else verdict.reject_content("refused")

    assert run("agents", "line", returning(text), tool_output_guardrails=[guard])[1] == [expected]


@pytest.mark.parametrize("amount", [5, "5"])
def test_an_openai_policy_for_approval_decides_as_it_does_without_us(amount):
    def tool(amount: int):
        return LOG

    async def policy(*_):
        return False

    (ours, seen), (theirs, _) = [
        run("agents", way, tool, Script(arguments={"amount": amount}), needs_approval=policy)
        for way in ("line", "none")
    ]
    assert len(ours.interruptions) == len(theirs.interruptions) == (amount == "5")
    assert seen == ([] if ours.interruptions else [PAGE])


class Report(BaseModel):
    text: str


def test_openai_tools_that_cannot_take_a_page_stay_as_they_are():
    typed = agents.function_tool(returning(Report(text=LOG)), output_type=Report)
    plain, hosted = agents.function_tool(returning(LOG)), agents.WebSearchTool()
    invoke = plain.on_invoke_tool
    tools = toon.Results(300).for_openai_agents([typed, hosted, plain])
    assert (tools[0] is typed, tools[1] is hosted, plain.on_invoke_tool is invoke) == (True,) * 3


@pytest.mark.parametrize("ending", ["stop_on_first_tool", {"stop_at_tool_names": ["tool"]}])
def test_an_openai_result_that_ends_the_run_is_whole(ending):
    agent = documented("agents", [agents.function_tool(returning(LOG))], Script().for_agents())
    result = asyncio.run(agents.Runner.run(agent.clone(tool_use_behavior=ending), "Go"))
    assert result.final_output == LOG
