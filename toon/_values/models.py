"""Converters for classes with named fields. Each gives an object."""

import sys
from collections.abc import Callable, Iterable
from typing import Any

from toon._errors import Fault
from toon._values.kinds import NAME_THEM, Converter, distinct

READS = "attributes"  # A converter that only reads attributes has their names under this one.


def named(names: Iterable[str], row: Iterable[Any]) -> dict[str, Any]:
    return dict(zip(distinct(names, NAME_THEM), row, strict=True))


def is_named_tuple(kind: type) -> bool:
    return issubclass(kind, tuple) and hasattr(kind, "_fields")


def dataclass_names(kind: Any) -> tuple[str, ...]:
    return tuple([field.name for field in sys.modules["dataclasses"].fields(kind)])


def has_attributes(kind: Any) -> bool:
    return hasattr(kind, "__dataclass_fields__") or hasattr(kind, "__attrs_attrs__")


def attribute_names(kind: Any) -> tuple[str, ...]:
    if hasattr(kind, "__dataclass_fields__"):
        return dataclass_names(kind)
    return tuple([field.name for field in kind.__attrs_attrs__])


def for_attributes(kind: Any) -> Converter:
    """Make the converter of a dataclass or an attrs class."""
    names = attribute_names(kind)
    # A dict display is three times as quick as any loop. The names enter it only as literals.
    members = ", ".join(f"{name!r}: getattr(obj, {name!r})" for name in names)
    as_dict: Callable[[Any], dict[str, Any]] = eval(f"lambda obj: {{{members}}}")

    def convert(obj: Any) -> dict[str, Any]:
        try:
            return as_dict(obj)
        except AttributeError as error:
            raise Fault(f"a field of {type(obj).__name__} has no value: {error}") from error

    setattr(convert, READS, names)
    return convert


def struct(struct: Any) -> dict[str, Any]:
    config, unset = struct.__struct_config__, sys.modules["msgspec"].UNSET
    result = {} if config.tag is None else {config.tag_field: config.tag}
    for name, key in zip(struct.__struct_fields__, struct.__struct_encode_fields__, strict=True):
        if (value := getattr(struct, name)) is not unset:
            result[key] = value
    return result


def orm_object(obj: Any) -> dict[str, Any]:
    """Give what SQLAlchemy has loaded. Reading any other attribute would run a query."""
    state = sys.modules["sqlalchemy"].inspect(obj)
    names = state.mapper.column_attrs.keys()
    if state.expired and not any(name in state.dict for name in names):
        raise Fault(
            f"this {type(obj).__name__} has expired, as after a commit, so no column is loaded;"
            " refresh it, or open the session with expire_on_commit=False"
        )
    if hasattr(obj, "__dataclass_fields__"):
        return {n: getattr(obj, n) for n in dataclass_names(type(obj)) if n not in state.unloaded}
    return {name: state.dict[name] for name in names if name in state.dict}
