"""emit: print data as the flags and the config ask, then say what was printed.

Most runs print all of the data. They load nothing for selecting or for counting tokens.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from toon._errors import plural
from toon._formats import FORMATS, write_format
from toon._json import write_json
from toon._options import WriteOptions, write_options
from toon._steps import write_pieces
from toon.cli._config import Config, checked
from toon.cli._console import Console, Level, UsageError
from toon.cli._files import output_to
from toon.cli._flags import PREFIX, request_from

if TYPE_CHECKING:
    import argparse

    from toon._prompt import TokenCounter

_MANY_TOKENS = 10_000
_PROGRESS_ROWS = 50_000


def emit(
    data: Any,
    args: "argparse.Namespace",
    *,
    app: str = "toon",
    default_format: str = "json",
    default_fields: str | Iterable[str] | None = None,
) -> None:
    """Print `data` by the flags of `add_output_arguments`. On failure, say why and exit.

    >>> import argparse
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
    """`is_plain` promises plain data, or an iterator over it, which then needs no second look."""

    def __init__(
        self,
        args: "argparse.Namespace",
        console: Console,
        default_fields: str | Iterable[str] | None = None,
        is_plain: bool = False,
    ) -> None:
        self.flag = vars(args).get
        self.console = console
        self.config = Config(console.app)
        self.request = request_from(args, default_fields)
        self.is_plain = is_plain
        self.rows = 0

    def setting(self, key: str, flag: str | None = None, default: str | None = None) -> Any:
        setting = self.config.find(key, flag, default)
        self.console.say(Level.DEBUG, f"output.{key} = {setting.value}  ({setting.source})")
        return checked(key, setting)

    def format(self, default: str) -> str:
        """--reader small asks for auto, and outranks the config as any flag does."""
        named = self.flag("format")
        if self.flag(PREFIX + "reader") == "small":
            if named not in (None, "auto"):
                raise UsageError(f"--reader small picks the format itself; leave out {named}")
            named = "auto"
        return str(self.setting("format", named, default))

    def needs_page(self, format: str) -> bool:
        """A selection, a budget, a choice of format and statistics each have to see the rows."""
        return bool(self.request or format == "auto" or self.flag("stats"))

    def can_stream(self, format: str) -> bool:
        is_whole = not (self.needs_page(format) or self.flag(PREFIX + "outline"))
        return is_whole and format in ("toon", "jsonl")

    def gathers(self, format: str) -> bool:
        """Tell whether printing a stream would hold all of it."""
        if not (request := self.request):
            return not self.can_stream(format)
        if request.groups or (request.limit is not None and not request.digest):
            return False
        return bool(request.sort or request.digest) or not (
            request.max_tokens or request.offset < 0
        )

    def counter(self, format: str) -> "TokenCounter":
        """A vocabulary takes long to load, so the config's is not loaded just for a summary."""
        from toon._prompt import counter_for

        named = self.flag("tokenizer")
        has_budget = self.request and self.request.max_tokens
        is_needed = named or has_budget or format == "auto" or self.flag("stats")
        return counter_for(self.setting("tokenizer", named) if is_needed else None)

    def print(self, data: Any, format: str, options: WriteOptions) -> None:
        options = options._replace(legend=self.flag(PREFIX + "legend"))
        with self.console.timing("writing"):
            if self.flag(PREFIX + "outline"):
                self.print_outline(data, self.counter(format))
            elif self.needs_page(format):
                self.print_page(data, format, options, self.counter(format))
            else:
                self.print_whole(data, format, options)

    def print_outline(self, data: Any, counter: "TokenCounter") -> None:
        from toon._prompt import Request, write_outline

        if "json" in (self.flag("format") or ""):
            raise UsageError("an outline is TOON; leave out the format, or pipe it to toon -d")
        text = write_outline(data, self.request or Request(), counter, "\n")
        self.summarise("toon", counter, *self.write([text, "\n"], counter.count))

    def print_page(
        self, data: Any, format: str, options: WriteOptions, counter: "TokenCounter"
    ) -> None:
        from toon._prompt import Request, compare_plain, draw, page_of

        request = self.request or Request()
        reader: Any = self.flag(PREFIX + "reader") or "large"
        page = page_of(data, format, request, options, counter, reader=reader, end="\n")
        size, tokens = self.write(_ended(page.text, page.format), counter.count)
        if page.warning:
            self.console.lost_data(page.warning)
        if self.flag("stats"):
            comparison = compare_plain(page.data, options, counter)
            for line in draw(comparison, getattr(sys.stderr, "encoding", None)).split("\n"):
                self.console.show(line)
        self.rows = _count_rows(page.data)
        self.summarise(page.format, counter, size, tokens, page.notes)

    def print_whole(self, data: Any, format: str, options: WriteOptions) -> None:
        is_counted = self.console.level > Level.QUIET or self.flag("tokenizer")
        counter = self.counter(format) if is_counted else None
        if isinstance(data, Iterator) and self.can_stream(format):
            pieces: Iterable[str] = self.stream(data, format, options)
        else:
            if isinstance(data, Iterator) or not self.is_plain:
                from toon._values import plain

                data = plain(data, options)
            self.rows = _count_rows(data) if counter else 0
            pieces = _ended(write_format(data, format, options), format)
        size, tokens = self.write(pieces, counter.count if counter else len)
        if counter:
            self.summarise(format, counter, size, tokens)

    def stream(self, rows: Iterator[Any], format: str, options: WriteOptions) -> Iterator[str]:
        if not self.is_plain:
            from toon._values import plain_rows, row_source

            rows = row_source(rows) or rows
            rows = plain_rows(rows, options) if format == "jsonl" else rows
        if format == "toon":
            yield from write_pieces(self.counted(rows), options)
            yield "\n"
        else:
            for row in self.counted(rows):
                yield write_json(row) + "\n"

    def counted(self, rows: Iterator[Any]) -> Iterator[Any]:
        for row in rows:
            self.rows += 1
            if self.rows % _PROGRESS_ROWS == 0:
                self.console.say(Level.VERBOSE, f"{self.rows:,} rows so far")
            yield row

    def write(self, pieces: Iterable[str], count: Callable[[str], int]) -> tuple[int, int]:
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

    def summarise(
        self,
        format: str,
        counter: "TokenCounter",
        size: int,
        tokens: int,
        notes: Sequence[str] = (),
    ) -> None:
        if self.console.level == Level.QUIET:
            return
        details = f" ({'; '.join(notes)})" if notes else ""
        details += f", {counter.describe(tokens)}"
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


def _ended(text: str, format: str) -> list[str]:
    """JSON Lines with no rows has no line to end."""
    return [text, "\n"] if text or format != "jsonl" else []


def _count_rows(data: Any) -> int:
    """Count the elements of each array that is inside no other."""
    if type(data) is dict:
        return sum([_count_rows(value) for value in data.values()])
    return len(data) if type(data) in (list, tuple) else 0
