"""Questions about a whole result: what one call costs, beside reading every page."""

from collections import Counter
from collections.abc import Callable, Iterator
from operator import itemgetter
from random import Random
from typing import Any, NamedTuple

import toon
from bench.common import print_table

_PAGE = 2000


class Question(NamedTuple):
    text: str
    document: str
    ask: dict[str, Any]
    answer: Callable[[Any], Any]  # From the document, what the page must hold.


def _commonest(values: Iterator[Any]) -> Any:
    return Counter(values).most_common(1)[0][0]


_QUESTIONS = [
    Question(
        "Which ruff rules fire most?",
        "ruff_check",
        {"count_by": "code"},
        lambda findings: _commonest(each["code"] for each in findings),
    ),
    Question(
        "Which releases are the newest?",
        "releases",
        {"path": "releases", "sort": "-upload_time", "limit": 5, "fields": "upload_time"},
        lambda data: max(data["releases"], key=lambda v: data["releases"][v][0]["upload_time"]),
    ),
    Question(
        "Where does this log fail?",
        "log",
        {"find": "error"},
        lambda lines: next(line for line in lines if "ERROR" in line).rpartition(": ")[2],
    ),
    Question(
        "Which issues have the most comments?",
        "github_issues",
        {"sort": "-comments", "limit": 3, "fields": "number,title,comments"},
        lambda issues: max(issues, key=itemgetter("comments"))["number"],
    ),
    Question(
        "Which labels are in use?",
        "github_issues",
        {"count_by": "labels.name"},
        lambda issues: _commonest(label["name"] for each in issues for label in each["labels"]),
    ),
    Question(
        "Which pods are backing off?",
        "k8s_events",
        {"path": "items", "find": "back-off", "fields": "involvedObject.name,message"},
        lambda data: next(e for e in data["items"] if e["reason"] == "BackOff")["message"],
    ),
    Question(
        "Which files changed most?",
        "github_commit_patch",
        {"path": "files", "sort": "-changes", "limit": 3, "fields": "filename,changes"},
        lambda commit: max(commit["files"], key=itemgetter("changes"))["filename"],
    ),
    Question(
        "How many instances are in each state?",
        "aws_ec2_instances",
        {"count_by": "Instances.State.Name"},
        lambda data: _commonest(
            each["Instances"][0]["State"]["Name"] for each in data["data"]["Reservations"]
        ),
    ),
]


def report(documents: dict[str, Any], tokenizer: str) -> None:
    documents = {"releases": _releases(), "log": _log()} | documents
    rows = []
    for question in _QUESTIONS:
        if (document := documents.get(question.document)) is None:
            continue
        one = toon.view(document, "auto", max_tokens=_PAGE, tokenizer=tokenizer, **question.ask)
        if f"{question.answer(document)}" not in f"{toon.loads(one.text)}":
            raise SystemExit(f"{question.text} The answer is not in:\n{one.text}")
        pages = [*_pages(document, question.ask.get("path"), tokenizer)]
        rows.append([question.text, len(pages), sum(pages), 1, one.tokens])
    header = ["question", "steps, paging", "tokens, paging", "steps, asking", "tokens, asking"]
    print_table(f"Reading every page of {_PAGE:,} tokens, or asking", header, rows)


def _pages(document: Any, path: str | None, tokenizer: str) -> Iterator[int]:
    ask: dict[str, Any] | None = {"path": path}
    while ask is not None:
        page = toon.view(document, "auto", max_tokens=_PAGE, tokenizer=tokenizer, **ask)
        yield page.tokens
        ask = page.next


def _releases() -> dict[str, Any]:
    """A package's files by version, in the order of text, as a package index gives them."""
    random = Random(1)
    versions = [f"{n // 100}.{n // 5 % 20}.{n % 5}" for n in range(260)]
    files = {
        version: [
            {
                "filename": f"example-{version}{suffix}",
                "sha256": random.randbytes(32).hex(),
                "size": random.randrange(10**5, 10**6),
                "upload_time": f"{2005 + n // 12}-{n % 12 + 1:02}-{random.randint(1, 28):02}",
            }
            for suffix in (".tar.gz", "-py3-none-any.whl")
        ]
        for n, version in enumerate(versions)
    }
    return {"name": "example", "releases": dict(sorted(files.items()))}


def _log() -> list[str]:
    random = Random(1)
    lines = [
        f"12:{n // 60:02}:{n % 60:02} INFO worker-{n % 7}: built part {random.randrange(10**6)}"
        for n in range(3000)
    ]
    lines[2345] = "12:39:05 ERROR worker-0: no space left on device"
    return lines
