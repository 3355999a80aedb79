"""JSON text, held to the same limits as TOON, with errors that name the cause."""

import json
import re
from collections.abc import Callable
from typing import Any, NoReturn

from toon import _native
from toon._errors import Cure, Fault, ToonDecodeError, error_at, excerpt
from toon._numbers import NUMBER, read_exact, read_float, read_int, write_decimal
from toon._options import MAX_DEPTH, TOO_DEEP
from toon._unicode import check_unicode, escape_separators

# A quote opens a span wherever it stands; an unclosed one runs to the end of the line.
# Possessive repeats keep no state to backtrack into, so memory is flat on any input.
QUOTED_SPAN = r'"[^"\\]*+(?:\\.?[^"\\]*+)*+"?'
TOKEN = re.compile(rf'{QUOTED_SPAN}|[\[\]{{}},:]|[^ \t\r\n"\[\]{{}},:]++')
_MAY_HOLD_SURROGATE = re.compile("\\\\u[dD][89a-fA-F]|[\ud800-\udfff]").search
_COLON = re.compile(r"[ \t\r\n]*:").match
_compact = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def write_json(value: Any, indent: int | None = None, *, one_line: bool = False) -> str:
    """Write plain data as JSON, compact unless it has an indent.

    JSON inside TOON is `one_line`: it also escapes what only looks like a line break.
    """
    if text := _native.encode_json(value, one_line, indent or 0, _native.plain_form):
        return text
    if one_line:
        return escape_separators(write_json(value, indent))
    try:
        return json.dumps(value, ensure_ascii=False, indent=indent) if indent else _compact(value)
    except TypeError:  # Only a Decimal causes this: json cannot write one as a number.
        return _write_exact(value, " " * (indent or 0), "\n" if indent else "")


def _write_exact(value: Any, indent: str, margin: str) -> str:
    inner = margin + indent
    if type(value) is dict and value:
        colon = ": " if indent else ":"
        parts = [_compact(k) + colon + _write_exact(v, indent, inner) for k, v in value.items()]
        return f"{{{inner}{f',{inner}'.join(parts)}{margin}}}"
    if type(value) in (list, tuple) and value:
        parts = [_write_exact(item, indent, inner) for item in value]
        return f"[{inner}{f',{inner}'.join(parts)}{margin}]"
    return write_decimal(value) if hasattr(value, "as_tuple") else _compact(value)


class JsonReader:
    """Reads JSON natively or with json's scanner; only a text that fails is searched for the place.

    `cure` goes with the faults that a lenient reading would accept, if the caller offers one.
    """

    def __init__(
        self,
        parse_float: Callable[[str], Any] | None = None,
        parse_int: Callable[[str], Any] | None = None,
        strict: bool = True,
        parse_constant: Callable[[str], Any] | None = None,
        cure: Cure | None = None,
    ) -> None:
        self.parse_float = parse_float or read_float
        self.parse_int = parse_int or read_int
        self.strict = strict
        self.cure = cure
        # What the accelerator declines is read again, and a caller's hook must not see it twice.
        self.may_repeat = parse_float in (None, read_exact) and not parse_int
        self.float_hook = parse_float
        self.decoder = json.JSONDecoder(
            parse_float=self.parse_float,
            parse_int=parse_int,
            parse_constant=parse_constant or _refuse_constant,
            object_pairs_hook=_unique_keys if strict else None,
        )

    def read(self, text: str, levels: int = MAX_DEPTH) -> Any:
        """Read a value that nests at most `levels` deep."""
        values, end = self.read_quickly(text, 1, levels)
        if values and end == len(text):
            return values[0]
        del values
        try:
            value = self.decoder.decode(text)
        except json.JSONDecodeError as error:
            raise self.explain(error) from None
        except (Fault, ValueError, RecursionError):
            self.find_fault(text, 0, len(text), levels)
            raise
        self.check(value, text, 0, len(text), levels)
        return value

    def read_quickly(self, text: str, most: int, levels: int = MAX_DEPTH) -> tuple[list[Any], int]:
        """Return the values at the start of a text that the accelerator takes, and their end."""
        found = self.may_repeat and _native.decode_json(text, most, levels, self.float_hook)
        return found or ([], 0)

    def read_at(self, text: str, start: int) -> tuple[Any, int]:
        """Return an unchecked value and its end. Bad syntax is json's error: more may follow."""
        try:
            return self.decoder.raw_decode(text, start)
        except json.JSONDecodeError:
            raise
        except (Fault, ValueError, RecursionError):
            self.find_fault(text, start, len(text), MAX_DEPTH)
            raise

    def check(self, value: Any, text: str, start: int, end: int, levels: int) -> None:
        """Refuse what json lets pass: too much nesting, and half a surrogate pair."""
        could_be_deep = (
            end - start > 2 * levels
            and text.count("[", start, end) + text.count("{", start, end) > levels
        )
        if (could_be_deep and is_deeper(value, levels)) or _MAY_HOLD_SURROGATE(text, start, end):
            self.find_fault(text, start, end, levels)

    def find_fault(self, text: str, start: int, end: int, levels: int) -> None:
        open_keys: list[set[str]] = []
        for found in TOKEN.finditer(text, start, end):
            token, cure = found[0], None
            try:
                if token in "[{":
                    open_keys.append(set())
                    if len(open_keys) > levels:
                        raise Fault(TOO_DEEP)
                elif token in "]}":
                    del open_keys[-1:]
                elif token[0] == '"':
                    cure = self.cure
                    check_unicode(string := json.loads(token))
                    if self.strict and open_keys and _COLON(text, found.end()):
                        if string in open_keys[-1]:
                            raise Fault(f"the key {excerpt(string)} appears twice in one object")
                        open_keys[-1].add(string)
                elif number := NUMBER.match(token):
                    (self.parse_float if number[1] else self.parse_int)(number[0])
                elif token.startswith(("NaN", "Infinity", "-Infinity")):
                    cure = self.cure
                    self.decoder.parse_constant(token)
            except Fault as fault:
                raise error_at(Fault(fault.msg, cure=cure), text, found.start()) from None

    def explain(self, error: json.JSONDecodeError) -> ToonDecodeError:
        msg, at, is_tolerable = _explain(error)
        return error_at(Fault(msg, cure=self.cure if is_tolerable else None), error.doc, at)


