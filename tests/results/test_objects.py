"""What Results shows of objects, and what it leaves hidden."""

import json
import sqlite3
import threading
from collections import namedtuple
from contextlib import closing
from dataclasses import dataclass, field, make_dataclass
from datetime import date
from decimal import Decimal
from types import SimpleNamespace
from typing import Any, NamedTuple

import pytest

import toon
from tests.support import package
from toon._results.snapshots import snapshot

SECRET = "hunter2"
INF = float("inf")


def shown(value):
    return json.loads(toon.Results(None, format="json").show(value))


@dataclass
class Account:
    user: str
    key: str = field(repr=False)


def masking(self):
    return f"{self.user}:***"


def attrs_account(way=False):
    attrs = package("attrs")
    return attrs.make_class("Account", {"user": attrs.field(), "key": attrs.field(repr=way)})


def model(module="pydantic", **options):
    pydantic = package(module)
    return pydantic.create_model("Account", user=(str, ...), key=(str, pydantic.Field(**options)))


def pydantic_dataclass(make_field):
    @package("pydantic.dataclasses").dataclass
    class Account:
        user: str
        key: str = make_field(repr=False)

    return Account


def computing_model():
    pydantic = package("pydantic")

    class Account(model(exclude=True)):
        @pydantic.computed_field(repr=False)
        def header(self) -> str:
            return self.key

        @pydantic.model_validator(mode="before")
        @classmethod
        def check(cls, data):
            return data

    return Account


def old_model_with_its_own_dict():
    class Account(model("pydantic.v1")):
        def dict(self, **options):
            return super().dict(exclude={"key"})

    return Account


def with_mask(base, method="__repr__"):
    return type(base)("Account", (base,), {method: masking, "__module__": __name__})


Pair = namedtuple("Pair", "user key")
LEAVE_OUT = {
    "dataclass": lambda: Account,
    "attrs": attrs_account,
    "pydantic, repr": lambda: model(repr=False),
    "pydantic, exclude": lambda: model(exclude=True),
    "pydantic, computed": computing_model,
    "pydantic dataclass": lambda: pydantic_dataclass(field),
    "pydantic dataclass, Field": lambda: pydantic_dataclass(package("pydantic").Field),
    "pydantic 1, repr": lambda: model("pydantic.v1", repr=False),
    "pydantic 1, exclude": lambda: model("pydantic.v1", exclude=True),
    "pydantic 1, dict": old_model_with_its_own_dict,
}
MASK = {
    "named tuple": lambda: with_mask(Pair),
    "named tuple, str": lambda: with_mask(Pair, "__str__"),
    "dataclass": lambda: with_mask(make_dataclass("Base", [("user", str), ("key", str)])),
    "attrs": lambda: with_mask(attrs_account(True)),
    "msgspec": lambda: with_mask(package("msgspec").defstruct("Base", ["user", "key"])),
    "pydantic": lambda: with_mask(model()),
    "pydantic 1": lambda: with_mask(model("pydantic.v1")),
}


def in_model(value, annotation=Any, module="pydantic"):
    pydantic = package(module)
    if module == "pydantic":
        config = {"arbitrary_types_allowed": True}
        holder = pydantic.create_model("Holder", it=(annotation, ...), __config__=config)
        return holder.model_construct(it=value)
    return pydantic.create_model("Holder", it=(annotation, ...))(it=value)


def in_typed_model(value):
    if hasattr(value, "__config__"):
        return in_model([value])  # pydantic 2 takes no model of pydantic 1 as a type.
    return in_model([value], list[type(value) | None])


def in_filtering_model(value):
    class Holder(type(in_model(None))):
        def model_dump(self, **options):
            return super().model_dump(exclude={"it": {"drop"}}, **options)

    return Holder(it={"drop": 1, "keep": [value]})


