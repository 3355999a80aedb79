"""Getting data into a prompt. From a value to a page, data takes one road:

Request   request                                  The caller's arguments
Records   records, maps, patterns                  Where the records are, and what a name means
Select    selection, query, conditions, ordering,  Which records, in which order,
          runs, fields, keys, keeping, empties     and with which keys
Facts     facts, dates                             Counts, ranges and rare values
Fit       fitting, layout, filling, shortening,    What a budget shows
          search, cuts
Page      page, commentary, tracing, notes,        The text, and the wording of its comments
          digest, phrases, writing

`paging` walks that road. `rendering`, `outlining` and `chunking` are the public ways onto it.
"""

from toon._prompt.chunking import chunks
from toon._prompt.comparison import Comparison, compare, compare_plain, draw
from toon._prompt.cuts import Cut, outermost_arrays, replaced
from toon._prompt.outlining import outline, write_outline
from toon._prompt.page import Page, View
from toon._prompt.paging import page_of
from toon._prompt.query import fields_asked_about
from toon._prompt.rendering import render, view
from toon._prompt.request import Request, checked_request, spell_arguments
from toon._prompt.tokens import ESTIMATE, TokenCounter, count_tokens, counter_for, encoding_name
from toon._prompt.writing import check_reader

__all__ = [
    "ESTIMATE",
    "Comparison",
    "Cut",
    "Page",
    "Request",
    "TokenCounter",
    "View",
    "check_reader",
    "checked_request",
    "chunks",
    "compare",
    "compare_plain",
    "count_tokens",
    "counter_for",
    "draw",
    "encoding_name",
    "fields_asked_about",
    "outermost_arrays",
    "outline",
    "page_of",
    "render",
    "replaced",
    "spell_arguments",
    "view",
    "write_outline",
]
