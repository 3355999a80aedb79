"""Finding how many records fit, in few trials."""

from collections.abc import Callable


def most_that_fit(fits: Callable[[int], bool], low: int = 0, guess: int = 0) -> int:
    """Return a count from `low` up that fits while the next does not; `low` is taken to fit.

    Steps double away from `guess` and then halve, so no trial is much larger than the answer.
    """
    step = 1
    if guess > low and not fits(guess):
        high = guess
        while high - step > low and not fits(high - step):
            high, step = high - step, step * 2
        low = max(low, high - step)
    else:
        low = max(low, guess)
        while fits(low + step):
            low, step = low + step, step * 2
        high = low + step
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if fits(middle) else (low, middle)
    return low
