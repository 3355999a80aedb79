"""sort, count_by, find, and the spellings of a request that the oracle does not draw."""

import tracemalloc
from decimal import Decimal
from itertools import count

import pytest

import toon

ISSUES = [
    {"id": 1, "state": "open", "title": "this or that", "labels": [{"name": "a"}, {"name": "b"}]},
    {"id": 2, "state": "shut", "title": "sink or swim in water", "labels": [{"name": "a"}]},
    {"id": 3, "state": "open", "title": "x", "labels": [], "closed": None},
]


def shaped(value, **options):
    return toon.render(value, "dict", **options)


def ids(rows):
    return [row["id"] for row in rows]


def test_mixed_types_are_no_error_and_nothing_comes_last():
    values = [None, "b", 2, {"k": 1}, True, 1.5, "a", 1]
    ascending = [1, 1.5, 2, "a", "b", True, {"k": 1}]
    assert repr(shaped(values, sort=".")) == repr([*ascending, None])
    assert repr(shaped(values, sort="-.")) == repr([2, 1.5, 1, *ascending[3:], None])


def test_a_record_with_several_values_goes_by_the_one_that_would_come_first():
    rows = [{"id": 1, "n": [2, 3]}, {"id": 2, "n": []}, {"id": 3, "n": [1, 4]}]
    assert ids(shaped(rows, sort="n")) == ids(shaped(rows, sort="-n")) == [3, 1, 2]


def test_the_top_of_an_iterator_needs_memory_only_for_the_top():
    def peak(length):
        rows = ({"id": n, "text": f"{n:300}"} for n in range(length))
        tracemalloc.start()
        assert ids(shaped(rows, sort="-id", limit=2)) == [length - 1, length - 2]
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(16_000) < 1.5 * peak(5_000)


@pytest.mark.parametrize(
    ("value", "ask", "table"),
    [
        (ISSUES, {"count_by": "labels.name"}, [("a", 2), ("b", 1)]),
        ({"n": 3, "items": ISSUES}, {"count_by": "$.state"}, [("open", 2), ("shut", 1)]),
        (ISSUES, {"count_by": "state", "sort": "-state", "limit": 1}, [("shut", 1)]),
        (ISSUES, {"count_by": "closed"}, [(None, 3)]),
        ([1, True, 1.0, "1"], {"count_by": "."}, [(1, 2), (True, 1), ("1", 1)]),
        (
            [{"u": {"a": 1, "b": 2}}, {"u": {"b": 2, "a": 1}}],
            {"count_by": "u"},
            [({"a": 1, "b": 2}, 2)],
        ),
    ],
)
def test_count_by(value, ask, table):
    assert repr(shaped(value, **ask)) == repr([{ask["count_by"]: v, "count": n} for v, n in table])


def test_fields_of_one_array_are_counted_together():
    rows = [{"tags": [{"k": "a", "v": 1}, {"k": "b", "v": 2}]}]
    assert [[*row.values()] for row in shaped(rows, count_by="tags.k,tags.v")] == [
        ["a", 1, 1],
        ["b", 2, 1],
    ]


def test_fields_select_from_the_table_of_counts():
    assert shaped(ISSUES, count_by="state", fields="state") == [
        {"state": "open"},
        {"state": "shut"},
    ]


def test_a_field_named_count_keeps_its_column():
    assert shaped([{"count": 5}], count_by="count") == [{"count": 5, "records": 1}]


def test_counting_among_several_arrays_needs_a_path():
    with pytest.raises(toon.ToonError, match=r"several arrays could be counted \(a, b\)"):
        toon.render({"a": ISSUES, "b": ISSUES}, count_by="state")


def test_find_is_plain_text_in_values_and_in_keys_that_are_data():
    assert ids(shaped(ISSUES, find="SWIM")) == [2]
    assert shaped(ISSUES, find="s.*m") == shaped(ISSUES, find="title") == []
    packages = {f"left-{n}": {"version": n} for n in range(9)}
    assert shaped(packages, find="LEFT-3") == {"left-3": {"version": 3}}
    assert ids(shaped([{"id": 1, "deps": packages}, {"id": 2}], find="left-3")) == [1]


def test_a_long_text_shows_the_part_that_matched():
    rows = [{"id": n, "log": "Große " * 500 + f"Timeout {n} " + "fine " * 500} for n in range(3)]
    shown = toon.loads(toon.render(rows, find="timeout", max_tokens=250))
    assert ids(shown) == [0, 1, 2]
    assert all(row["log"][0] == "…" and f"Timeout {row['id']}" in row["log"] for row in shown)


def test_a_match_that_a_cut_hides_is_pointed_at():
    steps = [{"note": "fine and dandy"}] * 70 + [{"note": "bad"}]
    rows = [{"id": n, "steps": steps} for n in range(2)]
    assert "path=[0] find=bad\n" in toon.render(rows, find="bad", max_tokens=250)
    assert shaped(rows, path="[0]", find="bad") == {"id": 0, "steps": [{"note": "bad"}]}


def test_dates_go_by_their_moment():
    dates = ["2026-01-01T06:00:00Z", "2026-01-01T10:00:00+05:00", "2026-01-01T06:00:00.5Z"]
    assert shaped(dates, sort=".") == [dates[1], dates[0], dates[2]]
    assert shaped(dates, where=".<2026-01-01T05:30:00Z") == [dates[1]]
    assert shaped(["2026-01-28T12:00:00"], where=".>2026-01-28 13:00") == []


def test_a_float_sorts_by_its_digits_beside_a_decimal():
    longer = Decimal("0.10000000000000000001")
    assert shaped([0.1, longer], sort="-.") == [longer, 0.1]


