"""Generated data for the speed and memory benchmarks."""

from collections.abc import Iterator
from typing import Any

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


def table_rows(count: int) -> Iterator[dict[str, Any]]:
    for n in range(count):
        yield {
            "id": n,
            "name": f"user {n}",
            "score": n % 10_000 / 100,
            "active": n % 3 == 0,
            "city": ("Lagos", "Lima", "Oslo")[n % 3],
        }
