"""Settings for the tests and the doctests: seeded properties, and no config from outside."""

import os

import pytest
from hypothesis import HealthCheck, settings

# TOON_EXAMPLES=5000 searches longer, from a fresh seed.
settings.register_profile(
    "toon",
    max_examples=int(os.environ.get("TOON_EXAMPLES", 150)),
    derandomize="TOON_EXAMPLES" not in os.environ,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("toon")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "xdg"))
    monkeypatch.setenv("TERM", "xterm")
    for name in ("TOON_FORMAT", "CI", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
