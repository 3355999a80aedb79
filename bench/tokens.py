"""Count the tokens of a generated agent context, and of any JSON files, in each format."""

import argparse
import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import toon
from bench.chart import draw_chart
from bench.claude import claude_counter
from bench.common import load_documents, print_table
from bench.context import agent_context
from bench.sizes import FORMATS, Count, Sizes, measure, ratio, saving

_MAIN = ("json", "json-compact", "toon", "toon-packed")
_PUBLISHED_BY_WRIT = {"seal log": 0.29, "spec list": 0.10, "full context": 0.15}
_READS = 5
# The savings against compact JSON that --check holds, rounded down from what is measured.
FLOORS = {
    "cl100k_base": {"seal log": 0.22, "spec list": 0.215, "full context": 0.225},
    "o200k_base": {"seal log": 0.2, "spec list": 0.21, "full context": 0.22},
}


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.tokens", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="JSON files, or folders of them")
    counting = parser.add_mutually_exclusive_group()
    counting.add_argument("--tokenizer", choices=FLOORS, default="cl100k_base")
    counting.add_argument("--claude", metavar="MODEL", help="send the data to the API to count")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the results")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the files as SVG")
    parser.add_argument("--check", action="store_true", help="fail if the savings have fallen")
    args = parser.parse_args(argv)
    if args.chart and not args.paths:
        parser.error("--chart draws the files, so name some")
    if args.check and args.claude:
        parser.error("--check has floors only for tiktoken's encodings")

    name = args.claude or args.tokenizer
    count = claude_counter(name) if args.claude else partial(toon.count_tokens, tokenizer=name)
    try:
        results = run(load_documents(args.paths), count)
    except toon.ToonError as error:
        raise SystemExit(str(error)) from None
    print(f"Tokens by {name}")
    report(results)
    if args.json:
        args.json.write_text(json.dumps({"tokenizer": name, **results}, indent=2) + "\n")
    if args.chart:
        args.chart.write_text(draw_chart(results["files"], name), "utf-8")
    if args.check:
        check(results["context"], FLOORS[name])


def run(documents: dict[str, Any], count: Count) -> dict[str, dict[str, Sizes]]:
    context = agent_context()
    groups = {
        "context": {
            "seal log": {"seals": context["seals"]},
            "spec list": {"specs": context["specs"]},
            "full context": context,
        },
        "sections": {key: {key: rows} for key, rows in context.items()},
        "growth": {str(n): {"files": agent_context(files=n)["files"]} for n in (1, 10, 100, 1000)},
    }
    results = {
        group: {name: measure(name, value, count, _MAIN) for name, value in values.items()}
        for group, values in groups.items()
    }
    full = results["context"]["full context"]
    results["fleet"] = {
        str(agents): {f: {"tokens": full[f]["tokens"] * agents * _READS} for f in _MAIN}
        for agents in (1, 10, 100)
    }
    results["files"] = {name: measure(name, value, count) for name, value in documents.items()}
    return results


def report(results: dict[str, dict[str, Sizes]]) -> None:
    def row(name: str, sizes: Sizes) -> list[object]:
        savings = [f"{saving(sizes, baseline):.0%}" for baseline in _MAIN[:2]]
        return [name, *[sizes[format]["tokens"] for format in _MAIN], *savings]

    header = [*_MAIN, "toon saves vs json", "vs compact"]
    files = results["files"]
    real = {f"{name} (real)": files[name] for name in files if name.startswith("writ-")}
    workloads = results["context"] | real
    published = {name: f"{share:.0%}" for name, share in _PUBLISHED_BY_WRIT.items()}
    print_table(
        "An agent's context, in tokens. Our data is a reconstruction, unless marked as real.",
        ["workload", *header, "writ publishes"],
        [[*row(name, sizes), published.get(name)] for name, sizes in workloads.items()],
    )
    print_table(
        "The same in bytes",
        ["workload", *_MAIN],
        [[name, *[sizes[f]["bytes"] for f in _MAIN]] for name, sizes in workloads.items()],
    )
    for group, title, label in [
        ("sections", "The context by section", "section"),
        ("fleet", f"A fleet in which each agent reads the context {_READS} times", "agents"),
        ("growth", "The table of files as it grows", "rows"),
    ]:
        print_table(title, [label, *header], [row(*each) for each in results[group].items()])
    if files:
        _report_files(files)


def _report_files(files: dict[str, Sizes]) -> None:
    others = [format for format in FORMATS if format != "json-compact"]
    columns = [[ratio(sizes, format) for sizes in files.values()] for format in others]
    # A mean over only the flat files could not be compared with the others.
    means = [geometric_mean(filter(None, column)) if all(column) else None for column in columns]
    compact = [sizes["json-compact"]["tokens"] for sizes in files.values()]
    print_table(
        "Files: tokens as compact JSON, and each format as a multiple of that",
        ["file", "json-compact", *others],
        [*zip(files, compact, *columns, strict=True), ["geometric mean", None, *means]],
    )


def check(context: dict[str, Sizes], floors: dict[str, float]) -> None:
    for name, floor in floors.items():
        for format in ("toon", "toon-packed"):
            if (share := saving(context[name], "json-compact", format)) < floor:
                raise SystemExit(f"{name}: {format} saves {share:.1%}, below {floor:.1%}")


if __name__ == "__main__":
    main()
