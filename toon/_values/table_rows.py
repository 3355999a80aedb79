"""A Table's rows as objects, checked as they arrive."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from toon._errors import Fault, ToonEncodeError, plural
from toon._paths import format_path
from toon._syntax import Stream, fits, table_fields
from toon._values.converters import (
    converter_for,
    frame_opener,
    frame_records,
    key_text,
    last_resort,
    unique_names,
)
from toon._values.kinds import NAME_THEM, is_a
from toon._values.models import record_maker
from toon._values.table import Table


def column_names(source: Any) -> list[str]:
    """Return the names that a Table, a cursor or a frame has without a row being read."""
    if isinstance(source, Table):
        fields = source.fields
        return column_names(source.rows) if fields is None else [*map(key_text, fields)]
    if opener := frame_opener(source.__class__):
        frame = opener(source)
        if frame.has_groups:
            return [".".join(filter(None, map(key_text, name))) for name in frame.names]
        return [*map(key_text, frame.names)]
    if is_a(type(source), "sqlalchemy.engine", "Result", "MappingResult"):
        return [*map(key_text, source.keys())]
    if hasattr(source, "fetchone"):
        return [key_text(column[0]) for column in getattr(source, "description", None) or ()]
    return []


def table_records(table: Table, path: str) -> Iterator[dict[Any, Any]]:
    """Yield each row as an object, and hold the rows to the table's count."""
    index = 0
    try:
        for record in _records(table):
            if index == table.count:
                raise Fault(f"row {index + 1} is one more than the count of {table.count}")
            yield record
            index += 1
        if table.count is not None and index < table.count:
            raise Fault(
                f"row {index + 1} is missing: the count is {table.count}, but the rows end"
                f" after {index}"
            )
    except Fault as fault:
        raise ToonEncodeError(fault.msg, f"{path}[{index}]") from None


def _records(table: Table) -> Iterator[dict[Any, Any]]:
    if table.fields is None and frame_opener(table.rows.__class__):
        yield from frame_records(table.rows)
        return
    names = unique_names(table.fields or ())
    source_names: list[str] = []
    own, order = source_names, names
    usual, make = None, record_maker()
    for number, row in enumerate(_rows(table.rows), 1):
        if type(row) is usual and len(row) == len(names):  # All else was checked for the last row.
            yield make(*row)
            continue
        if number == 1:  # Some cursors have no description until they have fetched.
            source_names = column_names(table.rows)
        if (latest := source_names or row_names(row)) != own:
            own = latest
            if table.fields is None:
                names = _own_names(own, row)
            order = names if isinstance(row, Mapping) and not _is_row(row) else _order(own, names)
        record = _record(row, order, number)
        yield record if order is names else {name: record[name] for name in names}
        if source_names and order is names and isinstance(row, Sequence):
            usual, make = type(row), record_maker(*names)


def _rows(source: Any) -> Iterable[Any]:
    if opener := frame_opener(source.__class__):
        return opener(source).rows()
    if not hasattr(source, "__iter__") and hasattr(source, "fetchone"):
        return iter(source.fetchone, None)  # DB-API leaves iteration optional.
    if isinstance(source, str | Mapping) or not isinstance(source, Iterable):
        raise Fault(f"a Table takes an iterable of rows, not {type(source).__name__}")
    return source


def _own_names(own: list[str], row: Any) -> list[str]:
    if "" in own and is_a(type(row), "psycopg2.extras", "DictRow"):
        raise Fault(f"two columns have one name; {NAME_THEM}")
    return unique_names(own)


def _is_row(row: Any) -> bool:
    """Tell a row that has positions, though it is no Sequence."""
    return is_a(type(row), "sqlalchemy.engine.row", "RowMapping")


def row_names(row: Any) -> list[str]:
    """Return the names of a row that has both names and positions."""
    if type(row) in (tuple, list, dict) or not (isinstance(row, Sequence) or _is_row(row)):
        return []
    if hasattr(row, "_fields"):
        return list(row._fields)
    names = list(row.keys()) if hasattr(row, "keys") else []
    if is_a(type(row), "psycopg2.extras", "DictRow") and len(names) < len(row):
        # Of two columns with one name, its index keeps only the last.
        places = {at: name for name, at in row._index.items()}
        return [places.get(at, "") for at in range(len(row))]
    return names


def _order(own: list[str], names: list[str]) -> list[str]:
    """Return the field for each of a row's `own` columns: by name, or else by position."""
    for spell in (str, str.casefold):  # Databases differ in the case that they report.
        by_name = {spell(name): name for name in names}
        if sorted(map(spell, own)) == sorted(by_name) and len(by_name) == len(names):
            return names if own == names else [by_name[spell(name)] for name in own]
    taken = set(own)
    if len(own) == len(names):
        for at, (name, was) in enumerate(zip(names, own, strict=True), 1):
            if name != was and name in taken and was and own.count(name) == 1:
                raise Fault(
                    f"fields would call column {at}, {was!r}, by the name of another, {name!r};"
                    " list the columns' own names in any order, or keep each in its place"
                )
    return names


def _record(row: Any, names: list[str], number: int) -> dict[Any, Any]:
    if type(row) not in (tuple, list, dict):
        row = _opened(row, bool(names), number)
    if type(row) is dict:
        if not names:
            return row
        if missing := [name for name in names if name not in row]:
            raise Fault(f"row {number} has no field {missing[0]!r}")
        if len(row) > len(names):
            extra = next(key for key in row if key not in names)
            raise Fault(f"row {number} has the field {extra!r}, which is not among the fields")
        return {name: row[name] for name in names}
    if not names:
        raise Fault(f"row {number} has no field names; pass fields= to the Table")
    if len(row) != len(names):
        raise Fault(
            f"row {number} has {plural(len(row), 'value')} for {plural(len(names), 'field')}"
        )
    return dict(zip(names, row))  # noqa: B905


def _opened(row: Any, has_names: bool, number: int) -> Any:
    """Return a row of another type as a dict, or as a tuple to be named by position."""
    if not isinstance(row, str | bytes):
        if has_names and (isinstance(row, Sequence) or _is_row(row)):
            return tuple(row.values() if _is_row(row) else row)
        converter = converter_for(row.__class__) or last_resort(row.__class__)
        opened = converter(row) if converter else None
        if type(opened) is dict:
            return opened
        if isinstance(opened, list | Iterator):
            return tuple(opened)
    raise Fault(f"row {number} is a {type(row).__name__}, not a tuple or a mapping")


def stream_table(
    table: Table, normalise: Callable[[Iterable[Any]], Iterator[Any]], steps: list[str | int]
) -> Stream:
    """Stream a table that has a count. Its first row decides the header."""
    path = format_path(steps)
    records = normalise(table_records(table, path))
    first = next(records)
    fields = table_fields([first])

    def batches() -> Iterator[list[Any]]:
        for index, record in enumerate(chain([first], records)):
            if fields and not fits(record, fields):
                raise ToonEncodeError(
                    f"row {index + 1} does not fit the header that row 1 gave; leave out count=,"
                    " so that the form can follow from all the rows",
                    f"{path}[{index}]",
                )
            yield [record]

    return Stream(table.count or 0, False, fields, batches())
