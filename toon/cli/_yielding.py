"""Flags that give way to a tool's own, so that a command line that worked keeps its meaning."""

import argparse
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from toon.cli._flags import PREFIX

# Since 0.2.0 these have been ours even beside a tool's longer flag, such as --path-prefix.
_CLAIMED = ("outline", "path", "where", "offset", "exclude", "digits", "shorten", "legend")
_MAY_BE_ABBREVIATED = ("--no-shorten", "--no-legend")


def add_when_parsing(parser: argparse.ArgumentParser, flags: dict[str, dict[str, Any]]) -> None:
    """Add `flags` only once the tool has added all of its own. They go by their whole names."""
    group = parser.add_argument_group("selection", conflict_handler="error")
    find_abbreviated = parser._get_option_tuples

    def add_the_rest() -> None:
        for name, details in flags.items():
            flag = f"--{name.replace('_', '-')}"
            if name in _CLAIMED or not _abbreviates_another(flag, parser):
                with suppress(argparse.ArgumentError):
                    group.add_argument(
                        flag, dest=PREFIX + name, default=argparse.SUPPRESS, **details
                    )

    def abbreviated(word: str) -> list[Any]:
        matches = find_abbreviated(word)
        others = [match for match in matches if not match[0].dest.startswith(PREFIX)]
        return others or [match for match in matches if match[1] in _MAY_BE_ABBREVIATED]

    def parsing(parse: Callable[..., Any]) -> Callable[..., Any]:
        def wrapped(args: Any = None, namespace: Any = None) -> Any:
            add_the_rest()
            return parse(_joined(list(sys.argv[1:] if args is None else args), parser), namespace)

        return wrapped

    def format_help(format: Callable[[], str] = parser.format_help) -> str:
        add_the_rest()
        return format()

    vars(parser).update(
        parse_known_args=parsing(parser.parse_known_args),
        parse_known_intermixed_args=parsing(parser.parse_known_intermixed_args),
        format_help=format_help,
        _get_option_tuples=abbreviated,
    )


def _abbreviates_another(flag: str, parser: argparse.ArgumentParser) -> bool:
    spellings = (flag, f"--no-{flag[2:]}")
    taken = parser._option_string_actions if parser.allow_abbrev else ()
    return any(other.startswith(spellings) for other in taken)


def _joined(words: list[str], parser: argparse.ArgumentParser) -> list[str]:
    """In `--sort -stars`, argparse would take the value for a flag."""
    actions = parser._actions
    is_ours = any(action.dest == PREFIX + "sort" for action in actions)
    if not is_ours or any(action.nargs == argparse.REMAINDER for action in actions):
        return words
    commands = [name for a in actions if a.nargs == argparse.PARSER for name in a.choices or ()]
    joined: list[str] = []
    for at, word in enumerate(words):
        if joined[-1:] == ["--sort"] and not word.startswith("--"):
            word = f"{joined.pop()}={word}"
        elif word == "--" or word in commands:
            return joined + words[at:]
        joined.append(word)
    return joined
