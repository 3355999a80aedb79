"""The results that were not shown whole. It is a cache: those longest unused go first."""

import os
import re
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from tempfile import mkstemp
from threading import Lock
from time import time_ns

from toon._errors import ToonError, excerpt
from toon._results.documents import ID, Document

MOST_BYTES = 256 << 20
MOST_RESULTS = 1000
_SUFFIX = ".toon-result"


class Store:
    """The newest result stays, whatever its size."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = None if folder is None else _Folder(folder)
        self.texts: dict[str, str] = {}  # From the longest unused on.
        self.latest: Document | None = None  # Paging reads the JSON only once.
        self.lock = Lock()

    def put(self, document: Document) -> None:
        document.let_go()
        self.latest = document
        if self.folder:
            try:
                return self.folder.put(document)
            except OSError as error:  # The tool has done its work, and that must not be lost.
                warnings.warn(f"a result is kept in memory only: {error}", stacklevel=2)
        with self.lock:
            self.texts.pop(document.id, None)
            self.texts[document.id] = document.text
            for id in _beyond_the_cap({id: sys.getsizeof(text) for id, text in self.texts.items()}):
                del self.texts[id]
        return None

    def get(self, id: str) -> Document:
        with self.lock:
            if (text := self.texts.pop(id, None)) is not None:
                self.texts[id] = text
        if text is None and self.folder and re.fullmatch(ID, id):
            text = self.folder.get(id)
        document = self.latest
        if text is not None and not (document and (document.id, document.text) == (id, text)):
            document = self.latest = Document(text, "file" if int(id[-1]) % 2 else "text")
        if text is None or document is None or document.id != id:  # A file may be damaged.
            raise ToonError(
                f"result {excerpt(id)} is unknown or has expired;"
                " call the tool that gave it again, and use the new id"
            )
        return document


class _Folder:
    """Threads and processes share it with no lock: a file is whole, or it is not there."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().absolute()
        try:
            self.path.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise ToonError(f"cannot keep results in the folder {path}: {error.strerror}") from None

    def put(self, document: Document) -> None:
        self.path.mkdir(0o700, parents=True, exist_ok=True)  # A cache may be wiped at any time.
        handle, draft = mkstemp(_SUFFIX, "draft-", self.path)  # Only its owner can read it.
        try:
            with open(handle, "wb") as file:
                file.write(document.text.encode(errors="surrogatepass"))
            _touch(draft)
            os.replace(draft, self.path / f"{document.id}{_SUFFIX}")
        finally:
            Path(draft).unlink(missing_ok=True)
        self.trim()

    def get(self, id: str) -> str | None:
        file = self.path / f"{id}{_SUFFIX}"
        with suppress(OSError):  # As in a folder that we may only read.
            _touch(file)
        try:
            return file.read_bytes().decode(errors="surrogatepass")
        except (OSError, UnicodeError):
            return None

    def trim(self) -> None:
        files = []
        for file in self.path.glob(f"*{_SUFFIX}"):
            with suppress(FileNotFoundError):
                status = file.stat()
                files.append((status.st_mtime_ns, file.name, status.st_size))
        for name in _beyond_the_cap({name: size for _, name, size in sorted(files)}):
            (self.path / name).unlink(missing_ok=True)


def _touch(file: str | Path) -> None:
    now = time_ns()  # The file system's own clock is too coarse to order quick calls.
    os.utime(file, ns=(now, now))


def _beyond_the_cap(sizes: dict[str, int]) -> list[str]:
    """`sizes` runs from the longest unused to the newest."""
    names, total = list(sizes), sum(sizes.values())
    dropped = 0
    while dropped < len(names) - 1 and (total > MOST_BYTES or len(names) - dropped > MOST_RESULTS):
        total -= sizes[names[dropped]]
        dropped += 1
    return names[:dropped]
