import json
import re
import tracemalloc
from decimal import Decimal
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.support import assert_unpacks_or_names_a_line, exact, nested, payloads, pure_python
from toon._json import write_json
from toon._options import write_options
from toon._packing import SWITCH, packer, plan_writer
from toon._syntax import split_cells

USER = {"login": "a-user-with-a-long-name", "kind": "Organization", "teams": ["core", "docs"]}
ISSUES = [
    {
        "id": 4100 + n,
        "url": f"https://api.example.com/repos/acme/tool/issues/{4100 + n}",
        "state": "closed" if n == 3 else "open",
        "user": USER if n % 2 else USER | {"login": "another-user-altogether"},
    }
    for n in range(12)
]
# Each mark, by the writer's word for it.
MARKS = [
    *["name", "root", "shared", "hole", "rest", "optional", "absent", "default", "json"],
    *["[", "(", "[:", "escape"],
]


def forced(value, **style):
    """Write dense marks even where a plainer text would be cheaper."""
    document = value if value and type(value) in (dict, list) else [value]
    text = packer._dense(document, write_json(document), write_options(legend=True, **style))[0]
    assert f"\n{SWITCH}" in f"\n{text}"
    return text


def with_mark(mark, seed, style):
    """Return the first grown value from `seed` on whose dense text has a mark, and that text."""
    for value in map(draw.grow_repetitive, range(seed, seed + 1000)):
        with patch.object(plan_writer, "write_legend", wraps=plan_writer.write_legend) as spy:
            text = forced(value, **style)
        if mark in spy.call_args.args[0]:
            return value, text
    raise AssertionError(f"the writer never uses the mark {mark!r}")


each_mark = pytest.mark.parametrize("mark", MARKS)
a_few_each = settings(max_examples=settings().max_examples // 5)


@each_mark
@a_few_each
@given(st.integers(0, 2**32), draw.styles)
def test_each_mark_is_reached_and_reads_back(mark, seed, style):
    value, text = with_mark(mark, seed, style)
    assert exact(toon.loads(text, unpack=True, indent=style["indent"])) == exact(value)
    with pure_python():
        assert exact(toon.loads(text, unpack=True, indent=style["indent"])) == exact(value)


@each_mark
@a_few_each
@given(st.integers(0, 2**32), draw.styles)
def test_the_reference_reads_each_mark_as_we_do_without_unpack(reference, mark, seed, style):
    _, text = with_mark(mark, seed, style)
    ours = toon.loads(text, indent=style["indent"], parse_int=float, unpack=False)
    assert exact(reference("decode", text, indent=style["indent"])) == exact(ours)


@given(draw.repetitive() | draw.ragged_values, draw.styles)
def test_dense_text_reads_back(value, style):
    text = toon.dumps(value, pack="dense", spaced=True, **style)
    assert exact(toon.loads(text, unpack=True, indent=style["indent"])) == exact(value)
    text = forced([value], **style)
    assert exact(toon.loads(text, unpack=True, indent=style["indent"])) == exact([value])


@given(draw.repetitive())
def test_iterrows_and_number_hooks_see_what_loads_does(value):
    rows = value if type(value) is list else list(value.values())
    for document, path in [(rows, None), ({"before": rows[:2], "a": {"b": rows}}, "a.b")]:
        lines = forced(document).split("\n")
        assert exact(list(toon.iterrows(lines, path, unpack=True))) == exact(rows)
    as_decimals = toon.loads(forced(value), unpack=True, parse_int=Decimal, parse_float=Decimal)
    assert as_decimals == json.loads(json.dumps(value), parse_int=Decimal, parse_float=Decimal)


@given(draw.mutated(draw.repetitive().map(forced)))
def test_mutated_dense_text_gives_plain_data_or_a_decode_error(text):
    assert_unpacks_or_names_a_line(text)


def longest_run_of_empty_cells(text):
    longest, margin, delimiter = 0, None, ","
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip())
        if margin is not None and depth > margin:
            cells = "".join("x" if cell else "." for cell in split_cells(line.strip(), delimiter))
            longest = max(longest, *map(len, cells.split("x")))
        else:
            header = re.search(r"\[\d+:?(\|?)\]\{.*\}:$", line)
            margin, delimiter = (depth, header[1] or ",") if header else (None, ",")
    return longest


@given(draw.repetitive())
def test_no_row_has_more_than_four_empty_cells_side_by_side(value):
    assert longest_run_of_empty_cells(toon.dumps(value, pack="dense")) <= 4


