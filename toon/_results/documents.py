"""A tool's result: its text, and what that text holds."""

from functools import cached_property
from hashlib import sha256
from typing import Any

from toon._results.contents import Contents, contents_of
from toon._results.embedded import json_value

ID = r"r[0-9]{12}"  # Digits take the fewest tokens, and the letter keeps the id a string.


class Document:
    """Each reading of the text is made on first use, and once."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def id(self) -> str:
        """It follows from the text, so processes agree on it with no counter to share."""
        digest = sha256(self.text.encode(errors="surrogatepass")).digest()
        return f"r{int.from_bytes(digest) % 10**12:012}"

    @cached_property
    def value(self) -> Any:
        """What the text is as JSON, or None."""
        return json_value(self.text)

    @property
    def is_data(self) -> bool:
        return type(self.value) in (dict, list)

    @cached_property
    def contents(self) -> Contents:
        return contents_of(self.text, self.value)
