"""Which page a result gets, first and when a model asks for more. Results and the relay share it.

A page is a list of texts. A note is a text of its own where the first has no room for comments.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from toon._errors import ToonError, excerpt, printable
from toon._formats import Format, Reader, check_format
from toon._json import write_json
from toon._paths import glob_matches
from toon._prompt import check_reader, checked_request, counter_for, render
from toon._results.arguments import READ_TOOL, keys_named, keys_on, only
from toon._results.contents import Contents, log_at, with_list_as_log
from toon._results.documents import Document
from toon._results.embedded import why_not_data
from toon._results.lines import Lines
from toon._results.records import Style, outline_page, records_page, whole_text
from toon._results.room import LEAST_PART, UNLIMITED, Room
from toon._results.store import Store

LEAST_BUDGET = 100
_FOR_TEXT = ("find", "offset", "limit")
_LEAST_DATA = 60  # Tokens that prose leaves for a record and its notes.
_MOST_CONTEXT = 80  # Characters on either side of what is found in prose.
_LONGEST_COMPARED = 4_000_000  # Characters. No model reads so much at once, so speed matters more.


class Pager:
    def __init__(
        self,
        max_tokens: int | None,
        format: Format = "auto",
        reader: Reader = "large",
        tokenizer: Any = None,
        exclude: str | Iterable[str] | None = None,
        folder: str | os.PathLike[str] | None = None,
    ) -> None:
        if max_tokens is not None and (type(max_tokens) is not int or max_tokens < LEAST_BUDGET):
            raise ToonError(
                f"max_tokens must be None or a whole number from {LEAST_BUDGET} up,"
                f" not {max_tokens!r}"
            )
        check_format(format)
        check_reader(reader, format)
        self.style = Style(format, reader)
        self.room = Room(max_tokens or UNLIMITED, counter_for(tokenizer))
        self.exclude = [*checked_request(exclude=exclude).exclude]
        self.store = Store(folder)
        self.tool = READ_TOOL  # The relay changes it if a server has a tool of this name.

    def first_page(self, document: Document, room: Room, was_text: bool = True) -> list[str]:
        """Return the whole if it fits, or else a part; and keep the result if a note names it."""
        room = self.room_for(document, room)
        page = self.whole(document, room, was_text) or self.start(document, room)
        if any(document.id in text for text in page):
            self.store.put(document)
        return page

    def room_for(self, document: Document, room: Room) -> Room:
        return replace(room, call=f"call {self.tool} with result={document.id}")

    def whole(self, document: Document, room: Room, was_text: bool) -> list[str] | None:
        """A text that fits stays as it is, unless it is JSON and another format is cheaper."""
        if not room.holds(document.text):
            return None
        if not document.is_data:
            return [document.text]
        style, is_huge = self.style, len(document.text) > _LONGEST_COMPARED
        if is_huge and style.format == "auto":
            style = Style("toon" if style.reader == "large" else "json-compact", "large")
        note = self.on_excluded(document.value, room)
        text = whole_text(document.value, self.exclude, style, room)
        page = style.joined([], [text], [note])
        if not room.holds(*page):
            return None if note else [document.text]
        size = len if is_huge else room.count
        return page if note or not was_text or size(text) < size(document.text) else [document.text]

    def start(self, document: Document, room: Room) -> list[str]:
        """Return the first page of what does not fit. Data that has none is shown as text."""
        contents = document.contents
        if contents.value is None:
            return contents.logs[0].overview(room)
        with suppress(ToonError):  # As for a key that is longer than the budget.
            return self.of_data(contents, {}, room)
        return Lines(document.text).overview(room)

    def mistake(self, message: object) -> str:
        return self.room.shortened(f"error: {message}")

    def read(self, asked: dict[str, Any], room: Room) -> list[str]:
        """Answer a call of toon_read, whose arguments have been checked."""
        document = self.store.get(asked["result"])
        asked, room = _without(asked, "result"), self.room_for(document, room)
        if not asked:
            return self.start(document, room)
        if asked.pop("raw", False):
            return _original(document, asked, room)
        contents = document.contents
        if contents.value is not None:
            return self.of_data(contents, asked, room)
        subject = "a result in plain text"
        if asked.keys() - _FOR_TEXT and (fault := why_not_data(document.text)):
            subject = f"this is not valid JSON ({fault}), and {subject}"
        only(asked, subject, *_FOR_TEXT)
        return room.checked(contents.logs[0].page(room, **asked))

    def of_data(self, contents: Contents, asked: dict[str, Any], room: Room) -> list[str]:
        """The prose around the data may say how to take it, so that is on every page."""
        before, after, note = _prose(contents, room, asked.get("find", ""))
        above, below = [before], [after, note]
        if contents.decoded:
            paths = room.share(8).shortened(printable(", ".join(contents.decoded)))
            above.append(f"# {paths}: a string, shown as the data in it")
        if not asked:
            below.insert(0, self.on_excluded(contents.value, room))
        page = self.selected(contents, asked, room.beside(*above, *below))
        return room.checked(self.style.joined(above, page, below))

    def selected(self, contents: Contents, asked: dict[str, Any], room: Room) -> list[str]:
        if log := log_at(contents.value, asked.get("path")) or self.log_meant(
            contents, asked, room
        ):
            asked = _without(asked, "path", "exclude")
            only(asked, "a text", *_FOR_TEXT)
            return log.page(room, **asked)
        if asked.pop("outline", False):
            only(asked, "outline", "path", "where", "find")
            return [outline_page(contents.value, asked, room)]
        if contents.listed and not asked and self.style.has_comments:
            page = records_page(contents.value, self.excluding(asked), self.style, room)
            if not any(room.call in text for text in page):
                return page
            contents = with_list_as_log(contents, contents.listed)
        is_for_all = asked.keys() <= {"find"} or asked.keys() == {"find", "limit"}
        if is_for_all and 0 < len(contents.logs) <= room.tokens // LEAST_PART:
            with suppress(ToonError):
                return room.checked(self.with_logs(contents, asked, room))
        return records_page(contents.value, self.excluding(asked), self.style, room)

    def log_meant(self, contents: Contents, asked: dict[str, Any], room: Room) -> Lines | None:
        """With no path, offset and limit count the lines of a log that is an object's main part."""
        counts = asked.keys() == {"limit"} or ("offset" in asked and asked.keys() <= {*_FOR_TEXT})
        if not (counts and contents.logs and type(contents.value) is dict):
            return None
        if "offset" in asked and not room.share(4).holds(write_json([*contents.value])):
            return None  # The keys may take several pages, and then a note's offset counts them.
        _, logs = self.shown(contents)
        longest = max(logs, key=lambda log: len(log.text), default=None)
        return longest if longest and len(longest.text) > len(write_json(contents.frame)) else None

    def shown(self, contents: Contents) -> tuple[Any, list[Lines]]:
        """Return the frame and the logs that the standing exclusions leave."""
        frame = render(contents.frame, "dict", exclude=self.exclude)
        return frame, [log for log in contents.logs if log_at(frame, log.path, least_lines=0)]

    def with_logs(self, contents: Contents, asked: dict[str, Any], room: Room) -> list[str]:
        """Show the data in up to half of the room, and the lines of its logs in the rest."""
        frame, logs = self.shown(contents)
        page = []
        if type(frame) is not str and (not (asked and logs) or render(frame, "dict", **asked)):
            data_room = room.share(2) if logs else room
            page = records_page(contents.frame, self.excluding(asked), self.style, data_room)
        each = room.beside(*page).share(len(logs) or 1)
        return [*page, *[text for log in logs for text in log.page(each, **asked)]]

    def excluding(self, asked: dict[str, Any]) -> dict[str, Any]:
        """A key that is asked for by name is shown in spite of the standing exclusions."""
        if "fields" in asked:
            return asked
        own = checked_request(exclude=asked.get("exclude")).exclude
        named = keys_named(asked)
        standing = [
            name
            for name in self.exclude
            if not any(glob_matches(last, key) for last in keys_on(name)[-1:] for key in named)
        ]
        added = [name for name in own if name not in self.exclude]  # Notes repeat ours.
        return asked | {"exclude": [*standing, *added]}

    def on_excluded(self, value: Any, room: Room) -> str:
        if self.exclude and render(value, "dict", exclude=self.exclude) != value:
            names = excerpt(",".join(self.exclude))
            return f"# the keys {names} are left out; to see one, {room.call} and put it in fields"
        return ""


