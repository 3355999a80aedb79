"""Seeded records and requests, and what each request should give, by plain comprehensions."""

import random
from collections import Counter

from hypothesis import settings

STATES = ["open", "shut", "draft", "a or b", None]
WORDS = ["Timeout", "cache", "straße", "retry later"]


def seeds(times=1):
    return range(settings().max_examples * times)


def records(rng, flat=False):
    """The first record to have a field may be any, but each field occurs."""

    def record(id, odds):
        fields = {
            "id": id,
            "state": rng.choice(STATES),
            "n": rng.choice([None, 0, 1, 2, 2, 3, 10, -4] + [2.5] * (not flat)),
            "note": " ".join(rng.sample(WORDS, 2)),
        }
        if not flat:
            fields["user"] = {"login": rng.choice("abc"), "age": rng.randrange(3)}
            fields["tags"] = [{"name": name} for name in rng.sample("xyz", rng.randrange(3))]
        return {key: v for key, v in fields.items() if key == "id" or rng.random() < odds}

    rows = [record(id, 1 if flat else 0.8) for id in range(rng.randrange(1, 14))]
    full = record(99, 1) | ({} if flat else {"tags": [{"name": "x"}]})
    rows.insert(rng.randrange(len(rows) + 1), full)
    return rows


def number(row):
    return row.get("n") is not None


CONDITIONS = {
    "state=open": lambda row: row.get("state") == "open",
    "$.state != open": lambda row: row.get("state") != "open",
    "state=null": lambda row: row.get("state") is None,
    "state!=null": lambda row: row.get("state") is not None,
    "state=a or b": lambda row: row.get("state") == "a or b",
    "state in open,draft": lambda row: row.get("state") in ("open", "draft"),
    "state not in (open, draft)": lambda row: row.get("state") not in ("open", "draft"),
    "state=open or state=draft": lambda row: row.get("state") in ("open", "draft"),
    "n>=2": lambda row: number(row) and row["n"] >= 2,
    "n>2": lambda row: number(row) and row["n"] > 2,
    "n<=2": lambda row: number(row) and row["n"] <= 2,
    "n<2": lambda row: number(row) and row["n"] < 2,
    "n=2 or state=open and id>3": lambda row: (
        row.get("n") == 2 or (row.get("state") == "open" and row["id"] > 3)
    ),
    "note~TIME": lambda row: "Timeout" in row.get("note", ""),
    "note!~cache": lambda row: "cache" not in row.get("note", ""),
    "user.login=a": lambda row: row.get("user", {}).get("login") == "a",
    "tags.name=x": lambda row: {"name": "x"} in row.get("tags", []),
    "tags[0].name=x": lambda row: row.get("tags", [])[:1] == [{"name": "x"}],
}
VALUES = {
    "state": lambda row: row.get("state"),
    "n": lambda row: row.get("n"),
    "id": lambda row: row["id"],
    "user.login": lambda row: row.get("user", {}).get("login"),
}


def request(rng, flat=False, allowed=None):
    def usable(names):
        return [name for name in names if not flat or not ("user" in name or "tags" in name)]

    ask = {
        "where": rng.sample(usable(CONDITIONS), rng.choice([1, 1, 2])),
        "find": rng.choice(["timeout", "STRASSE", "raft", "note", "99"]),
        "sort": ",".join(rng.choice("- ").strip() + f for f in rng.sample(usable(VALUES), 2)),
        "offset": rng.randrange(-4, 5),
        "limit": rng.randrange(1, 5),
        "fields": ",".join(["id", *rng.sample(usable(["state", "n", "user.login"]), 2)]),
        "exclude": rng.choice(["note", "n", "user.age"]),
    }
    ask = {name: value for name, value in ask.items() if rng.random() < 0.4}
    if rng.random() < 0.2:
        ask = {name: ask[name] for name in ask if name not in ("fields", "exclude", "sort")}
        ask["count_by"] = ",".join(rng.sample(usable(VALUES), rng.choice([1, 2])))
        ask |= rng.choice([{}, {"sort": "count"}])
    return {name: value for name, value in ask.items() if allowed is None or name in allowed}


def case(seed, flat=False, allowed=None):
    rng = random.Random(seed)
    return records(rng, flat), request(rng, flat, allowed)


def scalars(value):
    if type(value) in (dict, list):
        items = value.values() if type(value) is dict else value
        return [each for item in items for each in scalars(item)]
    return [] if value is None else [value]


def expected(
    rows, where=(), find="", count_by="", sort="", offset=0, limit=None, fields="", exclude=""
):
    rows = [row for row in rows if all(CONDITIONS[each](row) for each in where)]
    rows = [row for row in rows if any(find.casefold() in f"{v}".casefold() for v in scalars(row))]
    if names := count_by and count_by.split(","):
        counts = Counter(tuple(VALUES[name](row) for name in names) for row in rows)
        rows = [dict(zip(names, key, strict=True), count=n) for key, n in counts.most_common()]
    for name in reversed(sort.split(",") if sort else []):
        value = VALUES.get(name.lstrip("-"), lambda row: row["count"])
        known = [row for row in rows if value(row) is not None]
        last = [row for row in rows if value(row) is None]
        rows = sorted(known, key=value, reverse=name[0] == "-") + last
    return [with_keys(row, fields, exclude) for row in rows[offset:][:limit]]


def with_keys(row, fields, exclude):
    wanted = [name.partition(".")[0] for name in fields.split(",")] if fields else row
    row = {key: row[key] for key in wanted if key in row and key != exclude}
    if "user" in row and (fields or exclude == "user.age"):
        row["user"] = {"login": row["user"]["login"]}
    return row
