"""A tool's result: its text, and what that text holds."""

from functools import cached_property
from hashlib import sha256
from typing import Any, Literal, TypeAlias

from toon._results.text import Contents, Lines, contents_of, json_value

ID = r"r[0-9]{12}"  # Digits take the fewest tokens, and the letter keeps the id a string.
# A Python value is always written anew, and a message if it is JSON and that is cheaper. A text
# stays as it is while it fits, and so does a file, which is paged as lines even if it holds data.
Origin: TypeAlias = Literal["value", "message", "text", "file"]


class Document:
    """Each reading of the text is made on first use, and once."""

    def __init__(self, text: str, origin: Origin = "text", value: Any = None) -> None:
        self.text = text
        self.origin = origin
        if value is not None:
            self.value = value

    @cached_property
    def id(self) -> str:
        """It follows from the text, so processes agree on it. A file's is odd, and no other is."""
        digest = sha256(self.text.encode(errors="surrogatepass")).digest()
        return f"r{int.from_bytes(digest) * 2 % 10**12 + (self.origin == 'file'):012}"

    @cached_property
    def value(self) -> Any:
        """What the text is as JSON, or None."""
        return json_value(self.text)

    @property
    def is_data(self) -> bool:
        return type(self.value) in (dict, list, tuple)

    @cached_property
    def lines(self) -> Lines:
        is_quoted = self.origin != "file" and type(self.value) is str
        return Lines(self.value if is_quoted else self.text)

    @cached_property
    def contents(self) -> Contents | None:
        return contents_of(self.text, self.value)

    def let_go(self) -> None:
        """Keep nothing of a value that its tool may still change."""
        if self.origin == "value":
            vars(self).pop("value", None)
            vars(self).pop("contents", None)
