"""The command line keeps every digit."""

import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from toon._numbers import read_exact

LONG = ["12345678901234567.891", "-0.10000000000000001", "9007199254740993.0", "1e-400", "3e-324"]


@pytest.mark.parametrize("number", LONG)
@pytest.mark.parametrize("style", [[], ["--pack"], ["--canonical"], ["--limit", "9"]])
def test_to_toon(run, number, style):
    for text in (f'[{{"n":{number}}},{{"n":[{number}]}}]', f'{{"n":{number}}}\n{{"n":[{number}]}}'):
        back = toon.loads(run(*style, input=text).out, unpack=True, parse_float=Decimal)
        assert back == [{"n": Decimal(number)}, {"n": [Decimal(number)]}]


@pytest.mark.parametrize("number", LONG)
@pytest.mark.parametrize(
    ("args", "text"),
    [
        ("-d", "n: @"),
        ("-d", "[1]{n}:\n  @"),
        ("-d --path a", "a[1]{n}:\n  @"),
        ("--unpack", '*: {"n":@}'),
        ("--unpack", "[1]{n*}:\n  @"),
        ("--unpack", "[1]{n=@,m?}:\n  ,"),
        ("--path a", '{"a":[{"n":@}]}'),
    ],
)
def test_to_json(run, number, args, text):
    expected = {"n": Decimal(number)}
    for format in ("json", "json-compact", "jsonl"):
        out = run(*args.split(), "-f", format, input=text.replace("@", number)).out
        assert json.loads(out, parse_float=Decimal) in (expected, [expected])


def test_numbers_that_a_float_holds_are_written_as_floats(run):
    text = "1.50,1e3,-0.0,0e-99999999999999999999,0.30000000000000004,1e22,2.0000000000000000000"
    expected = "[1.5,1000.0,0.0,0.0,0.30000000000000004,1e+22,2.0]\n"
    assert run("-f", "json-compact", input=f"[{text}]").out == expected
    assert run("-d", "-f", "json-compact", input=f"[7]: {text}").out == expected


@pytest.mark.parametrize("number", ["1e-99999999999999999999", "1e99999999999999999999", "1e400"])
def test_a_number_beyond_all_reach_is_an_error(run, number):
    for args in ([], ["-d"]):
        status, _, err = run(*args, input=number)
        assert status == 1
        assert f"1:1: the number '{number}' is too" in err


@pytest.mark.parametrize("reply", ["n: {}", '{{"n": {}}}', "Sure: {{n: {},}}", "*: dense $\nn: {}"])
def test_repair_keeps_every_digit_and_warns_of_nothing(run, reply):
    number = "12345678901234567.891"
    result = run("--repair", "-q", "-f", "json-compact", input=reply.format(number))
    assert (result.out, result.err) == (f'{{"n":{number}}}\n', "")


@given(
    st.from_regex(
        r"-?(0|[1-9][0-9]{0,18})(\.[0-9]{1,19}|(\.[0-9]{1,19})?[eE]-?[123]?[0-9]{1,2})",
        fullmatch=True,
    )
)
def test_no_spelling_loses_a_digit(token):
    if abs(float(token)) < float("inf"):
        assert Decimal(str(read_exact(token))) == Decimal(token)
        assert Decimal(str(toon.loads(f"[2]: {token},x", parse_float=read_exact)[0])) == Decimal(
            token
        )
