"""How much of what a tool's own list command would print does a first page show?

LISTINGS is a JSON file that gives, for each reply by its name, the path to its `records` and the
`columns` of its listing.
"""

import argparse
import json
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import Any

import toon
from bench.common import load_documents, print_table

_RECORDS = 20
_LONG_TEXT = 40  # Characters from which a text that is cut counts as shown.
_BUDGETS = (500, 1000, 2000, 4000, 8000)
_ALONE = 300  # Tokens for one record.


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.listings", description=__doc__)
    parser.add_argument("listings", type=Path, metavar="LISTINGS")
    parser.add_argument("paths", nargs="+", type=Path, help="JSON files, or folders of them")
    parser.add_argument("--tokenizer", default="cl100k_base")
    args = parser.parse_args(argv)
    documents = load_documents(args.paths)
    shares = {
        name: measure(documents[name], listing["records"], listing["columns"], args.tokenizer)
        for name, listing in json.loads(args.listings.read_bytes()).items()
    }
    means = [*map(mean, zip(*shares.values(), strict=True))]
    rows = [[name, *[f"{each:.0%}" for each in row]] for name, row in shares.items()]
    rows.append(["Mean", *[f"{each:.0%}" for each in means]])
    header = ["reply", *[f"{budget:,}" for budget in _BUDGETS], f"one record, {_ALONE}"]
    print_table(f"Share of the listing on a first page, by {args.tokenizer}", header, rows)
    worse = [name for name, row in shares.items() if any(b < a for a, b in pairwise(row[:-1]))]
    print(f"\nWorse with twice the budget: {', '.join(worse) or 'none'}")


def measure(document: Any, path: str, columns: list[str], tokenizer: str) -> list[float]:
    records = values_at(document, path)[:_RECORDS]
    shares = []
    for budget in _BUDGETS:
        page = toon.render(document, "auto", max_tokens=budget, tokenizer=tokenizer)
        shares.append(share_shown(records, values_at(toon.loads(page), path), columns, page))
    pages = [toon.render(each, "auto", max_tokens=_ALONE, tokenizer=tokenizer) for each in records]
    pairs = zip(records, pages, strict=True)
    return [*shares, mean(share_shown([r], [toon.loads(p)], columns, p) for r, p in pairs)]


def share_shown(records: list[Any], rows: list[Any], columns: list[str], page: str) -> float:
    """A cell counts if it is in its row, or if a note states it for all records."""
    note = " ".join(re.findall(r"(?m)^# (?:\S+: )?same in all \d+:(.*)", page)) + ","
    cells = []
    for at, record in enumerate(records):
        for column in columns:
            if true := values_at(record, column):
                shown = values_at(rows[at], column) if at < len(rows) else []
                is_in_row = len(shown) == len(true) and all(map(_counts_as, shown, true))
                cells.append(is_in_row or _is_stated(column, true, note))
    return mean(cells) if cells else 1


def values_at(value: Any, path: str) -> list[Any]:
    """A path goes through arrays, and an array at its end stands for its elements."""
    if type(value) is list:
        return [found for item in value for found in values_at(item, path)]
    if not path:
        return [value]
    key, _, rest = (path, "", "") if type(value) is dict and path in value else path.partition(".")
    return values_at(value[key], rest) if type(value) is dict and key in value else []


def _counts_as(shown: Any, true: Any) -> bool:
    if shown == true or type(shown) is not str or type(true) is not str:
        return bool(shown == true)
    return len(true) > _LONG_TEXT and shown.startswith(true[:_LONG_TEXT])


def _is_stated(column: str, true: list[Any], note: str) -> bool:
    spellings = [true[0], json.dumps(true[0], ensure_ascii=False)]
    spellings.append(json.dumps(true, ensure_ascii=False, separators=(",", ":")))
    return any(f" {column} {text}," in note for text in spellings)


if __name__ == "__main__":
    main()
