"""Putting a column's values into words, for the digest, the outline and the notes."""

import re
from typing import Any

from toon._errors import plural
from toon._json import write_json
from toon._numbers import NUMBER
from toon._prompt.facts.ranges import span_of
from toon._prompt.select import Column

FEW = 8  # Distinct values that are all listed.
_LONG = 48  # Characters of a value.
_IS_BARE = re.compile(r"(?:[^\W\d]|/)[\w./@+-]*|\d[\w./:@+-]*").fullmatch


def spell(value: Any, longest: int | None = _LONG) -> str:
    """Write a value on one line. Long prose is cut, and anything else that is long is `…`."""
    if type(value) is not str:
        text = write_json(value, one_line=True)
        return "…" if longest and len(text) > longest else text
    if longest and len(value) > longest:
        if " " not in value[:longest]:
            return "…"
        value = value[:longest].rpartition(" ")[0] + " …"
    is_bare = _IS_BARE(value) and not NUMBER.fullmatch(value)
    is_bare = is_bare and value not in ("true", "false", "null")
    return value if is_bare else write_json(value, one_line=True)


def with_counts(pairs: list[tuple[Any, int]]) -> list[str]:
    """Where a value ends in a digit, a sign keeps the counts apart from the values."""
    texts = [(spell(value), count) for value, count in pairs]
    sign = "×" if any(text[-1].isdigit() for text, _ in texts) else ""
    return [f"{text} {sign}{count}" for text, count in texts]


def summary(column: Column) -> str:
    """Say in a few words which values a field has: all of a few, or a range, or the commonest."""
    counts, span = column.counts, span_of(column)
    are_repeated = 0 < 2 * len(counts) <= len(column.values)
    is_few = 0 < len(counts) <= FEW and (are_repeated or not span)
    if span and not is_few:
        return f"{spell(column.values[span.least])} to {spell(column.values[span.greatest])}"
    if not (is_few or are_repeated):
        return ""
    ranked = counts.most_common()
    if is_few:
        return ", ".join(with_counts(ranked))
    ends = [*ranked[:3], ranked[-1]]  # The rarest is the one that a reader would not expect.
    return ", ".join([*with_counts(ends), plural(len(ranked) - len(ends), "other value")])
