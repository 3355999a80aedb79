"""pydantic decides how its models are written, apart from numbers, sets and unknown values."""

import base64
import collections
import dataclasses
import datetime as dt
import enum
import itertools
import json
import re
import uuid
import zoneinfo
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar

import pytest

import toon
from tests.support import nested, package

pytestmark = pytest.mark.filterwarnings("error")
T = TypeVar("T")
EXACT = Decimal("0.12345678901234567890123")


@pytest.fixture
def p():
    return package("pydantic")


def data(value, **options):
    return toon.render(value, "dict", **options)


def holder(p, annotation, **config):
    config = p.ConfigDict(arbitrary_types_allowed=True, **config)
    return p.create_model("Holder", __config__=config, v=(annotation, ...))


def needs(p, version):
    if tuple(map(int, p.VERSION.split(".")[:2])) < version:
        pytest.skip(f"needs pydantic {version}")


def test_serializers_and_excluded_fields_apply(p):
    class User(p.BaseModel):
        name: str
        price: Decimal
        password: str = p.Field(exclude=True)
        token: p.SecretStr

        @p.field_serializer("name")
        def shout(self, name):
            return name.upper()

    user = User(name="ada", price="1.10", password="x", token="y")
    assert toon.dumps([user]) == "[1]{name,price,token}:\n  ADA,1.1,**********"


def test_a_mask_for_json_applies_at_any_depth(p):
    hidden = p.PlainSerializer(lambda _: "***", when_used="json")

    class Login(p.BaseModel):
        key: Annotated[str, hidden]
        pin: str

        @p.field_serializer("pin")
        def hide(self, pin, info):
            return "***" if info.mode_is_json() else pin

    class Page(p.BaseModel, Generic[T]):
        items: list[T]

    @dataclasses.dataclass
    class Box:
        inside: Any

    login, anything = Login(key="secret", pin="secret"), holder(p, Any)
    for value in (
        login,
        [login, login],
        Page(items=[login]),
        anything(v={"a": [Box(login)]}),
        anything(v=iter([login])),
        nested(60, lambda inner: anything(v=[inner]), login),
        holder(p, p.SerializeAsAny[p.BaseModel])(v=login),
        p.RootModel[Any](login),
        anything(v=collections.deque([login])),
        holder(p, enum.Enum("Kind", "ONE") | Annotated[str, hidden])(v="secret"),
    ):
        text = toon.dumps(value)
        assert "secret" not in text
        assert "***" in text


def test_what_pydantic_writes_as_json_is_what_we_write(p):
    class Token(p.SecretStr):
        pass

    class Colour(enum.Enum):
        RED = "red"

    class Cat(p.BaseModel):
        kind: Literal["cat"] = "cat"
        friends: "list[Cat]" = p.Field([])

    class Dog(p.BaseModel):
        kind: Literal["dog"] = "dog"
        name: str = p.Field("Rex", alias="Name")

    moment = dt.datetime(2026, 3, 4, tzinfo=dt.UTC)
    cases = [
        (Token, Token("secret")),
        (p.HttpUrl, "https://example.com"),
        (p.Base64Bytes, base64.b64encode(b"\x00\xff")),
        (bytes, "é".encode()),
        (re.Pattern, "a+"),
        (Path, "a/b"),
        (dt.datetime, moment),
        (Any, [moment, uuid.UUID(int=1), Colour.RED, b"a", dt.timedelta(1)]),
        (dict[Decimal, Colour], {1: "red"}),
        (tuple[int, str], (1, "a")),
        (Sequence[int], (1, 2)),
        (collections.deque[int], [1]),
        (Colour | Decimal | bytes | set[int] | Cat | str, "text"),
        (list[Cat | Dog], [Dog(), Cat(friends=[Cat()])]),
        (Annotated[Cat | Dog, p.Field(discriminator="kind")], Dog()),
        (Annotated[Decimal, p.PlainSerializer(lambda v: str(v), when_used="json")], "1.50"),
        (Annotated[Decimal, p.WrapSerializer(lambda v, dump: f"{dump(v)} EUR")], "5"),
        (Annotated[set[int], p.WrapSerializer(lambda v, dump: sum(dump(v)))], {1, 2}),
        (p.Json[Any], '{"a": [1]}'),
    ]
    for annotation, value in cases:
        model = holder(p, annotation)(v=value)
        assert data(model) == data([model] * 2)[1] == json.loads(model.model_dump_json())


def test_newer_types_of_pydantic(p):
    needs(p, (2, 10))

    class Link(p.HttpUrl):
        pass

    for annotation, value in [(Link, "https://example.com/"), (zoneinfo.ZoneInfo, "UTC")]:
        assert data(holder(p, annotation)(v=value)) == {"v": value}
    assert data(Link("https://example.com/")) == "https://example.com/"


