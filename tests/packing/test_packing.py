import json

import pytest
from hypothesis import given, reject

import toon
from tests import strategies as draw
from tests.support import exact


@given(draw.ragged_values, draw.styles)
def test_packed_text_reads_back(value, style):
    text = toon.dumps(value, pack=True, **style)
    assert exact(toon.loads(text, unpack=True, indent=style["indent"])) == exact(value)
    assert "".join(toon.iterencode(value, pack=True, **style)) == text


@given(draw.mutated(draw.ragged_values.map(lambda value: toon.dumps(value, pack=True))))
def test_mutated_packed_text_gives_a_value_or_a_decode_error(text):
    try:
        value = toon.loads(text, unpack=True)
    except toon.ToonDecodeError:
        reject()  # The property fails if every text is rejected.
    assert exact(toon.loads(toon.dumps(value))) == exact(value)


def test_a_table_stays_as_it_is():
    value = {"rows": [{"id": n, "same": "x", "at": {"x": n}} for n in range(9)]}
    assert toon.dumps(value, pack=True) == toon.dumps(value)


def test_missing_null_and_empty_stay_apart():
    value = [{"identifier": n, **extra} for n, extra in enumerate([{}, {"a": None}, {"a": ""}] * 2)]
    text = toon.dumps(value, pack=True)
    assert text.split("\n")[1:5] == ["[6]{identifier,a?}:", "  0,", "  1,null", '  2,""']
    assert toon.loads(text, unpack=True) == value


def test_a_named_delimiter_is_kept():
    value = [{"identifier": n, "label": "x", "tags": ["a", n]} for n in range(5)]
    assert toon.dumps(value, pack=True).startswith("#packed\n[5|]")
    assert toon.dumps(value, pack=True, delimiter="tab").startswith("#packed\n[5\t]")


def test_without_unpack_the_marks_are_ordinary_characters():
    assert toon.loads("[1|]{a?|b*}:\n  |[1]") == [{"a?": "", "b*": "[1]"}]


def test_keys_that_all_differ_make_no_sparse_table():
    value = [{f"k{n}": n} for n in range(10_000)]
    assert len(toon.dumps(value, pack=True)) < 2 * len(json.dumps(value))


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("[1,", "ends too soon"),
        ("[" * 199 + "]" * 199, "deeper"),
        ("[" * 9999 + "]" * 9999, "deeper"),
        ("[NaN]", "NaN"),
    ],
    ids=range(4),
)
def test_a_broken_json_cell_is_an_error_with_its_line(cell, cause):
    with pytest.raises(toon.ToonDecodeError, match=f"line 3.*{cause}"):
        toon.loads(f"[2|]{{a*}}:\n  []\n  {cell}", unpack=True)
