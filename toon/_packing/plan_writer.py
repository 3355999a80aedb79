"""From a plan to its text: writing its marks leaves data that the ordinary encoder can write."""

import re
from collections.abc import Sequence
from typing import Any

from toon import _native
from toon._codec import write_document
from toon._json import write_json
from toon._options import WriteOptions
from toon._packing import costs
from toon._packing.legend import write_legend, write_signed
from toon._packing.marks import (
    ABSENT,
    HOLE,
    ROOT_MARK,
    SHARED_MARK,
    SWITCH,
    Mark,
    is_escaped,
    write_json_cell,
    write_key_mark,
    write_mark,
)
from toon._packing.plan import (
    EMPTY,
    FEWEST_FOR_DEFAULT,
    LONGEST_RUN,
    Column,
    Grid,
    Json,
    Lean,
    leaves,
)
from toon._syntax import (
    CONTAINERS,
    Fields,
    ScalarWriter,
    Verbatim,
    is_inline,
    write_header,
    write_key,
)

_PLANS = frozenset({dict, list, Grid, Lean})
_IS_NUMBERED = re.compile("[0-9]+").fullmatch


class PlanWriter:
    """With a sigil, the text is dense. `used` collects the marks that a legend must explain."""

    def __init__(self, options: WriteOptions, sigil: str = "") -> None:
        self.options = options
        self.sigil = sigil
        self.used: set[str] = set()
        self.has_long_run = False
        self.saved_by_sharing = 0.0  # Tokens beside packed text, roughly.

    def packed(self, plan: Any) -> str:
        if type(plan) is Json:
            self.used.add("json")
            return self.text(Verbatim(f"{ROOT_MARK} {write_json(plan.value, one_line=True)}"))
        return self.text(self.value(plan))

    def dense(self, plan: Any, definitions: dict[str, Any]) -> str:
        key, _, rest = SWITCH.partition(": ")
        named = {name: Json(v) if type(v) in CONTAINERS else v for name, v in definitions.items()}
        if named:
            self.used.add("name")
        if type(plan) is not dict:
            self.used.add("root")
            plan = {self.sigil: plan}
        return self.text({key: rest + self.sigil} | self.object(named | plan))

    def text(self, data: Any) -> str:
        options = self.options
        if not self.sigil and self.used <= {"bare"}:  # That is plain TOON.
            return write_document(data, options)
        legend = write_legend(self.used, self.sigil, options.is_part) if options.legend else ""
        return write_signed(data, options, legend)

    def value(self, plan: Any) -> Any:
        kind = type(plan)
        if kind is dict:
            return self.object(plan)
        if kind is list:
            return [self.value(item) for item in plan]
        return self.grid(plan) if kind is Grid else plan.value if kind is Lean else plan

    def object(self, plan: dict[str, Any]) -> dict[str, Any]:
        result = {}
        for key, item in plan.items():
            kind = type(item)
            if kind is Json and type(item.value) is str:  # It has become a name.
                result[self.key(key)] = Verbatim(f": {item.value}")
            elif kind is Json:
                self.used.add("json")
                result[self.key(key, "*")] = Verbatim(f": {write_json(item.value, one_line=True)}")
            else:
                if kind is Grid and item.shared:
                    result[self.key(key, SHARED_MARK)] = self.shared(item)
                elif kind is Lean and item.value == {}:
                    self.used.add("bare")
                key = self.key(key) if "*" in key else key
                result[key] = self.value(item) if kind in _PLANS else item
        return result

    def shared(self, grid: Grid) -> Verbatim:
        text = write_json(grid.shared, one_line=True)
        holes, rows = len(HOLE.findall(text)), len(leaves(grid.columns)[0].values)
        self.used |= {"shared", "hole"} if holes else {"shared"}
        self.saved_by_sharing += 4 * holes * rows
        if rows < FEWEST_FOR_DEFAULT:  # Packed text would repeat all of it in each row.
            self.saved_by_sharing += (rows - 1) * len(text) / 10
        else:
            self.saved_by_sharing += rows * text.count('":') * costs.EMPTY_CELL
        return Verbatim(f": {text}")

    def key(self, key: str, stars: str = "") -> str:
        name = write_key_mark(key, stars)
        if name != key + stars:
            self.used.add("escape")
        return name

    def grid(self, grid: Grid) -> Verbatim:
        flat = [
            c._replace(mark=self.mark(c)) if c.mark.is_json else c for c in leaves(grid.columns)
        ]
        keys = grid.keys
        delimiter = self.options.delimiter
        if self.options.choose_delimiter:
            delimiter = _choose_delimiter(flat)
        if self.sigil:
            flat = self.without_long_runs(flat, len(flat) == 1 or delimiter == "\t")
        cells = [self.cells(c, delimiter, not (at or keys)) for at, c in enumerate(flat)]
        rows = list(map(delimiter.join, zip(*cells, strict=True)))
        if self.options.pack == "dense" and not self.sigil and len(flat) > LONGEST_RUN:
            framed = delimiter + (delimiter + "\n" + delimiter).join(rows) + delimiter
            self.has_long_run |= delimiter * (LONGEST_RUN + 2) in framed
        if keys:
            rows = [f"{write_key(key)}: {row}" for key, row in zip(keys, rows, strict=True)]
        header = write_header(len(rows), delimiter, self.fields(grid.columns), keyed=bool(keys))
        return Verbatim(header, rows)

    def mark(self, column: Column) -> Mark:
        """A column whose containers have all become names needs no JSON mark."""
        mark = column.mark
        may_be_bare = self.sigil and mark.is_json and not (mark.shape or mark.is_rest)
        if may_be_bare and is_inline([column.usual, *column.values]):
            return mark._replace(is_json=False)
        return mark

    def without_long_runs(self, columns: list[Column], fill_first: bool) -> list[Column]:
        """Spell out the empty cell that would be one too many, or would leave no row."""
        result, runs = [], [LONGEST_RUN] * len(columns[0].values) if fill_first else None
        for column in columns:
            if not column.mark.may_be_empty:
                runs = None
            else:
                filler = ABSENT if column.mark.optional else column.usual
                values = column.values
                if runs and LONGEST_RUN in runs:
                    pairs = zip(values, runs, strict=True)
                    values = [
                        filler if v is EMPTY and run == LONGEST_RUN else v for v, run in pairs
                    ]
                    column = column._replace(values=values)
                    if column.mark.optional and ABSENT in values:
                        self.used.add("absent")
                pairs = zip(values, runs or [0] * len(values), strict=True)
                runs = [run + 1 if value is EMPTY else 0 for value, run in pairs]
            result.append(column)
        return result

    def fields(self, columns: Sequence[Column]) -> Fields:
        fields = []
        for column in columns:
            self.note(mark := self.mark(column), in_cell=False)
            group = self.fields(column.group) if column.group else ()
            fields.append((write_mark(mark, bool(self.sigil)), group))
        return tuple(fields)

    def note(self, mark: Mark, in_cell: bool) -> None:
        if is_escaped(mark, bool(self.sigil), in_cell):
            self.used.add("escape")
        if mark.is_rest:
            self.used.add("rest")
        elif mark.optional:
            self.used.add("absent" if in_cell else "optional")
        if mark.default is not None:
            self.used.add("default")
        if mark.is_json and (mark.shape or mark.is_rest or not in_cell):
            self.used.add(mark.shape or "json")
        for inner in mark.inner:
            self.note(inner, in_cell=True)

    def cells(self, column: Column, delimiter: str, starts_line: bool) -> list[str]:
        if column.mark.is_json:
            return [
                "" if value is EMPTY else self.json_cell(value, delimiter)
                for value in column.values
            ]
        if cells := _native.encode_cells(column.values, EMPTY, delimiter, starts_line):
            return cells
        # A width of 1 quotes every empty string: here an empty cell has another meaning.
        write = ScalarWriter(delimiter).first_of(1, starts_line=starts_line)
        return ["" if value is EMPTY else write(value) for value in column.values]

    def json_cell(self, value: Any, delimiter: str) -> str:
        if type(value) is str and value[:1] == self.sigil and _IS_NUMBERED(value, 1):
            return value  # A name needs no quotes.
        return write_json_cell(value, delimiter)


def _choose_delimiter(columns: Sequence[Column]) -> str:
    """Choose the comma, which merges with words, unless it would bring quotes or escapes."""
    if any(column.mark.is_json for column in columns):
        return "|"
    lead_of_comma = 0.0
    for column in columns:
        for value in column.values[:: len(column.values) // 32 | 1]:
            if type(value) is str:
                lead_of_comma += costs.BARE_WORD * value[:1].isalpha()
                lead_of_comma += costs.QUOTES * (("|" in value) - ("," in value))
    return "," if lead_of_comma >= 0 else "|"
