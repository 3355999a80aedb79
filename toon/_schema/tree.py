"""Values as they were written: each scalar keeps its text and its line, for a type to judge."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from toon._api import loads
from toon._codec import Decoder
from toon._json import write_json
from toon._options import ReadOptions
from toon._packing import Unpacker
from toon._syntax import Header, split_cells, unquote


class Leaf(NamedTuple):
    text: str
    is_quoted: bool
    line: int


class Tree(NamedTuple):
    root: Any  # Of dicts, lists and leaves.
    lines: dict[tuple[int, str | int], int]  # By the id of a container, and a key or index in it.
    first_line: int = 1


class _Leaves(Decoder):
    """Reads each scalar as a leaf. `numbers` says where in a larger text each line stood."""

    def __init__(self, lines: Sequence[str], numbers: Sequence[int]) -> None:
        self.numbers = numbers
        self.key_lines: dict[tuple[int, str | int], int] = {}
        super().__init__(lines, ReadOptions(parse_float=self.leaf, parse_int=self.leaf))
        if not getattr(self, "names", None):  # Dense text needs strings, to spell names out.
            self.scalar = self.cell = self.leaf
            self.cells = lambda text, delimiter: [*map(self.leaf, split_cells(text, delimiter))]

    @property
    def number(self) -> int:
        return self.numbers[self.line.number - 1]

    def leaf(self, token: str) -> Leaf:
        token = token.strip(" ")
        is_quoted = token.startswith('"')
        return Leaf(unquote(token) if is_quoted else token, is_quoted, self.number)

    def object(self, depth: int, level: int) -> dict[str, Any]:
        result: dict[str, Any] = {}
        while self.line.depth == depth:
            number = self.number
            self.field(result, self.line.text, depth, level)
            self.key_lines[id(result), next(reversed(result))] = number
        self.close_scope(depth)
        return result


class _PackedLeaves(_Leaves, Unpacker):
    """What the marks fill in becomes leaves afterwards."""

    def record_reader(self, header: Header, level: int) -> Callable[[str], Any]:
        read = super().record_reader(header, level)
        return lambda text: with_leaves(read(text), self.number)

    def document(self) -> Any:
        return with_leaves(super().document(), 0)


def with_leaves(value: Any, line: int) -> Any:
    if type(value) is dict or type(value) is list:
        for key in value if type(value) is dict else range(len(value)):
            value[key] = with_leaves(value[key], line)
        return value
    if type(value) is Leaf:
        return value._replace(line=line) if line else value
    return Leaf(value, True, line) if type(value) is str else Leaf(write_json(value), False, line)


def toon_tree(
    lines: Sequence[str],
    numbers: Sequence[int] | None,
    unpack: bool,
    parse_float: Callable[[str], Any] | None,
) -> Tree:
    """Read lines that stood at `numbers`. Without those there is no type, and no need of leaves."""
    if numbers is None:
        return Tree(loads("\n".join(lines), unpack=unpack, parse_float=parse_float), {})
    decoder = (_PackedLeaves if unpack else _Leaves)(lines, numbers)
    return Tree(decoder.document(), decoder.key_lines)
