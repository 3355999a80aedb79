from hypothesis import given

import toon
from tests import strategies as draw
from tests.support import exact
from toon._options import write_options
from toon._packing import pack_for_small_reader


def small(value, is_part=False, **style):
    return pack_for_small_reader(value, write_options(**style)._replace(is_part=is_part))


@given(draw.repetitive() | draw.ragged_values, draw.styles)
def test_the_text_reads_back(value, style):
    text = small(value, legend=False, **style)
    assert exact(toon.loads(text, unpack=True, indent=style["indent"])) == exact(value)


@given(draw.repetitive(), draw.styles)
def test_the_reference_reads_the_text_as_we_do_without_unpack(reference, value, style):
    text = small(value, legend=False, **style)
    ours = toon.loads(text, indent=style["indent"], parse_int=float)
    assert exact(reference("decode", text, indent=style["indent"])) == exact(ours)
