"""A plan is some columns and one cap. A listing is some records, and the plans for them."""

import sys
from bisect import bisect
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import accumulate
from typing import Any, TypeAlias

from toon._prompt.facts import Clause, clauses_of
from toon._prompt.page.cutting import Tree
from toon._prompt.page.ranking import Ranked, is_shared, leaves_of, ranked
from toon._prompt.search import most
from toon._prompt.select import Column
from toon._prompt.words import Role

NO_CAP = sys.maxsize // 1024
CAP = 5  # Elements, or tens of characters. Only a record that would not fit gets less.
_CHEAP_ROW = 12  # Tokens. To make a row shorter than this would save less than saying so takes.
_NEARLY_NOTHING = 0.012  # Of worth.

Rung: TypeAlias = tuple[int, int]  # So many of the ranked columns, and a cap.


class Plan:
    """`shared` columns are stated once, and are not in the rows."""

    def __init__(
        self, listing: "Listing", columns: set[Column], cap: int, may_share: bool = True
    ) -> None:
        self.listing, self.cap, self.columns = listing, cap, columns
        chosen = [column for column in listing.leaves if column in columns]
        self.shared = [column for column in chosen if may_share and listing.states_once(column)]
        if len(self.shared) == len(chosen):  # A row needs a cell.
            del self.shared[:1]
        self.tree: Tree = {}
        for column in [column for column in chosen if column not in self.shared]:
            node = self.tree
            for step in column.steps:
                node = node.setdefault(step, {})
        self.cut_rows: dict[int, Any] = {}  # By their index, so that trials share them.
        self.has_marks: set[int] = set()

    @property
    def is_whole(self) -> bool:
        return self.cap == NO_CAP and not self.shared

    @cached_property
    def left_out(self) -> list[Column]:
        """Return the largest subtrees of which nothing is shown, the most worth knowing first."""
        if len(self.columns) == len(self.listing.leaves):
            return []
        touched = set()
        for each in self.columns:
            column: Column | None = each
            while column and column not in touched:
                touched.add(column)
                column = column.parent
        found: dict[Column, float] = {}
        for field in self.listing.ranked:
            if (column := field.column) not in touched:
                while column.parent and column.parent not in touched:
                    column = column.parent
                found[column] = found.get(column, 0) + field.worth
        return sorted(found, key=lambda column: -found[column])


class Listing:
    """`is_asked` tells the columns that come first. `may_share` allows "same in all"."""

    def __init__(
        self,
        rows: Sequence[Any],
        is_asked: Callable[[Column], bool],
        may_share: bool,
        is_envelope: bool = False,
    ) -> None:
        self.rows, self.is_asked = rows, is_asked
        self.may_share, self.is_envelope = may_share, is_envelope
        self.facts = Column(rows)
        self.is_shared = cache(lambda column: is_shared(column, len(rows)))
        self.plans: dict[Rung, Plan] = {}
        self.uncut: set[int] = set()  # The ids of arrays and objects that no cap applies to.
        self.column_names: Sequence[str] = ()  # Of rows that are arrays.

    @cached_property
    def leaves(self) -> list[Column]:
        return [*leaves_of(self.facts)]

    @cached_property
    def ranked(self) -> list[Ranked]:
        found = ranked(self.leaves, len(self.rows), self.is_shared, self.is_envelope)
        return sorted(found, key=lambda each: not self.is_asked(each.column))

    def states_once(self, column: Column) -> bool:
        return self.may_share and self.is_shared(column)

    def whole(self, may_share: bool = False) -> Plan:
        return Plan(self, {*self.leaves}, NO_CAP, may_share)

    @cached_property
    def clauses(self) -> list[Clause]:
        return clauses_of(self.facts, self.column_names)

    @cached_property
    def asked(self) -> int:
        return sum(self.is_asked(each.column) for each in self.ranked)

    @cached_property
    def least(self) -> int:
        """How many of the ranked columns it takes to have those asked about, a name and a state."""
        first = self.ranked[: self.asked + 3]
        states = [at for at, each in enumerate(first, 1) if each.role is Role.STATE]
        cheap = bisect([*accumulate(each.tokens for each in self.ranked[:4])], _CHEAP_ROW)
        return max(
            1,
            self.asked + any(each.is_identity for each in first[self.asked :]),
            cheap,
            *states[:1],
        )

    def ladder(self, widest: int, highest_cap: int) -> list[Rung]:
        """Return ever larger plans. Those before the one at `least` are for a record too large."""
        first = max(1, self.asked) if self.is_envelope else 1
        rungs, width = [(first, 0), (first, 1), (first, 2)], 0
        for count, each in enumerate(self.ranked, 1):
            width += not self.states_once(each.column)
            is_worthless = each.worth < _NEARLY_NOTHING and (self.is_envelope or len(self.rows) > 1)
            if count > self.least and (width > widest or is_worthless):
                break
            if count >= first:
                cap = CAP if count <= self.least else min(2 * width // 3, highest_cap)
                rungs.append((count, max(CAP, cap)))
        while (cap := rungs[-1][1]) < highest_cap:
            rungs.append((rungs[-1][0], cap + cap // 5))
        return rungs

    def plan(self, rung: Rung) -> Plan:
        if rung not in self.plans:
            self.plans[rung] = Plan(self, {each.column for each in self.ranked[: rung[0]]}, rung[1])
        return self.plans[rung]

    def largest(
        self, rungs: list[Rung], tokens: Callable[[Plan], int], room: int, per_row: float
    ) -> Plan:
        """Return the last of the plans that fits, or else the first. `per_row` is a guess."""
        count = bisect([*accumulate(each.tokens for each in self.ranked)], per_row)
        guess = bisect(rungs, (count, NO_CAP if count == len(self.ranked) else CAP))
        return self.plan(
            rungs[most(len(rungs) - 1, lambda at: tokens(self.plan(rungs[at])), room, guess)]
        )
