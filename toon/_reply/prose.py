"""Telling prose from TOON where no fence does. Whatever is skipped becomes a repair."""

import re
from enum import Enum

from toon._codec import is_row
from toon._reply.loose import field_in, is_item, is_start_of_header, key_and_value, loose_header
from toon._reply.markers import JSON_IN_TEXT
from toon._reply.scopes import Kind, Scope
from toon._reply.toon_draft import NOT_WHOLE, ToonDraft
from toon._reply.transcript import ReplyLine, Transcript

_MARKUP = re.compile(r"[*>|`<{\[(_]{2}|[*>|`<{\[(]|[0-9]+[.)] |- |---|===").match
_PUNCTUATED = re.compile(r"[!?.,;] |!|\b[Hh]ere(?:'s|’s| is| are)\b").search
_ASIDE = re.compile("Caveat|Error|Explanation|NB|Notes?|PS|Sorry|Sure|Tip|Warning").fullmatch
_OPENS_JSON = re.compile(r"""\{\s*(["']|$)|\[\s*([\[{"]|$)""").match
_LINK_DEFINITION = re.compile(r"\[[0-9]+\]: https?://[^,]*").fullmatch


class Verdict(Enum):
    PROSE = 0
    DATA = 1
    IF_COUNTED = 2  # It is an element only if the count agrees.
    UNCLEAR = 3  # Not even a count can settle it.


def starts_data(line: ReplyLine, lines: Transcript) -> bool:
    text = line.text
    if text[:1] in "#" or is_item(text):
        return False
    if header := loose_header(text) or ("]{" in text and loose_header(text + ":")):
        is_link = line.number > 1 and _LINK_DEFINITION(text)
        return not (_is_wordy(header.key) if header.key else is_link)
    if text[0] == "{" or text[:3] == "*: " or not (pair := field_in(text)):
        return text == "[]" or text[:3] == "*: "
    below = lines.below(line)
    is_beside = bool(field_in(below.text))
    is_alike = below.column > line.column or below.text[:1].isupper()
    return not _is_talk(*pair, is_beside, is_beside and is_alike)


def continues(draft: ToonDraft, line: ReplyLine, lines: Transcript) -> bool:
    """Give a line to unfenced data, unless it is prose or the stump of a field."""
    verdict = _judge(line, draft, lines)
    if verdict is Verdict.UNCLEAR:
        draft.fail(line, "cannot tell whether this is a row or prose; indent the rows")
    if verdict is not Verdict.PROSE:
        draft.add(line, verdict is Verdict.IF_COUNTED)
    elif line.is_final and _is_stump(line.text, draft):
        draft.cut = NOT_WHOLE
    return verdict is not Verdict.PROSE


def _judge(line: ReplyLine, draft: ToonDraft, lines: Transcript) -> Verdict:
    text, margin = line.text, draft.first.column
    after_gap = not draft.taken[-1][0].text
    if not text or line.column > margin:
        return Verdict(not text or draft.first.text != "[]")
    if text[0] == "#":
        return Verdict(not after_gap)  # Or else it is a heading.
    header = loose_header(text.removeprefix("- "))
    if not header and (verdict := _as_element(line, draft, after_gap)) is not Verdict.PROSE:
        return verdict
    if _is_root_array(draft) and not (header and is_item(text)):
        return Verdict.PROSE
    if after_gap and not text[0].isupper() and _has_only_asides(draft):
        return Verdict.PROSE  # Lines such as "Step 1: read it." are apart from what follows.
    if header and not is_item(text) and not header.key:  # The key may be on the line above.
        return Verdict(not after_gap and draft.last.text.removesuffix(":").isidentifier())
    if header:
        return Verdict(is_item(text) or not _is_wordy(header.key))
    below = lines.below(line)
    goes_on = below.column > margin if below.text else False
    goes_on = goes_on or (not after_gap and bool(field_in(below.text)))
    if is_item(text) or not (pair := field_in(text)):  # If it is kept, the decoder refuses it.
        is_json = JSON_IN_TEXT(text) and (after_gap or not field_in(below.text))
        return Verdict(goes_on and not is_json and not (after_gap and _is_sentence(text)))
    return Verdict(not _is_talk(*pair, not after_gap, draft.has_capitals or goes_on))


