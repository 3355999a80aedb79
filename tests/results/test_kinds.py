"""Which lines of a log are on its first page. The logs are model-written."""

import traceback
from random import Random
from uuid import UUID

import pytest

import toon
from tests.results.model import counted, log, numbered, shown

WORDS = "disk queue cache socket ledger token quota index lease shard cursor mirror".split()  # noqa: SIM905
NAMES = [first + last for first in WORDS for last in WORDS]
# Each gives the start of a line, for a level and a source of numbers.
FORMATS = {
    "log4j": lambda level, n: (
        f"2026-01-02 18:{n(60):02}:00,{n(999)} {level} [pool-{n(9)}] a.b.Job:"
    ),
    "apache": lambda level, n: f"[{'Sun Mon'.split()[n(2)]} Dec 0{n(9)} 2026] [{level.lower()}]",  # noqa: SIM905
    "logcat": lambda level, n: (
        f"03-17 16:13:{n(60):02}.{n(999)}  1702 {n(9999):5} {level[0]} Radio:"
    ),
    "logcat, brief": lambda level, n: f"{level[0]}/Radio({n(9999):5}):",
    "glog": lambda level, n: f"{level[0]}0612 16:13:{n(60):02}.{n(99999)} 1 job.go:{n(99)}]",
    "logfmt": lambda level, n: f"ts=2026-01-02T10:00:{n(60):02}Z level={level.lower()} msg=",
    "cluster": lambda level, n: f"- {n(10**9)} R{n(40)}-M1-N{n(16):X}-C:J{n(9)} RAS KERNEL {level}",
    "long ids": lambda level, n: " ".join([level, *[f"[req-{UUID(int=n(2**128))}]"] * 7]),
}


def mixed(start, errors):
    """Return a log with 144 lines that occur once, and each error as often as is given."""
    random = Random(1)
    lines = [("INFO", f"{a} hands {b}s over to {a}{b}") for a in WORDS for b in WORDS]
    lines += [("INFO", "stored /data/{}.bin")] * 900
    lines += [("ERROR", error) for error, count in errors.items() for _ in range(count)]
    random.shuffle(lines)
    n = random.randrange
    return "\n".join(f"{start(level, n)} {text.format(n(10**6))}" for level, text in lines)


@pytest.mark.parametrize("name", FORMATS)
def test_ten_kinds_of_error_and_an_odd_line_are_on_the_first_page(name):
    errors = {f"lost the {word} of job {{}}": 2 + 15 * n for n, word in enumerate(WORDS[:10])}
    lines = mixed(FORMATS[name], errors).split("\n")
    lines.insert(700, "the moon is made of cheese")
    page, _ = shown("\n".join(lines), 2000)
    for error, count in errors.items():
        assert [n for line, n in counted(page).items() if error[:-2] in line] == [count]
    assert "10 of 10 kinds of error" in page
    assert "cheese" in page


def test_errors_come_before_the_other_lines_on_a_small_page():
    page, _ = shown(mixed(FORMATS["log4j"], {f"no {word}": 9 for word in WORDS[:10]}), 700)
    assert "10 of 10 kinds of error" in page


def test_long_ids_give_way_to_the_message():
    ids = f"[req-{UUID(int=7)}] " * 4
    page, _ = shown(log(at900=f"ERROR {ids}the disk is full {ids}"))
    assert "the disk is full" in page


def test_a_frame_is_no_kind_of_error():
    assert "1 of 1 kind of error" in shown(log(at900="\n".join(ANDROID)))[0]


def test_a_search_that_does_not_fit_is_grouped_by_kind():
    errors = {"no answer from 10.0.0.{}": 147, "gave up": 1, "bad block at {}": 2}
    page = shown(mixed(FORMATS["log4j"], errors), 2000)[1](find="ERROR")
    assert sorted(counted(page).values()) == [2, 147]
    assert "gave up" in page
    assert toon.count_tokens(page) < 250


@pytest.mark.parametrize(
    "values",
    [
        ["12", "3.5", "-7", "0x1f", "ffffffff"],
        ["/var/a-b/c.txt", r"src\a\x", "notes.txt", "db.example.org"],
        ["web-6996dd-xlqzt", "9b1deb4d-face-4bad", "blk_-12"],
        ["Jan 5 10:00 AM", "Tue Feb 6 11:30 PM"],
        NAMES,
    ],
    ids=["numbers", "paths", "ids", "times", "names"],
)
def test_lines_are_of_one_kind_if_they_differ_only_in(values):
    planted = {f"at{900 + n}": f"refused {value} at the gate" for n, value in enumerate(values)}
    assert counted(shown(log(**planted), 500)[0])[planted["at900"]] == len(values)


@pytest.mark.parametrize("lines", [("连接失败3次", "磁盘已满3次"), ("KeyError: 3", "OSError: 3")])
def test_lines_with_other_words_are_of_other_kinds(lines):
    page, _ = shown(log(at900=lines[0], at901=lines[1]))
    assert (numbered(page)[900], numbered(page)[901]) == lines


