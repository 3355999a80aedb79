import gzip
import json
import os
from pathlib import Path

import pytest

JSON = '[{"a": 1, "b": "é"},\r\n {"a": 2, "b": ""}]\r\n'
JSONL = '{"a": 1, "b": "é"}\r\n\r\n{"a": 2, "b": ""}\r\n'
TOON = "[2]{a,b}:\n  1,é\n  2,\n"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_files_are_read_as_people_save_them(run, encoding):
    for text in (JSON, JSONL):
        assert run(input=text.encode(encoding)) == (0, TOON, "")
    decoded = run("-d", input=TOON.replace("\n", "\r\n").encode(encoding))
    assert json.loads(decoded.out) == json.loads(JSON)


@pytest.mark.parametrize(
    ("args", "input", "out"),
    [
        (["--delimiter", "tab"], "[1,2]", "[2\t]: 1\t2"),
        (["--delimiter", "|", "--indent", "4"], '[{"a":1}]', "[1|]{a}:\n    1"),
        (["--canonical"], '{"a b":""}', '"a b": ""'),
        (["--comment", "hi", "--spaced"], '{"a":1}', "# hi\n\na: 1"),
        (["--pack"], "[[1,2],[3,4]]", "#packed\n*: [[1,2],[3,4]]"),
        (["--unpack", "-f", "jsonl"], "*: [[1,2],[3,4]]", "[1,2]\n[3,4]"),
        (["-d"], "a:\n    b: é", '{\n  "a": {\n    "b": "é"\n  }\n}'),
        (["-d", "--no-strict", "--output", "json-compact"], "a[9]: 1", '{"a":[1]}'),
        (["-d", "-f", "toon"], "a:\n    b: 1", "a:\n  b: 1"),
        (["-d", "-f", "jsonl", "--path", "a"], "n: 1\na[2]: 1,2", "1\n2"),
        (["-d"], "\n", "{}"),
        (["--strict"], "[1]", "[1]: 1"),
        (["-f", "json", "--indent", "3"], "[1]", "[\n   1\n]"),
        (["-d", "--indent", "4"], "a:\n  b: 1", '{\n    "a": {\n        "b": 1\n    }\n}'),
        (["-d", "--indent", "4"], "# c\n[1]:\n    - 1", "[\n    1\n]"),
        (["-d", "--indent", "3", "-f", "toon"], "a:\n # c\n    b: 1", "a:\n   b: 1"),
        (["-d", "--indent", "4", "--no-strict", "-f", "jsonl"], "a:\n  b: 1", '{"a":{"b":1}}'),
        (["--jsonl"], '{"a":1}', "[1]{a}:\n  1"),
        (["--jsonl"], "", "[]"),
        (["--jsonl"], "[\n1\n]", "[1]: 1"),
        (["-d", "-f", "jsonl"], "a: 1\rb: 2\r", '{"a":1,"b":2}'),
        (["--no-strict"], '{"a":1,"a":2}', "a: 2"),
        (["-"], '["a\u2028b"]\n["c"]', '[2]:\n  - [1]: "a\\u2028b"\n  - [1]: c'),
        (["--fields", "b", "--limit", "1"], JSON, "# first 1 of 2\n[1]{b}:\n  é"),
        (["--omit-empty"], '{"a":null,"b":0}', "b: 0"),
        (["--limit", "1", "--fields", "b", "--full"], JSON, TOON.rstrip()),
    ],
)
def test_flags(run, args, input, out):
    assert run(*args, input=input) == (0, out + "\n", "")


