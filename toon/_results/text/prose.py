"""The prose around data. It is quoted, so that no line of it can pass for a note or a field."""

import re
from dataclasses import replace

from toon._results.room import Room, ends_of
from toon._results.text.terminal import on_one_line, visible

_LEAST_DATA = 70  # Tokens that prose leaves for a record and its notes.
_MOST_CONTEXT = 80  # Characters on either side of what is found in prose.


def quoted_prose(before: str, after: str, room: Room, find: str) -> tuple[str, str, str]:
    """Return the prose before and after, in up to half of the room, and a note if it is cut."""
    before, after = visible(before), visible(after)
    if room.budget:
        room = replace(room, tokens=min(room.tokens // 2, room.tokens - _LEAST_DATA))
    if not (before or after) or room.holds(_quoted(before), _quoted(after)):
        return _quoted(before), _quoted(after), ""
    note = f"# whole text: {room.call} raw=true"
    if found := find and re.search(re.escape(find), f"{before}\n{after}", re.IGNORECASE):
        context = min(_MOST_CONTEXT, room.tokens // 4)
        end = min(found.end(), found.start() + context) + 2 * context
        near = found.string[max(0, found.start() - context) : end]
        note = f"# found in the text around the data: {f'…{near}…'!r};{note[1:]}"
    room = room.less(note)
    after = _shortened(after, room.share(2))
    return _shortened(before, room.less(after)), after, note


def _shortened(prose: str, room: Room) -> str:
    kept = room.most(len(prose), lambda kept: [_quoted(ends_of(prose, kept))])
    return _quoted(ends_of(prose, kept)) if kept else ""


def _quoted(prose: str) -> str:
    return "\n".join([f"> {on_one_line(line)}" for line in prose.split("\n") if line.strip()])
