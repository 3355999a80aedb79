"""The types of other packages, tested against the real ones."""

import datetime as dt
import json

import pytest

import toon
from tests.support import package


def test_attrs():
    point = package("attrs").make_class("Point", ["x", "y"])
    assert toon.dumps([point(1, 2)]) == "[1]{x,y}:\n  1,2"


def test_msgspec_with_its_names():
    class User(package("msgspec").Struct, rename="camel"):
        user_id: int

    assert toon.dumps([User(1)]) == "[1]{userId}:\n  1"


def test_sqlalchemy_rows_and_results():
    sql = package("sqlalchemy")
    engine = sql.create_engine("sqlite://")
    with engine.connect() as db:

        def result():
            return db.execute(sql.text("select 1 id, 'Ada' name"))

        for rows in (result().all(), result(), result().mappings().all(), toon.Table(result())):
            assert toon.dumps(rows) == "[1]{id,name}:\n  1,Ada"
    engine.dispose()


def test_numpy():
    np = package("numpy")
    value = {
        "narrow": np.array([0.1, np.nan], "float32"),
        "grid": np.arange(4).reshape(2, 2),
        "scalars": [np.float32(0.1), np.int8(3), np.bool_(True), np.str_("a")],
        "times": np.array(["2026-03-04T05:06:07", "NaT"], "datetime64[ns]"),
        "records": np.array([(1, 0.1)], [("n", "i4"), ("x", "f4")]),
    }
    assert toon.loads(toon.dumps(value)) == {
        "narrow": [0.1, None],
        "grid": [[0, 1], [2, 3]],
        "scalars": [0.1, 3, True, "a"],
        "times": ["2026-03-04T05:06:07", None],
        "records": [{"n": 1, "x": 0.1}],
    }


def test_a_masked_structured_row_keeps_its_good_cells():
    np = package("numpy")
    rows = np.ma.array(
        [(1, 0.5), (2, 1.5), (3, 2.5)], [("n", "i4"), ("x", "f4")], mask=[(0, 1), (0, 0), (1, 1)]
    )
    assert toon.dumps(rows) == "[3]{n,x}:\n  1,null\n  2,1.5\n  null,null"
    assert toon.dumps(rows[0]) == "n: 1\nx: null"


def test_numpy_times_beyond_python_s_range_stay_times():
    np = package("numpy")
    for text in ("0000-01-01", "10000-01-01T00:00:00", "-001-01"):
        assert toon.loads(toon.dumps(np.array([text], "datetime64"))) == [text]
    assert toon.dumps(np.timedelta64(2 * 10**9, "D")) == "P2000000000D"
    assert toon.dumps(np.timedelta64(90, "m")) == "PT1H30M"


def test_multiindex_columns_are_field_groups():
    pd = package("pandas")
    frame = pd.DataFrame({"k": ["a", "a", "b"], "v": [1, 2, 3], "w": [4, 5, 6]})
    totals = frame.groupby("k").agg({"v": ["sum", "max"], "w": ["min"]})
    text = "[2]{k,v{sum,max},w{min}}:\n  a,3,2,4\n  b,3,3,6"
    for value in (totals, totals.reset_index(), toon.Table(totals)):
        assert toon.dumps(value) == "".join(toon.iterencode(value)) == text
    assert toon.dumps(toon.Table(totals, list("abcd"))).startswith("[2]{a,b,c,d}:\n  a,3,2,4")
    padded = pd.DataFrame([[1, 2]], columns=pd.MultiIndex.from_tuples([("a", ""), ("a", 7)]))
    assert toon.render(padded, "dict") == [{"a": {"": 1, "7": 2}}]
    with pytest.raises(toon.ToonEncodeError, match="duplicate column name"):
        toon.dumps(totals[[("v", "sum"), ("v", "sum")]])


def test_a_reader_of_record_batches_is_one_table():
    table = package("pyarrow").table({"n": range(5)})
    assert toon.dumps({"t": table.to_reader(2)}) == toon.dumps({"t": table})
    assert list(toon.chunks(table.to_reader(2), 99)) == [toon.dumps(table)]


def test_a_duckdb_relation_is_a_table_each_time():
    with package("duckdb").connect() as db:
        relation = db.sql("select range n, 0.1::float x, 1.50 d from range(2)")
        for value in (relation, relation, toon.Table(relation)):
            assert toon.dumps(value) == "[2]{n,x,d}:\n  0,0.1,1.5\n  1,0.1,1.5"


@pytest.fixture(params=["plain", "dataclass"])
def orm(request):
    """Give a session that has one user, that user's class, and the statements run since."""
    sql, orm = package("sqlalchemy"), package("sqlalchemy.orm")
    mixins = [orm.MappedAsDataclass] if request.param == "dataclass" else []

    class Base(*mixins, orm.DeclarativeBase):
        pass

    class Pet(Base):
        __tablename__ = "pet"
        owner: orm.Mapped[int] = orm.mapped_column(sql.ForeignKey("user.id"), primary_key=True)

    class User(Base):
        __tablename__ = "user"
        id: orm.Mapped[int] = orm.mapped_column(primary_key=True)
        name: orm.Mapped[str] = orm.mapped_column("full_name")
        bio: orm.Mapped[str] = orm.mapped_column(deferred=True)
        pets: orm.Mapped[list[Pet]] = orm.relationship()

    engine, statements = sql.create_engine("sqlite://"), []
    Base.metadata.create_all(engine)
    with orm.Session(engine) as session:
        session.add(User(id=1, name="Ada", bio="long", pets=[]))
        session.commit()
        session.expunge_all()
        user = session.scalars(sql.select(User)).one()
        sql.event.listen(engine, "before_cursor_execute", lambda *call: statements.append(call))
        yield session, user, statements
    engine.dispose()


