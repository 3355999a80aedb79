"""Tool results within a budget: their pages, and a store of what the pages leave out."""

from toon._results.arguments import READ_TOOL, checked_arguments, describe_reader
from toon._results.documents import Document
from toon._results.pager import LEAST_BUDGET, Pager
from toon._results.results import Results
from toon._results.room import LEAST_PART, Room

__all__ = [
    "LEAST_BUDGET",
    "LEAST_PART",
    "READ_TOOL",
    "Document",
    "Pager",
    "Results",
    "Room",
    "checked_arguments",
    "describe_reader",
]
