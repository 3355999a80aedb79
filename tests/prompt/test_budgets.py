"""max_tokens and chunks."""

import json
import warnings
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.support import exact, vocabulary


def users(length):
    return [{"id": n, "name": f"user {n}"} for n in range(length)]


def is_prefix(part, whole):
    if type(whole) is dict and part == "…":
        return bool(whole)
    if type(part) is list:
        part = part[:-1] if part[-1:] == [f"… {len(whole) - len(part) + 1} more"] else part
        return len(part) <= len(whole) and all(map(is_prefix, part, whole))
    if type(part) is dict:
        return all(is_prefix(part[key], whole[key]) for key in part if key in whole or key != "…")
    return exact(part) == exact(whole)


@pytest.mark.filterwarnings("ignore:records were cut")
@pytest.mark.parametrize("budget", [200, 1000])
@pytest.mark.parametrize(
    "format", ["toon", "toon-packed", "toon-dense", "json", "json-compact", "jsonl", "auto"]
)
@pytest.mark.parametrize("tokenizer", [None, "cl100k_base"])
def test_a_budget_is_filled_and_never_exceeded(budget, format, tokenizer):
    tokenizer = tokenizer and vocabulary()
    text = toon.render(users(2000), format, max_tokens=budget, tokenizer=tokenizer)
    least = 0.85 if tokenizer else 0.7  # An estimate keeps a margin.
    assert least * budget <= toon.count_tokens(text, tokenizer) <= budget


@given(draw.ragged_values, st.integers(2, 400), st.booleans())
def test_what_fits_is_a_true_part_and_any_cut_is_noted(value, budget, pack):
    try:
        text = toon.render(value, max_tokens=budget, tokenizer=len, pack=pack, shorten=False)
    except toon.ToonError as error:
        assert "nothing fits" in str(error)
        assert len(toon.dumps(value, pack=pack)) > budget
        return
    part = toon.loads(text, unpack=pack)
    assert len(text) <= budget
    assert is_prefix(part, value)
    assert text.startswith("# ") == (exact(part) != exact(value))


def test_the_largest_arrays_are_cut_and_small_sections_stay():
    value = {"title": "t", "users": users(1200), "admins": users(5), "tags": ["a", "b"]}
    text = toon.render(value, max_tokens=400, digest=False)
    kept = toon.loads(text)
    assert text.startswith(f"# users: first {len(kept['users'])} of 1200\ntitle")
    assert kept == value | {"users": users(len(kept["users"]))}


def test_one_huge_record_does_not_waste_the_budget():
    text = toon.render({"a": ["x" * 900, "y"], "b": users(999)}, max_tokens=1000, tokenizer=len)
    assert 950 < len(text) <= 1000


def test_a_long_object_of_records_is_cut_as_a_last_resort():
    text = toon.render({user["name"]: user for user in users(500)}, max_tokens=200)
    assert text.startswith(f"# first {len(toon.loads(text))} of 500 keys\n")


def test_an_empty_array_does_not_count_as_something_shown():
    with pytest.raises(toon.ToonError, match="nothing fits"):
        toon.render({"a": [], "b": ["word " * 99] * 2}, max_tokens=60, shorten=False)


def test_a_note_gives_the_total_before_the_limit():
    assert " of 900\n" in toon.render(users(900), limit=500, max_tokens=100)


def test_the_work_follows_the_budget_and_not_the_data():
    counted = []
    toon.render(
        users(100_000), max_tokens=500, tokenizer=lambda t: counted.append(len(t)) or len(t)
    )
    assert sum(counted) < 50 * 500


def test_json_stays_pure_and_a_warning_reports_the_cut():
    with pytest.warns(UserWarning, match=r"users: first \d+ of 100"):
        text = toon.render({"users": users(100)}, "json", max_tokens=100)
    assert is_prefix(json.loads(text), {"users": users(100)})
    with warnings.catch_warnings(action="error"):
        toon.render(users(100), "json", limit=1, max_tokens=100)


