"""Time what users do every day beside the quickest usual way, and print our time over its."""

import argparse
import io
import json
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import make_dataclass
from decimal import Decimal
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import orjson

import toon
from bench.common import Pair, best_seconds, load_documents, print_table
from bench.libraries import OURS, load_library
from bench.workloads import dated_rows

_ROWS = 20_000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.everyday", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="tool output: JSON files or folders")
    parser.add_argument("--only", default="", help="time only the work whose name holds this")
    args = parser.parse_args()
    report(load_documents(args.paths), args.only)


def report(documents: dict[str, Any], only: str = "") -> None:
    load_library(OURS)
    rows = []
    for pair in _row_pairs():
        if only in pair.work:
            ours, theirs = best_seconds(pair, 2.0)
            rows.append([pair.work, pair.beside, ours * 1000, ours / theirs])
    print_table(f"{_ROWS:,} rows", ["work", "beside", "our ms", "ours / theirs"], rows)

    ratios: dict[tuple[str, str], list[float]] = {}
    for value in documents.values():
        for pair in _document_pairs(value):
            if only in pair.work:
                ours, theirs = best_seconds(pair, 0.3)
                ratios.setdefault((pair.work, pair.beside), []).append(ours / theirs)
    if ratios:
        print_table(
            f"Tool output: the geometric mean of {len(documents)} files",
            ["work", "beside", "ours / theirs", "worst file"],
            [[*names, geometric_mean(each), max(each)] for names, each in ratios.items()],
        )


def _row_pairs() -> Iterator[Pair]:
    pandas, polars, pydantic = map(import_module, ["pandas", "polars", "pydantic"])
    rows = list(dated_rows(_ROWS))
    text, types = toon.dumps(rows), {name: type(cell) for name, cell in rows[0].items()}
    plain = toon.loads(text)

    def writing(work: str, beside: str, value: Any, theirs: Callable[[Any], Any]) -> Pair:
        assert toon.dumps(value) == text, work
        return Pair(work, beside, partial(toon.dumps, value), partial(theirs, value))

    yield writing("Dicts of plain values", "orjson.dumps", plain, orjson.dumps)
    yield writing("Dicts with a datetime", "orjson.dumps", rows, orjson.dumps)
    record = make_dataclass("Record", types.items())
    yield writing("Dataclasses", "orjson.dumps", [record(**row) for row in rows], orjson.dumps)
    model = pydantic.create_model("Model", **{name: (kind, ...) for name, kind in types.items()})
    adapter = pydantic.TypeAdapter(list[model])  # type: ignore[valid-type]
    models = adapter.validate_python(rows)
    yield writing("pydantic models", "TypeAdapter.dump_json", models, adapter.dump_json)
    to_json = partial(pandas.DataFrame.to_json, orient="records", date_format="iso")
    yield writing("pandas DataFrame", "its to_json", pandas.DataFrame(rows), to_json)
    frame = polars.DataFrame(rows)
    yield writing("polars DataFrame", "its write_json", frame, polars.DataFrame.write_json)
    priced = [row | {"score": Decimal(str(row["score"]))} for row in rows]
    with_hook = partial(orjson.dumps, default=float)
    yield writing("Dicts with a Decimal", "orjson.dumps, default=float", priced, with_hook)

    yield Pair(
        "dump of a generator",
        "orjson.dumps on each row",
        lambda: toon.dump(iter(rows), io.BytesIO()),
        lambda: io.BytesIO().writelines(orjson.dumps(row) + b"\n" for row in rows),
    )
    lines = "\n".join(orjson.dumps(row).decode() for row in rows)
    assert list(toon.iterrows(io.StringIO(text))) == [*map(orjson.loads, io.StringIO(lines))]
    yield Pair(
        "iterrows",
        "orjson.loads on each line",
        lambda: deque(toon.iterrows(io.StringIO(text)), 0),
        lambda: deque(map(orjson.loads, io.StringIO(lines)), 0),
    )


def _document_pairs(value: Any) -> Iterator[Pair]:
    as_json = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    dumps, loads = partial(json.dumps, value), partial(json.loads, as_json)
    yield Pair("dumps", "orjson.dumps", partial(toon.dumps, value), partial(orjson.dumps, value))
    styles: dict[str, Any] = {"packed": True, "dense": "dense"}
    for name, pack in styles.items():
        yield Pair(f"dumps, {name}", "json.dumps", partial(toon.dumps, value, pack=pack), dumps)
    for name, pack in styles.items():
        unpack = partial(toon.loads, toon.dumps(value, pack=pack))
        assert unpack() == value
        yield Pair(f"loads, {name}", "json.loads", unpack, loads)
    estimate = partial(toon.count_tokens, as_json)
    yield Pair("The token estimate", "tiktoken's count", estimate, partial(estimate, "o200k_base"))
    render = partial(toon.render, value, "auto", max_tokens=2000)
    yield Pair("A page of 2,000 tokens", "json.dumps of the whole", render, dumps)


if __name__ == "__main__":
    main()
