"""Headers: the `[N]{fields}:` that opens an array or a keyed table."""

import re
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple, TypeAlias

from toon._errors import Cure, Fault, excerpt
from toon._options import MAX_DEPTH, TOO_DEEP
from toon._syntax.quoting import write_field_name
from toon._syntax.scalars import read_key
from toon._syntax.strings import find_colon, unquoted_finder

# Each field is a name and its nested group, which is empty for a leaf.
Fields: TypeAlias = "tuple[tuple[str, Fields], ...]"

_BRACKETS = re.compile(r"\[(0|[1-9][0-9]*+)(:?)([\t|]?)\]").match
_OLDER_BRACKETS = re.compile(r"\[#?(0|[1-9][0-9]*+)(?:,|([\t|]?))\](?=[:{])").match
_find_bracket_or_colon = unquoted_finder("[:")
_find_end_of_name = unquoted_finder("{},|\t")
_WORDS = {d: re.compile(rf"{{(\w++(?:[{d}]\w++)*+)}}").match for d in ",\t|"}
_SPACES = re.compile(" *").match


class Header(NamedTuple):
    key: str | None
    declared: str  # The count stays text: it has no upper bound, and nothing is sized by it.
    keyed: bool
    delimiter: str
    fields: Fields
    inline: str


@lru_cache(maxsize=64)  # Lists of small tables repeat a few headers.
def write_header(
    count: int, delimiter: str, fields: Fields = (), *, keyed: bool = False, canonical: bool = False
) -> str:
    """Write a header from its bracket to its colon."""
    names = _write_fields(fields, delimiter, canonical)
    return f"[{count}{':' if keyed else ''}{'' if delimiter == ',' else delimiter}]{names}:"


def _write_fields(fields: Fields, delimiter: str, canonical: bool) -> str:
    if not fields:
        return ""
    names = [
        write_field_name(name, canonical) + _write_fields(group, delimiter, canonical)
        for name, group in fields
    ]
    return f"{{{delimiter.join(names)}}}"


def end_of_key(text: str) -> int:
    """Find the bracket that opens a header or the colon of a field; -1 on a scalar line."""
    at = _find_bracket_or_colon(text, 0)
    return at if find_colon(text, at) < len(text) else -1


def read_header(text: str, bracket: int, strict: bool = True) -> Header:
    """Read a header line whose key ends at index `bracket`."""
    if bracket and text[bracket - 1] in " \t":
        raise Fault("there is a space between the key and its [; remove it", text, bracket - 1)
    key = read_key(text[:bracket]) if bracket else None
    brackets = _BRACKETS(text, bracket)
    if not brackets and (older := _OLDER_BRACKETS(text, bracket)):
        msg = f"{excerpt(older[0])} is how an older TOON wrote"
        today = excerpt(f"[{older[1]}{older[2] or ''}]")
        raise Fault(f"{msg} {today}", text, bracket, Cure.REPAIR)
    if not brackets:
        raise Fault(
            f"expected a count such as [3] but found {excerpt(text[bracket:])};"
            " quote a key or list item that holds a bracket",
            text,
            bracket,
        )
    declared, keyed, delimiter = brackets[1], bool(brackets[2]), brackets[3] or ","
    at = brackets.end()
    fields: Fields = ()
    if text.startswith("{", at):
        fields, at = _read_fields(text, at, delimiter, strict, 1)
    if not text.startswith(":", at):
        raise Fault("expected a colon at the end of the header", text, at)
    inline = text[at + 1 :].lstrip(" ")
    if keyed and not fields:
        raise Fault("a keyed header needs field names, as in [2:]{a,b}:", text, at)
    if fields and inline:
        raise Fault("rows go on their own lines, not after the header's colon", text, at + 1)
    return Header(key, declared, keyed, delimiter, fields, inline)


def _read_fields(
    text: str, at: int, delimiter: str, strict: bool, level: int
) -> tuple[Fields, int]:
    """Read the braces that open at `at`; return their fields and the index after them."""
    if level > MAX_DEPTH:
        raise Fault(TOO_DEEP, text, at)
    if words := _WORDS[delimiter](text, at):  # Most headers need no scan for quotes or groups.
        names = words[1].split(delimiter)
        if len(set(names)) == len(names):
            return tuple(zip(names, repeat(()))), words.end()
    fields = []
    seen = set()
    while True:
        start = at + 1
        at = _find_end_of_name(text, start)
        if not text[start:at].strip(" "):
            raise Fault('a field name is missing; write an empty one as ""', text, start)
        name = read_key(text[start:at])
        if strict and name in seen:
            raise Fault(f"the field {excerpt(name)} is named twice", text, start)
        seen.add(name)
        group: Fields = ()
        if text.startswith("{", at):
            if text[at - 1] == " ":
                raise Fault("there is a space between a field and its {; remove it", text, at - 1)
            group, at = _read_fields(text, at, delimiter, strict, level + 1)
            at = _SPACES(text, at).end()  # type: ignore[union-attr]
        fields.append((name, group))
        found = text[at : at + 1]
        if found == "}":
            return tuple(fields), at + 1
        if found != delimiter:
            what = repr(found) if found else "the end of the line"
            raise Fault(f"expected {delimiter!r} or '}}' after a field but found {what}", text, at)


def count_leaves(fields: Fields) -> int:
    return sum([count_leaves(group) if group else 1 for _, group in fields])
