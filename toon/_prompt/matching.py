"""Following a name, a dotted path or a glob into data, one key or index at a time.

A `rest` is what is left of such a pattern. It is "" once all of it has matched.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from toon._syntax import EVERY, Steps, first_step, rest_after


def is_glob(text: str) -> bool:
    return "*" in text or "?" in text


@lru_cache(maxsize=4096)
def after_key(rest: str, key: str, globs: bool = True) -> tuple[str, ...]:
    """Return what may be left of a pattern below `key`. Keys may hold dots."""
    step, after = first_step(rest)
    rests = [rest_after(rest, key)]
    if step == key or (globs and type(step) is str and _matches(step, key)):
        rests.append(str(after))
    if globs and after and "." in key and _matches(rest, key):
        rests.append("")
    return tuple({each.removeprefix("."): 0 for each in rests if each not in (None, rest)})


def after_index(rest: str, index: int | None = None) -> str | None:
    """A pattern passes through an array, unless it names another element than `index`."""
    step, after = first_step(rest)
    if step is not EVERY and type(step) is not int:
        return rest
    return str(after).removeprefix(".") if index is None or step in (EVERY, index) else None


def from_either_root(pattern: str, steps: Steps) -> list[str]:
    """Return a pattern as it is, and as it goes on below the part that a path selected."""
    rests: list[Any] = [pattern]
    for step in steps:
        below = [after_key(r, step) if type(step) is str else [after_index(r)] for r in rests]
        rests = [rest for each in below for rest in each if rest]
    return list(dict.fromkeys([pattern, *rests]))


def _matches(glob: str, key: str) -> bool:
    if not is_glob(glob):
        return False
    first, *middle = [re.escape(part).replace(r"\?", ".") for part in glob.split("*")]
    last = f".*{middle.pop()}" if middle else ""
    # Taking each middle part at its first place, for good, keeps the time linear.
    pattern = first + "".join(f"(?>.*?{part})" for part in middle) + last
    return bool(re.fullmatch(pattern, key, re.DOTALL))


class Sieve:
    """Patterns that may start at any depth, as they stand at one place in the data."""

    def __init__(self, patterns: Iterable[str], begun: Iterable[str] = ()) -> None:
        self.patterns = tuple(patterns)
        self.begun = frozenset(begun)
        self.is_met = "" in self.begun
        self.has_index = any("[" in rest for rest in (*self.patterns, *self.begun))
        self.known: dict[str | int, Sieve] = {}
        self.family = {self.begun: self}

    def below(self, step: str | int) -> "Sieve":
        if self.is_met or (type(step) is int and not self.has_index):
            return self
        if step not in self.known:
            if isinstance(step, str):
                rests = [r for each in (*self.patterns, *self.begun) for r in after_key(each, step)]
            else:
                starts = [each for each in self.patterns if each.startswith("[")]
                passed = [after_index(each, step) for each in (*starts, *self.begun)]
                rests = [rest for rest in passed if rest is not None]
            if (begun := frozenset(rests)) not in self.family:
                self.family[begun] = Sieve(self.patterns, begun)
                self.family[begun].family = self.family
            self.known[step] = self.family[begun]
        return self.known[step]
