"""A question gets the right answer, or an error that says how to ask."""

import re
import tracemalloc
from datetime import timedelta
from decimal import Decimal
from math import inf

import pytest

import toon


def shaped(value, **ask):
    return toon.render(value, "dict", **ask)


def values_of(values, source=list, name="v", **ask):
    return [row[name] for row in shaped(source([{name: value} for value in values]), **ask)]


@pytest.mark.parametrize(
    "ascending",
    [
        ["9.50", "100.00", "1200.00"],
        ["-$3.00", "$81.99", "$104.99", "$1,200.00"],
        ["5% off", "17% off", "100% off"],
        ["3.9 out of 5 stars", "4 out of 5 stars", "4.5 out of 5 stars"],
        ["1 day", "2 days", "10 days"],
        ["2.7", "3.9", "3.9.18", "3.10.0-rc1", "3.10"],
        ["v1.2", "v1.10"],
        ["9:05", "10:00"],
        ["PT9S", "PT5M", "P1DT3H"],
        ["-Infinity", 5, "7", Decimal("7.00000000000000000001"), "Infinity"],
        ["host 2", "host 10"],
        ["Apple", "E501", "F41", "pear"],
        ["1st Avenue", "22 Main St", "3 Elm Road"],
    ],
)
@pytest.mark.parametrize("source", [list, iter])
def test_values_sort_by_what_they_measure_and_words_as_words(ascending, source):
    mixed = ascending[1::2] + ascending[::2]
    assert values_of(mixed, source, sort="v") == ascending
    assert values_of(mixed, source, sort="-v") == ascending[::-1]


PRICES = ["$104.99", "$81.99", "N/A", "$1,200.00"]
MOMENTS = ["2013-02-08T23:00:00Z", "2013-02-09T10:00:00Z", "2013-02-10T00:00:00Z"]


@pytest.mark.parametrize(
    ("values", "where", "indexes"),
    [
        (PRICES, "v<100", [1]),
        (PRICES, "v<$100", [1]),
        (PRICES, "v>='$104.99'", [0, 3]),
        (PRICES, "v=1200", [3]),
        (["9.50", "9.05"], "v=9.5", [0]),
        (["007", "7"], "v=7", [1]),
        ([0.1, 0.3], "v>0.1", [1]),
        ([2**63, 2**63 + 1], f"v>{2**63}", [1]),
        (["64Mi", "256Mi"], "v>150Mi", [1]),
        (["3.9", "3.10", "3.9.18"], "v>=3.10", [1]),
        (["3.9", "3.10"], "v>=3.10.0", [1]),
        (["3.1", "3.10"], "v=3.1", [0]),
        (["PT9S", "P1D"], "v>PT1H", [1]),
        (MOMENTS, "v<=2013-02-09", [0, 1]),
        (MOMENTS, "v>2013-02-09", [2]),
        (MOMENTS, "v=2013-02-09", [1]),
        (MOMENTS, "v!=2013-02-09", [0, 2]),
        (MOMENTS, "v<=2013-02", [0, 1, 2]),
        (MOMENTS, "v>=2013-02-09T11:00:00+01:00", [1, 2]),
        (["E501", "F41"], "v>E9", [1]),
    ],
)
def test_conditions_share_that_order(values, where, indexes):
    assert values_of(values, where=where) == [values[at] for at in indexes]


