"""Pages of text. Each line has its number, so that no line can pass for a note of ours."""

import re
from bisect import bisect
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import islice

from toon._errors import ToonError, excerpt, plural
from toon._prompt import spell_arguments
from toon._results.room import Room, ends_of
from toon._results.text.binary import FOLDED
from toon._results.text.context import headings
from toon._results.text.finding import lines_with, narrowed, parts_with
from toon._results.text.kinds import ERROR, kinds_of
from toon._results.text.picking import SURE_ERRORS, picked
from toon._results.text.terminal import line_end_of, on_one_line, visible

_LIKE_A_PATTERN = re.compile(r"[*\\^$]|\.[+?]|\[.-.|\(\?").search
_WIDTH = 160  # Characters of a line that is picked out, unless the page is large or tiny.


class Lines:
    """A text, or the string at `path` in some data."""

    def __init__(self, text: str, path: str = "") -> None:
        self.text = text
        self.path = path

    @cached_property
    def lines(self) -> list[str]:
        return visible(self.text).removesuffix("\n").split("\n")

    @cached_property
    def files(self) -> list[int]:
        return headings(self.text, self.lines)

    def page(self, room: Room, find: str = "", offset: int = 0, limit: int = 0) -> list[str]:
        if find:
            return self.matches(room, find, offset, limit)
        total = len(self.lines)
        start, most = _window(total, "line", offset, limit)
        write = partial(self.run, room, start, limit)
        shown = room.most(most, write)
        if shown < total > 1 and not (offset or limit):
            return self.by_kind(room, plural(total, "line"), range(total), narrowed)
        if shown:
            return write(shown)
        return write(1, room.most(len(self.lines[start]), partial(write, 1)) or 1)

    def run(self, room: Room, start: int, limit: int, shown: int, width: int = 0) -> list[str]:
        """Write so many lines, or the ends of one that is longer than a page."""
        total, end, notes = len(self.lines), start + shown, []
        rows = {at: f": {self.lines[at]}" for at in range(start, end)}
        if width:
            rows[start] = f": {ends_of(self.lines[start], width)}"
            raw = room.more(path=self.path, raw=True, offset=self.place_of(start))
            notes.append(raw if end == total else raw.replace("more", f"line {end} whole", 1))
        elif shown == total and len(self.text) > sum(map(len, rows.values())):
            notes.append(room.more(path=self.path, raw=True).replace("more", "the original", 1))
        if end < total:
            notes.append(room.more(path=self.path, offset=end, limit=limit))
        return self.written(f"lines {start + 1} to {end} of {total}", rows, notes)

    def matches(self, room: Room, find: str, offset: int, limit: int) -> list[str]:
        """Each match has a line of context on either side, if all of them fit that way."""
        width = min(max(_WIDTH, room.tokens // 4), room.tokens)
        hits, pattern = lines_with(self.lines, find)
        about = f"{excerpt(find)} is in {len(hits)} of {plural(len(self.lines), 'line')}"
        if not hits:
            hint = "; find takes plain text or a|b, not a pattern" if _LIKE_A_PATTERN(find) else ""
            return self.written(about + hint, {}, [])
        found = [(at, part) for at in hits for part in parts_with(pattern, self.lines[at], width)]
        start, most = _window(len(found), "matching line", offset, limit)

        def write(shown: int, has_context: bool = False) -> list[str]:
            end, rows, notes = start + shown, dict[int, str](), []
            for at, part in found[start:end]:
                rows[at] = rows.get(at, ": ") + part
            for at in {at + step for at in rows for step in (-1, 1) if has_context} - {*rows}:
                if 0 <= at < len(self.lines):
                    rows[at] = f"- {ends_of(self.lines[at], width // 2)}"
            if end < len(found):
                notes.append(room.more(path=self.path, find=find, offset=end, limit=limit))
            span = f"; matches {start + 1} to {end} of {len(found)}" if shown < len(found) else ""
            return self.written(about + span, rows, notes)

        shown = room.most(most, write)
        if shown < len(hits) > 1 and not (offset or limit):
            return self.by_kind(room, about, hits, partial(narrowed, pattern=pattern), find)
        if not shown:
            line = found[start][0]
            raise ToonError(f"the match in line {line + 1} is too long to show; pass offset={line}")
        return write(shown, shown == most and room.holds(*write(shown, has_context=True)))

    def by_kind(
        self, room: Room, about: str, among: Sequence[int], cut: Callable[..., str], find: str = ""
    ) -> list[str]:
        """The first lines, the last, and one of each kind. They get narrow if errors need that."""
        kinds = kinds_of(self.lines, among)
        sizes = {kind.first: kind.size for kind in kinds}
        errors = {kind.first for kind in kinds if kind.severity >= ERROR}
        files, ends = ([], 0) if find else (self.files, 4 * room.tokens)
        order = [*islice(picked(self.lines, kinds, among, files, ends), room.tokens // 4)]
        width = max(_WIDTH, room.tokens // 4, 3 * room.tokens // len(among))

        def write(shown: int) -> list[str]:
            texts = {at: cut(self.lines[at], width) for at in order[:shown]}
            counts = {at: f" ×{sizes[at]}" for at in texts if sizes.get(at, 1) > 1}
            title = f"{about}: the ends"
            if kinds:
                title += f", and {len({*sizes} & {*texts})} of {plural(len(kinds), 'kind')} of line"
            if errors:
                title += f", {len(errors & {*texts})} of {plural(len(errors), 'kind')} of error"
            if counts:
                title += "; ×n: lines alike but for details"
            read = next((n for n, at in enumerate(among) if texts.get(at) != self.lines[at]), 0)
            limit = 0 if read else len(among)  # An offset of 0 would ask for this page again.
            more = room.more(path=self.path, find=find, offset=read, limit=limit)
            rows = {at: f"{counts.get(at, '')}: {text}" for at, text in texts.items()}
            return self.written(title, rows, [more], has_gaps=not find)

        sure = min(len(order), 3 + min(SURE_ERRORS, len(errors)))
        while (shown := room.most(len(order), write)) < (sure if width > _WIDTH else min(3, sure)):
            if (width := width * 3 // 4) < _WIDTH // 8:
                return self.page(room, find, limit=len(among))
        return write(shown)

    def written(
        self, about: str, rows: dict[int, str], notes: list[str], has_gaps: bool = False
    ) -> list[str]:
        """Put each row after its number, and in a diff under its own heading."""
        above = {self.files[nth - 1] for at in rows if (nth := bisect(self.files, at))}
        rows = {at: f"- {ends_of(self.lines[at], 2 * _WIDTH)}" for at in above} | rows
        place = f"{spell_arguments({'path': self.path})}: " if self.path else ""
        page, expected = [f"# {place}{about}"], 0
        for at in sorted([at for at in rows if self.lines[at] != FOLDED]):
            if has_gaps and at > expected:
                page.append(f"… {plural(at - expected, 'line')}")
            page.append(on_one_line(f"{at + 1}{rows[at]}"))
            expected = at + 1
        return ["\n".join([*page, *notes])]

    def place_of(self, index: int) -> int:
        """Return the character of the original at which a line starts."""
        return len(self.text) - len(self.text.split(line_end_of(self.text), index)[-1])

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


def _window(total: int, noun: str, offset: int, limit: int) -> tuple[int, int]:
    """Return where to start, and how many to show at most."""
    if offset >= total:
        raise ToonError(f"offset {offset} is past the end: the text has {plural(total, noun)}")
    start = max(0, total + offset) if offset < 0 else offset
    return start, min(total - start, limit or total)
