"""Converters for classes with named fields. Each gives an object."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from toon._codec.conversions import Converter, is_a, unique_names
from toon._errors import Fault


def model_converter(kind: Any) -> Converter | None:
    if is_a(kind, "pydantic.main", "BaseModel") or _is_pydantic_dataclass(kind):
        return _pydantic_converter(kind)
    if kind.__module__.startswith(("pydantic.", "pydantic_core.")) and _is_pydantic_text(kind):
        return str
    if hasattr(kind, "__dataclass_fields__"):
        return _attributes([field.name for field in sys.modules["dataclasses"].fields(kind)])
    if hasattr(kind, "__attrs_attrs__"):
        return _attributes([field.name for field in kind.__attrs_attrs__])
    if is_a(kind, "msgspec", "Struct"):
        return _struct
    if is_a(kind, "sqlite3", "Row"):
        return lambda row: dict(zip(unique_names(row.keys()), row, strict=True))
    if is_a(kind, "sqlalchemy.engine.row", "Row"):
        return lambda row: dict(zip(unique_names(row._fields), row, strict=True))
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return lambda row: dict(zip(row._fields, row, strict=True))
    return None


def _attributes(names: Sequence[str]) -> Converter:
    # A dict display is three times as quick as any loop. The names enter it only as literals.
    members = ", ".join(f"{name!r}: getattr(obj, {name!r})" for name in names)
    as_dict: Callable[[Any], dict[str, Any]] = eval(f"lambda obj: {{{members}}}")

    def convert(obj: Any) -> dict[str, Any]:
        try:
            return as_dict(obj)
        except AttributeError as error:
            raise Fault(f"a field of {type(obj).__name__} has no value: {error}") from error

    return convert


def _struct(struct: Any) -> dict[str, Any]:
    config, unset = struct.__struct_config__, sys.modules["msgspec"].UNSET
    result = {} if config.tag is None else {config.tag_field: config.tag}
    for name, key in zip(struct.__struct_fields__, struct.__struct_encode_fields__, strict=True):
        if (value := getattr(struct, name)) is not unset:
            result[key] = value
    return result


def _is_pydantic_dataclass(kind: Any) -> bool:
    return hasattr(kind, "__dataclass_fields__") and hasattr(kind, "__pydantic_serializer__")


def _is_pydantic_text(kind: Any) -> bool:
    """URLs, addresses and secrets; a secret's text is its mask."""
    name: str = kind.__name__
    return name.endswith(("Url", "Dsn", "Email")) or name.startswith("Secret")


def _pydantic_converter(kind: Any) -> Converter:
    # Python mode leaves Decimals, sets and frames to our own rules. It also skips serializers
    # declared for JSON alone, so a model that has one is dumped the way its author asked.
    mode = "json" if _has_json_serializer(kind.__pydantic_core_schema__) else "python"

    def convert(model: Any) -> Any:
        try:
            if hasattr(model, "model_dump"):
                return model.model_dump(mode=mode)
            return model.__pydantic_serializer__.to_python(model, mode=mode)
        except (TypeError, ValueError) as error:
            raise Fault(f"pydantic cannot serialize {kind.__name__}: {error}") from error

    return convert


def _has_json_serializer(schema: Any) -> bool:
    pending, seen = [schema], set()
    while pending:
        node = pending.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, dict):
            if node.get("when_used") in ("json", "json-unless-none") and "function" in node:
                module = getattr(node["function"], "__module__", None) or ""
                if not module.startswith("pydantic."):
                    return True
            pending += node.values()
        elif isinstance(node, list | tuple):
            pending += node
    return False
