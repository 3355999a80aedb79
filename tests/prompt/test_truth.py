"""Nothing on a page may mislead: not what looks empty, what is shared, or how it reads back."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.prompt.truth import check_true_part, note, read
from tests.support import corpus, exact, nested, payloads, vocabulary

FORMATS = ["toon", "toon-packed", "toon-dense", "auto", "json", "json-compact"]
USUAL = {"runner": {"image": "ubuntu-24.04", "labels": ["self-hosted", "linux"]}, "error": None}
CHECKS = [
    {"id": n, "name": f"check {n}", "status": "passed", "tags": [n]} | USUAL for n in range(200)
]
CHECKS[150] |= {"status": "failed"}
LOOKALIKES = st.sampled_from(["*", "dense $", "dense", "$1", "$", "a*", "a?", "a=1", "k**", "+"])
large = st.sampled_from(["word " * 200, "猫" * 300, "x" * 900, list(range(200))])
values = (
    draw.repetitive()
    | draw.values_of(scalars=draw.scalars | large, ragged=True)
    | draw.values_of(LOOKALIKES | draw.keys, LOOKALIKES | draw.scalars | large, True)
)


@given(values, st.integers(100, 900), st.sampled_from(FORMATS))
def test_any_value_fits_and_its_page_is_a_true_part(value, budget, format):
    view = toon.view(value, format, max_tokens=budget)
    assert view.tokens <= budget
    shown = read(view)
    check_true_part(shown, value, "json" in format)
    if exact(shown) != exact(value):
        assert view.cuts or "same in all" in view.text
        assert "json" in format or view.text.startswith("# ")


@pytest.mark.parametrize("budget", [100, 500, 2000])
@pytest.mark.parametrize("format", ["toon", "auto", "json-compact"])
def test_the_pages_of_real_replies_are_true_parts(budget, format):
    for name, value in payloads().items():
        view = toon.view(value, format, max_tokens=budget)
        assert view.tokens <= budget, name
        check_true_part(read(view), value, "json" in format)


@pytest.mark.slow
@pytest.mark.parametrize("budget", [500, 2000])
@pytest.mark.parametrize("format", ["toon", "auto", "json-compact"])
def test_a_page_by_the_estimate_is_within_its_budget_by_a_real_vocabulary(budget, format):
    for name, value in (corpus() | payloads()).items():
        text = toon.view(value, format, max_tokens=budget).text
        assert toon.count_tokens(text, vocabulary()) <= budget, name


@pytest.mark.parametrize("format", ["toon", "auto", "json"])
@pytest.mark.parametrize(
    "value",
    [
        "x" * 3_000_000,
        10**3000,
        {"a long key " * 12: "word " * 999},
        nested(199, lambda inner: {"key": inner, "n": 1}),
        nested(199, lambda inner: [inner, 1]),
        {f"key{n}": n for n in range(50_000)},
        {f"key{n}": list(range(99)) for n in range(500)},
        {f"key{n}": [{f"other{n}": n}] * 30 for n in range(500)},
    ],
    ids=range(8),
)
def test_extreme_values_fit(value, format):
    view = toon.view(value, format, max_tokens=100)
    assert view.tokens <= 100
    check_true_part(read(view), value, format == "json")


def test_a_huge_string_is_never_counted_whole():
    counted = []
    value = [{"text": "word " * 2_000_000}] * 2
    toon.render(value, "auto", max_tokens=500, tokenizer=lambda t: counted.append(len(t)) or len(t))
    assert sum(counted) < 500_000


def test_only_what_all_records_have_is_called_the_same():
    shared = note(toon.render({"checks": CHECKS}, "auto", max_tokens=600), "same in all")
    assert "runner.image ubuntu-24.04" in shared
    assert "status" not in shared
    assert not note(toon.render(iter(CHECKS), "auto", max_tokens=600), "same in all")
    for odd in (None, {}, {"tags": []}, {"tags": [{"k": 1}, {}]}, {"tags": [{"k": True}]}):
        rows = [{"id": n, "a": {"tags": [{"k": 1}]} if n < 150 else odd} for n in range(151)]
        assert not note(toon.render(rows, "auto", max_tokens=400), "same in all"), odd


def test_a_chunk_says_that_its_shared_values_are_those_of_its_own_records():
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
        for fields in (None, [*rows[0]]):
            page = toon.loads(toon.render(rows, format, max_tokens=budget, fields=fields))
            assert page[0]["filename"] == rows[0]["filename"]
            for shown, row in zip(page, rows, strict=False):
                for key in shown.keys() & {"filename", "url", "next_cursor"}:
                    assert shown[key] in (row[key], f"…+{len(row[key])}")


def test_a_cut_points_into_the_caller_s_own_value():
    rows = [{"number": n, "body": f"{n} words. " * 900, "ids": [*range(500)]} for n in range(30)]
    view = toon.view({"rows": rows}, where="number>27", max_tokens=400, fields="number,body,ids")
    assert [cut.path for cut in view.cuts] == [
        f"rows[{n}].{k}" for n in (28, 29) for k in ("body", "ids")
    ]
    body, ids = view.cuts[:2]
    shown = toon.loads(view.text)["rows"][0]
    rest = toon.render({"rows": rows}, "dict", path=body.path, offset=body.kept)
    assert shown["body"] == rows[28]["body"].removesuffix(rest) + f"…+{len(rest)}"
    assert shown["ids"] == [*range(ids.kept), f"… {ids.total - ids.kept} more"]
    assert "to read one, use path=rows[28].body\n" in view.text


def test_a_record_that_lacks_fields_is_a_cut():
    rows = [{"name": f"n{n}", "url": f"https://example.com/{'a1' * 50}/{n}"} for n in range(25)]
    view = toon.view(rows, max_tokens=400)
    assert (view.next, view.cuts) == (None, [toon.Cut(f"[{n}]", 0, 2) for n in range(25)])


@pytest.mark.filterwarnings("ignore:records were cut")
@pytest.mark.parametrize("format", ["json", "json-compact", "jsonl"])
def test_json_marks_each_cut_of_a_budget_in_the_data(format):
    shown = read(toon.view(CHECKS, format, max_tokens=300))
    assert shown[-1] == f"… {201 - len(shown)} more"
    assert shown[0]["…"] == f"{7 - len(shown[0])} more"
    assert toon.render(CHECKS, "dict", max_tokens=300)[-1].endswith(" more")
    assert read(toon.view(iter(CHECKS), format, max_tokens=300))[-1] == "… more"
    assert read(toon.view(CHECKS, format, limit=2, max_tokens=900)) == CHECKS[:2]


@given(
    draw.repetitive() | draw.values_of(LOOKALIKES | draw.keys, LOOKALIKES | draw.scalars, True),
    st.sampled_from([{}, {"pack": True}, {"reader": "small"}, {"max_tokens": 10**6}]),
)
def test_auto_reads_back_as_the_same_value(value, options):
    text = toon.render(value, "auto", **options)
    assert exact(toon.loads(text)) == exact(toon.loads(text, unpack=True)) == exact(value)


@given(values, st.sampled_from([{}, {"delimiter": "\t"}, {"delimiter": ","}]))
def test_whole_records_in_a_plain_table_read_back_exactly(value, options):
    rows = value if type(value) is list and value else [value, value]
    text = toon.render([*rows, 0], "auto", limit=len(rows), **options)
    assert exact(toon.loads(text)) == exact(rows)
    assert not re.search(r"(?m)^\*: dense", text)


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
    assert toon.loads(text) == toon.loads(text, unpack=True) == value


def test_every_real_reply_comes_back_from_auto():
    for name, value in payloads().items():
        assert toon.loads(toon.render(value, "auto")) == value, name


@pytest.mark.parametrize(
    ("lean", "packed", "format"),
    [
        (1000, 901, "toon"),
        (1000, 900, "toon-packed"),
        (200, 151, "toon"),
        (200, 150, "toon-packed"),
    ],
)
def test_auto_takes_a_harder_style_only_where_that_saves_a_tenth_and_fifty_tokens(
    lean, packed, format
):
    def tokens(text):
        return packed if "#packed" in text else lean

    assert toon.view(CHECKS, "auto", tokenizer=tokens).format == format


def test_pack_limits_auto_and_loses_to_a_named_format():
    assert toon.view(CHECKS, "auto").format == "toon-dense"
    assert toon.view(CHECKS, "auto", pack=True).format == "toon-packed"
    with pytest.warns(UserWarning, match="pack=True has no effect, because the format is json"):
        assert toon.render([1], "json-compact", pack=True) == "[1]"


def test_a_small_reader_gets_each_value_beside_its_key_and_no_named_format():
    text = toon.render({"checks": CHECKS}, "auto", reader="small", max_tokens=1500)
    assert "**" not in text
    assert not note(text, "same in all")
    assert text.count('"status":"passed"') == len(toon.loads(text)["checks"]) >= 20
    assert "failed 1 [150]" in text
    with pytest.raises(toon.ToonError, match="use the format auto, not toon-dense"):
        toon.render([], "toon-dense", reader="small")
    with pytest.raises(toon.ToonError, match="unknown reader 'tiny'"):
        toon.render([], "auto", reader="tiny")
