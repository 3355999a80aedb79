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


def test_shorten_and_outline(run):
    text = json.dumps(VALUE)
    assert "…+" in run("--max-tokens", "600", "--shorten", input=text).out
    assert "…+" not in run("--max-tokens", "600", "--no-shorten", input=text).out
    assert run("--outline", input=text).out == toon.outline(VALUE) + "\n"


@pytest.mark.parametrize("format", ["jsonl", "json-compact"])
def test_a_path_takes_any_value_of_toon_input(run, format):
    assert run("-d", "--path", "a", "-f", format, input="a:\n  b: 1").out == '{"b":1}\n'


@pytest.mark.parametrize("is_own_first", [True, False])
def test_a_tool_keeps_its_own_flags_and_their_abbreviations(capsys, is_own_first):
    def parse(*words):
        parser = argparse.ArgumentParser()
        steps = [lambda: parser.add_argument("--path"), lambda: add_output_arguments(parser)]
        for step in steps if is_own_first else steps[::-1]:
            step()
        parser.add_argument("offset")
        return parser.parse_args(words)

    args = parse("7", "--path", "/srv", "--where", "id=2", "--out", "json-compact")
    emit([{"id": 1}, {"id": 2}], args)
    assert (args.path, args.offset, capsys.readouterr().out) == ("/srv", "7", '[{"id":2}]\n')
