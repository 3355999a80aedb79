"""Which page a result gets, first and when a model asks for more. Results and the relay share it.

A page is a list of texts. A note is a text of its own where the first has no room for comments.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from operator import getitem
from typing import Any

from toon._errors import ToonError, excerpt
from toon._formats import Format, Reader, check_format
from toon._json import write_json
from toon._paths import Steps, format_path, glob_matches, replaced
from toon._prompt import (
    check_reader,
    checked_request,
    counter_for,
    render,
    spell_arguments,
)
from toon._results.arguments import READ_TOOL, keys_named, keys_on, only
from toon._results.documents import Document
from toon._results.records import Style, outline_page, records_page, whole_text
from toon._results.room import LEAST_PART, UNLIMITED, Room
from toon._results.store import Store
from toon._results.text import Contents, Lines, column_of, has_data_uri, quoted_prose, why_not_data

LEAST_BUDGET = 100
_FOR_TEXT = ("find", "offset", "limit")
_SMALL_FRAME = 2000  # Characters of JSON beside a log. With more, an offset is meant for the data.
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
        self.counter = counter = counter_for(tokenizer)
        # The margin of an estimate goes by the whole page, however that is shared out.
        self.room = Room(
            max_tokens or UNLIMITED, counter._replace(count=counter.within(max_tokens))
        )
        self.exclude = [*checked_request(exclude=exclude).exclude]
        self.store = Store(folder)
        self.tool = READ_TOOL  # The relay changes it if a server has a tool of this name.

    def first_page(self, document: Document, room: Room) -> list[str]:
        """Return the whole if it fits, or else a part; and keep the result if a note names it."""
        fits = room.holds(document.text)
        if fits and document.origin in ("text", "file"):
            return [document.text]
        room = self.room_for(document, room)
        page = (fits and self.whole(document, room)) or self.start(document, room)
        if any(document.id in text for text in page):
            self.store.put(document)
        return page

    def first_pages(self, documents: list[Document], room: Room) -> list[list[str]] | None:
        """Short texts stay whole, and long ones share the rest. Return None for too many."""
        texts = [document.text for document in documents]
        if len(texts) == 1 or not room.budget or (room.holds(*texts) and not self.exclude):
            return [self.first_page(document, room) for document in documents]
        pages: dict[int, list[str]] = {}
        left = room
        for at in sorted(range(len(texts)), key=lambda at: len(texts[at])):
            share = left.share(len(texts) - len(pages))
            if share.tokens < LEAST_PART and not left.holds(texts[at]):
                return None
            pages[at] = self.first_page(documents[at], left if share.tokens < LEAST_PART else share)
            left = left.less(*pages[at])
        in_order = [pages[at] for at in sorted(pages)]
        return in_order if room.holds(*[text for page in in_order for text in page]) else None

    def room_for(self, document: Document, room: Room) -> Room:
        return replace(room, call=f"call {self.tool} with result={document.id}")

    def whole(self, document: Document, room: Room) -> list[str] | None:
        """Write all of a result that fits. A message stays, unless another format is cheaper."""
        is_value, as_it_is = document.origin == "value", [document.text]
        if is_value and room.budget and has_data_uri(document.text):
            return None
        if not document.is_data:
            return as_it_is
        style, is_huge = self.style, len(document.text) > _LONGEST_COMPARED
        if is_huge and style.format == "auto":
            style = Style("toon" if style.reader == "large" else "json-compact", "large")
        note = self.on_excluded(document.value, room)
        text = whole_text(document.value, self.exclude, style, room)
        page = style.joined([], [text], [note])
        if not room.holds(*page):
            return None if note else as_it_is
        size = len if is_huge else room.count
        return page if note or is_value or size(text) < size(document.text) else as_it_is

    def start(self, document: Document, room: Room) -> list[str]:
        """Return the first page of what does not fit. Data that has none is shown as text."""
        with suppress(ToonError):  # As for a key that is longer than the budget.
            if document.contents and document.origin == "file":
                note = "# this holds data, so path, where and the rest also work"
                [page] = room.checked(document.lines.page(room.beside(note)))
                return room.checked([f"{note}\n{page}"])
            if document.contents:
                return self.of_data(document.contents, {}, room)
        return document.lines.page(room)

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
        is_for_text = asked.keys() <= {*_FOR_TEXT}
        if not (is_for_text and document.origin == "file") and document.contents:
            return self.of_data(document.contents, asked, room)
        fault = not is_for_text and why_not_data(document.text)
        cause = f"not valid JSON ({fault})" if fault else "no table with a header and even rows"
        only(asked, f"this is {cause}, and a result in plain text", *_FOR_TEXT)
        return room.checked(document.lines.page(room, **asked))

    def of_data(self, contents: Contents, asked: dict[str, Any], room: Room) -> list[str]:
        """The prose around the data may say how to take it, so that is on every page."""
        before, after, note = quoted_prose(
            contents.before, contents.after, room, asked.get("find", "")
        )
        above, below = [before], [after, note]
        if contents.opened:
            paths = ",".join(dict.fromkeys(map(column_of, contents.opened)))
            above.append(f"# a string, shown as the data in it: {_path(paths, room)}")
        if contents.hidden:
            example = _path(format_path(next(iter(contents.hidden))), room)
            below.append(f"# to read base64, {room.call} raw=true {example}")
        if not asked:
            below.insert(0, self.on_excluded(contents.value, room))
        page = self.selected(contents, asked, room.beside(*above, *below))
        return room.checked(self.style.joined(above, page, below))

    def selected(self, contents: Contents, asked: dict[str, Any], room: Room) -> list[str]:
        """A log answers what can be asked of lines. Every other question is about data."""
        value, for_text = contents.value, _without(asked, "path", "exclude")
        if asked.pop("outline", False):
            only(asked, "outline", "path", "where", "find")
            return [outline_page(value, asked, room)]
        if for_text.keys() <= {*_FOR_TEXT} and "path" in asked:
            if log := contents.text_at(asked["path"]):
                return log.page(room, **for_text)
        elif asked.keys() <= {*_FOR_TEXT} and (logs := self.logs_shown(contents, asked, room)):
            frame = replaced(value, {at: f"… {len(log.lines)} lines" for at, log in logs.items()})
            if asked.keys() in ({"find"}, {"find", "limit"}, set()):
                with suppress(ToonError):
                    return room.checked(self.with_logs(frame, [*logs.values()], asked, room))
            elif len(write_json(frame)) < _SMALL_FRAME and int not in map(type, [*logs][-1]):
                return [*logs.values()][-1].page(room, **asked)
        return records_page(value, self.excluding(asked), self.style, room)

    def logs_shown(self, contents: Contents, asked: Any, room: Room) -> dict[Steps, Lines]:
        """Return the logs that are not excluded and have room: last the longest that is meant."""
        find = asked.get("find", "").casefold()

        def rank(entry: tuple[Steps, Lines]) -> tuple[bool, int]:
            return not find or find in entry[1].text.casefold(), len(entry[1].text)

        logs = [
            (steps, log)
            for steps, log in sorted(contents.logs.items(), key=rank)
            if not any(_names_any(glob, map(str, steps)) for glob in self.exclude)
            and (self.style.has_comments or type(reduce(getitem, steps, contents.value)) is str)
        ]
        return dict(logs[-max(1, room.tokens // (LEAST_PART + 50)) :])

    def with_logs(
        self, frame: Any, logs: list[Lines], asked: dict[str, Any], room: Room
    ) -> list[str]:
        """The data gets a half or a third of the room, or all that its logs leave."""
        page = []
        if type(frame) is not str and (not asked or render(frame, "dict", **asked)):
            share = room.share(min(3, 1 + len(logs)))
            texts = [log.text * 2 for log in logs]  # Twice, to leave room for numbers and notes.
            data_room = room.less(*texts) if room.share(2).holds(*texts) else share
            page = records_page(frame, self.excluding(asked), self.style, data_room)
        for done, log in enumerate(logs):
            page += log.page(room.beside(*page).share(len(logs) - done), **asked)
        return page

    def excluding(self, asked: dict[str, Any]) -> dict[str, Any]:
        """A key that is asked for by name is shown in spite of the standing exclusions."""
        if "fields" in asked:
            return asked
        own = checked_request(exclude=asked.get("exclude")).exclude
        named = keys_named(asked)
        standing = [glob for glob in self.exclude if not _names_any(glob, named)]
        added = [name for name in own if name not in self.exclude]  # Notes repeat ours.
        return asked | {"exclude": [*standing, *added]}

    def on_excluded(self, value: Any, room: Room) -> str:
        if self.exclude and render(value, "dict", exclude=self.exclude) != render(value, "dict"):
            names = excerpt(",".join(self.exclude))
            return f"# the keys {names} are left out; to see one, {room.call} and put it in fields"
        return ""


def _original(document: Document, asked: dict[str, Any], room: Room) -> list[str]:
    """Return characters of the result's text, or of a string in its data."""
    text: Lines | None = Lines(document.text)
    if path := asked.get("path"):
        text = document.contents.text_at(path, is_raw=True) if document.contents else None
    if not text:
        raise ToonError("raw takes a path only to a string; drop raw, or drop path")
    only(asked := _without(asked, "path", "exclude"), "raw", "path", "offset", "limit")
    return text.characters(room, **asked)


def _names_any(glob: str, keys: Iterable[str]) -> bool:
    return any(glob_matches(last, key) for last in keys_on(glob)[-1:] for key in keys)


def _path(path: str, room: Room) -> str:
    return spell_arguments({"path": room.share(8).shortened(path)})


def _without(asked: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in asked.items() if name not in names}
