"""The types of other packages, tested against the real ones."""

import datetime as dt
from decimal import Decimal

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


def test_pydantic_serializers_and_excluded_fields():
    pydantic = package("pydantic")

    class User(pydantic.BaseModel):
        name: str
        price: Decimal
        password: str = pydantic.Field(exclude=True)
        token: pydantic.SecretStr

        @pydantic.field_serializer("name")
        def shout(self, name):
            return name.upper()

    user = User(name="ada", price="1.10", password="x", token="y")
    assert toon.dumps([user]) == "[1]{name,price,token}:\n  ADA,1.1,**********"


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
