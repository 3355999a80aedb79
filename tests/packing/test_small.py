import json
from decimal import Decimal
from statistics import geometric_mean
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.support import assert_unpacks_or_names_a_line, exact, nested, payloads, vocabulary
from toon._json import write_json
from toon._options import write_options
from toon._packing import pack_for_small_reader

PLACE = {
    "region": "europe-west-4",
    "cluster": "the-main-cluster",
    "image": "registry.example.com/shop/web:4.2.1",
}
WIDE = [{"a": n, "b": -n, "c": 2 * n, "d": 3 * n, "e": 4 * n} for n in range(1, 9)]
PODS = [row | {"at": PLACE | {"node": row["a"]}} for row in WIDE]


def small(value, is_part=False, **style):
    return pack_for_small_reader(value, write_options(**style)._replace(is_part=is_part))


def forced(value, **style):
    """Write the marks even where they would not pay."""
    with (
        patch("toon._packing.small._WITH_SHARING", 1000),
        patch("toon._packing.small.min", lambda as_json, text, key: text, create=True),
    ):
        return small(value, **style)


@st.composite
def sharing(draw_from):
    """Records that share fields, at several depths, beside fields of their own."""
    keys = draw.dense_keys | st.sampled_from(["", "a", "a*", "a**", "**", "a?", "+"])
    values = draw.dense_scalars | st.sampled_from([{}, [], "…", ["… 3 more"], {"a**": {}}, "<n>"])
    same = draw_from(st.dictionaries(keys, values, min_size=1, max_size=3))
    key, rng = draw_from(keys), draw_from(st.randoms(use_true_random=True))
    layers = draw_from(st.lists(st.sampled_from([dict, list, tuple]), max_size=3))

    def record(layers):
        own = {"n": rng.choice([1, True, 1.5, "1", rng.random()])}
        if layers and layers[0] is dict:
            own[key] = record(layers[1:])
        elif layers:
            own[key] = layers[0](record(layers[1:]) for _ in range(rng.randrange(3)))
        return same | own

    rows = [record(layers) for _ in range(rng.randint(1, 5))]
    return rng.choice([rows, {key: rows}, {"x": {key: rows, "y": same}}])


documents = sharing() | draw.repetitive() | draw.ragged_values


@given(documents, draw.styles, st.booleans())
def test_the_text_reads_back(value, style, is_part):
    for write in (small, forced):
        text = write(value, is_part=is_part, comment="first 8 of 9\nall 9: n 1 to 9", **style)
        assert exact(toon.loads(text, unpack=True, indent=style["indent"])) == exact(value)


@given(sharing(), draw.styles)
def test_the_reference_reads_the_text_as_we_do_without_unpack(reference, value, style):
    text = forced(value, **style)
    ours = toon.loads(text, indent=style["indent"], parse_int=float, unpack=False)
    assert exact(reference("decode", text, indent=style["indent"])) == exact(ours)


@given(sharing().filter(lambda value: type(value) is list))
def test_iterrows_and_number_hooks_see_what_loads_does(rows):
    for document, path in [(rows, None), ({"before": rows, "a": {"b": rows[1:]}}, "a.b")]:
        lines = forced(document).split("\n")
        assert exact([*toon.iterrows(lines, path, unpack=True)]) == exact(rows[bool(path) :])
    as_decimals = toon.loads(forced(rows), unpack=True, parse_int=Decimal, parse_float=Decimal)
    assert as_decimals == json.loads(json.dumps(rows), parse_int=Decimal, parse_float=Decimal)


@given(draw.mutated(sharing().map(forced)))
def test_mutated_text_gives_plain_data_or_a_decode_error(text):
    assert_unpacks_or_names_a_line(text)


def test_what_all_records_share_stands_once_and_the_rest_beside_its_key():
    *_, shared, own = small({"pods": PODS}).split("\n")
    assert shared == "pods**: " + write_json({"at": PLACE})
    assert own == "pods*: " + write_json([row | {"at": {"node": row["a"]}} for row in WIDE])


def test_a_value_that_one_record_lacks_is_not_shared():
    rows = [row | {"state": "failed" if row["a"] == 5 else "passed"} for row in PODS]
    assert small(rows).count('"state":"passed"') == 7


