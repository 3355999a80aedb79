"""Exact counts, ranges and rare values for each path in some records, and their wording."""

from toon._prompt.facts.clauses import Clause, role_by_type, tells_of_a_fault
from toon._prompt.facts.digest import clauses_of, digest, tokens_for_faults
from toon._prompt.facts.outline import outline_rows
from toon._prompt.facts.phrases import spell, summary

__all__ = [
    "Clause",
    "clauses_of",
    "digest",
    "outline_rows",
    "role_by_type",
    "spell",
    "summary",
    "tells_of_a_fault",
    "tokens_for_faults",
]
