"""The official test cases, and agreement with the reference implementation."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.support import ROOT, exact, require

FIXTURES = ROOT / "node_modules/@toon-format/spec/tests/fixtures"
NAMES = {"indentSize": "indent", "delimiter": "delimiter", "strict": "strict"}

# JavaScript has only doubles, and moves keys that look like indexes to the front.
javascript_values = draw.values_of(
    draw.keys.filter(lambda key: not key.isdigit()),
    st.none() | st.booleans() | st.integers(-(2**53), 2**53) | draw.floats | draw.texts,
)


def cases(kind):
    return [
        pytest.param(case, id=f"{path.stem}-{number}")
        for path in sorted((FIXTURES / kind).glob("*.json"))
        for number, case in enumerate(json.loads(path.read_bytes())["tests"])
    ]


def options(case):
    return {NAMES[name]: value for name, value in case.get("options", {}).items()}


def test_all_the_official_cases_are_here():
    require(FIXTURES.exists(), "needs the official cases: run npm install")
    assert (len(cases("encode")), len(cases("decode"))) == (160, 404)


@pytest.mark.parametrize("case", cases("encode"))
def test_official_encode_case(case):
    assert toon.dumps(case["input"], canonical=True, **options(case)) == case["expected"]


@pytest.mark.parametrize("case", cases("decode"))
def test_official_decode_case(case):
    if case.get("shouldError"):
        with pytest.raises(toon.ToonDecodeError):
            toon.loads(case["input"], **options(case))
    else:
        assert exact(toon.loads(case["input"], **options(case))) == exact(case["expected"])


@given(javascript_values, draw.styles, st.booleans(), st.none() | draw.texts)
def test_the_reference_reads_lean_text_to_the_same_value(reference, value, style, spaced, comment):
    text = toon.dumps(value, spaced=spaced, comment=comment, **style)
    assert exact(reference("decode", text, indent=style["indent"])) == exact(value)


@given(javascript_values, draw.styles)
def test_canonical_text_is_the_reference_text(reference, value, style):
    assert toon.dumps(value, canonical=True, **style) == reference("encode", value, **style)


@given(draw.ragged_values, draw.styles)
def test_the_reference_reads_packed_text_as_we_do_without_unpack(reference, value, style):
    text = toon.dumps(value, pack=True, **style)
    ours = toon.loads(text, indent=style["indent"], parse_int=float, unpack=False)
    assert exact(reference("decode", text, indent=style["indent"])) == exact(ours)