def test_a_subclass_of_a_secret_is_masked_outside_a_model(p):
    assert data([type("Token", (p.SecretStr,), {})("secret")]) == ["**********"]


@pytest.mark.parametrize("is_typed", [True, False])
@pytest.mark.parametrize(
    ("config", "value"),
    [
        ({"ser_json_timedelta": "float"}, dt.timedelta(seconds=1.5)),
        ({"ser_json_bytes": "base64"}, b"\x00\xff"),
        ({"ser_json_inf_nan": "strings"}, float("-inf")),
        ({"ser_json_inf_nan": "null"}, float("nan")),
    ],
    ids=str,
)
def test_the_json_settings_apply(p, config, value, is_typed):
    if "strings" in config.values():
        needs(p, (2, 8))
    model = holder(p, type(value) if is_typed else Any, **config)(v=value)
    assert data(model, default=repr) == json.loads(model.model_dump_json())


def test_a_decimal_is_a_number_wherever_it_sits(p):
    inner = holder(p, Decimal)
    record = p.dataclasses.dataclass(dataclasses.make_dataclass("Record", [("v", Decimal)]))
    rate = enum.Enum("Rate", {"LOW": EXACT})
    cases = [
        (Decimal | None, EXACT, EXACT),
        (list[str | Decimal], [Decimal(5), "5"], [5, "5"]),
        (dict[str, tuple[Decimal, ...]], {"a": [EXACT]}, {"a": [EXACT]}),
        (Sequence[Decimal], [EXACT], [EXACT]),
        (Iterable[Decimal], iter([EXACT]), [EXACT]),
        (collections.OrderedDict[str, Decimal], {"a": EXACT}, {"a": EXACT}),
        (collections.defaultdict[str, list], {"a": [EXACT]}, {"a": [EXACT]}),
        (Mapping[str, Any], {"a": EXACT}, {"a": EXACT}),
        (collections.deque, [EXACT], [EXACT]),
        (tuple, [EXACT], [EXACT]),
        (NamedTuple("Pair", [("a", Decimal)]), [EXACT], [EXACT]),
        (package("typing_extensions").TypedDict("D", {"a": Decimal}), {"a": 1}, {"a": 1}),
        (dataclasses.make_dataclass("Plain", [("a", Decimal)]), {"a": 1}, {"a": 1}),
        (dict, {"a": (EXACT, Decimal("NaN"))}, {"a": [EXACT, None]}),
        (list, [inner(v=EXACT)], [{"v": EXACT}]),
        (inner, {"v": EXACT}, {"v": EXACT}),
        (record, record(EXACT), {"v": EXACT}),
        (rate, rate.LOW, EXACT),
        (Annotated[int, p.PlainSerializer(lambda _: EXACT)], 1, EXACT),
        (Annotated[int, p.PlainSerializer(lambda _: [EXACT], when_used="json")], 1, [EXACT]),
        (Annotated[int, p.PlainSerializer(lambda _: EXACT, return_type=Decimal)], 1, EXACT),
        (Annotated[Decimal, p.WrapSerializer(lambda v, dump: dump(v))], EXACT, EXACT),
        (Annotated[Decimal, p.AfterValidator(lambda v: abs(v)), p.Field(gt=0)], 7, 7),
        (Annotated[Decimal, p.PlainValidator(lambda v: Decimal(v))], 7, 7),
    ]
    for annotation, value, expected in cases:
        assert data(holder(p, annotation)(v=value)) == {"v": expected}, annotation
    assert data([record(EXACT)] * 2) == [{"v": EXACT}] * 2


def test_a_decimal_is_a_number_in_extras_computed_fields_and_a_model_serializer(p):
    class Order(p.BaseModel, extra="allow"):
        price: Decimal

        @p.computed_field
        def double(self) -> Decimal:
            return self.price * 2

        @p.model_serializer(mode="wrap")
        def with_tax(self, dump):
            return dump(self) | {"tax": EXACT}

    order = Order(price="1.5", tip=Decimal(1))
    assert data(order) == {"price": 1.5, "tip": 1, "double": 3, "tax": EXACT}


def test_a_polymorphic_field_keeps_the_decimal_of_a_subclass(p):
    needs(p, (2, 13))

    class Base(p.BaseModel, polymorphic_serialization=True):
        pass

    class Priced(Base):
        price: Decimal

    assert data(holder(p, list[Base])(v=[Base(), Priced(price=1)])) == {"v": [{}, {"price": 1}]}


