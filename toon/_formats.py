"""The output formats, by name, for data that is already plain."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from toon._errors import ToonError
from toon._json import write_json
from toon._options import WriteOptions
from toon._steps import write

Format: TypeAlias = Literal[
    "toon", "toon-packed", "toon-dense", "json", "json-compact", "jsonl", "auto"
]
Reader: TypeAlias = Literal["large", "small"]
TOON_FORMATS = ("toon", "toon-packed", "toon-dense")
FORMATS = (*TOON_FORMATS, "json", "json-compact", "jsonl", "auto")
READERS = ("large", "small")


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
