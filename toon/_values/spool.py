"""Where converted rows wait until their count and their form are known."""

import pickle
from collections.abc import Iterator
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import Any

from toon._syntax import Stream, fits, is_inline, table_fields

_IN_MEMORY = 2 << 20
_BATCH_BYTES = 64 << 10
_FIRST_BATCH = 16


class Spool:
    """One private, unnamed temporary file for all the arrays of one document."""

    def __init__(self) -> None:
        self.file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115

    def close(self) -> None:
        self.file.close()

    def collect(self, items: Iterator[Any]) -> list[Any] | Stream:
        """Drain plain `items`. A few come back as a list, more as a Stream."""
        size = _FIRST_BATCH
        batch = list(islice(items, size))
        if len(batch) < size:
            return batch
        start, length, inline, fields = self.file.seek(0, 2), 0, True, table_fields(batch)
        while batch:
            length += len(batch)
            inline = inline and is_inline(batch)
            if fields and not (fits(batch[0], fields) and table_fields(batch)):
                fields = ()
            data = pickle.dumps(batch, pickle.HIGHEST_PROTOCOL)
            self.file.write(data)
            size = max(1, min(size * 4, size * _BATCH_BYTES // len(data)))
            batch = list(islice(items, size))
        return Stream(length, inline, fields, self.batches(start, self.file.tell()))

    def batches(self, at: int, end: int) -> Iterator[list[Any]]:
        while at < end:
            self.file.seek(at)
            batch = pickle.load(self.file)
            at = self.file.tell()
            yield batch
