"""render and view: shape a value, fit it to a budget, and write it in a format."""

import warnings
from typing import Any, Literal, overload

from toon._options import Hook, Pack, write_options
from toon._prompt.formats import FORMATS, Format, check_format
from toon._prompt.shape import Names, Where, checked_shape
from toon._prompt.shaping import Shaped
from toon._prompt.tokens import Tokenizer, counter_for
from toon._prompt.viewing import View, render_text
from toon._syntax import ValuePath
from toon._values import copy_plain


@overload
def render(
    obj: Any,
    format: Literal["dict"],
    *,
    path: ValuePath | None = None,
    where: Where = None,
    offset: int = 0,
    limit: int | None = None,
    fields: Names = None,
    exclude: Names = None,
    omit_empty: bool = False,
    digits: int | None = None,
    max_tokens: int | None = None,
    shorten: bool | None = None,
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
    offset: int = 0,
    limit: int | None = None,
    fields: Names = None,
    exclude: Names = None,
    omit_empty: bool = False,
    digits: int | None = None,
    max_tokens: int | None = None,
    shorten: bool | None = None,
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
    offset: int = 0,
    limit: int | None = None,
    fields: Names = None,
    exclude: Names = None,
    omit_empty: bool = False,
    digits: int | None = None,
    max_tokens: int | None = None,
    shorten: bool | None = None,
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
    check_format(format, (*FORMATS, "dict"))
    shape = checked_shape(
        path, where, offset, limit, fields, exclude, omit_empty, digits, max_tokens, shorten
    )
    options = write_options(
        delimiter, indent, indent_size, canonical, pack, legend, comment, spaced, sort_keys, default
    )
    counter = counter_for(tokenizer)
    if format == "dict" and max_tokens is None:
        return copy_plain(Shaped(obj, shape, options).data)
    result = render_text(obj, _as_text(format), shape, options, counter)
    if result.warning:
        warnings.warn(result.warning, stacklevel=2)
    return copy_plain(result.data) if format == "dict" else result.text


def view(
    obj: Any,
    format: Format | Literal["dict"] = "toon",
    *,
    path: ValuePath | None = None,
    where: Where = None,
    offset: int = 0,
    limit: int | None = None,
    fields: Names = None,
    exclude: Names = None,
    omit_empty: bool = False,
    digits: int | None = None,
    max_tokens: int | None = None,
    shorten: bool | None = None,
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
    """Return what `render` does, with the format that was written, its tokens and its cuts.

    >>> view({"ids": list(range(999))}, "auto", max_tokens=100).cuts[0].total
    999
    """
    check_format(format, (*FORMATS, "dict"))
    shape = checked_shape(
        path, where, offset, limit, fields, exclude, omit_empty, digits, max_tokens, shorten
    )
    options = write_options(
        delimiter, indent, indent_size, canonical, pack, legend, comment, spaced, sort_keys, default
    )
    counter = counter_for(tokenizer)
    result = render_text(obj, _as_text(format), shape, options, counter)
    return View(result.text, result.format, counter.count(result.text), result.cuts)


def _as_text(format: str) -> str:
    return "json-compact" if format == "dict" else format
