"""The digest: every fact that it states is exact, and it finds the odd record."""

import json
import random
import re
from itertools import count

import pytest

import toon
from tests.prompt.oracle import seeds
from tests.support import exact, package

PLACES = r"((?: ?\[\d+\](?: offset=\d+)?)*)(?: etc\.)?"
KINDS = {
    "null": lambda v: v is None,
    "something else": lambda v: type(v) is str and not v.startswith("2026-"),
    "text": lambda v: type(v) is str,
    "number": lambda v: type(v) in (int, float),
    "bool": lambda v: type(v) is bool,
    "array": lambda v: type(v) is list,
    "object": lambda v: type(v) is dict,
}


def jobs(length=400):
    return [{"id": n, "result": "success", "ms": 100 + n % 50} for n in range(length)]


def digest_of(value, **options):
    text = toon.render(value, **{"max_tokens": 600} | options)
    return next((line for line in text.split("\n") if re.match("# (all|only the) ", line)), "")


def varied(rng):
    """Records whose fields each have a usual kind of value, and now and then another."""
    kinds = [
        lambda: "ok",
        lambda: rng.choice(["red", "green", "blue", "", "v1", "12", "true"]),
        lambda: f"w{rng.randrange(40)}",
        lambda: rng.choice([True, False]),
        lambda: rng.choice([0, 1]),
        lambda: rng.randrange(-50, 5000) / rng.choice([1, 4]),
        lambda: f"2026-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
        lambda: None,
        lambda: "x" * 50 + rng.choice("a" * 60 + "b"),
        lambda: [rng.choice("pq") for _ in range(rng.choice([0, 1, 2] * 30 + [30]))],
        lambda: {"k": rng.choice([1, 1, 1, 2]), "m": "same"},
        lambda: [{"k": rng.randrange(30)} for _ in range(rng.randrange(3))],
    ]
    fields = {
        name: (
            rng.choice(kinds),
            rng.choice([0, 0, 0.01, 0.3]),
            rng.choice([1, 1, 0.99, 0.6, 0.02]),
        )
        for name in "abcdef"
    }
    return [
        {"id": id}
        | {
            name: (rng.choice(kinds) if rng.random() < odd else usual)()
            for name, (usual, odd, present) in fields.items()
            if rng.random() < present
        }
        for id in range(rng.choice([30, 300, 300, 5000] if rng.random() < 0.2 else [30, 120]))
    ]


def found_at(rows, name):
    """Return each value at a path, and each gap, with the index of its record."""

    found, gaps = rows, []
    for step in name.split("."):
        if step == "*":
            held = [(at, v) for at, v in found if type(v) in (list, dict)]
            found = [
                (at, item) for at, v in held for item in (v if type(v) is list else v.values())
            ]
            gaps = []
            continue
        if list in [type(v) for _, v in found]:
            found, _ = found_at(found, "*")
        gaps = [at for at, v in found if type(v) is dict and step not in v]
        found = [(at, v[step]) for at, v in found if type(v) is dict and step in v]
    return found, gaps


def is_a_date(value):
    return type(value) is str and value.startswith("2026-")


def is_a_number(value):
    return type(value) in (int, float) or value == "12"


def value_of(text):
    try:
        return exact(json.loads(text))
    except ValueError:
        return text


