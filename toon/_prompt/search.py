"""The one search for how much fits in a budget."""

from collections.abc import Callable

_STRIDE = 8  # No trial is more than this many times the size of one that fitted.
_FULL = 0.98  # Of the budget. The rest is not worth another trial.


def most(total: int, tokens: Callable[[int], int], budget: int, guess: int = 1) -> int:
    """Return how many of `total` things fit, or 0. `tokens` counts a page with so many.

    Each trial after the guess is where the line through the last two meets the budget.
    """
    low, high = 0, total + 1
    count, last, last_tokens, trials = guess, 0, 0, 0
    while high > low + 1:
        count = max(low + 1, min(count, high - 1))
        if (used := tokens(count)) > budget:
            high = count
        elif (low := count) and used >= _FULL * budget:
            break
        slope = (used - last_tokens) / (count - last)
        aim = count + (budget - used) / slope if slope > 0 else _STRIDE * count
        last, last_tokens, trials = count, used, trials + 1
        count = int(min(aim, _STRIDE * count))
        if trials > 3 and trials % 2:  # The line keeps missing.
            count = (low + high) // 2 if high <= total else 2 * low
    # All of them need no note on the rest, so they may fit where a few less do not.
    is_near = low < total <= low + low // 8 + 3 and high != total
    return total if is_near and tokens(total) <= budget else low
