"""An agent's context from a version-control tool, generated from a seed.

It reconstructs the workload that writ publishes figures for. The vocabulary is model-written.
"""

from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any

_AREAS = ["auth", "billing", "search", "storage", "sync", "cli", "index", "merge", "config", "api"]
_PARTS = ["mod", "handlers", "store", "errors", "client", "schema", "cache", "parser", "session"]
_VERBS = ["Add", "Fix", "Refactor", "Speed up", "Document", "Test", "Simplify", "Validate"]
_THINGS = [
    "token refresh",
    "retry with backoff",
    "conflict detection",
    "cursor pagination",
    "the invoice export",
    "rate limits, quotas and bursts",
    "lock file handling",
    "three-way merge of renamed files",
    "error messages for expired sessions",
    "incremental indexing",
]
_STATUSES = ["active", "active", "complete", "complete", "pending", "blocked"]


def agent_context(
    seed: int = 1, specs: int = 5, seals: int = 10, files: int = 40
) -> dict[str, Any]:
    rng = Random(seed)
    now = datetime(2026, 3, 4, 12, tzinfo=UTC)

    def moment() -> str:
        return f"{now - timedelta(seconds=rng.randrange(3 * 86_400)):%Y-%m-%dT%H:%M:%SZ}"

    def task() -> str:
        return f"{rng.choice(_VERBS)} {rng.choice(_THINGS)} in {rng.choice(_AREAS)}"

    spec_rows = [
        {
            "id": f"S-{37 + number:03}",
            "description": task(),
            "status": rng.choice(_STATUSES),
            "agent": f"agent-{rng.randint(1, 4)}",
        }
        for number in range(specs)
    ]

    def seal(number: int, timestamp: str) -> dict[str, str]:
        spec = rng.choice(spec_rows)
        return {
            "id": f"seal-{number:04}",
            "summary": task(),
            "agent": spec["agent"],
            "timestamp": timestamp,
            "spec": spec["id"],
        }

    def file() -> dict[str, str]:
        spec, folder = rng.choice(spec_rows), rng.choice(["src", "src", "src", "tests"])
        return {
            "path": f"{folder}/{rng.choice(_AREAS)}/{rng.choice(_PARTS)}.rs",
            "hash": f"{rng.getrandbits(28):07x}",
            "modified": moment(),
            "agent": spec["agent"],
            "spec": spec["id"],
        }

    times = sorted(moment() for _ in range(seals))
    seal_rows = [seal(number, time) for number, time in enumerate(times, 32)][::-1]
    return {"files": [file() for _ in range(files)], "seals": seal_rows, "specs": spec_rows}
