"""A JSON Schema without the definitions that nothing in it refers to."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from toon.cli._mcp.splicing import Part, join_members, members_if_any, members_in

_SECTIONS = ("$defs", "definitions")
_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")


def without_unused(schema: Part) -> Part | str:
    """Where a reference is no plain pointer, as with an anchor or a URL, all definitions stay."""
    members = members_if_any(schema)
    unused = {
        (section, name): definition
        for section in _SECTIONS
        for name, definition in members_in(members, section).items()
    }
    reached = [{key: part.skimmed for key, part in members.items() if key not in _SECTIONS}]
    while reached and unused:
        for pointer in _pointers(reached.pop()):
            steps = [s.replace("~1", "/").replace("~0", "~") for s in unquote(pointer).split("/")]
            if steps[0] != "#" or (len(steps) == 2 and steps[1] in _SECTIONS):
                return schema
            if len(steps) > 2 and (definition := unused.pop((steps[1], steps[2]), None)):
                reached.append(definition.skimmed)
    if not unused:
        return schema
    written: dict[str, Part | str] = {**members}
    for section in {section for section, _ in unused}:
        every = members_in(members, section)
        used = {name: part for name, part in every.items() if (section, name) not in unused}
        if used:
            written[section] = join_members(used)
        else:
            del written[section]
    return join_members(written)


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
