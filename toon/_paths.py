"""Paths, such as runs[0].results: how we print them, and the one way that they are followed."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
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


def first_step(path: ValuePath) -> tuple[str | int | None, ValuePath]:
    """Return the step that `path` starts with, or None if there is none, and the rest."""
    if not isinstance(path, str):
        return (path[0], path[1:]) if path else (None, path)
    if not (found := _STEP(path)):
        return None, path
    index, every, quoted, key = found.groups()
    if quoted:
        from ast import literal_eval

        try:
            key = literal_eval(quoted)
        except (SyntaxError, ValueError):
            return None, path
    return int(index) if index else EVERY if every is not None else key, path[found.end() :]


def rest_after(path: ValuePath, key: str) -> str | None:
    """Return what follows `key` in a path that spells it out as it is, dots and all."""
    if isinstance(path, str):
        for text in (path.removeprefix("."), path):
            if text.startswith(key) and text[len(key) : len(key) + 1] in ("", ".", "["):
                return text[len(key) :]
    return None


def is_glob(step: object) -> bool:
    return type(step) is str and ("*" in step or "?" in step)


def glob_matches(glob: str, key: str) -> bool:
    first, *middle = [re.escape(part).replace(r"\?", ".") for part in glob.split("*")]
    last = f".*{middle.pop()}" if middle else ""
    # Taking each middle part at its first place, for good, keeps the time linear.
    pattern = first + "".join(f"(?>.*?{part})" for part in middle) + last
    return bool(re.fullmatch(pattern, key, re.DOTALL))


def may_lead_to(path: ValuePath, key: str) -> bool:
    """Tell whether following `path` from an object could need the value of `key`."""
    step = first_step(path)[0]
    return step in (EVERY, "$") or is_glob(step) or rest_after(path, key) is not None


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
        outside = opened(value)
        for key, item, remaining in _leads(outside, rest):
            if (result := follow(item, remaining, (*steps, key))) is not None:
                return result
        step, after = first_step(rest)
        if (members := _members(outside, step, type(rest) is str)) is not None:
            results = (follow(item, after, (*steps, key)) for key, item in members)
            found = chain.from_iterable([r] if type(r) is Found else r or () for r in results)
            before = len(misses)
            first = [*islice(found, 1)]
            return chain(first, found) if first or len(misses) == before else None  # type: ignore[arg-type]
        misses.append(Found(steps, outside))
        if rest is path and step == "$" and type(rest) is str:
            return follow(value, after, steps)
        return Found(steps, value) if rest == "." else None

    if not isinstance(path, str | Sequence):
        raise ToonError(f"path must be text such as 'a.b[0]', or a list of keys, not {path!r}")
    if (result := follow(value, path, ())) is None:
        deepest = max(misses, key=lambda miss: len(miss.steps))
        raise ToonError(f"nothing at {_spelled(path)}: {_describe(deepest)}")
    return result


def _members(outside: Any, step: Any, globs: bool) -> Iterable[tuple[str | int, Any]] | None:
    """Return the members that `step` stands for, if it may stand for several."""
    is_object = type(outside) is dict
    if step is not EVERY and not (globs and is_glob(step) and not (is_object and step in outside)):
        return None
    if step not in (EVERY, "*"):
        keys = [key for key in outside if glob_matches(step, key)] if is_object else []
        return [(key, outside[key]) for key in keys] or None
    if is_object:
        return outside.items()  # type: ignore[no-any-return]
    return enumerate(outside) if isinstance(outside, list | tuple | Iterator) else None


def _leads(outside: Any, path: ValuePath) -> Iterator[tuple[str | int, Any, ValuePath]]:
    step, after = first_step(path)
    if type(outside) is dict and step is not EVERY:
        if type(step) is str and step in outside:
            yield step, outside[step], after
        for key in outside:
            rest = None if key == step else rest_after(path, key)
            if rest is not None and (rest != path or (rest[0] == "." and step is not None)):
                yield key, outside[key], rest
    elif isinstance(outside, list | tuple | Iterator) and re.fullmatch("-?[0-9]{1,18}", str(step)):
        index = int(str(step))
        if index >= 0:
            yield from ((index, item, after) for item in islice(outside, index, index + 1))
        elif len(last := deque(enumerate(outside), -index)) == -index:
            yield *last[0], after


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
        more = ", ..." * (len(value) > _MOST_KEYS)
        return f"{name} is an object with {f'the keys {keys}{more}' if value else 'no keys'}"
    if isinstance(value, list | tuple | Iterator):
        size = f" of {len(value)}" if isinstance(value, list | tuple) else ""
        return f"{name} is an array{size}; go on with an index, as in [0], or with [*] for all"
    return f"{name} is a single value"
