"""What each form costs, in tokens, beside compact JSON.

A value's own text costs about the same in every form, so only keys and punctuation are
counted, and no tokenizer is needed. The figures follow how cl100k_base cuts each construct.
They steer choices only: any choice reads back the same.
"""

import re
from functools import lru_cache
from typing import Any

MEMBER = 2.0  # JSON's ," before a key and ": after it.
INDENT = 1.0  # An indented line. Its newline and colon cost what MEMBER does.
HYPHEN = 1.0
COUNT = 2.0  # [N]
ROW = 1.5  # A row's indentation, which is two tokens before a digit.
ENTRY = 2.0
CELL = 1.0
EMPTY_CELL = 0.3  # Runs of delimiters merge.
JSON_CELL = 0.7  # Brackets merge with JSON's own punctuation, but not with a delimiter.
JSON_FIELD = 1.0  # key*: and a space.
JSON_ROOT = 2.0
BARE_WORD = 0.15  # A comma often merges with the word after it; a pipe or a quote seldom does.
QUOTES = 1.0
NAME = 2.5  # A use of a name, such as $12.
DEFINITION = 5.0  # The line that defines one, less its value.
SLIGHT = 6.0  # A mark that saves less in all is not worth a reader's effort.
SHORTEST_NAMED = 5.0
BY_NAME = 3.0  # What a field in the last cell of a row costs beyond a field in JSON.

_UNSPACED_SCRIPTS = "\u0e00"  # Thai, Chinese and others have few tokens that begin with a space.
_PIECES = re.compile(r"[A-Z]?[a-z]{1,9}|[A-Z]{1,3}|[0-9]{1,3}|[^\x00-\x7f]|[^\w\s]{2,}").findall


@lru_cache(maxsize=1024)
def text_cost(text: str) -> int:
    return len(_PIECES(text)) or 1


def after_colon(value: Any) -> float:
    """Return what the space before a scalar costs. It merges only with a word."""
    if type(value) is not str:
        return 0.0 if value is None or type(value) is bool else 1.0
    if not value[:1].isalpha() or '"' in value or "\n" in value:
        return 1.0
    return -BARE_WORD / 2 if value[0] < _UNSPACED_SCRIPTS else 0.5
