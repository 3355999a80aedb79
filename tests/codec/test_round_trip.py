import io
import json

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.support import corpus, exact, shared


@given(draw.values, draw.styles, st.booleans(), st.none() | draw.texts)
def test_lean_text_reads_back(value, style, spaced, comment):
    text = toon.dumps(value, spaced=spaced, comment=comment, **style)
    assert exact(toon.loads(text, indent=style["indent"])) == exact(json.loads(json.dumps(value)))


@given(draw.values, draw.styles)
def test_canonical_text_reads_back_as_floats(value, style):
    """From 1e16 up, canonical text spells a float as a nearby integer."""
    text = toon.dumps(value, canonical=True, **style)
    as_floats = json.loads(json.dumps(value), parse_int=float)
    assert exact(toon.loads(text, indent=style["indent"], parse_int=float)) == exact(as_floats)


@given(draw.values, draw.styles, st.booleans(), st.booleans())
def test_every_way_of_writing_gives_the_same_text(value, style, canonical, spaced):
    options = {"canonical": canonical, "spaced": spaced, **style}
    text, binary = io.StringIO(), io.BytesIO()
    toon.dump(value, text, **options)
    toon.dump(value, binary, **options)
    expected = toon.dumps(value, **options)
    assert "".join(toon.iterencode(value, **options)) == text.getvalue() == expected
    assert binary.getvalue() == expected.encode()


@given(draw.values)
def test_a_bom_and_crlf_change_nothing(value):
    text = "\ufeff" + toon.dumps(value).replace("\n", "\r\n") + "\r\n"
    assert exact(toon.load(io.BytesIO(text.encode()))) == exact(value)


@given(
    draw.mutated(draw.ragged_values.map(toon.dumps)), st.booleans(), st.sampled_from([2, "auto"])
)
def test_a_mutated_document_gives_a_value_or_a_decode_error(text, strict, indent):
    try:
        value = toon.loads(text, strict=strict, indent=indent)
    except toon.ToonDecodeError:
        reject()  # The property fails if every text is rejected.
    assert exact(toon.loads(toon.dumps(value))) == exact(value)


@pytest.mark.parametrize("pack", [False, True])
@pytest.mark.slow
def test_the_corpus_reads_back(pack):
    for name, value in corpus().items():
        assert toon.loads(toon.dumps(value, pack=pack), unpack=pack) == value, name


def test_the_founding_example_is_written_byte_for_byte():
    text = shared("cases/context.toon").read_text()
    value = json.loads(shared("cases/context.json").read_bytes())
    comment = text.partition("\n")[0].removeprefix("# ")
    assert toon.dumps(value, comment=comment, spaced=True) + "\n" == text
    assert toon.loads(text) == value


@pytest.mark.parametrize("name", ["context_agent", "py_log"])
def test_another_producer_s_text_is_read(name):
    text = shared(f"cases/writ/{name}.toon").read_bytes()
    assert toon.loads(text) == json.loads(shared(f"cases/writ/{name}.json").read_bytes())
