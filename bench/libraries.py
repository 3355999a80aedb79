"""The libraries that are measured, each behind the same two calls."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

OURS, OURS_PURE = "toon", "toon (pure)"
NATIVE_PEERS = ["toons", "ctoon", "toony", "etoon"]
if sys.version_info >= (3, 13):
    NATIVE_PEERS.append("msgspec-toon")
PYTHON_PEER = "toon-format"
JSON_LIBRARIES = ("json", "orjson")
NAMES = (OURS, OURS_PURE, PYTHON_PEER, *NATIVE_PEERS, *JSON_LIBRARIES)


class Library(NamedTuple):
    dumps: Callable[[Any], Any]
    loads: Callable[[Any], Any] | None


def module_name(name: str) -> str:
    return "toon" if name == OURS_PURE else name.replace("-", "_")


def load_library(name: str) -> Library:
    """Import a library. For ours, this also selects the path that the name stands for."""
    module = import_module(module_name(name))
    if name in (OURS, OURS_PURE):
        if not module.ACCELERATED:
            raise SystemExit("the accelerator is not loaded; build it, and unset TOON_PURE")
        module._native.use(name == OURS)
    if name == "msgspec-toon":
        return Library(module.encode, module.decode)
    return Library(module.dumps, getattr(module, "loads", None))
