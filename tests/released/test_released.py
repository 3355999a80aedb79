"""What versions 0.1.0 and 0.2.0 wrote still opens, and what they offered is still accepted.

Those versions wrote each .toon and .toml file here, from the model-written value.json beside it.
0.2.0 wrote repeats/, repeated_lookalikes/ and config/dense.toml. Never write them again with a
later one. Each name and flag of 0.1.0 is also one of 0.2.0.
"""

import argparse
import inspect
import json
import shutil
import sys
from operator import attrgetter
from pathlib import Path

import pytest

import toon
from tests.support import exact, pure_python, python

HERE = Path(__file__).parent
WRITING = "delimiter indent indent_size canonical pack legend comment spaced sort_keys default"
READING = (
    "strict indent indent_size unpack parse_float parse_int object_hook object_pairs_hook"
    " max_expansion"
)
SHAPING = "path where offset limit fields exclude omit_empty digits max_tokens shorten tokenizer"
# For each name: the parameters that go by position or by name, and those that go only by name.
CALLS = {
    "dumps": ("obj", WRITING),
    "encode": ("obj", WRITING),
    "iterencode": ("obj", WRITING),
    "dump": ("obj fp", WRITING),
    "loads": ("text", READING),
    "decode": ("text", READING),
    "load": ("fp", READING),
    "iterrows": ("lines path", READING),
    "render": ("obj format", f"{SHAPING} {WRITING}"),
    "view": ("obj format", f"{SHAPING} {WRITING}"),
    "outline": ("obj", "path max_tokens tokenizer"),
    "chunks": ("obj max_tokens", f"path fields exclude tokenizer {WRITING}"),
    "compare": ("obj tokenizer", WRITING),
    "count_tokens": ("text tokenizer", ""),
    "parse_reply": ("text into", "partial"),
    "template": ("type_or_json_schema", ""),
    "Reply": ("value complete repairs", ""),
    "ReplyReader": ("into", ""),
    "Repair": ("line message", ""),
    "Comparison": ("rows tokenizer estimated", ""),
    "View": ("text format tokens cuts", ""),
    "Cut": ("path kept total", ""),
    "Table": ("rows fields count", ""),
    "ToonDecodeError": ("msg line column source", ""),
    "ToonEncodeError": ("msg path", ""),
    "cli.add_output_arguments": ("parser", ""),
    "cli.emit": ("data args", "app default_format default_fields"),
    "cli.resolve_format": ("flag", "app default"),
}
FORMATS = ["toon", "toon-packed", "toon-dense", "json", "json-compact", "jsonl", "auto"]
OUTPUT_FLAGS = [
    *(f"{flag} {name}" for flag in ("-f", "--format", "-o", "--output") for name in FORMATS),
    *["-o out", "--fields a", "--limit 1", "--omit-empty", "--max-tokens 99", "--full"],
    *["--tokenizer estimate", "--stats", "-q", "--quiet", "-v", "--verbose", "--debug"],
]
JSON_FLAGS = [
    *["-", "-h", "--help", "--version", "-e", "--encode", "--jsonl", "--path a", "--no-strict"],
    *["--pack", "--canonical", "--indent 4", "--indent auto", "--comment hi", "--spaced"],
    *(f"--delimiter {name}" for name in ("comma", "tab", "pipe", ",", "|", r"\t")),
    *["config", "config --global", "config output.format", "config --global output.format json"],
    *["--strict", "--max-size 1M", "--max-size none", "--dense", "--legend", "--no-legend"],
    *["--outline", "--where b=1", "--offset 0", "--exclude b", "--digits 2"],
    *["--max-tokens 99 --shorten", "--max-tokens 99 --no-shorten", "mcp -h", "mcp --help"],
]
TOON_FLAGS = ["-d", "--decode", "--unpack", "--repair", "-d --repair", "-d --indent 2"]
TOON_FLAGS += ["-d --max-expansion 5", "-d --max-expansion none"]
RELAY_FLAGS = "--max-tokens 500 --tokenizer estimate --exclude a --keep b --stats"


