"""The benchmarks' input files, their clock and their tables."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from time import perf_counter, process_time
from typing import Any, NamedTuple

_LEAST_ROUNDS = 5
_LEAST_SAMPLE = 0.0002  # Seconds, so that the clock's own cost does not count.


class Pair(NamedTuple):
    work: str
    beside: str
    ours: Callable[[], Any]
    theirs: Callable[[], Any]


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


def best_seconds(pair: Pair, seconds: float) -> tuple[float, float]:
    """Take the CPU time of the two in turn, so that a drift in the machine's speed meets both."""
    calls = [pair.ours, pair.theirs]
    best, rounds, end = [_cpu_seconds(call, 1) for call in calls], 0, perf_counter() + seconds
    while rounds < _LEAST_ROUNDS or perf_counter() < end:
        rounds += 1
        for index, call in enumerate(calls):
            times = 1 + int(_LEAST_SAMPLE / max(best[index], 1e-6))
            for _ in range(2):  # The second time finds the caches as its own work leaves them.
                best[index] = min(best[index], _cpu_seconds(call, times))
    return best[0], best[1]


def _cpu_seconds(call: Callable[[], Any], times: int) -> float:
    start = process_time()
    for _ in range(times):
        call()
    return (process_time() - start) / times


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
