import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from toon._paths import EVERY, array_at, format_path, resolve

keys = draw.keys | st.text(".[]'\"\\*0a", max_size=4)


def around(steps, value, others):
    """Put a value at `steps`, with decoys beside each step."""
    for step in reversed(steps):
        if isinstance(step, int):
            value = [[0]] * step + [value]
        else:
            value = {key: [0] for key in others} | {step: value}
    return value


@given(st.lists(keys | st.integers(0, 2), max_size=4), st.lists(keys, max_size=3), st.booleans())
def test_a_printed_path_leads_back(steps, others, strict):
    value = around(steps, [1, 2], [*others, format_path(steps)])
    for path in (format_path(steps), steps):
        assert resolve(value, path) == (tuple(steps), [1, 2])
        assert list(toon.iterrows(toon.dumps(value), path, strict=strict)) == [1, 2]


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.parametrize(
    ("value", "path"),
    [
        ({"a": {"b": [1]}}, "a.b"),
        ({"a": {"b": [1]}}, ".a.b"),
        ({"a": {"b": [1]}}, ("a", "b")),
        ({"a.b": [1]}, "a.b"),
        ({"a.b": [1]}, ["a.b"]),
        ({"a.b": {"c.d": [1]}}, "a.b.c.d"),
        ({"a": {"x": 0}, "a.b": [1]}, "a.b"),
        ({"a.b": [0], "a": {"b": [1]}}, "a.b"),
        ({"a": {"0": [1]}}, "a.0"),
        ({"a": [[0], [1]]}, "a.1"),
        ({"a[0]": [1]}, "a[0]"),
        ({"a[]": {"[": [1]}}, "a[].["),
        ({"a": {"": [1]}}, "a."),
        ({"a": {"": {"b": [1]}}}, "a..b"),
        ({"": {"a": [1]}}, ".a"),
        ({"": [1]}, [""]),
        ({"*": [1], "b": [0]}, "*"),
        ({"a b": {"'c'": [1]}}, "a b.'c'"),
        ({"a": [{"n": 1}]}, "a[*].n"),
        ({"a": {"x": {"n": 1}}}, ["a", EVERY, "n"]),
        ({"a": [[0], [1]]}, "a[-1]"),
        ({"a": [[1], [0]]}, ["a", -2]),
        ({"$id": 0, "a": [1]}, "$.a"),
        ({"$": {"a": [1]}, "a": [0]}, "$.a"),
        ({"a_n": 1, "b": 0}, "*_n"),
        ([1], "$"),
        ([1], ""),
        ([1], "."),
    ],
)
def test_a_path_may_spell_its_keys_as_they_are(value, path, strict):
    assert array_at(value, path).value == [1]
    assert list(toon.iterrows(toon.dumps(value), path, strict=strict)) == [1]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("b", r"the root is an object with the keys a, '\\x1b'"),
        ("a[2]", "a is an array of 2; go on with an index"),
        ("a[-3]", "a is an array of 2"),
        ("a[0].x", r"a\[0\] is a single value"),
        ("a[0]", "no array at"),
        ("a['open", "nothing at"),
    ],
)
def test_a_wrong_path_says_what_is_there(path, cause):
    value = {"a": [1, 2], "\x1b": 0}
    with pytest.raises(toon.ToonError, match=cause):
        array_at(value, path)
    with pytest.raises(toon.ToonError, match=cause):
        list(toon.iterrows(toon.dumps(value), path))
