"""What a log's first page shows: its kinds of error, and a failure planted in its middle.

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
# These are plainer than the product's own rules, and share no code with them.
_LEVEL = re.compile(
    r"\b(?:(FATAL|CRITICAL|SEVERE|ERROR|FAIL(?:URE)?)|INFO|WARN(?:ING)?|DEBUG|PASS)\b"
    r"|(\[(?:error|crit|emerg)\]|\b(?:error|fatal):|\d [EF] )|\d [VDIW] "
)
_VARYING = re.compile(r"\S*[\d/]\S*|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b")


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


def _errors(text: str) -> Iterator[int]:
    """Yield how many kinds of error there are, and how many of them each first page shows."""
    kinds = {}
    for number, line in enumerate(text.split("\n"), 1):
        if (level := _LEVEL.search(line)) and (level[1] or level[2]):
            kinds[number] = tuple(_VARYING.sub("", line[level.start() + 1 :]).split())
    yield len({*kinds.values()})
    for budget in _BUDGETS:
        page = toon.Results(budget, tokenizer="cl100k_base").show(text)
        numbers = map(int, re.findall(r"^(\d+)(?: ×\d+)?: ", page, re.MULTILINE))
        yield len({kinds[number] for number in numbers if number in kinds})


def _print(title: str, header: list[str], counts: dict[str, list[int]]) -> None:
    counts["all"] = [*map(sum, zip(*counts.values(), strict=True))]
    rows = [[name, *row] for name, row in counts.items()]
    print_table(f"{title}, by budget", ["log", *header, *map(str, _BUDGETS)], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", type=Path, nargs="+", metavar="LOG")
    texts = {path.name: read_log(path) for path in parser.parse_args().logs}
    _print("Kinds of error shown", ["kinds"], {name: [*_errors(t)] for name, t in texts.items()})
    found = {
        name: [text.count("\n"), toon.count_tokens(text, "cl100k_base"), *_found(text)]
        for name, text in texts.items()
    }
    _print(f"Planted failures shown, of {len(FAILURES)} for each log", ["lines", "tokens"], found)


if __name__ == "__main__":
    main()
