"""Text to data: JSON, a stream of JSON values or TOON, lazily where the format allows."""

import os
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any, TypeAlias

import toon
from toon._errors import Cure, Fault, ToonDecodeError, ToonError, cause_and_cure
from toon._numbers import read_exact
from toon._options import SIGN
from toon.cli._looks import looks_like_toon, looks_packed, may_be_packed, opens_root_array
from toon.cli._source import Source, peek, split_lines

Warn: TypeAlias = Callable[[str], None]

_CURES = {
    Cure.LENIENT: "use spaces, or pass --no-strict",
    Cure.LENIENT_JSON: "--no-strict accepts this",
    Cure.DETECT_INDENT: "if the text uses another width, leave out --indent",
    Cure.REPAIR: "--repair can repair this",
    Cure.READ_JSON: "leave out -d, or pass -e, to encode it",
    Cure.CHOOSE_UNPACK: "pass --unpack to read the marks, or --no-unpack to keep them as text",
    Cure.LIFT_EXPANSION: "if you trust the text, pass --max-expansion none",
}
_NOT_READ = {".csv": "CSV", ".tsv": "TSV", ".yaml": "YAML", ".yml": "YAML", ".toml": "TOML"}


def read_json(source: Source, strict: bool, warn: Warn, *, is_jsonl: bool) -> Any:
    """Return one document, or an iterator over the values of a stream."""
    from toon.cli._json_stream import JsonStream

    stream = JsonStream(strict, warn)
    values = source.one_by_one(stream.values(source))
    try:
        first = [*islice(values, 2)]
    except ToonDecodeError as error:
        line = next(filter(_is_content, source.head.splitlines()), "")
        if line.lstrip().startswith("```"):
            msg = "the data is in a Markdown code fence; remove it, or pass --repair"
            raise ToonError(msg) from None
        if looks_like_toon(line):
            msg = "this looks like TOON, not JSON; pass -d to decode it"
            raise ToonDecodeError(msg, error.line, error.column, error.source) from None
        raise
    if not (first or is_jsonl or stream.is_sequence):
        raise ToonError("the input is empty; expected JSON")
    if len(first) == 1 and not (stream.is_sequence or (is_jsonl and stream.first_is_one_line)):
        return first[0]
    return chain(first, values)


def _is_content(line: str) -> bool:
    return line.lstrip(" \t\r")[:1] not in ("", "#")


def read_toon(
    source: Source, path: str | None, indent: int | None, warn: Warn, **options: Any
) -> Any:
    """Return the document, or what is at `path`: as an iterator over its rows, if it can be."""
    text = source.whole() if path is None else None
    start, lines = peek(split_lines(source if text is None else _pieces(text)), _is_content)
    options["indent"], lines = _width(lines, indent, options["strict"])
    if options["unpack"] is None and (text is None or may_be_packed(text)):
        text, lines = None, _without_unsigned_marks(lines)
    if path is not None and (path or opens_root_array(start)):
        from toon._paths import NoArray

        rows = toon.iterrows(source.one_by_one(lines), path, parse_float=read_exact, **options)
        try:
            return chain([*islice(rows, 1)], rows)
        except NoArray as error:
            return error.value
    value = toon.loads(text or "\n".join(lines), parse_float=read_exact, **options)
    if type(value) is str and start[0] in "[{":
        warn("as TOON, this input is one string; if it is JSON, leave out -d or pass -e")
    return value


def _pieces(text: str) -> Iterator[str]:
    """Most texts are split into lines only as far as their first indent."""
    return (text[at : at + 4096] for at in range(0, len(text), 4096))


def _width(lines: Iterator[str], indent: int | None, strict: bool) -> tuple[Any, Iterator[str]]:
    """--indent is the width of the input too, unless the input cannot have that width."""
    if indent:
        found, lines = peek(lines, lambda line: line[:1] == " " and _is_content(line))
        spaces = len(found) - len(found.lstrip(" ")) if found else indent
        if spaces % indent == 0 or (spaces > indent and not strict):
            return indent, lines
    return "auto", lines


def read_reply(source: Source) -> "toon.Reply[Any]":
    from toon._reply import parse_reply_exactly

    return parse_reply_exactly(source.whole())


def _without_unsigned_marks(lines: Iterator[str]) -> Iterator[str]:
    """With no sign, only the user knows whether what looks like a mark is one."""
    for number, line in enumerate(lines, 1):
        if looks_packed(line):
            msg = f"this line looks packed, but the text has no {SIGN} line"
            raise Fault(msg, cure=Cure.CHOOSE_UNPACK).on_line(number, line)
        yield line
        if line.removesuffix("\r").rstrip(" ") == SIGN:
            yield from lines


def placed(error: ToonDecodeError, name: str, decoding: bool) -> ToonError:
    """Give the place as editors read it. Notes show the line, with a mark under the column."""
    if not decoding and (kind := _NOT_READ.get(os.path.splitext(name)[1].lower())):
        return ToonError(
            f"{name}: this is not JSON, and toon does not read {kind}; convert it to JSON first"
        )
    cause, cure = cause_and_cure(error)
    msg = f"{cause}; {_CURES[cure]}" if cure else cause
    result = ToonError(f"{name}:{error.line}:{error.column}: {msg}")
    if error.source.strip():
        start = max(0, error.column - 41)
        shown = "".join(c if c.isprintable() else " " for c in error.source[start : start + 76])
        result.add_note(f"  {shown}")
        result.add_note(f"  {' ' * (error.column - 1 - start)}^")
    return result
