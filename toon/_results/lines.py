"""Pages of text. Each line has its number, so that no line can pass for a note of ours."""

import heapq
import re
from collections.abc import Iterable, Iterator
from itertools import count, islice

from toon._errors import ToonError, excerpt, plural, printable
from toon._results.rarity import unusual_lines
from toon._results.room import Room, ends_of

_BREAK = re.compile(r"\r?\r?\n|\r")  # A terminal doubles the CR, and a progress bar ends in one.
_LIKE_A_PATTERN = re.compile(r"[|*\\^$]|\.[+?]|\[.-.|\(\?").search
_WIDTH = 240  # Characters shown of a line that was picked out.
_HEAD, _TAIL, _UNUSUAL = 0.2, 0.3, 0.5  # Shares of a first page.


class Lines:
    """A text, or the string at `path` in some data."""

    def __init__(self, text: str, path: str = "") -> None:
        self.text = text
        self.path = path
        self.lines = _BREAK.split(text) if "\r" in text else text.split("\n")
        if len(self.lines) > 1 and not self.lines[-1]:
            self.lines.pop()

    def page(self, room: Room, find: str = "", offset: int = 0, limit: int = 0) -> list[str]:
        if find:
            return self.matches(room, find, offset, limit)
        if offset or limit or not room.budget:
            return self.run(room, offset, limit)
        return self.overview(room)

    def overview(self, room: Room) -> list[str]:
        """The head, the tail, and the lines between that are unlike the others."""
        total = len(self.lines)
        unusual = list(islice(unusual_lines(self.lines), room.tokens // 4))
        width = max(room.tokens // 2, 3 * room.tokens // total)
        while width:
            order = self.in_order_of_worth(unusual, width, room.tokens)

            def write(shown: int, order: list[tuple[int, str]] = order) -> list[str]:
                return self.with_gaps(dict(order[:shown]), room)

            if (shown := room.most(len(order), write)) >= min(3, total):
                return write(shown)
            width //= 2
        return self.characters(room)

    def in_order_of_worth(self, unusual: list[int], width: int, most: int) -> list[tuple[int, str]]:
        """Take lines from the three sources in turn, each by its share of the characters."""
        taken: dict[int, str] = {}

        def turns(indexes: Iterable[int], share: float, width: int) -> Iterator[float]:
            used = 0
            for index in indexes:
                if index not in taken:
                    taken[index] = ends_of(self.lines[index], width)
                    used += len(taken[index]) + 8
                    yield used / share

        every = range(len(self.lines))
        for _ in heapq.merge(
            turns(every, _HEAD, width),
            turns(reversed(every), _TAIL, width),
            turns(unusual, _UNUSUAL, min(_WIDTH, 2 * width)),
        ):
            if len(taken) >= most:
                break
        return list(taken.items())

    def with_gaps(self, shown: dict[int, str], room: Room) -> list[str]:
        total, page, expected = len(self.lines), [], 0
        for index in sorted(shown):
            if index > expected:
                page.append(f"… {plural(index - expected, 'line')}")
            page.append(f"{index + 1}: {shown[index]}")
            expected = index + 1
        unread = next(at for at in count() if at == total or shown.get(at) != self.lines[at])
        about = plural(total, "line")
        if len(shown) < total:
            about += ": the first, the last and the least usual; find searches all"
        if not unread:
            page.append(room.more(path=self.path, raw=True))
        elif unread < total:
            page.append(room.more(path=self.path, offset=unread))
        return self.titled(about, page)

    def run(self, room: Room, offset: int, limit: int) -> list[str]:
        total = len(self.lines)
        start, most = _window(total, "line", offset, limit)

        def write(shown: int) -> list[str]:
            end = start + shown
            page = [f"{index + 1}: {self.lines[index]}" for index in range(start, end)]
            if end < total:
                page.append(room.more(path=self.path, offset=end, limit=limit))
            return self.titled(f"lines {start + 1} to {end} of {total}", page)

        if shown := room.most(most, write):
            return write(shown)
        breaks = islice(_BREAK.finditer(self.text), start)
        return self.characters(room, max((found.end() for found in breaks), default=0))

    def matches(self, room: Room, find: str, offset: int, limit: int) -> list[str]:
        """Each match has a line of context on either side, if all of them fit that way."""
        width = min(_WIDTH, room.tokens)
        found = list(self.places_of(find, width))
        matching = {index for index, _ in found}
        about = f"{excerpt(find)} is in {len(matching)} of {plural(len(self.lines), 'line')}"
        if not found:
            hint = "; find takes plain text, not a pattern" if _LIKE_A_PATTERN(find) else ""
            return self.titled(about + hint, [])
        start, most = _window(len(found), "matching line", offset, limit)

        def write(shown: int, context: int = 0) -> list[str]:
            chosen = found[start : start + shown]
            rows = {(at, first): f"{at + 1}: {self.part(at, first, width)}" for at, first in chosen}
            for index, _ in chosen:
                for near in range(max(0, index - context), index + context + 1):
                    if context and near < len(self.lines) and near not in matching:
                        rows[near, 0] = f"{near + 1}- {ends_of(self.lines[near], width // 2)}"
            page = [rows[place] for place in sorted(rows)]
            if (end := start + shown) < len(found):
                page.append(room.more(path=self.path, find=find, offset=end, limit=limit))
            part = f"; matches {start + 1} to {end} of {len(found)}" if shown < len(found) else ""
            return self.titled(about + part, page)

        if not (shown := room.most(most, write)):
            line = found[start][0]
            raise ToonError(f"the match in line {line + 1} is too long to show; pass offset={line}")
        return write(shown, context=shown == most and room.holds(*write(shown, context=1)))

    def places_of(self, find: str, width: int) -> Iterator[tuple[int, int]]:
        """Yield a line's index and where to show it from. A long line may come many times."""
        search = re.compile(re.escape(find), re.IGNORECASE).search
        for index, line in enumerate(self.lines):
            at = 0
            while match := search(line, at):
                first = 0 if len(line) <= width else max(0, match.start() - width // 3)
                yield index, first
                at = max(match.end(), first + width - len(find) + 1)

    def characters(self, room: Room, offset: int = 0, limit: int = 0) -> list[str]:
        """These pages, joined, are the text exactly. The note is a text of its own."""
        text = self.text
        start, most = _window(len(text), "character", offset, limit)

        def write(shown: int) -> list[str]:
            if (end := start + shown) == len(text):
                return [text[start:]]
            note = room.more(path=self.path, raw=True, offset=end, limit=limit)
            return [text[start:end], f"# cut at character {end} of {len(text)}; {note[2:]}"]

        shown = max(1, room.most(most, write))
        if shown < most:
            line_end = text.rfind("\n", start + shown - shown // 8, start + shown) + 1
            if line_end and room.holds(*write(line_end - start)):
                shown = line_end - start
        return write(shown)

    def part(self, index: int, first: int, width: int) -> str:
        line = self.lines[index]
        rest = len(line) - first - width
        return f"…+{first}…" * bool(first) + line[first : first + width] + f"…+{rest}" * (rest > 0)

    def titled(self, about: str, page: list[str]) -> list[str]:
        title = f"# {printable(self.path)}: {about}" if self.path else f"# {about}"
        return ["\n".join([title, *page])]


def _window(total: int, noun: str, offset: int, limit: int) -> tuple[int, int]:
    """Return where to start, and how many to show at most."""
    if offset >= total:
        raise ToonError(f"offset {offset} is past the end: the text has {plural(total, noun)}")
    start = max(0, total + offset) if offset < 0 else offset
    return start, min(total - start, limit or total)
