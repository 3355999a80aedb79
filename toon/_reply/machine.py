"""The line machine. Each line is reasoning, markup, prose, or part of a draft of the answer.

A step looks ahead before it changes anything, so after NotYet it can simply be taken again.
It returns the parts of its line that are still to be read.
"""

import re
from contextlib import suppress
from typing import NamedTuple

from toon._errors import ToonError
from toon._reply import markers, unfenced
from toon._reply.draft import Rank, Reading, Repair
from toon._reply.json_draft import JsonDraft
from toon._reply.loose import field_in, has_open_quote, is_item, is_start_of_header, loose_header
from toon._reply.markers import JSON_IN_TEXT, JSON_ON_ITS_OWN, MARKER, OPENS_FENCE
from toon._reply.toon_draft import MAY_BE_DATA, ToonDraft
from toon._reply.transcript import NotYet, ReplyLine, Transcript
from toon._schema import END_OF_TEMPLATE

_MOST_SPLITS = 50  # Each split copies the rest of its line.
_ANNOUNCES = re.compile(r"(?i)[^\[{]*\b(?:answer|result|output|final|correct)").match
_UNQUOTE = re.compile("^> ?").sub


class Fence(NamedTuple):
    opening: ReplyLine
    mark: str
    label: str


class Machine:
    def __init__(self, reading: Reading, text: str = "") -> None:
        self.reading = reading
        self.transcript = Transcript()
        self.parts: list[ReplyLine] = []  # Of the line at hand, the next one last.
        self.started = 0  # How many lines have been at hand.
        self.thought: re.Pattern[str] | None = None  # What will end the reasoning.
        self.fence: Fence | None = None
        self.end_tag = ""
        self.rival = Rank.NO_DATA  # Of the best draft before the last special token.
        self.draft: ToonDraft | JsonDraft | None = None
        self.drafts: list[ToonDraft | JsonDraft] = []
        self.best: ToonDraft | JsonDraft | None = None
        self.prose: list[ReplyLine] = []
        self.repairs: list[Repair] = []
        self.glimpse: JsonDraft | None = None  # It starts in the line that is still arriving.
        self.ahead = (0, 0)  # The line and column that the draft has read to in that line.
        self.feed(text)

    def feed(self, piece: str) -> None:
        if not isinstance(piece, str):
            raise TypeError(f"a reply must be text, not {type(piece).__name__}")
        if self.transcript.is_ended:
            raise ToonError("this ReplyReader is closed; use a new one for each reply")
        arrived = self.transcript.add(piece)
        if "\n" in piece:
            self.glimpse = None
            self.run()
        if arrived:
            self.look_ahead(arrived)

    def end(self) -> None:
        if not self.transcript.is_ended:
            self.transcript.end_line(is_final=True)
            self.run()
            self.end_draft(is_last=True)

    def leader(self) -> ToonDraft | JsonDraft | None:
        """Return the draft that would be the answer if the reply ended here."""
        latest = self.glimpse or self.draft
        return latest if latest and not (self.best and self.best.rank >= latest.rank) else self.best

    def look_ahead(self, part: ReplyLine) -> None:
        """JSON may be one long line, so its records cannot wait for a newline."""
        draft, fence = self.draft, self.fence
        if self.glimpse:
            self.glimpse.scan(part, 0, False)
        elif isinstance(draft, JsonDraft):
            is_next = not self.parts and (not part.start or self.ahead == (part.number, part.start))
            if is_next and not draft.error and not markers.MAY_BE_MARKUP(part.source):
                self.ahead = part.number, part.start + draft.scan(part, 0, False)
        elif self.started + 1 == part.number and not (draft and (fence or draft.is_likely)):
            found = None if part.start or self.thought else JSON_ON_ITS_OWN(part.source)
            if found := found or (None if fence else markers.JSON_AFTER_MARKER(part.source)):
                self.glimpse = JsonDraft(part, fence and fence.label, self.reading, Rank.DATA)
                self.glimpse.scan(part, found.end(), False)

    def run(self) -> None:
        lines, parts = self.transcript.lines, self.parts
        with suppress(NotYet):
            self.transcript.wait_for(self.transcript.awaited)
            while parts or self.started < len(lines):
                if not parts:
                    line, self.started = lines[self.started], self.started + 1
                    if self.fence and self.fence.opening.text[0] == ">":
                        line = ReplyLine(line.number, _UNQUOTE("", line.source), line.is_final)
                    parts.append(line)
                parts[-1:] = self.step(parts[-1])[::-1]

    def step(self, line: ReplyLine) -> list[ReplyLine]:
        if self.thought:
            return self.skip_markers(line)
        if self.fence:
            return self.in_fence(line, self.fence)
        if line.splits > _MOST_SPLITS:
            self.repairs.append(Repair(line.number, "skipped the rest of a line full of markup"))
            return []
        if isinstance(self.draft, JsonDraft):
            return self.in_json(line, self.draft)
        return self.in_text(line, self.draft)

    def in_text(self, line: ReplyLine, draft: ToonDraft | None) -> list[ReplyLine]:
        marker, fence = MARKER(line.source), OPENS_FENCE(line.source)
        if not fence and "```" in line.text and not (draft and line.text[0].islower()):
            fence = None if JSON_IN_TEXT(line.text) else markers.OPENS_FENCE_LATE(line.source)
        if (marker or fence) and draft and draft.claims(line) and line.text != self.end_tag:
            if marker and marker["ends"] and not (line.column or self.transcript.below(line).text):
                draft.fail(line, MAY_BE_DATA)
            draft.add(line)
        elif marker or fence:
            self.check_for_rows_after(line)
            return self.open_fence(line, fence) if fence and not marker else self.skip_markers(line)
        elif line.text.startswith(END_OF_TEMPLATE):  # The notes above it only look like fields.
            self.end_draft()
            while self.drafts and self.drafts[-1].label is None:
                self.best = None if self.drafts.pop() is self.best else self.best
        elif parts := self.split_at_marker(line):
            return parts
        elif draft and not unfenced.continues(draft, line, self.transcript):
            parts = [] if draft.cut else [line]  # The stump of a field is no prose.
            self.end_draft()
            return parts
        elif not draft and unfenced.starts_data(line, self.transcript):
            self.draft = ToonDraft(line, None, self.reading, self.transcript.comments_above(line))
        elif not draft and line.text:
            self.prose.append(line)
            alone = JSON_ON_ITS_OWN(line.source)
            is_header = "]{" in line.text and is_start_of_header(line.text)
            if not is_header and (found := alone or JSON_IN_TEXT(line.source)):
                rank = Rank.MAYBE_CODE if found.lastgroup else Rank.JSON_IN_PASSING
                self.draft = JsonDraft(line, None, self.reading, Rank.DATA if alone else rank)
                return self.scan(line, self.draft, found.start())
        return []

    def in_json(self, line: ReplyLine, draft: JsonDraft) -> list[ReplyLine]:
        marker, fence = MARKER(line.source), OPENS_FENCE(line.source)
        if draft.opener:
            is_over = (marker and marker["closes"]) or (fence and draft.rank < Rank.DATA)
        else:
            is_over = marker or fence or (draft.error and line.source[:1] not in " \t\"'{}[]")
        if is_over and self.ahead[0] != line.number:
            self.end_draft()
            return [line]
        return self.split_at_marker(line) or self.scan(line, draft)

    def scan(self, line: ReplyLine, draft: JsonDraft, at: int = 0) -> list[ReplyLine]:
        at = draft.scan(line, self.ahead[1] - line.start if self.ahead[0] == line.number else at)
        self.ahead = 0, 0
        if self.fence or not draft.is_done:
            return []
        more = markers.MORE_JSON(line.source, at)
        if more and more[1]:
            draft.fail(line.part(at), "invalid JSON: there are fields after its closing bracket")
        self.end_draft()
        if more and draft.rank is Rank.DATA:
            return [line.part(more.end())]
        found = MARKER(line.source, at) or JSON_IN_TEXT(line.source, at + 1)
        # With the character before it, JSON in the middle of a sentence stays in passing.
        return [line.part(max(at, found.start() - 2))] if found else []

    def open_fence(self, line: ReplyLine, found: re.Match[str]) -> list[ReplyLine]:
        self.end_draft()
        label, _, rest = found[2].partition(" ")
        if loose_header(found[2]) and label.lower() not in ("toon", "json"):
            label, rest = "", found[2]
        self.fence = Fence(line, found[1][0], label.lower().strip())
        has_data = field_in(rest) or JSON_ON_ITS_OWN(rest)
        return [line.part(len(line.source) - len(rest))] if has_data else []

    def in_fence(self, line: ReplyLine, fence: Fence) -> list[ReplyLine]:
        draft, text, end = self.draft, line.text, markers.ENDS_FENCE(line.source)
        end = None if end and end["marks"] and text[0] != fence.mark else end
        if end and self.closes(line, fence):
            self.check_for_rows_after(line)
            # A model that ends its turn has not been cut off, unless rows are missing.
            self.end_draft(is_last=not end["marks"] and self.lacks() > 0)
            return [line.part(end.end()) if end["marks"] else line]
        if not end and (parts := self.split_at_marker(line)):
            return parts
        if isinstance(draft, ToonDraft):
            draft.add(line)
        elif draft:
            self.scan(line, draft)
        elif text[:1] not in "#":
            self.draft = self.first_in_fence(line, fence.label)
        return []

    def first_in_fence(self, line: ReplyLine, label: str) -> ToonDraft | JsonDraft:
        text = line.text
        is_stub = ("]{" in text or line.is_final) and is_start_of_header(text)
        is_toon = field_in(text) or is_item(text) or text[0] == '"'
        found = None if is_toon or text[0] in "[{" else JSON_IN_TEXT(line.source)
        is_alone = text[0] in "[{" or ("json" in label and (text[0] in '/"' or not is_toon))
        is_sure = text == "[]" or is_stub or (label == "toon" and markers.KEY_WITH_BRACE(text))
        if is_sure or loose_header(text) or not (is_alone or found):
            return ToonDraft(line, label, self.reading, self.transcript.comments_above(line))
        draft = JsonDraft(line, label, self.reading, Rank.DATA if is_alone else Rank.MAYBE_CODE)
        draft.scan(line, found.start() if found and text[0] != "/" else 0)
        return draft

    def closes(self, line: ReplyLine, fence: Fence) -> bool:
        """Marks are data where an element or a string is due, if the fence closes later."""
        in_string = isinstance(draft := self.draft, JsonDraft) and draft.opener
        if isinstance(draft, ToonDraft) and draft.claims(line):
            if line.column > fence.opening.column and not draft.layout.scopes[-1].is_full:
                return False
        elif markers.BARE_FENCE(line.source) and not in_string:
            return True
        return not self.transcript.has_fence_below(line)

    def split_at_marker(self, line: ReplyLine) -> list[ReplyLine]:
        """Part a line where a marker follows its text, unless the marker is part of a value."""
        found = (markers.LATE_IN_FENCE if self.fence else markers.LATE_MARKER)(line.source)
        if not found or (found.lastgroup == "answered" and found[0] != self.end_tag):
            return []
        head, is_last = line.part(0, found.start()), not line.source[found.end() :].strip()
        is_paired = found[0].replace("/", "") in head.text
        if not head.text or is_paired or (has_open_quote(head.text) and not is_last):
            return []
        if found.lastgroup == "closes":
            in_array = isinstance(self.draft, ToonDraft) and self.draft.layout.arrays > 0
            is_value = head.source[-1] == " " and bool(field_in(head.text))
            is_value |= in_array and found[0][1] == "/" and self.goes_on(line)
        else:
            is_value = bool(self.fence) and self.transcript.has_fence_below(line)
            is_value |= is_last and self.goes_on(line)
        return [] if is_value else [head, line.part(found.start())]

    def lacks(self) -> int:
        return self.draft.layout.scopes[-1].lacks if isinstance(self.draft, ToonDraft) else 0

    def goes_on(self, line: ReplyLine) -> bool:
        """Tell whether the data has more lines after this one."""
        below = self.transcript.below(line, past_blanks=True)
        is_field = field_in(below.text) and not below.text[0].isupper()
        is_data = self.lacks() > 1 or is_field or is_item(below.text)
        return bool(below.text and (below.column or (is_data and not MARKER(below.source))))

    def check_for_rows_after(self, line: ReplyLine) -> None:
        """A count outranks markup, so it is not lowered while more of its rows follow."""
        if isinstance(draft := self.draft, ToonDraft) and self.lacks() > 0:
            below = self.transcript.below(line, past_blanks=True)
            is_unlike_prose = below.column or "," in below.text.replace(", ", "")
            if is_unlike_prose and draft.claims(below):
                draft.fail(line, "there are rows after this markup; remove it, or quote it")

    def skip_markers(self, line: ReplyLine) -> list[ReplyLine]:
        """Move past the markers that start a line, and the reasoning between them."""
        source, draft, at = line.source, self.draft, 0
        is_a_cell = draft and line.splits and draft.last.source.endswith((",", "|", "\t"))
        if draft and is_a_cell and (found := MARKER(source)) and found["ends"]:
            draft.fail(line, MAY_BE_DATA)
        self.end_draft()
        while found := self.thought.search(source, at) if self.thought else MARKER(source, at):
            at, kind = found.end(), None if self.thought else found.lastgroup
            self.thought = markers.end_of_thought(found["tag"]) if kind == "opens" else None
            if kind == "closes" and (self.drafts or self.prose):
                self.repairs = [Repair(line.number, "skipped the reasoning that ends here")]
                self.drafts, self.best, self.prose, self.rival = [], None, [], Rank.NO_DATA
            elif kind in ("opens", "ends", "answer"):
                what = "the reasoning" if kind == "opens" else f"the marker {found[0].strip()}"
                self.repairs.append(Repair(line.number, f"skipped {what}"))
                self.end_tag = f"</{found[kind]}>" if kind == "answer" else self.end_tag
                self.rival = self.best.rank if self.best and kind == "ends" else self.rival
        return [] if self.thought else [line.part(at)]

    def end_draft(self, is_last: bool = False) -> None:
        draft, fence, self.draft, self.fence = self.draft, self.fence, None, None
        if not draft and fence and fence.label == "toon":  # This is how {} is written.
            draft = ToonDraft(fence.opening.part(0, 0), "toon", self.reading)
            draft.standing = Rank.MAYBE_PROSE
        if draft:
            draft.finish(is_last)
            near = [line.text for line in self.prose[-2:] if line.number >= draft.first.number - 2]
            draft.is_announced = draft.rank > Rank.MAYBE_PROSE and any(map(_ANNOUNCES, near))
            if draft.rank >= Rank.MAYBE_PROSE:  # An unknown token may have ended reasoning.
                draft.rise_to(self.rival)
            self.drafts.append(draft)
            self.best = self.best if self.best and self.best.rank >= draft.rank else draft
