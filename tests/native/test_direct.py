"""Values that are not plain: the accelerator reads some itself, and calls back for the others."""

import dataclasses
import datetime as dt
import enum
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.native.leaks import leaks
from tests.native.test_equality import assert_same
from tests.support import nested, package
from toon import _native
from toon._values import direct_form

Pair = dataclasses.make_dataclass("Pair", ["a", "b"], repr=False)
Swapped = dataclasses.make_dataclass("Swapped", ["b", "a"], slots=True)
Other = dataclasses.make_dataclass("Other", ["a", "größe"])
Empty = dataclasses.make_dataclass("Empty", [])
MOMENT = dt.datetime(2026, 3, 4, 5, 6, 7)
Mixed = enum.Enum(
    "Mixed",
    {"TEXT": "a:b", "ONE": 1, "NAN": float("nan"), "LIST": (1, 2), "AT": MOMENT, "BAD": "\ud800"},
)
Size = enum.IntEnum("Size", ["SMALL"])


class Renamed(enum.Enum):
    ONE = 1

    @property
    def value(self):
        return "one"


class Zone(dt.tzinfo):
    """A time zone that runs any code."""

    def __init__(self, offset):
        self.offset = offset

    def utcoffset(self, _):
        return self.offset()


def without_b():
    pair = Pair(1, 2)
    del pair.b
    return pair


DAY = dt.timedelta(hours=23, minutes=59)
zones = st.sampled_from([None, dt.UTC, Zone(lambda: None), Zone(lambda: -DAY)]) | st.builds(
    dt.timezone,
    st.timedeltas(-DAY, DAY) | st.integers(-86399, 86399).map(lambda n: dt.timedelta(seconds=n)),
)
direct = (
    st.builds(dt.datetime.replace, st.datetimes(), tzinfo=zones)
    | st.builds(dt.time.replace, st.times(), tzinfo=zones)
    | st.dates()
    | st.decimals()
    | st.from_regex(r"-?[019]{1,23}(\.[0019]{1,20})?", fullmatch=True).map(Decimal)
    | st.integers(0, 2**128 - 1).map(lambda n: uuid.UUID(int=n))
    | st.sampled_from([MOMENT, *Mixed, *Size, *Renamed])
)
called_back = st.sampled_from(
    [Decimal("1.5"), 1j, b"", float("inf"), 10**30, {1}, range(2), Empty(), without_b(), {1: 2}]
)


def with_records(value, choose):
    """Turn some of the objects that have two members into dataclasses."""
    if type(value) is list:
        return [with_records(item, choose) for item in value]
    if type(value) is not dict:
        return value
    value = {key: with_records(item, choose) for key, item in value.items()}
    kind = choose([Pair, Pair, Pair, Swapped, Other, None]) if len(value) == 2 else None
    return kind(*value.values()) if kind else value


def values_with(scalars):
    plain = draw.values_of(st.sampled_from("ab"), draw.scalars | scalars)
    return st.builds(lambda value, rng: with_records(value, rng.choice), plain, st.randoms())


@given(values_with(direct) | values_with(direct | called_back), draw.styles, st.booleans())
def test_both_paths_write_the_same_and_call_a_hook_alike(value, style, canonical):
    def with_hook(write):
        seen = []
        return write(default=lambda odd: seen.append(odd) or [len(seen)]), seen

    style |= {"canonical": canonical}
    assert_same(lambda: toon.dumps(value, **style))
    assert_same(lambda: with_hook(lambda **hook: toon.dumps(value, comment="c", **style, **hook)))
    assert_same(lambda: with_hook(lambda **hook: toon.render([value], "dict", **hook)))


@given(values_with(direct | called_back), st.sampled_from([0, 256, 300]))
def test_both_paths_stream_a_long_list_alike(value, before):
    assert_same(lambda: "".join(toon.iterencode({"a": [MOMENT] * before + [value]})))


@given(st.text(), st.integers(0, 300), st.sampled_from(draw.PIECES), draw.styles)
def test_both_paths_write_long_strings_alike(text, at, piece, style):
    for long in ("x" * at + piece + "y" * (at % 19), text * 9 + piece * at):
        assert_same(lambda long=long: toon.dumps([long, {long: long}, [long] * 2], **style))
        assert_same(lambda long=long: toon.dumps(long, canonical=True))
        assert_same(lambda long=long: toon.render(long, "json-compact"))


