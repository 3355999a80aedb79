"""A tool's result as MCP frames it: which blocks the model reads, and what takes their place."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from toon._json import write_json
from toon._results import Document, Origin, Pager, Room
from toon.cli._mcp.messages import Object, object_in, string_in

_STRUCTURED = "structuredContent"
_WRAPPERS = ("result", "content")  # SDKs put what is no object under one of these keys.
_END = "\n# end"


class Source(NamedTuple):
    """What a model would read of some blocks. The place past the last is structuredContent."""

    places: list[int]
    document: Document
    kind: str  # The type of the blocks, or "structuredContent".


class Result:
    def __init__(self, fields: Object, is_file: bool, owns_structured: bool) -> None:
        self.fields = fields
        self.is_file = is_file
        self.blocks: list[Object] = fields.get("content", [])
        self.sources = [s for at, b in enumerate(self.blocks) if (s := _source(at, b, is_file))]
        self.is_repeated = False
        self.keeps_structured = not owns_structured
        if owns_structured and fields.get(_STRUCTURED) is not None:
            self.add_structured(fields[_STRUCTURED])

    @property
    def texts(self) -> list[str]:
        return [source.document.text for source in self.sources]

    def add_structured(self, data: Any) -> None:
        """Blocks that say the same give way to it, unless it adds no more than an SDK's wrapper."""
        texts = [source for source in self.sources if source.kind == "text"]
        inner = next(iter(data.values())) if type(data) is dict and len(data) == 1 else data
        items = inner if type(inner) is list else [inner]
        self.is_repeated = (
            any(data == {key: source.document.text} for source in texts for key in _WRAPPERS)
            or any(_says(source, data) for source in texts)
            or (len(items) == len(self.blocks) and any(map(_is_a_copy, items, self.blocks)))
        )
        if self.is_repeated:
            return
        same = [source.places[0] for source in texts if _says(source, inner)][:1]
        if len(items) == len(texts) and all(map(_says, texts, items)):
            same = [source.places[0] for source in texts]
        self.is_repeated = bool(same)
        if not same and any(map(_is_for_the_user, self.blocks)):  # It may hold what that says.
            self.keeps_structured = True
        elif not (same and self.is_file):
            gone, document = {*same}, Document(write_json(data), "message")
            others = [source for source in self.sources if source.places[0] not in gone]
            self.sources = [*others, Source(same or [len(self.blocks)], document, _STRUCTURED)]

    def rewritten(self, pager: Pager) -> tuple[Object, list[str]]:
        """Return the result as the client gets it, and the texts in it."""
        is_exact = self.is_file or self.fields.get("isError") is True
        if is_exact and pager.room.holds(*self.texts):
            return self.fields, self.texts
        pages = self.pages(pager, pager.room)
        if not self.is_repeated and [page for _, page in pages] == [[text] for text in self.texts]:
            return self.fields, self.texts

        def content(room: Room) -> list[str]:
            nonlocal pages
            pages = pages if room is pager.room else self.pages(pager, room)
            pages.sort(key=lambda each: each[0].places)
            return [text for _, page in pages for text in page]

        written = iter(texts := unmistakable(content, pager))
        blocks = {at: [block] for at, block in enumerate(self.blocks)}
        for source, page in pages:
            blocks |= {at: [] for at in source.places}
            blocks[source.places[0]] = self.framed(source, [next(written) for _ in page])
        fields = {k: v for k, v in self.fields.items() if k != _STRUCTURED or self.keeps_structured}
        return fields | {"content": [block for at in sorted(blocks) for block in blocks[at]]}, texts

    def pages(self, pager: Pager, room: Room) -> list[tuple[Source, list[str]]]:
        """Each source gets a page of its own. Where they are too many, like ones share one."""
        kinds: dict[str, list[Source]] = {}
        for source in self.sources:
            kinds.setdefault(source.kind, []).append(source)
        for groups in ([[source] for source in self.sources], kinds.values(), [self.sources]):
            sources = [self.merged(group) for group in groups if group]
            if pages := pager.first_pages([source.document for source in sources], room):
                return [*zip(sources, pages, strict=True)]
        return []

    def merged(self, sources: list[Source]) -> Source:
        """The texts follow one another, line upon line. A resource is headed by its address."""
        if len(sources) == 1:
            return sources[0]
        lines = []
        for source in sources:
            if source.kind == "resource":
                lines.append(f"{self.blocks[source.places[0]]['resource'].get('uri')}:")
            lines.append(source.document.text)
        places = sorted([at for source in sources for at in source.places])
        return Source(places, Document("\n".join(lines), sources[0].document.origin), "text")

    def framed(self, source: Source, page: list[str]) -> list[Object]:
        block = self.blocks[at] if (at := source.places[0]) < len(self.blocks) else {}
        if source.kind.startswith("resource") and page == [source.document.text]:
            return [block]
        if source.kind == "resource":
            changes = {"mimeType": "text/plain", "text": "\n".join(page)}
            return [block | {"resource": block["resource"] | changes}]
        marks = block if block.get("type") == "text" else {}
        return [marks | {"type": "text", "text": text} for text in page]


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


def _source(at: int, block: Object, is_file: bool) -> Source | None:
    """A resource is a file, and a link is the address of one, so neither is converted."""
    kind, text, resource = block.get("type", ""), None, object_in(block, "resource")
    origin: Origin = "file" if is_file or kind == "resource" else "message"
    if kind == "text":
        text = string_in(block, "text")
    elif kind == "resource_link":
        text, origin = write_json(block), "text"
    elif kind == "resource" and not str(resource.get("uri")).startswith("ui://"):  # A widget.
        text = string_in(resource, "text")
    if text is None or _is_for_the_user(block):
        return None
    return Source([at], Document(text, origin), kind)


def _is_for_the_user(block: Object) -> bool:
    return "assistant" not in (object_in(block, "annotations").get("audience") or ["assistant"])


def _is_a_copy(item: Any, block: Object) -> bool:
    """FastMCP repeats a block with null for each member that it lacks."""
    return bool(_without_nulls(item) == _without_nulls(block))


def _without_nulls(value: Any) -> Any:
    if type(value) is not dict:
        return value
    return {key: _without_nulls(member) for key, member in value.items() if member is not None}


def _says(source: Source, value: Any) -> bool:
    """Comparing texts spares a large result from being walked in Python."""
    if value is None or value not in (source.document.text, own := source.document.value):
        return False
    return value != own or write_json(own) == write_json(value) or _has_same_types(own, value)


def _has_same_types(one: Any, other: Any) -> bool:
    """The two are equal, but Python's own comparison takes true for 1."""
    if type(one) is dict:
        return all(_has_same_types(one[key], other[key]) for key in one)
    if type(one) is list:
        return all(map(_has_same_types, one, other))
    return (type(one) is bool) == (type(other) is bool)
