"""Lines to data: JSON, JSON Lines or TOON, lazily where the format allows."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import toon
from toon._errors import Cure, ToonDecodeError, ToonError, cause_and_cure
from toon._options import MAX_DEPTH
from toon._syntax import BOM, JsonReader, array_at
from toon.cli._source import peek

_CURES = {
    Cure.LENIENT: "use spaces, or pass --no-strict",
    Cure.DETECT_INDENT: "if the text uses another width, leave out --indent",
    Cure.REPAIR: "--repair can repair this",
    Cure.LIFT_EXPANSION: "if you trust the text, pass --max-expansion none",
}
_HEADER = r"\[[0-9]+:?[\t|]?\]"
_LIKE_TOON = re.compile(rf'{_HEADER}[{{:]|\*: |[^\W\d][^"\[:]*({_HEADER}[{{:]|:(\s|$))').match
_LIKE_JSON = re.compile(r'\s*[\[{][\s\[{]*"').match  # No key or root string of TOON starts so.
_LIKE_PACKED = re.compile(
    rf'[^:\[]*+(?:(?:(?<=\*)|(?<=\*")): [\[{{]|{_HEADER}\{{.*?(?:=|[?*]"?[,|\t{{}}]))'
).match
_ROOT_ARRAY = re.compile(r"\[[0-9]+[\t|]?\][{:]").match


def read_json(lines: Iterator[str], strict: bool, *, is_jsonl: bool, may_be_empty: bool) -> Any:
    """Return one document, or an iterator over the records of JSON Lines."""
    reader = JsonReader(strict=strict)
    start, lines = peek(lines, 2)
    if not start and not may_be_empty:
        raise ToonError("the input is empty; expected JSON")
    if not start or ((is_jsonl or len(start) == 2) and _is_whole(start[0], reader)):
        numbered = enumerate(lines, 1)
        return (
            reader.read(line.removeprefix(BOM), MAX_DEPTH - 1, number)  # Joined files keep theirs.
            for number, line in numbered
            if line.strip(" \t\r")
        )
    if start[0].lstrip().startswith("```"):
        raise ToonError("the data is in a Markdown code fence; remove it, or pass --repair")
    text = "\n".join(lines)
    try:
        return reader.read(text)
    except ToonDecodeError as error:
        first, _ = peek(iter(text[:10_000].split("\n")), 1, skip="#")
        if first and _LIKE_TOON(first[0]):
            msg = "this looks like TOON, not JSON; pass -d to decode it"
            raise ToonDecodeError(msg, error.line, error.column, error.source) from None
        raise


def _is_whole(line: str, reader: JsonReader) -> bool:
    try:
        reader.read(line)
    except ToonDecodeError:
        return False
    return True


def read_toon(
    lines: Iterator[str],
    path: str | None,
    lazily: bool,
    warn: Callable[[str], None],
    **options: Any,
) -> Any:
    """Return the document or the array at `path`; `lazily` allows an iterator over its rows."""
    start, lines = peek(lines, 1, skip="#")
    if start and start[0].strip() in ("[", "{"):
        start, lines = peek(lines, 3)
    if _LIKE_JSON("\n".join(start)):
        raise ToonError("this looks like JSON, not TOON; leave out -d, or pass -e, to encode it")
    if not options["unpack"]:
        lines = watch_for_marks(lines, warn)
    if lazily and (path or (start and _ROOT_ARRAY(start[0]))):
        return toon.iterrows(lines, path, **options)
    value = toon.loads("\n".join(lines), **options)
    if type(value) is str and start[0][0] in "[{":
        warn("as TOON, this input is one string; if it is JSON, leave out -d or pass -e")
    return array_at(value, path).value if path else value


def watch_for_marks(lines: Iterator[str], warn: Callable[[str], None]) -> Iterator[str]:
    """Packed text is valid TOON, so without a warning its marks would pass for data."""
    for number, line in enumerate(lines, 1):
        yield line
        if (line.endswith(("}:", "}:\r")) or "*" in line) and _LIKE_PACKED(line):
            warn(f"line {number} looks packed; if it is, only --unpack gets the data back")
            yield from lines


def describe(error: ToonDecodeError, name: str) -> str:
    """Give the place as editors read it, and show the line with a mark under the column."""
    cause, cure = cause_and_cure(error)
    msg = f"{cause}; {_CURES[cure]}" if cure else cause
    text = f"{name}:{error.line}:{error.column}: {msg}"
    if not error.source.strip():
        return text
    start = max(0, error.column - 41)
    shown = "".join(c if c.isprintable() else " " for c in error.source[start : start + 76])
    return f"{text}\n  {shown}\n  {' ' * (error.column - 1 - start)}^"
