"""Depth, cycles, and inputs so large that a quadratic step would not finish."""

import pytest

import toon
from tests.support import nested

WRAPS = {
    "objects": lambda inner: {"k": inner},
    "arrays": lambda inner: [inner],
    "wide objects": lambda inner: {"k": inner, "n": 1},
}
MANY = 100_000
LARGE = {
    "columns": lambda: [{f"c{n}": n for n in range(MANY)}] * 2,
    "quoted cells": lambda: ["a,b"] * MANY,
    "quoted names": lambda: [{f"c,{n}": 'q"' for n in range(MANY)}],
    "escapes": lambda: {"s": '\n"\\\t' * 2_500_000},
    "one key each": lambda: [{f"k{n}": n} for n in range(10_000)],
    "a late odd row": lambda: nested(60, lambda inner: [{"a": 1}] * 50 + [{"a": inner}]),
}


@pytest.mark.parametrize("pack", [False, True])
@pytest.mark.parametrize("wrap", WRAPS.values(), ids=WRAPS)
def test_200_levels_work_and_201_do_not(wrap, pack):
    value = nested(200, wrap)
    assert toon.loads(toon.dumps(value, pack=pack), unpack=pack) == value
    for levels in (201, 5000):
        with pytest.raises(toon.ToonEncodeError, match="deeper than 200"):
            toon.dumps(nested(levels, wrap), pack=pack)


def test_200_levels_work_in_a_header_and_in_list_items():
    for value in ([nested(199, WRAPS["objects"])], nested(100, lambda inner: [{"k": inner}, 0])):
        assert toon.loads(toon.dumps(value)) == value


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{'  ' * n}k:\n" for n in range(200)),
        "[1]:\n" + "".join(f"{'  ' * n}- [1]:\n" for n in range(1, 3000)),
        "[1]" + "{k" * 200 + "}" * 200 + ":\n  1",
        "[1]" + "{k" * 50_000 + "}" * 50_000 + ":\n  1",
    ],
    ids=range(4),
)
def test_text_past_200_levels_is_refused(text):
    with pytest.raises(toon.ToonDecodeError, match="deeper than 200"):
        toon.loads(text)


def test_a_cycle_is_an_error_and_a_shared_value_is_not():
    twice = [1]
    assert toon.dumps({"a": twice, "b": twice}) == "a[1]: 1\nb[1]: 1"
    cycle = {}
    cycle["a"] = cycle["b"] = [cycle, cycle]
    with pytest.raises(toon.ToonEncodeError, match=r"a\[0\].*circular"):
        toon.dumps(cycle)


@pytest.mark.parametrize("pack", [False, True])
@pytest.mark.parametrize("make", LARGE.values(), ids=LARGE)
def test_a_large_input_reads_back(make, pack):
    value = make()
    assert toon.loads(toon.dumps(value, pack=pack), unpack=pack) == value
