"""Peak process memory for a table of five fields, written out and read back in."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.common import print_table
from bench.processes import peak_megabytes

_SETUP = """
import toon
from bench.workloads import table_rows
from toon.cli._main import main

def write(rows):
    with open(text, "w") as file:
        toon.dump(rows, file)

def check(rows):
    assert all(a == b for a, b in zip(rows, table_rows(n), strict=True))
"""
# In this order, each finds the file that it reads.
_STREAMED = {
    "dump a generator": "write(table_rows(n))",
    "dump a Table with count": "write(toon.Table(table_rows(n), count=n))",
    "iterrows": "check(toon.iterrows(open(text)))",
    "toon -d -f jsonl": "main([text, '-f', 'jsonl', '-o', lines])",
    "toon, from JSON Lines": "main([lines, '-f', 'toon', '-o', text])",
}
_PEER = {
    "toons.dumps, whole": "import toons; toons.dumps(list(table_rows(n)))",
    "toons.loads, whole": "import toons; toons.loads(open(text).read())",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.streams", description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="also run at ten times this")
    rows = parser.parse_args().rows
    peaks: dict[str, list[int | None]] = {name: [None, None] for name in _STREAMED | _PEER}
    with TemporaryDirectory() as folder:
        files = f"text, lines = {str(Path(folder, 'a.toon'))!r}, {str(Path(folder, 'a.jsonl'))!r}"
        for index, (count, cases) in enumerate([(rows, _STREAMED | _PEER), (rows * 10, _STREAMED)]):
            for name, code in cases.items():
                peaks[name][index] = round(peak_megabytes(code, f"{_SETUP}{files}; n = {count}")[1])
    header = ["MB at peak", f"{rows:,} rows", f"{rows * 10:,} rows"]
    print_table(__doc__, header, [[name, *each] for name, each in peaks.items()])


if __name__ == "__main__":
    main()
