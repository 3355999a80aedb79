"""A tool's result as MCP frames it: which blocks the model reads, and what takes their place."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from toon._json import write_json
from toon._results import Document, Pager, Room
from toon.cli._mcp.sharing import Source, shared
from toon.cli._mcp.splicing import (
    Members,
    Part,
    join_elements,
    join_members,
    members_in,
    string_in,
    value_in,
)

_STRUCTURED = "structuredContent"
_WRAPPERS = ("result", "content")  # SDKs put what is no object under one of these keys.
_END = "\n# end"


class Result:
    def __init__(self, fields: Members) -> None:
        self.fields = fields
        self.blocks = fields["content"].elements() if "content" in fields else []
        self.sources = [s for at, block in enumerate(self.blocks) if (s := _source(at, block))]
        self.is_repeated = False
        if value_in(fields, _STRUCTURED) is not None:
            self.add_structured(fields[_STRUCTURED])

    @property
    def texts(self) -> list[str]:
        return [source.document.text for source in self.sources]

    def add_structured(self, part: Part) -> None:
        """Blocks that say the same give way to it, unless it adds no more than an SDK's wrapper."""
        texts = [source for source in self.sources if source.kind == "text"]
        self.is_repeated = True
        if any(part.skimmed == {key: s.document.text} for s in texts for key in _WRAPPERS):
            return
        structured = Document(str(part))
        if _is_among(structured, [source.document for source in texts]):
            return
        inner = whole = structured.value
        if type(whole) is dict and len(whole) == 1:
            [inner] = whole.values()
        same = [source for source in texts if _says(source.document, inner)][:1]
        if not same and type(inner) is list and inner:
            if len(inner) == len(texts) and all(map(_says, (s.document for s in texts), inner)):
                same = texts
            elif len(inner) == len(self.blocks) and _says(
                Document(str(self.fields["content"])), inner
            ):
                return
        self.is_repeated = bool(same)
        places = tuple([source.places[0] for source in same]) or (len(self.blocks),)
        gone = set(places)
        others = [source for source in self.sources if source.places[0] not in gone]
        self.sources = [*others, Source(places, structured, _STRUCTURED)]

    def rewritten(self, pager: Pager) -> tuple[str | None, list[str]]:
        """Return the result's JSON, or None if it is best left alone, and the texts in it."""
        if value_in(self.fields, "isError") is True and pager.room.holds(*self.texts):
            return None, self.texts
        pages = self.pages(pager, pager.room)
        if not self.is_repeated and [page for _, page in pages] == [[text] for text in self.texts]:
            return None, self.texts

        def content(room: Room) -> list[str]:
            nonlocal pages
            pages = pages if room is pager.room else self.pages(pager, room)
            pages.sort(key=lambda each: each[0].places)
            return [text for _, page in pages for text in page]

        texts = unmistakable(content, pager)
        blocks: dict[int, list[Part | str]] = {at: [block] for at, block in enumerate(self.blocks)}
        written = iter(texts)
        for source, page in pages:
            blocks |= {at: [] for at in source.places}
            blocks[source.places[0]] = self.framed(source, [next(written) for _ in page])
        fields = {key: value for key, value in self.fields.items() if key != _STRUCTURED}
        every = join_elements(block for at in sorted(blocks) for block in blocks[at])
        return join_members(fields | {"content": every}), texts

    def pages(self, pager: Pager, room: Room) -> list[tuple[Source, list[str]]]:
        """Each source gets a page of its own. Where they are too many, like ones share one."""
        for sources in self.ever_fewer() if self.sources else ():
            if pages := shared(sources, pager, room):
                return list(zip(sources, pages, strict=True))
        return []

    def ever_fewer(self) -> Iterator[list[Source]]:
        yield self.sources
        kinds: dict[str, list[Source]] = {}
        for source in self.sources:
            kinds.setdefault(source.kind, []).append(source)
        yield list(map(self.merged, kinds.values()))
        yield [self.merged(self.sources)]

    def merged(self, sources: list[Source]) -> Source:
        """The texts follow one another, line upon line. A resource is headed by its address."""
        if len(sources) == 1:
            return sources[0]
        lines = []
        for source in sources:
            if source.kind == "resource":
                resource = members_in(self.blocks[source.places[0]].members(), "resource")
                lines.append(f"{string_in(resource, 'uri')}:")
            lines.append(source.document.text)
        places = sorted([at for source in sources for at in source.places])
        return Source(tuple(places), Document("\n".join(lines)), "text")

    def framed(self, source: Source, page: list[str]) -> list[Part | str]:
        at = source.places[0]
        block = self.blocks[at].members() if at < len(self.blocks) else {}
        if len(source.places) == 1 and block and source.kind != _STRUCTURED:
            if page == [source.document.text]:
                return [self.blocks[at]]
            if source.kind == "resource":
                changes = {"mimeType": '"text/plain"', "text": json.dumps("\n".join(page))}
                resource = join_members(members_in(block, "resource") | changes)
                return [join_members(block | {"resource": resource})]
        marks = block if string_in(block, "type") == "text" else {}
        return [join_members(marks | {"type": '"text"', "text": json.dumps(t)}) for t in page]


def unmistakable(write: Callable[[Room], list[str]], pager: Pager) -> list[str]:
    """Gemini CLI takes a first text that is JSON for structuredContent, and fails unless it is
    an object. A comment at the end prevents that. Who asks for JSON gets JSON.
    """
    texts = write(pager.room)
    if not pager.style.has_comments or not _is_bare_json(texts):
        return texts
    if not pager.room.holds(texts[0] + _END, *texts[1:]):
        texts = write(pager.room.beside(_END))
    return [texts[0] + _END, *texts[1:]] if _is_bare_json(texts) else texts


def _is_bare_json(texts: list[str]) -> bool:
    try:
        return bool(texts) and type(json.loads(texts[0], parse_int=len)) is not dict
    except (ValueError, RecursionError):
        return False


def _source(at: int, part: Part) -> Source | None:
    block = part.members()
    audience = value_in(members_in(block, "annotations"), "audience")
    if type(audience) is list and audience and "assistant" not in audience:
        return None
    kind, text = string_in(block, "type") or "", None
    if kind == "text":
        text = string_in(block, "text")
    elif kind == "resource_link":
        text = str(part)
    elif kind == "resource":
        resource = members_in(block, "resource")
        is_widget = (string_in(resource, "uri") or "").startswith("ui://")
        text = None if is_widget else string_in(resource, "text")
    return None if text is None else Source((at,), Document(text), kind)


def _is_among(structured: Document, texts: list[Document]) -> bool:
    """Comparing texts first spares a large result from being read twice, or walked in Python."""
    if any(text.text == structured.text for text in texts):
        return True
    values = [text.value for text in texts if text.is_data]
    compact = {*map(write_json, values)}
    if compact and (structured.text in compact or write_json(structured.value) in compact):
        return True
    return any(_equal(value, structured.value) for value in values)


def _says(document: Document, value: Any) -> bool:
    return value is not None and (document.text == value or _equal(document.value, value))


def _equal(one: Any, other: Any) -> bool:
    """Python's own comparison takes true for 1."""
    if type(one) is type(other) is dict:
        return one.keys() == other.keys() and all(_equal(one[key], other[key]) for key in one)
    if type(one) is type(other) is list:
        return len(one) == len(other) and all(map(_equal, one, other))
    return (type(one) is bool) == (type(other) is bool) and bool(one == other)
