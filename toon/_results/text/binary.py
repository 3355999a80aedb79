"""Bytes that are no text. They are kept as base64, and a page gives their kind and size."""

import json
import re
from base64 import b64decode, b64encode

FOLDED = "\ufdd0"  # In place of each further line of wrapped base64. No text uses this code point.
_KINDS = {
    b"\x89PNG": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"GIF8": "image/gif",
    b"%PDF-": "application/pdf",
    b"PK\x03\x04": "application/zip",
    b"\x1f\x8b": "application/gzip",
}
_SHORT = 64  # Bytes. So few, as in a hash, are written with escapes.
_LONG = 1000  # Characters of bare base64. A token or a cursor has fewer.
_NOISE = re.compile("[\0-\x08\x0e-\x1a\ufffd]")
_DIGIT = "[A-Za-z0-9+/_-]"
_URI = r"data:([a-z]++/[a-z0-9.+-]{1,80}+)(?:;[a-z]++=[\w-]++)*+;base64,"
_WRAPPED = rf"(?:\r?\n{_DIGIT}{{60,}}+)++(?:\r?\n(?:{_DIGIT}{{8,}}+|{_DIGIT}++(?==))(?==*+\r?$))?"
_BASE64 = re.compile(rf"(?:{_URI}|(?<!{_DIGIT}))({_DIGIT}{{60,}}+(?:{_WRAPPED})?)={{0,2}}", re.M)
_STRETCH = re.compile(rf"[\\\r\n{_DIGIT[1:]}{{{_LONG // 2}}}").match  # In JSON too.


def as_text(data: bytes) -> str:
    """Return bytes as the text that they are, or else as a data URI."""
    encoding, kind = json.detect_encoding(data), _kind_of(data)
    sample = data[:_LONG].decode(encoding, "replace")
    if len(data) <= _SHORT or not (kind or 4 * len(_NOISE.findall(sample)) > len(sample)):
        return data.decode(encoding, "backslashreplace")
    return f"data:{kind or 'application/octet-stream'};base64,{b64encode(data).decode()}"


def has_data_uri(text: str) -> bool:
    return ";base64," in text


def may_have_base64(text: str) -> bool:
    """A long run cannot hide between these places, so the rest need not be looked at."""
    return has_data_uri(text) or any(_STRETCH(text, at) for at in range(0, len(text), _LONG // 2))


def without_base64(text: str) -> str:
    """The lines after a run keep their numbers."""
    return _BASE64.sub(_described, text) if may_have_base64(text) else text


def _described(found: re.Match[str]) -> str:
    kind, digits = found[1], "".join(found[2].split())
    start = digits[:_LONG]
    is_mixed = 4 * sum(map(str.isupper, start)) > _LONG and not start.isupper()
    if not (kind or (len(digits) >= _LONG and is_mixed)):  # Paths and hashes have few capitals.
        return found[0]
    kind = kind or _kind_of(b64decode(start[:16], "-_")) or "data"
    further = [FOLDED] * found[2].count("\n")
    return "\n".join([f"({kind}, {len(digits) * 3 // 4} bytes in base64)", *further])


def _kind_of(data: bytes) -> str:
    return next((kind for magic, kind in _KINDS.items() if data.startswith(magic)), "")
