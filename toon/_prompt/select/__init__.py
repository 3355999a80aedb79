"""From a value and a request to the chosen records, as plain data, each with its place."""

from toon._prompt.select.columns import ARRAYS, TYPE_NAMES, Column
from toon._prompt.select.finding import matches
from toon._prompt.select.keeping import UNREAD, Keeper
from toon._prompt.select.names import spread
from toon._prompt.select.order import NUMBERS, Ruler
from toon._prompt.select.runs import Run
from toon._prompt.select.selection import Selection
from toon._prompt.select.trimming import trimmed

__all__ = [
    "ARRAYS",
    "NUMBERS",
    "TYPE_NAMES",
    "UNREAD",
    "Column",
    "Keeper",
    "Ruler",
    "Run",
    "Selection",
    "matches",
    "spread",
    "trimmed",
]
