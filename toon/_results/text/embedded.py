"""Finding the data that makes up most of a text: JSON, JSON Lines, Python's repr or a table."""

import ast
import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from toon._errors import ToonError
from toon._json import JsonReader
from toon._numbers import read_exact
from toon._options import WriteOptions
from toon._results.text.tables import tables_in
from toon._values import plain

_MOST_PROSE = 2000  # Characters, or a tenth of the text. With more, the lines matter most.
_MOST_TRIES = 100  # Of brackets in the prose that open no data.
_LONGEST_REPR = 2_000_000  # Characters. Python's parser takes a hundred times that in memory.

_skim = json.JSONDecoder(parse_int=len, parse_float=len).raw_decode
_OPENER = re.compile(r"[\[{]")
_LIKE_JSON = re.compile(r'[\s\[]*+\{\s*+"').match
_NEXT_VALUE = re.compile(r"[ \t]*+[\r\n]\s*+(?=[\[{])").match
_PYTHON_SIGNS = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|[\[\]{}#'"]""").finditer


class Embedded(NamedTuple):
    value: Any
    before: str
    after: str


def json_value(text: str, parse_constant: Callable[[str], Any] | None = None) -> Any:
    """Return None for what cannot be read without loss, such as a repeated key or NaN."""
    try:
        return JsonReader(read_exact, parse_constant=parse_constant).read(text)
    except (ValueError, RecursionError):
        return None


def why_not_data(text: str) -> str:
    """Return the fault of a text that starts as JSON does, or "" for any other."""
    try:
        if _LIKE_JSON(text):
            JsonReader(read_exact, parse_constant=str).read(text)
    except ToonError as error:
        return str(error)
    return ""


def data_in(text: str) -> Embedded | None:
    most_prose = min(max(_MOST_PROSE, len(text) // 10), len(text) // 2)
    for spans, read in [(_json_spans, _read_json), (_bracket_spans, _read_repr)]:
        for run in islice(spans(text, most_prose), _MOST_TRIES):
            if not run or len(text) - (run[-1].stop - run[0].start) > most_prose:
                continue
            if value := read([text[span] for span in run]):
                return Embedded(value, text[: run[0].start], text[run[-1].stop :])
    for records, start, end in tables_in(text):
        if len(text) - (end - start) <= most_prose:
            return Embedded(records, text[:start], text[end:])
    return None


def _json_spans(text: str, last_start: int) -> Iterator[list[slice]]:
    """For each bracket that may open data, yield the values that follow it line upon line."""
    at = 0
    while found := _OPENER.search(text, at, last_start + 1):
        run: list[slice] = []
        try:
            while found:
                start = found.end() if run else found.start()
                at = _skim(text, start)[1]
                run.append(slice(start, at))
                found = _NEXT_VALUE(text, at)
        except json.JSONDecodeError as error:
            at = max(error.pos, start + 1)
        except RecursionError:
            return
        yield run


def _read_json(sources: list[str]) -> Any:
    """NaN and Infinity, which Python's json writes, become those words."""
    return json_value(sources[0] if len(sources) == 1 else f"[{','.join(sources)}]", str)


def _bracket_spans(text: str, last_start: int) -> Iterator[list[slice]]:
    """For each bracket that may open data, yield the text up to the one that closes it."""
    at = 0
    while len(text) <= _LONGEST_REPR and (found := _OPENER.search(text, at, last_start + 1)):
        depth = 0
        for sign in _PYTHON_SIGNS(text, found.start()):
            depth += (sign[0] in ("[", "{")) - (sign[0] in ("]", "}"))
            at = sign.end()
            if not depth or sign[0] in ("#", "'", '"'):  # A repr has no comment or lone quote.
                break
        yield [] if depth else [slice(found.start(), at)]


def _read_repr(sources: list[str]) -> Any:
    try:
        return plain(_literal(ast.parse(sources[0], mode="eval").body), WriteOptions())
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None


def _literal(node: ast.expr | None) -> Any:
    """Nothing is run: a call such as Decimal('1.5') becomes that text."""
    match node:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return list(map(_literal, items))
        case ast.Dict(keys, values):
            entries = dict(zip(map(_literal, keys), map(_literal, values), strict=True))
            if len(entries) < len(keys):
                raise ValueError("a key appears twice")
            return entries
        case ast.Constant(float(number)) if repr(number) in ("inf", "nan") or _is_long(node):
            raise ValueError("a float would round it")
        case ast.Constant(str() | int() | float() | None):
            return node.value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float()) as number):
            return -_literal(number)
        case ast.Call() | ast.Constant() | ast.Name("nan" | "inf"):
            return ast.unparse(node)
    raise ValueError("this is no repr")


def _is_long(node: ast.Constant) -> bool:
    return (node.end_col_offset or 0) - node.col_offset > max(15, len(repr(node.value)))
