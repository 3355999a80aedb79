"""Tool results within a budget: their pages, and a store of what the pages leave out."""

from toon._results.arguments import READ_TOOL, checked_arguments, describe_reader
from toon._results.documents import Document, Origin
from toon._results.files import reads_a_file
from toon._results.pager import LEAST_BUDGET, Pager
from toon._results.results import Results
from toon._results.room import Room

__all__ = [
    "LEAST_BUDGET",
    "READ_TOOL",
    "Document",
    "Origin",
    "Pager",
    "Results",
    "Room",
    "checked_arguments",
    "describe_reader",
    "reads_a_file",
]
