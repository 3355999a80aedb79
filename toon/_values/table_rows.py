"""A Table's rows as objects, checked as they arrive."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from toon._errors import Fault, ToonEncodeError, plural
from toon._syntax import Stream, fits, format_path, table_fields
from toon._values.converters import converter_for, unique_names
from toon._values.table import Table


def table_records(table: Table, path: str) -> Iterator[dict[Any, Any]]:
    """Yield each row as an object, and hold the rows to the table's count."""
    index = 0
    try:
        names = None if table.fields is None else unique_names(table.fields)
        for row in _rows(table.rows):
            if index == table.count:
                raise Fault(f"row {index + 1} is one more than the count of {table.count}")
            if names is None:  # Some cursors have no description until they have fetched.
                names = unique_names(_cursor_names(table.rows))
            if index == 0:
                order = _own_order(table.rows, row, names) or names
            record = _record(row, order, index + 1)
            yield record if order is names else {name: record[name] for name in names}
            index += 1
        if table.count is not None and index < table.count:
            raise Fault(
                f"row {index + 1} is missing: the count is {table.count}, but the rows end"
                f" after {index}"
            )
    except Fault as fault:
        raise ToonEncodeError(fault.msg, f"{path}[{index}]") from None


def _rows(source: Any) -> Iterable[Any]:
    if hasattr(source, "columns") and (converter := converter_for(type(source))):  # type: ignore[arg-type]
        return converter(source)  # type: ignore[no-any-return]
    if not hasattr(source, "__iter__") and hasattr(source, "fetchone"):
        return iter(source.fetchone, None)  # DB-API leaves iteration optional.
    if isinstance(source, str | Mapping) or not isinstance(source, Iterable):
        raise Fault(f"a Table takes an iterable of rows, not {type(source).__name__}")
    return source


def _cursor_names(source: Any) -> list[Any]:
    return [column[0] for column in getattr(source, "description", None) or ()]


def _own_order(source: Any, row: Any, names: list[str]) -> list[str] | None:
    """Return the source's own column names if `names` only puts them in another order."""
    own = _cursor_names(source) or list(getattr(row, "_fields", []))
    return own if own != names and sorted(own, key=str) == sorted(names) else None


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
        if has_names and isinstance(row, Sequence):
            return tuple(row)
        converter = converter_for(type(row))  # type: ignore[arg-type]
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
