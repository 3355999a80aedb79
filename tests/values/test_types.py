"""Python's own types. Those of other packages are in test_packages.py."""

import collections
import dataclasses
import datetime as dt
import enum
import sqlite3
import types
import uuid
from contextlib import closing
from decimal import Decimal
from pathlib import PurePosixPath

import pytest

import toon


@dataclasses.dataclass
class Point:
    x: int
    y: object


class Colour(enum.Enum):
    RED = "red"


class Size(enum.IntEnum):
    LARGE = 3


class Shouting(str):
    def __str__(self):
        return "NO"


Pair = collections.namedtuple("Pair", "x y")
ID = uuid.UUID(int=1)
CASES = {
    "dataclass": (lambda: [Point(1, 2)], [{"x": 1, "y": 2}]),
    "named tuple": (lambda: [Pair(1, 2)], [{"x": 1, "y": 2}]),
    "mapping": (lambda: types.MappingProxyType({"a": 1}), {"a": 1}),
    "enums": (lambda: [Colour.RED, Size.LARGE], ["red", 3]),
    "datetime": (lambda: dt.datetime(2026, 3, 4, 5, tzinfo=dt.UTC), "2026-03-04T05:00:00+00:00"),
    "date and time": (lambda: [dt.date(2026, 3, 4), dt.time(5, 6)], ["2026-03-04", "05:06:00"]),
    "timedelta": (lambda: [dt.timedelta(1, 3661.5), dt.timedelta(0)], ["P1DT1H1M1.5S", "PT0S"]),
    "negative timedelta": (lambda: dt.timedelta(minutes=-1), "-PT1M"),
    "uuid and path": (lambda: [ID, PurePosixPath("a/b")], [str(ID), "a/b"]),
    "decimal": (lambda: [Decimal("1.50"), Decimal(7), Decimal("NaN")], [1.5, 7, None]),
    "set": (lambda: {"b", 2, None, "a", 1}, [None, 1, 2, "a", "b"]),
    "range and deque": (lambda: [range(2), collections.deque("a")], [[0, 1], ["a"]]),
    "views": (lambda: [{"a": 1}.keys(), {"a": 1}.items()], [["a"], [["a", 1]]]),
    "generator": (lambda: (Pair(n, n) for n in range(40)), [{"x": n, "y": n} for n in range(40)]),
    "subclasses": (lambda: collections.OrderedDict(a=Shouting("yes")), {"a": "yes"}),
    "keys": (
        lambda: {Colour.RED: 1, ID: 2, dt.date(2026, 3, 4): 3},
        {"red": 1, str(ID): 2, "2026-03-04": 3},
    ),
}


@pytest.mark.parametrize("style", [{}, {"canonical": True}, {"pack": True}], ids=str)
@pytest.mark.parametrize(("make", "plain"), CASES.values(), ids=CASES)
def test_a_type_is_written_as_its_plain_form_at_any_depth(make, plain, style):
    assert toon.dumps(make(), **style) == toon.dumps(plain, **style)
    expected = toon.dumps({"a": [{"b": plain}, 0]}, **style)
    assert "".join(toon.iterencode({"a": [{"b": make()}, 0]}, **style)) == expected
    assert toon.render(make(), "dict") == plain


def test_a_decimal_keeps_every_digit():
    digits = "0.12345678901234567890123"
    assert toon.dumps([Decimal(digits)]) == f"[1]: {digits}"
    assert toon.render([Decimal(digits)], "json-compact") == f"[{digits}]"


def test_sqlite_rows_form_a_table_unless_two_columns_share_a_name():
    with closing(sqlite3.connect(":memory:")) as db:
        db.row_factory = sqlite3.Row
        assert toon.dumps(db.execute("select 1 a, 'x' b").fetchall()) == "[1]{a,b}:\n  1,x"
        with pytest.raises(toon.ToonEncodeError, match="duplicate column name 'a'"):
            toon.dumps(db.execute("select 1 a, 2 a").fetchall())


@pytest.mark.parametrize("options", [{}, {"pack": True}, {"spaced": True}], ids=str)
def test_a_hook_runs_once_for_each_value_and_the_input_is_unchanged(options):
    seen, rows = [], [{"z": 1j}, {"z": 2j}, Point(1, [3j])]
    toon.dumps({"rows": rows}, default=lambda z: seen.append(z) or z.imag, **options)
    assert seen == [1j, 2j, 3j]
    assert rows == [{"z": 1j}, {"z": 2j}, Point(1, [3j])]


@pytest.mark.parametrize(
    "default", [lambda value: value, lambda value: [value], lambda _: object()]
)
def test_a_hook_that_gets_nowhere_is_an_error(default):
    with pytest.raises(toon.ToonEncodeError, match="default=|circular"):
        toon.dumps(object(), default=default)


@pytest.mark.parametrize("options", [{}, {"pack": True}, {"sort_keys": True}], ids=str)
def test_a_hook_may_reuse_what_it_returns(options):
    shared = {"parts": []}

    def refill(number):
        shared["parts"][:] = 0, int(number.imag)
        return shared

    value = {"a": [1j, 2j], "b": Point(3j, 4j)}
    parts = [{"parts": [0, n]} for n in range(5)]
    plain = {"a": parts[1:3], "b": {"x": parts[3], "y": parts[4]}}
    assert toon.dumps(value, default=refill, **options) == toon.dumps(plain, **options)
    assert "".join(toon.iterencode(value, default=refill, **options)) == toon.dumps(
        plain, **options
    )
    assert toon.render(value, "dict", default=refill) == plain
    assert toon.render(value, "dict", default=refill, limit=9) == plain


def test_a_container_is_written_as_it_was_before_a_hook_changed_it():
    def empty_all(number):
        value["rows"].clear()
        value.clear()
        return number.imag

    value = {"rows": [{"z": 1j}, {"z": 2}], "last": "kept"}
    assert toon.dumps(value, default=empty_all) == "rows[2]{z}:\n  1\n  2\nlast: kept"


def test_a_generator_may_reuse_its_row():
    def rows():
        row = {"at": {}}
        for row["n"] in range(2):
            row["at"]["x"] = row["n"]
            yield row

    text = "[2]{at{x},n}:\n  0,0\n  1,1"
    assert toon.dumps(rows()) == "".join(toon.iterencode(rows())) == text
    assert list(toon.chunks(rows(), 99)) == [toon.render(rows(), limit=2)] == [text]
