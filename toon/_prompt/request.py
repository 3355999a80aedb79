"""What a caller asks for of a value, checked and parsed once. A blank means "not given"."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from toon._errors import ToonError
from toon._json import write_json
from toon._options import Style, WriteOptions, write_options
from toon._paths import ValuePath
from toon._prompt.conditions import Condition, names_in, readings

Names: TypeAlias = str | Iterable[str] | None
Where: TypeAlias = str | Iterable[str] | Callable[[Any], object] | None

# A comma inside brackets or parentheses is part of a name, as in a column called max(a,b).
_NAMES = re.compile(
    r"""(?:\['(?:[^'\\]|\\.)*+'\]|\["(?:[^"\\]|\\.)*+"\]|\([^()]*+\)|[^,])+"""
).findall
_LEAST = {"offset": None, "limit": 0, "digits": 1, "max_tokens": 1}
_LARGEST = sys.maxsize // 4  # Nothing is that large, and slices stop there.


def checked_style(style: Style) -> WriteOptions:
    for name in style.keys() - Style.__annotations__.keys():
        raise TypeError(f"there is no argument {name!r}")
    return write_options(**style)


class Request(NamedTuple):
    path: ValuePath | None = None
    where: tuple[str, ...] | Callable[[Any], object] = ()
    find: str = ""
    count_by: tuple[str, ...] = ()
    totals: tuple[str, ...] = ()
    sort: tuple[str, ...] = ()
    offset: int = 0
    limit: int | None = None
    fields: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    omit_empty: bool = False
    digits: int | None = None
    max_tokens: int | None = None
    shorten: bool = True
    digest: bool | None = None
    conditions: tuple[list[Condition], ...] = ()  # What each text in `where` may mean.
    fields_may_be_absent: bool = False  # A tool's default fields are no typing mistake.

    @property
    def filters(self) -> bool:
        return bool(self.where or self.find)

    @property
    def groups(self) -> bool:
        """Tell whether a table of counts and totals takes the place of the records."""
        return bool(self.count_by or self.totals)

    @property
    def has_query(self) -> bool:
        """Tell whether it looks into the records."""
        return bool(self.filters or self.groups or self.sort)

    @property
    def order(self) -> list[tuple[str, bool]]:
        """Return each name in `sort`, and whether it is for descending order."""
        return [
            (name[1:].strip(), name[0] == "-") if name[0] in "+-" and name[1:] else (name, False)
            for name in self.sort
        ]

    @property
    def names_in_where(self) -> list[str]:
        return [name for text in self.conditions for each in text for name in names_in(each)]

    @property
    def names_asked_about(self) -> list[str]:
        return [*self.names_in_where, *self.count_by, *self.totals, *dict(self.order)]

    def arguments(self) -> dict[str, Any]:
        """Return the selecting arguments that were given, as `view` takes them."""
        given = {}
        for name in self._fields[: self._fields.index("max_tokens")]:
            if (value := getattr(self, name)) == self._field_defaults[name]:
                continue
            if type(value) is tuple and name != "path":
                text = ",".join(value)
                is_safe = len(value) == 1 if name == "where" else _names(name, text) == value
                value = text if is_safe else [*value]
            given[name] = value
        return given


def checked_request(**given: Any) -> Request:
    """Take any of the arguments of `render` that are fields of a request."""
    checked = {}
    for name, value in given.items():
        if value is None or (type(value) in (str, list, tuple) and not value):
            continue
        if name == "where" and not callable(value):
            value = _names(name, [value] if isinstance(value, str) else value)
            checked["conditions"] = tuple(map(readings, value))
        elif name in ("count_by", "totals", "sort", "fields", "exclude"):
            value = _names(name, value)
        elif name in _LEAST:
            value = whole_number(name, value, _LEAST[name])
        elif name == "find" and not isinstance(value, str):
            raise ToonError(f"find takes the text to look for, not {value!r}")
        checked[name] = value
    return Request(**checked)  # type: ignore[arg-type]


def whole_number(name: str, value: Any, least: int | None) -> int:
    is_whole = type(value) is not bool and hasattr(value, "__index__")
    if not is_whole or (least is not None and value < least):
        span = "" if least is None else f" from {least} up"
        raise ToonError(f"{name} must be a whole number{span}, not {value!r}")
    return max(-_LARGEST, min(int(value), _LARGEST))


def _names(option: str, given: Names) -> tuple[str, ...]:
    if isinstance(given, str):
        given = [name.strip() for name in _NAMES(given)]
    names: list[Any] = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(name, str) for name in names):
        raise ToonError(f"{option} takes a string or a list of strings, not {given!r}")
    return tuple(dict.fromkeys(name for name in names if name.strip()))


def spell_arguments(arguments: Mapping[str, Any]) -> str:
    """Write arguments on one line for a model, as in: path=jobs where="name~a b" offset=20"""
    words = []
    for name, value in arguments.items():
        if callable(value):
            value = "(the same function)"
        elif not isinstance(value, str) or re.search(r"""[\s"']""", value):
            value = write_json(value, one_line=True)
        elif not value.isprintable():
            value = json.dumps(value)
        words.append(f"{name}={value}")
    return " ".join(words)
