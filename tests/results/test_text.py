"""Pages of text: its ends, searches, and reading on."""

import json
from functools import partial

import pytest

import toon
from tests.results.model import FAILURE, id_in, log, next_call, numbered, pages

LOG = log(at1700=FAILURE)
LINES = dict(enumerate(LOG.splitlines(), 1))


def reader(text, budget=300):
    results = toon.Results(budget)
    return results, partial(results.toon_read, id_in(results.show(text)))


def test_where_a_log_fails_is_on_the_first_page_of_300_tokens():
    page = toon.Results(300).show(LOG)
    shown = numbered(page)
    assert {1, 2, 1700, 2999, 3000} <= shown.keys()
    assert shown.items() <= LINES.items()
    assert toon.count_tokens(page) <= 300


def test_the_gaps_account_for_every_line():
    expected = 1
    for row in toon.Results(300).show(LOG).splitlines()[1:-1]:
        if row.startswith("…"):
            expected += int(row.split()[1])
        else:
            assert [*numbered(row)] == [expected]
            expected += 1
    assert expected == 3001


@pytest.mark.parametrize("end", ["\r\n", "\r", "\r\r\n"])
def test_any_line_end_gives_the_same_lines(end):
    clean, other = [numbered(toon.Results(300).show(LOG.replace("\n", e))) for e in ("\n", end)]
    assert other == clean


def test_following_the_notes_gives_every_line():
    results, seen = toon.Results(300), {}
    first, *rest = pages(results, results.show(text := log(200)))
    start = int(next_call(first)["offset"])
    for page in rest:
        assert not seen.keys() & numbered(page).keys()
        seen |= numbered(page)
    assert min(seen) == start + 1
    assert numbered(first) | seen == dict(enumerate(text.splitlines(), 1))


@pytest.mark.parametrize(
    ("arguments", "numbers"),
    [
        ({"offset": 1698, "limit": 2}, [1699, 1700]),
        ({"offset": -2}, [2999, 3000]),
        ({"limit": 1}, [1]),
    ],
)
def test_offset_and_limit_count_lines(arguments, numbers):
    assert numbered(reader(LOG)[1](**arguments)) == {n: LINES[n] for n in numbers}


def test_find_gives_the_lines_with_their_neighbours():
    page = reader(LOG, 2000)[1](find="DISK quota")
    assert page.splitlines()[1:] == [
        f"1699- {LINES[1699]}",
        f"1700: {FAILURE}",
        f"1701- {LINES[1701]}",
    ]


def test_find_is_plain_text_and_says_when_it_finds_nothing():
    page = reader(LOG)[1](find="job .*")
    assert not numbered(page)
    assert page.endswith("0 of 3000 lines; find takes plain text or a|b, not a pattern")


@pytest.mark.parametrize(("find", "is_hinted"), [("x|z", False), (r"\d", True), ("a.py", False)])
def test_only_a_text_like_a_pattern_gets_the_hint(find, is_hinted):
    assert ("not a pattern" in reader(LOG)[1](find=find)) is is_hinted


@pytest.mark.parametrize(
    "find", ["QUOTA|memory", r"quota\|memory", "quota | memory|", "|quota|mem"]
)
def test_a_bar_finds_either_text(find):
    _, read = reader(log(at9="out of Memory", at1700=FAILURE))
    assert [*numbered(read(find=find))] == [9, 1700]


def test_a_bar_is_text_where_a_line_has_it():
    _, read = reader(log(at9="ls|wc", at20="ls"))
    assert [*numbered(read(find="ls|wc"))] == [9]
    assert not numbered(reader(LOG)[1](find="||"))


def test_find_ignores_case_as_it_does_in_data():
    _, read = reader(log(at9="ß" * 999 + " Hauptstraße gesperrt " + "x" * 999))
    assert "Hauptstraße gesperrt" in numbered(read(find="HAUPTSTRASSE"))[9]


def test_following_a_search_gives_each_match_once():
    results, read = reader(LOG, 150)
    first, *rest = pages(results, read(find="0 job a"))
    skipped = [*numbered(first)][: int(next_call(first)["offset"])]
    found = skipped + [number for page in rest for number in numbered(page)]
    assert found == [number for number, line in LINES.items() if "0 job a" in line]
    assert len(rest) > 1
    assert f"{len(found)} of 3000 lines" in first


def test_each_match_in_a_long_line_is_shown_and_the_line_is_counted_once():
    page = reader(f"{'a ' * 9000}needle one{' b' * 9000}needle two{' c' * 9000}", 500)[1](
        find="needle"
    )
    assert "needle one" in page
    assert "needle two" in page
    assert "1 of 1 line" in page


def test_a_last_line_that_is_longer_than_a_page_is_read_by_characters():
    long = " ".join(map(str, range(400)))
    results, read = reader(f"one\r\n\x1b[1mtwo\r\n{long}")
    first, *rest = pages(results, read(offset=2))
    assert numbered(first)[3].endswith(" 398 399")
    assert "".join(page.partition("\n# cut")[0] for page in rest) == long


@pytest.mark.parametrize("at", [1, 2, 50])
def test_the_lines_after_one_that_is_longer_than_a_page_keep_their_numbers(at):
    text = log(99, **{f"at{at}": "start " + "word " * 999})
    results, read = reader(text)
    every = [*pages(results, read())]
    seen = {n: line for page in every for n, line in numbered(page).items()}
    assert seen.pop(at).startswith("start word")
    assert seen == {n: line for n, line in enumerate(text.splitlines(), 1) if n != at}
    [note] = [page.partition(f"# line {at} whole")[2] for page in every if "whole" in page]
    offset = next_call(f"# more{note.splitlines()[0]}").get("offset")
    assert read(raw=True, offset=offset).startswith("start word")


COLOURED = "\x1b[1;31merror\x1b[0m: disk \x1b]8;;file:///a\x1b\\full\x1b]8;;\x1b\\"
PROGRESS = "".join(f"\r\x1b[Kfetching {n}%" for n in range(101)) + "\r\r"


def test_colours_and_overwritten_text_are_left_out_and_raw_has_them():
    _, read = reader(text := log(at1=PROGRESS, at1700=COLOURED))
    assert (numbered(read())[1], numbered(read())[1700]) == ("fetching 100%", "error: disk full")
    assert numbered(read(find="error: disk")) == {1700: "error: disk full"}
    assert read(raw=True).startswith(text[:200])


def test_a_text_that_fits_once_it_is_clean_is_all_shown_and_names_the_original():
    page = toon.Results(300).show(f"one\n{PROGRESS}\nthree\n")
    assert numbered(page) == {1: "one", 2: "fetching 100%", 3: "three"}
    assert page.endswith("raw=true")


@pytest.mark.parametrize(
    "original",
    [log(99), json.dumps([*range(500)], indent="\t") + "\n\n", "😀\ud83d#" * 400],
    ids=range(3),
)
def test_raw_pages_join_to_the_original(original):
    results, read = reader(original)
    every = [*pages(results, read(raw=True))]
    assert "".join(page.partition("\n# cut")[0] for page in every) == original
    assert all(200 <= toon.count_tokens(page) <= 300 for page in every[:-1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"where": "a=1"}, "takes only find, offset, limit"), ({"offset": 3000}, "has 3000 lines")],
)
def test_a_mistake_about_a_text_names_the_cure(arguments, message):
    assert message in reader(LOG)[1](**arguments)


def test_a_long_search_that_finds_nothing_keeps_to_the_budget():
    assert toon.count_tokens(reader(LOG, 100)[1](find="|" + "🧿" * 99)) <= 100
