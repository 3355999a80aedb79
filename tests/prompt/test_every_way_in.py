"""One request gives the same records however it is made, and wherever the records come from."""

import argparse
import json
import re
import sqlite3
from contextlib import closing, suppress

import pytest

import toon
import toon.cli
from tests.cli.conftest import run as run
from tests.prompt.oracle import case, expected, seeds
from tests.support import package


def shaped(value, **ask):
    return toon.render(value, "dict", **ask)


def flags(ask):
    given = [(name, v) for name, vs in ask.items() for v in (vs if name == "where" else [vs])]
    return [word for name, value in given for word in (f"--{name.replace('_', '-')}", f"{value}")]


SOURCES = {
    "list": lambda rows: (rows, None),
    "iterator": lambda rows: (iter(rows), None),
    "path": lambda rows: ({"id": 1, "rows": rows}, "rows"),
    "path to an iterator": lambda rows: ({"a": [0, {"rows": iter(rows)}]}, "$.a[-1].rows"),
    "path with a star": lambda rows: ({"a": [{"row": row} for row in rows]}, "a[*].row"),
}


@pytest.mark.parametrize("source", SOURCES)
def test_a_selection_agrees_with_plain_comprehensions(source):
    for seed in seeds(6):
        rows, ask = case(seed)
        value, path = SOURCES[source](rows)
        assert repr(shaped(value, path=path, **ask)) == repr(expected(rows, **ask)), (seed, ask)


def test_an_envelope_stays_around_its_records():
    for seed in seeds(4):
        rows, ask = case(seed)
        ask = {"limit": 99} | ask
        found, true = shaped({"total": 7, "rows": rows}, **ask), expected(rows, **ask)
        assert found == (true if "count_by" in ask else {"total": 7, "rows": true}), (seed, ask)


def test_a_map_of_records_is_selected_like_an_array():
    for seed in seeds(4):
        rows, ask = case(seed)
        found = shaped({"by_id": {f"#{row['id']}": row for row in rows}}, path="by_id", **ask)
        if ask.keys() & {"where", "find", "sort", "count_by"} or not ask.keys() & {"offset"}:
            found = found if "count_by" in ask else [*found.values()]
            assert found == expected(rows, **ask), (seed, ask)


@pytest.mark.parametrize("kind", ["cursor", "Table", "polars", "pandas"])
def test_tables_and_frames_are_selected_like_lists(kind):
    for seed in seeds():
        rows, ask = case(seed, flat=True)
        with closing(sqlite3.connect(":memory:")) as db:
            db.execute("create table t (id, state, n, note)")
            db.executemany("insert into t values (:id, :state, :n, :note)", rows)
            if kind == "cursor":
                source = db.execute("select * from t")
            elif kind == "Table":
                source = toon.Table([[*row.values()] for row in rows], [*rows[0]])
            else:
                source = package(kind).DataFrame(rows)
            assert shaped(source, **ask) == expected(rows, **ask), (seed, ask)


def test_chunks_share_out_the_same_records():
    for seed in seeds(2):
        rows, ask = case(seed, allowed=("where", "find", "sort", "fields", "exclude"))
        if ask.get("sort") == "count":
            continue
        for source in (rows, iter(rows)):
            texts = toon.chunks({"id": 9, "rows": source}, 120, path="rows", **ask)
            parts = [toon.loads(text) for text in texts]
            assert [row for part in parts for row in part["rows"]] == expected(rows, **ask), seed
            assert {part["id"] for part in parts} == {9}


def test_an_outline_counts_the_same_records():
    for seed in seeds(2):
        rows, ask = case(seed, allowed=("where", "find"))
        lines = toon.loads(toon.outline(iter(rows), **ask))
        has = next((line["has"] for line in lines if line["path"] == "[*].id"), 0)
        assert has == len(expected(rows, **ask)), (seed, ask)


@pytest.mark.parametrize("format", ["json-compact", "jsonl"])
def test_the_command_line_gives_the_same_records(run, format):
    for seed in seeds():
        rows, ask = case(seed)
        if "exclude" in ask:
            spelled = ask | {"exclude": f"rows.{ask['exclude']}"}
        given = flags(spelled if "exclude" in ask else ask)
        text = toon.dumps({"rows": rows})
        result = run("-d", "-f", format, "--path", "rows", *given, input=text)
        found = [*map(json.loads, result.out.splitlines())]
        true = expected(rows, **ask)
        assert found == (true if format == "jsonl" else [true]), (seed, ask, result.err)


def test_a_tool_s_own_command_line_gives_the_same_records(capsys):
    parser = argparse.ArgumentParser()
    toon.cli.add_output_arguments(parser)
    for seed in seeds():
        rows, ask = case(seed)
        toon.cli.emit(iter(rows), parser.parse_args(["=".join(p) for p in pairs(flags(ask))]))
        assert json.loads(capsys.readouterr().out) == expected(rows, **ask), (seed, ask)


def pairs(words):
    return zip(words[::2], words[1::2], strict=True)


def arguments_in(text):
    """Read the last line as a model would."""
    if not (line := re.search(r"^# more: (.*)\Z", text, re.MULTILINE)):
        return None
    found = dict(re.findall(r"""(\w+)=(\["(?:.*?)"\]|"(?:[^"\\]|\\.)*"|\S+)""", line[1]))
    for name, value in found.items():
        with suppress(ValueError):
            found[name] = value if name == "find" and value[0] != '"' else json.loads(value)
    return found


@pytest.mark.parametrize("is_enveloped", [False, True])
def test_following_next_gives_each_matching_record_once(is_enveloped):
    longest = 0
    for seed in seeds(2):
        rows, ask = case(seed)
        rows = [row | {"id": 100 * n + row["id"]} for n in range(4) for row in rows]
        value = {"total": 7, "rows": rows} if is_enveloped else rows
        ask = ({"limit": 99} if is_enveloped else {}) | ask
        true, found, pages = expected(rows, **ask | {"limit": None}), [], 0
        while ask is not None:
            page = toon.view(value, max_tokens=250, shorten=False, **ask)
            assert arguments_in(page.text) == page.next, seed
            shown = toon.loads(page.text)
            found += shown["rows"] if type(shown) is dict else shown
            ask, pages = page.next, pages + 1
        assert found == true, seed
        longest = max(longest, pages)
    assert longest > 3


def test_the_next_page_of_an_envelope_names_only_its_records_fields():
    value = {"total": 90, "issues": [{"id": n, "x": n} for n in range(90)]}
    first = toon.view(value, fields="total,issues.id", where="id>9", limit=40)
    assert shaped(value, **first.next) == [{"id": n} for n in range(50, 90)]