def test_the_usual_types_are_not_declined():
    row = Pair(Swapped(MOMENT.replace(tzinfo=dt.UTC), MOMENT.date()), uuid.UUID(int=1))
    value = {
        "rows": [row, row],
        "items": [row, Size.SMALL, MOMENT.time(), Decimal("1.50")],
        "row": row,
    }
    assert _native.encode(value, None, 2, False, direct_form) == toon.dumps(value, comment="")[2:]


def test_a_field_that_runs_code_is_read_once():
    reads = []

    class Counted(Pair):
        a = property(lambda _: reads.append(1) or len(reads), lambda *_: None)

    assert toon.loads(toon.dumps([Counted(0, 0), Counted(0, 0), 1j], default=str))[1]["a"] == 2
    assert len(reads) == 2


def test_more_types_than_one_call_remembers():
    kinds = [dataclasses.make_dataclass(f"K{n}", ["a"]) for n in range(40)]
    assert toon.dumps([kind(MOMENT) for kind in kinds]) == toon.dumps([{"a": MOMENT}] * 40)


def test_both_paths_find_a_cycle_and_the_depth_limit_at_one_place():
    pair = Pair(MOMENT, [])
    pair.b.append({"up": pair})
    for value in (pair, [[pair]], pair.b, nested(201, lambda inner: Pair(inner, MOMENT))):
        with pytest.raises(toon.ToonEncodeError, match="circular|deeper than 200"):
            toon.dumps(value)
        assert_same(lambda value=value: toon.dumps(value))


def test_an_error_in_a_time_zone_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        toon.dumps([MOMENT.replace(tzinfo=Zone(lambda: 1 / 0))])


def containers_in(value):
    if type(value) in (dict, list, Pair):
        yield vars(value) if type(value) is Pair else value
        members = (
            value
            if type(value) is list
            else (vars(value) if type(value) is Pair else value).values()
        )
        for member in members:
            yield from containers_in(member)


@pytest.mark.parametrize("options", [{}, {"comment": "c"}], ids=str)
@pytest.mark.parametrize("cause", ["time zone", "question", "hook"])
def test_code_that_empties_the_containers_during_a_write_does_no_harm(cause, options):
    """The sanitizers see what goes wrong here, if the process survives it."""
    shapes = [
        lambda odd: [{"a": odd, "b": str(n) * 9} for n in range(3)],
        lambda odd: [{"a": {"x": str(n) * 9}, "b": {"x": odd}} for n in range(3)],
        lambda odd: [Pair(str(n) * 9, Pair(odd, n)) for n in range(3)],
        lambda odd: [Pair(odd if n == 2 else n, n) for n in range(3)],
        lambda odd: {f"k{n}": {"a": odd if n else 0.5} for n in range(3)},
        lambda odd: [{"a": 0.5}, odd, [odd, 1.5], {"a": odd, "b": [2.5]}],
        lambda odd: [odd, 1.5, 2.5],
    ]

    def empty_all():
        for container in [*containers_in(value)]:
            container.clear()
        return dt.timedelta(0)

    class Nosy(type):
        def __getattr__(cls, name):
            empty_all()
            raise AttributeError(name)

    for shape in shapes:
        odd = {
            "time zone": MOMENT.replace(tzinfo=Zone(empty_all)),
            "question": Nosy("Asked", (str,), {})("text"),
            "hook": 1j,
        }
        value = {"v": shape(odd.pop(cause))}
        with suppress(toon.ToonEncodeError):  # A dataclass has lost its fields.
            toon.loads(toon.dumps(value, default=lambda _: empty_all(), **options))
        assert value == {}


