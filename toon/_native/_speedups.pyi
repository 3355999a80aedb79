from collections.abc import Sequence
from typing import Any

def encode(value: Any, delimiter: str | None, indent: int | None, canonical: bool, /) -> str | None:
    """Write a whole document."""

def encode_elements(
    elements: Sequence[Any],
    model: dict[str, Any] | None,
    margin: int,
    delimiter: str,
    indent: int,
    canonical: bool,
    /,
) -> str | None:
    """Write rows with the fields of `model`, or else list items; at most about 1 MB of them."""

def encode_cells(
    values: Sequence[Any], empty: object, delimiter: str, starts_line: bool, /
) -> list[str] | None:
    """Write a column of a packed table, with an empty cell wherever it holds `empty`."""

def encode_json(value: Any, one_line: bool, /) -> str | None:
    """Write compact JSON."""

def is_plain(value: Any, depth: int, /) -> bool | None:
    """Tell whether a value with `depth` containers around it needs no conversion."""

def decode(text: object, indent: int | str | None, /) -> Any:
    """Read a strictly valid document. None is a value, so this declines with NotImplemented."""

def decode_cells(row: str, delimiter: str, /) -> list[Any] | None:
    """Read the cells of one row."""

def price_text(text: str, /) -> int | None:
    """Estimate a text's tokens, in hundredths."""
