"""Which columns and rows a cut page shows."""

import json
import re

import pytest

import toon
from bench.listings import measure
from tests.prompt.truth import note
from tests.support import payloads, shared, vocabulary


def tickets(count):
    """Model-written, in the manner of an issue tracker's reply."""
    return [
        {
            "url": f"https://example.com/api/tickets/{n}",
            "node_id": f"MDU6SXNzdWU1NDY2NzA3{n:04}Zz==",
            "number": 700 - n,
            "title": f"Mend part {n} of the cache",
            "user": {
                "login": f"dev{n % 7}",
                "id": 9000 + n % 7,
                "avatar_url": f"https://example.com/{n % 7}",
            },
            "labels": [{"name": name, "color": "d73a4a"} for name in ["bug", "docs"][: n % 3]],
            "state": "open" if n % 4 else "closed",
            "locked": False,
            "project": "toolkit",
            "updated_at": f"2026-03-{n % 28 + 1:02}T10:00:00Z",
            "body": f"It fails on step {n}. " * 60,
        }
        for n in range(count)
    ]


def rows_on(value, budget, **ask):
    return toon.loads(toon.render(value, "auto", max_tokens=budget, **ask))


def test_a_listing_has_names_and_states_at_any_depth_and_no_links():
    rows = rows_on(tickets(100), 1400)
    assert len(rows) >= 20
    assert {"number", "title", "state", "user", "labels", "updated_at"} <= rows[1].keys()
    assert (rows[1]["user"]["login"], rows[1]["labels"]) == ("dev1", [{"name": "bug"}])
    assert not {"url", "node_id"} & rows[1].keys()


def test_a_cut_page_is_one_plain_table():
    text = toon.render(tickets(100), "toon-dense", max_tokens=1400)
    header = re.search(r"(?m)^\[\d+\|?\]\{.*", text)[0]
    assert not re.search(r"[=+$]", header)
    assert not re.search(r"\$\d|more keys|\*\*", text)
    assert text.count("toolkit") == 1
    assert "project toolkit" in note(text, "same in all")


def test_one_note_names_what_is_left_out_and_each_name_can_be_asked_for():
    line = note(toon.render(tickets(100), "auto", max_tokens=900), "not shown")
    names = re.fullmatch(r"# not shown: (.*?)( and \d+ more)?; name any in fields", line)[1].split(
        ", "
    )
    shown = rows_on(tickets(100), 900)[1]
    assert len(names) > 2
    for name in names:
        [asked] = toon.render(tickets(100), "dict", fields=name, offset=1, limit=1)
        assert not asked.items() <= shown.items() if "." not in name and name != "labels" else asked


def test_twenty_whole_records_are_shown_whole():
    rows = [{key: row[key] for key in ("url", "number", "title")} for row in tickets(200)]
    shown = rows_on(rows, 1000)
    assert len(shown) >= 20
    assert shown == rows[: len(shown)]
    assert "url" not in rows_on(rows, 450)[0]


def test_without_shorten_records_are_whole():
    assert rows_on(tickets(30), 1400, shorten=False) == tickets(2)


def test_all_rows_come_before_further_columns_if_their_names_and_states_fit():
    rows = rows_on(tickets(58), 1600)
    assert len(rows) == 58
    assert {"title", "state"} <= rows[57].keys()


def test_a_dozen_columns_are_enough_while_rows_are_left_out():
    rows = [{"name": f"n{n}"} | {f"m{k}": n * k % 97 for k in range(1, 90)} for n in range(900)]
    shown = rows_on(rows, 3000)
    assert (len(shown[0]), len(shown) > 40) == (12, True)


@pytest.mark.parametrize(
    ("ask", "key"),
    [
        ({"where": "url~api"}, "url"),
        ({"sort": "node_id"}, "node_id"),
        ({"find": "fails on"}, "body"),
    ],
)
def test_what_was_asked_about_comes_first(ask, key):
    assert key not in rows_on(tickets(100), 600)[0]
    assert {key, "title"} <= rows_on(tickets(100), 600, **ask)[0].keys()


def test_fields_are_never_overruled():
    rows = rows_on(tickets(100), 500, fields="url,project,body,user")
    assert [*rows[0]] == ["url", "project", "body", "user"]
    assert rows[0]["user"] == tickets(1)[0]["user"]


def test_long_texts_and_inner_arrays_get_one_cap():
    rows = [
        {"id": n, "text": f"{n} words " * 200, "ids": [*range(n, n + 99)]} for n in range(10, 90)
    ]
    for row in rows_on(rows, 2000, fields="id,text,ids"):
        cap = len(row["ids"]) - 1
        assert row["ids"][-1] == f"… {99 - cap} more"
        assert row["text"][10 * cap :] == f"…+{1800 - 10 * cap}"


def test_one_large_object_is_one_row():
    shown = rows_on(tickets(2)[1], 150)
    assert {"number", "title", "state"} <= shown.keys()
    assert "url" not in shown


def test_a_map_is_rows_with_keys():
    text = toon.render(
        {f"T-{n}": row for n, row in enumerate(tickets(100))}, "auto", max_tokens=900
    )
    assert re.search(r"(?m)^\[\d+:\|?\]\{number.title.*\n  \"?T-0\"?: 700", text)


