"""The bytes and tokens of one value in each format."""

import csv
import io
from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeAlias

import yaml

import toon

Count: TypeAlias = Callable[[str], int]
Sizes: TypeAlias = dict[str, dict[str, int]]  # By format, then "bytes" or "tokens".
FORMATS = (
    "json",
    "json-compact",
    "yaml",
    "csv",
    "toon-canonical",
    "toon",
    "toon-packed",
    "toon-dense",
    "bpp",
    "soon",
)
_STYLES: dict[str, dict[str, Any]] = {
    "toon-canonical": {"canonical": True},
    "toon": {},
    "toon-packed": {"pack": True},
    "toon-dense": {"pack": "dense"},
}
_PEERS = {"bpp": "bpp", "soon": "soon_format"}


def measure(name: str, value: Any, count: Count, formats: tuple[str, ...] = FORMATS) -> Sizes:
    texts = {format: _write(name, value, format) for format in formats}
    return {
        format: {"bytes": len(text.encode()), "tokens": count(text)}
        for format, text in texts.items()
        if text is not None
    }


def _write(name: str, value: Any, format: str) -> str | None:
    if format == "yaml":
        dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
        text = yaml.dump(value, Dumper=dumper, allow_unicode=True, sort_keys=False, width=1 << 30)
        return text.removesuffix("\n")
    if format == "csv":
        return _csv(value)
    if format in _PEERS:
        return _peer(_PEERS[format], value)
    if format not in _STYLES:
        return toon.render(value, "json" if format == "json" else "json-compact")
    text = toon.dumps(value, **_STYLES[format])
    if toon.loads(text, unpack="pack" in _STYLES[format]) != value:
        raise SystemExit(f"{name} does not survive a round trip as {format}, so it is not counted")
    return text


def _peer(module: str, value: Any) -> str | None:
    """A peer counts at its defaults, where it is installed and gives the value back."""
    try:
        peer = import_module(module)
        text: str = peer.encode(value)
        return text if peer.decode(text) == value else None
    except (ImportError, ValueError):
        return None


def _csv(value: Any) -> str | None:
    """Only one flat table is CSV."""
    if not (isinstance(value, list) and value and isinstance(value[0], dict)):
        return None
    for row in value:
        is_alike = isinstance(row, dict) and row.keys() == value[0].keys()
        if not is_alike or any(isinstance(cell, dict | list) for cell in row.values()):
            return None
    file = io.StringIO()
    writer = csv.DictWriter(file, value[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(value)
    return file.getvalue().removesuffix("\n")


def ratio(sizes: Sizes, format: str, baseline: str = "json-compact") -> float | None:
    return sizes[format]["tokens"] / sizes[baseline]["tokens"] if format in sizes else None


def saving(sizes: Sizes, baseline: str, format: str = "toon") -> float:
    return 1 - sizes[format]["tokens"] / sizes[baseline]["tokens"]
