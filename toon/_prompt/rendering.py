"""render and view: select from a value, fit that to a budget, and write it in a format."""

import warnings
from typing import Any, Literal, Unpack, overload

from toon._formats import FORMATS, Format, Reader, check_format
from toon._options import Style
from toon._paths import ValuePath
from toon._prompt.page import Page, View, contradiction, page_of
from toon._prompt.request import Names, Where, checked_request, checked_style
from toon._prompt.tokens import Tokenizer, counter_for
from toon._values import copy_plain


class _Arguments(Style, total=False):
    path: ValuePath | None
    where: Where
    find: str | None
    count_by: Names
    totals: Names
    sort: Names
    offset: int | None
    limit: int | None
    fields: Names
    exclude: Names
    omit_empty: bool
    digits: int | None
    max_tokens: int | None
    shorten: bool
    digest: bool | None
    reader: Reader
    tokenizer: Tokenizer


@overload
def render(obj: Any, format: Literal["dict"], **arguments: Unpack[_Arguments]) -> Any: ...
@overload
def render(obj: Any, format: Format = "toon", **arguments: Unpack[_Arguments]) -> str: ...
def render(
    obj: Any,
    format: str = "toon",
    *,
    path: ValuePath | None = None,
    where: Where = None,
    find: str | None = None,
    count_by: Names = None,
    totals: Names = None,
    sort: Names = None,
    offset: int | None = 0,
    limit: int | None = None,
    fields: Names = None,
    exclude: Names = None,
    omit_empty: bool = False,
    digits: int | None = None,
    max_tokens: int | None = None,
    shorten: bool = True,
    digest: bool | None = None,
    reader: Reader = "large",
    tokenizer: Tokenizer = None,
    **style: Unpack[Style],
) -> Any:
    """Return only what is asked for of `obj`, as text, or as plain data for format="dict".

    >>> print(render({"users": [{"id": n, "bio": "..."} for n in range(9)]}, fields="id", limit=2))
    # users: first 2 of 9
    users[2]{id}:
      0
      1
    """
    page = _page(needs_text=format != "dict", **locals())
    if page.warning:
        warnings.warn(page.warning, stacklevel=2)
    return copy_plain(page.data) if format == "dict" else page.text


def view(
    obj: Any,
    format: Format | Literal["dict"] = "toon",
    *,
    path: ValuePath | None = None,
    where: Where = None,
    find: str | None = None,
    count_by: Names = None,
    totals: Names = None,
    sort: Names = None,
    offset: int | None = 0,
    limit: int | None = None,
    fields: Names = None,
    exclude: Names = None,
    omit_empty: bool = False,
    digits: int | None = None,
    max_tokens: int | None = None,
    shorten: bool = True,
    digest: bool | None = None,
    reader: Reader = "large",
    tokenizer: Tokenizer = None,
    **style: Unpack[Style],
) -> View:
    """Return what `render` does, with the format that it chose, its tokens, cuts and next page.

    >>> view({"ids": list(range(999))}, "auto", max_tokens=100).cuts[0].total
    999
    """
    page = _page(needs_text=True, **locals())
    tokens = counter_for(tokenizer).count(page.text)
    return View(page.text, page.format, tokens, page.cuts(), page.next)


def _page(
    obj: Any,
    format: str,
    reader: Reader,
    tokenizer: Tokenizer,
    style: Style,
    needs_text: bool,
    **selecting: Any,
) -> Page:
    check_format(format, (*FORMATS, "dict"))
    request, options = checked_request(**selecting), checked_style(style)
    if warning := contradiction(format, options):
        warnings.warn(warning, stacklevel=3)
    format = "json-compact" if format == "dict" and (needs_text or request.max_tokens) else format
    return page_of(obj, format, request, options, counter_for(tokenizer), reader=reader)
