"""The arguments of toon_read: how we describe them, and how models really send them."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from toon._errors import ToonError, excerpt
from toon._prompt import checked_request

READ_TOOL = "toon_read"
DESCRIPTION = (  # Every word here is paid for on every turn.
    "Query all of a result that gave result=ID. path: a.b[0]."
    " where: a=x and n>1, a~text, a=null (or absent), a>b (two fields), a='text';"
    " those on one array hold for one element. find: text in any value or line."
    " count_by, fields, exclude: a,b.c. totals: n, sum, mean, min, max of a,b per count_by group."
    " sort: -a,b or -a.mean. offset: records or lines to skip, -5 for the last 5."
    " outline: its paths. raw: the original text."
)


def describe_reader() -> dict[str, Any]:
    properties = {name: {"type": type} for name, (type, _) in _ARGUMENTS.items()}
    return {
        "name": READ_TOOL,
        "description": DESCRIPTION,
        "parameters": {"type": "object", "properties": properties, "required": ["result"]},
    }


def only(asked: dict[str, Any], subject: str, *allowed: str) -> None:
    if others := [name for name in asked if name not in allowed]:
        raise ToonError(f"{subject} takes only {', '.join(allowed)}; drop {', '.join(others)}")


def keys_named(asked: dict[str, Any]) -> list[str]:
    """Return each key on the paths that where, count_by, totals and sort look at."""
    request = checked_request(**{n: asked.get(n) for n in ("where", "count_by", "totals", "sort")})
    return [key for path in request.names_asked_about for key in keys_on(path)]


def keys_on(path: str) -> list[str]:
    return [key.strip() for key in re.findall(r"""[^.\[\]'"]+""", path)]


def checked_arguments(arguments: dict[str, Any]) -> dict[str, Any]:
    """Return the arguments that say something. Models fill the others with blanks."""
    asked = {}
    for name, value in arguments.items():
        if name not in _ARGUMENTS:
            raise ToonError(f"there is no argument {excerpt(name)}; use {', '.join(_ARGUMENTS)}")
        if value not in (None, [], {}) and str(value).strip():
            try:
                asked[name] = _ARGUMENTS[name][1](value)
            except ValueError as error:
                given = excerpt(json.dumps(value, default=repr))
                raise ToonError(f"{name} takes {error}, not {given}") from None
    if not asked.get("result"):
        raise ToonError("result is missing; pass the ID from a note that says result=ID")
    return {name: value for name, value in asked.items() if value}


def _id(value: Any) -> str:
    return str(value).strip().removeprefix("result=")


def _path(value: Any) -> Any:
    if type(value) is str or (type(value) is list and {*map(type, value)} <= {str, int}):
        return value
    raise ValueError("a path such as items[0].name")


def _strings(value: Any) -> str | list[str]:
    if type(value) is str and value.lstrip().startswith("["):
        with suppress(ValueError):  # It may also be a path, as in [0].id.
            value = json.loads(value)
    if type(value) is str or (type(value) is list and {*map(type, value)} <= {str}):
        return value
    raise ValueError("a string or a list of strings")


def _text(value: Any) -> str:
    if type(value) not in (str, int, float):
        raise ValueError("a text to look for")
    return str(value)


def _integer(value: Any) -> int:
    if not (found := re.fullmatch(r"\s*(-?[0-9]{1,18})(?:\.0)?\s*", str(value))):
        raise ValueError("a whole number")
    return int(found[1])


def _amount(value: Any) -> int:
    if (number := _integer(value)) < 0:
        raise ValueError("a whole number from 0 up")
    return number


def _switch(value: Any) -> bool:
    if (word := str(value).strip().lower()) not in ("true", "false", "1", "0"):
        raise ValueError("true or false")
    return word in ("true", "1")


_ARGUMENTS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "result": ("string", _id),
    "path": ("string", _path),
    "where": ("string", _strings),
    "find": ("string", _text),
    "count_by": ("string", _strings),
    "sort": ("string", _strings),
    "offset": ("integer", _integer),
    "limit": ("integer", _amount),
    "fields": ("string", _strings),
    "exclude": ("string", _strings),
    "outline": ("boolean", _switch),
    "raw": ("boolean", _switch),
    "totals": ("string", _strings),
}