def test_records_that_another_thread_changes_do_no_harm():
    rows = [Pair(str(n), {"at": MOMENT}) for n in range(50)]

    def change():
        for n in range(20_000):
            rows[n % 50] = Pair(str(n), {"at": range(1) if n % 99 == 0 else MOMENT})
            rows[n % 47].a = str(-n)
            rows[n % 43].b["at"] = MOMENT.replace(microsecond=n)

    with ThreadPoolExecutor(1) as pool:
        changing = pool.submit(change)
        while not changing.done():
            assert len(toon.loads(toon.dumps(rows))) == 50
        changing.result()


UNITS = {"s": 1, "ms": 10**3, "us": 10**6}


@given(st.lists(st.datetimes()), st.sampled_from(list(UNITS)), st.sampled_from([None, dt.UTC]))
def test_ticks_are_spelled_as_their_datetimes(moments, unit, zone):
    epoch, tick = dt.datetime(1970, 1, 1), dt.timedelta(seconds=1) / UNITS[unit]
    ticks = [(moment - epoch) // tick for moment in moments]
    texts = [(epoch + n * tick).replace(tzinfo=zone).isoformat() for n in ticks]
    assert _native.iso_times([*ticks, None], UNITS[unit], bool(zone)) == [*texts, None]
    assert _native.iso_times([10**12], 1, False) is None


@pytest.mark.parametrize("name", ["pandas", "polars", "pyarrow"])
def test_both_paths_write_frames_alike(name):
    pa, library = package("pyarrow"), package(name)

    def frame(**columns):
        table = pa.table(columns)
        return {"pandas": table.to_pandas, "polars": lambda: library.from_arrow(table)}.get(
            name, lambda: table
        )()

    ticks = [0, None, -1, 1_700_000_000_123_456_789 // 10**6, 1000]
    frames = [
        frame(at=pa.array(ticks, pa.timestamp(unit, zone)), s=["", "a:b", "#", None, "1"])
        for unit in ("ms", "us", "ns")
        for zone in (None, "UTC", "Asia/Kolkata")
    ]
    frames += [frame(s=["", "a,b", "#"]), frame(x=[0.5, float("nan")], d=[MOMENT.date(), None])]
    frames += [
        frame(n=[1], d=[Decimal("1.5")]),
        frame(n=[[1], [2]]),
        frame(n=[{"a": 1}]),
        frame(n=[]),
    ]
    for each in frames:
        for value in (each, {"a": each}, [each], [{"a": each}] * 2, {"a": each, "b": 1j}):
            for style in ({}, {"canonical": True, "delimiter": "\t"}):
                assert_same(lambda value=value, style=style: toon.dumps(value, **style))
    for levels in (198, 199):
        assert_same(lambda n=levels: toon.dumps(nested(n, lambda it: {"k": it}, frames[0])))
    assert _native.encode({"a": frames[0]}, None, 2, False, direct_form)


class Columns:
    def __init__(self, last):
        self.read = ["a", "b"], [["x", "y"], [MOMENT, last]]


ZONED = [MOMENT.replace(tzinfo=zone) for zone in (dt.UTC, dt.timezone(DAY), Zone(lambda: DAY))]
ROW = Pair(Swapped(ZONED[0], uuid.UUID(int=2**127)), Mixed.TEXT)
VALUE = {"rows": [ROW, ROW], "taken back": [ROW, ROW, 1], "times": ZONED, "row": ROW}
ENDS = [1, Decimal("1.5"), Decimal("1e30"), 1j, without_b(), {1: 2}, Mixed.LIST, "\ud800"]


def write_each(**options):
    for end in ENDS:
        with suppress(toon.ToonEncodeError):
            toon.dumps([VALUE, {"end": [end]}], **options)


CALLS = {
    "write": write_each,
    "convert": lambda: write_each(comment="c", default=repr),
    "frames": lambda: [
        _native.encode({"a": Columns(end)}, None, 2, False, lambda _: lambda it: it.read)
        for end in (1, 1j)
    ],
    "ticks": lambda: [_native.iso_times([10**9, None, end], 1, True) for end in (1, 10**15)],
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_nothing_leaks(call):
    held = [VALUE, ROW, ROW.a, Pair, Mixed.TEXT.value, *ZONED, ZONED[1].tzinfo, *ENDS[1:]]
    assert not leaks(call, [*held, direct_form(Pair), ROW.a.a.int, DAY])
