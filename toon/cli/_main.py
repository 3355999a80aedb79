"""The converter: python -m toon."""

import gc
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from toon._errors import ToonDecodeError, ToonError
from toon._formats import TOON_FORMATS
from toon._options import write_options
from toon.cli._console import Console, Level, UsageError
from toon.cli._emit import Printer
from toon.cli._files import flush_stdout
from toon.cli._flags import PREFIX, bare_flags
from toon.cli._inputs import placed, read_json, read_reply, read_toon
from toon.cli._source import Source, TooLarge

if TYPE_CHECKING:
    from argparse import Namespace

_MAY_BE_TOON = (*TOON_FORMATS, "auto")
_PROGRESS_BYTES = 8_000_000


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        gc.freeze()  # The process is ours. The collector need not search its modules, even at exit.
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        if words[:1] == ["config"]:
            from toon.cli._config_command import run_config

            run_config(words[1:])
            return 0
        if words[:1] == ["mcp"]:
            from toon.cli._mcp import run_mcp

            run_mcp(words[1:])
        args = _parse(words)
        console = Console("toon", args)
        with console.exit_on_failure():
            _convert(args, console)
    except KeyboardInterrupt:
        return 130
    except SystemExit as exit:
        if not exit.code:  # argparse leaves its help in the buffer, and writing that may fail too.
            with Console("toon", None).exit_on_failure():
                flush_stdout()
        raise
    return 0


def _parse(words: list[str]) -> "Namespace":
    has_stdin = sys.stdin is not None and not sys.stdin.isatty()
    args: Namespace | None = bare_flags(words)
    if args is None or (args.file is None and not has_stdin):
        from toon.cli._parser import build_parser

        parser = build_parser()
        args = parser.parse_args(words)
        if args.file is None and not has_stdin:
            parser.error("name a file or pipe data in; see toon --help")
    return args


def _convert(args: "Namespace", console: Console) -> None:
    decoding = _is_decoding(args)
    printer = Printer(args, console, is_plain=True)
    format = _format(args, printer, decoding)
    options = write_options(
        delimiter=printer.setting("delimiter", args.delimiter),
        indent=args.indent or 2,
        canonical=args.canonical,
        pack=format == "auto" and args.pack and not args.dense,
        comment=args.comment,
        spaced=args.spaced,
    )
    from_stdin = args.file in (None, "-")
    name = "<stdin>" if from_stdin else args.file
    if from_stdin and sys.stdin is None:
        raise ToonError("stdin is closed; name a file or pipe data in")
    with ExitStack() as stack:
        file: Any = sys.stdin.buffer if from_stdin else stack.enter_context(open(args.file, "rb"))
        path = printer.request.path if printer.request else None
        is_gathered = printer.gathers(format) or bool(path and not decoding)
        source = Source(file, args.max_size, is_gathered, _between_reads(console))
        is_read = False
        try:  # Rows are read while they are written, so a fault in the input may arise in either.
            with console.timing("reading"):
                keys = _plain_keys(str(path or ""))
                lazily = decoding and format == "jsonl" and not args.repair and keys is not None
                lazily = lazily and not printer.flag(PREFIX + "outline")
                data = _read(source, args, decoding, (path or "") if lazily else None, console)
            if lazily and path:
                data = _after_path(data, keys or [], printer)
            is_read = True
            printer.print(data, format, options)
        except ToonDecodeError as error:
            raise placed(error, name, decoding) from error
        except ToonError as error:
            if is_read and not isinstance(error, TooLarge):
                raise
            raise ToonError(f"{name}: {error}") from error


def _plain_keys(path: str) -> list[str] | None:
    """Return the keys of a path that has nothing else. Only such a path can be streamed."""
    keys = path.split(".") if path else []
    return keys if all(keys) and not set(path) & set("[*?$") else None


def _after_path(rows: Any, keys: list[str], printer: Printer) -> Any:
    """The reader has followed the path. Other flags may spell it out, and need the rows there."""
    from toon._prompt import Request

    if printer.request == Request(".".join(keys)):
        printer.request = None
        return rows
    for key in reversed(keys):
        rows = {key: rows}
    return rows


def _is_decoding(args: "Namespace") -> bool:
    reads_toon = [flag for flag in ("decode", "unpack", "repair") if getattr(args, flag)]
    if args.unpack is False:
        if args.repair:
            raise UsageError("--repair decides for itself what is a mark; drop --no-unpack")
        reads_toon.append("no-unpack")
    reads_json = [flag for flag in ("encode", "jsonl") if getattr(args, flag)]
    if reads_toon and reads_json:
        raise UsageError(f"--{reads_json[0]} reads JSON and --{reads_toon[0]} reads TOON; drop one")
    return bool(reads_toon) or (not reads_json and (args.file or "").lower().endswith(".toon"))


def _format(args: "Namespace", printer: Printer, decoding: bool) -> str:
    """A flag for a TOON style outranks the environment and the config, as any flag does."""
    format = printer.format("json" if decoding else "toon")
    is_named = args.format or printer.flag(PREFIX + "reader") == "small"
    flag, packed = ("--dense", "toon-dense") if args.dense else ("--pack", "toon-packed")
    packs = args.pack or args.dense
    if args.canonical and (packs or args.format in TOON_FORMATS[1:]):
        raise UsageError("--canonical cannot be packed: the official encoder never packs")
    if not is_named:
        if decoding:
            format = "json" if format in _MAY_BE_TOON else format
        elif packs or args.canonical:
            format = "toon"
    if packs and format not in _MAY_BE_TOON:
        cure = "reading packed text does not need it" if decoding else "drop one"
        raise UsageError(f"{flag} writes TOON, but the output is {format}; {cure}")
    if args.comment is not None and format not in _MAY_BE_TOON:
        printer.console.lost_data(f"{format} has no comments, so --comment is left out")
    return packed if packs and format not in ("toon-dense", "auto") else format


def _read(
    source: Source, args: "Namespace", decoding: bool, streamed: Any, console: Console
) -> Any:
    strict, warn = not args.no_strict, console.lost_data
    if args.repair:
        reply = read_reply(source)
        for repair in [] if console.asked_for_quiet else reply.repairs:
            console.show(f"toon: repaired {repair}")
        return reply.value
    if decoding:
        options = {"strict": strict, "unpack": args.unpack, "max_expansion": args.max_expansion}
        return read_toon(source, streamed, args.indent, warn, **options)
    by_name = (args.file or "").lower().endswith((".jsonl", ".ndjson"))
    return read_json(source, strict, warn, is_jsonl=args.jsonl or by_name)


def _between_reads(console: Console) -> Callable[[int], None]:
    reported = 0

    def before_read(total: int) -> None:
        nonlocal reported
        flush_stdout()  # Rows already written must not wait in a buffer while we wait for input.
        if total >= reported + _PROGRESS_BYTES:
            reported = total
            console.say(Level.VERBOSE, f"read {total // 1_000_000} MB so far")

    return before_read
