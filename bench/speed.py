"""Time toon beside other libraries, in one run, and print the tables of docs/speed.md."""

import argparse
import json
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import pytest

import toon
from bench import everyday
from bench.common import load_documents, print_table
from bench.libraries import (
    JSON_LIBRARIES,
    NAMES,
    NATIVE_PEERS,
    OURS,
    OURS_PURE,
    PYTHON_PEER,
    module_name,
)
from bench.processes import import_seconds, peak_megabytes
from bench.workloads import TEN_KEYS, as_document, table_rows

# By action and input, then by library: the best seconds of each pass.
Times: TypeAlias = dict[tuple[str, str], dict[str, list[float]]]
_SMALL, _FEW, _MANY = "ten keys", "5,000 rows", "50,000 rows"
_ACTIONS = ("dumps", "loads")
_FASTEST = "the fastest peer on each file"
_OTHERS = (_FASTEST, *NATIVE_PEERS, PYTHON_PEER, OURS_PURE, *JSON_LIBRARIES)


class _Documents:
    """A pytest plugin that hands each document to the timed cases."""

    def __init__(self, documents: dict[str, Any]) -> None:
        self.documents = [as_document(*each) for each in documents.items()]

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "document" in metafunc.fixturenames:
            names = [document.name for document in self.documents]
            metafunc.parametrize("document", self.documents, ids=names, scope="module")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.speed", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="JSON files, or folders of them")
    parser.add_argument("--tool-output", nargs="+", type=Path, default=[], help="more such files")
    parser.add_argument("--passes", type=int, default=3, help="ratios are the median of these")
    parser.add_argument("--each-file", action="store_true", help="also print a row for each file")
    args = parser.parse_args()
    files, tool_output = load_documents(args.paths), load_documents(args.tool_output)
    generated = {_SMALL: TEN_KEYS, _FEW: [*table_rows(5_000)], _MANY: [*table_rows(50_000)]}
    times: Times = {}
    for _ in range(max(1, args.passes)):
        _run_pass(files | generated, times)
    for action in _ACTIONS if args.each_file else ():
        _report_files(action, [*files, _SMALL], times)
    _report_peers(list(files), times)
    everyday.report(tool_output)
    _report_libraries(times, generated[_MANY])


def _run_pass(documents: dict[str, Any], times: Times) -> None:
    with TemporaryDirectory() as folder:
        results = Path(folder, "results.json")
        options = "-q -rs --benchmark-quiet"
        cases = str(Path(__file__).with_name("timings.py"))
        arguments = [cases, *options.split(), f"--benchmark-json={results}"]
        if status := pytest.main(arguments, [_Documents(documents)]):
            raise SystemExit(status)
        for result in json.loads(results.read_bytes())["benchmarks"]:
            action, name, library = result["extra_info"]["case"]
            each = times.setdefault((action, name), {})
            each.setdefault(library, []).append(result["stats"]["min"])


def _ratio(theirs: list[float], ours: list[float]) -> float:
    """A shared machine's speed drifts, so only times from the same pass are divided."""
    return median(a / b for a, b in zip(theirs, ours, strict=True))


def _to_ours(library: str, action: str, names: list[str], times: Times) -> list[float]:
    each = [times[action, name] for name in names]
    rivals = (*NATIVE_PEERS, PYTHON_PEER) if library == _FASTEST else (library,)
    ratios = [[_ratio(one[it], one[OURS]) for it in rivals if it in one] for one in each]
    return [min(of_file) for of_file in ratios if of_file]


def _report_peers(files: list[str], times: Times) -> None:
    def cells(library: str, action: str) -> list[float | None]:
        ratios = _to_ours(library, action, files, times)
        small = min(_to_ours(library, action, [_SMALL], times), default=None)
        return [geometric_mean(ratios) if ratios else None, min(ratios, default=None), small]

    print_table(
        "Each library's time divided by ours, so above 1 we are faster",
        ["library", *[name for action in _ACTIONS for name in (action, "our worst", _SMALL)]],
        [[library, *cells(library, "dumps"), *cells(library, "loads")] for library in _OTHERS],
    )


def _report_files(action: str, names: list[str], times: Times) -> None:
    print_table(
        f"{action}: each library's time divided by ours",
        ["file", *_OTHERS],
        [
            [name, *[min(_to_ours(it, action, [name], times), default=None) for it in _OTHERS]]
            for name in names
        ],
    )


def _report_libraries(times: Times, rows: Any) -> None:
    json_import, table = import_seconds("json"), []
    with TemporaryDirectory() as folder:
        Path(folder, "toon").write_text(toon.dumps(rows))
        Path(folder, "json").write_text(json.dumps(rows, separators=(",", ":")))
        for library in NAMES:
            load = (
                f"from bench import libraries as l, workloads as w; l = l.load_library({library!r})"
            )
            file = Path(folder, "json" if library in JSON_LIBRARIES else "toon")
            inputs = {
                "dumps": f"[*w.table_rows({len(rows)})]",
                "loads": f"open({str(file)!r}).read()",
            }
            growth: list[float | None] = [None, None]
            memory = growth.copy()
            for index, (action, data) in enumerate(inputs.items()):
                if library in times[action, _MANY]:
                    many, few = times[action, _MANY][library], times[action, _FEW][library]
                    growth[index] = _ratio(many, few)
                    before, after = peak_megabytes(f"l.{action}(data)", f"{load}; data = {data}")
                    memory[index] = after - before
            start = None if library == OURS_PURE else import_seconds(module_name(library))
            table.append([library, *growth, *memory, start and start / json_import])
    print_table(
        f"Time for {_MANY} over {_FEW}, added peak memory for {_MANY}, and import time",
        ["library", "dumps growth", "loads growth", "dumps MB", "loads MB", "import / json's"],
        table,
    )


if __name__ == "__main__":
    main()
