"""What prose looks like. These are judgements, so they apply only where no fence marks the data."""

import re

_MARKUP = re.compile(r"[*>|`<{\[(]|_[*>|`<{\[(_]|[0-9]+[.)] |- |---|===").match
_PUNCTUATED = re.compile(r"[!?.,;] |!|\b[Hh]ere(?:'s|’s| is| are)\b").search
_ASIDE = re.compile("Caveat|Error|Explanation|NB|Notes?|PS|Sorry|Sure|Tip|Warning").fullmatch
_OPENS_JSON = re.compile(r"""\{\s*(["']|$)|\[\s*([\[{"]|$)""").match


def is_sentence(text: str, delimiter: str = ",") -> bool:
    """Prose puts a space after a comma, and rows seldom do."""
    if delimiter in text.replace(", ", " ") or not (text[:1].isupper() or _MARKUP(text)):
        return False
    return text[-1] in ".!?:" or len(text.split(None, 3)) > 3 or bool(_MARKUP(text))


def is_wordy(key: str) -> bool:
    return key[0] != '"' and bool(_MARKUP(key) or _PUNCTUATED(key) or key.split(None, 3)[3:])


def is_aside(key: str, value: str) -> bool:
    return bool(_ASIDE(key)) or (key[0].isupper() and value.endswith((".", "!", "?", ":")))


def is_talk(key: str, value: str, touches_data: bool, among_capitals: bool) -> bool:
    """Judge a line that has the form of a field."""
    if not value:
        return is_wordy(key) or (key[0].isupper() and not among_capitals)
    if key[0].isupper() and key[-1] != "*" and _OPENS_JSON(value):
        return True
    if is_aside(key, value):
        return not (touches_data and among_capitals)
    return is_wordy(key) and not touches_data
