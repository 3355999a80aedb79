"""Options, hooks and errors. The look of the text is pinned by the examples in spec/."""

import copy
import io
import json
import pickle
from decimal import Decimal

import pytest

import toon
from tests.support import python


@pytest.mark.parametrize(
    ("value", "options", "text"),
    [
        ({"b": 1, "a": {"d": 1, "c": 2}}, {"sort_keys": True}, "a:\n  c: 2\n  d: 1\nb: 1"),
        ({"a": (1, 2)}, {"delimiter": "pipe"}, "a[2|]: 1|2"),
        ({"a": {"b": 1}}, {"indent": 4}, "a:\n    b: 1"),
        ({1: 0, 1.5: 0, None: 0, False: 0}, {}, "1: 0\n1.5: 0\nnull: 0\nfalse: 0"),
        ([float("nan"), float("-inf"), -0.0], {}, "[3]: null,null,0"),
        ({"a": 1}, {"comment": "x\ny: 2\rz"}, "# x\n# y: 2\n# z\na: 1"),
        ({"a": 1, "b": 2, "c": {"d": 3}}, {"spaced": True}, "a: 1\nb: 2\n\nc:\n  d: 3"),
        ({"z": 2j}, {"default": lambda z: [z.real, z.imag]}, "z[2]: 0,2"),
    ],
)
def test_written_text(value, options, text):
    assert toon.dumps(value, **options) == toon.encode(value, **options) == text


@pytest.mark.parametrize(
    ("value", "path", "cause"),
    [
        ({"users": [{}, {"at": object()}]}, "users[1].at", "type object; pass default="),
        ({"a.b": [b"x"]}, "['a.b'][0]", "bytes"),
        ({"m": {1: 0, "1": 0}}, "m", "both written '1'"),
        ({(1, 2): 0}, "", "tuple cannot be a key"),
        (["ok", "\ud800"], "[1]", "surrogate"),
        ({"n": [10**5000]}, "n[0]", "digits"),
    ],
    ids=range(6),
)
def test_an_encode_error_names_the_path_and_the_cause(value, path, cause):
    with pytest.raises(toon.ToonEncodeError, match=cause) as caught:
        toon.dumps(value)
    assert caught.value.path == path


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("a: 1\nusers[3]{id}:\n  1", 2, 1, "users declares 3 rows but has 1; the text may be cut"),
        ("t[1]{a,b}:\n  1,2,3", 2, 3, "3 cells but t declares 2 fields"),
        ("a:\n    b: 1", 2, 5, 'indent="auto"'),
        ("a:\n\tb: 1", 2, 1, "tab"),
        ('a: "x\\qy"', 1, 6, "not a valid escape"),
        ('a: "open', 1, 4, "never closed"),
        ("a: 1\na: 2", 2, 1, "twice"),
        ("a: 1e400", 1, 4, "too large"),
        ("a: " + "9" * 5000, 1, 4, "digits"),
        ("a[999999999999]:", 1, 1, "999999999999"),
        ("a: \ud800", 1, 4, "surrogate"),
        (b"a: 1\nb: \xff", 2, 4, "not valid UTF-8"),
    ],
    ids=range(12),
)
def test_a_decode_error_names_the_place_and_the_cause(text, line, column, cause):
    with pytest.raises(toon.ToonDecodeError, match=cause) as caught:
        toon.loads(text)
    assert (caught.value.line, caught.value.column) == (line, column)


@pytest.mark.parametrize(
    "options",
    [
        {"indent": 0},
        {"indent": True},
        {"indent": 10**10},
        {"indent": 4, "indent_size": 3},
        {"delimiter": ";"},
        {"pack": 1, "canonical": 1},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(toon.ToonError, match=next(iter(options))):
        toon.dumps({}, **options)


@pytest.mark.parametrize(
    "error", [toon.ToonEncodeError("m", "a[1]"), toon.ToonDecodeError("m", 2, 3, "source")]
)
def test_errors_pickle(error):
    for clone in (pickle.loads(pickle.dumps(error)), copy.copy(error)):
        assert (type(clone), vars(clone), str(clone)) == (type(error), vars(error), str(error))


@pytest.mark.parametrize("width", [1, 3, 4, 8])
def test_the_indent_is_detected(width):
    value = {"a": {"b": [{"c": [1]}, 2]}}
    assert toon.decode(toon.dumps(value, indent=width), indent="auto") == value


def test_hooks_work_as_in_json():
    pairs = toon.loads("t[1]{b{c}}:\n  2", object_hook=lambda obj: obj.popitem())
    assert pairs == ("t", [("b", ("c", 2))])
    assert toon.loads("a[2]: 1.10,2", parse_float=Decimal, parse_int=str) == {
        "a": [Decimal("1.10"), "2"]
    }


@pytest.mark.parametrize(
    "hooks",
    [
        {"object_pairs_hook": tuple},
        {"object_pairs_hook": lambda pairs: pairs, "object_hook": len},
        {"object_hook": len},
        {"parse_float": Decimal},
        {"parse_float": str, "parse_int": float},
    ],
)
def test_every_reader_gives_what_json_gives_with_the_same_hooks(hooks):
    value = [{"t": [{"z": 0.1, "a": {"n": 2}}] * 2, "k": {"x": {"n": 1}, "y": {"n": 1.5}}}, {}]
    text, expected = toon.dumps(value), repr(json.loads(json.dumps(value), **hooks))
    assert repr(toon.loads(text, **hooks)) == expected
    assert repr(toon.load(io.StringIO(text), **hooks)) == expected
    assert repr([*toon.iterrows(io.StringIO(text), **hooks)]) == expected
    assert repr(toon.loads(toon.dumps(value, pack=True), unpack=True, **hooks)) == expected


def test_a_pairs_hook_sees_a_repeated_key_once():
    assert toon.loads("a: 1\na: 2", strict=False, object_pairs_hook=list) == [("a", 2)]


@pytest.mark.parametrize(
    ("options", "width"),
    [({"indent_size": 4}, 4), ({"indent": None}, 2), ({"indent": None, "indent_size": 3}, 3)],
)
def test_the_other_ways_to_give_an_indent(options, width):
    value, text, file = [{"a": 1}], f"[1]{{a}}:\n{' ' * width}1", io.StringIO()
    toon.dump(value, file, **options)
    assert toon.dumps(value, **options) == toon.render(value, **options) == text
    assert "".join(toon.iterencode(value, **options)) == file.getvalue() == text
    assert toon.loads(text, **options) == toon.load(io.StringIO(text), **options) == value
    assert [*toon.iterrows(text, **options)] == value


def test_load_explains_a_text_file_in_another_encoding():
    with pytest.raises(toon.ToonDecodeError, match="line 2.*UTF-8"):
        toon.load(io.TextIOWrapper(io.BytesIO(b"a: 1\nb: \xe9!"), "utf-8"))


def test_import_loads_only_the_standard_library_and_little_of_it():
    code = "import sys; a = {*sys.modules}; import toon; print(*{*sys.modules} - a)"
    loaded = {name.partition(".")[0] for name in python("-c", code).stdout.decode().split()}
    assert "toon" in loaded
    assert loaded.isdisjoint({"tiktoken", "pydantic", "dataclasses", "argparse", "decimal"})


def test_every_public_name_resolves():
    assert all(getattr(toon, name) is not None for name in [*toon.__all__, "cli"])
