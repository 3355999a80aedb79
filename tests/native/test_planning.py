"""The planner's loops give the same in C, and so does the text that follows from them."""

from decimal import Decimal
from functools import partial

from hypothesis import given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.native.test_equality import assert_same
from toon import _native
from toon._packing.census import OWN_KEYS, Census
from toon._packing.plan import EMPTY, count_loose
from toon._packing.tally import count_keys, tally

odd_scalars = draw.dense_scalars | st.sampled_from([Decimal("0.1" + "2" * 30), 2**63, -(2**63), ()])
values = draw.repetitive() | draw.values_of(draw.dense_keys, odd_scalars, ragged=True)


@given(values, st.integers(0, 4))
def test_the_census_and_the_count_are_the_same(value, levels):
    def census():
        return vars(Census([value]))

    assert _native.survey([value], OWN_KEYS) is not None
    assert_same(census)
    assert_same(lambda: count_loose([value], levels))


cells = st.sampled_from([*draw.LOOKALIKES, -0.0, "a", (), [1]]) | st.builds(list) | st.builds(dict)


@given(st.lists(st.dictionaries(st.sampled_from("abcd"), cells), min_size=1))
def test_keys_and_columns_are_the_same(records):
    def column(key):
        values, kinds, *rest = tally(records, key)
        return values, sorted(map(str, kinds)), rest

    assert _native.count_keys(records) is not None
    assert_same(lambda: count_keys(records))
    for key in count_keys(records):
        assert _native.tally(records, key, EMPTY) is not None
        assert_same(partial(column, key))


@given(values, draw.styles)
def test_both_paths_write_the_same_dense_text(value, style):
    assert_same(lambda: toon.dumps(value, pack="dense", **style))
