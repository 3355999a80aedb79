"""Streams of JSON values, lenient JSON, and what is not JSON at all."""

import json
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from toon.cli._json_stream import JsonStream

COMPACT = ("-f", "json-compact")


def read(text, size, strict=True):
    pieces = [text[at : at + size] for at in range(0, len(text), size)]
    return [*JsonStream(strict, print).values(pieces)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('{\n  "a": 1\n}\n{\n  "a": 2\n}\n', [{"a": 1}, {"a": 2}]),
        ('{"a":"}{"}{"a":2}', [{"a": "}{"}, {"a": 2}]),
        ("[1,2][3]", [[1, 2], [3]]),
        ('\x1e{"a":1}\n\x1e2\n', [{"a": 1}, 2]),
        ('\x1e{"a":1}\n', [{"a": 1}]),
        ('"a"\n1.5\nnull\n{}\n[\n 1\n]', ["a", 1.5, None, {}, [1]]),
        ("\ufeff[1]\r\n\ufeff[2]\r\n", [[1], [2]]),
    ],
)
def test_several_values_are_an_array(run, text, value):
    status, out, err = run(*COMPACT, input=text)
    assert (status, json.loads(out), err) == (0, value, "")


@pytest.mark.parametrize("text", ["", "\n", "\ufeff\r\n"])
def test_an_empty_json_lines_file_is_an_empty_array(run, text):
    Path("a.jsonl").write_bytes(text.encode())
    assert run("a.jsonl") == (0, "[]\n", "")


def test_a_path_leads_into_a_stream(run):
    assert run("--path", "[*].n", input='{"n":1}{"n":2}').out == "[2]: 1,2\n"


@given(
    st.lists(draw.values, max_size=4),
    st.sampled_from([None, 1]),
    st.sampled_from(["\n", " ", "\n\x1e"]),
    st.integers(1, 40),
    st.booleans(),
)
def test_where_the_pieces_end_changes_nothing(values, indent, gap, size, strict):
    texts = [json.dumps(value, indent=indent) for value in values]
    assert read(gap.join(texts), size, strict) == [*map(json.loads, texts)]


@pytest.mark.parametrize("size", [1, 7, 1 << 16])
@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ('{"a":1}\n{"a":2}\n{"a":}\n', 3, 6, "expected value"),
        ("[1][2][3,x]", 1, 10, "expected value"),
        ('{"a":1}\n{"a":2,"a":3}', 2, 8, "twice"),
        ('{"a":1}\n{"a":', 2, 6, "cut off"),
        ('{"a":1},\n{"a":2}', 1, 8, "after the end"),
        ("[1]\n[2]\nINFO done\n", 3, 1, "expected value but found 'INFO done'"),
        ("007", 1, 2, "after the end"),
        ("2024-01-02", 1, 5, "after the end"),
        ("truefalse", 1, 5, "after the end"),
    ],
)
def test_a_fault_in_a_stream_is_placed(text, line, column, cause, size):
    with pytest.raises(toon.ToonDecodeError, match=cause) as caught:
        read(text, size)
    assert (caught.value.line, caught.value.column) == (line, column)


def test_a_record_that_is_cut_short_is_blamed_before_the_rest_is_held(run):
    status, _, err = run("--max-size", "200K", input='{"a":1}\n{"a":2\n' + '{"a":3}\n' * 99_999)
    assert status == 1
    assert "<stdin>:2:7: the JSON ends too soon" in err


def test_a_long_value_comes_out_as_soon_as_it_ends():
    text = json.dumps([{"s": '"]}\\'}] * 5000)
    pieces = iter([*(text[at : at + 999] for at in range(0, len(text), 999)), "unread"])
    assert len(next(JsonStream(True, print).values(pieces))) == 5000
    assert [*pieces] == ["unread"]


