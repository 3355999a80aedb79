"""Choosing what a budget shows: the whole, whole records, or records cut short."""

from toon._prompt.cuts import is_in_sight
from toon._prompt.filling import whole_records
from toon._prompt.layout import Layout
from toon._prompt.search import HOPELESS, Scale, Trial
from toon._prompt.shortening import Asked, shortened

_LIKELY_FITS = 6  # Characters of JSON for each token.


def fit(layout: Layout, scale: Scale, shorten: bool | None, asked: Asked, short: int) -> Trial:
    """Return as much as fits, or else the least that could be shown."""
    budget, size = scale.budget, layout.size
    if size < _LIKELY_FITS * budget and (whole := scale.weigh({}, size)).tokens <= budget:
        return whole
    trial = None if shorten else whole_records(layout, scale, unwrap=shorten is None)
    if trial is None or (shorten is None and not is_of_use(trial, layout, budget)):
        trial = shortened(layout, scale, asked, short)
    # The whole needs no notes and packs best, so it may fit where most of it does not.
    is_near = trial.tokens > budget or 2 * trial.size > size
    if is_near and size < HOPELESS * budget and (whole := scale.weigh({}, size)).tokens <= budget:
        return whole
    return trial


def is_of_use(trial: Trial, layout: Layout, budget: int) -> bool:
    """Tell whether a page fits, and shows at least one of the main records."""
    main = layout.main or ()
    is_shown = is_in_sight(layout.data, main, trial.kept) and trial.kept.get(main) != 0
    return trial.tokens <= budget and is_shown
