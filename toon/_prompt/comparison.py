"""What one value costs in each format."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Unpack

from toon._formats import TOON_FORMATS, write_format
from toon._options import Style, WriteOptions
from toon._prompt.request import checked_style
from toon._prompt.tokens import TokenCounter, Tokenizer, counter_for
from toon._values import plain

_COMPARED = ("json", "json-compact", *TOON_FORMATS)
_BAR_WIDTH = 16


@dataclass(frozen=True)
class Cost:
    """One format's size. A saving is a share of JSON's tokens, and negative for a loss."""

    format: str
    bytes: int
    tokens: int
    saving_vs_json: float
    saving_vs_compact: float


@dataclass(frozen=True, repr=False)
class Comparison:
    """Costs by format name. It prints as a table."""

    __module__ = "toon"

    rows: tuple[Cost, ...]
    tokenizer: str
    estimated: bool

    @property
    def cheapest(self) -> str:
        return min(self.rows, key=lambda row: row.tokens).format

    def __getitem__(self, format: str) -> Cost:
        return {row.format: row for row in self.rows}[format]

    def __iter__(self) -> Iterator[Cost]:
        return iter(self.rows)

    def __repr__(self) -> str:
        return draw(self, getattr(sys.stdout, "encoding", None))


def compare(obj: Any, tokenizer: Tokenizer = None, **style: Unpack[Style]) -> Comparison:
    """Return the bytes and tokens of `obj` as JSON, and in each style of TOON.

    >>> compare([{"id": n, "name": "Ada"} for n in range(9)]).cheapest
    'toon'
    """
    counter, writing = counter_for(tokenizer), checked_style(style)
    return compare_plain(plain(obj, writing), writing, counter)


def compare_plain(data: Any, options: WriteOptions, counter: TokenCounter) -> Comparison:
    for_others = options._replace(canonical=False, pack=False)
    styles = {"json": WriteOptions(), "toon": options._replace(pack=False)}
    sizes = {}
    for name in _COMPARED:
        text = write_format(data, name, styles.get(name, for_others))
        sizes[name] = len(text.encode()), counter.count(text)
    json, compact = sizes["json"][1], sizes["json-compact"][1]
    rows = [
        Cost(name, size, tokens, _saving(tokens, json), _saving(tokens, compact))
        for name, (size, tokens) in sizes.items()
    ]
    return Comparison(tuple(rows), counter.name, counter.is_estimate)


def _saving(tokens: int, baseline: int) -> float:
    return 1 - tokens / baseline if baseline else 0.0


def draw(comparison: Comparison, encoding: str | None) -> str:
    """Lay out the table, with bars that a stream in `encoding` can carry."""
    block = "█" if "█".encode(encoding or "utf-8", "ignore") else "#"
    about = "~" if comparison.estimated else ""
    most = max(1, *[row.tokens for row in comparison])
    table = [("format", "bytes", "tokens", "saved vs json", "vs compact", "")]
    for row in comparison:
        bar = block * -(-row.tokens * _BAR_WIDTH // most)
        savings = f"{row.saving_vs_json:z.0%}", f"{row.saving_vs_compact:z.0%}"
        table.append((row.format, f"{row.bytes:,}", f"{about}{row.tokens:,}", *savings, bar))
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:]), bar]).rstrip()
        for name, *numbers, bar in table
    ]
    source = "an estimate" if comparison.estimated else f"counted by {comparison.tokenizer}"
    return "\n".join([*lines, f"cheapest: {comparison.cheapest} (tokens are {source})"])
