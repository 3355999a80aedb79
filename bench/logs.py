"""How often the first page of a long log shows a failure that was planted in its middle.

python -m bench.logs LOG ...
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random

import toon
from bench.common import print_table

# Model-written. Some have no word that a list of error words would know.
FAILURES = [
    "cannot write /srv/cache/ledger.db: the disk quota is used up",
    "giving up on /opt/mirror/index.xz after 5 attempts, connection reset by peer",
    "Killed",
    "Segmentation fault (core dumped)",
    "ERROR: permission denied",
    "KeyError: 'tenant_id'",
    "checksum differs from the one in the manifest, skipping the rest",
    "certificate has expired",
]
_BUDGETS = (300, 1000, 2000)
_STAMP = re.compile(r"[^A-Za-z]*(?<= )|")


def planted(text: str, failure: str, rng: Random) -> str:
    """Put a line in the middle half. It starts with the time or number that its neighbour has."""
    lines = text.split("\n")
    at = rng.randrange(len(lines) // 4, 3 * len(lines) // 4)
    stamp = _STAMP.match(lines[at])
    assert stamp
    return "\n".join([*lines[:at], stamp[0] + failure, *lines[at:]])


def read_log(path: Path) -> str:
    return path.read_bytes().decode(errors="replace")


def _found(text: str) -> Iterator[int]:
    rng = Random(1)
    logs = {failure: planted(text, failure, rng) for failure in FAILURES}
    for budget in _BUDGETS:
        results = toon.Results(budget, tokenizer="cl100k_base")
        yield sum([failure in results.show(log) for failure, log in logs.items()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", type=Path, nargs="+", metavar="LOG")
    texts = {path.name: read_log(path) for path in parser.parse_args().logs}
    counts = [
        [text.count("\n"), toon.count_tokens(text, "cl100k_base"), *_found(text)]
        for text in texts.values()
    ]
    counts.append([*map(sum, zip(*counts, strict=True))])
    rows = [[name, *row] for name, row in zip([*texts, "all"], counts, strict=True)]
    title = f"Planted failures shown, of {len(FAILURES)} for each log, by budget"
    print_table(title, ["log", "lines", "tokens", *map(str, _BUDGETS)], rows)


if __name__ == "__main__":
    main()
