"""Keeping the first records of each outermost array, before the rest is converted or read."""

from itertools import islice
from typing import Any

from toon._errors import ToonEncodeError
from toon._prompt.cuts import ARRAYS, Cut
from toon._syntax import Steps
from toon._values import Elements, opened


def gathered(value: Any, limit: int | None = None, steps: Steps = (), cuts: Any = None) -> Any:
    """Open a lazy value in depth. What cannot be converted stays lazy, since it may be dropped."""
    try:
        outside = opened(value)
    except ToonEncodeError:
        return value
    if type(outside) is dict and (limit is not None or outside is not value):
        return {key: gathered(item, limit, (*steps, key), cuts) for key, item in outside.items()}
    if type(outside) is Elements:
        first, total = [gathered(item) for item in islice(outside, limit)], outside.total
    elif type(outside) in ARRAYS:
        first, total = outside[:limit], len(outside)
    else:
        return outside
    if limit is not None and total is not None and total > limit:
        cuts[steps] = Cut(limit, total), outside if type(outside) is Elements else outside[limit:]
    elif limit is not None and type(outside) is Elements and outside.skip(1):
        cuts[steps] = Cut(limit, limit, is_exact=False), ()
    return first
