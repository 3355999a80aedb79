"""A tool's result, rewritten: its data once, in the fewest tokens, within the budget."""

import json
from typing import Any, TypeAlias

from toon.cli._mcp.pages import LEAST_BUDGET, Page, Pager
from toon.cli._mcp.splicing import (
    Members,
    elements,
    join_elements,
    join_members,
    members,
    string_in,
)
from toon.cli._mcp.store import NOT_JSON, Document, Store, read_document

Places: TypeAlias = tuple[int, ...]  # Of blocks. The one past the last is structuredContent.
Shown: TypeAlias = dict[Places, tuple[str, Document, Page]]  # With the id that its note gives.

_STRUCTURED = "structuredContent"


class Result:
    """`documents` has what a model would read, once, by the places of the blocks that hold it."""

    def __init__(self, fields: Members) -> None:
        self.fields = fields
        self.blocks = elements(fields.get("content", "[]"))
        self.texts = {
            at: text
            for at, block in enumerate(map(members, self.blocks))
            if string_in(block, "type") == "text" and (text := string_in(block, "text")) is not None
        }
        self.documents: dict[Places, Document] = {
            (at,): read_document(text) for at, text in self.texts.items()
        }
        self.is_repeated = False
        if fields.get(_STRUCTURED, "null") != "null":
            structured = read_document(fields[_STRUCTURED])
            self.is_repeated = self.match(structured)
            if not self.is_repeated:
                self.documents[(len(self.blocks),)] = structured

    def match(self, structured: Document) -> bool:
        """Find the blocks that say the same. SDKs put what is no object under a single key."""
        whole = json.loads(structured.text) if structured.value is NOT_JSON else structured.value
        inner = next(iter(whole.values())) if type(whole) is dict and len(whole) == 1 else whole
        for places, document in self.documents.items():
            if document.text == inner:
                return True
            if _says(document, whole) or _says(document, inner):
                self.documents[places] = structured._replace(text=document.text)
                return True
        if type(inner) is not list or not inner:
            return False
        if len(inner) == len(self.texts) and all(map(_says, self.documents.values(), inner)):
            text = "\n".join(self.texts.values())
            self.documents = {tuple(self.texts): structured._replace(text=text)}
            return True
        return len(inner) == len(self.blocks) and inner == json.loads(self.fields["content"])

    def rewritten(self, pager: Pager, store: Store) -> tuple[str | None, list[str]]:
        """Return the result's JSON, or None if it is best left alone, and the texts in it."""
        shown = _fit(self.documents, pager, store)
        blocks = {at: [block] for at, block in enumerate(self.blocks)}
        is_changed = False
        for places, (id, document, page) in shown.items():
            if not page.is_whole:
                store.put(id, document)
            if page.texts != [document.text]:
                is_changed = True
                first = members(blocks.get(places[0], ['{"type":"text"}'])[0])
                blocks |= {at: [] for at in places}
                blocks[places[0]] = [
                    join_members(first | {"text": json.dumps(text)}) for text in page.texts
                ]
            elif places == (len(self.blocks),):
                blocks[places[0]] = [json.dumps({"type": "text", "text": document.text})]
        if not (is_changed or self.is_repeated):
            return None, _texts(shown)
        content = join_elements(block for at in sorted(blocks) for block in blocks[at])
        fields = {key: value for key, value in self.fields.items() if key != _STRUCTURED}
        return join_members(fields | {"content": content}), _texts(shown)


def _texts(shown: Shown) -> list[str]:
    return [text for _, _, page in shown.values() for text in page.texts]


def _says(document: Document, value: Any) -> bool:
    return bool(document.text == value or document.value == value)


def _fit(documents: dict[Places, Document], pager: Pager, store: Store) -> Shown:
    """Share the budget: small texts stay beside one large one, and many become one document."""

    def show(document: Document, budget: int | None) -> tuple[str, Document, Page]:
        id = store.new_id()
        return id, document, pager.first_page(document, id, budget)

    budget = pager.budget
    shown = {places: show(document, budget) for places, document in documents.items()}
    if not budget or len(shown) < 2 or pager.count(*_texts(shown)) <= budget:
        return shown
    costs = {places: pager.count(*page.texts) + 2 for places, (_, _, page) in shown.items()}
    largest = max(costs, key=lambda places: costs[places])
    spare = budget - sum(costs.values()) + costs[largest]
    if spare >= max(budget // 2, LEAST_BUDGET):
        shown[largest] = show(documents[largest], spare)
        if pager.count(*_texts(shown)) <= budget:
            return shown
    every = tuple([at for places in documents for at in places])
    return {every: show(_merged(list(documents.values())), budget)}


def _merged(documents: list[Document]) -> Document:
    text = "\n".join([each.text for each in documents])
    if not any(each.has_data for each in documents):
        return read_document(text, "")
    sources = [each.source if each.has_data else json.dumps(each.text) for each in documents]
    return read_document(text, join_elements(sources))
