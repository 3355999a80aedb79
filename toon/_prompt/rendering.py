"""render: shape a value, fit it to a budget, and write it in a format."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple, overload

from toon._options import Hook, Pack, WriteOptions, write_options
from toon._prompt.budget import fit
from toon._prompt.cuts import Cut, write_notes
from toon._prompt.formats import FORMATS, TOON_FORMATS, Format, Text, check_format, write_text
from toon._prompt.shaping import Shape, check_count, shaped
from toon._prompt.tokens import TokenCounter, Tokenizer, counter_for
from toon._syntax import Steps
from toon._values import copy_plain


class Rendered(NamedTuple):
    text: str
    format: str
    data: Any
    notes: list[str]
    warning: str  # About a cut that the text cannot show and the caller did not ask for.


@overload
def render(
    obj: Any,
    format: Literal["dict"],
    *,
    fields: str | Iterable[str] | None = None,
    limit: int | None = None,
    omit_empty: bool = False,
    max_tokens: int | None = None,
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
    fields: str | Iterable[str] | None = None,
    limit: int | None = None,
    omit_empty: bool = False,
    max_tokens: int | None = None,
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
    fields: str | Iterable[str] | None = None,
    limit: int | None = None,
    omit_empty: bool = False,
    max_tokens: int | None = None,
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
    shape, writing = (
        Shape(fields, limit, omit_empty, max_tokens),
        write_options(
            delimiter,
            indent,
            indent_size,
            canonical,
            pack,
            legend,
            comment,
            spaced,
            sort_keys,
            default,
        ),
    )
    counter = counter_for(tokenizer)
    if format == "dict" and max_tokens is None:
        return copy_plain(shaped(obj, shape, writing)[0])
    result = render_text(
        obj, "json-compact" if format == "dict" else format, shape, writing, counter
    )
    if result.warning:
        warnings.warn(result.warning, stacklevel=2)
    return copy_plain(result.data) if format == "dict" else result.text


def render_text(
    obj: Any, format: str, shape: Shape, options: WriteOptions, counter: TokenCounter, end: str = ""
) -> Rendered:
    """`end` is what the caller will write after the text; the budget covers it too."""
    if shape.max_tokens is not None:
        check_count("max_tokens", shape.max_tokens, 1)
    data, limited = shaped(obj, shape, options)

    def notes(cuts: Mapping[Steps, Cut]) -> list[str]:
        after_both = {s: limited.get(s, cut)._replace(kept=cut.kept) for s, cut in cuts.items()}
        return write_notes(limited | after_both)

    def write(data: Any, cuts: Mapping[Steps, Cut]) -> Text:
        lines = notes(cuts) if options.comment is None else [options.comment, *notes(cuts)]
        noted = options._replace(comment="\n".join(lines)) if lines else options
        return write_text(data, format, noted, counter)

    cuts: dict[Steps, Cut] = {}
    if shape.max_tokens is not None:
        data, cuts = fit(data, shape.max_tokens, lambda *it: counter.count(write(*it).text + end))
    text, chosen = write(data, cuts)
    warning = ""
    if chosen not in TOON_FORMATS and (cuts or (limited and format == "auto")):
        reason = f" to fit {shape.max_tokens} tokens" if cuts else ""
        warning = f"records were cut{reason}: {'; '.join(notes(cuts))}"
    return Rendered(text, chosen, data, notes(cuts), warning)
