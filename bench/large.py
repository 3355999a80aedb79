"""Time large results beside plain Python, and take their peak memory."""

import argparse
import json
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from operator import itemgetter
from typing import Any

import toon
from bench.common import Pair, best_seconds, print_table
from bench.processes import peak_megabytes
from bench.workloads import flights

_SMALL_ARRAYS = 4  # Rows for each array, in the object of small arrays.


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.large", description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--only", default="", help="time only the work whose name holds this")
    args = parser.parse_args()
    table = []
    for pair in _pairs(flights(args.rows)):
        if args.only in pair.work:
            ours, theirs = best_seconds(pair, 0)
            table.append([pair.work, pair.beside, round(ours * 1000), ours / theirs])
    print_table(f"{args.rows:,} rows", ["work", "beside", "our ms", "ours / theirs"], table)
    if not args.only:
        _report_memory(args.rows)


def _pairs(rows: list[dict[str, Any]]) -> Iterator[Pair]:
    as_json = partial(json.dumps, rows)
    frame, database = import_module("pandas").DataFrame(rows), sqlite3.connect(":memory:")
    frame.to_sql("flights", database, index=False)
    sources: dict[str, Callable[[], Any]] = {
        "dicts": lambda: rows,
        "a pandas frame": lambda: frame,
        "a sqlite3 cursor": lambda: database.execute("select * from flights"),
    }
    for name, source in sources.items():
        assert f"of {len(rows)}" in _first_page(source), name
        yield Pair(f"show of {name}", "json.dumps", partial(_first_page, source), as_json)

    read = _reader(rows)

    def late() -> list[Any]:
        return [row for row in rows if row["carrier"] == "UA" and row["delay"] > 100]

    where = partial(read, where="carrier=UA and delay>100")
    assert f"of {len(late())} that match" in where()
    yield Pair("where on two fields", "A list comprehension", where, late)
    assert "N4711X" in read(find="n4711x")
    yield Pair("find", "json.dumps", partial(read, find="n4711x"), as_json)
    by_delay = partial(sorted, rows, key=itemgetter("delay"), reverse=True)
    yield Pair("sort, limit=10", "sorted", partial(read, sort="-delay", limit=10), by_delay)
    count = partial(read, count_by="carrier")
    yield Pair("count_by", "Counter", count, lambda: Counter(row["carrier"] for row in rows))
    yield Pair("count_by, totals", "json.dumps", partial(count, totals="delay"), as_json)

    starts = range(0, len(rows), _SMALL_ARRAYS)
    groups = {f"day {at}": rows[at : at + _SMALL_ARRAYS] for at in starts}
    where = partial(_reader(groups), where="carrier=UA and delay>100")
    assert f"of {len(late())} that match" in where()
    yield Pair(f"where, in {len(groups):,} small arrays", "json.dumps", where, as_json)


def _first_page(source: Callable[[], Any]) -> str:
    return toon.Results().show(source())


def _reader(value: Any) -> Callable[..., str]:
    """The first question parses the stored text, so one is asked before the clock runs."""
    results = toon.Results()
    read = partial(results.toon_read, re.findall(r"result=(\w+)", results.show(value))[0])
    read(limit=1)
    return read


def _report_memory(count: int) -> None:
    imports = "import toon; from bench.workloads import flights; toon.Results().show([0])"
    start, _ = peak_megabytes("", imports)
    rows, peak = peak_megabytes("toon.Results().show(rows)", f"{imports}; rows = flights({count})")
    row = [
        "show of dicts",
        round(rows - start),
        round(peak - start),
        (peak - start) / (rows - start),
    ]
    print_table("Peak memory", ["work", "MB of the rows", "MB at peak", "peak / rows"], [row])


if __name__ == "__main__":
    main()