# Each place, and the data that it gives around a value.
PLACES = {
    "alone": (lambda it: it, lambda it: it),
    "many": (lambda it: [it] * 300, lambda it: [it] * 300),
    "deep": (lambda it: {"a": iter([(it,)])}, lambda it: {"a": [[it]]}),
    "namespace": (lambda it: SimpleNamespace(it=it), lambda it: {"it": it}),
    "dataclass": (lambda it: make_dataclass("Box", ["it"])(it), lambda it: {"it": it}),
    "struct": (lambda it: package("msgspec").defstruct("Box", ["it"])(it), lambda it: {"it": it}),
    "cell": (
        lambda it: package("pandas").DataFrame({"it": [0, it]}),
        lambda it: [{"it": 0}, {"it": it}],
    ),
    "untyped field": (lambda it: in_model({"k": [it]}), lambda it: {"it": {"k": [it]}}),
    "typed field": (in_typed_model, lambda it: {"it": [it]}),
    "filtered field": (in_filtering_model, lambda it: {"it": {"keep": [it]}}),
    "old field": (lambda it: in_model([it], module="pydantic.v1"), lambda it: {"it": [it]}),
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("kind", LEAVE_OUT)
def test_a_hidden_field_is_left_out_anywhere(kind, place):
    put, around = PLACES[place]
    assert shown(put(LEAVE_OUT[kind]()(user="ada", key=SECRET))) == around({"user": "ada"})


@pytest.mark.parametrize("kind", LEAVE_OUT)
def test_a_hidden_field_is_no_column_of_a_table(kind):
    assert shown(toon.Table([LEAVE_OUT[kind]()(user="ada", key=SECRET)])) == [{"user": "ada"}]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("kind", MASK)
def test_an_object_that_masks_itself_is_shown_as_its_own_text(kind, place):
    put, around = PLACES[place]
    assert shown(put(MASK[kind]()(user="ada", key=SECRET))) == around("ada:***")


@pytest.mark.parametrize("place", PLACES)
def test_the_password_of_a_database_url_is_masked_in_dumps_too(place):
    put, around = PLACES[place]
    url = package("sqlalchemy").make_url(f"postgresql://ada:{SECRET}@db/shop")
    expected = around("postgresql://ada:***@db/shop")
    assert shown(put(url)) == expected
    if place not in ("old field", "filtered field"):
        assert toon.loads(toon.dumps(put(url), default=vars)) == expected


def test_dumps_masks_tuples_and_writes_all_fields_of_other_records():
    class Login(tuple):
        def __repr__(self):
            return "Login(<redacted>)"

    assert toon.dumps([Login(["ada", SECRET]), with_mask(Pair)("ada", SECRET)], delimiter="|") == (
        toon.dumps(["Login(<redacted>)", "ada:***"], delimiter="|")
    )
    for kind in (Account, attrs_account(), model(repr=False), MASK["dataclass"]()):
        record = kind(user="ada", key=SECRET)
        assert "key" not in shown(record)
        assert toon.dumps(record) == f"user: ada\nkey: {SECRET}"


def test_texts_mappings_and_unknown_objects_keep_their_masks():
    class Token(str):
        def __repr__(self):
            return "Token('********')"

    class Headers(dict):
        def __repr__(self):
            return "Headers({'authorization': '[secure]'})"

    class Setting:
        def __repr__(self):
            return "Setting(REDACTED)"

        def __str__(self):
            return SECRET

    values = [Token(SECRET), Headers(authorization=SECRET), Setting()]
    assert shown(values) == shown(in_model(values))["it"] == [*map(repr, values)]
    assert toon.Results().show(Token(SECRET)) == "Token('********')"


def test_a_field_that_attrs_prints_by_a_function_is_shown_so():
    account = attrs_account(lambda key: key[:2] + "…")("ada", SECRET)
    assert shown([account]) == [{"user": "ada", "key": "hu…"}]


def test_a_hidden_field_needs_no_value():
    client = make_dataclass("Client", ["name", ("pool", Any, field(init=False, repr=False))])
    assert shown(client("a")) == {"name": "a"}


@pytest.mark.parametrize(
    "printer",
    [
        lambda it: f"<Review {it.title}>",
        lambda it: f"{it.title} {'*' * it.stars}",
        lambda it: 1 / 0,
    ],
    ids=["brief", "stars", "broken"],
)
@pytest.mark.parametrize("title", ["Dune", "***Dune***\n"])
def test_a_text_with_no_mask_hides_nothing(printer, title):
    class Review(NamedTuple):
        title: str
        stars: int
        __repr__ = printer

    review = Review(title, 4)
    assert shown(review) == toon.loads(toon.dumps(review)) == {"title": title, "stars": 4}


def test_an_object_with_only_an_address_is_named_by_its_type():
    class Handle:
        pass

    assert shown([Handle(), shown]) == [
        "(not shown: an object of type Handle)",
        "(not shown: an object of type function)",
    ]
    assert "unlocked" in shown(threading.Lock())


@pytest.fixture
def shop():
    """Give a session, its classes of users, and the statements that it has run."""
    sql, orm = package("sqlalchemy"), package("sqlalchemy.orm")

    class Base(orm.DeclarativeBase):
        pass

    class Columns:
        id: orm.Mapped[int] = orm.mapped_column(primary_key=True)
        user: orm.Mapped[str]

    class Plain(Columns, Base):
        __tablename__ = "plain"
        bio: orm.Mapped[str | None] = orm.mapped_column(deferred=True)

        def __repr__(self):
            return self.bio

    class Masked(Columns, Base):
        __tablename__ = "masked"
        key: orm.Mapped[str]
        __repr__ = masking

    class Hiding(orm.MappedAsDataclass, Base):
        __tablename__ = "hiding"
        id: orm.Mapped[int] = orm.mapped_column(primary_key=True)
        key: orm.Mapped[str] = orm.mapped_column(repr=False)

    engine, statements = sql.create_engine("sqlite://"), []
    Base.metadata.create_all(engine)
    with orm.Session(engine) as session:
        session.add_all([Plain(user="ada"), Masked(user="ada", key=SECRET), Hiding(1, SECRET)])
        session.commit()
        sql.event.listen(engine, "before_cursor_execute", lambda *call: statements.append(call))
        yield session, [Plain, Masked, Hiding], statements
    engine.dispose()


def test_orm_rows_show_their_columns_with_no_query(shop):
    session, kinds, statements = shop
    rows = [session.get(kind, 1) for kind in kinds]
    statements.clear()
    assert shown(rows) == [{"id": 1, "user": "ada"}, "ada:***", {"id": 1}]
    session.commit()
    assert all("has expired" in text for text in shown(rows))
    assert "has expired" in shown(in_model(rows[2], kinds[2]))
    assert statements == []


def test_a_source_with_no_rows_keeps_its_column_names(shop):
    query, empty = "select 1 id, 2 id where 0", {"columns": ["id", "id_2"], "rows": []}
    with closing(sqlite3.connect(":memory:")) as database:
        assert shown(database.execute(query)) == empty
        assert shown({"found": database.execute(query)}) == {"found": empty}
        assert shown(database.execute("create table t (a)")) == []
    assert shown(shop[0].execute(package("sqlalchemy").text(query))) == empty
    assert shown(package("pandas").DataFrame(columns=["id", "id"])) == empty
    assert shown(toon.Table([], ["id", "id_2"])) == empty


@pytest.mark.parametrize("factory", [None, sqlite3.Row])
def test_an_awkward_cell_late_in_a_long_cursor_is_mended_alone(factory):
    query = """with recursive r(n) as (select 0 union all select n + 1 from r where n < 9000)
        select n, iif(n = 8999, x'e9', 'a') "it's", n from r"""
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = factory
        rows = shown(database.execute(query))
    assert rows == [{"n": n, "it's": r"\xe9" if n == 8999 else "a", "n_2": n} for n in range(9001)]


def test_a_cursor_may_name_its_columns_only_once_it_has_fetched():
    class Cursor:
        description = fetchone = None

        def __iter__(self):
            self.description = [("id",)]
            yield from [(1,), (2,)]

    assert shown(Cursor()) == [{"id": 1}, {"id": 2}]


def test_a_model_that_cannot_be_dumped_costs_only_its_own_place():
    pydantic = package("pydantic")

    class Share(pydantic.BaseModel):
        n: int

        @pydantic.field_serializer("n")
        def inverse(self, n):
            return 1 / n

    first, second, third = shown([Share(n=1), Share(n=0), Share(n=2)])
    assert (first, third) == ({"n": 1}, {"n": 0.5})
    assert second.startswith("(not shown: pydantic cannot serialize Share")


INFINITE = {
    "floats": lambda it: it,
    "decimals": lambda it: [*map(Decimal, it)],
    "numpy": lambda it: package("numpy").array(it),
    "narrow numpy": lambda it: package("numpy").array(it, "float32"),
    "pandas": lambda it: package("pandas").Series(it, dtype="float32"),
    "polars": lambda it: package("polars").Series(it).cast(package("polars").Float32),
    "pyarrow": lambda it: package("pyarrow").array(it, "float32"),
    "typed field": lambda it: package("pydantic").RootModel[list[float]](it),
    "untyped field": lambda it: package("pydantic").RootModel[Any](it),
    "inner model": lambda it: package("pydantic").RootModel[Any](INFINITE["typed field"](it)),
    "decimal field": lambda it: package("pydantic").RootModel[Any]([*map(Decimal, it)]),
}


@pytest.mark.parametrize("kind", INFINITE)
def test_infinity_is_a_word_in_results_and_null_in_dumps(kind):
    numbers = INFINITE[kind]([INF, -INF, INF - INF, 0.5])
    assert shown(numbers) == ["Infinity", "-Infinity", None, 0.5]
    assert toon.dumps(numbers) == "[4]: null,null,null,0.5"


def test_infinity_in_a_frame():
    frame = package("pandas").DataFrame({"a": [INF], "b": [-INF]}).astype({"b": "float32"})
    assert shown(frame) == [{"a": "Infinity", "b": "-Infinity"}]
    assert toon.dumps(frame) == "[1]{a,b}:\n  null,null"


def test_a_snapshot_has_the_data_of_its_text():
    rows = [{"n": 1}]
    assert snapshot(rows).value is rows
    document = snapshot(iter([{"day": date(2026, 1, 2)}]))
    assert document.value == json.loads(document.text) == [{"day": "2026-01-02"}]