def _is_stump(text: str, draft: ToonDraft) -> bool:
    """Tell whether the last line of a reply could be the start of one more field."""
    if text[0] == "#" or text[-1] in ".!?" or _is_root_array(draft):
        return False
    if text[0] == '"' or "]{" in text or is_start_of_header(text):
        return True
    if _is_wordy(text) or not (text[0].isalnum() or text[0] in "_$@"):
        return False
    return not text[0].isupper() or (draft.has_capitals and bool(draft.taken[-1][0].text))


def _as_element(line: ReplyLine, draft: ToonDraft, after_gap: bool) -> Verdict:
    """Judge a line at the margin, where an element, a field and prose could each stand."""
    text, scopes = line.text, draft.layout.scopes
    top, outer = scopes[-1], scopes[:2][-1]
    if is_item(text) and (top.kind is not Kind.TABLE or outer.kind is Kind.LIST):
        if not draft.has_header or (after_gap and outer.is_indented):
            return Verdict.PROSE
        return Verdict.IF_COUNTED if after_gap else Verdict.DATA
    if line.is_final and is_start_of_header(text):
        return Verdict.PROSE
    if top.kind is Kind.TABLE:
        return _as_row(text, top, after_gap, ", " in draft.last.text)
    is_wanted = top.kind is Kind.LIST and top.lacks > 0 and not top.is_indented
    is_bare = (top.is_bare or not top.elements) and not key_and_value(text)
    return Verdict(is_wanted and is_bare and not after_gap and not _is_sentence(text))


def _as_row(text: str, table: Scope, after_gap: bool, has_spaces: bool) -> Verdict:
    assert table.header
    delimiter, width = table.header.delimiter, len(table.header.cells(text))
    if key_and_value(text) and (table.is_indented or not is_row(text, delimiter)):
        return Verdict.PROSE
    is_bulleted = table.has_bullets or not table.elements
    if _is_sentence(text.removeprefix("- " * is_bulleted), delimiter):
        is_odd = width > 1 and table.elements and not has_spaces
        if width != table.width or table.is_indented or (after_gap and (table.is_full or is_odd)):
            return Verdict.PROSE
        return Verdict.UNCLEAR if after_gap and width == 1 else Verdict.IF_COUNTED
    if width > 1:
        return Verdict.DATA
    if table.is_indented or (after_gap and (table.is_full or table.width > 1)):
        return Verdict.PROSE
    return Verdict.IF_COUNTED if after_gap or table.is_full else Verdict.DATA


def _is_root_array(draft: ToonDraft) -> bool:
    scope = draft.layout.scopes[:2][-1]
    is_keyless = scope.header and not (scope.header.key or scope.header.keyed)
    return bool(is_keyless) or (draft.first.text[0] == "[" and len(draft.layout.scopes) == 1)


def _has_only_asides(draft: ToonDraft) -> bool:
    placed, root = draft.layout.placed, draft.layout.scopes[0]
    pairs = (key_and_value(placed[at].text) for at in reversed(root.elements))
    return not draft.has_header and all(pair and _is_aside(*pair) for pair in pairs)


def _is_sentence(text: str, delimiter: str = ",") -> bool:
    """Prose puts a space after a comma, and rows seldom do."""
    if delimiter in text.replace(", ", " ") or not (text[:1].isupper() or _MARKUP(text)):
        return False
    return text[-1] in ".!?:" or len(text.split(None, 3)) > 3 or bool(_MARKUP(text))


def _is_wordy(key: str) -> bool:
    return key[0] != '"' and bool(_MARKUP(key) or _PUNCTUATED(key) or key.split(None, 3)[3:])


def _is_aside(key: str, value: str) -> bool:
    return bool(_ASIDE(key)) or (key[0].isupper() and value.endswith((".", "!", "?", ":")))


def _is_talk(key: str, value: str, touches_data: bool, among_capitals: bool) -> bool:
    """Judge a line that has the form of a field."""
    if not value:
        return _is_wordy(key) or (key[0].isupper() and not among_capitals)
    if key[0].isupper() and key[-1] != "*" and _OPENS_JSON(value):
        return True
    if _is_aside(key, value):
        return not (touches_data and among_capitals)
    return _is_wordy(key) and not touches_data
