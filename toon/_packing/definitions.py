"""The names of dense text, as a reader learns and uses them."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from toon._errors import Fault, excerpt
from toon._options import MAX_DEPTH, TOO_DEEP
from toon._packing.records import weight_of_text


class _Definition(NamedTuple):
    value: Any
    weight: int
    levels: int


class Definitions:
    def __init__(
        self, sigil: str, count: Callable[[int], None], join: Callable[[list[str]], str]
    ) -> None:
        self.name_at_start = re.compile(re.escape(sigil) + "[0-9]++").match
        self.count = count
        self.join = join
        self.known: dict[str, _Definition] = {}
        self.copy: Callable[[Any], Any] = copied
        self.being_defined = ""
        self.used = 0  # The weight of the names in that definition.

    def define(self, name: str, read: Callable[[], Any]) -> None:
        if name in self.known:
            raise Fault(f"the name {excerpt(name)} is defined twice")
        self.being_defined, self.used = name, 0
        value, self.being_defined = read(), ""
        weight, levels = measure(value)  # It is too light if it holds stand-ins.
        self.known[name] = _Definition(value, max(weight, self.used), levels)

    def spelled_out(self, value: Any, level: int) -> Any:
        """Copy a value with each name in it replaced. `level` is that of the value itself."""
        if type(value) is dict:
            return {key: self.spelled_out(item, level + 1) for key, item in value.items()}
        if type(value) is list:
            return [self.spelled_out(item, level + 1) for item in value]
        if type(value) is not str or not (found := self.name_at_start(value)):
            return value
        name, rest = found[0], value[found.end() :]
        if name not in self.known:
            cause = "refers to itself" if name == self.being_defined else "is not defined above"
            raise Fault(f"the name {excerpt(name)} {cause}", name)
        value, weight, levels = self.known[name]
        if rest and type(value) is not str:
            raise Fault(f"the name {excerpt(name)} is no string, so no text can follow it", name)
        if level + levels - 1 > MAX_DEPTH:
            raise Fault(TOO_DEEP, name)
        self.count(weight)
        self.used += weight
        return self.join([value, rest]) if rest else self.copy(value)


def copied(value: Any) -> Any:
    if type(value) is dict:
        return {key: copied(item) for key, item in value.items()}
    return [copied(item) for item in value] if type(value) is list else value


def measure(value: Any) -> tuple[int, int]:
    """Count a value's weight against the limit on expansion, and its levels."""
    if type(value) is not dict and type(value) is not list:
        return weight_of_text(value) if type(value) is str else 1, 0
    sizes = [measure(item) for item in (value.values() if type(value) is dict else value)]
    return 1 + sum([weight for weight, _ in sizes]), 1 + max([levels for _, levels in sizes] or [0])
