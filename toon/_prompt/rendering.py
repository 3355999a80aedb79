"""render and view: select from a value, fit that to a budget, and write it in a format."""

import warnings
from typing import Any, Literal, overload

from toon._formats import FORMATS, Format, Reader, check_format
from toon._options import Hook, Pack, write_options
from toon._paths import ValuePath
from toon._prompt.page import Page, View
from toon._prompt.paging import page_of
from toon._prompt.request import Names, Request, Where, checked_request
from toon._prompt.tokens import Tokenizer, counter_for
from toon._prompt.writing import check_reader, contradiction
from toon._values import copy_plain


@overload
def render(
    obj: Any,
    format: Literal["dict"],
    *,
    path: ValuePath | None = None,
    where: Where = None,
    find: str | None = None,
    count_by: Names = None,
    sort: Names = None,
    offset: int | None = 0,
    limit: int | None = None,
    fields: Names = None,
    exclude: Names = None,
    omit_empty: bool = False,
    digits: int | None = None,
    max_tokens: int | None = None,
    shorten: bool | None = None,
    digest: bool | None = None,
    reader: Reader = "large",
    tokenizer: Tokenizer = None,
    delimiter: str | None = None,
    indent: int | None = 2,
    indent_size: int | None = None,
    canonical: bool = False,
    pack: Pack = False,
    legend: bool | None = None,
    comment: str | None = None,
    spaced: bool = False,
    sort_keys: bool = False,
    default: Hook = None,
) -> Any: ...
@overload
def render(
    obj: Any,
    format: Format = "toon",
    *,
    path: ValuePath | None = None,
    where: Where = None,
    find: str | None = None,
    count_by: Names = None,
    sort: Names = None,
    offset: int | None = 0,
    limit: int | None = None,
    fields: Names = None,
    exclude: Names = None,
    omit_empty: bool = False,
    digits: int | None = None,
    max_tokens: int | None = None,
    shorten: bool | None = None,
    digest: bool | None = None,
    reader: Reader = "large",
    tokenizer: Tokenizer = None,
    delimiter: str | None = None,
    indent: int | None = 2,
    indent_size: int | None = None,
    canonical: bool = False,
    pack: Pack = False,
    legend: bool | None = None,
    comment: str | None = None,
    spaced: bool = False,
    sort_keys: bool = False,
    default: Hook = None,
) -> str: ...
def render(
    obj: Any,
    format: str = "toon",
    *,
    path: ValuePath | None = None,
    where: Where = None,
    find: str | None = None,
    count_by: Names = None,
    sort: Names = None,
    offset: int | None = 0,
    limit: int | None = None,
    fields: Names = None,
    exclude: Names = None,
    omit_empty: bool = False,
    digits: int | None = None,
    max_tokens: int | None = None,
    shorten: bool | None = None,
    digest: bool | None = None,
    reader: Reader = "large",
    tokenizer: Tokenizer = None,
    delimiter: str | None = None,
    indent: int | None = 2,
    indent_size: int | None = None,
    canonical: bool = False,
    pack: Pack = False,
    legend: bool | None = None,
    comment: str | None = None,
    spaced: bool = False,
    sort_keys: bool = False,
    default: Hook = None,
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
    sort: Names = None,
    offset: int | None = 0,
    limit: int | None = None,
    fields: Names = None,
    exclude: Names = None,
    omit_empty: bool = False,
    digits: int | None = None,
    max_tokens: int | None = None,
    shorten: bool | None = None,
    digest: bool | None = None,
    reader: Reader = "large",
    tokenizer: Tokenizer = None,
    delimiter: str | None = None,
    indent: int | None = 2,
    indent_size: int | None = None,
    canonical: bool = False,
    pack: Pack = False,
    legend: bool | None = None,
    comment: str | None = None,
    spaced: bool = False,
    sort_keys: bool = False,
    default: Hook = None,
) -> View:
    """Return what `render` does, with the format that it chose, its tokens, cuts and next page.

    >>> view({"ids": list(range(999))}, "auto", max_tokens=100).cuts[0].total
    999
    """
    return _page(needs_text=True, **locals()).view()


def _page(
    obj: Any, format: str, reader: Reader, tokenizer: Tokenizer, needs_text: bool, **given: Any
) -> Page:
    check_format(format, (*FORMATS, "dict"))
    request = checked_request(
        **{name: given.pop(name) for name in Request._fields if name in given}
    )
    options = write_options(**given)
    if warning := contradiction(format, options):
        warnings.warn(warning, stacklevel=3)
    check_reader(reader, format)
    format = "json-compact" if format == "dict" and (needs_text or request.max_tokens) else format
    return page_of(obj, format, request, options, counter_for(tokenizer), reader=reader)