def test_a_file_s_name_gives_the_direction(run):
    Path("a.toon").write_text("[1]: 2")
    Path("b.toon").write_text("[2]")
    Path("c.jsonl").write_text("[2]\n")
    assert json.loads(run("a.toon").out) == [2]
    assert run("-e", "b.toon").out == "[1]: 2\n"
    assert run("c.jsonl").out == "[1]:\n  - [1]: 2\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n "a": 1,\n}', "in.json:2:8: JSON allows no trailing comma"),
        (b'// hi\n{"a": 1}', "in.json:1:1: JSON allows no comments"),
        (b"{'a': 1}", "in.json:1:2: JSON needs straight double quotes"),
        (b'{\n"a": "caf\xe9"}', "in.json:2:10: byte 0xE9 is not valid UTF-8"),
        (b" \n", "in.json: the input is empty"),
        (b"[1e400]", "in.json:1:2: the number '1e400' is too large"),
        (b"[NaN]", "in.json:1:2: 'NaN' is not JSON"),
        (b'{"a":1,"a":2}', "in.json:1:8: the key 'a' appears twice"),
        (b'["\\ud800"]', "in.json:1:2: the text holds the lone surrogate"),
        (b"[" * 100_000, "in.json:1:201: nesting is deeper"),
        (b'{"a":1}\n\n{"a":}\n', "in.json:3:6: invalid JSON"),
        (b"# note\nname: Ada", "pass -d"),
        (TOON.encode(), "pass -d"),
        (gzip.compress(b"{}"), "gzip"),
        (b"```json\n{}\n```", "code fence"),
    ],
    ids=range(15),
)
def test_bad_input_is_explained_and_leaves_the_output_file_alone(run, content, message):
    Path("in.json").write_bytes(content)
    Path("out").write_text("precious")
    status, out, err = run("in.json", "-o", "out")
    assert (status, out, Path("out").read_text()) == (1, "", "precious")
    assert message in err
    assert sorted(os.listdir()) == ["in.json", "out"]


@pytest.mark.parametrize(
    ("args", "input", "message"),
    [
        (["missing.json"], "", "missing.json: No such file"),
        (["."], "", "directory"),
        (["-o", "no/such/place"], "1", "no/such/place: No such file"),
        (["-d"], '{"a": 1}', "looks like JSON"),
        (["-d"], '[\n  {\n    "a": 1}]', "looks like JSON"),
        (["-d", "--indent", "2"], "a:\n    b: 1", "<stdin>:2:5: this line is indented too far"),
        (["--fields", "nmae"], '{"name":1}', "did you mean name"),
        (["--max-tokens", "1"], JSON, "nothing fits"),
        (["--path", "b"], '{"a":[]}', "with the keys a"),
    ],
)
def test_other_failures_exit_with_1(run, args, input, message):
    status, out, err = run(*args, input=input)
    assert (status, out) == (1, "")
    assert message in err


@pytest.mark.parametrize(
    "args",
    [
        "-d -e",
        "--indent 0",
        "--delimiter ;",
        "-f xml",
        "--limit -1",
        "--pack --canonical",
        "-d --pack",
        "-e --unpack",
        "--tokenizer nope",
    ],
)
def test_bad_usage_exits_with_2(run, args):
    status, out, err = run(*args.split(), input="1")
    assert (status, out) == (2, "")
    assert "error" in err


def test_an_output_file_keeps_its_mode_and_its_links_and_may_be_the_input(run):
    Path("real").write_text("[1]")
    Path("real").chmod(0o600)
    Path("link").symlink_to("real")
    assert run("real", "-o", "link") == (0, "", "")
    assert (Path("real").read_text(), Path("real").stat().st_mode & 0o777) == ("[1]: 1\n", 0o600)
    assert Path("link").is_symlink()


def test_streamed_rows_come_out_before_an_error(run):
    status, out, err = run("-d", "-f", "jsonl", input="[3]{a}:\n  1\n  2\n")
    assert (status, out) == (1, '{"a":1}\n{"a":2}\n')
    assert "declares 3 rows but has 2" in err


def test_repair_lists_what_it_changed(run):
    result = run("-d", "--repair", "-f", "jsonl", input="Sure!\n```\n[N]: 1,2\n```")
    assert result[:2] == (0, "1\n2\n")
    assert "line 3: set the count" in result.err


def test_stats_and_lost_data_are_reported_even_when_quiet(run):
    assert "toon-packed" in run("-q", "--stats", input=JSON).err
    rows = json.dumps(list(range(999)))
    status, out, err = run("-q", "-f", "json", "--max-tokens", "50", input=rows)
    assert status == 0
    assert f"first {len(json.loads(out)) - 1} of 999" in err


