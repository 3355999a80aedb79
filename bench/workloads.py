"""Generated data for the speed and memory benchmarks."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random
from typing import Any, NamedTuple

import toon

TEN_KEYS = {
    "id": 48213,
    "name": "Ada Lovelace",
    "email": "ada@example.com",
    "active": True,
    "score": 97.25,
    "role": "admin",
    "team": None,
    "created": "2026-03-04T10:00:00Z",
    "logins": 1204,
    "city": "London",
}


class Document(NamedTuple):
    name: str
    value: Any
    as_toon: str  # Canonical, which every peer can read.
    as_json: str


def as_document(name: str, value: Any) -> Document:
    compact = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return Document(name, value, toon.dumps(value, canonical=True), compact)


def table_rows(count: int) -> Iterator[dict[str, Any]]:
    for n in range(count):
        yield {
            "id": n,
            "name": f"user {n}",
            "score": n % 10_000 / 100,
            "active": n % 3 == 0,
            "city": ("Lagos", "Lima", "Oslo")[n % 3],
        }


def dated_rows(count: int) -> Iterator[dict[str, Any]]:
    """Yield rows of an int, a string, a float, a boolean and a datetime."""
    for row in table_rows(count):
        del row["city"]
        yield row | {"created": datetime(2026, 3, 4) + timedelta(seconds=row["id"] * 61)}


def flights(count: int) -> list[dict[str, Any]]:
    """Return flat rows of seven fields, as a query gives them."""
    random, carriers = Random(1), ["UA", "AA", "DL", "B6", "WN", "AS", "NK", "F9"]
    return [
        {
            "id": n,
            "carrier": random.choice(carriers),
            "tail": f"N{n % 9000}X",
            "departed": f"{datetime(2026, 1, 1) + timedelta(minutes=n):%Y-%m-%dT%H:%M:%SZ}",
            "delay": int(random.expovariate(1 / 30)) - 10,
            "miles": round(random.uniform(80, 2800), 1),
            "cancelled": random.random() < 0.02,
        }
        for n in range(count)
    ]
