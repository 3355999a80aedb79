"""Tables in text: CSV, TSV and Markdown. Each cell stays text."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import StringIO
from itertools import chain, islice
from typing import Any, TypeAlias

Tables: TypeAlias = Iterator[tuple[list[list[str]], int, int]]  # With their starts and ends.

_MOST_AROUND = 4  # Lines of prose on either side of CSV.
_SAMPLE = 50  # Rows.
_RULE = re.compile(r"\n *+\|?+ *+:?-[-: ]*+[|+][-:|+ ]*+\r?\n").search
_MARKDOWN = re.compile(r"(.*+)\n.*+\n((?:[^|\n]*+\|.*+\n?)++)")  # A header, a rule and rows.
_PIPE = re.compile(r"(?<!\\)\|")
_IS_A_NAME = re.compile(r"(?!.*\d:\d)(?: ?[^\W\d][\w.]*|[^\s\d].{0,120}|(19|20)\d\d)").fullmatch
# Quotes that close inside a cell, or that would swallow the next row.
_STRAY_QUOTE = re.compile(r'(?m)(?:^|\t)"(?:[^"]*+"[^"\t\r\n]|[^"\n]*+\n[^"\n\t]*+\t)').search
_IS_A_LEVEL = re.compile("FATAL|ERROR|WARN(ING)?|INFO|DEBUG|FAIL(ED)?|PASS(ED)?|OK").fullmatch
_NO_DIGITS = str.maketrans("", "", "0123456789")


def tables_in(text: str) -> Iterator[tuple[list[dict[str, str]], int, int]]:
    """Yield records, and where their text starts and ends. A row of another width spoils them."""
    if "\x1b[" in text:  # Cells would keep their colour codes, and lines lose them.
        return
    for (names, *rows), start, end in chain(_markdown(text), _delimited(text)):
        if len(names) > 1 and {*map(len, rows)} == {len(names)}:
            names = distinct([name.strip() for name in names])
            yield [dict(zip(names, row, strict=True)) for row in rows], start, end


def _markdown(text: str) -> Tables:
    rule = _RULE(text, 0, 4000 + len(text) // 10)
    if rule and (found := _MARKDOWN.match(text, text.rfind("\n", 0, rule.start()) + 1)):
        lines = [line.strip() for line in (found[1], *found[2].rstrip().split("\n"))]
        edge = "|" if lines[0].startswith("|") else ""
        rows = [_PIPE.split(line.removeprefix(edge).removesuffix(edge)) for line in lines]
        yield [[cell.strip().replace("\\|", "|") for cell in row] for row in rows], *found.span()


def _delimited(text: str) -> Tables:
    for line in islice(re.finditer(r"[^\r\n\ufeff]+", text), _MOST_AROUND + 1):
        start, end, delimiter = line.start(), len(text), max("\t,;", key=line[0].count)
        if delimiter not in line[0]:
            continue
        for _ in range(_MOST_AROUND):  # Leave out a closing fence, or a count of the rows.
            last = text.rfind("\n", start, end - 1) + 1
            if last and not re.search(f'[{delimiter}"]', text[last:end]):
                end = last
        with suppress(csv.Error):
            if _has_header(*islice(_rows(text[start : start + 99_999], delimiter), _SAMPLE)):
                yield [*_rows(text[start:end], delimiter, strict=True)], start, end
        if ", " not in line[0]:
            return  # It is no prose, so a later line would only be a row that passes for a header.


def _rows(text: str, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    """TSV is often written with no quoting, and then a cell may start with a quote."""
    quoting: Any = csv.QUOTE_NONE if delimiter == "\t" and _STRAY_QUOTE(text) else csv.QUOTE_MINIMAL
    file = StringIO(text, newline="")
    # The test for a header needs the spaces, by which it tells prose.
    is_spaced = strict and delimiter != "\t" and f"{delimiter} " in text[: text.find("\n")]
    rows = csv.reader(
        file, delimiter=delimiter, quoting=quoting, strict=strict, skipinitialspace=is_spaced
    )
    return (row for row in rows if len(row) > 1 or "".join(row).strip())


def _has_header(names: list[str], *rows: list[str]) -> bool:
    """A header has names, and is unlike the rows. A log's first line is like its others."""
    words = [name.translate(_NO_DIGITS).strip() for name in names]
    cells = chain.from_iterable(zip(words, row, strict=False) for row in rows)
    is_a_row = any(word and _are_alike(word, cell) for word, cell in cells)
    are_names = all(map(_IS_A_NAME, names if names[0] else names[1:]))  # An index may have none.
    return bool(rows) and any(words) and are_names and not is_a_row


def _are_alike(word: str, cell: str) -> bool:
    other = cell.translate(_NO_DIGITS).strip()
    return word == other or bool(_IS_A_LEVEL(word) and _IS_A_LEVEL(other))


def distinct(names: Iterable[str]) -> list[str]:
    """Number the repeats, as in id, id_2."""
    names = list(names)
    taken, numbers = set(names), dict[str, int]()
    for at, name in enumerate(names):
        while name in numbers and names[at] in taken:
            numbers[name] += 1
            names[at] = f"{name}_{numbers[name]}"
        numbers.setdefault(name, 1)
        taken.add(names[at])
    return names
