"""JSON as models write it, read a token at a time so that it can arrive in any pieces."""

import json
import re
from functools import partial
from typing import Any

from toon._errors import Fault, excerpt
from toon._json import TOKEN
from toon._numbers import NUMBER
from toon._options import MAX_DEPTH, TOO_DEEP, ReadOptions
from toon._reply.draft import NEVER_CLOSED, Draft, Rank, Reading
from toon._reply.loose import stands_for_more
from toon._reply.quotes import CURLY, CURLY_END, check_backslashes
from toon._reply.transcript import ReplyLine
from toon._schema import Leaf, Tree
from toon._syntax import LITERALS, scalar_reader
from toon._unicode import check_unicode

_NEXT = re.compile(r"""\s*+(//|/\*|[^][{},:"'“”‘#/\s]++|.)""").match
_INSIDE = {  # What a quote or a comment holds, and the mark that closes it.
    '"': re.compile(r'((?:[^"\\]++|\\.?)*+)(")?').match,
    "'": re.compile(r"((?:[^'\\]++|\\.?)*+)(')?").match,
    "‘": re.compile(r"((?:[^’\\]++|\\.?)*+)(’)?").match,
    **dict.fromkeys("“”", re.compile(r'((?:[^“”"\\]++|\\.?)*+)([“”"])?').match),
    **dict.fromkeys(("//", "#"), re.compile(r"(.*)(\n)?").match),
    "/*": re.compile(r"((?:[^*]++|\*(?!/))*+)(\*/)?").match,
}
_CLOSES_LATER = re.compile("[^“”]*+”").match
_QUOTES = re.compile(r"""\\(')|(\\.)|\"""")
_BARE_KEY = re.compile(r"[\w$][\w$.-]*+").fullmatch
_PYTHON = {"True": "true", "False": "false", "None": "null"}
_VALUE, _KEY, _COLON, _COMMA, _NOTHING = "a value", "a key", "a colon", "a comma", "no more"


