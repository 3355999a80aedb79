"""Results: a budget for the tools of any Python agent."""

import inspect
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast, overload

from toon._errors import ToonError
from toon._formats import Format, Reader
from toon._results.arguments import DESCRIPTION, checked_arguments, describe_reader
from toon._results.documents import Document
from toon._results.pager import Pager
from toon._results.snapshots import BINARY, snapshot

_P = ParamSpec("_P")
_Method = TypeVar("_Method", bound=Callable[..., str])


def _for_any_call(method: _Method) -> _Method:
    """Behind a raw API nothing checks a model's call, and a TypeError would end the agent."""
    names = list(inspect.signature(method).parameters)[1:]

    @wraps(method)
    def checked(self: "Results", /, *values: Any, **named: Any) -> str:
        if named.keys() <= set(names) and (values or "result" in named):
            return method(self, *values, **named)
        return self._read(dict(zip(names, values, strict=False)) | named)

    return cast(_Method, checked)


class Results:
    """Shows each tool result within a budget, and keeps the rest for the tool `toon_read`.

    >>> results = Results(max_tokens=100)
    >>> page = results.show([{"id": n, "square": n * n} for n in range(999)])
    >>> id = page.rpartition("result=")[2].split()[0]
    >>> print(results.toon_read(id, where="id=12"))
    [1]{id,square}:
      12,144
    """

    __module__ = "toon"

    def __init__(
        self,
        max_tokens: int | None = 2000,
        *,
        format: Format = "auto",
        reader: Reader = "large",
        tokenizer: Any = None,
        exclude: str | Iterable[str] | None = None,
        folder: str | os.PathLike[str] | None = None,
    ) -> None:
        self._pager = Pager(max_tokens, format, reader, tokenizer, exclude, folder)

    def show(self, result: Any) -> str:
        """Return any value or text within the budget, and keep what that leaves out."""
        text, is_text = snapshot(result).text, isinstance(result, (str, *BINARY))
        return "\n".join(self._pager.first_page(Document(text), self._pager.room, is_text))

    @overload
    def wrap(
        self, function: Callable[_P, Awaitable[Any] | AsyncIterator[Any]]
    ) -> Callable[_P, Coroutine[Any, Any, str]]: ...
    @overload
    def wrap(self, function: Callable[_P, Any]) -> Callable[_P, str]: ...
    def wrap(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return the same function, sync or async, but with `show` of its result."""

        def shown(*args: Any, **kwargs: Any) -> Any:
            result = function(*args, **kwargs)  # Behind a plain decorator it may yet be async.
            return self._show_later(result) if inspect.isawaitable(result) else self.show(result)

        async def awaited(*args: Any, **kwargs: Any) -> str:
            return await self._show_later(function(*args, **kwargs))

        signature = inspect.signature(function).replace(return_annotation=str)
        wrapper: Any = wraps(function)(awaited if _is_async(function) else shown)
        wrapper.__signature__ = signature
        wrapper.__annotations__ = {
            name: parameter.annotation
            for name, parameter in signature.parameters.items()
            if parameter.annotation is not parameter.empty
        } | {"return": str}
        return cast(Callable[..., Any], wrapper)

    async def _show_later(self, result: Awaitable[Any] | AsyncIterator[Any]) -> str:
        value = await result if isinstance(result, Awaitable) else result
        return self.show(
            [item async for item in value] if isinstance(value, AsyncIterator) else value
        )

    @_for_any_call
    def toon_read(
        self,
        result: str,
        path: str = "",
        where: str = "",
        find: str = "",
        count_by: str = "",
        sort: str = "",
        offset: int = 0,
        limit: int = 0,
        fields: str = "",
        exclude: str = "",
        outline: bool = False,
        raw: bool = False,
    ) -> str:
        arguments = dict(locals())
        del arguments["self"]
        return self._read(arguments)

    toon_read.__doc__ = DESCRIPTION  # Set here, it survives python -OO.

    def _read(self, arguments: dict[str, Any]) -> str:
        try:
            return "\n".join(self._pager.read(checked_arguments(arguments), self._pager.room))
        except ToonError as error:
            return self._pager.mistake(error)

    @property
    def schema(self) -> dict[str, Any]:
        """The `name`, `description` and `parameters` of `toon_read`, for a model's raw API."""
        return describe_reader()


def _is_async(function: Callable[..., Any]) -> bool:
    layers = [function, type(function).__call__]  # The second is for an object that can be called.
    return any(inspect.iscoroutinefunction(f) or inspect.isasyncgenfunction(f) for f in layers)
