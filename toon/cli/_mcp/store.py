"""The texts of tool results, and the memory of those that were not shown whole."""

import random
import sys
from itertools import count
from string import ascii_lowercase
from threading import Lock
from typing import Any, NamedTuple

from toon._errors import ToonError, excerpt
from toon._json import JsonReader
from toon._numbers import read_exact

MOST_BYTES = 256 << 20
NOT_JSON: Any = object()


class Document(NamedTuple):
    text: str  # As the server wrote it.
    source: str  # The JSON of its data: the text itself, or structuredContent.
    value: Any

    @property
    def has_data(self) -> bool:
        return type(self.value) in (dict, list)


def read_document(text: str, source: str | None = None) -> Document:
    """What cannot be read without loss, such as a repeated key or NaN, counts as plain text."""
    source = text if source is None else source
    try:
        return Document(text, source, JsonReader(read_exact).read(source))
    except (ValueError, RecursionError):
        return Document(text, source, NOT_JSON)


class Store:
    """Holds texts, and forgets those longest unread. The newest stays, whatever its size."""

    def __init__(self) -> None:
        # An id from before a restart, or from another relay, must not name another result.
        self.prefix = "".join(random.choices(ascii_lowercase, k=3))
        self.numbers = count(1)
        self.texts: dict[str, tuple[str, str]] = {}
        self.size = 0
        self.latest: tuple[str, Document] | None = None  # Paging reads the JSON only once.
        self.lock = Lock()

    def new_id(self) -> str:
        return f"{self.prefix}{next(self.numbers)}"

    def put(self, id: str, document: Document) -> None:
        with self.lock:
            self.texts[id] = document.text, document.source
            self.size += _size(*self.texts[id])
            self.latest = id, document
            while self.size > MOST_BYTES and len(self.texts) > 1:
                self.size -= _size(*self.texts.pop(next(iter(self.texts))))

    def get(self, id: str) -> Document:
        with self.lock:
            if id not in self.texts:
                raise ToonError(
                    f"result {excerpt(id)} is unknown or has expired;"
                    " call the tool that gave it again, and use the new id"
                )
            self.texts[id] = self.texts.pop(id)
            if not self.latest or self.latest[0] != id:
                self.latest = id, read_document(*self.texts[id])
            return self.latest[1]


def _size(text: str, source: str) -> int:
    return sys.getsizeof(text) + (0 if source is text else sys.getsizeof(source))
