"""Depth, cycles, and inputs so large that a quadratic step would not finish."""

import io
import json
import tracemalloc
from collections import deque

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


def groups(rows, levels=198, declared=None, key=""):
    """Each row is four bytes, and stands for `levels` objects inside its own."""
    count = rows if declared is None else declared
    return f"{key}[{count}]" + "{k" * (levels + 1) + "}" * (levels + 1) + ":" + "\n  1" * rows


READERS = {
    "loads": toon.loads,
    "lenient": lambda text, **options: toon.loads(text, strict=False, **options),
    "unpack": lambda text, **options: toon.loads(text, unpack=True, **options),
    "load": lambda text, **options: toon.load(io.BytesIO(text.encode()), **options),
    "iterrows": lambda text, **options: [None for _ in toon.iterrows(text, **options)],
}


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
@pytest.mark.slow
def test_a_million_values_are_free_and_more_need_their_bytes(read):
    assert len(read(groups(10_000, 100))) == 10_000
    text = groups(10_001, 100)
    with pytest.raises(toon.ToonDecodeError, match=r"more than 20 .* max_expansion=None"):
        read(text)
    for limit in (25, None):
        assert len(read(text, max_expansion=limit)) == 10_001


SHARED = json.dumps({f"k{n}": {} for n in range(500)})


@pytest.mark.parametrize(
    "text",
    [
        groups(250_000),
        groups(25_000, declared=1),
        "*: dense $\n" + groups(250_000),
        f"*: dense $\nt**: {SHARED}\n" + groups(250_000, 0, key="t"),
    ],
    ids=["groups", "a false count", "dense groups", "shared fields"],
)
@pytest.mark.slow
def test_a_table_that_expands_too_far_is_refused_before_it_is_built(text):
    tracemalloc.start()
    with pytest.raises(toon.ToonDecodeError, match="expands"):
        toon.loads(text, unpack=text.startswith("*"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150_000_000


@pytest.mark.slow
def test_the_tables_of_a_text_share_one_limit():
    with pytest.raises(toon.ToonDecodeError, match="expands"):
        toon.loads("\n".join(groups(1000, 190, key=f"k{n}") for n in range(6)))


@pytest.mark.slow
def test_the_items_of_a_stream_share_one_limit():
    item = "\n  - " + groups(1000, 190, key="k").replace("\n", "\n    ")
    with pytest.raises(toon.ToonDecodeError, match="expands"):
        deque(toon.iterrows("[9]:" + item * 9), maxlen=0)


def test_a_false_count_is_not_called_expansion():
    assert len(toon.loads(groups(2, declared=10**9), strict=False)) == 2
    with pytest.raises(toon.ToonDecodeError, match="cut off"):
        toon.loads(groups(2, declared=10**9))


@pytest.mark.slow
def test_a_stream_that_expands_little_has_no_end():
    assert sum(1 for _ in toon.iterrows(groups(30_000, 40))) == 30_000


@pytest.mark.parametrize("limit", [-1, 2.5, "20", True])
def test_max_expansion_is_checked(limit):
    with pytest.raises(toon.ToonError, match="max_expansion must be"):
        toon.loads("a: 1", max_expansion=limit)