@pytest.mark.parametrize(
    ("values", "ask", "cause"),
    [
        (["64Mi", "1Gi"], {"where": "v>150Mi"}, "'64Mi' and '1Gi'"),
        (["64Mi", "1Gi"], {"sort": "v"}, "'64Mi' and '1Gi'"),
        (["64Mi", "1Gi"], {"totals": "v"}, "'64Mi' and '1Gi'"),
        (["64Mi", "99Mi"], {"where": "v>1Gi"}, "'64Mi'.*'1Gi'"),
        (["$5", "€7"], {"sort": "v"}, "differ in unit"),
        (["$5", "$6", "$7", "$5 - $10"], {"sort": "v"}, "differ in unit"),
        (["3.9", "3.10"], {"where": "v>=3.10"}, "a number or a version"),
        (["3.9", "3.10"], {"sort": "v"}, "a number or a version"),
        (["01/02/2024", "12/31/2023"], {"sort": "v"}, "cannot be told"),
        (["Jun 12 1998", "Aug 7 2001"], {"sort": "v"}, "cannot be told"),
        (["1,50 €", "10,00 €"], {"where": "v>2"}, "cannot be told"),
        (MOMENTS, {"where": "v>soon"}, "cannot be compared with 'soon'"),
        (["PT9S"], {"where": "v>60"}, "such as 'PT9S'"),
        (["high", "low"], {"where": "v>3"}, "no numbers or dates"),
        (PRICES, {"totals": "v"}, "'N/A', which is no number"),
        ([1, True], {"totals": "v"}, "true, which is no number"),
        (MOMENTS, {"totals": "v"}, "no number"),
        (["9:05 AM", "1:00 PM"], {"sort": "v"}, "cannot be told"),
        (["5d3h", "12d1h"], {"sort": "v"}, "cannot be told"),
        (["2026/3/2", "2026/10/1"], {"sort": "v"}, "cannot be told"),
        (["2026年3月2日", "2026年10月12日"], {"sort": "v"}, "cannot be told"),
        (["1.200 €", "950 €"], {"totals": "v"}, "cannot be told"),
        ([{"n": 5}, {"n": 10}], {"sort": "v"}, "such as v.n"),
        (["$1,200.00", "$10.00"], {"where": "v not in $1,200.00"}, "put quotes around"),
        (["a", "b"], {"where": "(v=a or v=b) and v=a"}, "no parentheses"),
    ],
)
@pytest.mark.parametrize("source", [list, iter])
def test_doubt_is_refused(values, ask, cause, source):
    with pytest.raises(toon.ToonError, match=cause):
        values_of(values, source, **ask)


def test_the_advice_on_two_units_works():
    assert values_of(["64Mi", "1Gi", "256Mi"], where="v~Mi and v>150Mi") == ["256Mi"]


def test_a_field_called_version_goes_by_parts():
    assert values_of(["3.11", "3.9"], name="version", sort="version") == ["3.9", "3.11"]


def test_a_value_with_no_number_sorts_last_and_is_counted():
    assert values_of(PRICES, sort="v")[-1] == values_of(PRICES, sort="-v")[-1] == "N/A"
    for ask in ({"sort": "-v"}, {"where": "v>0"}):
        assert toon.render([{"v": v} for v in PRICES], **ask).startswith(
            "# v has 1 value with no number"
        )


def test_durations_go_by_their_length():
    rows = [{"v": timedelta(seconds=9)}, {"v": timedelta(hours=27)}]
    assert shaped(rows, sort="-v") == [{"v": "P1DT3H"}, {"v": "PT9S"}]
    assert shaped(rows, totals="v")[0]["v"]["sum"] == "P1DT3H9S"


def test_infinity_matches_and_a_page_shows_the_word():
    rows = [{"v": inf}, {"v": 5}, {"v": -inf}]
    assert toon.render(rows, where="v>100") == "[1]{v}:\n  Infinity"
    assert toon.dumps(rows[:1]) == "[1]{v}:\n  null"
    assert shaped(rows[:2], totals="v")[0]["v"]["max"] == "Infinity"


ORDERS = [
    {
        "id": 1,
        "type": "user",
        "user": "a",
        "due": "2026-03-02",
        "shipped": "2026-03-02T15:00:00Z",
        "want": 2,
        "has": 2,
    },
    {
        "id": 2,
        "type": "b",
        "user": "b",
        "due": "2026-03-02",
        "shipped": "2026-03-03T09:00:00Z",
        "want": 3,
        "has": 1,
    },
    {"id": 3, "type": "want", "user": "c", "due": "2026-03-02", "want": 10, "has": 9},
]
NODES = [
    {
        "id": 1,
        "conditions": [{"type": "Disk", "status": "False"}, {"type": "Ready", "status": "True"}],
    },
    {
        "id": 2,
        "conditions": [{"type": "Disk", "status": "True"}, {"type": "Ready", "status": "False"}],
    },
    {"id": 3, "conditions": [{"type": "Ready", "status": "True"}]},
    {"id": 4, "conditions": []},
]
BASKETS = [
    {"id": 1, "most": 5, "items": [{"n": 1, "stock": 9}, {"n": 20, "stock": 30}]},
    {"id": 2, "most": 9, "items": [{"n": 7, "stock": 2}]},
]


