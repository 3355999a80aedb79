"""The tool that we add: any part of a stored result, for arguments as a model sends them."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import toon
from toon._errors import ToonError, excerpt
from toon.cli._mcp.pages import Pager
from toon.cli._mcp.store import Store

_OUTLINE_TOKENS = 1000


def describe_tool(name: str) -> dict[str, Any]:
    """Every word here is paid for on every turn."""
    properties = {key: {"type": type} for key, (type, _) in _ARGUMENTS.items()}
    return {
        "name": name,
        "description": "Read more of a result that gave result=ID. path: a.b[0]; fields, exclude:"
        " a,b.c; where: a=x, n>1 or a~text; outline: its paths; raw: the original text.",
        "inputSchema": {"type": "object", "properties": properties, "required": ["result"]},
        "annotations": {"readOnlyHint": True},
    }


def read(arguments: Any, pager: Pager, store: Store) -> list[str]:
    asked = _checked(arguments)
    id = asked.pop("result")
    document = store.get(id)
    if asked.pop("raw", False):
        _only(asked, "raw", "offset", "limit")
        return pager.of_text(document.text, id, pager.budget, **asked).texts
    if not document.has_data:
        _only(asked, "a result in plain text", "offset", "limit")
        return pager.of_text(document.text, id, pager.budget, **asked).texts
    if asked.pop("outline", False):
        _only(asked, "outline", "path")
        budget = min(pager.budget or _OUTLINE_TOKENS, _OUTLINE_TOKENS)
        return [toon.outline(document.value, max_tokens=budget, tokenizer=pager.tokenizer, **asked)]
    if "fields" not in asked:  # A key that is asked for by name is shown in spite of --exclude.
        asked["exclude"] = [*pager.exclude, *asked.get("exclude", ())]
    return pager.of_data(document.value, id, pager.budget, **asked).texts


def _only(asked: dict[str, Any], subject: str, *allowed: str) -> None:
    if others := [name for name in asked if name not in allowed]:
        raise ToonError(f"{subject} takes only {' and '.join(allowed)}; drop {', '.join(others)}")


def _checked(arguments: Any) -> dict[str, Any]:
    """Return the arguments that say something. Models fill the others with blanks."""
    asked = {}
    for name, value in arguments.items() if type(arguments) is dict else ():
        if name not in _ARGUMENTS:
            raise ToonError(f"there is no argument {excerpt(name)}; use {', '.join(_ARGUMENTS)}")
        if value not in (None, "", [], {}):
            try:
                asked[name] = _ARGUMENTS[name][1](value)
            except ValueError as error:
                raise ToonError(f"{name} takes {error}, not {excerpt(json.dumps(value))}") from None
    if not asked.get("result"):
        raise ToonError("result is missing; pass the ID from a note that says result=ID")
    return {name: value for name, value in asked.items() if value}


def _id(value: Any) -> str:
    return str(value).strip().removeprefix("result=")


def _path(value: Any) -> Any:
    if type(value) is str or (type(value) is list and {*map(type, value)} <= {str, int}):
        return value
    raise ValueError("a path such as items[0].name")


def _strings(value: Any) -> list[str]:
    if type(value) is str and value.lstrip().startswith("["):
        with suppress(ValueError):  # It may also be a path, as in [0].id.
            value = json.loads(value)
    items = value if type(value) is list else [value]
    if not all(type(item) is str for item in items):
        raise ValueError("a string or a list of strings")
    return items


def _names(value: Any) -> list[str]:
    names = _strings(value)
    if names == [value]:
        return [name.strip() for name in value.split(",") if name.strip()]
    return names


def _number(value: Any) -> int:
    digits = str(value).strip().removesuffix(".0")
    if not (digits.isascii() and digits.isdigit() and len(digits) < 19):
        raise ValueError("a whole number from 0 up")
    return int(digits)


def _switch(value: Any) -> bool:
    if (word := str(value).strip().lower()) not in ("true", "false", "1", "0"):
        raise ValueError("true or false")
    return word in ("true", "1")


_ARGUMENTS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "result": ("string", _id),
    "path": ("string", _path),
    "fields": ("string", _names),
    "exclude": ("string", _names),
    "where": ("string", _strings),
    "offset": ("integer", _number),
    "limit": ("integer", _number),
    "outline": ("boolean", _switch),
    "raw": ("boolean", _switch),
}
