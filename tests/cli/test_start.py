"""The short ways through the converter load little, and give what the long ways do."""

import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.support import python
from toon._formats import FORMATS
from toon.cli._flags import bare_flags
from toon.cli._parser import build_parser

LIST_MODULES = "import sys, toon.cli._main as m; m.main(); print(*sys.modules, file=sys.stderr)"
NEVER = {"toon._prompt", "toon._reply", "dataclasses", "decimal", "shutil", "tomllib"}
ONLY_IN_PURE_PYTHON = {"toon._syntax", "toon._codec", "toon._values", "toon._packing"}


@pytest.mark.parametrize(
    ("args", "text", "unneeded"),
    [
        ("", '{"a": [1.5]}', {"argparse", "toon.cli._json_lenient"}),
        ("-d", "a[1]{b}:\n  1.5", {"argparse", "toon.cli._json_stream"}),
        ("-f jsonl --indent 4", "[1]\n[2]\n", set()),
    ],
)
def test_a_run_loads_only_what_it_needs(args, text, unneeded):
    result = python("-c", LIST_MODULES, *args.split(), input=text.encode())
    loaded = set(result.stderr.decode().split())
    assert (result.returncode, "toon.cli._emit" in loaded) == (0, True)
    assert not loaded & (NEVER | unneeded | (ONLY_IN_PURE_PYTHON if toon.ACCELERATED else set()))


@pytest.mark.parametrize("words", [[], ["-d"], ["a b"], [""], ["a", "--decode"], ["-d", "a", "-d"]])
def test_bare_flags_are_what_the_parser_gives(words):
    bare = bare_flags(words)
    for name, value in vars(build_parser().parse_args(words)).items():
        assert getattr(bare, name) == value or (getattr(bare, name), value) == (None, False)


@pytest.mark.parametrize("words", [["a", "b"], ["-"], ["-d", "-e"], ["--", "-d"], ["-dq"]])
def test_all_other_words_go_to_the_parser(words):
    assert bare_flags(words) is None


@given(draw.values, st.sampled_from(FORMATS))
def test_the_whole_is_printed_as_render_writes_it(run, value, format):
    text = f"[{json.dumps(value)}, 0.10000000000000001]"
    data = [json.loads(text)[0], Decimal("0.10000000000000001")]
    assert run("-f", format, input=text) == (0, toon.render(data, format) + "\n", "")
