"""Getting data into a prompt: token counts, shaping, budgets and output formats."""

from toon._prompt.chunking import chunks
from toon._prompt.comparison import Comparison, compare, compare_plain, draw
from toon._prompt.cuts import Cut, outermost_arrays
from toon._prompt.formats import FORMATS, TOON_FORMATS, Format, check_format
from toon._prompt.outlining import outline, write_outline
from toon._prompt.rendering import render, view
from toon._prompt.shape import Shape, checked_shape
from toon._prompt.tokens import ESTIMATE, count_tokens, counter_for, encoding_name
from toon._prompt.viewing import View, render_text

__all__ = [
    "ESTIMATE",
    "FORMATS",
    "TOON_FORMATS",
    "Comparison",
    "Cut",
    "Format",
    "Shape",
    "View",
    "check_format",
    "checked_shape",
    "chunks",
    "compare",
    "compare_plain",
    "count_tokens",
    "counter_for",
    "draw",
    "encoding_name",
    "outermost_arrays",
    "outline",
    "render",
    "render_text",
    "view",
    "write_outline",
]
