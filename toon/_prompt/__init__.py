"""Getting data into a prompt. From a value to a page, data takes one road:

request   The caller's arguments, checked and parsed
select/   The chosen records as plain data, each with its place
facts/    Counts, ranges and rare values for each path
page/     The columns and rows that a budget shows, and the notes

`rendering`, `outlining` and `chunking` are the public ways onto it.
"""

from toon._prompt.chunking import chunks
from toon._prompt.comparison import Comparison, compare, compare_plain, draw
from toon._prompt.outlining import outline, write_outline
from toon._prompt.page import Cut, Page, View, check_reader, page_of
from toon._prompt.rendering import render, view
from toon._prompt.request import Request, checked_request, spell_arguments
from toon._prompt.search import most
from toon._prompt.tokens import ESTIMATE, TokenCounter, count_tokens, counter_for, encoding_name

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
    "most",
    "outline",
    "page_of",
    "render",
    "spell_arguments",
    "view",
    "write_outline",
]
