"""Kinds of line. Lines are of one kind if they differ only in numbers, ids, times and paths."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from random import Random
from string import ascii_letters, digits
from typing import NamedTuple, TypeAlias

from toon._results.text.context import is_in_a_stack

Words: TypeAlias = tuple[bytes, ...]
Places: TypeAlias = defaultdict[Words, list[int]]

_FATAL, ERROR, _WARNING, _CALM = 4.6, 4.5, 1.25, 0.0
_LEVELS = {
    _FATAL: "fatal|critical|crit|panic|emerg|emergency|(?-i:ALERT|FTL)",
    ERROR: r"(?:\w+\.)?error|err|severe|traceback|(?-i:FAIL(?:ED|URE)?|\S*(?:Error|Exception))",
    _WARNING: "warning|warn|wrn",
    _CALM: "info|inf|notice|debug|dbg|trace|verbose|(?-i:PASS(?:ED)?)",
}
_IS_LEVEL = [(level, re.compile(word.encode(), re.I).fullmatch) for level, word in _LEVELS.items()]
_LETTERS = {"F": _FATAL, "E": ERROR, "W": _WARNING, "I": _CALM, "D": _CALM, "V": _CALM}
# A level as a letter, after nothing but a time and numbers: in Android's logs, and in glog's.
_LETTER = re.compile(r"(?:\S*?\d\S*+\s++){0,6}?\[?([FEWIDV])(?:[ /,\]]|\d{4} )").match
_ALARM = re.compile(
    rb"(?:(?<![a-z])|(?=[A-Z]))(?i:fail|error|exception|fatal|panic|denied|refused|cannot|unable"
    rb"|abort|kill|crash|corrupt|(seg)?fault|timeout|expired|invalid|exceed|undefined)"
).search
_JOINERS = "-_.+~@"
# An id, the name of a file or a host, or a part of a time, that has no digit.
_NO_WORD = re.compile(
    rb"[a-f-]{4,}|.*\.[a-z]+|[AP]M|Mon|Tue|Wed|Thu|Fri|Sat|Sun"
    rb"|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
).fullmatch
_UNSPACED = re.compile("[\u2e80-\ud7ff\uff00-\uffef]+")  # These scripts set no space by a number.
_MOST_WORDINGS = 10  # Where more words than this take one place in a line, they are names.
_MOST_KINDS, _MOST_WORDS = 10_000, 30  # Of those that are searched for names and odd numbers.
_STEADY_LINES, _STEADY_VALUES = 50, 6  # A column of that many lines, and no more values than that.


class Kind(NamedTuple):
    size: int
    first: int  # The index of its first line.
    severity: float
    words: Words


def _class_of(byte: int) -> int:
    """A number, an id or a path gets a byte that is not ASCII, and so counts as no word."""
    if byte > 127:
        return ord("g") + byte % 20  # Any script has letters, and they need only differ.
    if chr(byte) in f"{ascii_letters}{_JOINERS}\n":
        return byte
    return 128 if chr(byte) in f"{digits}/\\" else ord(" ")


_CLASSES = bytes(map(_class_of, range(256)))


def kinds_of(lines: list[str], among: Sequence[int]) -> list[Kind]:
    """Return the kinds of the lines at some indexes. A line with no word is of none."""
    severity_of = cache(_severity_of)
    kinds = []
    for words, indexes in _without_names(_by_words(lines, among)).items():
        levels, alarms = zip(*map(severity_of, words), strict=True)
        letter = _LETTER(lines[indexes[0]], 0, 80)
        stated = (level for level in levels if level is not None)
        severity = _LETTERS[letter[1]] if letter else next(stated, _CALM)
        if severity >= ERROR and is_in_a_stack(lines, indexes[0]):  # It has its crash's level.
            severity = _CALM
        elif severity < ERROR:
            severity += any(alarms)
            for value, odd in _odd_numbers(lines, indexes):
                kinds.append(Kind(len(odd), odd[0], severity, (*words, value.encode())))
                indexes = sorted({*indexes} - {*odd})
        kinds.append(Kind(len(indexes), indexes[0], severity, words))
    return kinds


def _severity_of(word: bytes) -> tuple[float | None, bool]:
    """Return the level that a word names, if any, and whether it tells of trouble."""
    level = next((level for level, matches in _IS_LEVEL if matches(word)), None)
    return level, bool(_ALARM(word))


def _by_words(lines: list[str], among: Sequence[int]) -> Places:
    """The first pass is over all lines, so it is done on bytes. The second is over few."""
    text = "\n".join(map(lines.__getitem__, among))
    if not text.isascii():
        text = _UNSPACED.sub(r" \g<0> ", text)
    shapes = text.encode(errors="replace").translate(_CLASSES).split(b"\n")
    rough: Places = defaultdict(list)
    for index, shape in zip(among, shapes, strict=True):
        rough[tuple(filter(bytes.isascii, shape.split()))].append(index)
    places: Places = defaultdict(list)
    word_in = cache(_word_in)
    for pieces, indexes in rough.items():
        places[tuple(filter(None, map(word_in, pieces)))] += indexes
    places.pop((), None)
    return places


def _word_in(piece: bytes) -> bytes:
    word = piece.strip(_JOINERS.encode())
    return b"" if _NO_WORD(word) else word


def _without_names(places: Places) -> Places:
    """Join the kinds that differ in one word that is a name, as of a user or a host."""
    wordings = defaultdict(list)
    for words in islice(places, _MOST_KINDS):
        for at, word in enumerate(words if 2 < len(words) <= _MOST_WORDS else ()):
            wordings[words[:at], words[at + 1 :]].append((word, words))
    for group in sorted(wordings.values(), key=len, reverse=True):
        if len(group) <= _MOST_WORDINGS:
            break
        alike = [w for word, w in group if w in places and _severity_of(word) == (None, False)]
        for words in alike[1:] if len(alike) > _MOST_WORDINGS else ():
            places[alike[0]] += places.pop(words)
    for indexes in places.values():
        indexes.sort()
    return places


def _odd_numbers(lines: list[str], indexes: list[int]) -> Iterator[tuple[str, list[int]]]:
    """A number is a word after all if its column hardly varies, and it is rare or a bad status."""
    if len(indexes) < _STEADY_LINES:
        return
    chosen = Random(0).sample(indexes, _STEADY_LINES)
    sample = [lines[index].split(None, _MOST_WORDS)[:_MOST_WORDS] for index in chosen]
    for at, values in enumerate(zip(*sample, strict=False)):
        if len({*values}) > _STEADY_VALUES or not any(map(str.isdigit, values)):
            continue
        column = ["".join(lines[index].split(None, at + 1)[at : at + 1]) for index in indexes]
        counts = Counter(column)
        for value, count in counts.items() if len(counts) <= 2 * _STEADY_VALUES else ():
            # A value that the log starts or ends with is more likely a date.
            is_rare = count * _STEADY_LINES < len(column) and value != column[-1]
            if (is_rare or re.fullmatch(r"[45]\d\d", value)) and value != column[0]:
                yield value, [i for i, own in zip(indexes, column, strict=True) if own == value]
