"""The rules of TOON's grammar, each written once: strings, scalars, headers and forms."""

from toon._syntax.forms import (
    CONTAINERS,
    Stream,
    Verbatim,
    fits,
    is_inline,
    keyed_fields,
    table_fields,
)
from toon._syntax.headers import Fields, Header, count_leaves, end_of_key, read_header, write_header
from toon._syntax.quoting import write_key
from toon._syntax.scalars import LITERALS, ScalarWriter, read_key, read_scalar, scalar_reader
from toon._syntax.strings import find_colon, quote, split_cells, unquote

__all__ = [
    "CONTAINERS",
    "LITERALS",
    "Fields",
    "Header",
    "ScalarWriter",
    "Stream",
    "Verbatim",
    "count_leaves",
    "end_of_key",
    "find_colon",
    "fits",
    "is_inline",
    "keyed_fields",
    "quote",
    "read_header",
    "read_key",
    "read_scalar",
    "scalar_reader",
    "split_cells",
    "table_fields",
    "unquote",
    "write_header",
    "write_key",
]
