"""Input and flags beyond a limit end in one line, and never in a traceback."""

import json
from pathlib import Path

import pytest

from tests.cli.test_config import PROJECT, save
from tests.cli.test_output import linux, shell
from tests.support import vocabulary

VALUES = '{"a":"some text"}' * 500
TABLE = "[999]{a}:\n" + "  some text\n" * 999
HUGE = "9" * 20


@pytest.mark.parametrize(
    ("args", "text"),
    [
        ("", json.dumps([1] * 999)),
        ("", VALUES + json.dumps("x" * 3000)),
        ("-f json", VALUES),
        ("--pack", VALUES),
        ("--sort a --max-tokens 200", VALUES),
        ("-d", TABLE),
        ("--repair", TABLE),
        ("-d -f jsonl", "[2]{a}:\n  1\n  " + "x" * 3000),
    ],
    ids=range(8),
)
def test_what_would_be_held_beyond_the_size_limit_is_refused(run, args, text):
    Path("in").write_text(text)
    for name, file in [("<stdin>", "-"), ("in", "in")]:
        status, _, err = run(file, *args.split(), "--max-size", "1K", input=text)
        assert (status, err.count("\n")) == (1, 1)
        assert f"{name}: more than 1,024 bytes" in err
    for size in ("none", "1MiB", str(len(text))):
        assert run("in", *args.split(), "--max-size", size).status == 0


@pytest.mark.parametrize(
    ("args", "text"),
    [("", VALUES), ("-f jsonl", VALUES), ("--limit 900", VALUES), ("-d -f jsonl", TABLE)],
    ids=range(4),
)
def test_a_stream_has_no_size_limit(run, args, text):
    status, out, _ = run(*args.split(), "--max-size", "40", input=text)
    assert (status, out.count("some text")) == (0, text.count("some text"))


@pytest.mark.parametrize("args", ["--offset -1", "--sort -a --limit 1", "--count-by a"])
def test_a_stream_of_which_little_is_kept_has_no_size_limit(run, args):
    status, out, _ = run(*args.split(), "--max-size", "40", "-f", "jsonl", input=VALUES)
    assert (status, out.count("some text")) == (0, 1)


def test_the_limit_is_one_gibibyte_and_a_file_beyond_it_is_not_read(run):
    with open("big.toon", "wb") as file:
        file.truncate(2**30 + 1)
    assert "more than 1 GiB" in run("big.toon").err


@linux
@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("toon /dev/zero", "invalid JSON"),
        ("ulimit -v 200000; toon -d /dev/zero", "out of memory"),
        ("ulimit -v 200000; (echo [; yes [],| head -9000000; echo 1]) | toon", "out of memory"),
        ("toon - <&-", "stdin is closed"),
    ],
)
def test_one_line_and_no_traceback(command, message):
    result = shell(command)
    (line,) = [line for line in result.stderr.decode().splitlines() if line[0] != " "]
    assert result.returncode == 1
    assert message in line


@pytest.mark.parametrize("flag", ["--limit", "--max-tokens", "--max-size"])
@pytest.mark.parametrize("text", ["[1,2]", "1\n2"])
def test_a_huge_count_just_works(run, flag, text):
    assert run(flag, HUGE, input=text) == (0, "[2]: 1,2\n", "")


@pytest.mark.parametrize("args", ["--indent 9999999999", f"-d --indent {HUGE}", "--max-size big"])
def test_a_bad_size_is_bad_usage(run, args):
    status, _, err = run(*args.split(), input="1")
    assert status == 2
    assert "needs a" in err


@pytest.mark.parametrize(
    "text",
    ["a = " + "[" * 9999, "a = " + "{a=" * 9999, "output.format" + ".a" * 2000 + " = 1"],
    ids=range(3),
)
def test_a_deeply_nested_config_names_its_file(run, text):
    save(PROJECT, text)
    for args in ([], ["config"], ["config", "output.delimiter", "tab"]):
        status, _, err = run(*args, input="1")
        assert status == 2
        assert f"{PROJECT}: nesting is deeper" in err


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cl100k_base", "o200k_base"])
def test_a_million_spaces_are_counted(run, name):
    text = json.dumps(" " * 10**6 + "x")
    status, _, err = run("-v", "--tokenizer", vocabulary(name), input=text)
    assert status == 0
    assert "7,8" in err  # A token holds 128 spaces.


def test_the_limit_on_expansion_can_be_lifted(run):
    text = "[5200]" + "{a" * 198 + "}" * 198 + ":\n" + " 1\n" * 5200
    args = ("-d", "--limit", "0", "-f", "json")
    status, _, err = run(*args, input=text)
    assert status == 1
    assert "pass --max-expansion none" in err
    for limit in ("none", "9" * 20):
        assert run(*args, "--max-expansion", limit, input=text) == (0, "[]\n", "")
