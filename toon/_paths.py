"""Paths, such as runs[0].results: how we print them, and the one way that they are followed."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

from toon._errors import ToonError, printable

ValuePath: TypeAlias = str | Sequence[str | int]  # As a caller gives it.
Steps: TypeAlias = tuple[str | int, ...]  # Keys and indexes.
EVERY: Any = ...  # The step [*]: each element of an array, or each value of an object.

_STEP = re.compile(
    r"""\.?+(?:\[(?:(-?[0-9]{1,18})|(\*?)|('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"))\]|([^.\[]++))"""
).match
_MOST_KEYS = 30


class NoArray(ToonError):
    value: Any  # What is there instead.


class Found(NamedTuple):
    steps: Steps
    value: Any


def format_path(steps: Iterable[str | int]) -> str:
    """Spell keys and indexes as users[3].created."""
    parts = []
    for step in steps:
        if not isinstance(step, str):
            parts.append("[*]" if step is EVERY else f"[{step}]")
        elif step and step.isprintable() and not set(step) & set(".[]"):
            parts.append(f".{step}")
        else:
            parts.append(f"[{step!r}]")
    return "".join(parts).removeprefix(".")


class Step(NamedTuple):
    """The first step of a path, and the rest of the path."""

    to: Any  # A key, a glob, an index or EVERY; None if the path starts with none of these.
    rest: Any
    is_glob: bool = False
    spelled: tuple[tuple[str, str], ...] = ()  # Keys with dots that it may spell, with their rests.

    @property
    def position(self) -> int | None:
        """In an array, a key of digits is an index too."""
        return int(self.to) if re.fullmatch("-?[0-9]{1,18}", str(self.to)) else None

    def keys_in(self, obj: dict[str, Any]) -> list[str]:
        """A key of exactly the step's name wins over a glob."""
        if self.to in obj:
            return [self.to]
        if self.to is EVERY:
            return [*obj]
        return [key for key in obj if glob_matches(self.to, key)] if self.is_glob else []


def first_step(path: ValuePath) -> Step:
    if isinstance(path, str):
        return _first_step(path)
    return Step(path[0], path[1:]) if path else Step(None, path)


@lru_cache(maxsize=4096)
def _first_step(path: str) -> Step:
    step = Step(None, path)
    if found := _STEP(path):
        index, every, quoted, key = found.groups()
        rest = path[found.end() :]
        if quoted:
            from ast import literal_eval

            with suppress(SyntaxError, ValueError):
                step = Step(literal_eval(quoted), rest)
        elif key:
            step = Step(key, rest, is_glob(key))
        else:
            step = Step(EVERY if every is not None else int(index), rest)
    spelled = [
        (text[: end.start()], text[end.start() :])
        for text in dict.fromkeys([path.removeprefix("."), path])
        for end in re.finditer(r"[.\[]|\Z", text)
    ]
    takes_empty_key = path.startswith(".") and step.to is not None
    others = [
        (k, rest) for k, rest in spelled if k != step.to and (rest != path or takes_empty_key)
    ]
    return step._replace(spelled=tuple(others))


def is_glob(text: str) -> bool:
    return "*" in text or "?" in text


def glob_matches(glob: str, key: str) -> bool:
    return fnmatchcase(key, glob.replace("[", "[[]"))


def may_lead_to(path: ValuePath, key: str) -> bool:
    """Tell whether following `path` from an object could need the value of `key`."""
    step = first_step(path)
    return step.to in (EVERY, "$") or step.is_glob or key in dict(step.spelled) or key == step.to


def resolve(
    value: Any, path: ValuePath, opened: Callable[[Any], Any] = lambda value: value
) -> Found | Iterator[Found]:
    """Return what is at `path`; an iterator if it has a [*] or a glob.

    `opened` gives a value's outside. A dot separates two keys, and only where that leads nowhere
    may it be part of one. A first step of $ is the root, unless there is such a key.
    """
    misses: list[Found] = []

    def follow(value: Any, rest: ValuePath, steps: Steps) -> Found | Iterator[Found] | None:
        if not rest:
            return Found(steps, value)
        outside, step = opened(value), first_step(rest)
        for key, item, remaining in _one_member(outside, step):
            if (result := follow(item, remaining, (*steps, key))) is not None:
                return result
        if (members := _several_members(outside, step)) is not None:
            results = (follow(item, step.rest, (*steps, key)) for key, item in members)
            found = chain.from_iterable([r] if type(r) is Found else r or () for r in results)
            before = len(misses)
            first = [*islice(found, 1)]
            return chain(first, found) if first or len(misses) == before else None  # type: ignore[arg-type]
        misses.append(Found(steps, outside))
        if rest is path and step.to == "$" and type(rest) is str:
            return follow(value, step.rest, steps)
        return Found(steps, value) if rest == "." else None

    if not isinstance(path, str | Sequence):
        raise ToonError(f"path must be text such as 'a.b[0]', or a list of keys, not {path!r}")
    if (result := follow(value, path, ())) is None:
        deepest = max(misses, key=lambda miss: len(miss.steps))
        raise ToonError(f"nothing at {_spelled(path)}: {_describe(deepest)}")
    return result


def _one_member(outside: Any, step: Step) -> Iterator[tuple[str | int, Any, ValuePath]]:
    if type(outside) is dict and step.to is not EVERY:
        for key, rest in [(step.to, step.rest), *step.spelled]:
            if key in outside:
                yield key, outside[key], rest
    elif isinstance(outside, list | tuple | Iterator) and (index := step.position) is not None:
        if index >= 0:
            yield from ((index, item, step.rest) for item in islice(outside, index, index + 1))
        elif len(last := deque(enumerate(outside), -index)) == -index:
            yield *last[0], step.rest


def _several_members(outside: Any, step: Step) -> Iterable[tuple[str | int, Any]] | None:
    is_for_all = step.to is EVERY or (step.is_glob and step.to == "*")
    if type(outside) is not dict:
        is_array = isinstance(outside, list | tuple | Iterator)
        return enumerate(outside) if is_for_all and is_array else None
    members = [(key, outside[key]) for key in step.keys_in(outside)]
    return members if step.to not in outside and (members or is_for_all) else None


def array_at(value: Any, path: ValuePath) -> Found:
    """Resolve a path that must lead to an array."""
    found = resolve(value, path)
    if not isinstance(found, Found):
        return Found((), [each.value for each in found])
    if type(found.value) not in (list, tuple):
        error = NoArray(f"no array at {_spelled(path)}: {_describe(found)}")
        error.value = found.value
        raise error
    return found


def path_as_given(path: ValuePath | None) -> str:
    """Return a caller's path as text, in the caller's own spelling if it has one."""
    return path if isinstance(path, str) else format_path(path or ())


def _spelled(path: ValuePath) -> str:
    return repr(path_as_given(path)) if path else "the root"


def _describe(found: Found) -> str:
    name, value = format_path(found.steps) or "the root", found.value
    if type(value) is dict:
        keys = ", ".join(map(printable, islice(value, _MOST_KEYS)))
        more = ", ..." if len(value) > _MOST_KEYS else ""
        return f"{name} is an object with {f'the keys {keys}{more}' if value else 'no keys'}"
    if isinstance(value, list | tuple | Iterator):
        size = f" of {len(value)}" if isinstance(value, list | tuple) else ""
        return f"{name} is an array{size}; go on with an index, as in [0], or with [*] for all"
    return f"{name} is a single value"


def replaced(data: Any, changes: Mapping[Steps, Any]) -> Any:
    """Return `data` with new values at some paths, outer ones first. It copies only the ways."""
    copies: dict[Steps, Any] = {}

    def copy_at(steps: Steps) -> Any:
        if steps not in copies:
            holder, step = (copy_at(steps[:-1]), steps[-1]) if steps else (root, 0)
            old = holder[step]
            holder[step] = copies[steps] = old.copy() if type(old) is dict else [*old]
        return copies[steps]

    root: Any = [changes.get((), data)]
    for steps in sorted(filter(None, changes), key=len):
        copy_at(steps[:-1])[steps[-1]] = changes[steps]
    return root[0]