class JsonDraft(Draft):
    def __init__(self, first: ReplyLine, label: str | None, reading: Reading, rank: Rank):
        super().__init__(first, label, reading)
        self.scalar = scalar_reader(ReadOptions(parse_float=self.parse_float))
        if rank is Rank.DATA and label is not None:
            rank = Rank.JSON_IN_PASSING if self.may_be_code else Rank.FENCED_DATA
        self.rise_to(rank)
        self.is_json_lines = label in ("jsonl", "ndjson")
        self.values: list[Any] = []  # A fence may hold several.
        self.open: list[tuple[str, Any]] = []  # Each container, after its key.
        self.lines: dict[tuple[int, str | int], int] = {}
        self.expected, self.key, self.after_comma = _VALUE, "", False
        self.opener, self.parts = "", [""]  # Of a string or comment that is not closed yet.
        self.place = first, 0  # Of the token at hand.
        self.ended_at = self.depth = 0
        self.path: list[str] = []
        self.array: list[Any] = []  # The first array of records.
        self.note(first, "read the answer as JSON")

    @property
    def is_likely(self) -> bool:
        is_long = self.label is None and self.last.number > self.first.number
        return super().is_likely or (is_long and self.rank is Rank.JSON_IN_PASSING)

    @property
    def is_done(self) -> bool:
        return self.depth <= 0 if self.error else self.expected == _NOTHING

    def note_once(self, message: str) -> None:
        if all(message != each.message for each in self.repairs):
            self.note(self.place[0], message)

    def scan(self, line: ReplyLine, at: int = 0, is_whole: bool = True) -> int:
        """Read a line, or a part that ends in a brace. Without a fence, stop after the value."""
        text, start = line.source + "\n" * (is_whole and not line.is_final), at
        has_curls = is_whole and not text.isascii()
        self.reach(line if line.text else self.last)
        try:
            while not self.error and (self.label is not None or self.expected != _NOTHING):
                if self.opener:
                    found = has_curls and self.opener in "\"'" and CURLY_END[self.opener](text, at)
                    found = found or _INSIDE[self.opener](text, at)
                    assert found
                    start = at = found.end()
                    self.parts.append(found[1])
                    if not found[2]:
                        break
                    self.close_inside("".join(self.parts), found[2], text, at)
                elif found := _NEXT(text, at):
                    (start, at), token = found.span(1), found[1]
                    self.place = line, start - len(line.indent)
                    is_stump = token[0] in "`~/" or self.expected in (_KEY, _VALUE)
                    if token in _INSIDE:
                        self.opener, self.parts = token, []
                    elif token in "[]{},:" or not (is_stump and at == len(text)):
                        self.take(token)
                else:
                    return len(text)
        except Fault as fault:
            self.fail(self.place[0], fault.msg, self.place[1])
            self.depth, at = len(self.open), start
        if self.error and is_whole:  # What is inside broken JSON must not pass for an answer.
            self.depth += sum((each in "[{") - (each in "]}") for each in TOKEN.findall(text, at))
            return len(text)
        return at

    def close_inside(self, body: str, closer: str, text: str, end: int) -> None:
        opener, self.opener = self.opener, ""
        if opener[0] in "/#":
            if stands_for_more(body):
                raise Fault("this comment stands for data that is left out; write it all out")
            return self.note_once("removed comments")
        if opener != '"':
            if closer == '"' and _CLOSES_LATER(text, end):
                raise Fault("this string mixes curly and straight quotes; use straight ones")
            self.note_once("read single or curly quotes as double quotes")
        elif closer != '"':
            self.note_once(CURLY)
        if "\n" in body:
            self.note_once("kept line breaks inside strings")
        if "\\" in body:
            check_backslashes(body, partial(self.note, self.last))
            strict = _QUOTES.sub(lambda found: found[1] or found[2] or '\\"', body)
            try:
                body = json.loads(f'"{strict}"', strict=False)
            except ValueError:
                raise Fault("invalid escape in a JSON string; write a backslash as \\\\") from None
        check_unicode(body)
        return self.word(body, True)

    def take(self, token: str) -> None:
        if self.expected == _NOTHING and token in "[{" and self.last.number > self.ended_at:
            self.note_once("read the lines as JSON Lines")
            self.is_json_lines, self.expected = True, _VALUE
        is_list = bool(self.open) and type(self.open[-1][1]) is list
        after_comma, self.after_comma = self.after_comma, token == ","
        element = _VALUE if is_list else _KEY
        if token in "[{" and self.expected == _VALUE:
            self.begin([] if token == "[" else {})
        elif (token, self.expected) in ((",", _COMMA), (":", _COLON)):
            self.expected = element if token == "," else _VALUE
        elif self.open and token == "}]"[is_list] and self.expected in (_COMMA, element):
            if after_comma:
                self.note_once("removed trailing commas")
            self.open.pop()
            self.expected, self.ended_at = _COMMA if self.open else _NOTHING, self.last.number
        else:
            self.word(token, False)

    def begin(self, container: Any) -> None:
        if len(self.open) >= MAX_DEPTH:
            raise Fault(TOO_DEEP)
        is_first = container == {} and not self.array and self.open and self.open[-1][1] == []
        if is_first and all(type(outer) is dict for _, outer in self.open[:-1]):
            self.array, self.path = self.open[-1][1], [key for key, _ in self.open[1:]]
        self.attach(container)
        self.open.append((self.key, container))
        self.expected = _VALUE if container == [] else _KEY

    def word(self, text: str, is_quoted: bool) -> None:
        self.after_comma = False
        if self.expected == _KEY and (is_quoted or _BARE_KEY(text)):
            if text in self.open[-1][1]:
                raise Fault(f"the key {excerpt(text)} appears twice in one object")
            if not is_quoted:
                self.note_once("put quotes around bare keys")
            self.key, self.expected = text, _COLON
            return
        if not is_quoted and text in _PYTHON:
            self.note_once("read True, False and None as true, false and null")
            text = _PYTHON[text]
        if self.expected != _VALUE or not (is_quoted or text in LITERALS or NUMBER.fullmatch(text)):
            raise Fault(f"invalid JSON: expected {self.expected} but found {excerpt(text)}")
        if self.target:
            self.attach(Leaf(text, is_quoted, self.last.number))
        else:
            self.attach(text if is_quoted else self.scalar(text))

    def attach(self, value: Any) -> None:
        parent = self.open[-1][1] if self.open else self.values
        if isinstance(parent, list):
            parent.append(value)
        else:
            parent[self.key], self.lines[id(parent), self.key] = value, self.last.number
        self.expected = _COMMA if self.open else _NOTHING

    def records(self, start: int) -> tuple[list[str], list[Any]]:
        path, array = ([], self.values) if self.is_json_lines else (self.path, self.array)
        is_open = bool(array) and any(each is array[-1] for _, each in self.open)
        return path, array[start : len(array) - is_open]

    def finish(self, is_last: bool) -> None:
        if is_last:
            self.cut = "its JSON is never closed" if self.label is None else NEVER_CLOSED
        elif self.opener or self.expected != _NOTHING:
            self.fail(self.place[0], "a JSON quote or bracket is never closed", self.place[1])
        # What is open inside an array may lack fields, and an empty open object says nothing.
        chain = [self.values] * self.is_json_lines + [container for _, container in self.open]
        array = next((each for each in chain[:-1] if type(each) is list), None)
        while array is None and len(chain) > 1 and chain.pop() == {}:
            chain[-1].popitem()
        if array:
            array.pop()
        elif chain == [[]]:  # A lone bracket could as well start a header.
            self.values = []

    def read(self) -> Tree | None:
        is_list = self.is_json_lines and (self.cut or [*map(type, self.values)] != [list])
        return Tree(self.values if is_list else self.values[0], self.lines) if self.values else None