def _original(document: Document, asked: dict[str, Any], room: Room) -> list[str]:
    """Return characters of the result's text, or of a string in its data."""
    if not (path := asked.get("path")):
        only(asked, "raw", "path", "offset", "limit")
        return Lines(document.text).characters(room, **asked)
    value, listed = document.contents.value, document.contents.listed
    text = listed if listed and listed.path == path else log_at(value, path, least_lines=0)
    if not text:
        raise ToonError("raw takes a path only to a string; drop raw, or drop path")
    only(asked := _without(asked, "path", "exclude"), "raw", "path", "offset", "limit")
    return text.characters(room, **asked)


def _prose(contents: Contents, room: Room, find: str) -> tuple[str, str, str]:
    """Return the prose before and after, in up to half of the room, and a note if it is cut."""
    before, after = contents.before, contents.after
    if room.budget:
        room = replace(room, tokens=min(room.tokens // 2, room.tokens - _LEAST_DATA))
    if not (before or after) or room.holds(before, after):
        return before, after, ""
    note = f"# whole text: {room.call} raw=true"
    if found := find and re.search(re.escape(find), f"{before}\n{after}", re.IGNORECASE):
        context = min(_MOST_CONTEXT, room.tokens // 4)
        near = found.string[max(0, found.start() - context) : found.start() + 2 * context]
        note = f"# found in the text around the data: {printable(f'…{near}…')};{note[1:]}"
    room = room.less(note)
    after = room.share(2).shortened(after)
    return room.less(after).shortened(before), after, note


def _without(asked: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in asked.items() if name not in names}
