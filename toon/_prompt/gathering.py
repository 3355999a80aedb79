"""Reading the part of a value that was asked for, and converting no more than that."""

from collections.abc import Callable, Iterator
from functools import cache, partial, reduce
from typing import Any, NamedTuple

from toon._errors import ToonError
from toon._options import WriteOptions
from toon._prompt.conditions import Filter
from toon._prompt.cuts import ARRAYS
from toon._prompt.matching import Sieve
from toon._prompt.shape import Shape
from toon._prompt.windows import Window
from toon._syntax import (
    CONTAINERS,
    Found,
    Steps,
    ValuePath,
    format_path,
    is_inline,
    resolve,
    write_json,
)
from toon._values import Elements, column_names, is_plain, lazy, opened, settled, source_of

DROPPED: Any = type("Dropped", (), {})()  # Keeps an excluded key's place among the entries.
_SCALARS = frozenset({str, int, float, bool, type(None)})
_LAZY_LEVELS = 32  # Deeper values are converted whole, which takes less of Python's stack.
_FIRST_ROWS = 16  # Of an array that is not in memory yet, under a budget.


class Later(NamedTuple):
    """A value that the fields seem not to want. It is converted only if they do after all."""

    get: Callable[[], Any]


def now(value: Any) -> Any:
    return value.get() if type(value) is Later else value


def finished(value: Any) -> Any:
    """Return the plain data for what was gathered."""
    value = now(value)
    if type(value) not in CONTAINERS or is_plain(value):
        return value
    if type(value) is dict:
        return {
            key: item if type(item) in _SCALARS else finished(item)
            for key, item in value.items()
            if item is not DROPPED
        }
    return [finished(item) for item in value]


class _Place(NamedTuple):
    steps: Steps
    excluded: Sieve | None
    wanted: Sieve | None  # None where everything is.
    is_outermost: bool  # No array is around it, and where and limit have not been spent.

    def below(self, step: str | int, source_step: str | int) -> "_Place":
        wanted = self.wanted and self.wanted.below(source_step)
        return _Place(
            (*self.steps, step),
            self.excluded and self.excluded.below(source_step),
            None if wanted and wanted.is_met else wanted,
            self.is_outermost and type(step) is str,
        )