@pytest.mark.parametrize(
    ("rows", "where", "ids"),
    [
        (ORDERS, "shipped>due", [2]),
        (ORDERS, "has!=want", [2, 3]),
        (ORDERS, "has<want", [2, 3]),
        (ORDERS, "type=user", [1]),
        (ORDERS, "user=type", [2]),
        (ORDERS, "user='type'", []),
        (ORDERS, "shipped=null", [3]),
        (ORDERS, "shipped!=null", [1, 2]),
        (NODES, "conditions.type=Ready and conditions.status=False", [2]),
        (NODES, ["conditions.type=Ready", "conditions.status=False"], [2]),
        (NODES, "conditions.type=Ready and conditions.status!=True", [2]),
        (NODES, "conditions.type=Ready and conditions.type=Disk", [1, 2]),
        (NODES, "conditions.type=Ready and conditions.type!=Disk", [3]),
        (NODES, "conditions.type!=Disk", [3, 4]),
        (NODES, "conditions.type=null", [4]),
        (NODES, "conditions.type=Ready and conditions.status=False or id=4", [2, 4]),
        (BASKETS, "items.n>5 and items.n<10", [2]),
        (BASKETS, "items.n>items.stock", [2]),
        (BASKETS, "items.n>most", [1]),
    ],
)
@pytest.mark.parametrize("source", [list, iter])
def test_conditions_mean_what_they_say(rows, where, ids, source):
    assert [row["id"] for row in shaped(source(rows), where=where)] == ids


@pytest.mark.parametrize("length", [1, 2, 4, 5, 40])
def test_the_size_of_a_map_does_not_change_an_answer(length):
    by_name = {f"pkg{'x' * n}": {"v": n} for n in range(length)}
    true = {key: row for key, row in by_name.items() if row["v"] > 1}
    assert shaped(by_name, where="v>1") == true
    assert shaped({"n": 1, "all": by_name}, where="v>1") == {"n": 1, "all": true}
    needs = {"react": "^18"} | dict.fromkeys([*by_name][1:], "^1")
    rows = [{"name": "a", "dependencies": needs}, {"name": "b", "dependencies": {"vue": "^3"}}]
    assert shaped(rows, find="react") == shaped(rows[:1], find="react") == rows[:1]
    assert "react" in shaped(rows[0], find="react")["dependencies"]


def test_find_does_not_match_the_name_of_a_field():
    rows = [{"id": n, "address": {"city": "Ulm", "street": "Am Tor"}} for n in range(3)]
    assert shaped(rows, find="city") == shaped(rows, find="address") == []


@pytest.mark.parametrize("length", [3, 50])
@pytest.mark.parametrize("name", ["state", "rows.state", "data.statements.rows.state"])
def test_a_query_reaches_the_rows_inside_a_wrapper(length, name):
    rows = [{"id": n, "state": "void" if n == 1 else "paid"} for n in range(length)]
    value = {"data": {"statements": [{"sql": "select", "rows": rows}]}}
    assert shaped(value, where=f"{name}=void")["data"]["statements"][0]["rows"] == rows[1:2]
    assert shaped(value, count_by=name)[1] == {name: "void", "count": 1}
    assert shaped(value, where="sql=insert") == {"data": {"statements": []}}


