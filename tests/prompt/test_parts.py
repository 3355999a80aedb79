"""path, where, offset, exclude, globs and digits."""

import dataclasses
import sqlite3
from contextlib import closing
from decimal import Decimal
from itertools import count

import pytest

import toon

ISSUES = [
    {
        "id": 1,
        "state": "open",
        "title": "A Crash",
        "stars": 150,
        "user": {"login": "bot"},
        "tags": ["a"],
    },
    {
        "id": 2,
        "state": "shut",
        "title": "Typo",
        "stars": 99.5,
        "user": {"login": "ada"},
        "tags": [],
    },
    {"id": 3, "state": "open", "title": "7", "stars": None, "user": None, "tags": ["a", "b"]},
]
REPORT = {"runs": [{"tool": "lint", "results": ISSUES}], "a.b": "dotted"}


def shaped(value, **options):
    return toon.render(value, "dict", **options)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"path": "runs[0].tool"}, "lint"),
        ({"path": "$.runs[0].tool"}, "lint"),
        ({"path": ["runs", 0, "results", 1, "user"]}, {"login": "ada"}),
        ({"path": "['a.b']", "offset": 2, "limit": 3}, "tte"),
        ({"path": "runs[0].results", "offset": 1, "limit": 1, "fields": "id"}, [{"id": 2}]),
        (
            {"path": "runs[0].results", "where": "state=open", "offset": 1, "fields": "id"},
            [{"id": 3}],
        ),
        ({"path": "runs[0].results[0].user", "offset": 1, "limit": 1}, {}),
        ({"path": "runs[*].results[*].id", "limit": 2}, [1, 2]),
        ({"path": "runs[0].results", "fields": "runs[*].results[*].id", "limit": 1}, [{"id": 1}]),
        ({"path": "runs[0].results", "offset": 9}, []),
    ],
)
def test_a_part_is_selected(options, expected):
    assert shaped(REPORT, **options) == expected
    assert shaped({"runs": iter(REPORT["runs"]), "a.b": "dotted"}, **options) == expected


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("state=open", [1, 3]),
        ("user.login!=bot", [2, 3]),
        ("stars>100", [1]),
        ("stars <= 99.5", [2]),
        ("stars=null", [3]),
        ("stars=None", [3]),
        ("state='shut'", [2]),
        ("title>5", [3]),
        ("stars=150.0", [1]),
        ("title~crash", [1]),
        ("title!~crash", [2, 3]),
        ("title=7", [3]),
        ('id="1"', []),
        ("title>B", [2]),
        ("tags=b", [3]),
        (["state=open", "id>1"], [3]),
        (lambda issue: issue["id"] % 2, [1, 3]),
    ],
)
def test_where(where, ids):
    expected = [issue for issue in ISSUES if issue["id"] in ids]
    assert shaped(ISSUES, where=where) == shaped(iter(ISSUES), where=where) == expected
    envelope = {"total": 3, "names": ["x"], "items": ISSUES}
    assert shaped(envelope, where=where) == envelope | {"items": expected}
    by_key = {f"k{issue['id']}": issue for issue in ISSUES}
    assert callable(where) or list(shaped(by_key, where=where).values()) == expected


@pytest.mark.parametrize(
    ("value", "options", "cause"),
    [
        (ISSUES, {"where": "stat=open"}, "did you mean state"),
        ({"items": ISSUES}, {"where": "stat!=open"}, "did you mean state"),
        (({"id": n} for n in count()), {"where": "di=3", "limit": 1}, "no field matches 'di'"),
        (ISSUES, {"where": "state='open',title='7'"}, "join conditions with `and`"),
        (ISSUES, {"where": "id=>2"}, "as one condition"),
        (ISSUES, {"where": "state"}, "cannot read the condition"),
        (ISSUES, {"where": "stars>many"}, "holds numbers"),
        ({"a": 1}, {"where": "a=1"}, "needs records"),
        (REPORT, {"path": "runs[0].reslts"}, r"runs\[0\] is an object with the keys tool, results"),
        (REPORT, {"path": "runs[3]"}, "runs is an array of 1"),
        (REPORT, {"digits": 0}, "digits must be"),
    ],
)
def test_a_request_that_cannot_be_met_names_the_cause(value, options, cause):
    with pytest.raises(toon.ToonError, match=cause):
        toon.render(value, **options)


def test_no_records_are_no_error():
    assert shaped({"items": []}, where="state=open") == {"items": []}


RECORD = {"id": 1, "a_url": "u", "user": {"id": 2, "b_url": "v"}, "l": {"k8s.io/app": "x", "n": 1}}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"exclude": "*_url,l"}, {"id": 1, "user": {"id": 2}}),
        ({"exclude": ["user.id", "l.*", "absent"]}, RECORD | {"user": {"b_url": "v"}, "l": {}}),
        ({"exclude": "k8s.io/app"}, RECORD | {"l": {"n": 1}}),
        ({"exclude": "[*].id"}, {key: RECORD[key] for key in ("a_url", "user", "l")}),
        ({"fields": "*_url,id"}, {"a_url": "u", "id": 1}),
        ({"fields": "user.*", "exclude": "id"}, {"user": {"b_url": "v"}}),
    ],
)
def test_exclude_and_globs(options, expected):
    assert repr(shaped([RECORD], **options)) == repr([expected])


