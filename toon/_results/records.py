"""Pages of data. The layer below selects and fits; here each page learns to name its result."""

from typing import Any, NamedTuple

from toon._errors import ToonError
from toon._formats import TOON_FORMATS, Format, Reader
from toon._options import WriteOptions
from toon._prompt import Page, checked_request, page_of, spell_arguments, write_outline
from toon._results.room import Room

_OUTLINE_TOKENS = 1000
_OPTIONS = WriteOptions(legend=True)


class Style(NamedTuple):
    format: Format
    reader: Reader

    @property
    def has_comments(self) -> bool:
        return self.format in (*TOON_FORMATS, "auto")

    def joined(self, above: list[str], page: list[str], below: list[str]) -> list[str]:
        """Put lines around a page. JSON stays a text of its own."""
        groups = [[*above, *page, *below]]
        if not self.has_comments:
            groups = [above, page[:1], [*page[1:], *below]]
        return [text for group in groups if (text := "\n".join(filter(None, group)))]


def whole_text(value: Any, exclude: list[str], style: Style, room: Room) -> str:
    """Write all of a value, however long that is."""
    return _text(_page(value, {"exclude": exclude}, style, room, None))


def records_page(value: Any, asked: dict[str, Any], style: Style, room: Room) -> list[str]:
    """Notes that the layer below leaves out need room too, so it may have to fit again."""
    budget = room.budget
    while True:
        page = _page(value, asked, style, room, budget)
        text = _text(page)
        notes = [] if style.has_comments else [*page.notes, page.more]
        notes = [f"# {note}" for note in notes if note]
        if not any(room.call in each for each in (text, *notes)):
            notes += _way_on(page, room)
        texts = style.joined([], [text], notes)
        if room.holds(*texts):
            return texts
        excess = room.count("\n".join(texts)) - room.tokens
        budget = min(budget or room.tokens, room.count(text)) - max(1, excess)
        if budget < 1:
            raise ToonError(f"the notes on what is left out do not fit in {room.tokens} tokens")


def outline_page(value: Any, asked: dict[str, Any], room: Room) -> str:
    request = checked_request(**asked, max_tokens=min(room.tokens, _OUTLINE_TOKENS))
    return write_outline(value, request, room.counter)


def _page(value: Any, asked: dict[str, Any], style: Style, room: Room, budget: int | None) -> Page:
    request = checked_request(**asked, max_tokens=budget)
    return page_of(
        value, style.format, request, _OPTIONS, room.counter, reader=style.reader, call=room.call
    )


def _text(page: Page) -> str:
    """An empty text would look to a model like a failure."""
    return page.text or ("[]" if page.format == "jsonl" else "{}")


def _way_on(page: Page, room: Room) -> list[str]:
    if page.next is not None:
        return [room.more(**page.next)]
    paths = [spell_arguments({"path": cut.path or "."}) for cut in page.cuts[:1]]
    return [f"# to read what is cut, {room.call} {path}" for path in paths]
