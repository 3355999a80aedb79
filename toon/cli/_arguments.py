"""The flags that every tool shares."""

import argparse
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from toon._formats import FORMATS, READERS
from toon.cli._flags import PREFIX


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `emit` reads. Call it after adding the tool's own, which stay its own.

    >>> parser = argparse.ArgumentParser()
    >>> add_output_arguments(parser)
    >>> parser.parse_args(["--output", "json"]).format
    'json'
    """
    group = parser.add_argument_group("selection", conflict_handler="error")
    for name, details in _SELECTION.items():
        with suppress(argparse.ArgumentError):
            flag = f"--{name.replace('_', '-')}"
            group.add_argument(flag, dest=PREFIX + name, default=argparse.SUPPRESS, **details)

    add = _adder(parser.add_argument_group("output", conflict_handler="error"))
    add("-f", "--format", choices=FORMATS, metavar="FORMAT", help=", ".join(FORMATS))
    add(
        "-o",
        "--output",
        action=_FileOrFormat,
        metavar="FILE",
        help="write to this file; a format's name selects that format",
    )
    add("--fields", metavar="A,B.C", help="keep only these fields, in this order")
    add("--limit", type=at_least(0), metavar="N", help="keep N records of each outermost array")
    add("--omit-empty", action="store_true", help='drop what is null, "", [] or {}')
    add("--max-tokens", type=at_least(1), metavar="N", help="cut records to fit N tokens")
    add("--full", action="store_true", help="print everything, whatever else is set")
    add("--tokenizer", metavar="NAME", help="a tiktoken encoding or model (default: an estimate)")

    add = _adder(parser.add_argument_group("messages, all on stderr", conflict_handler="error"))
    add("--stats", action="store_true", help="compare the tokens of each format")
    for *flags, meaning in [
        ("-q", "--quiet", "only errors and lost data (automatic in a pipe and in CI)"),
        ("-v", "--verbose", "also progress and the output's size"),
        ("--debug", "also config sources, timings and tracebacks"),
    ]:
        with suppress(argparse.ArgumentError):  # The tool's own flag of this name serves as well.
            add(*flags, action="store_true", help=meaning)


def _adder(group: Any) -> Callable[..., None]:
    def add(*flags: str, **details: Any) -> None:
        try:
            group.add_argument(*flags, **details)
        except argparse.ArgumentError:
            group.add_argument(flags[-1], **details)

    return add


class _FileOrFormat(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, value: Any, flag: str | None = None) -> None:
        setattr(namespace, "format" if value in FORMATS else self.dest, value)


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not (text.isascii() and text.isdigit()) or int(text) < least:
            raise argparse.ArgumentTypeError(f"needs a whole number from {least} up, not {text!r}")
        return min(int(text), sys.maxsize - 1)  # Nothing is that large, and slices stop there.

    return whole_number


def _offset(text: str) -> int:
    if not re.fullmatch("-?[0-9]+", text):
        raise argparse.ArgumentTypeError(f"needs a whole number, not {text!r}")
    return int(text)


def _sort_keys(text: str) -> str:
    if text.startswith("--"):
        raise argparse.ArgumentTypeError(f"needs a field, not {text!r}")
    return text


class _AnyWords(int):
    """A count of values that may look like flags, as in `--sort -stars`.

    Python 3.14 takes any count so. Older ones match a value by the pattern `"A" * nargs`, and
    call a word that looks like a flag "O".
    """

    def __rmul__(self, pattern: Any) -> Any:
        return ["[AO]"] * int(self) if pattern == "A" else pattern * int(self)


_SWITCH = argparse.BooleanOptionalAction
_SELECTION: dict[str, dict[str, Any]] = {
    "outline": {"action": "store_true", "help": "print a map of the paths instead of the data"},
    "path": {"metavar": "A.B[0]", "help": "take only the value at this path"},
    "where": {"action": "append", "metavar": "A=B", "help": "keep the records that meet this"},
    "find": {"metavar": "TEXT", "help": "keep the records that have this text in any value"},
    "count_by": {"action": "append", "metavar": "A,B", "help": "count the records for each value"},
    "totals": {"action": "append", "metavar": "A,B", "help": "give n, sum, mean, min and max"},
    "sort": {
        "action": "extend",
        "nargs": _AnyWords(1),
        "type": _sort_keys,
        "metavar": "A,-B",
        "help": "order by these; - is descending",
    },
    "offset": {"type": _offset, "metavar": "N", "help": "skip N records; -N takes the last N"},
    "exclude": {"action": "append", "metavar": "A,*_B", "help": "drop these keys at any depth"},
    "digits": {"type": at_least(1), "metavar": "N", "help": "round floats to N significant digits"},
    "shorten": {
        "action": _SWITCH,
        "help": "to fit --max-tokens, choose fields; or show whole records",
    },
    "digest": {"action": _SWITCH, "help": "state facts about all records, if some are left out"},
    "reader": {"choices": READERS, "help": "small: write only what a small model reads well"},
    "legend": {"action": _SWITCH, "help": "explain the marks of packed or dense text on top"},
}
