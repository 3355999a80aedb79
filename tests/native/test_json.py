"""JSON and exact numbers: the accelerator reads and writes what Python does."""

import json
import random
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.native.test_equality import assert_same
from tests.support import nested
from toon import _native
from toon._json import JsonReader, write_json
from toon._numbers import _read_exact, read_exact
from toon.cli._json_stream import JsonStream

documents = st.builds(
    json.dumps, draw.values, indent=st.sampled_from([None, 1]), ensure_ascii=st.booleans()
)


def spellings(count):
    rng = random.Random(7)
    for _ in range(count):
        value = rng.uniform(-1, 1) * 10 ** rng.choice([0, 2, rng.randint(-9, 18)])
        value = rng.choice(
            [value, value, round(value, rng.randint(0, 9)), 2.0 ** rng.randint(-30, 60)]
        )
        yield repr(value)
        yield f"{value:.{rng.randint(1, 22)}f}"
        yield f"{value:.{rng.randint(13, 19)}e}"
        yield f"{rng.randrange(10 ** rng.randint(1, 17))}E{rng.randint(-345, 290)}"


def test_numbers_are_read_exactly_as_python_does():
    tokens = [*spellings(4000), "-0.0", "0e-999", "0.99999999999999999", "1.0000000000000001"]
    expected = [*map(repr, map(_read_exact, tokens))]
    assert [*map(repr, map(read_exact, tokens))] == expected
    values, _ = _native.decode_json(f"[{','.join(tokens)}]", 1, 1, read_exact)
    assert [*map(repr, values[0])] == expected


def test_numbers_cost_no_call_of_python():
    read = _native.exact_reader(pytest.fail)
    text = "1.50,1e-30,0.30000000000000004,1e-400,-65.613616999999977"
    expected = [1.5, 1e-30, 0.1 + 0.2, Decimal("1e-400"), Decimal("-65.613616999999977")]
    assert toon.loads(f"[5]: {text}", parse_float=read) == expected


@given(documents | draw.mutated(documents), st.booleans(), st.sampled_from([0, 1, 2, 200]))
def test_both_paths_read_the_same_json(text, strict, levels):
    assert_same(lambda: JsonReader(read_exact, strict=strict).read(text, levels))
    pieces = [f"{text}\n", f'["é"]{text} {text}', " 1", "2"]
    assert_same(lambda: [*JsonStream(strict, print).values(pieces)])


@given(documents)
def test_no_valid_json_is_declined(text):
    assert _native.decode_json(f"{text}\n{text} x", 9, 200, None) == (
        [json.loads(text)] * 2,
        2 * len(text) + 2,
    )


@pytest.mark.parametrize("levels", [64, 65, 200, 201])
def test_deep_json_is_read_the_same(levels):
    text = json.dumps(nested(levels, lambda inner: [inner]))
    assert_same(lambda: JsonReader().read(text))


@given(draw.values, st.sampled_from([None, 1, 4]), st.booleans())
def test_both_paths_write_the_same_json(value, indent, one_line):
    value = [value, Decimal("-65.613616999999977"), {"whole": [-0.0, -7.0, 2.0**53], "none": {}}]
    assert _native.encode_json(value, one_line, indent or 0, _native.plain_form)
    assert_same(lambda: write_json(value, indent, one_line=one_line))
