"""`next` leads through every array or map of records, each record once, with default options."""

import random
import re

import pytest

import toon
from tests.prompt.oracle import seeds
from tests.prompt.truth import note, pages, read, records_with


def people(count, kind="user"):
    return [
        {"name": f"{kind} {n}", "age": n % 70, "bio": f"Likes {n} things."} for n in range(count)
    ]


def names_on(value, format="auto", **ask):
    shown = map(read, pages(value, format, **ask))
    return [row["name"] for page in shown for row in records_with("name", page)]


def drawn(rng):
    """An envelope of arrays, maps and wrappers of any length."""

    def records(kind):
        rows = people(rng.choice([0, 1, 2, 4, 7, 30, 90]), kind)
        if rows and len(rows) > 20 and rng.random() < 0.3:
            rng.choice(rows)["logins"] = [{"day": n} for n in range(300)]
        shape = rng.choice(["array", "array", "map", "inner", "wrapper", "groups"])
        if shape == "map":
            return {f"k-{at}": row for at, row in enumerate(rows)} if len(rows) > 1 else rows
        if shape == "groups" and len(rows) > 20:
            return {f"day {n}": rows[n::10] for n in range(10)}
        return (
            {"rows": rows} if shape == "inner" else [{"rows": rows}] if shape == "wrapper" else rows
        )

    value = {"total": 7, "tags": ["a", "b"]} | {k: records(k) for k in "abc"[: rng.randint(1, 3)]}
    return value if rng.random() < 0.8 else value["a"]


@pytest.mark.parametrize("format", ["auto", "toon", "json-compact"])
def test_following_next_gives_each_record_once(format):
    for seed in seeds():
        rng = random.Random(seed)
        value, budget = drawn(rng), rng.choice([300, 500, 1000])
        ask = rng.choice(
            [{}, {}, {"where": "age>1"}, {"sort": "-age"}, {"find": "1 thing"}, {"limit": 9}]
        )
        true = [*records_with("name", value)]
        if true:
            true = [*records_with("name", toon.render(value, "dict", **ask | {"limit": None}))]
            found = names_on(value, format, max_tokens=budget, **ask)
            assert sorted(found) == sorted(row["name"] for row in true), seed


def test_several_arrays_come_in_turn():
    graph = {"entities": people(500, "entity"), "relations": people(500, "relation")}
    assert names_on(graph, max_tokens=1000) == [
        row["name"] for rows in graph.values() for row in rows
    ]
    assert (
        note(toon.render(graph, max_tokens=1000), "on later") == "# on later pages: relations (500)"
    )
    assert names_on(graph, path="entities", max_tokens=1000) == [
        r["name"] for r in graph["entities"]
    ]
    assert toon.render(graph, "dict", offset=998) == {"relations": graph["relations"][498:]}


def test_the_chain_never_goes_down_into_one_record():
    users = {f"u{n}": person for n, person in enumerate(people(300))}
    users["u40"]["logins"] = [{"day": n, "ip": f"10.0.0.{n}"} for n in range(600)]
    assert names_on(users, max_tokens=1000) == [user["name"] for user in users.values()]
    record = {f"field{n}": "word " * 9 for n in range(40)} | {"parts": people(4)}
    assert toon.view(record, max_tokens=200).next is None


def test_the_largest_array_comes_first_and_a_few_records_beside_it_stay_in_sight():
    value = {"facets": people(12, "facet"), "hits": people(400), "errors": [{"message": "slow"}]}
    first = toon.loads(toon.render(value, max_tokens=400))
    assert [*first] == ["hits", "errors"]
    assert first["errors"] == [{"message": "slow"}]


def test_a_short_array_that_wraps_long_ones_is_a_part_of_the_envelope():
    value = {"data": {"statements": [{"sql": "select 1", "rows": people(400)}]}}
    page = toon.view(value, max_tokens=600)
    rows = toon.loads(page.text)["data"]["statements"][0]["rows"]
    assert page.next == {"path": "data.statements[0].rows", "offset": len(rows)}
    named = [{"id": n, "rows": people(400)} for n in range(2)]
    assert toon.render(named, "dict", limit=1) == named[:1]


@pytest.mark.parametrize("budget", [400, 1000])
def test_every_page_has_the_same_columns(budget):
    rows = [
        person
        | {
            "url": f"https://example.com/people/{'a1' * 30}/{n}",
            "plan": {"tier": "abc"[n % 3], "seats": n},
        }
        for n, person in enumerate(people(150))
    ]
    rows[140]["error"] = "no card"
    texts = [
        page.text
        for page in pages({"total": 150, "note": "word " * 30, "rows": rows}, max_tokens=budget)
    ]
    [header] = {re.search(r"\]\{.*", text)[0] for text in texts}
    assert len(texts) > 2
    assert "error?" in header
    assert "url" not in header


def test_the_last_note_is_the_way_on():
    view = toon.view({"n": list(range(999))}, offset=0, max_tokens=200)
    kept = view.cuts[0].kept
    assert str(view).endswith(f"\n# more: path=n offset={kept}")
    following = toon.render({"n": list(range(999))}, path="n", offset=kept, max_tokens=200)
    assert re.match(rf"# n: \d+ from offset {kept} of 999\n\[\d+\]: {kept},", following)


def test_a_long_text_is_paged_by_its_characters():
    text = "".join(f"word {n} " for n in range(900))
    shown = [toon.loads(page.text) for page in pages({"body": text}, path="body", max_tokens=300)]
    assert "".join(re.sub(r"…\+\d+\Z", "", part) for part in shown) == text


def test_a_record_too_large_for_whole_pages_does_not_end_the_chain():
    rows = people(200)
    rows[100]["bio"] = "word " * 5000
    assert names_on(rows, max_tokens=700) == [row["name"] for row in rows]
    with pytest.raises(toon.ToonError, match="nothing fits"):
        names_on(rows, max_tokens=700, shorten=False)


def test_a_condition_reaches_a_small_map_beside_an_array():
    value = {"staff": people(30), "guests": {f"k-{n}": row for n, row in enumerate(people(4))}}
    assert [*toon.render(value, "dict", where="age>1")["guests"]] == ["k-2", "k-3"]


@pytest.mark.parametrize("ask", [{"offset": -400}, {"offset": -1200}, {"offset": -90, "limit": 60}])
def test_a_negative_offset_leads_through_just_the_last_records(ask):
    value = {"a": people(1000, "a"), "b": people(1000, "b")[:900]}
    true = [row["name"] for rows in value.values() for row in rows]
    true = true[910:1000] + true[-90:] if "limit" in ask else true[ask["offset"] :]
    assert sorted(names_on(value, max_tokens=500, **ask)) == sorted(true)


def test_a_short_array_beside_the_records_comes_once_under_a_limit_too():
    value = {"a": people(40, "a"), "b": people(55, "b"), "errors": people(2, "error")}
    found = names_on(value, max_tokens=200, limit=15)
    assert sorted(found) == sorted(row["name"] for rows in value.values() for row in rows)


def test_notes_give_way_before_rows_lose_all_their_cells():
    rows = [[f"row {n}", "ok", n, "lorem ipsum " * (n % 9)] for n in range(40)]
    value = {"statements": [{"columns": ["id", "status", "n", "txt"], "rows": rows}] * 2}
    assert "row 2" in toon.render(value, "auto", max_tokens=150, limit=15, offset=2)
