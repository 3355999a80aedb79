"""Data frames, and other sources of named columns. Rows are read a slice at a time."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat
from typing import Any, NamedTuple

from toon._values.columns import arrow_values, pandas_values, polars_values, shortest
from toon._values.kinds import SLICE, distinct


class Frame(NamedTuple):
    """Nothing is read from the source until `rows` or `columns` is called."""

    names: list[Any]
    rows: Callable[[], Iterable[tuple[Any, ...]]]
    columns: Callable[[], list[list[Any]]] | None = None  # Only a frame in memory has them.
    has_groups: bool = False  # Each name is a tuple, of its groups and then its own name.


def _in_memory(
    names: list[Any], length: int, between: Callable[[int, int], Iterable[list[Any]]]
) -> Frame:
    def rows() -> Iterable[tuple[Any, ...]]:
        if not names:
            return repeat((), length)
        slices = (between(at, min(at + SLICE, length)) for at in range(0, length, SLICE))
        return chain.from_iterable(zip(*columns, strict=True) for columns in slices)

    return Frame(names, rows, lambda: [*between(0, length)])


def grouped(paths: list[tuple[str, ...]], row: Iterable[Any]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for (*groups, name), cell in zip(paths, row, strict=True):
        inner = record
        for group in groups:
            inner = inner.setdefault(group, {})
        inner[name] = cell
    return record


def without_padding(paths: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """pandas pads a column outside the groups with empty names, as in ("city", "")."""
    uses = Counter(path[:end] for path in paths for end in range(1, len(path)))
    shortened = []
    for path in paths:
        while len(path) > 1 and not path[-1] and uses[path[:-1]] == 1:
            path = path[:-1]
        shortened.append(path)
    return shortened


def is_pandas_null(kind: type) -> bool:
    return kind.__module__.startswith("pandas") and kind.__name__ in ("NaTType", "NAType")


def _has_default_index(data: Any) -> bool:
    index = data.index
    if index.nlevels > 1 or index.name is not None:
        return False
    counting = sys.modules["pandas"].RangeIndex(len(index))
    return not len(index) or (index.dtype.kind in "iu" and bool(index.equals(counting)))


def pandas_frame(frame: Any) -> Frame:
    levels = 0 if _has_default_index(frame) else frame.index.nlevels
    index_names = [
        name if name is not None else "index" if levels == 1 else f"level_{level}"
        for level, name in enumerate(frame.index.names[:levels])
    ]
    if padding := ("",) * (frame.columns.nlevels - 1):
        index_names = [(name, *padding) for name in index_names]

    def between(start: int, stop: int) -> Iterable[list[Any]]:
        part = frame.iloc[start:stop]
        index = [part.index.get_level_values(level) for level in range(levels)]
        return map(pandas_values, [*index, *(column for _, column in part.items())])

    opened = _in_memory([*index_names, *frame.columns], len(frame), between)
    return opened._replace(has_groups=bool(padding))


def pandas_series(series: Any) -> Any:
    index = series.index
    if _has_default_index(series):
        return pandas_values(series)
    if index.nlevels == 1 and index.name is None and index.is_unique:
        return dict(zip(distinct(pandas_values(index)), pandas_values(series), strict=True))
    return series.to_frame("value" if series.name is None else series.name)


def polars_frame(frame: Any) -> Frame:
    def between(start: int, stop: int) -> Iterable[list[Any]]:
        return map(polars_values, frame[start:stop].get_columns())

    return _in_memory(frame.columns, frame.height, between)


def arrow_table(table: Any) -> Frame:
    def between(start: int, stop: int) -> Iterable[list[Any]]:
        return map(arrow_values, table.slice(start, stop - start).columns)

    return _in_memory(table.schema.names, table.num_rows, between)


def arrow_reader(reader: Any) -> Frame:
    return Frame(
        reader.schema.names, lambda: (row for batch in reader for row in arrow_table(batch).rows())
    )


def duckdb_relation(relation: Any) -> Frame:
    def rows() -> Iterator[tuple[Any, ...]]:
        narrow = [str(kind) == "FLOAT" for kind in relation.types]
        # Before duckdb 2, reading in batches ends early if the connection runs another query.
        for row in relation.iter_rows() if hasattr(relation, "iter_rows") else relation.fetchall():
            if any(narrow):
                row = tuple(
                    [shortest(v, "f") if n else v for v, n in zip(row, narrow, strict=True)]
                )
            yield row

    return Frame(relation.columns, rows)
