"""The comments that tell a model what a page leaves out, and what it could wrongly conclude."""

import re
from collections.abc import Iterable

from toon._errors import ToonEncodeError, plural, printable
from toon._json import write_json
from toon._prompt.facts import spell, summary
from toon._prompt.page.cutting import MARK
from toon._prompt.page.plans import Plan
from toon._prompt.request import spell_arguments
from toon._prompt.select import Column, Keeper, Run, Selection, spread
from toon._values import column_names, source_of

_MOST_REMARKS = 4
_IS_BARE = re.compile(r"(?!more\Z)[\w@$/.*\[\]-]+").fullmatch
_LIKE_A_PATTERN = re.compile(r"(?<!\|)\|(?!\|)|\.[*+]|\\[dsw]|\*\Z").search


def about(run: Run, remark: str) -> str:
    return f"{name_of(run)}: {remark}" if run.name else remark


def name_of(run: Run) -> str:
    """Quotes keep a key from passing for the words of a note."""
    return run.name if _IS_BARE(run.name) else write_json(run.name, one_line=True)


def part_shown(selection: Selection, run: Run, start: int, end: int) -> str:
    whole = f"more than {end}" if run.total is None else f"{run.total}"
    if selection.counted:
        whole += " groups"
    elif run.request.filters:
        whole += " that match"
    elif type(run.rows) is str:
        whole += " characters"
    elif run.records.is_map and not run.records.is_grouped:
        whole += " keys"
    if start:
        return about(run, f"{end - start} from offset {start} of {whole}")
    return about(run, f"all {whole}" if end == run.total else f"first {end} of {whole}")


def room_for_names(budget: int) -> int:
    """Return how many characters a list of names may take."""
    return max(40, min(400, budget // 12))


def still_to_come(runs: list[Run], most: int) -> str:
    names = [f"{name_of(run)} ({run.total or 'unread'})" for run in runs]
    return f"on later pages: {_listed(names, len(names), most)}"


def left_out(plans: dict[str, Plan], most: int) -> str:
    """`plans` goes by the words that say whose fields they are. `most` is in characters."""
    found = {whose: plan.left_out for whose, plan in plans.items()}
    found = {whose: columns for whose, columns in found.items() if columns}
    parts = [
        _listed((column.name for column in columns), len(columns), most // len(found), "field")
        + whose
        for whose, columns in found.items()
    ]
    return f"not shown: {'; '.join(parts)}; name any in fields" if parts else ""


def _listed(names: Iterable[str], total: int, most: int, noun: str = "array") -> str:
    listed: list[str] = []
    for name in names:
        if (most := most - len(name) - 2) < 0:
            break
        listed.append(name)
    more = f" and {total - len(listed)} more" if len(listed) < total else ""
    return ", ".join(listed) + more if listed else plural(total, noun)


def shared(plan: Plan) -> str:
    pairs = [f"{column.name} {spell(column.values[0], None)}" for column in plan.shared]
    return f"same in all {len(plan.listing.rows)}: {', '.join(pairs)}" if pairs else ""


def marks(example: str) -> str:
    if not example:
        return f"{MARK} marks a cut"
    ask = spell_arguments({"path": example})
    return f"{MARK} marks a cut ({MARK}+N: N more characters); to read one, use {ask}"


def remarks(selection: Selection, is_brief: bool) -> list[str]:
    """Say why a run is empty, and what a query passed over."""
    runs = [run for run in (selection.counted, *selection.runs.values()) if run]
    empty = sorted((run for run in runs if run.start == run.end), key=lambda run: -run.scanned)
    most = 1 if is_brief else _MOST_REMARKS
    found = [note for run in empty[: 8 * most] if (note := _why_empty(selection, run, is_brief))]
    if len(found) > most:
        found[most:] = [f"and {plural(len(empty) - most, 'other array')} with nothing to show"]
    passed = [run for run in runs if run.records.are_objects and not run.request.where]
    if selection.request.where and passed:
        names = _listed(map(name_of, passed), len(passed), 60)
        found.append(f"where does not apply to {names}")
    for run in runs[:most]:
        records, query = run.records, run.query
        rulers = [test.ruler for test in query.tests] + [key.ruler for key in query.order]
        found += [
            f"{ruler.name} has {plural(ruler.unmeasured, 'value')} with no number, such as"
            f" {spell(ruler.first_unmeasured)}; those match no comparison, and sort last"
            for ruler in rulers
            if ruler.unmeasured
        ]
        found += [
            f"{' is compared with the field '.join(spell(f.name, None) for f in test.fields)};"
            " for that text, use quotes"
            for test in query.tests
            if test.sign == "=" and len(test.fields) > 1
        ]
        is_apart = not records.steps or records.header not in selection.runs
        if records.columns and is_apart and run is not selection.counted:
            found.append(about(run, f"the columns are {', '.join(map(spell, run.column_names))}"))
    return [*dict.fromkeys(found)]


def _why_empty(selection: Selection, run: Run, is_brief: bool) -> str:
    if run.total == 0 and run.scanned and run.request.filters:
        remark = _no_match(run, is_brief)
        return remark if run is selection.counted else about(run, remark)
    is_last = run in selection.main[-1:] or run.request.limit is not None
    if run.start and run.start == run.total and is_last:
        return about(run, f"offset {selection.request.offset} is past the last of {run.total}")
    if not run.scanned and (names := column_names(source_of(run.records.value))):
        return about(run, f"no rows; the columns are {', '.join(map(printable, names))}")
    return ""


def _no_match(run: Run, is_brief: bool) -> str:
    words = [f"none of {run.scanned} matches"]
    if is_brief:
        return words[0]
    fields = dict.fromkeys(field for test in run.query.tests for field in test.fields)
    records = run.rejected if fields and len(run.rejected) == run.scanned else []
    keys = run.keys.relative((), None)  # What is excluded stays unsaid here too.
    try:
        records = records if keys.is_whole else [Keeper(0).kept(each, keys) for each in records]
    except ToonEncodeError:
        records = []
    for field in fields if records else ():
        values = spread(records, [field])[1][0]
        known = [value for value in values if value is not None and value not in ((), [])]
        if known:
            text = summary(Column(known)) or f"values such as {spell(known[0])}"
            missing = (
                f", no value in {len(values) - len(known)}" if len(known) < len(values) else ""
            )
            sought = [o.text for t in run.query.tests if field in t.fields for o in t.operands]
            text += "".join(
                f", among them {spell(each)}"
                for each in sought
                if each in known and each not in text
            )
            words.append(f"{printable(field.name)} has {text}{missing}")
        elif keys.is_whole:
            words.append(f"{printable(field.name)} has no value in any")
    request = run.request
    if request.find and type(first := run.rejected[0]) is dict:
        names = [spell(key) for key in first if request.find.casefold() in key.casefold()]
        words += [f"the name of the field {name} has that text" for name in names[:1]]
    if any(
        map(_LIKE_A_PATTERN, [request.find, *(() if callable(request.where) else request.where)])
    ):
        words.append("text is matched as it is, not as a pattern")
    return "; ".join(words)
