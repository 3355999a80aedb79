"""Nothing on a page may mislead: not what looks empty, what is shared, or how it reads back."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.support import exact, payloads

USUAL = {"runner": {"image": "ubuntu-24.04", "labels": ["self-hosted", "linux"]}, "error": None}
CHECKS = [
    {"id": n, "name": f"check {n}", "status": "passed", "tags": [n]} | USUAL for n in range(200)
]
CHECKS[150] |= {"status": "failed"}


def false_empties(shown, true, path=""):
    if shown in ([], {}, "", None) and type(shown) is not bool:
        return [] if exact(shown) == exact(true) else [path]
    if type(shown) is dict:
        pairs = [(key, shown[key], true[key]) for key in shown if key in true]
    else:
        pairs = zip(range(len(true)), shown, true, strict=False) if type(shown) is list else []
    return [found for key, *pair in pairs for found in false_empties(*pair, f"{path}/{key}")]


@given(draw.repetitive(), st.integers(100, 500), st.sampled_from([None, True]))
def test_whatever_looks_empty_is_empty(value, budget, shorten):
    page = toon.view(value, "auto", max_tokens=budget, shorten=shorten)
    assert page.tokens <= budget
    assert not false_empties(toon.loads(page.text, unpack=True), value)


def test_real_replies_have_no_false_empties():
    for name, value in payloads().items():
        text = toon.render(value, "auto", max_tokens=700)
        assert not false_empties(toon.loads(text, unpack=True), value), name


def test_each_cut_is_marked_where_it_is():
    user = {f"field{n}": n for n in range(40)}
    rows = [{"id": n, "user": user, "labels": [user] * 3} for n in range(12)]
    first = toon.loads(toon.render(rows, max_tokens=330, shorten=True, digest=False))[0]
    assert first == {"id": 0, "user": "…", "labels": ["… 3 more"]}
    shown = toon.loads(toon.render({"user": user, "id": 1}, max_tokens=100))["user"]
    assert shown["…"] == f"{41 - len(shown)} more keys"


def test_an_array_that_the_budget_empties_is_marked():
    value = {"a": ["word " * 300] * 2, "b": [*range(500)]}
    assert toon.loads(toon.render(value, max_tokens=200, shorten=False))["a"] == ["… 2 more"]


@pytest.mark.parametrize("ask", [{"max_tokens": 600}, {"limit": 40}, {"offset": 160}])
def test_a_shared_value_is_said_of_the_shown_records_only(ask):
    text = toon.render({"checks": CHECKS}, "auto", path="checks", **ask)
    assert '**: {"status":"passed"' in text
    assert re.search(r"^# k\*\*: .*shown", text, re.MULTILINE)
    assert "shown" in next(toon.chunks(CHECKS, 500, pack="dense"))
    assert "shown" not in toon.render(CHECKS[:40], "auto")


@pytest.mark.parametrize("format", ["toon", "auto"])
def test_an_id_a_name_or_a_cursor_is_whole_or_left_out(format):
    rows = [
        {
            "filename": f"src/{'deep/' * 20}My File {n}.py",
            "url": f"https://example.com/{n}/{'a1' * 50}",
            "next_cursor": f"{n}Zm9v" * 200,
            "body": "Some words. " * 200,
        }
        for n in range(6)
    ]
    for budget in (300, 900, 2500):
        text = toon.render(rows, format, max_tokens=budget, shorten=True)
        page = toon.loads(text, unpack=True)
        assert page[0]["filename"] == rows[0]["filename"]
        for shown, row in zip(page, rows, strict=False):
            for key in shown.keys() & {"filename", "url", "next_cursor"}:
                assert shown[key] in (row[key], f"…+{len(row[key])}")


LOOKALIKES = st.sampled_from(["*", "dense $", "dense", "$1", "$", "a*", "a?", "a=1", "k**", "+"])


@given(
    draw.repetitive() | draw.values_of(LOOKALIKES | draw.keys, LOOKALIKES | draw.scalars, True),
    st.sampled_from([{}, {"pack": True}, {"reader": "small"}, {"max_tokens": 10**6}]),
)
def test_auto_reads_back_as_the_same_value(value, options):
    assert exact(toon.loads(toon.render(value, "auto", **options), unpack=True)) == exact(value)


@pytest.mark.parametrize("options", [{}, {"pack": True}, {"max_tokens": 500}])
@pytest.mark.parametrize(
    "value",
    [
        {"*": "dense $", "$1": "admin", "role": "$1"},
        {"a*": "[1]"},
        [{"a?": "", "b=1": ""}],
        [[1], [2]],
        {"a": [[[]]]},
        "[1]",
    ],
)
def test_auto_keeps_lookalikes_and_the_comment(value, options):
    text = toon.render(value, "auto", comment="mine", **options)
    assert text.startswith("# mine\n")
    assert toon.loads(text, unpack=True) == value


def test_pack_limits_auto_and_loses_to_a_named_format():
    assert toon.view(CHECKS, "auto").format == "toon-dense"
    assert toon.view(CHECKS, "auto", pack=True).format == "toon-packed"
    with pytest.warns(UserWarning, match="pack=True has no effect, because the format is json"):
        assert toon.render([1], "json-compact", pack=True) == "[1]"


def test_a_small_reader_gets_notes_and_a_digest_but_no_named_format():
    text = toon.render({"checks": CHECKS}, "auto", reader="small", max_tokens=600)
    shown = toon.loads(text, unpack=True)["checks"]
    assert shown == CHECKS[: len(shown)]
    assert f"# checks: first {len(shown)} of 200\n" in text
    assert "failed 1 [150]" in text
    with pytest.raises(toon.ToonError, match="use the format auto, not toon-dense"):
        toon.render([], "toon-dense", reader="small")
    with pytest.raises(toon.ToonError, match="unknown reader 'tiny'"):
        toon.render([], "auto", reader="tiny")