@pytest.mark.parametrize("option", ["where", "sort", "count_by", "fields"])
def test_every_suggestion_in_an_error_works(option):
    rows = [
        {"id": n, "pay": {"state": "void" if n == 1 else "paid", "a.state": 1}} for n in range(30)
    ]
    value = {"state_of_job": "done", "data": {"statements": [{"rows": rows}]}}
    ending = "=void" if option == "where" else ""
    for wrong in ("state", "stat", "zzz"):
        with pytest.raises(toon.ToonError) as error:
            shaped(value, **{option: wrong + ending})
        listed = re.search(r"(?:did you mean|the fields are) ([^?;]*)", str(error.value))[1]
        for name in re.split(", | or ", listed):
            answer = shaped(value, **{option: name + ending})
            assert option != "where" or len(answer["data"]["statements"][0]["rows"]) < 2


TABLE = {
    "columns": ["id", "state", "sum(n,m)"],
    "rows": [[1, "paid", 5], [2, "void", 7], [3, "paid", 9]],
}


def test_positional_rows_go_by_the_names_of_their_columns():
    rows = TABLE["rows"]
    assert (
        shaped(TABLE, where="state=void")
        == shaped(TABLE, where="[1]=void")
        == TABLE | {"rows": rows[1:2]}
    )
    assert shaped(TABLE, sort="-sum(n,m)", limit=1) == TABLE | {"rows": rows[2:]}
    assert (
        shaped(TABLE, path="rows", count_by="state", totals="sum(n,m)")[0]["sum(n,m)"]["sum"] == 14
    )
    narrow = {"columns": ["state", "id"], "rows": [[state, id] for id, state, _ in rows]}
    assert shaped(TABLE, fields="state,id") == narrow
    assert shaped(TABLE, exclude=["sum(n,m)"])["rows"] == [row[:2] for row in rows]
    with pytest.raises(toon.ToonError, match="did you mean state"):
        shaped(TABLE, where="stat=void")


def test_many_arrays_of_one_kind_are_asked_as_one():
    days = {f"day {n}": [{"id": n, "ms": n}, {"id": -n, "ms": 1}] for n in range(30)}
    assert shaped(days, where="ms>28") == {"day 29": [{"id": 29, "ms": 29}]}
    assert shaped(days, totals="ms")[0]["count"] == 60


FLIGHTS = [
    {"carrier": "UA", "delay": 12},
    {"carrier": "B6", "delay": 4},
    {"carrier": "UA", "delay": -5},
    {"carrier": "UA", "delay": None},
    {"carrier": "B6", "delay": 15},
    {"carrier": "UA", "delay": 3},
]


def test_totals_give_a_row_for_each_group_or_one_for_all():
    assert toon.render(FLIGHTS, count_by="carrier", totals="delay") == (
        "[2]{carrier,count,delay{n,sum,mean,min,max}}:\n"
        "  UA,4,3,10,3.33333,-5,12\n"
        "  B6,2,2,19,9.5,4,15"
    )
    [best] = shaped(FLIGHTS, count_by="carrier", totals="delay", sort="-delay.mean", limit=1)
    assert best["carrier"] == "B6"
    nothing = {"n": 0, "sum": 0, "mean": None, "min": None, "max": None}
    assert shaped(FLIGHTS, where="carrier=AA", totals="delay") == [{"count": 0, "delay": nothing}]


def test_sums_are_exact_in_the_digits_of_the_data():
    assert shaped([0.1, 0.2], totals=".")[0]["."]["sum"] == 0.3
    assert shaped([10**40, 1, 0.5], totals=".")[0]["."]["sum"] == Decimal(f"{10**40 + 1}.5")
    assert shaped(["$0.10", "$1,000.20"], totals=".")[0]["."]["sum"] == 1000.3


def test_a_total_through_an_array_does_not_repeat_the_others():
    [row] = shaped(BASKETS, totals="most,items.n", sort="items.n.sum")
    assert (row["count"], row["most"]["sum"], row["items.n"]["sum"]) == (2, 14, 28)


def test_totals_of_a_stream_need_memory_only_for_the_groups():
    def peak(length):
        rows = ({"k": n % 3, "v": n, "text": f"{n:300}"} for n in range(length))
        tracemalloc.start()
        assert sum(row["v"]["n"] for row in shaped(rows, count_by="k", totals="v")) == length
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(16_000) < 1.5 * peak(5_000)


