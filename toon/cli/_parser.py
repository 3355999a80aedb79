"""The converter's flags and its help."""

import argparse
import re

import toon
from toon._errors import ToonError
from toon._options import MAX_EXPANSION, MAX_INDENT, SIGN, delimiter_character
from toon.cli._arguments import add_output_arguments, at_least
from toon.cli._source import MAX_SIZE

_EXAMPLES = """\
examples:
  toon data.json                      JSON, or a stream of JSON values, to TOON
  toon data.toon                      TOON to JSON; from a pipe, pass -d
  toon data.json --dense --stats      the fewest tokens for nested data, and a comparison
  toon data.json --outline            what is in it, and what each part costs
  toon data.json --path items --where state=open --fields id,name --max-tokens 2000
  toon rows.toon -f jsonl             stream rows out
  toon -d --repair reply.txt          find and repair the data in a model's reply
  toon config output.format auto      set a default; see toon config --help
  toon mcp -- python server.py        cheaper results from an MCP server; see toon mcp --help

exit status: 0 for success, 1 for bad input, 2 for bad usage"""


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="toon",
        usage="toon [FILE|-] [options]\n       toon config [--global] [KEY [VALUE]]\n"
        "       toon mcp [options] -- COMMAND [ARG ...]",
        description="Convert JSON to TOON, which costs a language model fewer tokens, and back.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # A flag added later would break a script that abbreviates.
        add_help=False,
    )
    # Outside a group, each argument would have argparse import shutil to measure the terminal.
    add = parser.add_argument_group("general").add_argument
    add("file", nargs="?", metavar="FILE", help="the input (default: stdin)")
    add("-h", "--help", action="help", help="show this help and exit")
    version = f"toon {toon.__version__} (TOON {toon.SPEC_VERSION})"
    add("--version", action="version", version=version, help="show the version and exit")

    reading = parser.add_argument_group("input")
    add = reading.add_mutually_exclusive_group().add_argument
    add("-e", "--encode", action="store_true", help="read JSON, whatever the file's name")
    add("-d", "--decode", action="store_true", help="read TOON (the default for a .toon file)")
    add = reading.add_argument
    add("--jsonl", action="store_true", help="read JSON Lines, even if there is only one or none")
    add(
        "--unpack",
        action=argparse.BooleanOptionalAction,
        help=f"read the marks of packed or dense TOON, or keep them (default: read under {SIGN})",
    )
    add("--repair", action="store_true", help="read a model's reply, and list the repairs")
    add(
        "--no-strict",
        action="store_true",
        help="accept repeated keys; in TOON, wrong counts and odd indents; in JSON, comments,"
        " trailing commas, NaN and half a surrogate pair",
    )
    add("--strict", dest="no_strict", action="store_false", help="refuse those (the default)")
    add(
        "--max-size",
        type=_size,
        default=MAX_SIZE,
        metavar="SIZE",
        help="the most input to hold at once, as in 500M, or none (default: 1G)",
    )
    add(
        "--max-expansion",
        type=_expansion,
        default=MAX_EXPANSION,
        metavar="N",
        help=f"the most values that a byte of TOON may build, or none (default: {MAX_EXPANSION})",
    )

    add = parser.add_argument_group("TOON style").add_argument
    add("--pack", action="store_true", help="make tables of nested and ragged records")
    add("--dense", action="store_true", help="pack, and say once whatever repeats")
    add("--canonical", action="store_true", help="write exactly what the official encoder does")
    add("--delimiter", type=_delimiter, metavar="D", help="comma, tab, pipe, or the character")
    add("--indent", type=_indent, metavar="N", help="spaces a level of TOON or JSON (2)")
    add("--comment", metavar="TEXT", help="put a # line on top")
    add("--spaced", action="store_true", help="put blank lines between sections")
    add_output_arguments(parser)
    return parser


def _delimiter(text: str) -> str:
    try:
        return delimiter_character("\t" if text == r"\t" else text)
    except ToonError as error:
        raise argparse.ArgumentTypeError(error) from None


def _indent(text: str) -> int | None:
    width = None if text == "auto" else at_least(1)(text)
    if width and width > MAX_INDENT:
        raise argparse.ArgumentTypeError(f"needs at most {MAX_INDENT:,} spaces")
    return width


def _expansion(text: str) -> int | None:
    return None if text.lower() == "none" else at_least(1)(text)


def _size(text: str) -> int | None:
    if text.lower() == "none":
        return None
    found = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) ?(?:([KMGT])I?)?B?", text.upper())
    if not found or not (size := float(found[1]) * 1024 ** " KMGT".index(found[2] or " ")) >= 4:
        raise argparse.ArgumentTypeError(f"needs a size such as 500M or 2G, or none, not {text!r}")
    return int(min(size, 1 << 62))
