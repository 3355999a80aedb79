"""Table: rows from a cursor or any iterable, with their names."""

from collections.abc import Iterable
from typing import Any

from toon._errors import ToonError


class Table:
    """Rows to be written as a table; with `count`, `dump` writes each as it arrives.

    >>> import toon
    >>> print(toon.dumps({"users": toon.Table([(1, "Ada"), (2, "Bo")], ["id", "name"])}))
    users[2]{id,name}:
      1,Ada
      2,Bo
    """

    __slots__ = ("count", "fields", "rows")
    __module__ = "toon"

    def __init__(
        self, rows: Iterable[Any], fields: Iterable[str] | None = None, count: int | None = None
    ) -> None:
        if isinstance(fields, str):
            raise ToonError(f"fields must be a list of names, not the string {fields!r}")
        if count is not None and (not hasattr(count, "__index__") or count < 0):
            raise ToonError(f"count must be a whole number from 0 up, not {count!r}")
        self.rows = rows
        self.fields = None if fields is None else tuple(fields)
        self.count = None if count is None else int(count)