def test_an_overridden_model_dump_applies(p):
    class User(p.BaseModel):
        price: Decimal
        note: str | None = None
        password: str = "secret"

        def model_dump(self, **options):
            dumped = super().model_dump(exclude_none=True, **options)
            del dumped["password"]
            return dumped

    user = User(price=EXACT)
    assert data([user, user]) == [{"price": EXACT}] * 2
    assert user == User(price=EXACT)


def test_the_options_of_an_overridden_model_dump_reach_into_untyped_fields(p):
    def overridden(**own):
        class Event(p.BaseModel):
            v: Any

            def model_dump(self, **options):
                return super().model_dump(**own, **options)

        return Event

    assert data(overridden(exclude={"v": {"key"}})(v={"key": 1, "a": 2})) == {"v": {"a": 2}}
    assert data(overridden(exclude_none=True)(v=[holder(p, Any)(v=None)])) == {"v": [{}]}


def test_a_class_that_deferred_its_build_is_written(p):
    assert data(holder(p, Decimal, defer_build=True).model_construct(v=EXACT)) == {"v": EXACT}


@pytest.mark.parametrize("annotation", [set[str | Decimal], frozenset, Any], ids=str)
def test_a_set_has_the_stable_order(p, annotation):
    model = holder(p, annotation)(v={*"hgfedcba", Decimal(10), Decimal(9)})
    assert data(model) == {"v": [9, 10, *"abcdefgh"]}


def test_what_pydantic_does_not_know_goes_to_our_converters_and_the_hook(p):
    np, pd = package("numpy"), package("pandas")

    class Odd:
        pass

    values = [np.float32(0.1), np.arange(2), pd.NaT, pd.DataFrame({"a": [1]}), range(1), Odd()]
    expected = [0.1, [0, 1], None, [{"a": 1}], [0], "odd"]
    assert data(holder(p, Any)(v=values), default=lambda _: "odd") == {"v": expected}
    for annotation in (Any, dict, dict[Any, Decimal]):
        keyed = holder(p, annotation)(v={np.int64(1): EXACT, np.int64(2): EXACT})
        assert data(keyed) == {"v": {"1": EXACT, "2": EXACT}}
    assert data(holder(p, np.ndarray)(v=np.arange(2))) == {"v": [0, 1]}
    with pytest.raises(toon.ToonEncodeError, match=r"\[1\].v\[5\]: cannot encode .* Odd"):
        toon.dumps([holder(p, Any)(v=v) for v in (1, values)])


@pytest.mark.parametrize("annotation", [bytes, Any])
@pytest.mark.parametrize("raw", [b"\x00\xff", b"a", b""])
def test_bytes_go_to_the_hook(p, annotation, raw):
    assert data(holder(p, annotation)(v=raw), default=list) == {"v": list(raw)}


def test_bytes_that_no_hook_takes_are_text_or_an_error(p):
    model = holder(p, bytes)
    assert data(model(v=b"a"), default=json.JSONEncoder().default) == {"v": "a"}
    assert data(holder(p, p.Base64Bytes)(v="AP8="), default=list)["v"].strip() == "AP8="
    with pytest.raises(toon.ToonEncodeError, match="v: cannot encode bytes"):
        toon.dumps(model(v=b"\xff"))


def test_an_iterator_is_read_once_and_a_serializer_runs_once(p):
    seen = []
    counted = Annotated[int, p.PlainSerializer(lambda n: seen.append(n) or n)]
    model = holder(p, Iterable[counted])
    assert data([model(v=iter([1, 2])), model(v=iter([3]))]) == [{"v": [1, 2]}, {"v": [3]}]
    assert seen == [1, 2, 3]
    assert data(holder(p, Any)(v=itertools.count()), limit=2) == {"v": [0, 1]}


@pytest.mark.parametrize("write", [toon.dumps, lambda value: "".join(toon.iterencode(value))])
def test_an_error_names_the_model_in_a_long_list(p, write):
    model = holder(p, Annotated[int, p.PlainSerializer(lambda n: 1 / (n - 270))])
    with pytest.raises(toon.ToonEncodeError, match=r"^rows\[270\]: pydantic cannot.*by zero"):
        write({"rows": [model(v=n) for n in range(300)]})


@pytest.mark.parametrize("annotation", [Any, dict])
def test_a_key_that_nobody_knows_is_an_error(p, annotation):
    with pytest.raises(toon.ToonEncodeError, match="a key is of a type"):
        toon.dumps(holder(p, annotation)(v={object(): 1, object(): 2}))


def test_a_cycle_through_a_model_is_an_error(p):
    model = holder(p, Any)(v=None)
    model.v = [model, model]
    with pytest.raises(toon.ToonEncodeError, match="circular"):
        toon.dumps(model)
