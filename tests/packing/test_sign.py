"""Text with marks reads back with no option, and no other text is taken for it."""

import io
import json
from contextlib import nullcontext

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.packing.test_small import documents, forced, small
from tests.support import exact, payloads, pure_python

ROWS = [{"id": n, "state": "shut" if n == 3 else "open", "tags": ["a"] * n} for n in range(8)]
TEXT = toon.dumps(ROWS, pack=True)
BODY = TEXT.removeprefix("#packed\n")
WRITERS = {
    "packed": lambda value, **style: toon.dumps(value, pack=True, **style),
    "dense": lambda value, **style: toon.dumps(value, pack="dense", **style),
    "auto": lambda value, **style: toon.render(value, "auto", **style),
    "small": small,
    "small, forced": forced,
}


def streamed(text, **options):
    return [*toon.iterrows(io.BytesIO(text.encode()), **options)]


READERS = {
    "loads": toon.loads,
    "bytes": lambda text, **options: toon.loads(text.encode(), **options),
    "load": lambda text, **options: toon.load(io.StringIO(text), **options),
    "iterrows": streamed,
    "lenient": lambda text, **options: streamed(text, strict=False, **options),
}


@pytest.fixture(params=[(name, path) for name in READERS for path in (nullcontext, pure_python)])
def read(request):
    name, path = request.param
    with path():
        yield READERS[name]


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
@given(documents, st.sampled_from([None, False, True]), st.none() | draw.texts, st.booleans())
def test_text_reads_back_and_is_signed_only_if_it_must_be(write, value, legend, comment, spaced):
    text = write(value, legend=legend, comment=comment, spaced=spaced)
    assert exact(toon.loads(text)) == exact(value)
    is_plain = exact(toon.loads(text, unpack=False)) == exact(value)
    assert text.split("\n").count("#packed") == (0 if is_plain else 1)


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "\ufeff" + TEXT,
        TEXT.replace("\n", "\r\n") + "\r\n",
        f"# a note\n\n#packed  \n  # another\n\n{BODY}\n# more: offset=8\n",
        f"#packed\n{TEXT}\n#packed",
    ],
    ids=range(5),
)
def test_the_sign_counts_anywhere_above_the_data(read, text):
    assert read(text) == ROWS


@pytest.mark.parametrize("comment", ["# packed", "#packed up", "#Packed", " #packed", "##packed"])
def test_no_other_comment_is_the_sign(read, comment):
    assert read(f"{comment}\n[1]{{a?}}:\n  1") == [{"a?": 1}]


@pytest.mark.parametrize("text", ["packed", "#packed", "a\n#packed", "a\r#packed"])
def test_plain_text_cannot_have_the_sign(text):
    for value in [text, {text: 1}, {"*": "dense $", "a": text}, [{"a?": text}], [text, {}]]:
        assert toon.loads(toon.dumps(value, comment=text)) == value


def test_unpack_outranks_the_sign(read):
    assert read(BODY, unpack=True) == ROWS
    assert read(TEXT, unpack=False) == read(BODY) != ROWS


@pytest.mark.parametrize("above", ["[2]{a}:\n  1\n", "[2]:\n  - 1\n"])
def test_a_sign_below_data_is_refused_unless_unpack_decides(read, above):
    text = f"{above}#packed\n{above.splitlines()[1]}"
    with pytest.raises(toon.ToonDecodeError, match=r"line 3: #packed counts only.*unpack=False"):
        read(text)
    assert len(read(text, unpack=False)) == len(read(text, unpack=True)) == 2


def test_a_stream_keeps_its_line_numbers_and_reads_no_further_than_its_row():
    lines = iter(["# a", "#packed", "[2]{a,b?}:", "  1,", "  2"])
    rows = toon.iterrows(lines)
    assert next(rows) == {"a": 1}
    assert lines.__length_hint__() == 1
    with pytest.raises(toon.ToonDecodeError, match="line 5"):
        next(rows)


@pytest.mark.parametrize("pack", [True, "dense"])
def test_each_chunk_reads_back(pack):
    chunks = [*toon.chunks(ROWS * 9, 150, pack=pack, legend=False)]
    assert len(chunks) > 1
    assert [row for chunk in chunks for row in toon.loads(chunk)] == ROWS * 9


@pytest.mark.parametrize("frame", ["{}", "Here it is:\n```toon\n{}\n```"])
def test_a_reply_with_the_sign_needs_no_legend(frame):
    reply = frame.format("#packed\n[2]{id,state=open}:\n  1,shut\n  2,done")
    assert toon.parse_reply(reply).value == [{"id": 1, "state": "shut"}, {"id": 2, "state": "done"}]


@pytest.mark.slow
@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_real_replies_read_back(write):
    for name, value in payloads().items():
        assert toon.loads(write(value)) == value, name


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1, "b": 2}',
        '\ufeff {"a":1}\r\n',
        '{"a": 1}\n{"b": 2}',
        '{"a": 1,\n"b": 2}',
        '{"a": 1, "cut',
        '["a", "b"]',
        '[1, [2], "a:b"]',
        '[{"a": 1}]',
        json.dumps({"a": 1}, indent="\t"),
        json.dumps([1, 2], indent=3),
        "[1,\n2]",
    ],
)
def test_json_is_refused_with_advice(read, text):
    with pytest.raises(toon.ToonDecodeError, match=r"line 1: this looks like JSON.*json\.loads"):
        read(text)


@pytest.mark.parametrize(
    "value", ["[1,2]", "{}", "{", "[1,", {"{a": '"', "b": 1}, {"{a": [{"b,c": 1}]}, [{"a,b": 1}]]
)
def test_text_of_ours_that_starts_like_json_is_read(value):
    text = toon.dumps(value) + "\n# the end\n"
    with pure_python():
        assert toon.loads(text) == value
    assert toon.loads(text) == value