@pytest.mark.parametrize(
    "path", sorted(HERE.glob("*/*.toon")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_its_text_reads_back_whole(path, run):
    value = exact(json.loads(path.with_name("value.json").read_bytes()))
    unpack = path.name.startswith(("packed", "dense"))
    assert exact(toon.loads(path.read_bytes(), unpack=unpack)) == value
    with pure_python():
        assert exact(toon.loads(path.read_bytes(), unpack=unpack)) == value
    assert exact(json.loads(run(str(path), "--unpack" if unpack else "--no-unpack").out)) == value
    for key in (
        [key for key in value if type(value[key]) is list] if type(value) is dict else [None]
    ):
        with path.open("rb") as file:
            rows = [*toon.iterrows(file, key and [key], unpack=unpack)]
        assert exact(rows) == (value[key] if key else value)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("new", {"format": "toon-packed", "delimiter": "pipe", "tokenizer": "estimate"}),
        ("edited", {"format": "auto", "delimiter": "\t"}),
        ("dense", {"format": "toon-dense"}),
    ],
)
def test_its_config_is_read(name, settings, run):
    Path(".toon").mkdir()
    shutil.copy(HERE / f"config/{name}.toml", ".toon/config.toml")
    assert {key: run("config", f"output.{key}").out[:-1] for key in settings} == settings
    assert run(input="1") == (0, "1\n", "")


@pytest.mark.parametrize("name", CALLS)
def test_its_calls_are_accepted(name):
    signature = inspect.signature(attrgetter(name)(toon))
    positional, keywords = map(str.split, CALLS[name])
    signature.bind(**dict.fromkeys(positional + keywords))
    assert signature.bind(*positional).arguments == {each: each for each in positional}


def test_its_names_are_exported():
    names = {name for name in CALLS if "." not in name}
    assert names | {"ACCELERATED", "SPEC_VERSION", "ToonError"} <= {*toon.__all__}
    assert all(hasattr(toon, name) for name in [*toon.__all__, "__version__"])


def test_its_results_keep_their_attributes():
    reply, costs = toon.parse_reply("a[N]: 1"), toon.compare([1])
    assert (reply.value, reply.complete, reply.repairs[0].line) == ({"a": [1]}, True, 1)
    assert "count" in reply.repairs[0].message
    assert (costs.tokenizer, costs.estimated) == ("estimate", True)
    assert costs[costs.cheapest] in costs.rows
    for name in ("format", "bytes", "tokens", "saving_vs_json", "saving_vs_compact"):
        assert all(hasattr(row, name) for row in costs)
    assert toon.render([1], "dict") == [1]


def test_its_views_and_readers_keep_their_attributes():
    view = toon.view({"rows": [{"id": n} for n in range(500)]}, max_tokens=200)
    assert (view.format, view.tokens) == ("toon", toon.count_tokens(view.text))
    [cut] = view.cuts
    assert (cut.path, cut.kept, cut.total) == ("rows", len(toon.loads(view.text)["rows"]), 500)
    reader = toon.ReplyReader()
    reader.feed("a: 1\n")
    assert reader.close().value == {"a": 1}


@pytest.mark.parametrize("flags", OUTPUT_FLAGS + JSON_FLAGS + TOON_FLAGS)
def test_its_flags_are_accepted(flags, run):
    text = "a[1]: 1" if flags in TOON_FLAGS else '{"a":[{"b":1}]}'
    assert run(*flags.split(), input=text).status == 0


@pytest.mark.parametrize("flags", ["-f toon-dense", f"--format auto {RELAY_FLAGS}"])
def test_its_flags_for_the_relay_are_accepted(flags):
    result = python("-m", "toon", "mcp", *flags.split(), "--", sys.executable, "-c", "exit(7)")
    assert result.returncode == 7, result.stderr


@pytest.mark.parametrize("flags", OUTPUT_FLAGS)
def test_its_flags_for_other_tools_are_accepted(flags, capsys):
    parser = argparse.ArgumentParser()
    toon.cli.add_output_arguments(parser)
    toon.cli.emit([{"a": 7}], parser.parse_args(flags.split()))
    assert "7" in (capsys.readouterr().out or Path("out").read_text())
