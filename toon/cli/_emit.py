"""emit: print data as the flags and the config ask, then say what was printed."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from toon._errors import plural
from toon._options import WriteOptions, write_options
from toon._prompt import (
    FORMATS,
    Request,
    checked_request,
    counter_for,
    outermost_arrays,
    page_of,
    write_outline,
)
from toon._steps import write_pieces
from toon._syntax import write_json
from toon._values import plain_rows, row_source
from toon.cli._arguments import PREFIX
from toon.cli._config import Config, checked
from toon.cli._console import Console, Level, UsageError
from toon.cli._files import output_to

_MANY_TOKENS = 10_000
_PROGRESS_ROWS = 50_000


def emit(
    data: Any,
    args: argparse.Namespace,
    *,
    app: str = "toon",
    default_format: str = "json",
    default_fields: str | Iterable[str] | None = None,
) -> None:
    """Print `data` by the flags of `add_output_arguments`. On failure, say why and exit.

    >>> emit([{"id": 1, "bio": "..."}], argparse.Namespace(format="toon"), default_fields="id")
    [1]{id}:
      1
    """
    console = Console(app, args)
    with console.exit_on_failure():
        printer = Printer(args, console, default_fields)
        format = printer.format(default_format)
        printer.print(data, format, write_options(delimiter=printer.setting("delimiter")))


class Printer:
    def __init__(
        self,
        args: argparse.Namespace,
        console: Console,
        default_fields: str | Iterable[str] | None = None,
    ) -> None:
        self.flag = vars(args).get
        self.console = console
        self.config = Config(console.app)
        self.request = self.request_from_flags(default_fields)
        self.rows = 0

    def request_from_flags(self, default_fields: str | Iterable[str] | None) -> Request:
        flag, is_default = self.flag, not self.flag("fields")
        if flag("full"):
            return checked_request(path=flag(PREFIX + "path"))
        names = ("path", "where", "find", "offset", "digits", "shorten", "digest")
        given: dict[str, Any] = {name: flag(PREFIX + name) for name in names}
        for name in ("count_by", "sort", "exclude"):
            given[name] = ",".join(flag(PREFIX + name) or ())
        request = checked_request(
            limit=flag("limit"),
            fields=flag("fields") or (None if flag(PREFIX + "outline") else default_fields),
            omit_empty=bool(flag("omit_empty")),
            max_tokens=flag("max_tokens"),
            **given,
        )
        return request._replace(fields_may_be_absent=is_default and bool(request.fields))

    def setting(self, key: str, flag: str | None = None, default: str | None = None) -> Any:
        setting = self.config.find(key, flag, default)
        self.console.say(Level.DEBUG, f"output.{key} = {setting.value}  ({setting.source})")
        return checked(key, setting)

    def format(self, default: str) -> str:
        """--reader small asks for auto, and outranks the config as any flag does."""
        implied = "auto" if self.flag(PREFIX + "reader") == "small" else None
        return str(self.setting("format", self.flag("format") or implied, default))

    def can_stream(self, format: str) -> bool:
        """A selection, a budget and statistics each have to see all the rows."""
        is_whole = self.request == Request()
        return (
            is_whole
            and format in ("toon", "jsonl")
            and not (self.flag("stats") or self.flag(PREFIX + "outline"))
        )

    def gathers(self, format: str) -> bool:
        """Tell whether printing a stream would hold all of it."""
        request = self.request
        if request.count_by or request.limit is not None:
            return False
        return bool(request.sort) or not (request.max_tokens or self.can_stream(format))

    def print(self, data: Any, format: str, options: WriteOptions) -> None:
        must_count = self.flag("stats") or self.request.max_tokens or format == "auto"
        tokenizer = self.flag("tokenizer")
        counter = counter_for(
            self.setting("tokenizer", tokenizer) if must_count or tokenizer else None
        )
        page = None
        options = options._replace(legend=self.flag(PREFIX + "legend"))
        with self.console.timing("writing"):
            if self.flag(PREFIX + "outline"):
                if "json" in (self.flag("format") or ""):
                    raise UsageError(
                        "an outline is TOON; leave out the format, or pipe it to toon -d"
                    )
                format, pieces = (
                    "toon",
                    iter([write_outline(data, self.request, counter, "\n"), "\n"]),
                )
            elif isinstance(data, Iterator) and self.can_stream(format):
                pieces = _stream(self.counted(row_source(data) or data), format, options)
            else:
                reader: Any = self.flag(PREFIX + "reader") or "large"
                page = page_of(
                    data, format, self.request, options, counter, reader=reader, end="\n"
                )
                self.rows = sum(len(array) for _, array in outermost_arrays(page.data))
                format = page.format
                pieces = iter([page.text, "\n"] if page.text or format != "jsonl" else [])
            size, tokens = self.write(pieces, counter.count)
        if page and page.warning:
            self.console.lost_data(page.warning)
        if page and self.flag("stats"):
            from toon._prompt import compare_plain, draw

            comparison = compare_plain(page.data, options, counter)
            for line in draw(comparison, getattr(sys.stderr, "encoding", None)).split("\n"):
                self.console.show(line)
        if self.console.level > Level.QUIET:
            notes = f" ({'; '.join(page.notes)})" if page and page.notes else ""
            self.summarise(format, f"{notes}, {counter.describe(tokens)}", tokens, size)

    def summarise(self, format: str, details: str, tokens: int, size: int) -> None:
        path = str(self.flag("output") or "")
        rows = plural(f"{self.rows:,}", "row")
        lines = [f"{rows}{details}{f', in the file {path}' if path else ''}"]
        if tokens > _MANY_TOKENS:
            lines.append(
                "hint: --fields and --limit make this smaller; --outline shows what there is"
            )
        suffix = path.rpartition(".")[2].lower()
        if suffix in FORMATS and suffix != format.partition("-")[0]:
            lines.append(f"hint: {path} holds {format}; its name sets no format, -f {suffix} does")
        for line in [*lines, *self.config.likely_mistakes()]:
            self.console.say(Level.NORMAL, line)
        self.console.say(Level.VERBOSE, f"wrote {size:,} bytes of {format}")

    def counted(self, rows: Iterator[Any]) -> Iterator[Any]:
        for row in rows:
            self.rows += 1
            if self.rows % _PROGRESS_ROWS == 0:
                self.console.say(Level.VERBOSE, f"{self.rows:,} rows so far")
            yield row

    def write(self, pieces: Iterator[str], count: Callable[[str], int]) -> tuple[int, int]:
        """Return the bytes written, and the tokens if anyone will read of them."""
        size = tokens = 0
        with output_to(self.flag("output")) as write:
            for piece in pieces:
                data = piece.encode()
                write(data)
                size += len(data)
                if self.console.level > Level.QUIET:
                    tokens += count(piece)
        return size, tokens


def _stream(rows: Iterator[Any], format: str, options: WriteOptions) -> Iterator[str]:
    if format == "toon":
        yield from write_pieces(rows, options)
        yield "\n"
    else:
        for row in plain_rows(rows, options):
            yield write_json(row) + "\n"
