"""The limit on values that a text stands for and does not spell out."""

from collections.abc import Iterable
from math import inf

from toon._codec.line_stream import LineStream
from toon._errors import Cure, Fault

FREE_VALUES = 1_000_000


class Expansion:
    """What one text may still build. A stream earns its share as it is read."""

    def __init__(self, lines: Iterable[str], per_byte: int | None) -> None:
        self.lines = lines
        self.per_byte = per_byte
        self.built = 0
        self.allowed = inf if per_byte is None else FREE_VALUES
        self.size: int | None = None  # Few texts ever need measuring.

    def count(self, values: int) -> None:
        if self.built + values > self.allowed:
            self.check(values)
        self.built += values

    def check(self, values: int) -> None:
        if isinstance(self.lines, LineStream):
            self.size = self.lines.size
        elif self.size is None and isinstance(self.lines, list):
            self.size = len("\n".join(self.lines).encode(errors="surrogatepass"))
        self.allowed = max(self.allowed, (self.per_byte or 0) * (self.size or 0))
        if self.built + values > self.allowed:
            raise Fault(
                f"the text expands to over {self.allowed:,} values, which is more than"
                f" {self.per_byte} for each of its bytes",
                cure=Cure.LIFT_EXPANSION,
            )

    def foresee(self, header_number: int, values_per_row: int) -> None:
        """Refuse a table before it is built, where its lines are there to count."""
        if self.per_byte is None or values_per_row <= self.per_byte:
            return
        lines, rows, margin = self.lines if isinstance(self.lines, list) else [], 0, None
        header = lines[header_number - 1] if lines else ""
        for at in range(header_number, len(lines)):
            text = lines[at].lstrip(" ")
            margin = margin or len(lines[at]) - len(text)
            if len(lines[at]) - len(text) != margin or header.startswith(" " * margin):
                break
            rows += text[:1] not in "#\r\t"
        self.check(rows * values_per_row)

    @property
    def left(self) -> int:
        """How many values need no further check, or a million if more do."""
        return int(min(self.allowed - self.built, FREE_VALUES))
