"""Which records have the text of `find`."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, repeat
from operator import contains
from typing import Any

from toon._json import write_json
from toon._options import MAX_DEPTH
from toon._prompt.select.columns import ARRAYS, Column
from toon._prompt.words import words_in

_MAY_BE_NO_TEXT = re.compile(r"[-+.0-9e]+").fullmatch
_NO_TEXT = (dict, *ARRAYS, type(None))


def having(records: Sequence[Any], text: str) -> set[int]:
    return {at for _, owners in matches(Column(records), text) for at in owners}


def matches(root: Column, text: str) -> Iterator[tuple[Column, list[int]]]:
    """Yield each column that has the text in a value or a map's key, and in which records."""
    text = text.casefold()
    is_in_any_type = _MAY_BE_NO_TEXT(text) or text in "true" or text in "false"
    for column in root.walk(MAX_DEPTH):
        texts = column.values
        if column.kinds != {str}:
            has_data_keys = dict in column.kinds and _has_data_keys(column)
            has_scalars = not column.kinds.issubset(_NO_TEXT)
            if not (str in column.kinds or has_data_keys or (is_in_any_type and has_scalars)):
                continue
            texts = [_text_of(value, has_data_keys) for value in texts]
        if text in "\0".join(texts).casefold():  # Most columns can be passed over at once.
            mask = map(contains, map(str.casefold, texts), repeat(text))
            yield column, [*compress(column.owners, mask)]


def _text_of(value: Any, has_data_keys: bool) -> str:
    if type(value) is str:
        return value
    if type(value) is dict and has_data_keys:
        return "\0".join(value)
    return "" if type(value) in _NO_TEXT else write_json(value)


def _has_data_keys(column: Column) -> bool:
    """Tell objects such as a package's dependencies, whether they have two keys or two hundred.

    Their values are of one type, and their name is a plural or their keys differ.
    """
    children = column.children.values()
    if not column.parent or len({kind for each in children for kind in each.kinds}) > 1:
        return False
    is_plural = re.search(r"(?<![su])s\Z", "".join(words_in(column.key)))
    are_fixed = all(type(key) is str and key.isidentifier() for key in column.children)
    are_fixed = are_fixed and all(len(each.values) == each.among for each in children)
    return bool(is_plural) or not are_fixed
