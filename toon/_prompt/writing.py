"""Writing a page in a format, and what `auto` picks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from toon._errors import ToonDecodeError, ToonError
from toon._formats import READERS, TOON_FORMATS, Reader, write_format
from toon._options import ReadOptions, WriteOptions
from toon._steps import read, write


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
    call: str
    end: str

    @property
    def has_comments(self) -> bool:
        return self.format in (*TOON_FORMATS, "auto")

    @property
    def is_dense(self) -> bool:
        if self.format == "auto":
            return self.reader == "large" and self.options.pack is not True
        return self.format == "toon-dense" or self.options.pack == "dense"

    @property
    def packs(self) -> bool:
        return self.has_comments and (self.format != "toon" or bool(self.options.pack))

    def write(
        self, data: Any, comments: list[str], is_part: bool, is_quick: bool
    ) -> tuple[str, str]:
        """Return the text and its format. `is_part` says that other records match too."""
        options = self.options.with_comments(comments)._replace(is_part=is_part)
        if self.format == "auto":
            return write_auto(data, options, self.reader, self.count, is_quick)
        if self.format == "dict":
            return "", ""
        return write_format(data, self.format, options), self.format


def write_auto(
    data: Any, options: WriteOptions, reader: Reader, count: Callable[[str], int], is_quick: bool
) -> tuple[str, str]:
    """Return the cheapest text that reads back with unpack=True, and its format.

    Dense text falls back to packed text by the estimate, so a quick choice leaves that to it.
    """
    richest = "toon-packed" if options.pack is True else "toon-dense"
    options = options._replace(legend=options.legend is not False, pack=False)
    if options.canonical:
        return write(data, options), "toon"
    if reader == "small":
        from toon._packing import pack_for_small_reader

        return pack_for_small_reader(data, options), "toon-dense"
    texts = {(lean := write(data, options)): "toon"}
    for format in [richest] if is_quick else dict.fromkeys(["toon-packed", richest]):
        if (text := write_format(data, format, options)) == lean:
            lean = ""  # Packing has found nothing in it to escape.
        texts.setdefault(text, format)
    ranked = sorted(texts, key=count) if len(texts) > 1 else [*texts]  # A tie goes to the plainer.
    best = ranked[1] if ranked[0] == lean and _has_marks(lean, options) else ranked[0]
    return best, texts[best]


def _has_marks(lean: str, options: WriteOptions) -> bool:
    """Lean text escapes nothing, so the data's own keys may look like marks."""
    reading = ReadOptions(indent=options.indent, max_expansion=None)
    try:
        return bool(read(lean, reading._replace(unpack=True)) != read(lean, reading))
    except ToonDecodeError:
        return True
