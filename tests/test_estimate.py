"""The estimate of tokens beside cl100k_base, on what a page may hold."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests.support import corpus, package, payloads, pure_python, vocabulary
from toon._estimate import price_text, usable_share


def share(text):
    """The estimate over the true count."""
    return toon.count_tokens(text) / toon.count_tokens(text, vocabulary())


@pytest.mark.parametrize("before", ["a", "a."])
@pytest.mark.parametrize("unit", ["\n", " ", "\t", "\r\n", "\r", " \n", "\n  ", " \t", "\f"])
def test_a_long_run_of_white_space_costs_what_its_length_does(before, unit):
    assert share(before + unit * 20_000 + "b") == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\n\n", " \n", "\n" * 9])
def test_the_end_of_a_line_is_not_priced_by_its_characters(end):
    assert share(f"the end{end}of it.{end}" * 99) == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("sign", "]}\"'(")
def test_a_run_of_brackets_is_not_priced_as_a_rule(sign):
    assert share(sign * 999) > 0.75


@pytest.mark.parametrize(
    "marks",
    [
        [*map(chr, range(0x1F300, 0x1F650)), *map(chr, range(0x1F900, 0x1FA00))],
        ["👨‍👩‍👧‍👦", "👩🏽‍💻", "🏳️‍🌈", "🇳🇴", "1️⃣"],
        ["✅", "❌"],
        ["⚠️", "🟢", "🔴", "⏳", "🚀"],
    ],
    ids=["emoji", "joined", "ticks", "status"],
)
def test_emoji_are_not_underpriced(marks):
    chosen = random.Random(1).choices(marks, k=500)
    table = toon.dumps([{"id": n, "state": mark} for n, mark in enumerate(chosen)])
    for text in ("".join(chosen), " ".join(chosen), table):
        assert 0.99 <= share(text) <= 1.15


@given(
    st.text(" \t\r\n\f.,]a")
    | st.lists(st.sampled_from([" " * 70, "\n" * 20, "\r\n" * 3, "\t", "-Name"])).map("".join)
)
def test_both_paths_price_white_space_the_same(text):
    with pure_python():
        price = price_text(text)
    assert price_text(text) == price


@pytest.mark.slow
@pytest.mark.parametrize("format", ["toon", "toon-packed", "toon-dense", "json-compact", "json"])
def test_the_margin_covers_each_page_sized_piece_of_real_data(format):
    encoding = package("tiktoken").get_encoding(vocabulary())
    for name, value in (corpus() | payloads()).items():
        tokens = encoding.encode_ordinary(toon.render(value, format)[:300_000])
        for size in (500, 2000):
            for end in range(size, len(tokens), size):
                piece = encoding.decode(tokens[end - size : end], errors="ignore")
                assert toon.count_tokens(piece) >= usable_share(size) * size, (name, size, end)
