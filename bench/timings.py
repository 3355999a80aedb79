"""The timed cases, for pytest-benchmark. `python -m bench.speed` runs them and prints ratios."""

import io
import json
from collections import deque
from collections.abc import Callable
from dataclasses import make_dataclass
from importlib import import_module
from typing import Any

import pytest

import toon
from bench.libraries import JSON_LIBRARIES, NAMES, OURS, OURS_PURE, load_library
from bench.workloads import table_rows


@pytest.mark.parametrize("library", NAMES)
def test_dumps(benchmark: Any, document: tuple[str, Any], library: str) -> None:
    name, value = document
    dumps, loads = load_library(library)
    _check(lambda: (loads or toon.loads)(dumps(value)) == value, library)
    _time(benchmark, ("dumps", name, library), dumps, value)


@pytest.mark.parametrize("library", NAMES)
def test_loads(benchmark: Any, document: tuple[str, Any], library: str) -> None:
    name, value = document
    text = toon.dumps(value, canonical=True)
    if library in JSON_LIBRARIES:
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    loads = load_library(library).loads
    if loads is None:
        pytest.skip("it only encodes")
    _check(lambda: loads(text) == value, library)
    _time(benchmark, ("loads", name, library), loads, text)


def _other_inputs() -> dict[str, Callable[[], object]]:
    rows = list(table_rows(20_000))
    row = make_dataclass("Row", list(rows[0]))
    instances, frame = [row(**each) for each in rows], import_module("pandas").DataFrame(rows)
    ragged = [each | {"tags": ["a", "b"]} if each["id"] % 3 else each for each in rows]
    packed, text = toon.dumps(ragged, pack=True), toon.dumps(rows)
    return {
        "dicts": lambda: toon.dumps(rows),
        "dataclasses": lambda: toon.dumps(instances),
        "DataFrame": lambda: toon.dumps(frame),
        "dump a generator": lambda: toon.dump(iter(rows), io.StringIO()),
        "pack": lambda: toon.dumps(ragged, pack=True),
        "unpack": lambda: toon.loads(packed, unpack=True),
        "iterrows": lambda: deque(toon.iterrows(io.StringIO(text)), 0),
    }


_OTHER_INPUTS = _other_inputs()


@pytest.mark.parametrize("library", [OURS, OURS_PURE])
@pytest.mark.parametrize("name", _OTHER_INPUTS)
def test_other_inputs(benchmark: Any, name: str, library: str) -> None:
    load_library(library)
    _time(benchmark, ("other", name, library), _OTHER_INPUTS[name])


def _check(is_right: Callable[[], bool], library: str) -> None:
    """A peer that gets a file wrong is left out for that file. We may not."""
    if library in (OURS, OURS_PURE):
        assert is_right()
        return
    try:
        if not is_right():
            pytest.skip("its round trip changes the data")
    except Exception as error:
        pytest.skip(f"its round trip fails: {error}")


def _time(benchmark: Any, case: tuple[str, str, str], call: Callable[..., Any], *args: Any) -> None:
    benchmark.extra_info["case"] = case
    benchmark(call, *args)