def test_an_empty_array_can_be_asked_for():
    assert ids(shaped(ISSUES, where="labels=[]")) == [3]
    assert ids(shaped(ISSUES, where="labels!=[]")) == [1, 2]


@pytest.mark.parametrize("tags", [[], ["a"]])
def test_a_function_filters_a_map_whose_records_hold_arrays(tags):
    by_name = {f"p{n}": {"v": n, "tags": tags} for n in range(9)}
    assert [*shaped(by_name, where=lambda record: record["v"] == 4)] == ["p4"]


def test_an_offset_that_shortens_a_second_array_says_so():
    text = toon.render({"errors": ["a", "b"], "items": ISSUES}, offset=1, limit=1)
    assert "# errors: 1 from offset 1 of 2\n" in text


def test_a_key_of_the_envelope_is_no_field_of_its_records():
    with pytest.raises(toon.ToonError, match="'branch' stands beside the records"):
        toon.render({"branch": "main", "items": ISSUES}, where="branch=main")


def test_a_dot_is_the_element_itself():
    assert shaped([5, 1, 4], where=".>3", sort=".") == [4, 5]
    assert shaped({"n": [5, 1], "items": ISSUES}, where=".>3") == {"n": [5], "items": ISSUES}


def test_negative_numbers_count_from_the_end():
    for items in (lambda: ISSUES, lambda: iter(ISSUES)):
        assert shaped({"items": items()}, path="items[-1].id") == 3
        assert ids(shaped({"items": items()}, offset=-2)["items"]) == [2, 3]
        assert ids(shaped(items(), offset=-9)) == [1, 2, 3]
    assert toon.render(iter([1, 2, 3]), offset=-2, limit=1).startswith("# 1 from offset 1 of 3\n")
    assert toon.render([1, 2, 3], offset=-1) == "# 1 from offset 2 of 3\n[1]: 3"
    assert shaped("abcd", offset=-2) == "cd"
    assert shaped({f"1.{n}": [n] for n in range(20)}, offset=-1) == {"1.19": [19]}


def test_a_single_value_that_lacks_the_text_is_no_match():
    with pytest.raises(toon.ToonError, match="a is one value, and has no 'z' in it"):
        toon.render({"a": "abc"}, path="a", find="z")


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("title=this or that", [1]),
        ("title=sink or swim in water", [2]),
        ("title='x' or title='a and id=1'", [3]),
        ("state=shut OR id in (3)", [2, 3]),
        ("state=open && id>1", [3]),
        ("title in 'this or that', x", [1, 3]),
        ("closed!=null", []),
        ("closed=null", [1, 2, 3]),
    ],
)
def test_joined_conditions(where, expected):
    assert ids(shaped(ISSUES, where=where)) == expected


@pytest.mark.parametrize("where", ["state=open|draft", "state=open,draft", "state=OPEN"])
def test_no_match_tells_what_there_is(where):
    note = "none of 3 matches; state has open 2, shut 1"
    note += "; text is matched as it is, not as a pattern" * ("|" in where)
    assert toon.render(ISSUES, where=where) == toon.render(iter(ISSUES), where=where)
    assert toon.render(ISSUES, where=where) == f"# {note}\n[]"
    assert toon.render({"items": ISSUES}, where=where) == f"# items: {note}\nitems: []"
    assert toon.render(ISSUES, where=where, count_by="id") == f"# {note}\n[]"


def test_no_match_names_the_commonest_of_many_values_and_the_rarest():
    rows = [{"s": f"v{n}x"} for n in range(10) for _ in range(11 - n)]
    assert "s has v0x 11, v1x 10, v2x 9, v9x 2, 6 other values\n" in toon.render(rows, where="s=z")


def test_no_match_gives_a_range_and_keeps_excluded_values_unsaid():
    assert "closed has no value in any\n" in toon.render(ISSUES, where="closed=1")
    assert "id has 1 to 3\n" in toon.render(ISSUES, where="id>7")
    assert toon.render(ISSUES, where="state=x", exclude="state") == "# none of 3 matches\n[]"


@pytest.mark.parametrize("blank", ["", None])
def test_a_blank_means_not_given(blank):
    names = ["path", "where", "find", "count_by", "sort", "offset", "limit", "fields", "exclude"]
    assert shaped(ISSUES, **dict.fromkeys(names, blank)) == ISSUES
    assert shaped(ISSUES, where=[], fields=[], sort=" ") == ISSUES


def test_a_field_that_was_left_out_is_on_no_page():
    rows = [{"secret": "x"}, {"id": 1}, {"secret": "y"}]
    for source in (lambda: rows, lambda: iter(rows)):
        pages = [shaped(source(), fields="id", limit=1, offset=n) for n in range(3)]
        assert pages == [[{}], [{"id": 1}], [{}]]


@pytest.mark.parametrize("name", ["a[1].x", "$.a[1].x", "a[-1].x", "a.1.x", "['a'][1]['x']"])
def test_one_spelling_means_one_thing_everywhere(name):
    record = {"a": [{"x": 1, "y": 0}, {"x": 2, "y": 0}]}
    assert shaped(record, path=name) == 2
    assert shaped([record], fields=name) == [{"a": [{"x": 2}]}]
    assert shaped([record], exclude=name) == [{"a": [{"x": 1, "y": 0}, {"y": 0}]}]
    assert shaped([record], where=f"{name}=2") == [record]
    assert shaped([record], where=f"{name}=1") == []


def test_an_endless_iterator_is_searched_only_until_the_page_is_full():
    rows = ({"id": n, "text": f"row {n}"} for n in count())
    assert ids(shaped(rows, find="ROW 7", limit=2)) == [7, 70]
