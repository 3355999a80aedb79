"""Conditions, order and totals agree with sqlite3, on flat and on nested records."""

import random
import sqlite3
from contextlib import closing

import pytest

import toon
from tests.prompt.oracle import seeds

# Each condition, and its SQL. The database has prices in cents, and a table for the parts.
PART = "exists (select 1 from part where owner = id and {})"
CONDITIONS = {
    "a>3": "a > 3",
    "a<=b": "a <= b",
    "a=b": "a is b",
    "a!=b": "a is not b",
    "b=null": "b is null",
    "b!=2": "b is not 2",
    "price<$100": "price < 10000",
    "price>=1000.5": "price >= 100050",
    "at<=2026-01-02": "date(at) <= '2026-01-02'",
    "at>2026-01-02T12:00:00Z": "at > '2026-01-02T12:00:00Z'",
    "user.team in red,blue": "team in ('red', 'blue')",
    "parts.kind=x and parts.size>2": PART.format("kind = 'x' and size > 2"),
    "parts.kind=x and parts.kind=y": PART.format("kind = 'x'")
    + " and "
    + PART.format("kind = 'y'"),
    "parts.kind!=z": "not " + PART.format("kind = 'z'"),
}
COLUMNS = {"a": "a", "b": "b", "price": "price", "at": "at", "user.team": "team"}


def database(rng, is_nested):
    db = sqlite3.connect(":memory:")
    db.executescript(
        "create table t (id, a, b, price, at, team); create table part (owner, kind, size)"
    )
    records = []
    for id in range(rng.randrange(1, 40)):
        a, b = rng.randrange(6), rng.choice([None, *range(6)]) if id else 1
        cents = rng.randrange(10 ** rng.randint(2, 6))
        at = f"2026-01-0{rng.randint(1, 3)}T{rng.randrange(24):02}:00:00Z"
        team = rng.choice(["red", "blue", "green"])
        parts = [(id, rng.choice("xyz"), rng.randrange(5)) for _ in range(rng.randint(not id, 3))]
        db.execute("insert into t values (?, ?, ?, ?, ?, ?)", (id, a, b, cents, at, team))
        db.executemany("insert into part values (?, ?, ?)", parts)
        record = {"id": id, "a": a, "price": f"${cents / 100:,.2f}", "at": at}
        record |= {"b": b} if b is not None or rng.random() < 0.5 else {}
        if is_nested:
            record["parts"] = [{"kind": kind, "size": size} for _, kind, size in parts]
        records.append(record | ({"user": {"team": team}} if is_nested else {"user.team": team}))
    return db, records


def condition(rng, is_nested):
    flat = [text for text in CONDITIONS if "parts" not in text]
    groups = [
        [rng.choice([*CONDITIONS] if is_nested else flat), *rng.sample(flat, rng.randrange(2))]
        for _ in range(rng.randint(1, 2))
    ]
    ours = " or ".join(" and ".join(group) for group in groups)
    return ours, " or ".join(" and ".join(map(CONDITIONS.get, group)) for group in groups)


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize("source", [list, iter])
def test_conditions_and_order(is_nested, source):
    for seed in seeds(4):
        rng = random.Random(seed)
        db, records = database(rng, is_nested)
        where, sql = condition(rng, is_nested)
        order = [(name, rng.random() < 0.5) for name in rng.sample([*COLUMNS], 2)]
        sort = [f"-{name}" if is_down else name for name, is_down in order]
        by = [
            f"{COLUMNS[name]} {'desc' if is_down else 'asc'} nulls last" for name, is_down in order
        ]
        with closing(db):
            true = db.execute(
                f"select id from t where {sql} order by {', '.join(by)}, id"
            ).fetchall()
        found = toon.render(source(records), "dict", where=where, sort=sort)
        assert [(row["id"],) for row in found] == true, (seed, where, sort)


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize("source", [list, iter])
def test_totals(is_nested, source):
    for seed in seeds(4):
        rng = random.Random(seed)
        db, records = database(rng, is_nested)
        where, sql = condition(rng, is_nested)
        group, name = (
            rng.choice(["a", "user.team"]),
            rng.choice(["b", "price", "parts.size"][: 2 + is_nested]),
        )
        column, scale = name.removeprefix("parts."), 100.0 if name == "price" else 1
        joined = "left join part on owner = id" if name == "parts.size" else ""
        measures = ", ".join(f"{f}({column}) / {scale}" for f in ("total", "min", "max", "avg"))
        with closing(db):
            true = db.execute(
                f"select {COLUMNS[group]}, count(distinct id), count({column}), {measures}"
                f" from t {joined} where {sql} group by 1 order by 1"
            ).fetchall()
        table = toon.render(
            source(records), "dict", where=where, count_by=group, totals=name, sort=group
        )
        found = [
            (row[group], row["count"], *map(row[name].get, ["n", "sum", "min", "max"]))
            for row in table
        ]
        assert found == [row[:-1] for row in true], (seed, where, group, name)
        assert [row[name]["mean"] for row in table] == [
            row[-1] and pytest.approx(row[-1], rel=5e-6) for row in true
        ]
