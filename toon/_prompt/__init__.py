"""Getting data into a prompt: token counts, shaping, budgets and output formats."""

from toon._prompt.chunking import chunks
from toon._prompt.comparison import Comparison, compare, compare_plain, draw
from toon._prompt.cuts import outermost_arrays
from toon._prompt.formats import FORMATS, TOON_FORMATS, Format, check_format
from toon._prompt.rendering import render, render_text
from toon._prompt.shaping import Shape
from toon._prompt.tokens import ESTIMATE, count_tokens, counter_for, encoding_name

__all__ = [
    "ESTIMATE",
    "FORMATS",
    "TOON_FORMATS",
    "Comparison",
    "Format",
    "Shape",
    "check_format",
    "chunks",
    "compare",
    "compare_plain",
    "count_tokens",
    "counter_for",
    "draw",
    "encoding_name",
    "outermost_arrays",
    "render",
    "render_text",
]
