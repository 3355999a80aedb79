"""Any value in any budget: never over, all that is shown is true, and cuts lead to the rest."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.support import exact, nested, payloads
from toon._paths import format_path

FORMATS = ["toon", "toon-packed", "toon-dense", "auto", "json", "json-compact"]
PULLS = [
    {
        "url": f"https://example.com/pulls/{n}",
        "number": n,
        "title": f"Mend part {n}",
        "body": "Some words. " * 900,
    }
    for n in range(30)
]
large = st.sampled_from(["word " * 200, "猫" * 300, "x" * 900, list(range(200))])
values = draw.repetitive() | draw.values_of(scalars=draw.scalars | large, ragged=True)


def read(view):
    if "json" in view.format:
        return json.loads(view.text)
    return toon.loads(view.text, unpack=view.format != "toon")


def without_mark(shown, missing, kept):
    """Only a run that shows some of its records may go without a mark."""
    if len(shown) == kept > 0 and shown != "…":
        return shown
    if type(shown) is list:
        assert shown[-1] == f"… {missing} more"
        return shown[:-1]
    if shown == "…":
        return {}
    [key] = [key for key, value in shown.items() if f"{value}".startswith(f"{missing} more key")]
    assert not key.strip("…")
    return {other: value for other, value in shown.items() if other != key}


def recover(whole, steps=(), offset=0, *, follow=True, **options):
    """Check a page against the truth, follow its cuts, and put the pieces together."""
    view = toon.view(whole, path=format_path(steps), offset=offset, **options)
    assert toon.count_tokens(view.text, options.get("tokenizer")) == view.tokens
    assert view.tokens <= options["max_tokens"]
    cuts = {cut.path: cut for cut in view.cuts}

    def join(shown, true, steps, start):
        cut = cuts.pop(format_path(steps), None)
        if cut and type(true) in (dict, list):
            shown = without_mark(shown, len(true) - cut.kept, cut.kept - start)
        if type(true) is dict:
            keys = list(true)[start : cut and cut.kept]
            assert sorted(shown) == sorted(keys)
            part = {key: join(shown[key], true[key], (*steps, key), 0) for key in keys}
        elif type(true) is list:
            indexes = range(len(true))[start : cut and cut.kept]
            part = [
                join(s, true[at], (*steps, at), 0) for s, at in zip(shown, indexes, strict=True)
            ]
        elif type(true) is str:
            part = true[start : cut and cut.kept]
            assert shown == part + (f"…+{len(true) - cut.kept}" if cut else "")
        else:
            assert exact(shown) == exact(true)
            return shown
        if not cut or not follow:
            return part
        assert cut.total == len(true)
        assert cut.kept > start or len(steps) > depth, "a page must make progress"
        rest = recover(whole, steps, cut.kept, **options)
        assert type(part) is not dict or part.keys().isdisjoint(rest)
        return part | rest if type(part) is dict else part + rest

    true, depth = whole, len(steps)
    for step in steps:
        true = true[step]
    result = join(read(view), true, steps, offset)
    assert not cuts
    return result


@settings(max_examples=settings().max_examples // 3)
@given(values, st.integers(150, 600), st.sampled_from(FORMATS), st.sampled_from([None, True]))
def test_following_the_cuts_recovers_the_whole_value_once(value, budget, format, shorten):
    pieced = recover(value, format=format, max_tokens=budget, shorten=shorten)
    assert exact(pieced) == exact(value)


@given(values, st.integers(100, 900), st.sampled_from(FORMATS))
def test_any_value_fits_and_fills_and_a_cut_shows(value, budget, format):
    view = toon.view(value, format, max_tokens=budget, shorten=True)
    assert (0.8 * budget if view.cuts else 0) <= view.tokens <= budget
    if view.cuts and "json" not in format:
        assert view.format != "json-compact"
        assert view.text.startswith("# ")
    assert view.text.count("\n# ") <= 10


@pytest.mark.parametrize("budget", [100, 500, 2000])
@pytest.mark.parametrize("format", ["toon", "auto"])
def test_real_replies_fit_and_fill(budget, format):
    for name, value in payloads().items():
        recover(value, follow=False, format=format, max_tokens=budget)
        view = toon.view(value, format, max_tokens=budget, shorten=True)
        assert not view.cuts or view.tokens >= 0.8 * budget, name


@pytest.mark.parametrize(
    "value",
    [
        "x" * 3_000_000,
        10**3000,
        {"a long key " * 15: "word " * 999},
        nested(199, lambda inner: {"key": inner, "n": 1}),
        nested(199, lambda inner: [inner, 1]),
        {f"key{n}": n for n in range(50_000)},
        {f"key{n}": list(range(99)) for n in range(500)},
    ],
    ids=range(7),
)
def test_extreme_values_fit_and_fill(value):
    assert 80 <= toon.view(value, max_tokens=100, shorten=True).tokens <= 100


def test_many_records_beat_one_record_s_long_text():
    view = toon.view(PULLS, fields="number,title,body", max_tokens=2000)
    shown = toon.loads(view.text)
    assert [(row["number"], row["title"]) for row in shown] == [
        (n, f"Mend part {n}") for n in range(30)
    ]
    assert all(re.fullmatch(r"Some words\. .*…\+\d+", row["body"]) for row in shown)
    assert re.search(r"to read one, use path=\[\d+\]\.body\n", view.text)
    assert view.text.count("#") <= 3


def test_the_main_records_beat_side_tables():
    value = {"side": [{"id": n, "note": "aside"} for n in range(300)], "pulls": PULLS, "total": 30}
    shown = toon.loads(toon.render(value, max_tokens=1500))
    assert (len(shown["pulls"]), shown["total"]) == (30, 30)


def test_a_page_says_less_before_it_hides_the_main_records():
    value = [{"0:": {"a": None, "": {"a": {"a": None}}, "b": [*range(200)], "0": [[]]}}]
    assert toon.loads(toon.render(value, max_tokens=100, shorten=True))[0]["0:"]["b"][0] == 0


def test_whole_records_stay_whole_unless_shortening_is_asked_for():
    for shorten in (None, False):
        assert toon.loads(toon.render(PULLS, max_tokens=6000, shorten=shorten)) == PULLS[:2]
    assert len(toon.loads(toon.render(PULLS, max_tokens=6000, shorten=True))) == 30


def test_a_note_says_how_to_get_more():
    view = toon.view({"n": list(range(999))}, offset=0, max_tokens=200)
    kept = view.cuts[0].kept
    assert str(view).endswith(f"\n# more: path=n offset={kept}")
    following = toon.render({"n": list(range(999))}, path="n", offset=kept, max_tokens=200)
    assert re.match(rf"# n: \d+ from offset {kept} of 999\n\[\d+\]: {kept},", following)


def test_a_cut_points_into_the_caller_s_own_value():
    options = {"where": "number>27", "exclude": "url", "max_tokens": 300}
    assert [cut.path for cut in toon.view(PULLS, **options).cuts] == ["[28].body", "[29].body"]
    wide = {f"k{n}": n for n in range(900)}
    view = toon.view(wide, exclude="k?", max_tokens=100)
    assert view.cuts == [toon.Cut("", 10 + len(toon.loads(view.text)), 900)]


@pytest.mark.parametrize("shorten", [None, True])
def test_a_huge_string_is_never_counted_whole(shorten):
    counted = []
    value = [{"text": "word " * 2_000_000}] * 2
    toon.render(
        value,
        "auto",
        max_tokens=500,
        shorten=shorten,
        tokenizer=lambda t: counted.append(len(t)) or len(t),
    )
    assert sum(counted) < 500_000
