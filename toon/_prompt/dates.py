"""Text that is a date in ISO's order. The digest, sort and where all order it as a moment."""

import re
from datetime import UTC, datetime

like_a_date = re.compile(r"[0-9]{4}[-/][0-9]{2}[-/][0-9]{2}").match


def moment_of(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text.replace("/", "-")) if like_a_date(text) else None
    except ValueError:
        return None


def in_one_zone(text: str) -> str:
    """Return a text that sorts by time beside dates from other time zones."""
    if not (moment := moment_of(text)) or not moment.tzinfo:
        return text
    try:
        return moment.astimezone(UTC).isoformat(timespec="microseconds")
    except OverflowError:
        return text