def test_a_word_of_trouble_is_not_taken_for_a_name():
    planted = {f"at{900 + n}": f"the state is {name}" for n, name in enumerate([*NAMES, "failed"])}
    assert "the state is failed" in shown(log(**planted))[0]


def test_variants_of_one_error_do_not_crowd_out_the_others():
    pairs = zip(NAMES, reversed(NAMES), strict=True)
    errors = {f"user {a} may not enter room {b} today": 1 for a, b in pairs}
    errors |= {f"the {word} is full": 40 for word in WORDS[:3]}
    page, _ = shown(mixed(FORMATS["log4j"], errors), 1000)
    assert all(f"the {word} is full" in page for word in WORDS[:3])


def test_the_title_says_how_many_kinds_of_error_are_left_out():
    page, _ = shown(mixed(FORMATS["glog"], {f"no {word}": 1 for word in WORDS[:10]}), 300)
    assert 0 < (errors := page.count("] no ")) < 10
    assert f"{errors} of 10 kinds of error" in page


def test_the_first_level_in_a_line_counts():
    assert "of error" not in shown(log(at9="INFO parity error corrected"))[0]


@pytest.mark.parametrize(
    "line",
    ["the moon is made of cheese", "磁盘已满", "Killed", "12:28:20 job cd6b1c parsed twice"],
)
def test_a_line_is_picked_for_its_rare_words_whatever_they_mean(line):
    assert numbered(toon.Results(300).show(log(at1700=line)))[1700] == line


def test_a_calm_line_is_picked_where_errors_are_the_rule():
    text = log(at1700="12:28:20 all is well").replace(" ok", " ERROR failed")
    assert 1700 in numbered(toon.Results(300).show(text))


@pytest.mark.parametrize(("status", "count"), [(7, 1), (500, 1), (503, 400)])
def test_a_rare_or_bad_status_is_a_kind_of_its_own(status, count):
    odd = range(1234, 1234 + count)
    lines = [f"GET /a/{n} {status if n in odd else 200} {n * 37 % 9000}" for n in range(1, 3000)]
    page, _ = shown("\n".join(lines))
    assert 1234 in numbered(page)
    assert counted(page)[lines[0]] == len(lines) - count


def test_a_complaint_that_repeats_does_not_crowd_out_another():
    repeats = {f"at{n}": "retrying the upstream socket now" for n in range(500, 530)}
    others = {f"at{n}": "out of memory" for n in range(1700, 1740)}
    assert {500, 1700} <= numbered(toon.Results(300).show(log(**repeats, **others))).keys()


def python_crash(depth=9):
    try:
        return python_crash(depth - 1) if depth else {}["tenant"]
    except KeyError as error:
        if depth < 9:
            raise
        return "".join(traceback.format_exception(error)).rstrip()


JAVA = [f"\tat com.shop.{name.title()}.Run(Main.java:7) ~[{name}]" for name in NAMES[:40]]
ANDROID = [f"03-17 16:13:38.811 17 17 E Runtime: {line}" for line in ["FATAL EXCEPTION", *JAVA]]
GO = ["panic: no tenant", "", "goroutine 1 [running]:", "main.load()", "\t/src/main.go:7 +0x1d"]


@pytest.mark.parametrize(
    ("crash", "needed"),
    [
        (["ERROR the request failed", "java.io.IOException: shut", *JAVA], range(4)),
        (ANDROID, range(4)),
        (GO, range(5)),
        (python_crash().split("\n"), [0, 1, -3, -2, -1]),
    ],
    ids=["java", "android", "go", "python"],
)
def test_a_crash_has_its_first_frames_and_not_all(crash, needed):
    page, _ = shown(log(at900="\n".join(crash)), 1000)
    numbers = range(900, 900 + len(crash))
    assert {numbers[at] for at in needed if crash[at]} <= numbered(page).keys()
    assert len(numbered(page).keys() & numbers) < 12


@pytest.mark.parametrize("heading", ["diff --git a/{0} b/{0}\n--- a/{0}\n+++ b/{0}", "+++ b/{0}"])
@pytest.mark.parametrize("ask", [{}, {"find": "changed"}, {"find": "9 in"}, {"offset": 500}])
def test_a_line_of_a_diff_is_under_its_own_heading(heading, ask):
    def body(name):
        return "".join(f"+ {word} changed {n} in {name}\n" for n, word in enumerate(WORDS))

    _, read = shown("".join(f"{heading.format(n)}\n@@ -1 +1 @@\n{body(n)}" for n in NAMES), 600)
    file, checked = None, 0
    for row in read(**ask).split("\n")[1:]:
        if " b/" in row:
            file = row.rpartition("/")[2]
        elif " changed " in row:
            assert row.endswith(f" in {file}")
            checked += 1
    assert checked
