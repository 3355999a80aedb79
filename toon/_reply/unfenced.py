"""Where TOON starts and ends if no fence says so. Whatever is skipped becomes a repair."""

import re

from toon._reply.loose import field_in, is_item, is_start_of_header, key_and_value, loose_header
from toon._reply.markers import JSON_IN_TEXT
from toon._reply.prose import is_aside, is_sentence, is_talk, is_wordy
from toon._reply.scopes import Kind
from toon._reply.toon_draft import NOT_WHOLE, ToonDraft
from toon._reply.transcript import ReplyLine, Transcript

_LINK_DEFINITION = re.compile(r"\[[0-9]+\]: https?://[^,]*").fullmatch


def starts_data(line: ReplyLine, lines: Transcript) -> bool:
    text = line.text
    if text[:1] in "#" or is_item(text):
        return False
    if header := loose_header(text) or ("]{" in text and loose_header(text + ":")):
        is_link = line.number > 1 and _LINK_DEFINITION(text)
        return not (is_wordy(header.key) if header.key else is_link)
    if text[0] == "{" or text[:3] == "*: " or not (pair := field_in(text)):
        return text == "[]" or text[:3] == "*: "
    below = lines.below(line)
    is_beside = bool(field_in(below.text))
    is_alike = below.column > line.column or below.text[:1].isupper()
    return not is_talk(*pair, is_beside, is_beside and is_alike)


def continues(draft: ToonDraft, line: ReplyLine, lines: Transcript) -> bool:
    """Give a line to unfenced data, unless it is prose or the stump of a field."""
    if is_data := _is_data(line, draft, lines):
        draft.add(line)
    elif line.is_final and _is_stump(line.text, draft):
        draft.cut = NOT_WHOLE
    return is_data


def _is_data(line: ReplyLine, draft: ToonDraft, lines: Transcript) -> bool:
    text, margin, layout = line.text, draft.first.column, draft.layout
    after_gap = not draft.taken[-1].text
    if not text or line.column > margin:
        return not text or draft.first.text != "[]"
    if text[0] == "#":
        return not after_gap  # Or else it is a heading.
    if line.is_final and is_start_of_header(text) and not is_item(text):
        return False
    if any(scope.header and layout.judge(line, scope) for scope in layout.scopes):
        return True
    header = loose_header(text.removeprefix("- "))
    is_beside_list = draft.has_header and not after_gap and layout.scopes[-1].kind is not Kind.TABLE
    if is_item(text) and (header or is_beside_list):
        return True  # It has no list of its own, and the layout says so.
    if _is_root_array(draft):
        return False
    if after_gap and not text[0].isupper() and _has_only_asides(draft):
        return False  # Lines such as "Step 1: read it." are apart from what follows.
    if header and not header.key:  # The key may be on the line above.
        return not after_gap and draft.last.text.removesuffix(":").isidentifier()
    if header:
        return not is_wordy(header.key)
    below = lines.below(line)
    goes_on = below.column > margin if below.text else False
    goes_on = goes_on or (not after_gap and bool(field_in(below.text)))
    if is_item(text) or not (pair := field_in(text)):  # If it is kept, the decoder refuses it.
        is_json = JSON_IN_TEXT(text) and (after_gap or not field_in(below.text))
        return goes_on and not is_json and not (after_gap and is_sentence(text))
    return not is_talk(*pair, not after_gap, draft.has_capitals or goes_on)


def _is_stump(text: str, draft: ToonDraft) -> bool:
    """Tell whether the last line of a reply could be the start of one more field."""
    if text[0] == "#" or text[-1] in ".!?" or _is_root_array(draft):
        return False
    if text[0] == '"' or "]{" in text or is_start_of_header(text):
        return True
    if is_wordy(text) or not (text[0].isalnum() or text[0] in "_$@"):
        return False
    return not text[0].isupper() or (draft.has_capitals and bool(draft.taken[-1].text))


def _is_root_array(draft: ToonDraft) -> bool:
    scope = draft.layout.scopes[:2][-1]
    is_keyless = scope.header and not (scope.header.key or scope.header.keyed)
    return bool(is_keyless) or (draft.first.text[0] == "[" and len(draft.layout.scopes) == 1)


def _has_only_asides(draft: ToonDraft) -> bool:
    placed, root = draft.layout.placed, draft.layout.scopes[0]
    pairs = (key_and_value(placed[at].text) for at in reversed(root.elements))
    return not draft.has_header and all(pair and is_aside(*pair) for pair in pairs)
