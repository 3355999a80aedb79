"""A function that differs from another only in what it returns."""

import inspect
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import wraps
from typing import Any

from toon._results.agents.parts import budgeted
from toon._results.files import reads_a_file
from toon._results.pager import Pager

_AS_WRITTEN: dict[str, Any] = {}
if sys.version_info >= (3, 14):  # There an annotation may name what is not yet defined.
    from annotationlib import Format

    _AS_WRITTEN = {"annotation_format": Format.FORWARDREF}


def wrapped(function: Callable[..., Any], pager: Pager) -> Callable[..., Any]:
    if not callable(function):
        raise TypeError(
            f"wrap takes a function, not {type(function).__name__}; for ready-made tools use"
            " for_langchain, for_pydantic_ai or for_openai_agents"
        )
    try:  # Nobody can have the strings in a signature evaluated once it is set.
        signature = inspect.signature(function, eval_str=True)
    except Exception:
        signature = inspect.signature(function, **_AS_WRITTEN)

    def page(result: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        arguments = dict(zip(signature.parameters, args, strict=False)) | kwargs
        is_file = reads_a_file(getattr(function, "__name__", "tool"), arguments)
        if _may_have_an_artifact(result):
            return budgeted(result[0], pager, is_file), result[1]
        return budgeted(result, pager, is_file)

    async def page_later(result: Any, *call: Any) -> Any:
        value = await result if isinstance(result, Awaitable) else result
        return page([v async for v in value] if isinstance(value, AsyncIterator) else value, *call)

    def shown(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)  # Behind a plain decorator it may yet be async.
        return (page_later if inspect.isawaitable(result) else page)(result, args, kwargs)

    async def awaited(*args: Any, **kwargs: Any) -> Any:
        return await page_later(function(*args, **kwargs), args, kwargs)

    # A framework may hold the result to this, and it is a page or an object of the framework's.
    returns = str if signature.return_annotation in (str, "str") else Any
    wrapper: Any = wraps(function)(awaited if _is_async(function) else shown)
    wrapper.__signature__ = signature.replace(return_annotation=returns)
    wrapper.__annotations__ = {
        name: parameter.annotation
        for name, parameter in signature.parameters.items()
        if parameter.annotation is not parameter.empty
    } | {"return": returns}
    return wrapper  # type: ignore[no-any-return]


def _may_have_an_artifact(result: Any) -> bool:
    """LangChain takes a pair for the content and for what the model must not see."""
    config = sys.modules.get("langchain_core.runnables.config")
    is_its_call = config and config.var_child_runnable_config.get() is not None
    return bool(is_its_call) and type(result) is tuple and len(result) == 2


def _is_async(function: Callable[..., Any]) -> bool:
    layers = [function, type(function).__call__]  # The second is for an object that can be called.
    return any(inspect.iscoroutinefunction(f) or inspect.isasyncgenfunction(f) for f in layers)
