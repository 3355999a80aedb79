import io
import sqlite3
import tracemalloc
from contextlib import closing
from itertools import chain, count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.support import exact
from toon._paths import array_at


def rows(length):
    return ({"id": n, "name": f"user {n}" * 20} for n in range(length))


@given(st.lists(draw.values, min_size=1, max_size=3), st.sampled_from([1, 16, 300]), draw.styles)
def test_a_generator_is_written_as_its_list(items, times, style):
    items = items[:1] * times + items[1:]
    assert "".join(toon.iterencode({"a": iter(items)}, **style)) == toon.dumps(
        {"a": items}, **style
    )


@pytest.mark.parametrize("last", [{"id": 0, "name": ""}, {"id": 0}, {"name": [], "id": 0}, 7])
def test_the_last_row_decides_the_form_of_a_spooled_array(last):
    file = io.StringIO()
    toon.dump(chain(rows(15_000), [last]), file)
    assert file.getvalue() == toon.dumps([*rows(15_000), last])


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.slow
def test_a_stream_is_never_held_whole(tmp_path, strict):
    tracemalloc.start()
    with open(tmp_path / "rows.toon", "w+") as file:
        toon.dump({"rows": rows(50_000)}, file)
        size = file.tell()
        file.seek(0)
        assert sum(1 for _ in toon.iterrows(file, "rows", strict=strict)) == 50_000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size / 2


def test_a_table_with_a_count_goes_out_as_its_rows_arrive():
    table = toon.Table(((n, "x") for n in count()), ["n", "s"], count=10**9)
    assert "".join(islice(toon.iterencode({"t": table}), 3)) == "t[1000000000]{n,s}:\n  0,x\n  1,x"


def test_a_table_takes_mappings_and_cursors():
    assert toon.dumps(toon.Table([{"b": 2, "a": 1}], ["a", "b"])) == "[1]{a,b}:\n  1,2"
    with closing(sqlite3.connect(":memory:")) as db:
        assert toon.dumps(toon.Table(db.execute("select 1 a, 2 b"))) == "[1]{a,b}:\n  1,2"
        for write in (toon.dumps, lambda cursor: next(toon.chunks(cursor, 99))):
            assert write(db.execute("select 1 a, 2 b")) == "[1]{a,b}:\n  1,2"


@pytest.mark.parametrize(
    ("fields", "text"), [("ba", "[1]{b,a}:\n  2,1"), ("xy", "[1]{x,y}:\n  1,2")]
)
def test_fields_reorder_a_cursor_s_own_names_and_otherwise_rename(fields, text):
    with closing(sqlite3.connect(":memory:")) as db:
        assert toon.dumps(toon.Table(db.execute("select 1 a, 2 b"), list(fields))) == text


@pytest.mark.parametrize("write", [toon.dumps, lambda value: "".join(toon.iterencode(value))])
@pytest.mark.parametrize(
    ("data", "length", "cause"),
    [
        ([(1, 2), (3,)], 2, "row 2 has 1 value for 2 fields"),
        ([(1, 2)], 2, "row 2 is missing"),
        ([(1, 2), (3, 4)], 1, "row 2 is one more"),
        ([(1, 2), {"a": 1}], None, "row 2 has no field 'b'"),
        ([(1, 2), (3, b"")], 2, "bytes"),
    ],
)
def test_a_wrong_table_names_the_row(write, data, length, cause):
    with pytest.raises(toon.ToonEncodeError, match=rf"t\[1\].*{cause}"):
        write({"t": toon.Table(data, ["a", "b"], length)})


@given(
    st.lists(draw.ragged_values, max_size=3) | draw.records(draw.keys, draw.scalars, True),
    st.booleans(),
)
def test_iterrows_yields_what_loads_returns(array, pack):
    array = list(array.values()) if type(array) is dict else array
    for value, path in [(array, None), ({"x": [{}], "a": {"b": array}, "z": 1}, "a.b")]:
        lines = toon.dumps(value, pack=pack).split("\n")
        assert exact(list(toon.iterrows(lines, path, unpack=pack))) == exact(array)


def test_iterrows_yields_a_row_before_it_reads_the_next_line():
    lines = iter([b"[3]{a}:\n", b"  1\n", b"  2\n", b"  3\n"])
    assert list(islice(toon.iterrows(lines), 2)) == [{"a": 1}, {"a": 2}]
    assert list(lines) == [b"  3\n"]


@pytest.mark.parametrize("end", [[], ["  3,4"]])
def test_a_broken_table_raises_after_its_good_rows(end):
    good = toon.iterrows(["[3]{a}:", "  1", "  2", *end])
    assert list(islice(good, 2)) == [{"a": 1}, {"a": 2}]
    with pytest.raises(toon.ToonDecodeError):
        next(good)


def test_a_wrong_path_lists_what_is_there():
    with pytest.raises(toon.ToonError, match="'a.c': a is an object with the keys b, d"):
        list(toon.iterrows(["a:", "  b[1]: 1", "  d: 2"], "a.c"))


@given(st.data())
def test_a_repeated_key_gives_the_array_that_loads_gives(data):
    def fields(margin):
        for key in data.draw(st.lists(st.sampled_from("ab"), max_size=3)):
            form = data.draw(st.sampled_from(["[1]: 1", "[2]: 2,3", ": 4", ":"]))
            yield margin + key + form
            if form == ":" and len(margin) < 4:
                yield from fields(margin + "  ")

    def outcome(call):
        try:
            return list(call())
        except toon.ToonError as error:
            return str(error)

    text = "\n".join(fields(""))
    value = toon.loads(text, strict=False)
    for path in ("a", "a.a", "a.b.a"):
        expected = outcome(lambda path=path: array_at(value, path).value)
        assert outcome(lambda path=path: toon.iterrows(text, path, strict=False)) == expected


@pytest.mark.parametrize("fault", [b"broken", b"\xff"])
def test_lenient_reading_reports_a_fault_that_may_hide_a_later_array(fault):
    good = toon.iterrows([b"a[1]: 1", b"b: 0", fault, b"a[1]: 2"], "a", strict=False)
    assert next(good) == 1
    with pytest.raises(toon.ToonDecodeError, match="line 3"):
        next(good)


def test_a_fault_after_many_rows_names_its_line():
    lines = ["[9]{a}:", "  1", "  2", "# note", "  3\n  4", "  5", '  "6']
    with pytest.raises(toon.ToonDecodeError, match=r"line 8: .*never closed"):
        list(toon.iterrows(lines))


@pytest.mark.parametrize("strict", [True, False])
def test_a_number_hook_sees_each_number_once(strict):
    text = f"a[{3 if strict else 9}]{{x}}:\n  1.50\n  2.0\n  1e999"
    for read in (toon.loads, lambda text, **options: list(toon.iterrows(text, "a", **options))):
        seen = []
        read(text, strict=strict, parse_float=seen.append)
        assert seen == ["1.50", "2.0", "1e999"]