def test_an_orm_object_gives_its_loaded_columns_and_runs_no_query(orm):
    _, user, statements = orm
    assert toon.dumps([user]) == toon.dumps(toon.Table([user])) == "[1]{id,name}:\n  1,Ada"
    assert statements == []


def test_an_expired_orm_object_is_an_error(orm):
    session, user, statements = orm
    session.commit()
    with pytest.raises(toon.ToonEncodeError, match="user: this User has expired"):
        toon.dumps({"user": user})
    assert statements == []


@pytest.mark.parametrize("expire", ["commit", "one column"])
def test_a_partly_expired_orm_object_is_an_error_until_it_is_refreshed(orm, expire):
    session, user, _ = orm
    assert user.bio == "long"
    if expire == "commit":
        session.commit()
        user.name = "Bo"
    else:
        session.expire(user, ["name"])
    with pytest.raises(toon.ToonEncodeError, match="this User has expired.* is not loaded"):
        toon.dumps(user)
    session.refresh(user)
    assert toon.dumps(user).startswith("id: 1\nname: Ada")


@pytest.mark.parametrize("orm", ["plain"], indirect=True)
def test_a_hook_is_offered_an_orm_object_first(orm):
    assert toon.dumps(orm[1], default=lambda user: user.name) == "Ada"
    assert toon.dumps(orm[1], default=json.JSONEncoder().default) == "id: 1\nname: Ada"


def test_pandas_missing_values_and_dtypes():
    pd = package("pandas")
    frame = pd.DataFrame(
        {
            "n": pd.array([2**60 + 1, None], "Int64"),
            "x": pd.array([0.1, None], "float32"),
            "at": pd.to_datetime(["2026-03-04", None]),
            "kind": pd.Categorical([7, None]),
            "s": ["a", None],
        }
    )
    assert toon.dumps(frame).split("\n") == [
        "[2]{n,x,at,kind,s}:",
        f"  {2**60 + 1},0.1,2026-03-04T00:00:00,7,a",
        "  null,null,null,null,null",
    ]


def test_pandas_keeps_an_index_unless_it_is_the_default():
    pd = package("pandas")
    frame = pd.DataFrame({"k": ["a", "b"], "v": [1, 2]})
    assert toon.dumps(frame.set_index("k")) == toon.dumps(frame) == "[2]{k,v}:\n  a,1\n  b,2"
    assert toon.dumps(frame[frame.v > 1]) == "[1]{index,k,v}:\n  1,b,2"
    assert toon.dumps(frame.v) == "[2]: 1,2"
    assert toon.dumps(pd.Series({"a": 1})) == "a: 1"
    assert toon.dumps(frame.groupby("k").v.sum()) == toon.dumps(frame)
    with pytest.raises(toon.ToonEncodeError, match="frame: duplicate column name 'k'"):
        toon.dumps({"frame": frame[["k", "k"]]})


@pytest.mark.parametrize("name", ["polars", "pyarrow", "pandas"])
def test_a_long_frame_is_written_as_its_rows(name):
    rows = [{"n": n, "day": dt.date(2026, 3, 4), "tags": ["a"]} for n in range(5000)]
    library = package(name)
    frame = library.Table.from_pylist(rows) if name == "pyarrow" else library.DataFrame(rows)
    assert toon.dumps(frame) == "".join(toon.iterencode(frame)) == toon.dumps(rows)
    assert toon.render(frame, limit=1).startswith("# first 1 of 5000\n")


def test_narrow_floats_in_polars_and_pyarrow():
    pl, pa = package("polars"), package("pyarrow")
    assert toon.dumps(pl.Series([0.1, None], dtype=pl.Float32)) == "[2]: 0.1,null"
    assert toon.dumps(pa.array([[0.1]], pa.list_(pa.float32()))) == "[1]:\n  - [1]: 0.1"


def test_a_multi_index_is_an_array_of_its_labels():
    index = package("pandas").MultiIndex.from_tuples([(1, "a"), (2, None)], names=["n", "s"])
    assert toon.loads(toon.dumps(index)) == [[1, "a"], [2, None]]


def test_an_arrow_time_keeps_its_nanoseconds():
    arrow = package("pyarrow")
    times = arrow.array([10**9 + 1, None], arrow.time64("ns"))
    assert toon.loads(toon.dumps(times)) == ["00:00:01.000000001", None]


FAR = 2**40  # In seconds, the year 36812.


@pytest.mark.parametrize(
    ("name", "make", "path"),
    [
        ("pyarrow", lambda pa: pa.array([0, 1, FAR, 2], pa.timestamp("s")), "v[2]"),
        ("pyarrow", lambda pa: pa.table({"t": pa.array([0, FAR], pa.timestamp("s"))}), "v[1].t"),
        ("pyarrow", lambda pa: pa.scalar(FAR, pa.timestamp("s")), "v"),
        ("pyarrow", lambda pa: pa.array([[0], [FAR]], pa.list_(pa.timestamp("s"))), "v[1]"),
        ("pyarrow", lambda pa: pa.array([2**62], pa.duration("s")), "v[0]"),
        ("polars", lambda pl: pl.DataFrame({"t": [0, 2**24]}).cast(pl.Date), "v[1].t"),
        ("polars", lambda pl: pl.Series([2**30]).cast(pl.Date), "v"),
    ],
)
def test_a_cell_that_python_cannot_hold_is_refused_at_its_path(name, make, path):
    with pytest.raises(toon.ToonEncodeError, match="Python cannot hold") as caught:
        toon.dumps({"v": make(package(name))})
    assert caught.value.path == path
