"""A tool's value as data and text. The tool has done its work, so nothing in it may be an error."""

import re
from collections.abc import Sequence
from subprocess import CompletedProcess
from types import SimpleNamespace
from typing import Any

from toon._errors import Fault, ToonEncodeError
from toon._json import write_json
from toon._options import NO_STACK, WriteOptions
from toon._results.documents import Document
from toon._results.text import as_text, distinct, has_data_uri
from toon._values import Normaliser, Table, column_names, mask_of, plain, row_names

_BINARY = (bytes, bytearray, memoryview)
_ONLY_AN_ADDRESS = re.compile(r"<(?:function )?\S+(?: object)? at 0x[0-9a-fA-F]+>").fullmatch


def snapshot(result: Any, is_file: bool = False) -> Document:
    """The tool may change its value later, and an iterator can be read only once."""
    if isinstance(result, str):
        text = str.__str__(result)
        return Document(mask_of(result, text) or text, "file" if is_file else "text")
    if isinstance(result, _BINARY):
        text = as_text(bytes(result))
        return Document(text, "value") if has_data_uri(text[:99]) else snapshot(text, is_file)
    data = _Mender(_OPTIONS, is_discreet=True).root(result)
    return Document(write_json(data), "value", data)


def _stand_in(value: Any) -> Any:
    if isinstance(value, _BINARY):
        return as_text(bytes(value))
    if isinstance(value, CompletedProcess) or type(value) is SimpleNamespace:
        return vars(value)
    if _ONLY_AN_ADDRESS(text := str(value)):
        return f"(not shown: an object of type {type(value).__name__})"
    return mask_of(value, text) or text


_OPTIONS = WriteOptions(default=_stand_in, spells_infinity=True)


class _Mender(Normaliser):
    """Mends each fault where it is met, since a second walk would find iterators used up."""

    def value(self, original: Any, converted: Any = None) -> Any:
        depth, is_open = len(self.path), id(original) in self.ancestors
        try:
            return super().value(original, self.mended(original))
        except RecursionError:
            cause = NO_STACK
        except (Fault, ToonEncodeError) as error:
            cause = error.msg
        del self.path[depth:]
        if not is_open:
            self.ancestors.discard(id(original))
        return _escaped(f"(not shown: {cause})")

    def mended(self, value: Any) -> Any:
        """Convert the outside of a value to a form that can be written."""
        try:
            outside = self.convert(value)
        except Fault:
            if not (names := row_names(value)):
                raise
            return self.table(Table([value], distinct(names)))[0]
        return _escaped(outside) if type(outside) is str else outside

    def text_keys(self, obj: dict[Any, Any]) -> dict[str, Any]:
        try:
            return super().text_keys(obj)
        except Fault:
            return dict(zip(distinct(map(_spelled, obj)), obj.values(), strict=True))

    def together(self, records: Sequence[Any], start: int) -> Sequence[Any]:
        try:
            return super().together(records, start)
        except Fault:  # One at a time, only those at fault are lost.
            self.path.pop()
            return records

    def table(self, table: Table) -> Any:
        own = column_names(table)
        names = distinct(map(_escaped, own))
        records = super().table(table if names == own else Table(table.rows, names, table.count))
        return {"columns": names, "rows": []} if names and not records else records


def _spelled(key: Any) -> str:
    try:
        return str(*plain({key: None}, _OPTIONS))
    except ToonEncodeError:
        return _escaped(str(key))


def _escaped(text: str) -> str:
    """A file's name may hold half a surrogate pair, which UTF-8 cannot carry."""
    return text.encode(errors="backslashreplace").decode()
