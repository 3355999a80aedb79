"""A cut page in plain packed tables: no names, no defaults, and one header on all pages."""

from collections.abc import Mapping, Sequence
from typing import Any

from toon import _packing
from toon._options import WriteOptions
from toon._packing import EMPTY, Grid, Json, Mark, PlanWriter, looks_marked
from toon._paths import EVERY
from toon._prompt.page.cutting import Tree
from toon._prompt.page.plans import Listing, Plan
from toon._prompt.select import ARRAYS, Column

_MOST_CELLS = 4  # For each value. Records with few keys in common make no table.


def write_tables(data: Any, plans: Mapping[int, Plan], options: WriteOptions) -> str:
    """`plans` has the plan of each array or map of main records, by its id."""

    def form(value: Any) -> Any:
        if type(value) not in (dict, *ARRAYS) or not value:
            return value
        members = [*value.values()] if type(value) is dict else value
        plan = plans.get(id(value))
        are_objects = all(type(member) is dict and member for member in members)
        if are_objects and not plan and type(value) is not dict and not holds_a_table(value):
            plan = Listing(value, lambda _: False, may_share=False).whole()
        is_table = are_objects and plan and len(plan.listing.rows) > 1
        if plan and is_table and (grid := _grid(value, members, plan, options.delimiter)):
            return grid
        if type(value) is dict:
            return (
                Json(value)
                if "" in value or any(map(looks_marked, value))
                else {k: form(v) for k, v in value.items()}
            )
        if {*map(type, value)}.isdisjoint((dict, *ARRAYS)):
            return value
        forms = [form(member) for member in value] if are_objects and not is_table else []
        return forms if forms and Json not in map(type, forms) else Json(value)

    def holds_a_table(value: Any) -> bool:
        members = value.values() if type(value) is dict else value if type(value) in ARRAYS else ()
        return id(value) in plans or any(map(holds_a_table, members))

    return PlanWriter(options).packed(form(data))


def _grid(value: Any, rows: Sequence[dict[str, Any]], plan: Plan, delimiter: str) -> Grid | None:
    facts = plan.listing.facts
    if not plan.tree or EVERY in plan.tree:
        return None
    in_rows = plan.columns.difference(plan.shared)
    filled = sum(min(len(column.values), len(facts.values)) for column in in_rows)
    if len(in_rows) * len(facts.values) > _MOST_CELLS * filled:
        return None
    columns = _columns(rows, facts, plan.tree, plan.cap)
    first = next((each for each in columns if _can_start_a_row(each, delimiter)), None)
    first = columns[0] if type(value) is dict else first  # There a key starts each row.
    if not first:
        return None
    columns = (first, *[each for each in columns if each is not first])
    return Grid(columns, 0, keys=[*value] if type(value) is dict else None)


def _can_start_a_row(column: _packing.Column, delimiter: str) -> bool:
    if column.mark.is_json or (column.mark.optional and delimiter == "\t"):
        return False
    return not column.group or _can_start_a_row(column.group[0], delimiter)


def _columns(
    rows: Sequence[Any], facts: Column, tree: Tree, cap: int
) -> tuple[_packing.Column, ...]:
    """The marks follow from the facts about all records, so that they hold on every page."""
    columns = []
    for key, below in tree.items():
        column = facts.children[key]
        cells = [EMPTY if row is EMPTY else row.get(key, EMPTY) for row in rows]
        mark = Mark(key, not column.is_flat, optional=not _is_in_each(column, below))
        if below and EVERY not in below and column.kinds == {dict} and all(column.values):
            group = _columns(cells, column, below, cap)
            columns.append(_packing.Column(mark._replace(is_json=False), 0, group=group))
            continue
        if keys := _keys_of_rows(column, below, cap):
            mark = mark._replace(shape="[", inner=tuple(map(Mark, keys)))
            cells = [
                [[row[k] for k in keys] for row in cell] if type(cell) in ARRAYS else cell
                for cell in cells
            ]
        columns.append(_packing.Column(mark, 0, cells))
    return tuple(columns)


def _is_in_each(column: Column, tree: Tree) -> bool:
    """Tell whether each object that could have this key shows it."""
    has_content = not tree or any(
        _is_in_each(column.children[k], below) for k, below in tree.items()
    )
    return has_content and len(column.values) == column.among


def _keys_of_rows(column: Column, tree: Tree, cap: int) -> list[str]:
    """Return the keys of the records in a column of arrays, if those can be written as rows."""
    if (
        not column.kinds <= {*ARRAYS, type(None)}
        or not (inner := tree.get(EVERY))
        or EVERY in inner
    ):
        return []
    records = column.children[EVERY]
    is_regular = records.kinds == {dict} and all(
        _is_in_each(records.children[k], inner[k]) for k in inner
    )
    return [*inner] if is_regular and max(map(len, filter(None, column.values))) <= cap else []
