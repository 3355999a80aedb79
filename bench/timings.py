"""The timed cases, for pytest-benchmark. `python -m bench.speed` runs them and prints ratios."""

from collections.abc import Callable
from timeit import timeit
from typing import Any, TypeAlias

import pytest

import toon
from bench.libraries import JSON_LIBRARIES, NAMES, OURS, OURS_PURE, load_library
from bench.workloads import Document

Case: TypeAlias = tuple[str, str, str]  # The action, the input and the library.


_CHECKED: set[Case] = set()
_ROUGH_SECONDS: dict[Case, float] = {}


@pytest.mark.parametrize("library", NAMES)
def test_dumps(benchmark: Any, document: Document, library: str) -> None:
    name, value, _, _ = document
    dumps, loads = load_library(library)
    case = "dumps", name, library
    _check(case, lambda: (loads or toon.loads)(dumps(value)) == value)
    _time(benchmark, case, dumps, value)


@pytest.mark.parametrize("library", NAMES)
def test_loads(benchmark: Any, document: Document, library: str) -> None:
    name, value, as_toon, as_json = document
    text = as_json if library in JSON_LIBRARIES else as_toon
    loads = load_library(library).loads
    if loads is None:
        pytest.skip("it only encodes")
    case = "loads", name, library
    _check(case, lambda: loads(text) == value)
    _time(benchmark, case, loads, text)


def _check(case: Case, is_right: Callable[[], bool]) -> None:
    """A peer that gets a file wrong is left out for that file. We may not."""
    try:
        assert case in _CHECKED or is_right(), "the data changes"
    except Exception as error:
        if case[2] in (OURS, OURS_PURE):
            raise
        pytest.skip(f"its round trip fails: {error}")
    _CHECKED.add(case)


def _time(benchmark: Any, case: Case, call: Callable[..., Any], *args: Any) -> None:
    benchmark.extra_info["case"] = case
    once = _ROUGH_SECONDS[case] = _ROUGH_SECONDS.get(case) or timeit(lambda: call(*args), number=1)
    calls = 1 + int(0.0002 / once)  # In each round, so that the clock's own cost does not count.
    benchmark.pedantic(call, args, rounds=1 + int(0.05 / (once * calls)), iterations=calls)
