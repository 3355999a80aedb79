"""The flags that ask for a part, in the converter and in other tools."""

import argparse
import json

import pytest

import toon
from toon.cli import add_output_arguments, emit

VALUE = {
    "page": {
        "items": [{"id": n, "x": n / 3, "a_url": "u", "body": "Text. " * 99} for n in range(9)]
    }
}


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--path page.items[2].id", {"path": "page.items[2].id"}),
        (
            "--path page.items --where id>2 --where id<7 --offset 1 --limit 2",
            {"path": "page.items", "where": ["id>2", "id<7"], "offset": 1, "limit": 2},
        ),
        ("--exclude *_url --exclude body --digits 2", {"exclude": "*_url,body", "digits": 2}),
        ("--dense", {"pack": "dense"}),
        ("-f toon-dense --no-legend", {"pack": "dense", "legend": False}),
    ],
)
def test_each_flag_is_an_argument_of_render(run, flags, options):
    expected = (0, toon.render(VALUE, **options) + "\n", "")
    assert run(*flags.split(), input=json.dumps(VALUE)) == expected


REPOS = [{"name": f"r{n}", "lang": "Go" if n % 3 else "C", "stars": n * 7 % 40} for n in range(40)]


@pytest.fixture(params=["JSON", "JSON Lines", "TOON", "a tool's list", "a tool's iterator"])
def printed(request, run, capsys):
    """Print REPOS by some flags, through each way in."""

    def printed(*words):
        words = words if {"-f", "--reader"} & {*words} else (*words, "-f", "toon")
        if request.param == "JSON":
            return run(*words, input=json.dumps(REPOS)).out
        if request.param == "JSON Lines":
            return run(*words, input="\n".join(map(json.dumps, REPOS))).out
        if request.param == "TOON":
            return run("-d", *words, input=toon.dumps(REPOS)).out
        add_output_arguments(parser := argparse.ArgumentParser())
        emit(REPOS if "list" in request.param else iter(REPOS), parser.parse_args(words))
        return capsys.readouterr().out

    return printed


@pytest.mark.parametrize(
    ("flags", "rows"),
    [
        ("--find R39", REPOS[39:]),
        ("--count-by lang", [{"lang": "Go", "count": 26}, {"lang": "C", "count": 14}]),
        (
            "--count-by lang --count-by name --where name=r1",
            [{"lang": "Go", "name": "r1", "count": 1}],
        ),
        ("--sort -stars --limit 2", sorted(REPOS, key=lambda r: -r["stars"])[:2]),
        ("--sort=-lang --sort stars", sorted(REPOS, key=lambda r: (r["lang"] == "C", r["stars"]))),
        ("--offset -3", REPOS[-3:]),
        ("--offset=-3 --limit 1", REPOS[-3:-2]),
        ("--offset -99", REPOS),
        ("--limit 0", []),
        ("--find r39 --sort -stars --offset -1 --full", REPOS),
        ("--find= --sort= --count-by= --offset 0 --no-digest --reader large", REPOS),
    ],
)
def test_flags_that_choose_records(printed, flags, rows):
    assert [*map(json.loads, printed(*flags.split(), "-f", "jsonl").splitlines())] == rows


@pytest.mark.parametrize(
    ("flags", "has_digest"),
    [
        ("--limit 2", False),
        ("--limit 2 --digest", True),
        ("--limit 2 --digest --no-digest", False),
        ("--max-tokens 200 --digest", True),
        ("--max-tokens 200 --no-digest", False),
    ],
)
def test_a_digest_tells_of_the_records_that_are_left_out(printed, flags, has_digest):
    text = printed(*flags.split())
    assert "r39" not in text.partition("]{")[2]
    assert ("Go 26" in text) == has_digest


def test_a_budget_brings_a_digest_unasked(run):
    assert "Go 26" in run("--max-tokens", "200", input=json.dumps(REPOS)).out


def test_a_small_reader_gets_what_render_writes_for_it(printed):
    expected = toon.render(REPOS, "auto", reader="small") + "\n"
    assert printed("--reader", "small") == printed("--reader", "small", "-f", "auto") == expected


def test_a_small_reader_outranks_the_config(run, monkeypatch):
    wide = [{f"k{column}": row * column + row for column in range(30)} for row in range(9)]
    monkeypatch.setenv("TOON_FORMAT", "json")
    small = toon.render(wide, "auto", reader="small")
    assert small != toon.render(wide, "auto")
    assert run("--reader", "small", input=json.dumps(wide)).out == small + "\n"
    assert json.loads(run("--reader", "large", input=json.dumps(wide)).out) == wide


@pytest.mark.parametrize("text", ["[1]", "1\n2"])
@pytest.mark.parametrize(
    "flags",
    ["--reader small -f toon", "--reader tiny", "--offset 1.5", "--sort", "--sort --limit 1"],
)
def test_a_misused_flag_is_bad_usage(run, flags, text):
    status, out, err = run(*flags.split(), input=text)
    assert (status, out) == (2, "")
    assert flags.split()[0] in err.splitlines()[-1]


def test_shorten_and_outline(run):
    text = json.dumps(VALUE)
    assert "items: all 9" in run("--max-tokens", "600", "--shorten", input=text).out
    whole = toon.loads(run("--max-tokens", "600", "--no-shorten", input=text).out)
    assert whole["page"]["items"] == VALUE["page"]["items"][:1]
    assert run("--outline", input=text).out == toon.outline(VALUE) + "\n"


@pytest.mark.parametrize("format", ["jsonl", "json-compact"])
def test_a_path_takes_any_value_of_toon_input(run, format):
    assert run("-d", "--path", "a", "-f", format, input="a:\n  b: 1").out == '{"b":1}\n'
