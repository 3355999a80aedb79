"""The room on a page, and the note that tells a model how to get the next one."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from toon._errors import ToonError
from toon._prompt import TokenCounter, most, spell_arguments

UNLIMITED = sys.maxsize // 256
LEAST_PART = 90  # Tokens. With fewer, a part of a page would be little more than its notes.
_LONGEST_TOKEN = 128  # Characters. A text beyond this for each token is not worth counting.
_JOINT = 2  # Tokens that a line break between two texts may add.


@dataclass(frozen=True)
class Room:
    tokens: int
    counter: TokenCounter
    call: str = ""  # As in "call toon_read with result=ID".

    @property
    def budget(self) -> int | None:
        return None if self.tokens == UNLIMITED else self.tokens

    def count(self, text: str) -> int:
        return self.counter.count(text)

    def tokens_of(self, texts: Sequence[str]) -> int:
        """A client may show the texts apart, or join them."""
        if (length := sum(map(len, texts))) > _LONGEST_TOKEN * self.tokens:
            return length
        joined = self.count("\n".join(texts)) if len(texts) > 1 else 0
        return max(joined, sum(map(self.count, texts)))

    def holds(self, *texts: str) -> bool:
        return self.budget is None or self.tokens_of(texts) <= self.tokens

    def checked(self, texts: list[str]) -> list[str]:
        if not self.holds(*texts):
            raise ToonError(f"that does not fit in {self.tokens} tokens; ask for less, with path")
        return texts

    def beside(self, *texts: str) -> "Room":
        """Return the room that is left beside some texts."""
        if (left := self.less(*texts)).tokens < 1:
            raise ToonError(f"the notes alone take more than {self.tokens} tokens")
        return left

    def less(self, *texts: str) -> "Room":
        if self.budget is None:
            return self
        used = sum([self.count(text) + _JOINT for text in texts if text])
        return replace(self, tokens=self.tokens - used)

    def share(self, parts: int) -> "Room":
        return replace(self, tokens=self.tokens // parts - _JOINT) if self.budget else self

    def most(self, total: int, write: Callable[[int], list[str]]) -> int:
        """Return how many of `total` things fit, or 0. `write` gives the page with so many."""
        if self.budget is None:
            return total
        return most(total, lambda count: self.tokens_of(write(count)), self.tokens)

    def shortened(self, text: str) -> str:
        """Keep both ends: a message ends with its cure, and prose with its closing words."""
        kept = self.most(len(text), lambda kept: [ends_of(text, kept)])
        return ends_of(text, kept)

    def more(self, **arguments: Any) -> str:
        given = {name: value for name, value in arguments.items() if value}
        return f"# more: {self.call} {spell_arguments(given)}"


def ends_of(text: str, kept: int) -> str:
    if len(text) <= kept + len("…+9…"):
        return text
    start = kept - kept // 3
    return f"{text[:start]}…+{len(text) - kept}…{text[len(text) - (kept - start) :]}"
