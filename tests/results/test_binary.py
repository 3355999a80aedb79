"""Bytes and base64."""

from base64 import b64decode, b64encode, encodebytes
from hashlib import sha256
from random import Random
from subprocess import CompletedProcess

import pytest

import toon
from tests.results.model import FAILURE, data_on, id_in, log, numbered, pages, shown

NOISE = Random(1).randbytes(3001)
PNG = b"\x89PNG\r\n\x1a\n" + NOISE
BASE64 = b64encode(PNG).decode()
ABOUT = "(image/png, 3009 bytes in base64)"


@pytest.mark.parametrize(
    ("value", "about"),
    [
        (PNG, ABOUT),
        (PNG[:200], "(image/png, 200 bytes in base64)"),
        (bytearray(NOISE), "(application/octet-stream, 3001 bytes in base64)"),
        (BASE64, ABOUT),
        (b64encode(NOISE, b"-_").decode(), "(data, 3001 bytes in base64)"),
        (f'<img src="data:image/webp;base64,{BASE64}">', '"(image/webp, 3009 bytes in base64)">'),
        (encodebytes(PNG).decode(), ABOUT),
        ({"name": "logo", "data": BASE64}, ABOUT),
        ({"content": encodebytes(PNG).decode()}, ABOUT),
        ([{"id": n, "logo": {"small": PNG}} for n in range(12)], ABOUT),
    ],
    ids=range(10),
)
def test_a_page_gives_the_kind_and_the_size(value, about):
    page, _ = shown(value, 2000)
    assert about in page
    assert "raw=true" in page
    assert toon.count_tokens(page) < 400


@pytest.mark.parametrize(("value", "path"), [(PNG, ""), ([{"logo": PNG}], "[0].logo")])
def test_raw_gives_every_byte(value, path):
    results = toon.Results(2000)
    first = results.toon_read(id_in(results.show(value)), raw=True, path=path)
    uri = "".join(page.partition("\n# cut")[0] for page in pages(results, first))
    assert b64decode(uri.removeprefix("data:image/png;base64,")) == PNG


def test_the_lines_after_wrapped_base64_keep_their_numbers():
    text = f"begin\n{encodebytes(PNG).decode()}end\n"
    assert numbered(shown(text)[0]) == {1: "begin", 2: ABOUT, text.count("\n"): "end"}


@pytest.mark.parametrize(
    "line",
    [
        sha256(b"a").hexdigest(),
        "src/main/java/org/Shop/" * 3 + "V2",
        "ACGT" * 20,
        BASE64[:300] + ".",
    ],
)
def test_hashes_paths_and_tokens_are_not_taken_for_base64(line):
    assert numbered(shown(f"{line}\n" * 99, 2000)[0])[1] == line


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_the_output_of_a_process_is_text_in_any_unicode_encoding(encoding):
    run = CompletedProcess("x", 1, log(at9=FAILURE).encode(encoding), "déjà".encode(encoding))
    page, read = shown(run, 500)
    assert numbered(page)[9] == FAILURE
    assert data_on(read(path="stderr")) == "déjà"


def test_text_with_a_few_odd_bytes_stays_text():
    data = b"caf\xe9 au lait, s'il vous pla\xeet\0" * 9
    assert toon.Results().show(data) == data.decode(errors="backslashreplace")
