"""Which name each value of a Table's row goes under."""

import collections
import sqlite3
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

import toon
from tests.support import package
from toon._values import column_names


def sqlite_rows(stack, query, row_factory=sqlite3.Row):
    db = stack.enter_context(closing(sqlite3.connect(":memory:")))
    db.row_factory = row_factory
    return db.execute(query)


def sqlalchemy_result(stack, query):
    sql = package("sqlalchemy")
    engine = sql.create_engine("sqlite://")
    stack.callback(engine.dispose)
    return stack.enter_context(engine.connect()).execute(sql.text(query))


def dict_rows(stack, query):
    """Make psycopg2's rows as its cursor does, with no server."""
    cursor = sqlite_rows(stack, query, None)
    index = collections.OrderedDict((c[0], at) for at, c in enumerate(cursor.description))
    source = SimpleNamespace(index=index, description=cursor.description)
    for values in cursor:
        row = package("psycopg2.extras").DictRow(source)
        row[:] = values
        yield row


def pandas_frame(stack, query):
    cursor = sqlite_rows(stack, query, None)
    return package("pandas").DataFrame(list(cursor), columns=[c[0] for c in cursor.description])


def arrow_table(stack, query):
    frame = pandas_frame(stack, query)
    return package("pyarrow").table([list(c) for _, c in frame.items()], list(frame.columns))


NAMED_SOURCES = {
    "cursor": lambda *it: sqlite_rows(*it, None),
    "cursor of rows": sqlite_rows,
    "SQLAlchemy result": sqlalchemy_result,
    "SQLAlchemy mapping result": lambda *it: sqlalchemy_result(*it).mappings(),
    "pandas": pandas_frame,
    "pyarrow": arrow_table,
    "pyarrow reader": lambda *it: arrow_table(*it).to_reader(),
    "duckdb": lambda stack, query: stack.enter_context(package("duckdb").connect()).sql(query),
}
SOURCES = NAMED_SOURCES | {
    "sqlite3.Row": lambda *it: sqlite_rows(*it).fetchall(),
    "DictRow": dict_rows,
    "SQLAlchemy rows": lambda *it: sqlalchemy_result(*it).all(),
    "SQLAlchemy mappings": lambda *it: sqlalchemy_result(*it).mappings().all(),
}
USER = "select 1 as id, 'Ada' as name"
JOIN = USER + ", 7 as id"


@pytest.fixture(params=SOURCES)
def rows(request):
    with ExitStack() as stack:
        yield lambda query: SOURCES[request.param](stack, query)


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        (None, "{id,name}:\n  1,Ada"),
        (["name", "id"], "{name,id}:\n  Ada,1"),
        (["Name", "ID"], "{Name,ID}:\n  Ada,1"),
        (["key", "name"], "{key,name}:\n  1,Ada"),
    ],
    ids=str,
)
def test_fields_reorder_the_own_names_and_otherwise_rename(rows, fields, text):
    assert toon.dumps(toon.Table(rows(USER), fields)) == "[1]" + text


def test_a_field_never_takes_the_name_of_another_column(rows):
    with pytest.raises(toon.ToonEncodeError, match="column 1, 'id', by the name of another"):
        toon.dumps(toon.Table(rows(USER), ["name", "key"]))


def test_duplicate_names_are_an_error_that_fields_cure(rows):
    with pytest.raises(toon.ToonEncodeError, match=r"name.*Table\(rows, fields="):
        toon.dumps(toon.Table(rows(JOIN)))
    for fields in (["id", "name", "pet"], ["user", "name", "id"]):
        text = f"[1]{{{','.join(fields)}}}:\n  1,Ada,7"
        assert toon.dumps(toon.Table(rows(JOIN), fields)) == text


@pytest.mark.parametrize("rows", sorted(SOURCES.keys() - {"DictRow"}), indirect=True)
def test_duplicate_names_are_an_error_without_a_table(rows):
    with pytest.raises(toon.ToonEncodeError, match="duplicate column name 'id'"):
        toon.dumps(rows(JOIN))


def test_each_row_is_read_by_its_own_names():
    ab, ba = collections.namedtuple("AB", "a b"), collections.namedtuple("BA", "b a")
    mixed = [ab(1, 2), ba(2, 1), (1, 2), {"b": 2, "a": 1}]
    assert toon.render(toon.Table(mixed, ["a", "b"]), "dict") == [{"a": 1, "b": 2}] * 4
    assert toon.render(toon.Table(mixed[:2] + mixed[3:]), "dict") == [{"a": 1, "b": 2}] * 3


def test_fields_cure_an_index_that_has_the_name_of_a_column():
    frame = package("pandas").DataFrame({"k": ["a"]}).set_index("k", drop=False)
    assert toon.dumps(toon.Table(frame, ["index", "k"])) == "[1]{index,k}:\n  a,a"


@pytest.mark.parametrize("rows", NAMED_SOURCES, indirect=True)
def test_an_empty_source_still_has_its_column_names(rows):
    source = rows(USER + " where 0")
    assert toon.dumps(source) == "[]"
    assert column_names(source) == column_names(toon.Table(source)) == ["id", "name"]
    assert column_names(toon.Table(source, ["a", "b"])) == ["a", "b"]


def test_other_values_have_no_column_names():
    for value in ([], {"a": 1}, None, iter([]), toon.Table([])):
        assert column_names(value) == []