def is_deeper(value: Any, levels: int) -> bool:
    if 0 <= levels <= MAX_DEPTH and _native.is_plain(value, MAX_DEPTH - levels):
        return False
    layer = [value]
    for _ in range(levels + 1):
        containers = [v for v in layer if type(v) in (dict, list, tuple)]
        if not containers:
            return False
        layer = [v for c in containers for v in (c.values() if type(c) is dict else c)]
    return True


def _refuse_constant(name: str) -> NoReturn:
    raise Fault(f"{excerpt(name)} is not JSON; write null, or quote it")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    obj = dict(pairs)
    if len(obj) < len(pairs):
        raise Fault("a key appears twice in one object")
    return obj


def _explain(error: json.JSONDecodeError) -> tuple[str, int, bool]:
    """Reword json's error for the mistakes that people make, and tell if leniency helps."""
    text, at, is_tolerable = error.doc, error.pos, False
    before, after = text[:at].rstrip(" \t\r\n"), text[at:].lstrip(" \t\r\n")
    if error.msg.startswith("Unterminated"):
        msg = "this string is never closed; the JSON may be cut off"
    elif error.msg.startswith("Invalid control"):
        msg = f"a JSON string cannot hold a raw {text[at]!r}; escape it, or close the string"
    elif error.msg.startswith("Invalid \\"):
        msg = "invalid escape in a JSON string; write a backslash as \\\\"
    elif not after:
        msg, at = "the JSON ends too soon; it may be cut off", len(before)
    elif "trailing comma" in error.msg or (before.endswith(",") and after[0] in "]}"):
        msg, at = "JSON allows no trailing comma; remove it", text.rfind(",", 0, at + 1)
        is_tolerable = True
    elif after == "/*":
        msg = "the JSON ends in a /* comment that is never closed"
    elif after.startswith(("//", "/*", "#")):
        msg, is_tolerable = "JSON allows no comments; remove this one", True
    elif after[0] in "'\u2018\u201c\u201d":
        which = "single" if after[0] == "'" else "curly"
        msg = f'JSON needs straight double quotes ("), not {which} quotes'
    elif after.startswith(("True", "False", "None")):
        msg = "JSON spells Python's True, False and None as true, false and null"
    elif error.msg == "Extra data":
        msg = f"found {excerpt(after)} after the end of the JSON value"
    else:
        found = excerpt(after[:80].partition("\n")[0])
        msg = f"invalid JSON: {error.msg.replace('Expecting', 'expected')} but found {found}"
    return msg, at, is_tolerable
