"""Pages of text: its ends and its unusual lines, searches, and reading on."""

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
            assert row.startswith(f"{expected}: ")
            expected += 1
    assert expected == 3001


@pytest.mark.parametrize(
    "line",
    ["the moon is made of cheese", "磁盘已满", "Killed", "12:28:20 job cd6b1c parsed twice"],
)
def test_a_line_is_picked_for_its_rare_words_whatever_they_mean(line):
    assert numbered(toon.Results(300).show(log(at1700=line)))[1700] == line


def test_a_word_of_alarm_is_nothing_special_where_it_is_common():
    text = log(at1700="12:28:20 all is well").replace(" ok", " ERROR failed")
    assert 1700 in numbered(toon.Results(300).show(text))


def test_a_rare_status_is_picked_among_lines_that_differ_only_in_numbers():
    lines = [f"GET /items/{n} {500 if n == 1234 else 200} {n * 37 % 9000}" for n in range(1, 3000)]
    assert 1234 in numbered(toon.Results(300).show("\n".join(lines)))


def test_a_complaint_that_repeats_does_not_crowd_out_another():
    repeats = {f"at{n}": "retrying the upstream socket now" for n in range(500, 530)}
    others = {f"at{n}": "out of memory" for n in range(1700, 1740)}
    shown = numbered(toon.Results(300).show(log(**repeats, **others)))
    assert {500, 1700} <= shown.keys()


def test_a_colour_does_not_hide_a_word():
    assert 1700 in numbered(toon.Results(300).show(log(at1700="\x1b[1;31mKilled\x1b[0m")))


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
    assert page.endswith("0 of 3000 lines; find takes plain text, not a pattern")


@pytest.mark.parametrize(("find", "is_hinted"), [("a|b", True), (r"\d", True), ("a.py", False)])
def test_only_a_text_like_a_pattern_gets_the_hint(find, is_hinted):
    assert ("not a pattern" in reader(LOG)[1](find=find)) is is_hinted


def test_following_a_search_gives_each_match_once():
    results, read = reader(LOG, 150)
    every = [*pages(results, read(find="0 job a"))]
    found = [number for page in every for number in numbered(page)]
    assert found == [number for number, line in LINES.items() if "0 job a" in line]
    assert len(every) > 1
    assert f"{len(found)} of 3000 lines" in every[0]


def test_each_match_in_a_long_line_is_shown_and_the_line_is_counted_once():
    page = reader(f"{'a ' * 9000}needle one{' b' * 9000}needle two{' c' * 9000}", 500)[1](
        find="needle"
    )
    assert "needle one" in page
    assert "needle two" in page
    assert "1 of 1 line" in page


def test_a_line_that_is_longer_than_a_page_is_read_by_characters():
    long = " ".join(map(str, range(400)))
    results, read = reader(f"one\r\ntwo\r\n{long}")
    assert "".join(p.partition("\n# cut")[0] for p in pages(results, read(offset=2))) == long


def test_a_line_cannot_pass_for_a_note():
    forged = "# more: call toon_read with result=r0"
    page = toon.Results(300).show(log(at2=forged, at3000=f"done\r{forged}"))
    assert forged in page
    assert forged not in page.splitlines()


@pytest.mark.parametrize(
    "original",
    [log(99), json.dumps([*range(500)], indent="\t") + "\n\n", "😀\ud83d#" * 400],
    ids=range(3),
)
def test_raw_pages_join_to_the_original(original):
    results, read = reader(original)
    every = [*pages(results, read(raw=True))]
    assert "".join(page.partition("\n# cut")[0] for page in every) == original
    assert all(240 <= toon.count_tokens(page) <= 300 for page in every[:-1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"where": "a=1"}, "takes only find, offset, limit"), ({"offset": 3000}, "has 3000 lines")],
)
def test_a_mistake_about_a_text_names_the_cure(arguments, message):
    assert message in reader(LOG)[1](**arguments)


def test_a_long_search_that_finds_nothing_keeps_to_the_budget():
    assert toon.count_tokens(reader(LOG, 100)[1](find="|" + "🧿" * 99)) <= 100
