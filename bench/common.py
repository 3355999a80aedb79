"""The benchmarks' input files, and their tables."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any


def load_documents(paths: Iterable[Path]) -> dict[str, Any]:
    """Read each JSON file, and those in each folder."""
    documents = {}
    for path in paths:
        files = sorted(path.glob("*.json")) if path.is_dir() else [path]
        if not files:
            raise SystemExit(f"{path}: there is no .json file in this folder")
        for file in files:
            name = str(file) if file.stem in documents else file.stem
            try:
                documents[name] = json.loads(file.read_bytes())
            except (OSError, ValueError) as error:
                raise SystemExit(f"{file}: {error}") from None
    return documents


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, which reads well in a terminal and goes into the docs as it is."""
    cells = [list(header), *[list(map(_cell, row)) for row in rows]]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * widths[0], *["-" * (width - 1) + ":" for width in widths[1:]]])
    print(f"\n{title}\n")
    for first, *rest in cells:
        print(f"| {' | '.join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])} |")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else str(value)
