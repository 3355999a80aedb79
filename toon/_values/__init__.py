"""Python's objects to plain data. docs/types.md lists the mappings."""

from toon._values.direct import direct_form
from toon._values.hiding import mask_of
from toon._values.laziness import Elements, Lazy, lazy, opened, peeked, settled, source_of
from toon._values.normalise import Normaliser, copy_plain, plain, plain_rows, row_source, spooled
from toon._values.plainness import is_plain
from toon._values.quantities import exact_number, iso_duration
from toon._values.table import Table
from toon._values.table_rows import column_names, row_names

__all__ = [
    "Elements",
    "Lazy",
    "Normaliser",
    "Table",
    "column_names",
    "copy_plain",
    "direct_form",
    "exact_number",
    "is_plain",
    "iso_duration",
    "lazy",
    "mask_of",
    "opened",
    "peeked",
    "plain",
    "plain_rows",
    "row_names",
    "row_source",
    "settled",
    "source_of",
    "spooled",
]
