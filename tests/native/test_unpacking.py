"""The native unpacker gives Python's value or declines, and it takes all that the writer writes."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.native.test_equality import assert_same
from tests.packing.test_dense import forced
from tests.support import payloads, pure_python
from toon import _native

delimiters = st.sampled_from([None, ",", "\t", "|"])
values = draw.repetitive() | draw.ragged_values
documents = st.builds(forced, values, delimiter=delimiters) | st.builds(
    toon.dumps, values, delimiter=delimiters, pack=st.just(True)
)


def is_taken(text, max_expansion=20):
    return _native.decode(text, 2, max_expansion, None, None, True) is not NotImplemented


@st.composite
def remarked(draw_, texts):
    """Put a mark where there is one already, since a change elsewhere rarely matters."""
    text = draw_(texts)
    places = [at for at, c in enumerate(text) if c in '*?=$<>+[](){}"\\'] or [0]
    at = draw_(st.sampled_from(places))
    mark = draw_(st.sampled_from(["", "?", "=1", "=[]", ":", '"?"', "null", *draw.MARKS]))
    return text[:at] + mark + text[at + draw_(st.integers(0, 1)) :]


@given(documents)
def test_nothing_that_we_write_is_declined(text):
    assert is_taken(text)
    assert_same(lambda: toon.loads(text, unpack=True))
    assert_same(lambda: toon.loads(text, unpack=True, parse_float=Decimal))
    assert_same(lambda: toon.loads(text, unpack=True, parse_float=list, parse_int=Decimal))


@given(draw.mutated(documents) | remarked(documents), st.booleans())
def test_both_paths_unpack_the_same(text, strict):
    assert_same(lambda: toon.loads(text, unpack=True, strict=strict))


@pytest.mark.parametrize("pack", [True, "dense"])
def test_no_real_payload_is_declined(pack):
    for name, value in payloads().items():
        text = toon.dumps(value, pack=pack)
        assert is_taken(text), name
        assert_same(lambda text=text: toon.loads(text, unpack=True))


@pytest.mark.parametrize(
    "json",
    [
        *[r'"\ud83d\ude42"', r'"\ud83d"', r'"\ud83d\u0041"', r'"\ude42"', r'"\/\b\f\u00e9\u732b"'],
        *[r'"\x"', r'"\u12"', '"a\tb"', '"eight by\\"', r'"\u00241/é"', '{"a":1,"\\u0061":2}'],
        *["-0", "-0.0", "1e999", "01", "1.", "-", "1e2", "9" * 30, "NaN", "nul", "1,", " 1 ,\t2"],
        *['{"a"}', '{"a":1,}', "{ }", '"$01"', '"$2"', '"$"'],
    ],
)
def test_both_paths_read_the_same_json(json):
    text = f"*: dense $\n$1: name\na*: [{json}]"
    assert_same(lambda: toon.loads(text, unpack=True))


@pytest.mark.parametrize("levels", [30, 31, 32, 63, 64, 65, 66, 67, 100])
def test_both_paths_nest_the_same(levels):
    """Lines, marks and JSON each nest `levels` deep, and so may pass the limit together."""
    margin, half = "  " * levels, levels // 2
    lines = ["*: dense $", "$1*: " + "[" * levels + "]" * levels]
    lines += [f"{'  ' * depth}k:" for depth in range(levels)]
    for header, row in [
        ("g{" * levels + "a*" + "}" * levels, "$1"),
        ('"' + "a[" * half + "b" + "]" * half + '*"', "[[" * half + "1" + "]]" * half),
    ]:
        text = "\n".join([*lines, f"{margin}t[1|]{{{header}}}:", f"{margin}  {row}"])
        assert_same(lambda text=text: toon.loads(text, unpack=True))


def test_both_paths_count_the_same_expansion():
    # A row counts 993 for the name, 1 group, 2 missing cells, and 4 for the filled pattern.
    lines = ["*: dense $", "$1: " + "x" * 64 * 992, "$2: x", f't**: {{"s":"<g.n>{"y" * 128}"}}']
    lines += ['t[1000|]{a|g{n}|"c(d?,e?)*"}:', *["  $1|1|[]"] * 1000]
    million, one_more = "\n".join(lines), "\n".join([*lines, "z: $2"])
    assert (is_taken(million, 0), is_taken(one_more, 0)) == (True, False)
    with pure_python():
        assert len(toon.loads(million, unpack=True, max_expansion=0)["t"]) == 1000
        with pytest.raises(toon.ToonDecodeError, match="expands"):
            toon.loads(one_more, unpack=True, max_expansion=0)