def test_an_inner_array_is_shared_whole_or_not_at_all():
    groups = [{"name": f"g{n}", "pods": PODS[n : n + 4]} for n in (0, 4)]
    assert "**" not in small(groups)
    assert f"**: {write_json({'pods': PODS})}" in small([row | {"pods": PODS} for row in WIDE])


def test_no_record_is_left_to_look_empty():
    assert "{}" not in small([*PODS, {"at": PLACE}])


def test_a_part_shares_nothing():
    assert small({"pods": PODS}, is_part=True).count("the-main-cluster") == len(PODS)
    narrow = [{"n": row["a"]} | PLACE for row in WIDE]
    assert small(narrow, is_part=True) == toon.dumps(narrow)


def test_sharing_must_save_a_third_of_the_array_and_of_the_whole():
    slight = [row | {"zone": "west"} for row in WIDE]
    text = small({"pods": PODS * 9, "jobs": slight})
    assert "pods**" in text
    assert text.count('"zone":"west"') == len(slight)
    assert "**" not in small({"pods": PODS, "log": list(range(300))})


def test_only_a_narrow_table_stays_a_table():
    narrow = [{"name": row["a"], "size": row["b"]} for row in WIDE]
    assert small(narrow) == toon.dumps(narrow)
    assert "[8]{name,size}:" in small([row | PLACE for row in narrow])
    assert small(WIDE) == "#packed\n*: " + write_json(WIDE)


def test_the_legend_says_whose_the_shared_fields_are():
    def legend(value, **how):
        return small(value, **how).partition("\n#packed")[0]

    assert legend({"pods": PODS}) == "# Every record of pods also has all the fields in pods**."
    assert legend({"two\nlines": PODS}) == "# Every record of k also has all the fields in k**."
    assert legend(PODS).startswith("# $ is the root array. Every record of $ also")
    assert "other ** keys" in legend({"pods": PODS, "jobs": PODS})
    assert small(PODS, legend=False).startswith("#packed\n*: dense $\n$**: ")


def test_each_record_gets_a_copy_of_its_own():
    one, other = toon.loads('*: dense $\n$**: {"a":{"b":[]}}\n$*: [{},{}]', unpack=True)
    assert one == other == {"a": {"b": []}}
    assert one["a"]["b"] is not other["a"]["b"]


@pytest.mark.parametrize(
    ("shared", "records", "line", "cause"),
    [
        ('{"a":1}', "u*: [{}]", 2, "must follow"),
        ('{"a":1}', "t: []", 2, "must follow"),
        ("null", "t*: [{}]", 3, "must be a JSON object"),
        ('{"a":1}', "t*: [{},7]", 3, "only an array of objects"),
        ('{"a":1}', 't*: [{"a":2}]', 3, "'a' is both"),
        ('{"a":{}}', 't*: [{"a":2}]', 3, "'a' is both"),
        ('{"a**":{}}', "t*: [{}]", 3, "only an array of objects"),
        ('{"a**":1}', 't*: [{"a":[]}]', 3, "must hold a JSON object"),
        (write_json(nested(199, lambda inner: {"a": inner})), "t*: [{}]", 3, "deeper"),
        (write_json({"a": [0] * 2000}), "t*: " + write_json([{}] * 600), 3, "expands"),
    ],
    ids=range(10),
)
def test_broken_sharing_is_an_error_with_its_line(shared, records, line, cause):
    with pytest.raises(toon.ToonDecodeError, match=f"line {line}: .*{cause}"):
        toon.loads(f"*: dense $\nt**: {shared}\n{records}", unpack=True)


@pytest.mark.slow
def test_the_writer_stays_within_the_expansion_limit():
    value = [{"id": [n], "same": [0] * 2000} for n in range(600)]
    assert toon.loads(small(value), unpack=True) == value


@pytest.mark.slow
def test_real_replies_read_back_and_cost_less_than_json():
    tokenizer, ratios = vocabulary(), []
    for name, value in payloads().items():
        text = small(value)
        assert toon.loads(text, unpack=True) == value
        cost, compact = (toon.count_tokens(each, tokenizer) for each in (text, write_json(value)))
        assert cost <= 1.01 * compact, name
        ratios.append(cost / compact)
    assert geometric_mean(ratios) < 0.85
