"""The Python path defines the behaviour, and the accelerator must have no other."""

import json
import random
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.support import pure_python, python
from toon import _native
from toon._estimate import price_text
from toon._numbers import read_float

odd_scalars = draw.scalars | st.sampled_from([float("nan"), "\ud800", b"", 1j, (), (1,), 10**30])
any_values = (
    draw.values | draw.ragged_values | draw.values_of(draw.keys | st.integers(0, 1), odd_scalars)
)
forms = st.sampled_from(
    [{}, {"canonical": True}, {"pack": True}, {"spaced": True, "comment": "c"}, {"sort_keys": True}]
)
documents = st.builds(
    toon.dumps, draw.ragged_values, delimiter=st.sampled_from(",\t|"), pack=st.booleans()
)


def outcome(call):
    try:
        return repr(call())  # It shows types and key order.
    except toon.ToonError as error:
        return type(error), vars(error)


def assert_same(call):
    fast = outcome(call)
    with pure_python():
        assert fast == outcome(call)


@given(any_values, draw.styles, forms)
def test_both_paths_write_the_same(value, style, form):
    assert_same(lambda: toon.dumps(value, **style, **form))
    assert_same(lambda: "".join(toon.iterencode([value] * 2, **style, **form)))
    assert_same(lambda: toon.render(value, "json-compact"))


@given(documents | draw.mutated(documents), st.booleans(), st.sampled_from([2, 2, 1, "auto"]))
def test_both_paths_read_the_same(text, strict, indent):
    for source in (text, text.encode()):
        assert_same(lambda source=source: toon.loads(source, strict=strict, indent=indent))
    assert_same(lambda: toon.loads(text, strict=strict, indent=indent, unpack=True))
    assert_same(lambda: list(toon.iterrows(text, strict=strict, indent=indent)))


@given(draw.values | draw.ragged_values, draw.styles, st.booleans())
def test_no_plain_value_is_declined(value, style, canonical):
    text = _native.encode(value, style["delimiter"], style["indent"], canonical)
    assert text is not None
    assert _native.decode(text, style["indent"], 20, None, None, None) is not NotImplemented


@given(draw.mutated(documents))
def test_no_valid_document_is_declined(text):
    with pure_python():
        is_valid = type(outcome(lambda: toon.loads(text))) is str
    assert (_native.decode(text, 2, 20, None, None, None) is not NotImplemented) == is_valid


@given(st.lists(draw.texts | st.text("aeHTq .|\t\r\n") | st.just(" " * 31)).map("".join))
def test_both_paths_estimate_the_same(text):
    assert _native.price_text(text) is not None
    assert_same(lambda: price_text(text))


def test_both_paths_estimate_every_character_and_a_long_text_the_same():
    rng = random.Random(7)
    characters = [*map(chr, range(128)), *map(chr, range(0x7F, 0xD800, 16)), "\uffff", "🙂"]
    text = "".join(rng.choices(characters[:128] * 200 + characters, k=600_000))
    assert_same(lambda: [price_text(text), price_text("\ud800 a")])


arrays = st.builds(
    toon.dumps,
    (draw.records(draw.keys, draw.scalars, False) | st.lists(draw.values, max_size=3)).map(
        lambda rows: [*rows] * 3
    ),
    delimiter=st.sampled_from(",\t|"),
)


@given(arrays | draw.mutated(arrays), st.booleans(), st.sampled_from(["", "\n", " \r\n"]))
def test_both_paths_stream_the_same_rows_before_the_same_error(text, strict, end):
    def stream(lines, **options):
        rows = []
        return outcome(lambda: rows.extend(toon.iterrows(lines, strict=strict, **options))), rows

    lines = [line + end for line in text.split("\n")]
    assert_same(lambda: stream(lines))
    assert_same(lambda: stream([line.encode() for line in lines], parse_float=str))
    assert_same(lambda: stream([line.encode("latin-1", "replace") for line in lines]))


@given(documents | draw.mutated(documents), st.booleans())
def test_both_paths_call_number_hooks_the_same(text, strict):
    assert_same(lambda: toon.loads(text, strict=strict, parse_float=list))
    assert_same(lambda: toon.loads(text, strict=strict, parse_float=read_float, parse_int=list))


def test_floats_are_written_and_read_as_python_does():
    rng = random.Random(7)
    numbers = [n for n in struct.unpack("40000d", rng.randbytes(320_000)) if n - n == 0]
    numbers += [rng.random() * 10 ** rng.randint(-8, 22) for _ in range(40_000)]
    numbers += [round(rng.uniform(-1e5, 1e5), rng.randint(0, 9)) for _ in range(40_000)]
    numbers += [2.0**power for power in range(-1074, 1024)] + [10.0**p for p in range(-323, 309)]
    for canonical in (False, True):
        assert_same(lambda canonical=canonical: toon.dumps(numbers, canonical=canonical))
    assert toon.render(numbers, "json-compact") == json.dumps(numbers, separators=(",", ":"))
    assert toon.loads(toon.dumps(numbers)) == numbers
    tokens = [
        f"{rng.randrange(10 ** rng.randint(1, 12))}.{rng.randrange(10 ** rng.randint(1, 12))}"
        f"e{rng.choice([0, rng.randint(-30, 30), rng.randint(-340, 280)])}"
        for _ in range(60_000)
    ]
    assert toon.loads(f"[{len(tokens)}]: {','.join(tokens)}") == list(map(float, tokens))


@pytest.mark.parametrize(("setting", "expected"), [("1", b"False"), ("0", b"True")])
def test_toon_pure_turns_the_accelerator_off(setting, expected):
    result = python("-c", "import toon; print(toon.ACCELERATED)", env={"TOON_PURE": setting})
    assert result.stdout.strip() == expected