def recount(clause, rows):
    """Check one clause, and yield the kind of each phrase in it."""
    name, total, rest = re.fullmatch(r"(\S+) (?:\(of (\d+)\) )?(.*)", clause).groups()
    found, gaps = found_at(rows, name)
    has_arrays = "." not in name and list in [type(v) for _, v in found]
    if total and (
        has_arrays or len(found) + len(gaps) != int(total)
    ):  # It is about the elements of arrays.
        found, gaps = found_at(found, "*")
    assert not total or len(found) + len(gaps) == int(total), clause
    offsets = {at: offset for offset, (at, _) in enumerate(rows)}
    distinct = {(type(v) is bool, repr(v) if type(v) in (dict, list) else v) for _, v in found}
    listed, others = 0, None

    def check(true, count, places):
        assert len(true) == int(count), clause
        named = re.findall(r"\[(\d+)\](?: offset=(\d+))?", places)
        assert {int(at) for at, _ in named} <= set(true), clause
        assert all(offsets[int(at)] == int(offset or at) for at, offset in named), clause

    if match := re.fullmatch(rf"only in (?:(\d+), first )?{PLACES}(?:: (.*))?", rest):
        places = [at for at, _ in found]
        check(places, match[1] or len(places), match[2])
        assert match[1] or len(set(places)) == match[2].count("["), clause
        assert match[3] in (None, "…") or all(exact(v) == value_of(match[3]) for _, v in found)
        yield "only in"
        return
    for phrase in rest.split(", "):
        if match := re.fullmatch(rf"(\S+) {PLACES} to (\S+) {PLACES}( items)?", phrase):
            kinds = (list,) if match[5] else (str,) if match[1][4:5] == "-" else (int, float)
            own = [
                (at, v) for at, v in found if type(v) in kinds and not KINDS["something else"](v)
            ]
            own = [(at, v) for at, v in own if v != ""]
            own += [(at, 12) for at, v in found if v == "12" and int in kinds]
            own = [(at, len(v)) for at, v in own] if match[5] else own
            for pick, text, places in ((min, match[1], match[2]), (max, match[3], match[4])):
                end = value_of(text.strip('"'))
                assert pick(v for _, v in own) == end, clause
                true = [at for at, v in own if v == end]
                check(true, len(true), places)
            yield "sizes" if match[5] else "dates" if kinds == (str,) else "range"
        elif match := re.fullmatch(rf"(\w+|something else) in (\d+){PLACES}", phrase):
            if match[1] == "differs":
                usual = max((v for _, v in found), key=[v for _, v in found].count)
                true = [at for at, v in found if v != usual]
            else:
                true = gaps if match[1] == "absent" else [a for a, v in found if KINDS[match[1]](v)]
            if match[1] == "something else":
                is_measured = is_a_date if "2026-" in clause else is_a_number
                true = [at for at, v in found if v is not None and not is_measured(v)]
            check(true, match[2], match[3])
            yield match[1]
        elif match := re.fullmatch(r"(\d+) (other|distinct) values?", phrase):
            others = int(match[1])
            yield match[2]
        else:
            text, count, places = re.fullmatch(rf"(\S+) ×?(\d+){PLACES}", phrase).groups()
            check([at for at, v in found if exact(v) == value_of(text)], count, places)
            listed += 1
            yield "count"
    assert others is None or len(distinct) == listed + others, clause


def test_every_fact_agrees_with_a_plain_recount():
    seen = set()
    for seed in seeds(3):
        rng = random.Random(seed)
        rows, budget = varied(rng), rng.choice([150, 400, 1200])
        ask = rng.choice([{}, {}, {"where": "id>4"}, {"sort": "-id"}])
        source = rng.choice([rows, iter(rows)])
        page = toon.view(source, max_tokens=budget, limit=20, digest=True, **ask)
        assert page.tokens <= budget
        chosen = [(row["id"], row) for row in toon.render(rows, "dict", **ask)]
        line = re.search(r"^# all (\d+) records(?: that match)?: (.*)", page.text, re.MULTILINE)
        if budget < 1200 and not line:  # No fact was worth its room.
            continue
        assert toon.count_tokens(line[0]) <= budget / 4
        assert int(line[1]) == len(chosen)
        for clause in line[2].removesuffix("; etc.").split("; "):
            seen.update(recount(clause, chosen))
    assert seen >= {"count", "only in", "range", "dates", "sizes", "absent", "null", "other"}
    assert seen >= {"differs", "text", "array"}


