"""Results: a budget for the tools of any Python agent."""

import inspect
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, cast, overload

from toon._errors import MissingPackage, ToonError
from toon._formats import Format, Reader
from toon._results.agents.wrapping import wrapped
from toon._results.arguments import DESCRIPTION, checked_arguments, describe_reader
from toon._results.pager import Pager
from toon._results.snapshots import snapshot

if TYPE_CHECKING:
    from agents import Tool
    from langchain.agents.middleware import AgentMiddleware
    from pydantic_ai.capabilities import AbstractCapability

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
        return "\n".join(self._pager.first_page(snapshot(result), self._pager.room))

    @overload
    def wrap(
        self, function: Callable[_P, Awaitable[Any] | AsyncIterator[Any]]
    ) -> Callable[_P, Coroutine[Any, Any, Any]]: ...
    @overload
    def wrap(self, function: Callable[_P, Any]) -> Callable[_P, Any]: ...
    def wrap(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return the same function, sync or async, but with pages for its text and data."""
        return wrapped(function, self._pager)

    def for_langchain(self) -> "AgentMiddleware[Any, Any]":
        """Return a middleware that budgets all the tools of an agent, and adds `toon_read`."""
        with _needing("langchain"):
            from toon._results.agents.langchain import ToonResults
        return ToonResults(self._pager, self.toon_read)

    def for_pydantic_ai(self) -> "AbstractCapability[Any]":
        """Return a capability that budgets all the tools of an agent, and adds `toon_read`."""
        with _needing("pydantic-ai"):
            from toon._results.agents.pydantic_ai import ToonResults
        return ToonResults(self._pager, self.toon_read)

    def for_openai_agents(self, tools: "Iterable[Tool]") -> "list[Tool]":
        """Return the tools, each with a budget if it runs in this process, and `toon_read`."""
        with _needing("openai-agents"):
            from toon._results.agents.openai_agents import with_budget
        return with_budget(tools, self._pager, self.toon_read)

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
        totals: str = "",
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


@contextmanager
def _needing(package: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise MissingPackage(f"{error}: run `pip install --upgrade {package}`") from error
