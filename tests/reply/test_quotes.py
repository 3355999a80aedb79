"""Slips inside quoted strings. The replies are model-written."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests.reply.streams import check_stream
from tests.reply.test_parse_reply import fence


def read(text):
    """Return the value, and the repairs other than reading JSON."""
    reply = check_stream(text, range(len(text)))[1]
    return reply.value, [m for _, m in reply.repairs if m != "read the answer as JSON"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (r'a: "\ud83d\ude00"', {"a": "😀"}),
        (r'"a\/b": "c\/d"', {"a/b": "c/d"}),
        (r'a[2]: "\b1","\f"', {"a": ["\b1", "\f"]}),
        ('[1]{n,"a\\/b"}:\n  1,"\\uD83D\\uDE00"', [{"n": 1, "a/b": "😀"}]),
    ],
)
def test_the_escapes_of_json_are_read_in_toon(text, value):
    found, repairs = read(fence(text))
    assert (found, {*repairs}) == (value, {"read JSON's escapes in a quoted string"})


@given(st.text('a/😀é\\"\n,: '))
def test_a_string_quoted_as_json_is_read_in_toon(string):
    quoted = json.dumps(string).replace("/", "\\/")
    assert read(fence(f"a: {quoted}"))[0] == {"a": string}


@pytest.mark.parametrize("text", [r'a: "\ud83d"', r'a: "\frac{a}{b}"', r'{"a": "\alpha"}'])
def test_an_escape_without_one_reading_is_refused(text):
    with pytest.raises(toon.ToonDecodeError, match="escape"):
        toon.parse_reply(fence(text))


@pytest.mark.parametrize(
    ("text", "value", "word"),
    [
        (r'{"a": "\frac{a}{b} \times \beta"}', "\frac{a}{b} \times \beta", r"\frac"),
        (r'{"a": "x \neq y"}', "x \neq y", r"\neq"),
        (r'{"a": "C:\temp"}', "C:\temp", r"\temp"),
        (r'a: "2 \times 3"', "2 \times 3", r"\times"),
        (r'a: "\right)"', "\right)", r"\right"),
    ],
)
def test_a_valid_escape_that_may_be_latex_is_kept_and_reported(text, value, word):
    for reply in (text, fence(text, "")):
        found, [repair] = read(reply)
        assert found == {"a": value}
        assert word in repair


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (r'{"a": "one\nthen\ttwo"}', "one\nthen\ttwo"),
        (r'{"a": "\\times"}', r"\times"),
        (r"a: 2 \times 3", r"2 \times 3"),
        (r'a: say "a\/b"', r'say "a\/b"'),
        ('{"a": "he said “hi”, “bye”"}', "he said “hi”, “bye”"),
        ('{"a": "5”, 6”"}', "5”, 6”"),
    ],
)
def test_a_sound_string_needs_no_repair(text, value):
    assert read(text) == ({"a": value}, [])


@pytest.mark.parametrize(
    "text",
    [
        '{"city": "Oslo”, "n": 1}',
        '{"n": 1, "city": "Oslo”}',
        '{"n": 1, "city”: "Oslo"}',
        '{\n"n": 1,\n"city": "Oslo”\n}',
        "{'n': 1, 'city': 'Oslo’}",
        'n: 1\ncity: "Oslo”',
    ],
)
def test_a_curly_quote_may_close_a_string(text):
    value, repairs = read(text)
    assert value == {"city": "Oslo", "n": 1}
    assert any("curly" in each for each in repairs)


def test_a_cut_after_a_quotation_is_still_a_cut():
    with pytest.raises(toon.ToonDecodeError, match="cut off"):
        toon.parse_reply('{"a": "he said “hi”}')
