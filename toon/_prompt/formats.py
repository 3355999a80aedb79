"""The output formats, by name, for data that is already plain."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from toon._errors import ToonError
from toon._options import WriteOptions
from toon._steps import write
from toon._syntax import write_json

Format: TypeAlias = Literal[
    "toon", "toon-packed", "toon-dense", "json", "json-compact", "jsonl", "auto"
]
TOON_FORMATS = ("toon", "toon-packed", "toon-dense")
FORMATS = (*TOON_FORMATS, "json", "json-compact", "jsonl", "auto")


class Text(NamedTuple):
    text: str
    format: str  # Never "auto", but what that chose.


def check_format(name: object, known: Sequence[str] = FORMATS) -> None:
    if name not in known:
        raise ToonError(f"unknown format {name!r}; use one of {', '.join(known)}")


def write_format(data: Any, format: str, options: WriteOptions) -> str:
    if format == "toon":
        return write(data, options)
    if format in TOON_FORMATS:
        if options.canonical:
            raise ToonError(f"{format} cannot be canonical: the official encoder never packs")
        return write(data, options._replace(pack=format == "toon-packed" or "dense"))
    if format == "jsonl" and type(data) in (list, tuple):
        return "\n".join(map(write_json, data))
    return write_json(data, options.indent if format == "json" else None)


def candidates(format: str, options: WriteOptions, needs_comments: bool) -> list[str]:
    if format != "auto":
        return [format]
    names = ["toon"] if options.canonical else [*TOON_FORMATS]
    return names if needs_comments else [*names, "json-compact"]


def write_cheapest(
    data: Any, formats: Sequence[str], options: WriteOptions, count: Callable[[str], int]
) -> Text:
    """A tie goes to the earlier format."""
    texts: dict[str, str] = {}
    for name in formats:
        texts.setdefault(write_format(data, name, options), name)
    cheapest = min(texts, key=count) if len(texts) > 1 else next(iter(texts))
    return Text(cheapest, texts[cheapest])
