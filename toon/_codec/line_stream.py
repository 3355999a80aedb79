"""A caller's lines, as text or bytes and with or without their ends, read on demand."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO, StringIO
from itertools import islice, tee
from typing import Any

from toon._errors import Fault
from toon._files import undecodable
from toon._unicode import SURROGATE, decode_utf8


class LineStream:
    """The decoder takes lines one by one. `rows` and `items` pass it by, to a quicker reader.

    That reader may decline with None, or by the Fault of a number hook. Its lines then wait for
    the decoder.
    """

    def __init__(self, lines: Iterable[str] | Iterable[bytes]) -> None:
        if isinstance(lines, str):
            lines = StringIO(lines)
        elif isinstance(lines, bytes):
            lines = BytesIO(lines)
        self.source: Iterator[Any] = iter(lines)
        self.waiting: deque[Any] = deque()
        self.number = 0  # Of the line that was handed out last.
        self.size = 0  # Of all that was handed out.

    def __iter__(self) -> Iterator[str]:
        return (text for _, text in self.numbered())

    def numbered(self) -> Iterator[tuple[int, str]]:
        source, waiting = self.source, self.waiting
        while True:
            try:
                line = waiting.popleft() if waiting else next(source)
            except StopIteration:
                return
            except UnicodeDecodeError as error:
                raise undecodable(error, self.number + 1) from None
            self.number = number = self.number + 1
            self.size += len(line)
            text = (line if isinstance(line, str) else decode_utf8(line, number)).removesuffix("\n")
            if "\n" in text:
                text, *others = text.split("\n")
                waiting.extendleft(reversed(others))
                self.size -= sum(map(len, others))
            yield number, text

    def ahead(self) -> "LineStream":
        """Return a second stream of the lines to come. They are kept only as long as it is."""
        twin, self.source = tee(self.source)
        return LineStream(twin)

    def rows(self, read: Callable[[Any], Any], most: int | None) -> Iterator[Any]:
        """Yield what `read` makes of each raw line."""
        count = size = 0
        try:
            for line in islice(self.source, 0 if self.waiting else most):
                if (row := read(line)) is None:
                    self.waiting.append(line)
                    break
                count += 1
                size += len(line)
                yield row
        except UnicodeDecodeError as error:
            raise undecodable(error, self.number + count + 1) from None
        except Fault:
            self.waiting.append(line)
        self.number += count
        self.size += size

    def items(self, first: str, read: Callable[[str], tuple[Any] | None]) -> Iterator[Any]:
        """Take back the line `first`, and yield what `read` makes of each list item from there.

        An item is whole when the next one starts, so the last is left to the decoder.
        """
        hyphen = first[: first.index("-") + 1] + " "
        deeper = hyphen.replace("-", " ")[:-1]
        self.number -= 1
        self.size -= len(first)
        lines = [first]
        try:
            for line in () if self.waiting else self.source:
                text = line if isinstance(line, str) else str(line, "utf-8", "surrogateescape")
                text = text.removesuffix("\n")
                if not text.isascii() and SURROGATE.search(text):
                    lines.append(line)
                    break
                if text.startswith(deeper) and "\n" not in text:
                    lines.append(text)
                    continue
                whole, lines = lines, [*lines, line]
                if not text.startswith(hyphen) or "\n" in text:
                    break
                if not (item := read(joined := "\n".join(whole))):
                    break
                self.number += len(whole)
                self.size += len(joined) + 1
                lines = [text]
                yield item[0]
        except UnicodeDecodeError as error:
            raise undecodable(error, self.number + len(lines) + 1) from None
        except Fault:
            pass
        self.waiting.extendleft(reversed(lines))
