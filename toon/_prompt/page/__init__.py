"""From selected records, their facts and a budget to a page."""

from toon._prompt.page.drafts import Cut, Page, View
from toon._prompt.page.fitting import page_of
from toon._prompt.page.notes import remarks
from toon._prompt.page.writing import check_reader, contradiction

__all__ = ["Cut", "Page", "View", "check_reader", "contradiction", "page_of", "remarks"]
