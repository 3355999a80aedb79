"""Values as they were written: each scalar keeps its text and its line, for a type to judge."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from toon._codec import Decoder
from toon._options import ReadOptions
from toon._syntax import JsonReader, split_cells, unquote, walk_json


class Leaf(NamedTuple):
    text: str
    is_quoted: bool
    line: int


class Tree(NamedTuple):
    root: Any  # Of dicts, lists and leaves.
    lines: dict[tuple[int, str | int], int]  # By the id of a container, and a key or index in it.


class _TreeDecoder(Decoder):
    def __init__(self, lines: Iterable[str]) -> None:
        super().__init__(lines, ReadOptions())
        self.lines: dict[tuple[int, str | int], int] = {}
        self.scalar = self.leaf
        self.cells = lambda text, delimiter: [*map(self.leaf, split_cells(text, delimiter))]

    def leaf(self, token: str) -> Leaf:
        token = token.strip(" ")
        is_quoted = token.startswith('"')
        return Leaf(unquote(token) if is_quoted else token, is_quoted, self.line.number)

    def object(self, depth: int, level: int) -> dict[str, Any]:
        result: dict[str, Any] = {}
        while self.line.depth == depth:
            number = self.line.number
            self.field(result, self.line.text, depth, level)
            self.lines[id(result), next(reversed(result))] = number
        self.close_scope(depth)
        return result


def toon_tree(lines: Iterable[str]) -> Tree:
    decoder = _TreeDecoder(lines)
    return Tree(decoder.document(), decoder.lines)


def json_tree(text: str) -> Tree:
    holder = [JsonReader(parse_float=str, parse_int=str).read(text)]
    lines: dict[tuple[int, str | int], int] = {}
    line, counted = 1, 0
    for path, token in walk_json(text):
        line, counted = line + text.count("\n", counted, token.start()), token.start()
        parent: Any = holder
        *steps, last = [0, *path]
        for step in steps:
            parent = parent[step]
        lines[id(parent), last] = line
        if token[0][0] not in "[{":
            is_quoted = token[0][0] == '"'
            parent[last] = Leaf(parent[last] if is_quoted else token[0], is_quoted, line)
    return Tree(holder[0], lines)