@pytest.mark.parametrize("count", [1, 3])
def test_long_values_are_not_parsed_again_for_each_piece(monkeypatch, count):
    text, parsed, parse = json.dumps([{"s": '"]'}] * 20_000) * count, [], JsonStream.whole_values

    def counting(self, text, is_last):
        parsed.append(len(text))
        return parse(self, text, is_last)

    monkeypatch.setattr(JsonStream, "whole_values", counting)
    assert len(read(text, 100)) == count
    assert len(text) <= sum(parsed) < 3 * len(text)


@pytest.mark.parametrize("strict", [True, False])
def test_a_stream_with_no_line_break_is_read_in_flat_memory(strict):
    pieces = (f'"}}{{"a":"{"x" * 2000}' if n else '{"a":"' for n in range(2000))
    tracemalloc.start()
    try:
        values = JsonStream(strict, print).values(pieces)
        assert sum(len(next(values)["a"]) for _ in range(1990)) > 3_000_000
        assert tracemalloc.get_traced_memory()[1] < 200_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (
            '// it\'s "odd [\n{"u": "http://x/*y*/#", /* a\n**b **/ "n": 1} # end',
            {"u": "http://x/*y*/#", "n": 1},
        ),
        ('{"a": [1, 2, /* c */ ], "b": ",]\\\\",\n}', {"a": [1, 2], "b": ",]\\"}),
        ("[NaN, Infinity, -Infinity]", [None] * 3),
        ('{"a":1,}\n{"a":NaN}', [{"a": 1}, {"a": None}]),
        ('{"a":1,"a":2}', {"a": 2}),
        (r'["\ud83d", "\ude42\ud83d\ude42", "\\ud83d"]', ["\ufffd", "\ufffd🙂", r"\ud83d"]),
    ],
)
def test_what_strict_mode_refuses_names_the_flag_that_accepts_it(run, text, value):
    for flags in ([], ["--no-strict", "--strict"]):
        status, _, err = run(*flags, input=text)
        assert status == 1
        assert "--no-strict" in err
    status, out, _ = run("--no-strict", *COMPACT, input=text)
    assert (status, json.loads(out)) == (0, value)
    assert read(text, 1, False) == read(text, 2, False) == read(text, 999, False)


def test_half_a_surrogate_pair_gets_one_warning(run):
    text = '{"a":"\\ud83d\\ude42"}\n{"a":"\\ud83d"}\n{"\\ude42":1}\n'
    (warning,) = run("--no-strict", "-q", input=text).err.splitlines()
    assert "U+FFFD, on line 2" in warning


@pytest.mark.parametrize("text", ["[1,,]", "[,]", '{"a":,}', "[1] /* [2]", "{'a': 1}", "[1e999]"])
def test_leniency_guesses_nothing(run, text):
    status, out, err = run("--no-strict", input=text)
    assert (status, out) == (1, "")
    assert "--no-strict" not in err


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.csv", "id,name\n1,Ada\n", "CSV"),
        ("a.CSV", '"id","name"\n1,Ada\n', "CSV"),
        ("a.csv", "1\n2\n3,4\n", "CSV"),
        ("a.yml", "name: Ada\n", "YAML"),
        ("a.yaml", "---\n- 1\n", "YAML"),
        ("a.toml", "[tool]\nx = 1\n", "TOML"),
    ],
)
def test_a_format_that_we_do_not_read_is_named(run, name, text, kind):
    Path(name).write_text(text)
    status, _, err = run(name)
    assert (status, err.count("\n")) == (1, 1)
    assert f"{name}: this is not JSON, and toon does not read {kind}" in err
    Path(name).write_text('{"a": 1}')
    assert run(name).out == "a: 1\n"


@pytest.mark.parametrize("text", ["[2]: 1,2", "[1]{a}:\n  1", "[1:]{a}:\n  k: 1", "*: [[1]]", "a:"])
def test_toon_is_not_taken_for_a_stream(run, text):
    status, out, err = run("-f", "jsonl", input=text)
    assert (status, out) == (1, "")
    assert "pass -d" in err
