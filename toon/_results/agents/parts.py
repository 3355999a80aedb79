"""Which parts of a tool's result are text or data for the model. The rest stays as it came.

Frameworks are known by the names of their classes, so that none has to be imported.
"""

import re
import sys
from copy import copy
from types import GeneratorType
from typing import Any

from toon._results.documents import Document
from toon._results.pager import Pager
from toon._results.snapshots import snapshot
from toon._results.text import distinct

_FRAMEWORKS = ("pydantic_ai", "langchain", "langgraph", "mcp.", "mcp_types", "fastmcp")
_FOR_THE_MODEL = {
    "ToolReturn": ("return_value", "content"),
    "ToolMessage": ("content",),
    "CallToolResult": ("content",),
    "ToolResult": ("content",),
}
_MOST_LINKS = 20  # Blocks that are only a URL. More are the records of a search for media.
_TEXTS = {"TextContent", "ToolOutputText"}
# A block as a dict. One that has other keys is a record, such as a file in a directory.
_BLOCK_TYPES = ("text", "image", "image_url", "audio", "video", "file", "document", "json")
_BLOCK_KEYS = re.compile(
    r"type|text|id|url|base64|data|json|source(_type)?|mime_?[tT]ype|image_url|detail|title|context"
    r"|file(name|_id|_data|_url)?|annotations|citations|cache_control|extras|index|_?meta(data)?"
).fullmatch


def budgeted(result: Any, pager: Pager, is_file: bool) -> Any:
    """Return the result with pages in place of its texts and data."""
    if type(result) is GeneratorType:
        result = [*result]
    if type(result) in (list, tuple) and _has_parts(result):
        return type(result)(_shared([*result], pager, is_file))
    if _text_of(result) is not None:
        return _shared([result], pager, is_file)[0]
    if _holds_parts(result):
        return _beside_parts(result, pager)
    if not (_is_block(result) or _kinds(result)):
        return "\n".join(pager.first_page(snapshot(result, is_file), pager.room))
    if "Command" in _kinds(result) and type(update := result.update) is dict:
        messages = update.get("messages")  # Those before the last may be the history.
        if type(messages) is list and messages and "ToolMessage" in _kinds(messages[-1]):
            messages = [*messages[:-1], budgeted(messages[-1], pager, is_file)]
            return _with(result, "update", update | {"messages": messages})
    for name in [name for kind in _kinds(result) for name in _FOR_THE_MODEL.get(kind, ())]:
        part = getattr(result, name, None)
        if part is not None and (type(part) is not list or part):
            result = _with(result, name, budgeted(part, pager, is_file))
    return result


def _beside_parts(result: dict[Any, Any], pager: Pager) -> dict[Any, Any]:
    """The framework's objects keep their keys. The other values stay data, or become one page."""
    parts = {key: budgeted(item, pager, False) for key, item in result.items() if _kinds(item)}
    rest = snapshot({key: item for key, item in result.items() if key not in parts})
    if pager.room.holds(rest.text):
        return {**rest.value, **parts}
    page = "\n".join(pager.first_page(rest, pager.room))
    return {distinct([*map(str, parts), "data"])[-1]: page, **parts}


def _shared(items: list[Any], pager: Pager, is_file: bool) -> list[Any]:
    """The texts and data among some blocks share one budget. Too many are joined in the first."""
    documents = {}
    for at, item in enumerate(items):
        if (text := _text_of(item)) is not None or not (_is_block(item) or _kinds(item)):
            documents[at] = snapshot(item if text is None else text, is_file)
        else:
            items[at] = budgeted(item, pager, is_file)
    if (pages := pager.first_pages([*documents.values()], pager.room)) is None:
        joined = Document("\n".join([document.text for document in documents.values()]))
        pages = [pager.first_page(joined, pager.room)]
    for at, page in zip(documents, map("\n".join, pages), strict=False):
        items[at] = page if _text_of(items[at]) is None else _with(items[at], "text", page)
    gone = {*[*documents][len(pages) :]}
    return [item for at, item in enumerate(items) if at not in gone]


def _kinds(value: Any) -> set[str]:
    """Return the names of a value's classes that are a framework's. A Document is only data."""
    # A program may well have a package named agents, and then it has not OpenAI's.
    modules = (*_FRAMEWORKS, "agents.") if "agents.run_context" in sys.modules else _FRAMEWORKS
    names = {kind.__name__ for kind in type(value).__mro__ if kind.__module__.startswith(modules)}
    return set() if "Document" in names or isinstance(value, str) else names


def _has_parts(items: Any) -> bool:
    """One look at each type is enough, and a list of blocks holds nothing else but strings."""
    one_of_each = dict(zip(map(type, items), items, strict=True))
    if any(map(_kinds, one_of_each.values())):
        return True
    are_links = len(items) > _MOST_LINKS and all(type(i) is dict and "url" in i for i in items)
    if are_links:
        return False
    return dict in one_of_each and all(type(item) is str or _is_block(item) for item in items)


def _holds_parts(value: Any) -> bool:
    return type(value) is dict and any(map(_kinds, {type(v): v for v in value.values()}.values()))


def _is_block(value: Any) -> bool:
    if type(value) is not dict or type(kind := value.get("type")) is not str or len(value) < 2:
        return False
    is_cited = kind == "search_result" and type(value.get("content")) is list
    return is_cited or (kind in _BLOCK_TYPES and all(_BLOCK_KEYS(str(key)) for key in value))


def _text_of(block: Any) -> str | None:
    """Return the text of a block of text, unless it is for the user alone."""
    text = block.get("text") if _is_block(block) and block["type"] == "text" else None
    if _kinds(block) & _TEXTS:
        audience = getattr(getattr(block, "annotations", None), "audience", None)
        text = getattr(block, "text", None) if "assistant" in (audience or ["assistant"]) else None
    return text if isinstance(text, str) else None


def _with(holder: Any, name: str, value: Any) -> Any:
    """Return a copy with one field changed, even of a frozen object."""
    if type(holder) is dict:
        return holder | {name: value}
    object.__setattr__(holder := copy(holder), name, value)
    return holder
