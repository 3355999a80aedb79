"""The flags of toon mcp, and its start and end."""

import argparse
import gc
import os
from typing import NoReturn

from toon._errors import ToonError
from toon._formats import FORMATS, READERS
from toon._results import LEAST_BUDGET, Pager
from toon.cli._arguments import at_least
from toon.cli._console import Console, UsageError
from toon.cli._mcp.process import serve
from toon.cli._mcp.relay import Relay

_COLLECT_AFTER = 5_000_000  # Objects. JSON has no cycles, and looking for them doubles its cost.


def run_mcp(argv: list[str]) -> NoReturn:
    parser = _build_parser()
    args = parser.parse_args(argv)
    command = args.command[args.command[:1] == ["--"] :]
    if not command:
        parser.error("name the server's command, as in: toon mcp -- python server.py")
    if command[0].startswith(("http://", "https://")):
        parser.error("only a stdio server can be relayed; give its command, and not a URL")
    console = Console("toon", args)
    with console.exit_on_failure():
        try:
            pager = Pager(
                args.max_tokens, args.format, args.reader, args.tokenizer, args.exclude, args.store
            )
        except ToonError as error:
            raise UsageError(error) from error
        gc.set_threshold(_COLLECT_AFTER)
        relay = Relay(pager, args.keep, console, args.stats)
        status = serve(command, relay.from_client, relay.from_server)
    relay.show_total()
    os._exit(status)  # A thread may hold the lock of stdout, which a normal exit would wait for.


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="toon mcp",
        usage="toon mcp [options] -- COMMAND [ARG ...]",
        description="Start an MCP server, relay its stdio transport, and write its tool results in"
        " fewer tokens. HTTP servers are not supported.",
        epilog="The exit status is the server's.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("command", nargs=argparse.REMAINDER, metavar="COMMAND", help="the server and its arguments")
    add(
        "--max-tokens",
        type=at_least(LEAST_BUDGET),
        metavar="N",
        help="shorten a larger result; the added tool toon_read serves the rest",
    )
    add("--tokenizer", metavar="NAME", help="a tiktoken encoding or model (default: an estimate)")
    for flag, metavar, meaning in [
        ("--exclude", "GLOBS", "drop these keys at any depth, as in '*_url,node_id'"),
        ("--keep", "TOOL", "leave these tools alone, as in 'read_*,get_file'"),
    ]:
        add(flag, action="extend", type=_names, default=[], metavar=metavar, help=meaning)
    add(
        "-f",
        "--format",
        choices=FORMATS,
        default="auto",
        metavar="FORMAT",
        help=f"{', '.join(FORMATS)} (default: auto)",
    )
    add(
        "--reader",
        choices=READERS,
        default="large",
        help="small: let auto pick only what a small model reads well",
    )
    add("--store", metavar="FOLDER", help="keep shortened results here, to outlive this process")
    add("--stats", action="store_true", help="print the tokens before and after, on stderr")
    return parser


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]
