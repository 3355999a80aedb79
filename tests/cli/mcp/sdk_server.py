"""A server on the official SDK, with a tool for each way that it sends a result."""

import os

import anyio
from mcp.server import MCPServer
from mcp.server.mcpserver import Image
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel

server = MCPServer("shop")
events = {}


class Order(BaseModel):
    id: int
    item: str


class Orders(BaseModel):
    orders: list[Order]


def event(name):
    return events.setdefault(name, anyio.Event())


@server.tool()
def as_list(count: int) -> list[Order]:
    return [Order(id=n, item=f"tea {n}") for n in range(count)]


@server.tool()
def as_model(count: int) -> Orders:
    return Orders(orders=as_list(count))


@server.tool()
def as_string(count: int) -> str:
    return as_model(count).model_dump_json(indent=2)


@server.tool()
def greet() -> str:
    return "Good morning"


@server.tool(meta={"ui": {"resourceUri": "ui://shop/cart"}})
def cart() -> Orders:
    return as_model(9)


@server.tool()
def picture() -> Image:
    return Image(data=b"not much of a picture", format="png")


@server.tool()
def refuse() -> Orders:
    raise ToolError("the shop is shut")


@server.tool()
def die() -> str:
    os._exit(3)


@server.tool()
async def wait_for(name: str, count: int) -> Orders:
    event("waiting").set()
    try:
        await event(name).wait()
    except anyio.get_cancelled_exc_class():
        event("cancelled").set()
        raise
    return as_model(count)


@server.tool()
async def happened(name: str) -> str:
    await event(name).wait()
    return name


@server.tool()
async def announce(name: str) -> str:
    event(name).set()
    return name


server.run()
