"""Pages of data. The layer below selects and fits; here each page learns to name its result."""

from typing import Any, NamedTuple

from toon._formats import TOON_FORMATS, Format, Reader
from toon._options import WriteOptions
from toon._prompt import checked_request, page_of, write_outline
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
    return _page(value, {"exclude": exclude}, style, room, None)[0]


def records_page(value: Any, asked: dict[str, Any], style: Style, room: Room) -> list[str]:
    return _page(value, asked, style, room, room.budget)


def outline_page(value: Any, asked: dict[str, Any], room: Room) -> str:
    request = checked_request(**asked, max_tokens=min(room.tokens, _OUTLINE_TOKENS))
    return write_outline(value, request, room.counter)


def _page(
    value: Any, asked: dict[str, Any], style: Style, room: Room, budget: int | None
) -> list[str]:
    request = checked_request(**asked, max_tokens=budget)
    return page_of(
        value, style.format, request, _OPTIONS, room.counter, reader=style.reader, call=room.call
    ).texts
