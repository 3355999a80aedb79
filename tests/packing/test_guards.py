"""One small case for each rule that keeps packed and dense text true, or legible."""

import copy
import itertools
import re
from unittest.mock import patch

import pytest

import toon
from tests.packing.test_dense import USER, forced
from tests.support import exact, nested, pure_python
from toon._packing.planner import Planner

URL = "https://example.com/api/v2/teams/core"
SENTENCE = "a sentence, long enough to deserve a name"


def rows(make, count=12):
    return [make(n) for n in range(4100, 4100 + count)]


def with_id(make, count=12):
    return rows(lambda n: {"id": n, **make(n)}, count)


def in_cells(make):
    return with_id(lambda n: {"parts": [{"serial_number": 3 * n + k, **make(k)} for k in range(3)]})


def sometimes(n, **fields):
    return fields if n % 2 else {}


# Data that a mark would change, if the writer did not look out for it.
TRAPS = {
    "? under an optional key": with_id(lambda n: sometimes(n, answer="?" if n % 3 else "yes")),
    "? under a key that all have": with_id(lambda n: {"answer": "?" if n % 2 else n}),
    "? in rows in a cell": in_cells(lambda k: {"answer": ["?", "yes"][k - 1]} if k else {}),
    "a hole in what all share": with_id(lambda n: {"route": f"{URL}/<id>"}),
    "a hole inside what all share": with_id(lambda n: {"routes": [f"{URL}/<id>"]}),
    "a hole in what most share": with_id(lambda n: {"to": [SENTENCE, "<id>"] if n > 4100 else 1}),
    "a hole beside a pattern": with_id(lambda n: {"url": f"{URL}/<id>/{n}"}),
    **{
        f"a source named {key}": rows(lambda n, key=key: {key: n, "url": f"{URL}/{n}"})
        for key in ("a.b", "a<b", "a>b")
    },
    "a source that is a float": rows(lambda n: {"x": n + 0.5, "url": f"{URL}/{n + 0.5}"}),
    "a pattern that spells a number": rows(
        lambda n: {"id": n**5, "same": str(n**5) if n != 4101 else n**5}
    ),
    "a number where a pattern is sought": with_id(
        lambda n: {"url": f"{URL}/{n}" if n > 4100 else 1}
    ),
    "an object that would merge": with_id(lambda n: {"by": USER if n > 4100 else {"other": 1}}),
    "a group of nothing": with_id(lambda n: {"extra": {f"key{n}": 1} if n > 4100 else {}}),
    "a list and an object in one column": with_id(
        lambda n: {"to": {f"k{n}": {"serial_number": n}} if n % 2 else [{"serial_number": n}]}
    ),
    "an optional group of optional keys": with_id(
        lambda n: sometimes(n, place=[{}, {"latitude": n}, {"latitude": n}][n % 3])
    ),
    "a group that is missing or null": with_id(
        lambda n: sometimes(n, place={"latitude": n, "longitude": n} if n % 3 else None)
    ),
    "an optional group of a null group": with_id(
        lambda n: sometimes(n, place={"point": {"latitude": n, "x": n} if n % 3 else None})
    ),
    "an optional group of a usual value": with_id(lambda n: sometimes(n, place={"kind": "town"})),
    "an optional key with a usual value": with_id(lambda n: sometimes(n, kind="town")),
    "one optional column": rows(lambda n: {"some_longer_key": n} if n % 5 else {}),
    "one column with a usual value": rows(lambda n: {"some_longer_key": "same" if n % 5 else n}),
    "an optional first column": rows(lambda n: {**sometimes(n, first=n), "some_longer_key": n}),
    "an empty string under an optional key": with_id(lambda n: sometimes(n, text="x" * (n % 3))),
    **{
        f"the default {usual!r}": with_id(lambda n, it=usual: {"value": it if n % 4 else n}, 40)
        for usual in ("", "1", "null", "[x", [], {})
    },
    "true among ones": with_id(lambda n: {"value": 1 if n % 6 else True, "tags": []}),
    "[true] among [1]": with_id(lambda n: {"value": [1 if n % 6 else True]}),
    "the same list in each row": with_id(lambda n: {"teams": USER["teams"], **sometimes(n, a=1)}),
    "rows of unequal length in cells": in_cells(lambda k: {"more": k} if k else {}),
    "text that looks like JSON": with_id(lambda n: {"value": [n] if n % 2 else f"[{n}]"}),
    "text that starts with the sigil": with_id(lambda n: {"value": [n] if n % 2 else f"$x{n}"}),
    "a row that starts like a field": rows(lambda n: {"text": f"a: {n}", "tags": [n]}),
    "a row that starts like a comment": rows(lambda n: {"text": f"# {n}", "tags": [n]}),
    "keys that need quotes": {f"a: {row['id']}": row for row in with_id(lambda n: {"tags": [n]})},
    "keys that look marked": rows(lambda n: {"a?": n, "b*": n, "c=d": n}),
    "keys that look like a shape": in_cells(lambda k: {":a": k, "+": -k}),
    "a shape that starts with a colon": with_id(lambda n: {"to": [{":a": n, "b": -n}] * 2}),
    "keys that end in a star": {"a*": 1, "b\\*": 2, "c\\": USER, "rows": with_id(lambda n: {})},
    "the sigil as a key": {"$": with_id(lambda n: {}), "a": SENTENCE},
    "the empty key": {"": USER | {"a": 1, "b": 2}, "rows": with_id(lambda n: {})},
    "an inline array that holds a name": {"all": [SENTENCE] * 9},
}


