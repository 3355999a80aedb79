"""Converters for classes with named fields. Each gives an object."""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from toon._errors import Fault
from toon._values.kinds import Converter, distinct


def named(names: Iterable[str], row: Iterable[Any]) -> dict[str, Any]:
    return dict(zip(distinct(names), row, strict=True))


def is_named_tuple(kind: type) -> bool:
    return issubclass(kind, tuple) and hasattr(kind, "_fields")


def for_dataclass(kind: Any) -> Converter:
    return _attributes([field.name for field in sys.modules["dataclasses"].fields(kind)])


def for_attrs(kind: Any) -> Converter:
    return _attributes([field.name for field in kind.__attrs_attrs__])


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


def struct(struct: Any) -> dict[str, Any]:
    config, unset = struct.__struct_config__, sys.modules["msgspec"].UNSET
    result = {} if config.tag is None else {config.tag_field: config.tag}
    for name, key in zip(struct.__struct_fields__, struct.__struct_encode_fields__, strict=True):
        if (value := getattr(struct, name)) is not unset:
            result[key] = value
    return result


def is_pydantic_text(kind: Any) -> bool:
    """URLs, addresses and secrets; a secret's text is its mask."""
    name: str = kind.__name__
    is_text = name.endswith(("Url", "Dsn", "Email")) or name.startswith("Secret")
    return is_text and kind.__module__.startswith(("pydantic.", "pydantic_core."))


def for_pydantic(kind: Any) -> Converter:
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
