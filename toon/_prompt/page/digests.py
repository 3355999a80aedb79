"""Which runs get a digest, and how it points at a record."""

from collections.abc import Callable, Collection

from toon._prompt.facts import digest, spell
from toon._prompt.page.plans import Listing
from toon._prompt.select import Column, Run

_LONGEST_NAME = 64  # Characters.


def digest_of(
    run: Run, listing: Listing, room: int, count: Callable[[str], int], in_sight: Collection[Column]
) -> str:
    """Of the columns that the page shows for all records, it only says what is bad."""
    rows, records = listing.rows, run.records
    if len(rows) < 2 or type(rows) is str or run.first or run.keeper.has_unread:
        return ""
    way = (*records.target.steps, *records.steps)
    noun = spell(way[-1], None) if way and way[-1] and type(way[-1]) is str else "records"
    noun += " that match" if run.request.filters else ""
    head = (
        f"all {run.total} {noun}"
        if len(rows) == run.total
        else f"only the first {len(rows)} {noun}"
    )

    def place(offset: int, is_named: bool) -> str:
        """A path needs a record's index, and the next page its offset."""
        index = run.places[offset]
        words = [] if type(index) is tuple else [f"[{index!r}]"]
        words += [f"offset={offset}"] if index != offset and type(index) is not str else []
        names = [each.column for each in listing.ranked if each.is_identity] if is_named else []
        if names and not records.is_map and (name := names[0].values[offset]) != index:
            words.append(f"({spell(name, _LONGEST_NAME)})")
        return " ".join(words).removesuffix(" (…)").removesuffix(" (null)")

    clauses = [each for each in listing.clauses if each.is_bad or each.column not in in_sight]
    return digest(head, clauses, room, count, place)