@pytest.mark.parametrize("value", TRAPS.values(), ids=TRAPS)
def test_a_trap_reads_back_and_is_left_as_it_was(value):
    before = copy.deepcopy(value)

    def texts():
        return [
            text
            for delimiter in (None, ",", "\t")
            for text in (
                forced(value, delimiter=delimiter),
                toon.dumps(value, pack=True, delimiter=delimiter),
            )
        ]

    written = texts()
    read = [toon.loads(text, unpack=True) for text in written]
    with pure_python():
        assert texts() == written
        read += [toon.loads(text, unpack=True) for text in written]
    assert exact(read) == exact([value] * 12)
    assert repr(value) == repr(before)


def body(text):
    return re.sub(r"(?m)^#.*\n", "", text)


def test_a_text_that_starts_like_a_name_gets_another_sigil_or_none():
    value = {"prices": [f"{sigil}1" for sigil in "$&%!+/"], "all": [SENTENCE] * 40}
    text = toon.dumps(value, pack="dense")
    assert "dense" not in text
    assert toon.loads(text, unpack=True) == value


def test_data_that_nests_over_64_levels_is_not_dense():
    value = nested(64, lambda inner: [inner], [SENTENCE] * 40)
    assert "dense" in toon.dumps(value[0], pack="dense")
    assert "dense" not in toon.dumps(value, pack="dense")


def test_a_record_s_own_name_is_spelled_out_in_place():
    assert forced(with_id(lambda n: {"title": SENTENCE})).count(SENTENCE) == 12
    cells = with_id(lambda n: {"parts": [{"number": n, "title": f"{URL}/{n}{k}x"} for k in "ab"]})
    assert forced(cells).count(URL) == 24
    named = {"all": [SENTENCE] * 9}
    assert f"title: {SENTENCE}" in forced({"title": SENTENCE, "t": cells, **named})
    in_json = {"a": [{"title": SENTENCE}, 1, 2, 3, 4], "b": 1}
    assert f'"title":"{SENTENCE}"' in forced({"outer": in_json, "t": cells, **named})


@pytest.mark.parametrize(
    "value",
    [
        ["1/2/3/4/5/6"] * 40,
        [f"1/2/3/4/5/6/{n}" for n in range(40)],
        ["only two uses, so far"] * 2,
        [[[1, 2, 3]], [[1, 2, 3], 4]],
    ],
    ids=["a short string", "a short beginning", "a slight saving", "a small container"],
)
def test_what_is_short_or_saves_little_gets_no_name(value):
    assert "$1" not in forced(value)


def test_the_longest_named_beginning_is_used():
    deep = f"{URL}/projects/an-unusually-long-project-name/builds"
    text = forced([f"{start}/x{n}" for start in (URL, deep) for n in range(20)])
    assert text.count("an-unusually-long") == 1


def test_a_pattern_s_holes_are_not_hidden_in_a_name():
    value = with_id(lambda n: {key: f"{URL}/{n}/a/long/way/down/{key}" for key in "abcdefgh"})
    assert re.search(r'^\$\*\*: \{"a":"\$1/<id>/', forced(value), re.M)


