"""Fit JSON files to token budgets, and report what the pages show and what an answer costs."""

import argparse
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import mean, median
from typing import Any, NamedTuple

import toon
from bench import odd_records, one_call
from bench.common import load_documents, print_table
from bench.records import main_records, record_arrays

_BUDGETS = (500, 2000, 8000)
_CALLS: dict[str, dict[str, Any]] = {
    "toon": {"format": "toon"},
    "auto": {"format": "auto"},
    "auto, shorten": {"format": "auto", "shorten": True},
}


class Outcome(NamedTuple):
    fill: float | None  # None if the whole fits.
    records: int | None
    fields: float


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.budgets", description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="JSON files, or folders of them")
    parser.add_argument("--tokenizer", default="cl100k_base")
    parser.add_argument("--only", choices=_REPORTS)
    args = parser.parse_args(argv)
    documents = load_documents(args.paths)
    for name in [args.only] if args.only else _REPORTS:
        _REPORTS[name](documents, args.tokenizer)


def report(documents: dict[str, Any], tokenizer: str) -> None:
    rows = []
    for name, call in _CALLS.items():
        for budget in _BUDGETS:
            results = [fit(value, budget, tokenizer, call) for value in documents.values()]
            shown = [each for each in results if each]
            fills = [each.fill for each in shown if each.fill is not None]
            records = [each.records for each in shown if each.records is not None]
            rows.append(
                [
                    name,
                    budget,
                    len(results) - len(shown),
                    len(shown) - len(fills),
                    *[f"{f(fills):.0%}" if fills else None for f in (min, mean)],
                    f"{median(records):g}" if records else None,
                    f"{mean(each.fields for each in shown):.0%}" if shown else None,
                ]
            )
    header = ["call", "budget", "refused", "whole", "least fill", "mean fill", "records", "fields"]
    print_table(f"{len(documents)} files, by {tokenizer}", header, rows)


def fit(value: Any, budget: int, tokenizer: str, call: dict[str, Any]) -> Outcome | None:
    try:
        view = toon.view(value, max_tokens=budget, tokenizer=tokenizer, **call)
    except toon.ToonError as error:
        if "nothing fits" not in str(error):
            raise
        return None
    if (tokens := toon.count_tokens(view.text, tokenizer)) > budget:
        raise SystemExit(f"{tokens} tokens were written for a budget of {budget}")
    shown = (
        json.loads(view.text)
        if "json" in view.format
        else toon.loads(view.text, unpack=view.format != "toon")
    )
    records = None
    if (main := main_records(value))[1]:
        rows = dict(record_arrays(shown)).get(main[0], [])
        records = sum(isinstance(row, dict) for row in rows)
    fields = len(set(_fields(shown))) / (len(set(_fields(value))) or 1)
    return Outcome(tokens / budget if view.cuts else None, records, fields)


def _fields(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if isinstance(value, list):
        for item in value:
            yield from _fields(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            if key != "…":
                yield (*path, key)
                yield from _fields(item, (*path, key))


_REPORTS: dict[str, Callable[[dict[str, Any], str], None]] = {
    "fill": report,
    "odd": odd_records.report,
    "questions": one_call.report,
}


if __name__ == "__main__":
    main()
