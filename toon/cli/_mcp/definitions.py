"""A JSON Schema without the definitions that nothing in it refers to."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from toon.cli._mcp.messages import Object, object_in

_SECTIONS = ("$defs", "definitions")
_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")


def without_unused(schema: Object) -> Object:
    """Where a reference is no plain pointer, as with an anchor or a URL, all definitions stay."""
    unused = {(section, name) for section in _SECTIONS for name in object_in(schema, section)}
    kept = {key: part for key, part in schema.items() if key not in _SECTIONS}
    reached = [kept.copy()]
    while reached:
        for pointer in _pointers(reached.pop()):
            steps = [s.replace("~1", "/").replace("~0", "~") for s in unquote(pointer).split("/")]
            if steps[0] != "#" or (len(steps) == 2 and steps[1] in _SECTIONS):
                return schema
            if len(steps) > 2 and (section := steps[1], name := steps[2]) in unused:
                unused.remove((section, name))
                reached.append(schema[section][name])
                kept.setdefault(section, {})[name] = schema[section][name]
    return kept if unused else schema


def _pointers(value: Any, key: str = "") -> Iterator[str]:
    """Any string that looks like a pointer counts, as in OpenAPI's discriminator."""
    if type(value) is dict:
        for name, member in value.items():
            yield from _pointers(member, name)
    elif type(value) is list:
        for element in value:
            yield from _pointers(element)
    elif type(value) is str and (key in _REFERENCES or value.startswith("#/")):
        yield value