def test_a_key_of_exactly_that_name_wins_over_a_glob():
    assert shaped([{"ab": 1}, {"a*": 2, "ab": 3}], fields="a*") == [{}, {"a*": 2}]


@pytest.mark.parametrize(
    "options", [{"fields": "id"}, {"exclude": "other"}, {"fields": "id", "max_tokens": 99}]
)
def test_what_is_dropped_is_never_converted(options):
    @dataclasses.dataclass
    class Row:
        id: int
        other: object

    cycle, numbers, seen = [], count(), []
    cycle.append(cycle)
    rows = [Row(0, cycle), Row(1, numbers), Row(2, object())]
    for value in (rows, iter(rows)):
        assert shaped({"rows": value}, default=seen.append, **options) == {
            "rows": [{"id": n} for n in range(3)]
        }
    assert shaped(rows[2], default=seen.append, **options) == {"id": 2}
    assert (seen, next(numbers)) == ([], 0)


def test_what_is_kept_must_convert():
    with pytest.raises(toon.ToonEncodeError, match=r"rows\[1\].at: cannot encode"):
        toon.render({"rows": [{"at": 1}, {"at": b""}]}, path="rows", offset=1, fields="at")


def test_digits_rounds_floats_only():
    value = [3.14159, 123456.0, 123456, 1e-7 / 3, Decimal("0.1234567890123456789012"), 1.797e308]
    assert toon.render(value, digits=3) == "[6]: 3.14,123000,123456,3.33e-8,0.123,1.797e+308"


def test_an_empty_table_tells_its_columns():
    assert toon.render(toon.Table([], ["a", "b"]), "auto") == "# no rows; the columns are a, b\n[]"
    with closing(sqlite3.connect(":memory:")) as db:
        text = toon.render({"users": db.execute("select 1 id, 2 name where 0")}, max_tokens=500)
    assert text == "# users: no rows; the columns are id, name\nusers: []"


def test_an_array_that_is_cut_to_nothing_and_omitted_keeps_its_note():
    assert toon.render({"a": [1, 2], "b": 1}, limit=0, omit_empty=True) == "# a: first 0 of 2\nb: 1"


@pytest.mark.parametrize("ask", [{}, {"limit": 2}, {"path": "."}, {"max_tokens": 500}])
def test_an_offset_counts_the_records_of_an_envelope(ask):
    envelope = {"total": 3, "page": 1, "items": ISSUES}
    assert shaped(envelope, offset=2, **ask) == envelope | {"items": ISSUES[2:]}


def test_an_offset_past_the_end_says_so():
    for budget in (None, 500):
        text = toon.render(ISSUES, offset=7, max_tokens=budget)
        assert text == "# offset 7 is past the last of 3\n[]"


@pytest.mark.parametrize("fields", ["user.login", "users"])
def test_fields_are_not_called_wrong_when_no_record_is_left(fields):
    envelope = {"user": {"n": 1}, "items": [{"id": 1, "user": {"login": "a"}, "users": 2}]}
    assert shaped(envelope, where="id=2", fields=fields)["items"] == []


def test_a_condition_on_records_that_the_fields_leave_out_is_no_mistake():
    value = {"users": [{"name": "a", "age": 1}], "items": ISSUES}
    assert shaped(value, fields="users.name", where="state=open") == {"users": [{"name": "a"}]}


def test_a_misspelled_field_is_an_error_although_one_array_is_empty():
    with pytest.raises(toon.ToonError, match="no field matches 'zzz'"):
        toon.render({"errors": [], "items": ISSUES}, fields="zzz")


def test_a_dot_is_part_of_a_key_only_where_the_nested_keys_are_not_there():
    rows = [{"a": {"b": 1}, "a.b": 2}, {"a": {"c": 3}, "a.b": 4}]
    assert shaped(rows, fields="a.b") == [{"a": {"b": 1}}, {"a.b": 4}]


def test_a_leading_star_stands_for_the_record_and_not_for_an_array_in_it():
    assert shaped([[{"x": 1}], [{"x": 2}]], where="[*][0].x=2") == [[{"x": 2}]]
    assert shaped([[1, 2], [2, 1]], where="[*][0]=2") == [[2, 1]]
    assert shaped([{"rows": {"x": 1}}], path="[0]", fields="rows.x") == {"rows": {"x": 1}}


def test_many_empty_arrays_share_one_remark():
    text = toon.render(dict.fromkeys("abcdef", ISSUES), where="id=9")
    assert text.count("none of 3 matches") == 4
    assert "# and 2 other arrays with nothing to show\n" in text


def test_a_path_with_a_star_reads_no_further_than_it_shows():
    numbers = count()
    assert shaped(({"id": n} for n in numbers), path="[*].id", limit=3) == [0, 1, 2]
    assert next(numbers) == 4
    view = toon.view({"a": ({"s": "word " * 99} for _ in count())}, path="a[*].s", max_tokens=100)
    assert [cut.path for cut in view.cuts][:2] == ["a[*].s", "a[0].s"]