def test_a_value_that_half_the_records_hold_stays_in_their_rows():
    text = body(forced(with_id(lambda n: {"state": SENTENCE if n > 4105 else n}, 13)))
    assert "**" not in text
    assert "state=" not in text


def test_shared_fields_keep_the_order_of_the_record():
    value = with_id(lambda n: {"long": SENTENCE, "short": "x", "number": 1})
    assert repr(toon.loads(forced(value), unpack=True)) == repr(value)


def test_a_row_in_a_cell_stops_after_its_last_value():
    assert "[[12300],[12301,1]," in forced(in_cells(lambda k: {"more": k} if k else {}))


def test_a_packed_row_spells_out_a_default_after_four_empty_cells():
    value = with_id(lambda n: dict.fromkeys("abcdef", "x") | {"tags": [n]})
    assert "\n  4100|||||x||[4100]" in toon.dumps(value, pack=True)


def test_a_dense_table_reaches_at_most_12_levels_down():
    value = with_id(lambda n: nested(30, lambda inner: {"some_longer_key": inner, "n": n}, n))
    [header] = re.findall(r"(?m)^\$\[12.*", forced(value))
    assert 8 < header.count("some_longer_key") <= 12


def test_a_name_that_saves_less_than_its_legend_costs_is_not_used():
    value = {"a": SENTENCE, "b": SENTENCE, "c": SENTENCE, "d": SENTENCE}
    assert "$1" in forced(value)
    assert toon.dumps(value, pack="dense") == toon.dumps(value)


def test_sparse_records_make_no_packed_table():
    value = rows(lambda n: {f"a_rather_long_key_with_many_words_{n % 20}": n}, 400)
    assert "?" not in toon.dumps(value, pack=True)


@pytest.mark.parametrize("pack", [True, "dense"])
def test_a_table_is_not_hidden_in_a_json_cell(pack):
    value = [
        {"a_rather_long_key_with_many_words": n, f"only{n}": {"rows": with_id(lambda n: {"to": n})}}
        for n in range(2)
    ]
    value[1]["only1"]["rows"].pop()
    assert "rows[12]{id,to}:" in toon.dumps(value, pack=pack)


@pytest.mark.parametrize("pack", [True, "dense"])
def test_a_tree_that_one_table_holds_is_laid_out_once(pack):
    ids = itertools.count()

    def tree(depth):
        return {"id": next(ids), "children": [tree(depth - 1) for _ in range(2 * bool(depth))]}

    with patch.object(Planner, "grid", autospec=True, side_effect=Planner.grid) as spy:
        toon.dumps(tree(10), pack=pack)
    assert 1 <= spy.call_count <= 2  # Dense text may try packed text too.


def test_dense_text_is_one_line_of_json_where_a_legend_would_not_pay():
    value = {"a": [{"b": 1}, 2], "c": {"d": [SENTENCE] * 3, "e": [{}, 1]}}
    assert toon.dumps(value, pack="dense") == "#packed\n*: " + toon.render(value, "json-compact")


def test_a_slight_saving_leaves_packed_text_without_marks():
    value = {"text": "word " * 20_000, "counts": dict.fromkeys("abcdef", 1)}
    assert toon.dumps(value, pack=True) == toon.dumps(value)
    assert "counts*" in toon.dumps(value | {"text": "word " * 20}, pack=True)


SPARSE = with_id(lambda n: dict.fromkeys([f"a_rather_long_key_{k}" for k in range(n % 2 * 6)], n))


@pytest.mark.parametrize(
    ("value", "sign"),
    [
        (with_id(lambda n: {"url": f"{URL}/{n}"}), "<f>"),
        ({"a*": 1}, "\\"),
        (SPARSE, '"?"'),
    ],
    ids=["a hole", "an escape", "a cell that ends a run"],
)
def test_the_legend_explains_a_mark_that_is_alone(value, sign):
    assert sign in "".join(re.findall(r"(?m)^#.*", forced(value)))
    assert sign not in "".join(re.findall(r"(?m)^#.*", forced(with_id(lambda n: {"a": 1}))))


def test_a_question_mark_is_only_text_in_packed_text():
    with pure_python():
        assert toon.loads("[1]{a,b?}:\n  1,?", unpack=True) == [{"a": 1, "b": "?"}]
