"""Writing a page in a format, and what `auto` picks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from toon._errors import ToonDecodeError, ToonError
from toon._formats import READERS, TOON_FORMATS, Reader, write_format
from toon._options import SIGN, ReadOptions, WriteOptions
from toon._packing import pack_for_small_reader
from toon._prompt.page.plans import Plan
from toon._prompt.page.table import write_tables
from toon._steps import read, write
from toon._unicode import escape_separators

_LEAST_SAVING, _LEAST_SHARE = 50, 0.9  # Tokens that a harder style saves, and what it may cost.


def check_reader(reader: object, format: str) -> None:
    if reader not in READERS:
        raise ToonError(f"unknown reader {reader!r}; use {' or '.join(READERS)}")
    if reader == "small" and format != "auto":
        raise ToonError(
            f"a small reader narrows what auto picks; use the format auto, not {format}"
        )


def contradiction(format: str, options: WriteOptions) -> str:
    """Say so if `pack` asks for what the format is not."""
    agreeing = ("toon", "auto", "toon-dense" if options.pack == "dense" else "toon-packed")
    if options.pack and format not in agreeing:
        return f"pack={options.pack!r} has no effect, because the format is {format}"
    return ""


@dataclass(frozen=True)
class Writer:
    """How the pages of one call are written. `page_of` explains `call` and `end`."""

    format: str
    options: WriteOptions
    reader: Reader
    count: Callable[[str], int]
    budget: int | None
    call: str
    end: str

    @property
    def has_comments(self) -> bool:
        return self.format in (*TOON_FORMATS, "auto")

    @property
    def packs(self) -> bool:
        is_lean = self.options.canonical or (self.format == "toon" and not self.options.pack)
        return self.has_comments and not is_lean and self.reader == "large"

    def write(
        self, data: Any, comments: list[str], is_part: bool, plans: Mapping[int, Plan] | None = None
    ) -> tuple[str, str]:
        """Return the text and its format. With `plans`, it is a listing."""
        options = self.options.with_comments(comments)._replace(is_part=is_part)
        if self.format in ("auto", "toon-dense") or options.pack == "dense":
            options = options._replace(legend=options.legend is not False)
        if self.format == "dict":
            return "", ""
        if self.reader == "small" and not options.canonical:
            return pack_for_small_reader(data, options._replace(pack=False)), "toon-dense"
        if self.packs and (plans is not None or (is_part and self.format == "auto")):
            text = write_tables(data, plans or {}, options._replace(pack=True))
            return text, "toon-packed" if f"\n{SIGN}\n" in f"\n{text}" else "toon"
        if self.format == "auto":
            return _write_auto(data, options, self.count, self.budget)
        text = write_format(data, self.format, options)
        is_beside_notes = self.call and not self.has_comments  # No string may seem to end a line.
        return escape_separators(text) if is_beside_notes else text, self.format


def _write_auto(
    data: Any, options: WriteOptions, count: Callable[[str], int], budget: int | None
) -> tuple[str, str]:
    """A style that is harder to read has to earn that. Return the text and its format."""
    styles = ["toon-packed"] if options.pack is True else ["toon-packed", "toon-dense"]
    options = options._replace(pack=False)
    best = lean = write(data, options), "toon"
    tokens = count(lean[0])
    if options.canonical:
        return lean
    # Dense text falls back to packed text, so the richest style is the cheapest.
    richest = write_format(data, styles[-1], options), styles[-1]
    if budget and min(tokens, count(richest[0])) > budget:
        return richest
    for format in (
        styles if _is_worth_it(count(richest[0]), tokens) or tokens > (budget or tokens) else ()
    ):
        text = richest[0] if format == richest[1] else write_format(data, format, options)
        if _is_worth_it(own := count(text), tokens) or own <= (budget or 0) < tokens:
            best, tokens = (text, format), own
    return (
        richest if best is lean and richest[0] != lean[0] and _has_marks(lean[0], options) else best
    )


def _is_worth_it(tokens: int, of_plainer: int) -> bool:
    return tokens <= min(_LEAST_SHARE * of_plainer, of_plainer - _LEAST_SAVING)


def _has_marks(lean: str, options: WriteOptions) -> bool:
    """Lean text escapes nothing, so the data's own keys may look like marks."""
    reading = ReadOptions(indent=options.indent, max_expansion=None)
    try:
        return bool(read(lean, reading._replace(unpack=True)) != read(lean, reading))
    except ToonDecodeError:
        return True