def test_a_word_is_never_the_field_itself_and_a_note_tells_of_another():
    assert toon.render([{"admin": "no"}] * 2, "dict", where="admin=admin") == []
    rows = [{"role": "guest", "owner": "guest"}, {"role": "viewer", "owner": "bo"}]
    assert "# role is compared with the field owner;" in toon.render(rows, where="role=owner")


def test_a_condition_filters_each_array_that_has_one_of_its_fields():
    value = {"open": [{"price": 5}], "closed": [{"price": 9, "by": "x"}], "errors": [{"code": 1}]}
    for where in ("price>6 and by=x", ["by=x", "price>1"]):
        assert toon.render(value, "dict", where=where) == value | {"open": []}
    assert "# where does not apply to errors\n" in toon.render(value, where="price>6")


@pytest.mark.parametrize(
    "values",
    [
        ["1.0.0.dev1", "1.0.0-rc.2", "1.0.0-rc.10", "1.0.0", "1.0.0.post1"],
        ["2026-03-02 10:00:00 +0900 JST", "2026-03-02 05:00:00 +0000 UTC"],
    ],
)
def test_stages_of_versions_and_named_zones_are_in_order(values):
    rows = [{"v": value} for value in values]
    assert toon.render(rows[::-1], "dict", sort="v") == rows


def test_a_name_that_two_columns_have_is_refused():
    table = {"columns": ["id", "name", "id"], "rows": [[1, "a", 7], [2, "b", 8]]}
    with pytest.raises(toon.ToonError, match=r"use \[0\] or \[2\]"):
        toon.render(table, where="id=7")
    assert toon.render(table, "dict", where="[2]=7")["rows"] == [[1, "a", 7]]


def test_a_record_s_own_number_is_totalled_once_for_each_of_its_groups():
    orders = [{"total": 100, "items": [{"sku": "a"}, {"sku": "a"}, {"sku": "b"}]}]
    table = toon.render(orders, "dict", count_by="items.sku", totals="total")
    assert [(row["count"], row["total"]["sum"]) for row in table] == [(2, 100), (1, 100)]


def test_a_text_is_found_in_a_number_but_not_in_a_null_or_an_empty_array():
    rows = [{"v": 1234}, {"v": None}, {"v": []}]
    assert toon.render(rows, "dict", where="v~23") == rows[:1]
    assert toon.render(rows, "dict", where="v~null or v~[") == []


def test_a_star_stands_for_the_elements_of_an_array():
    rows = [{"tags": [{"name": "a"}]}, {"tags": [{"name": "b"}]}]
    assert toon.render(rows, "dict", where="tags.*.name=b") == rows[1:]


def test_keys_that_differ_from_record_to_record_are_data():
    rows = [{"env": {"react": "1"}}, {"env": {"vue": "2"}}]
    assert toon.render(rows, "dict", find="react") == rows[:1]


def test_groups_keep_their_empty_arrays_unless_they_are_sorted():
    days = {f"day {n}": [{"n": n}] for n in range(12)}
    assert toon.render(days | {"none": []}, "dict") == days | {"none": []}
    assert [*toon.render(days, "dict", sort="-n")] == [*days][::-1]


@pytest.mark.parametrize(
    ("record", "by", "name"),
    [
        ({"n": [1, 2, 2]}, None, "n"),
        ({"n": [1, 2, 2], "k": "x"}, "k", "n"),
        ({"m": {"a": 1, "b": 2, "c": 2}}, None, "m.*"),
        ({"m": {f"u{at}": {"k": "x", "v": v} for at, v in enumerate([1, 2, 2])}}, "m.*.k", "m.*.v"),
        ({"items": [{"k": "x", "v": v} for v in [1, 2, 2]]}, "items.k", "items.v"),
        ({"tags": ["x", "x"], "items": [{"v": v} for v in [1, 2, 2]]}, "tags", "items.v"),
    ],
)
@pytest.mark.parametrize("source", [list, iter])
def test_each_value_of_an_array_or_a_map_is_totalled_once(record, by, name, source):
    [row] = toon.render(source([record, record]), "dict", count_by=by, totals=name)
    assert (row[name]["n"], row[name]["sum"]) == (6, 10)
