"""One budget for the several texts of a result."""

from typing import NamedTuple

from toon._results import LEAST_PART, Document, Pager, Room


class Source(NamedTuple):
    """What a model would read of some blocks. The place past the last is structuredContent."""

    places: tuple[int, ...]
    document: Document
    kind: str  # The type of the blocks, or "structuredContent".

    def page(self, pager: Pager, room: Room) -> list[str]:
        """A resource is a file, or the address of one, so it is not converted while it fits."""
        if self.kind.startswith("resource") and room.holds(self.document.text):
            return [self.document.text]
        return pager.first_page(self.document, room)


def shared(sources: list[Source], pager: Pager, room: Room) -> list[list[str]] | None:
    """Short texts stay whole, and long ones get equal parts of the rest.

    Return a page for each source, or None if they are too many.
    """
    texts = [source.document.text for source in sources]
    if len(sources) == 1 or not room.budget or (room.holds(*texts) and not pager.exclude):
        return [source.page(pager, room) for source in sources]
    pages: dict[int, list[str]] = {}
    left = room
    for at in sorted(range(len(sources)), key=lambda at: len(texts[at])):
        share = left.share(len(sources) - len(pages))
        if share.tokens < LEAST_PART and not left.holds(texts[at]):
            return None
        pages[at] = sources[at].page(pager, left if share.tokens < LEAST_PART else share)
        left = left.less(*pages[at])
    in_order = [pages[at] for at in sorted(pages)]
    return in_order if room.holds(*[text for page in in_order for text in page]) else None