def test_a_tree_gets_a_depth():
    def tree(depth, name):
        children = [tree(depth - 1, f"{name}{n}") for n in range(3)] if depth else []
        return {"name": name, "children": children}

    text = toon.render([tree(6, f"d{n}-") for n in range(9)], "auto", max_tokens=600)
    assert [row["children"][2]["name"] for row in toon.loads(text)] == [f"d{n}-2" for n in range(9)]
    assert re.search(r"not shown: children(\.children)+;", text)


def test_a_matrix_is_capped_at_every_level():
    rings = [[[n + k / 7, -k / 3] for k in range(300)] for n in range(300)]
    shown = rows_on({"type": "Polygon", "coordinates": rings}, 250)["coordinates"]
    assert shown[0][:2] == rings[0][:2]
    assert shown[0][-1].endswith(" more")


@pytest.mark.parametrize("name", [str, lambda name: {"name": name, "about": "word " * 30}])
def test_the_names_of_columns_come_before_any_positional_row(name):
    columns = [f"column_{n}" for n in range(14)]
    value = {"rows": [[*range(n, n + 14)] for n in range(500)], "columns": [*map(name, columns)]}
    page = toon.view(value, "auto", max_tokens=300)
    for text in (page.text, toon.render(value, "auto", max_tokens=300, **page.next)):
        names = toon.loads(text)["columns"]
        assert [each if type(each) is str else each["name"] for each in names] == columns
    assert ", ".join(columns) in toon.render(value, path="rows", max_tokens=300)


def test_totals_and_cursors_of_an_envelope_stay():
    value = {
        "help": "word " * 300,
        "items": tickets(100),
        "total_count": 981,
        "next_cursor": "b2s7",
    }
    shown = rows_on(value, 700)
    assert (shown["total_count"], shown["next_cursor"]) == (981, "b2s7")


def test_where_names_say_nothing_the_values_choose():
    spelling = {"url": "verweis", "title": "betreff", "state": "zustand", "updated_at": "stand"}
    rows = [
        {spelling.get(k, f"feld{at}"): v for at, (k, v) in enumerate(t.items())}
        for t in tickets(99)
    ]
    shown = rows_on(rows, 1200)[0]
    assert {"betreff", "zustand", "stand"} <= shown.keys()
    assert not {"verweis", "feld1"} & shown.keys()


def test_a_field_that_repeats_another_is_left_out():
    rows = [row | {"summary": row["title"]} for row in tickets(100)]
    assert "summary" not in rows_on(rows, 1400)[0]


@pytest.mark.parametrize("budget", [1000, 2000, 8000, 32000])
def test_a_real_crash_loop_is_on_the_first_page(budget):
    text = toon.render(
        json.loads(shared("cases/pods.json").read_bytes()), "auto", max_tokens=budget
    )
    first_facts = "; ".join(note(text, "all 58 items").split("; ")[:3])
    assert "CrashLoopBackOff" in first_facts
    assert "[57] (velero-6996dd565b-xl44t)" in first_facts
    assert len(toon.loads(text)["items"]) >= (20 if budget == 1000 else 58)


@pytest.mark.slow
def test_real_listings_are_shown_and_never_get_worse():
    listings = json.loads(shared("cases/listings.json").read_bytes())
    rows = [
        measure(payloads()[n], each["records"], each["columns"], vocabulary())
        for n, each in listings.items()
    ]
    _, at_1000, at_2000, _, _, alone = [
        sum(column) / len(rows) for column in zip(*rows, strict=True)
    ]
    assert (at_1000 >= 0.75, at_2000 >= 0.9, alone >= 0.9) == (True, True, True)
    assert all(row[:-1] == sorted(row[:-1]) for row in rows)


def test_a_tree_goes_deeper_with_more_room():
    def tree(depth):
        below = {f"part-{depth}-{n}": tree(depth - 1) for n in range(3)} if depth else {}
        return {"version": f"1.{depth}.0", "parts": below}

    value = tree(6)
    pages = [toon.render(value, "auto", max_tokens=budget) for budget in (500, 4000)]
    assert ["part-3-0" in page for page in pages] == [False, True]


def test_the_last_page_keeps_its_columns_though_more_would_fit():
    rows = [{"name": f"job {n}", "url": f"https://example.com/{n * 7919**9:x}"} for n in range(99)]
    assert toon.loads(toon.render(rows, max_tokens=400, offset=98)) == [{"name": "job 98"}]


@pytest.mark.parametrize("filler", ["word ", "straße "])
def test_a_long_text_shows_the_part_that_was_searched_for(filler):
    rows = [{"id": n, "body": f"{filler * 300}needle {n} {filler * 300}"} for n in range(30)]
    assert all(
        "needle" in row["body"]
        for row in toon.loads(toon.render(rows, find="NEEDLE", max_tokens=900))
    )
    rows = [row | {"body": f"A needle {row['id']} {filler * 300}"} for row in rows]
    assert all(
        row["body"].startswith("A needle")
        for row in toon.loads(toon.render(rows, find="needle", max_tokens=900))
    )


def test_a_field_such_as_error_code_is_a_fault_and_error_budget_is_none():
    rows = [{"name": f"job {n}", "errorCode": 0, "errorBudget": 0} for n in range(60)]
    rows[30]["errorBudget"] = rows[31]["errorBudget"] = rows[50]["errorCode"] = rows[51][
        "errorCode"
    ] = 7
    assert re.search(r"^# all 60 records: errorCode", toon.render(rows, max_tokens=300), re.M)
