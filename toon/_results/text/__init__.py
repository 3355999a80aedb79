"""What a long text holds: data, which becomes records, or lines, which get numbers."""

from toon._results.text.binary import as_text, has_data_uri
from toon._results.text.contents import Contents, column_of, contents_of
from toon._results.text.embedded import json_value, why_not_data
from toon._results.text.lines import Lines
from toon._results.text.prose import quoted_prose
from toon._results.text.tables import distinct

__all__ = [
    "Contents",
    "Lines",
    "as_text",
    "column_of",
    "contents_of",
    "distinct",
    "has_data_uri",
    "json_value",
    "quoted_prose",
    "why_not_data",
]