class Gathered:
    """`data` has the source's own keys, and each array or object in `windows` is a part."""

    def __init__(self, obj: Any, shape: Shape, options: WriteOptions) -> None:
        self.shape = shape
        self.windows: dict[Steps, Window] = {}
        self.columns: dict[Steps, list[str]] = {}  # Of tables without a row.
        self.was_filtered = self.offsets_arrays = False
        self.unseen: list[str] = []  # The fields of `where` that the likeliest records lack.
        self.matches: list[Steps] | None = None  # Where a path with [*] has led so far.
        root = lazy(obj, options)
        found = resolve(root, _without_dollar(shape.path or (), root), opened)
        if not isinstance(found, Found):
            self.matches = []
            values = self.matched(found)
            found = Found((), [*values] if root is obj else values)
        self.base = found.steps
        excluded, wanted = [
            reduce(_unmet, self.base, Sieve(patterns)) if patterns else None
            for patterns in (shape.exclude, shape.fields)
        ]
        place = _Place((), excluded, wanted, True)
        self.data = self.root(found.value, place)

    def matched(self, found: Iterator[Found]) -> Iterator[Any]:
        assert self.matches is not None
        for steps, value in found:
            self.matches.append(steps)
            yield value

    def root(self, value: Any, place: _Place) -> Any:
        shape = self.shape
        if self.matches is not None:
            total = len(value) if type(value) is list else None
            return self.array(None, Window(enumerate(value), total), place, total is not None)
        outside = opened(value)
        if type(outside) is dict:
            return self.entries(value, outside, place)
        if type(outside) in (Elements, *ARRAYS):
            return self.value(value, place)
        if shape.where:
            raise ToonError(f"where needs records, but {self.name()} is a single value")
        if not shape.offset and (shape.limit is None or not shape.path or type(outside) is not str):
            return outside
        text = outside if type(outside) is str else write_json(outside)
        window = self.windows[()] = Window((), len(text))
        window.start = min(shape.offset, len(text))
        part = text[window.start :][: shape.limit]
        window.has_more = window.start + len(part) < len(text)
        return part

    def entries(self, value: Any, obj: dict[str, Any], place: _Place) -> Any:
        """Take the selected object's entries for the records, unless it is an envelope."""
        shape, window = self.shape, Window(obj.items(), len(obj))
        is_filtered = False
        if shape.where and all(type(opened(item)) is dict for item in obj.values()):
            is_map = not callable(shape.where) or not _holds_an_array(obj)
            is_filtered = is_map and self.filter(window, (), True)
        is_paged = shape.limit is not None and shape.path and not _holds_an_array(obj, 1)
        # An offset goes on where the same limit or condition left off.
        goes_on = shape.path is None and (shape.where or shape.limit is not None)
        self.offsets_arrays = bool(goes_on and not is_filtered and _holds_an_array(obj))
        if self.offsets_arrays or not (is_filtered or shape.offset or is_paged):
            return self.value(value, place)
        if shape.offset >= len(obj) > 0 and not shape.path and _holds_an_array(obj):
            raise ToonError(
                f"offset {shape.offset} is past the {len(obj)} entries of {self.name()}, which is"
                " an object; to page through an array in it, give that array's path"
            )
        self.windows[()] = window
        window.limit = shape.limit
        window.skip(shape.offset)
        window.read(None)
        part = dict(zip(window.origins, window.rows, strict=True))
        is_envelope = bool(shape.where) and not is_filtered
        return self.object(part, place._replace(is_outermost=is_envelope))

    def value(self, value: Any, place: _Place) -> Any:
        shape = self.shape
        is_asked = place.is_outermost and (shape.where or shape.offset or shape.limit is not None)
        if len(place.steps) > _LAZY_LEVELS:
            value = settled(value)
        is_lazy = source_of(value) is not value
        if not (is_asked or place.excluded):
            if not is_lazy:
                return value
            if not (place.is_outermost or place.wanted or shape.max_tokens):
                return settled(value)
        outside = opened(value)
        if type(outside) is dict:
            return self.object(outside, place)
        if type(outside) is Elements:
            if not (is_asked or place.excluded or place.wanted or shape.max_tokens):
                return self.noted(settled(value), value, place)
            return self.array(value, Window(enumerate(outside), outside.total), place, False)
        if type(outside) not in ARRAYS:
            return outside
        if is_asked:
            return self.array(value, Window(enumerate(outside), len(outside)), place, True)
        if is_inline(outside) and not (place.excluded and place.excluded.has_index):
            return outside
        return [self.element(at, item, place, at) for at, item in enumerate(outside)]

    def object(self, obj: dict[str, Any], place: _Place) -> dict[str, Any]:
        result = obj.copy()
        excluded = place.excluded
        for key, item in obj.items():
            if excluded and excluded.below(key).is_met:
                result[key] = DROPPED
            elif type(item) not in _SCALARS:
                inner = place.below(key, key)
                if inner.wanted and not inner.wanted.begun and source_of(item) is not item:
                    result[key] = Later(cache(partial(self.value, item, inner)))
                else:
                    result[key] = self.value(item, inner)
        return result

    def element(self, at: int, item: Any, place: _Place, origin: int) -> Any:
        inner = place.below(at, origin)
        if inner.excluded and inner.excluded.is_met:
            raise ToonError(f"exclude drops keys, but {self.name(inner.steps)} is an element")
        return self.value(item, inner)

    def array(self, value: Any, window: Window, place: _Place, is_in_memory: bool) -> list[Any]:
        shape = self.shape
        if place.is_outermost:
            if shape.where:
                self.filter(window, place.steps, is_in_memory)
            window.skip(shape.offset if self.offsets_arrays or not place.steps else 0)
            window.limit = shape.limit
        window.convert = lambda at, origin, row: self.element(at, row, place, origin)
        window.read(_FIRST_ROWS if shape.max_tokens and not is_in_memory else None)
        if place.is_outermost or window.has_more:
            self.windows[place.steps] = window
        return self.noted(window.rows, value, place)

    def filter(self, window: Window, steps: Steps, is_in_memory: bool) -> bool:
        test = Filter(self.shape.where, (*self.base, *steps))
        if steps and callable(self.shape.where) and not window.holds_records():
            return False
        is_subject = window.keep_if(test, is_in_memory)
        self.was_filtered |= is_subject and not test.unseen
        if test.unseen and (not is_subject and (window.holds_records() or not steps)):
            self.unseen = min(self.unseen or test.unseen, test.unseen, key=len)
        return is_subject

    def noted(self, rows: list[Any], value: Any, place: _Place) -> list[Any]:
        if not rows and (names := column_names(source_of(value))):
            self.columns[place.steps] = names
        return rows

    def name(self, steps: Steps = ()) -> str:
        return format_path((*self.base, *steps)) or "the root"


def _without_dollar(path: ValuePath, root: Any) -> ValuePath:
    """Dense text calls the root $, as JSONPath does, so a model may start a path that way."""
    if not isinstance(path, str) or path[:2] not in ("$", "$.", "$["):
        return path
    is_key = type(outside := opened(root)) is dict and any(key[:1] == "$" for key in outside)
    return path if is_key else path[1:]


def _unmet(sieve: Sieve, step: str | int) -> Sieve:
    """Patterns may start above what a path selects, which is kept whatever its name."""
    return Sieve(sieve.patterns, sieve.below(step).begun - {""})


def _holds_an_array(value: Any, levels: int = 4) -> bool:
    outside = opened(value)
    if type(outside) is dict:
        return levels > 0 and any(_holds_an_array(item, levels - 1) for item in outside.values())
    return type(outside) in (Elements, *ARRAYS)
