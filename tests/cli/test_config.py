import argparse
import json
from pathlib import Path

import pytest

import toon
from toon.cli import add_output_arguments, emit, resolve_format

PROJECT = Path(".toon/config.toml")


def save(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode())


@pytest.mark.parametrize("app", ["toon", "writ"])
def test_each_source_outranks_the_ones_before(app, monkeypatch, tmp_path):
    assert resolve_format(app=app) == "json"
    save(f"xdg/{app}/config.toml", '[output]\nformat = "jsonl"')
    assert resolve_format(app=app) == "jsonl"
    save(f".{app}/config.toml", '\ufeff[output]\r\nformat = "toon"')
    Path("a/b").mkdir(parents=True)
    monkeypatch.chdir("a/b")
    assert resolve_format(app=app) == "toon"
    save(tmp_path / f"a/.{app}/config.toml", 'output.format = "auto"')
    assert resolve_format(app=app) == "auto"
    monkeypatch.setenv(f"{app.upper()}_FORMAT", "json-compact")
    assert resolve_format(app=app) == "json-compact"
    assert resolve_format("toon-packed", app=app) == "toon-packed"
    assert resolve_format(app="other", default="toon") == "toon"


def test_the_global_file_defaults_to_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.delenv("XDG_CONFIG_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    save(".config/toon/config.toml", '[output]\nformat = "auto"')
    assert resolve_format() == "auto"


def test_config_reaches_the_command_line_and_never_the_codec(run):
    save(PROJECT, '[output]\nformat = "toon"\ndelimiter = "pipe"')
    assert run(input="[1,2]").out == "[2|]: 1|2\n"
    assert run("--delimiter", ",", input="[1,2]").out == toon.dumps([1, 2]) + "\n"
    assert json.loads(run("-d", input="[1]: 1").out) == [1]


def test_a_style_flag_outranks_the_environment(run, monkeypatch):
    monkeypatch.setenv("TOON_FORMAT", "json-compact")
    assert run(input="[1]").out == run("-d", input="[1]: 1").out == "[1]\n"
    assert run("--pack", input='{"a":1}').out == "a: 1\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[output]\nformat = "xml"', "unknown format 'xml'"),
        ("[output]\nformat = 3", "must be a string"),
        ('[output]\ndelimiter = ";"', "delimiter must be"),
        ("[output]\nlimit = 5", "would drop data"),
        ("[output]\nmax-tokens = 5", "would drop data"),
        ('output = "toon"', "must be a table"),
        ("[output\n", "line 1"),
    ],
)
def test_a_bad_value_names_its_file(run, text, cause):
    save(PROJECT, text)
    status, _, err = run(input="1")
    assert status == 2
    assert str(PROJECT) in err
    assert cause in err


def test_a_bad_value_names_its_variable(monkeypatch):
    monkeypatch.setenv("MY_TOOL_FORMAT", "xml")
    with pytest.raises(toon.ToonError, match="MY_TOOL_FORMAT: unknown format"):
        resolve_format(app="my-tool")


def test_the_config_command_sets_and_shows(run, tmp_path):
    assert run("config", "--global", "output.format", "json").status == 0
    assert run("config", "output.format", "auto").status == 0
    assert run("config", "output.format", "xml").status == 2
    assert run("config", "output.format").out == "auto\n"
    assert run("config", "--global", "output.format").out == "json\n"
    assert run("config").out.split("\n")[:2] == [
        f"output.format = auto  ({tmp_path / PROJECT})",
        "output.delimiter = comma  (default)",
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "# top\n[x]\nformat = 'a'\n[output] # out\n# format = 1\nformat='json' # why\n",
            "# top\n[x]\nformat = 'a'\n[output] # out\n# format = 1\nformat=\"toon\" # why\n",
        ),
        ("[output]\r\n[x]\r\n", '[output]\r\nformat = "toon"\r\n[x]\r\n'),
        ("s = '''\n[output]\n'''", "s = '''\n[output]\n'''\n\n[output]\nformat = \"toon\"\n"),
        ("output.x = nan\n", 'output.format = "toon"\noutput.x = nan\n'),
        ("output = { x = 1 }", 'output = { format = "toon", x = 1 }'),
    ],
)
def test_a_write_keeps_the_rest_of_the_file(run, before, after):
    save(PROJECT, before)
    assert run("config", "output.format", "toon").status == 0
    assert PROJECT.read_bytes().decode() == after


@pytest.mark.parametrize(
    "line", ['find = "x"', 'sort = "-a"', 'count-by = "a"', 'reader = "small"']
)
def test_a_flag_that_is_no_setting_has_no_effect_and_is_pointed_out(run, line):
    save(PROJECT, f"[output]\n{line}")
    assert run(input='[{"a":1},{"a":2}]') == (0, "[2]{a}:\n  1\n  2\n", "")
    assert f"has no effect; pass --{line.split()[0]}" in run("config").err


@pytest.fixture
def tool(capsys):
    """Run a tool that has a -f and a --verbose of its own."""

    def tool(*argv):
        parser = argparse.ArgumentParser()
        parser.add_argument("-f", "--force", action="store_true")
        parser.add_argument("--verbose", action="count")
        add_output_arguments(parser)
        rows = iter([{"id": 1, "bio": "b"}])
        emit(rows, parser.parse_args(argv), app="writ", default_fields=["id", "absent"])
        return capsys.readouterr().out

    return tool


def test_a_tool_s_default_fields_give_way_to_flags(tool):
    assert json.loads(tool("-f")) == [{"id": 1}]
    assert tool("--fields", "bio", "--output", "toon") == "[1]{bio}:\n  b\n"
    assert tool("--full", "--format", "jsonl") == '{"id":1,"bio":"b"}\n'


def test_a_tool_fails_in_its_own_name(tool, capsys):
    with pytest.raises(SystemExit, match="1"):
        tool("--fields", "boi")
    assert capsys.readouterr().err.startswith("writ: error: no field matches 'boi'")


@pytest.mark.parametrize("text", ['[output]\nformt = "json"', "[ouput]", 'format = "json"'])
def test_a_misspelled_setting_is_pointed_out(run, text):
    save(PROJECT, text)
    assert "has no effect" in run("config").err
    assert "has no effect" in run("-v", input="1").err
