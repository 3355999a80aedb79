"""Python's objects to plain data. docs/types.md lists the mappings."""

from toon._values.laziness import Elements, lazy, opened, settled
from toon._values.normalise import copy_plain, plain, plain_rows, row_source, spooled
from toon._values.table import Table

__all__ = [
    "Elements",
    "Table",
    "copy_plain",
    "lazy",
    "opened",
    "plain",
    "plain_rows",
    "row_source",
    "settled",
    "spooled",
]