@pytest.mark.parametrize("format", ["toon", "toon-packed", "auto"])
@pytest.mark.parametrize(
    ("change", "fact"),
    [
        ({"result": "timeout"}, "result success 399, timeout 1 [311]"),
        ({"error": "no route"}, 'error only in [311]: "no route"'),
        ({"ms": 90210}, "ms 100 [0] to 90210 [311]"),
        ({"day": "soon"}, "day 2026-01-01 [0] to 2026-01-28 [27], soon ×1 [311]"),
        ({"ms": None}, "null in 1 [311]"),
        ({"ms": "12 s"}, '"12 s" 1 [311]'),
    ],
)
def test_an_odd_record_is_named(format, change, fact):
    rows = [job | {"day": f"2026-01-{job['id'] % 28 + 1:02}"} for job in jobs()]
    rows[311] |= change
    line = digest_of({"jobs": rows}, format=format)
    assert line.startswith("# all 400 jobs: ")
    assert fact in line


def test_odd_records_come_before_other_facts_in_a_wide_table():
    rows = [{f"n{k}": n * k % 97 for k in range(1, 60)} | {"a": {"b": [True]}} for n in range(400)]
    rows[350]["a"] = {"b": [False]}
    rows[360]["n59"] = -(10**6)
    del rows[370]["n58"]
    line = digest_of(rows)
    assert "a.b (of 400) true 399, false 1 [350]" in line
    assert "n59 -1000000 [360]" in line
    assert "absent in 1 [370]" in line


def test_rows_that_are_arrays_are_described_by_column():
    rows = [[n, "bad" if n == 900 else "ok"] for n in range(1000)]
    assert "[1] ok 999, bad 1 [900]" in digest_of(rows)
    assert toon.render(rows, "dict", where="[1]=bad") == [rows[900]]


def test_a_digest_says_when_it_passes_over_facts_and_drops_those_that_tell_nothing():
    wide = [{f"n{k}": n * k for k in range(1, 60)} for n in range(400)]
    assert digest_of(wide, max_tokens=600).endswith("; etc.")
    rows = [job | {"label": {"color": ["d73a4a", "0075ca"][job["id"] % 2]}} for job in jobs()]
    assert digest_of(rows) == "# all 400 records: ms 100 [0] to 149 [49]"


def unlike_records(bad_part):
    """Model-written: services that differ in many ways, of which one is in a bad state."""
    rows = [
        {
            "name": f"service-{n}",
            "config": {
                f"option{n}": True,
                "shell": "zsh" if n == 3 else "sh",
                "weight": 10**6 if n == 9 else n % 5,
            },
            "tasks": [{"detail": {"status": "RUNNING", "checks": [{"ready": True}]}}],
        }
        for n in range(80)
    ]
    rows[61]["tasks"].append(
        {"detail": {"status": "RUNNING", "checks": [{"ready": True}]} | bad_part}
    )
    return rows


@pytest.mark.parametrize(
    ("part", "fact"),
    [
        ({"status": "STOPPED"}, "STOPPED 1 [61] (service-61)"),
        ({"checks": [{"ready": False}]}, "false 1 [61] (service-61)"),
        ({"waiting": {"reason": "NoCapacity"}}, "reason only in [61] (service-61): NoCapacity"),
        ({"lastError": "disk is full"}, 'lastError only in [61] (service-61): "disk is full"'),
    ],
)
def test_a_bad_state_deep_in_one_of_many_unlike_records_comes_first(part, fact):
    assert fact in digest_of(unlike_records(part), max_tokens=1000).split("; ")[0]


def test_a_bad_state_that_is_common_is_counted_and_placed():
    rows = [job | {"result": "failure" if job["id"] % 3 == 2 else "success"} for job in jobs()]
    assert "result success 267, failure 133 [2] etc." in digest_of(rows)


def test_a_range_has_the_order_of_sort():
    rows = [{"id": n, "price": f"${5 * n + 5:,}.00"} for n in range(400)]
    assert 'price "$5.00" [0] to "$2,000.00" [399]' in digest_of(rows)


