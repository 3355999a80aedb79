"""dump writes everything or raises, whatever the file."""

import gzip
import io
import os
import socket
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import toon

VALUE = {"text": "é" * 1_500_000}
TEXT = toon.dumps(VALUE)


@pytest.mark.parametrize(
    "wrap", [lambda raw: raw, lambda raw: io.TextIOWrapper(raw, "utf-8", write_through=True)]
)
def test_a_socket_that_takes_part_of_a_write_gets_the_rest(wrap):
    ours, theirs = socket.socketpair()
    ours.settimeout(30)  # With a timeout, a send takes only what fits.
    with ThreadPoolExecutor(1) as pool, theirs, theirs.makefile("rb") as incoming:
        received = pool.submit(incoming.read)
        with ours, wrap(ours.makefile("wb", buffering=0)) as file:
            toon.dump(VALUE, file)
        assert received.result() == TEXT.encode()


@pytest.mark.parametrize("as_text", [False, True])
def test_a_non_blocking_file_that_is_full_is_an_error(as_text):
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    raw = io.FileIO(writer, "w")
    file = io.TextIOWrapper(raw, "utf-8") if as_text else raw
    with open(reader), file, pytest.raises(BlockingIOError):
        toon.dump(VALUE, file)


@pytest.mark.parametrize("empty", ["", b""])
@pytest.mark.parametrize("most", [None, 50_000])
def test_an_object_with_only_a_write_method(empty, most):
    parts = []

    class Sink:
        def write(self, data):
            parts.append(empty + data[:most])
            return most and len(parts[-1])

    toon.dump(VALUE, Sink())
    assert empty.join(parts) == (TEXT if empty == "" else TEXT.encode())


def test_a_file_that_takes_nothing_is_an_error():
    class Stuck:
        def write(self, data):
            return 0

    with pytest.raises(OSError, match="took nothing"):
        toon.dump(1, Stuck())


@pytest.mark.parametrize("mode", ["b", "t"])
def test_wrapped_files(mode):
    with gzip.open("a.gz", "w" + mode) as file:
        toon.dump({"a": 1}, file)
    with gzip.open("a.gz", "r" + mode) as file:
        assert toon.load(file) == {"a": 1}
    with tempfile.NamedTemporaryFile("w+" + mode) as file:
        toon.dump({"a": 1}, file)
        file.seek(0)
        assert toon.load(file) == {"a": 1}
