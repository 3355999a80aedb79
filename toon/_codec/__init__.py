"""Plain data to text and back. spec/format.md states the rules that these modules follow."""

from toon._codec.decoder import Decoder, cell_splitter, check_level, is_row
from toon._codec.encoder import Encoder, write_comment, write_document
from toon._codec.expansion import FREE_VALUES
from toon._codec.line_stream import LineStream
from toon._codec.lines import END
from toon._codec.opening import is_signed
from toon._codec.rows import runs_at

__all__ = [
    "END",
    "FREE_VALUES",
    "Decoder",
    "Encoder",
    "LineStream",
    "cell_splitter",
    "check_level",
    "is_row",
    "is_signed",
    "runs_at",
    "write_comment",
    "write_document",
]
