"""Leaks and threads."""

import sysconfig
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from functools import partial

import pytest

import toon
from tests.native.leaks import leaks
from tests.support import python
from toon import _native
from toon._numbers import _read_exact
from toon._syntax import Verbatim

ROWS = [{"id": 10**20 + n, "name": f"é {n}", "at": {"x": n + 0.5, "y": 'a"b'}} for n in range(4)]
VALUE = {
    "rows": ROWS,
    "keyed": {"one": ROWS[0], "two": ROWS[1]},
    "list": [[1.5], {"key": []}, "text"],
}
TEXT = toon.dumps(VALUE)
BROKEN = [TEXT[:at] + junk + TEXT[at + 1 :] for at in range(0, len(TEXT), 3) for junk in '"\n,']
DENSE = r"""*: dense $
$1: prefix
$2*: {"in":["$1/\u00e9",1.5]}
"key\\**": "[\"$2\"]"
t**: {"g":{"url":"<g.id>/x"},"rows":[{"all":["$2"]}]}
t[2|]{g?{id}|d=usual|"rows[a,b?,+]*"|"by[:v]*?"|+*?}:
  1000||[["ab","?",{"cd":{}}]]|{"k":[1.5]}|{"g":{"more":"$1"}}
  |$1|null||"""
BROKEN_DENSE = [DENSE[:at] + junk + DENSE[at + 1 :] for at in range(len(DENSE)) for junk in "1["]
HOOK = partial(str)
CALLS = {
    "encode": lambda c: c.encode(VALUE, None, 2, False),
    "encode, declined": lambda c: c.encode([VALUE, [*ROWS, ROWS[0] | {"name": 1j}]], "|", 2, True),
    "elements": lambda c: [
        c.encode_elements([*ROWS, end], ROWS[0], 2, ",", 2, False) for end in (ROWS[0], 1)
    ],
    "cells": lambda c: [
        c.encode_cells(["a b", None, 1.5, end], None, ",", True) for end in (1, 1j)
    ],
    "json": lambda c: [c.encode_json([VALUE, end], True) for end in (1, 1j)],
    "json, indented": lambda c: c.encode_json([VALUE, Decimal("0.1")], False, 2, c.plain_form),
    "decode json": lambda c: [
        c.decode_json(f'{{"é":[0.5,0.10000000000000001,1e-400]}} [[],{end}', 9, 200, exact)
        for exact in [c.exact_reader(_read_exact)]
        for end in ("1]", "1e400]", "")
    ],
    "decode": lambda c: [
        c.decode(TEXT, 2, 20, None, None, None),
        c.decode(TEXT, "auto", 20, None, None, None),
    ],
    "decode, declined": lambda c: [c.decode(text, 2, 20, None, None, None) for text in BROKEN],
    "survey": lambda c: [
        c.survey([VALUE, ROWS, (*ROWS,), TEXT, 1j, end], frozenset(["name"])) for end in (1, {1: 2})
    ],
    "tally": lambda c: [
        (c.count_keys([*ROWS, VALUE, end]), c.tally([*ROWS, VALUE, end], "name", HOOK))
        for end in (ROWS[0], {1: 2}, 1)
    ],
    "marked": lambda c: [
        c.encode_marked({"a": Verbatim("[2]:", ["é", end]), "b": VALUE}, ",", 2, False, Verbatim)
        for end in (TEXT, 1)
    ],
    "loose": lambda c: [c.count_loose(value, 12) for value in (VALUE, ROWS[0])],
    "hooks": lambda c: [c.decode(text, 2, None, str, str, None) for text in (TEXT, TEXT + ",")],
    "rows": lambda c: [
        *map(c.row_reader("[1]{a,b{c}}:", " ", HOOK, None), [" 1.5,é", b" ab,\xff", " 1", "ab"]),
        c.row_reader("[1]{a,b{c}", " ", HOOK, None),
    ],
    "item": lambda c: [
        c.decode_item(f" - ab: 1.5{end}", 1, 2, 9, HOOK, None) for end in ("", "\nx")
    ],
    "unpack": lambda c: [c.decode(DENSE, 2, 20, hook, None, True) for hook in (None, HOOK, list)],
    "unpack, declined": lambda c: [
        c.decode(text, 2, 20, None, None, True) for text in BROKEN_DENSE
    ],
    "estimate": lambda c: [c.price_text(TEXT), c.price_text("\ud800")],
    "decode cells": lambda c: [c.decode_cells(f"text,1.5,{end}", ",") for end in ('"é"', '"open')],
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_nothing_leaks(call):
    assert not leaks(partial(call, _native), [VALUE, ROWS, ROWS[0], ROWS[0]["name"], TEXT, HOOK])


@pytest.mark.parametrize("make", [object, lambda: VALUE], ids=["memory", "a reference"])
def test_a_leak_would_be_found(make):
    kept = [None] * 1000
    places = iter(range(1000))
    assert leaks(lambda: kept.__setitem__(next(places), make()), [VALUE])


def test_threads_unpack_and_stream_at_once():
    expected = _native.decode(DENSE, 2, 20, None, None, True), ROWS

    def read():
        return toon.loads(DENSE, unpack=True), list(toon.iterrows(TEXT, "rows"))

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda _: all(read() == expected for _ in range(200)), range(8)))


def test_threads_encode_and_decode_at_once():
    def work(_):
        return all(toon.loads(toon.dumps(VALUE)) == VALUE for _ in range(500))

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(work, range(8)))


def test_a_value_that_another_thread_changes_does_no_harm():
    rows = [{"a": str(n), "b": [n]} for n in range(50)]

    def change():
        for n in range(20_000):
            rows[n % 50] = {"a": str(n), "b": [n]}
            rows[n % 47]["a"] = str(-n)
            rows[n % 43]["b"][:] = [str(n)] * (n % 9)

    with ThreadPoolExecutor(1) as pool:
        changing = pool.submit(change)
        while not changing.done():
            # A list may change length under its count.
            assert len(toon.loads(toon.dumps(rows), strict=False)) == 50
        changing.result()
    assert toon.loads(toon.dumps(rows)) == rows


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="needs free threading")
def test_the_accelerator_leaves_the_gil_off():
    assert python("-c", "import sys, toon; print(sys._is_gil_enabled())").stdout.strip() == b"False"