@pytest.mark.parametrize("value", [{"a": "word " * 99}, [{"a": "word " * 99}] * 2])
def test_nothing_fitting_is_an_error(value):
    with pytest.raises(toon.ToonError, match=r"nothing fits in 30 tokens.*takes 1\d\d"):
        toon.render(value, max_tokens=30, shorten=False)


@pytest.mark.parametrize("options", [{}, {"pack": True}, {"delimiter": "|", "comment": "part"}])
def test_chunks_are_whole_well_filled_documents_that_hold_every_record_once(options):
    texts = list(toon.chunks({"total": 900, "page": {"users": users(900)}}, 300, **options))
    parts = [toon.loads(text, unpack=True) for text in texts]
    assert [user for part in parts for user in part["page"]["users"]] == users(900)
    assert {part["total"] for part in parts} == {900}
    assert all(225 <= toon.count_tokens(text) <= 240 for text in texts[:-1])


@given(st.lists(draw.values, max_size=12))
def test_chunks_of_any_array_add_up(array):
    budget = max(len(toon.dumps(array[at : at + 1])) for at in range(len(array) + 1))
    texts = list(toon.chunks(array, budget, tokenizer=len))
    assert max(map(len, texts)) <= budget
    assert exact([item for text in texts for item in toon.loads(text)]) == exact(array)


def test_chunks_need_a_path_among_several_arrays():
    value = {"v": 1, "users": users(1), "orders": users(2)}
    with pytest.raises(toon.ToonError, match="users, orders"):
        toon.chunks(value, 100)
    assert list(toon.chunks(value, 100, path="users")) == [toon.dumps({"v": 1, "users": users(1)})]


def test_chunks_read_a_generator_as_they_go():
    assert next(toon.chunks(count(), 10, tokenizer=len)) == "[3]: 0,1,2"


def test_a_record_too_large_for_a_chunk_is_named():
    with pytest.raises(toon.ToonError, match=r"rows\[1\] takes"):
        list(toon.chunks({"rows": ["a", "word " * 99]}, 20))


def test_packed_text_shows_more_records_where_more_are_cheaper():
    usual = {f"setting_{n}": f"a value that every record has, number {n}" for n in range(3)}
    rows = [{"id": n, "tags": [n], **usual} for n in range(40)]
    sizes = [len(toon.render(rows, "toon-packed", limit=n)) for n in range(1, 8)]
    budget = sizes[5] + len("\n# more: offset=6")
    assert sizes[2] > budget
    page = toon.view(rows, "toon-packed", max_tokens=budget, tokenizer=len, digest=False)
    assert page.cuts[0].kept >= 4


@pytest.mark.parametrize("shorten", [False, True])
def test_an_iterator_is_read_little_further_than_it_is_shown(shorten):
    numbers = count()
    rows = ({"id": n, "name": f"user {n}"} for n in numbers)
    view = toon.view({"rows": rows}, max_tokens=2000, shorten=shorten)
    [cut] = view.cuts
    assert (cut.path, cut.total) == ("rows", None)
    assert view.tokens > 1700
    assert next(numbers) < 2.5 * cut.kept


def test_an_endless_iterator_inside_a_record_is_cut_too():
    view = toon.view([{"id": 1, "events": count()}], max_tokens=200)
    assert [cut.path for cut in view.cuts] == ["[0].events"]


def test_a_short_iterator_is_whole():
    assert toon.render(iter(users(100)), max_tokens=9000) == toon.dumps(users(100))


def test_chunks_take_fields_and_exclude():
    rows = [user | {"avatar": b"png"} for user in users(3000)]
    for source in (rows, iter(rows)):
        parts = toon.chunks(source, 500, fields="id")
        assert [row for part in parts for row in toon.loads(part)] == [
            {"id": n} for n in range(3000)
        ]
    assert list(toon.chunks({"a": rows[:1]}, 99, exclude="avatar")) == [toon.dumps({"a": users(1)})]
