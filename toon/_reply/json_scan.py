"""Where a piece of JSON ends, and what is whole in one that is cut off."""

import re

from toon._reply.lines import has_open_quote
from toon._syntax import TOKEN

# One token of JSON, or as much of one as stands at the end of the text.
_STRICT_TOKEN = re.compile(
    r'\s*+(?:([\[{])|([\]}])|[,:]|"(?:[^"\\\n]++|\\.)*+(?:"|\\?\s*\Z)|[-0-9][-+.eE0-9]*+'
    r"|true|false|null|[a-z]{1,4}\Z)"
).match
_REST_OF_WORD = re.compile(r"\s*+\S{0,20}").match


def end_of_json(text: str, start: int) -> tuple[int, bool]:
    """Return where the brackets at `start` close or go wrong, and whether the text ran out."""
    depth, at = 0, start
    while token := _STRICT_TOKEN(text, at):
        depth += bool(token[1]) - bool(token[2])
        at = token.end()
        if not depth:
            return at, False
    wrong = _REST_OF_WORD(text, at)
    assert wrong  # The pattern also matches nothing at all.
    return wrong.end(), not wrong[0].strip()


def whole_part(text: str) -> str:
    """Close JSON after its last whole record, or its last whole field outside any array."""
    if text.strip() == "[":  # It could as well be the start of a header.
        return ""
    closers: list[str] = []
    arrays, previous = 0, ""
    end, depth = 0, 0
    for found in TOKEN.finditer(text):
        token, is_whole = found[0], False
        if token in "[{":
            is_whole = not closers or (token == "[" and not arrays)
            closers.append("]" if token == "[" else "}")
            arrays += token == "["
        elif token not in ",:":
            is_value = previous == ":" or closers[-1:] == ["]"]
            if token in "]}":
                if len(closers) < 2:
                    return text[: found.end()]
                arrays -= closers.pop() == "]"
                is_value = True
            elif has_open_quote(token) or (token[0] != '"' and found.end() == len(text)):
                break
            is_whole = is_value and arrays == (closers[-1] == "]")
        if is_whole:
            end, depth = found.end(), len(closers)
        previous = token
    return text[:end] + "".join(reversed(closers[:depth]))
