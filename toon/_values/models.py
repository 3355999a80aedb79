"""Converters for classes with named fields. Each gives an object."""

import sys
from collections.abc import Callable, Collection, Container, Iterable
from functools import lru_cache
from typing import Any

from toon._errors import Fault
from toon._values.kinds import NAME_THEM, Converter, distinct

READS = "attributes"  # A converter that only reads attributes has their names under this one.


def named(names: Iterable[str], row: Collection[Any]) -> dict[str, Any]:
    record = dict(zip(names, row, strict=True))
    if len(record) < len(row):
        distinct(names, NAME_THEM)
    return record


def _display(parameters: str, members: Iterable[tuple[str, str]]) -> Callable[..., dict[str, Any]]:
    """A dict display is far quicker than any loop. The names enter it only as literals."""
    body = ", ".join(f"{name!r}: {source}" for name, source in members)
    return eval(f"lambda {parameters}: {{{body}}}")  # type: ignore[no-any-return]


@lru_cache(maxsize=64)
def record_maker(*names: str) -> Callable[..., dict[str, Any]]:
    """Make a function from the cells of a row to its record."""
    cells = [f"_{at}" for at in range(len(names))]
    return _display(", ".join(cells), zip(names, cells, strict=True))


def is_named_tuple(kind: type) -> bool:
    return issubclass(kind, tuple) and hasattr(kind, "_fields")


def has_attributes(kind: Any) -> bool:
    return hasattr(kind, "__dataclass_fields__") or hasattr(kind, "__attrs_attrs__")


def attribute_names(kind: Any, without: Container[str] = ()) -> tuple[str, ...]:
    fields = getattr(kind, "__attrs_attrs__", None)
    if fields is None or hasattr(kind, "__dataclass_fields__"):
        fields = sys.modules["dataclasses"].fields(kind)
    return tuple([field.name for field in fields if field.name not in without])


def for_attributes(kind: Any, without: Container[str] = ()) -> Converter:
    """Make the converter of a dataclass or an attrs class."""
    names = attribute_names(kind, without)
    as_dict = _display("obj", [(name, f"getattr(obj, {name!r})") for name in names])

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


def old_model(model: Any) -> Any:
    """Give what `dict` gives of a pydantic 1 model, but with inner models still as they are."""
    inner = dict(model._iter())
    fields = {
        name: inner.get(name, value) if isinstance(value, dict | list | tuple) else value
        for name, value in model.dict().items()
    }
    return fields.get("__root__", fields)


def orm_object(obj: Any) -> dict[str, Any]:
    """Give what SQLAlchemy has loaded. Reading any other attribute would run a query."""
    state = sys.modules["sqlalchemy"].inspect(obj)
    # The columns of a subclass also count as expired when a query of its base leaves them out.
    for column in state.mapper.base_mapper.column_attrs if state.expired_attributes else ():
        if column.key in state.expired_attributes and not column.deferred:
            raise Fault(
                f"this {type(obj).__name__} has expired, as after a commit, so {column.key} is not"
                " loaded; refresh it, or open the session with expire_on_commit=False"
            )
    if has_attributes(type(obj)):
        unloaded = state.unloaded
        return {n: getattr(obj, n) for n in attribute_names(type(obj)) if n not in unloaded}
    loaded, columns = state.dict, state.mapper.column_attrs.keys()
    return {name: loaded[name] for name in columns if name in loaded}