def test_sparse_rows_have_no_long_run_either():
    keys = [f"a_rather_long_key_{n}" for n in range(12)]
    rows = [{"id": n, **dict.fromkeys(keys if n % 2 else [], n)} for n in range(40)]
    assert longest_run_of_empty_cells(toon.dumps(rows, pack=True)) > 4
    text = toon.dumps(rows, pack="dense")
    assert longest_run_of_empty_cells(text) <= 4
    assert toon.loads(text, unpack=True) == rows


def test_a_value_is_at_most_two_look_ups_away():
    for name, value in payloads().items():
        steps = {}
        for key, text in re.findall(r"^(\$\d+)\*?: (.*)", toon.dumps(value, pack="dense"), re.M):
            used = re.findall(r'"(\$\d+)', text)
            steps[key] = 1 + max(map(steps.get, used), default=0)
        assert max(steps.values(), default=0) <= 2, name


def test_what_is_shared_stands_once_and_ids_stay_in_their_rows():
    text = toon.dumps({"issues": ISSUES}, pack="dense")
    assert text.count("api.example.com") == text.count("open") == text.count("another-user") == 1
    assert all(re.search(rf"^  {issue['id']}\b", text, re.M) for issue in ISSUES)


def test_the_legend_explains_only_the_marks_in_use():
    text = toon.dumps({"issues": ISSUES}, pack="dense", comment="mine")
    legend = "\n".join(line for line in text.split("\n") if line.startswith("#"))
    assert text.startswith("# mine\n# ")
    assert "k**" in legend
    assert "in full" in legend
    assert "a[:b,c]" not in legend
    assert toon.dumps(ISSUES, pack="dense", legend=False).startswith("#packed\n*: dense")
    ragged = [{"identifier": n, **({"parent": n} if n % 2 else {})} for n in range(9)]
    assert toon.dumps(ragged, pack=True, legend=True).startswith(
        "# empty under a? = absent\n#packed\n[9]"
    )
    assert toon.dumps(ragged, pack=True).startswith("#packed\n[9]")
    assert toon.dumps({"a": 1}, pack="dense") == "a: 1"


def test_the_legend_explains_the_switch_the_root_and_a_bare_key():
    assert toon.dumps(ISSUES, pack="dense").startswith(
        "# *: dense is not data; the whole value is under $"
    )
    text = toon.dumps({"issues": ISSUES, "next": {}}, pack="dense")
    assert text.endswith("\nnext:")
    assert "a: alone is {}" in text
    assert toon.dumps({"a": 1, "next": {}}, pack=True, legend=True) == "a: 1\nnext:"


def test_each_use_of_a_name_or_a_shared_value_is_a_copy():
    text = '*: dense $\n$1*: {"a":[]}\nx: $1\ny: $1\nt**: {"s":[],"n":"$1"}\nt[2]{i}:\n  1\n  2'
    with pure_python():
        in_python = toon.loads(text, unpack=True)
    for value in (toon.loads(text, unpack=True), in_python):
        lists = [value["x"]["a"], value["y"]["a"]]
        lists += [each for row in value["t"] for each in (row["s"], row["n"]["a"])]
        assert len(set(map(id, lists))) == 6


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a: 1\nb: $7", 3, "'\\$7' is not defined"),
        ('$1*: {"a":"$1"}', 2, "refers to itself"),
        ("$1: a\n$1: b", 3, "defined twice"),
        ("$1*: []\na: $1/b", 3, "is no string"),
        ('t**: {"a":1}\nu[1]{b}:\n  1', 2, "must follow"),
        ('t**: {"a":1}\nt[1]{a}:\n  1', 3, "both a column and a shared field"),
        ('t**: {"u":"<x>"}\nt[1]{a}:\n  1', 4, "pattern uses 'x'"),
        ("t[1|]{a|+*?}:\n  1|[]", 3, "JSON object"),
        ('t[1|]{a|"b(c,d)*"}:\n  1|[1]', 3, "rows of 2 values"),
        ('t[1|]{a|"b(c)*"}:\n  1|[1,2]', 3, "rows of 1 value"),
        ("t[1]{g*{a}}:\n  1", 2, "cannot be marked as JSON"),
        ("t[1]{g{a,+*?}}:\n  1,", 2, "cannot have a \\+ cell"),
        ("t[1]{a,a?}:\n  1,2", 2, "'a'"),
        ('t**: {"s":' + "[" * 199 + "]" * 199 + "}\nt[1]{a}:\n  1", 4, "deeper"),
        ("$1*: " + "[" * 150 + "]" * 150 + "\na*: " + "[" * 60 + '"$1"' + "]" * 60, 3, "deeper"),
    ],
    ids=range(15),
)
def test_a_broken_mark_is_an_error_with_its_line(text, line, cause):
    with pytest.raises(toon.ToonDecodeError, match=f"line {line}: .*{cause}"):
        toon.loads("*: dense $\n" + text, unpack=True)