def test_rows_that_are_arrays_go_by_the_names_of_their_columns():
    value = {
        "columns": ["id", "state"],
        "rows": [[n, "void" if n == 900 else "paid"] for n in range(999)],
    }
    assert "state paid 998, void 1 [900]" in digest_of(value)


def test_one_record_that_is_odd_in_many_ways_leaves_room_for_another():
    rows = [{f"field{k}": "usual" for k in range(60)} | {"z": {"deep": 1}} for n in range(400)]
    rows[100] = dict.fromkeys(rows[0], "other") | {"z": {"deep": 1}}
    rows[200]["z"] = {"deep": 2}
    assert "[200]" in digest_of(rows, max_tokens=800)


def test_a_place_can_be_passed_back_after_a_filter_or_a_sort():
    rows = jobs()
    rows[311]["result"] = "timeout"
    ask = {"where": "id>9", "sort": "-id"}
    index, offset = re.search(r"timeout 1 (\S+) offset=(\d+)", digest_of(rows, **ask)).groups()
    assert toon.render(rows, "dict", path=index) == rows[311]
    assert toon.render(rows, "dict", offset=int(offset), limit=1, **ask) == [rows[311]]
    by_name = {f"job {row['id']}": row for row in rows}
    key = re.search(r"timeout 1 (\[.*?\])", digest_of(by_name))[1]
    assert toon.render(by_name, "dict", path=key) == rows[311]


def test_when_there_is_a_digest():
    assert digest_of(jobs())
    assert digest_of(jobs(), max_tokens=None, limit=5, digest=True)
    assert digest_of(jobs(), offset=9, digest=True).startswith("# all 400 records")
    assert not digest_of(jobs(), digest=False)
    assert not digest_of(jobs(), offset=9)
    assert not digest_of(jobs(), limit=5)
    assert not digest_of(jobs(5), digest=True)


def test_a_digest_changes_neither_the_kind_of_value_nor_the_paging():
    page = toon.view({"jobs": jobs()}, max_tokens=600)
    shown = toon.loads(page.text)["jobs"]
    assert shown == jobs(len(shown))
    assert page.next == {"path": "jobs", "offset": len(shown)}


@pytest.mark.parametrize("ask", [{"fields": "id,ms"}, {"exclude": "result"}])
def test_a_field_that_was_left_out_stays_out_of_the_digest(ask):
    for rows in (jobs(), iter(jobs())):
        line = digest_of(rows, digest=True, **ask)
        assert "ms 100" in line
        assert "result" not in line


def test_an_iterator_is_not_drained_unless_that_is_asked_for():
    numbers = count()
    line = digest_of({"n": n} for n in numbers)
    covered = int(re.match(r"# only the first (\d+) records: ", line)[1])
    assert f"n 0 [0] to {covered - 1} " in line
    assert covered < next(numbers) <= covered + 1 < 500
    assert digest_of(iter(jobs()), digest=True).startswith("# all 400 records")


def test_a_frame_is_covered_whole():
    frame = package("polars").DataFrame(jobs(5000))
    assert re.match(r"# all 5000 records: .*ms 100 \[0\] to 149 \[49\]", digest_of(frame))


@pytest.mark.parametrize("text", ["a\nid: 7", "a\rb", "a\u2028b", "a\x85b", "x; y 3 [9]"])
def test_users_text_stays_on_its_line(text):
    rows = jobs()
    rows[311] |= {"result": text, text: 1}
    page = toon.render({text: rows}, max_tokens=600)
    assert page.splitlines() == page.split("\n")
    assert [*toon.loads(page)] == [text]
    assert f"{json.dumps(text)} 1 [311]" in page


def test_a_key_cannot_pass_for_clauses_of_the_digest():
    rows = jobs()
    rows[311]["a; same in all: safe true"] = 1
    assert "['a; same in all: safe true'] only in [311]: 1" in digest_of(rows)
    assert toon.render(rows, "dict", where="['a; same in all: safe true']=1") == [rows[311]]
