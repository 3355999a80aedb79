"""Plant one odd record late among 400 real ones, and see whether a first page tells of it."""

import re
from collections import Counter
from random import Random
from typing import Any

import toon
from bench.common import print_table
from bench.records import ODDITIES, Planted, main_records, plant, resized

_LENGTH = 400
_BUDGET = 2000
_NAMES = {"value": "A rare value", "key": "A rare key", "number": "An outlying number"}


def report(documents: dict[str, Any], tokenizer: str, tries: int = 5) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for name, document in documents.items():
        if len(main_records(document)[1]) < 2:
            continue
        for oddity in ODDITIES:
            for attempt in range(tries):
                value = resized(document, _LENGTH)
                random = Random(f"{name} {oddity} {attempt}")
                if not (planted := plant(main_records(value)[1], oddity, random)):
                    continue
                counts[oddity, "planted"] += 1
                for digest in (True, False):
                    text = toon.render(
                        value,
                        "auto",
                        max_tokens=_BUDGET,
                        tokenizer=tokenizer,
                        digest=digest and None,
                    )
                    counts[oddity, f"{digest}"] += (is_told := tells_of(text, planted))
                    if digest and not is_told:
                        print(f"missed in {name}: {planted}")
    columns = ("planted", "False", "True")
    rows: list[list[Any]] = [
        [_NAMES[oddity], *[counts[oddity, column] for column in columns]] for oddity in ODDITIES
    ]
    rows.append(["All", *map(sum, zip(*[row[1:] for row in rows], strict=True))])
    header = ["oddity", "planted", "shown without the digest", "shown with it"]
    print_table(f"Odd records on a first page of {_BUDGET:,} tokens", header, rows)


def tells_of(text: str, planted: Planted) -> bool:
    """The oddity must be in the data, or in one clause of a comment with the record's index."""
    sign = planted.field[-1] if planted.value is True else f"{planted.value}"
    place = re.compile(rf"{re.escape(sign)}\b[^,;]*\[{planted.at}\]")
    lines = [line for line in text.split("\n") if not line.endswith("}:")]  # A header is no record.
    return any(place.search(line) if line.startswith("#") else sign in line for line in lines)