def test_names_that_multiply_meet_the_expansion_limit():
    names = [f"${n + 1}*: {json.dumps([f'${n}'] * 10)}" for n in range(1, 30)]
    with pytest.raises(toon.ToonDecodeError, match="expands"):
        toon.loads("\n".join(["*: dense $", "$1: x", *names]), unpack=True)


def spelled_out_often(form, name, times):
    """Return a dense text that builds `times` values from one long name."""
    bodies = {
        "prefix": f"v[{times}]: " + ",".join(["$1/"] * times),
        "emoji after": f"v[{times}]: " + ",".join(["$1😀"] * times),
        "pattern": f'v**: {{"s":"{name}<n>"}}\nv[{times}]{{n}}:' + "\n  1" * times,
        "definitions": "\n".join(f"${n + 2}: $1/" for n in range(times)),
        "containers": f"$2*: {json.dumps([0] * 9000)}\nv[{times}]: " + ",".join(["$2"] * times),
    }
    return f"*: dense $\n$1: {name}\n{bodies[form]}"


@pytest.mark.parametrize("form", ["prefix", "pattern", "definitions"])
def test_a_string_that_is_built_counts_by_its_bytes(form):
    toon.loads(spelled_out_often(form, "x" * 6400, 2600), unpack=True)
    for text in ((form, "😀" + "x" * 6400), ("emoji after", "x" * 6400)):
        with pytest.raises(toon.ToonDecodeError, match="expands"):
            toon.loads(spelled_out_often(*text, 2600), unpack=True)


@pytest.mark.parametrize("form", ["prefix", "emoji after", "pattern", "definitions", "containers"])
def test_a_text_that_expands_too_far_is_refused_before_it_is_built(form):
    text = spelled_out_often(form, "x" * 150_000, 1000 if form == "pattern" else 8000)
    text = text.replace("<n>", "<n>😀")
    tracemalloc.start()
    try:
        with pure_python(), pytest.raises(toon.ToonDecodeError, match="expands"):
            toon.loads(text, unpack=True)
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


def test_a_large_text_within_the_limit_is_built_in_full():
    rows = "\n  $1/|$2" * 3000
    text = f'*: dense $\n$1: {"x" * 6400}\n$2*: [[1.5]]\nv[3000|]{{a|"b[c]*"}}:{rows}'
    seen = []
    with pure_python():
        value = toon.loads(text, unpack=True, parse_float=lambda text: seen.append(text) or 2)
    assert value["v"] == [{"a": "x" * 6400 + "/", "b": [{"c": 2}]}] * 3000
    assert seen == ["1.5"]


@pytest.mark.slow
def test_the_writer_stays_within_the_expansion_limit():
    value = {"rows": [{"id": n, "same": list(range(1200))} for n in range(1000)]}
    assert toon.loads(toon.dumps(value, pack="dense"), unpack=True) == value


def test_a_sigil_that_the_data_uses_is_avoided():
    value = {"price": "$19.99", "issues": ISSUES}
    text = toon.dumps(value, pack="dense")
    assert "*: dense &\n" in text
    assert "price: $19.99" in text


@pytest.mark.parametrize("pack", [True, "dense"])
def test_json_that_starts_a_row_is_not_escaped(pack):
    rows = [{"hosts": [{"id": f"i-{n}", "state": {"N": f"up{n}", f"k{n}": 1}}]} for n in range(9)]
    for value in (rows, [row | {"n": n} for n, row in enumerate(rows)]):
        text = toon.dumps(value, pack=pack)
        assert "\\" not in text
        assert toon.loads(text, unpack=True) == value


@pytest.mark.parametrize("pack", [True, "dense"])
@pytest.mark.parametrize("levels", [60, 190])
def test_planning_does_not_cost_depth_times_width(pack, levels, monkeypatch):
    from toon._packing import ragged, sharing, tally

    looked_at = []

    def counting(records):
        looked_at.append(sum(map(len, records)))
        return tally.count_keys(records)

    for module in (ragged, sharing):
        monkeypatch.setattr(module, "count_keys", counting)
    wide = {f"key{n}": n for n in range(2000)}
    value = nested(levels, lambda inner: {"a": inner, "z": {"q": 1}}, wide)
    assert toon.loads(toon.dumps(value, pack=pack), unpack=True) == value
    assert 0 < sum(looked_at) < 30 * len(wide)