def test_verbose_and_debug_add_detail(run):
    verbose = run("--verbose", input="1\n" * 50_000).err
    assert "50,000 rows so far" in verbose
    assert "bytes of toon" in verbose
    assert "output.format" not in verbose
    debug = run("--debug", input=JSON).err
    assert "output.format = toon  (default)" in debug
    assert " ms" in debug
    assert "Traceback" in run("--debug", input="{").err


@pytest.mark.parametrize("format", ["json", "jsonl"])
@pytest.mark.parametrize(
    ("text", "line"),
    [("n: 1\nt[1]{a,b?}:\n  1,", 2), ("[1|]{a=x|b}:\r\n  |1", 1), ("a*: [[1]]", 1)],
)
def test_marks_need_the_sign_or_a_flag(run, text, line, format):
    def read(flag, text):
        status, out, err = run(flag, "-f", format, input=text)
        assert (status, err) == (0, "")
        return out

    status, out, err = run("-d", "-f", format, input=text)
    assert (status, out) == (1, "")
    assert all(part in err for part in (f"<stdin>:{line}:", " --unpack", " --no-unpack"))
    signed = f"\ufeff# note\r\n#packed\r\n{text}"
    assert read("-d", signed) == read("--unpack", text) != read("--no-unpack", text)
    assert read("--no-unpack", signed) == read("--no-unpack", text)


def test_no_unpack_is_refused_where_it_would_have_no_effect(run):
    for flag in ("--repair", "-e"):
        status, _, err = run("--no-unpack", flag, input="1")
        assert (status, "--no-unpack" in err) == (2, True)


def test_json_that_is_also_a_string_of_toon_gets_a_warning(run):
    status, out, err = run("-d", "-q", input="[1,2,3]")
    assert (status, out, err.count("one string")) == (0, '"[1,2,3]"\n', 1)


def test_a_name_that_promises_another_format_gets_a_hint(run):
    assert "out.json holds toon" in run("-v", "-o", "out.json", input="1").err


@pytest.mark.parametrize("text", ["a*b: [1", "note: 2 * 3", "a*: x", "t[1]{a,b}:\n  x*,y?}:"])
def test_text_without_marks_is_not_taken_for_packed(run, text):
    assert "looks packed" not in run("-d", input=text).err


def test_the_input_is_quoted_back_unchanged(run):
    err = run("-d", input="a: 1\nturn strict mode off").err
    assert err.count("turn strict mode off") == 2
    assert "--no-strict" not in err


@pytest.mark.parametrize("format", ["toon", "toon-packed", "json", "json-compact", "jsonl", "auto"])
@pytest.mark.parametrize(
    ("flag", "text"),
    [
        ("-e", '{"a":{"b":[1]},"a.b":[2]}'),
        ("-d", "a:\n  b[1]: 1\na.b[1]: 2"),
        ("-d", "a.b[1]: 2\na:\n  b[1]: 1"),
    ],
)
def test_a_path_means_the_same_in_every_format(run, flag, text, format):
    for path, value in [("a.b", "[1]"), ("['a.b']", "[2]")]:
        expected = run("-f", format, input=value)
        assert run(flag, "--path", path, "-f", format, input=text) == expected


FORGED = json.dumps("\x1b[2J\nforged\u2028\x9b")


@pytest.mark.parametrize(
    ("args", "text"),
    [
        (["--path", "x"], f"{{{FORGED}: []}}"),
        (["--fields", "x"], f"[{{{FORGED}: 1}}]"),
        (["--fields", "x", "--debug"], f"[{{{FORGED}: 1}}]"),
        (["--limit", "1", "-v", "-f", "json"], f"{{{FORGED}: [1, 2]}}"),
        (["--repair"], f"```toon\n{FORGED}[N]: 1\n```"),
        (["-d"], f"{FORGED}[3]: 1"),
        (["-d"], 'a: "\\\x1b[2Jforged"'),
        (["no\x1b[2J\nforged.json"], ""),
    ],
)
def test_no_message_carries_a_control_character_from_the_data(run, args, text):
    err = run(*args, input=text).err
    assert "forged" in err
    assert "\nforged" not in err
    assert err.replace("\n", "").isprintable()
