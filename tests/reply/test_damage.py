"""Our own output, damaged as models damage it, and cut at every position."""

import json
import re
from contextlib import suppress

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.reply.streams import check_stream, outcome
from tests.support import exact
from toon._packing import looks_packed

names = st.sampled_from(["id", "name", "tags", "user_id", "first name", "größe", "a,b", "x:y"])
cells = (
    st.none()
    | st.integers(0, 999)
    | st.sampled_from(
        [
            "Bob",
            "",
            "a, b",
            "9:30",
            "#1",
            'say "hi"',
            "It is done.",
            "- x",
            "[1]",
            "see: this",
            "{a}",
        ]
    )
)
documents = st.dictionaries(
    names, draw.values_of(names, cells), min_size=1, max_size=3
) | draw.records(names, cells, False)
FENCES = ["```toon\n{}\n```", "Sure! Here it is:\n\n```\n{}\n```\nAnything else?"]
AROUND = [
    "\n",
    "Sure:\n",
    "<think>\n",
    "</think>\n",
    "<eos>",
    "a: 1\n",
    "```\n",
    '```\n{"a": 1}\n```\n',
]
BARE = ["{}", "Here is the data:\n\n{}\n\nLet me know if you need more."]


@st.composite
def replies(draw, wrappers):
    value = draw(documents)
    text = toon.dumps(
        value, indent=draw(st.sampled_from([2, 4])), delimiter=draw(st.sampled_from(",|"))
    )
    count = draw(st.sampled_from(["{0}", "{0}", "N", "", "{1}", "{2}"]))
    text = re.sub(
        r'(?m)^([ -]*(?:[\w ,]*|"[^"]*"))\[([1-9]\d*)(?=:?\|?\](\{.*\})?:)',
        lambda found: f"{found[1]}[{count.format(n := int(found[2]), n + 1, n - 1 or 1)}",
        text,
    )
    damage = draw(st.sampled_from(["none", "tabs", "blank lines", "flat rows"]))
    if damage == "tabs":
        text = re.sub(r"(?m)^ +", lambda found: "\t" * (len(found[0]) // 2), text)
    elif damage == "blank lines":
        text = text.replace("\n", "\n\n")
    elif damage == "flat rows":
        text = re.sub(
            r"(?m)(?<=\}:)(\n +[^-:\n][^:\n]*$)+", lambda f: re.sub(r"\n +", "\n", f[0]), text
        )
    return value, draw(st.sampled_from(wrappers)).replace("{}", text), damage


def is_true_prefix(part, whole):
    """Records in an array are whole. Only objects outside any array may lack fields."""
    if type(part) is dict and type(whole) is dict:
        return all(key in whole and is_true_prefix(part[key], whole[key]) for key in part)
    return exact(part) == exact(whole[: len(part)] if type(part) is type(whole) is list else whole)


def readings(text):
    assume(len(text) < 400)  # Each prefix is read, so the time is quadratic.
    found = {}
    for end in range(len(text) + 1):
        with suppress(toon.ToonDecodeError):
            found[text[:end]] = toon.parse_reply(text[:end], partial=True)
    return found


@given(replies(FENCES + BARE))
def test_damage_with_one_reading_is_repaired(reply):
    value, text, damage = reply
    try:
        assert exact(toon.parse_reply(text).value) == exact(value)
    except toon.ToonDecodeError as error:
        is_cut = "```" not in text and "cut off" in error.msg
        may_lack_quotes = re.search(r"declares \d+ but has \d+ values; put double", error.msg)
        assert is_cut or may_lack_quotes or damage == "flat rows"


@settings(max_examples=settings().max_examples // 3)
@given(replies(FENCES))
def test_a_fenced_reply_cut_anywhere_is_true(reply):
    value, text, damage = reply
    found = readings(text)
    # Flat rows may have two readings, and of a lone open object nothing is whole.
    if (damage != "flat rows" or text in found) and re.search(r"\]|: ", toon.dumps(value)):
        assert not found[text[: text.rindex("```")]].complete
    for cut, reading in found.items():
        assert is_true_prefix(reading.value, value), cut
        assert not reading.complete or exact(reading.value) == exact(value), cut


@settings(max_examples=settings().max_examples // 3)
@given(documents, st.sampled_from(BARE))
def test_an_unfenced_reply_cut_anywhere_is_true_unless_what_is_left_is_valid(value, wrapper):
    # The last field is short of a value, so a cut in it can be seen.
    if type(value) is dict:
        value |= {"more": [1, 2]}
        last, whole = ",2", value | {"more": []}
    else:
        value, whole, last = [*value, value[0]], value, "  " + toon.dumps(value).split("\n  ")[1]
    text = wrapper.replace("{}", toon.dumps(value))
    found = readings(text)
    seen = found[text[: text.rindex(last)]]
    assert (exact(seen.value), seen.complete) == (exact(whole), False)
    for cut, reading in found.items():
        if not reading.complete:
            assert is_true_prefix(reading.value, value), cut
        elif exact(reading.value) != exact(value):
            assert reading.value == toon.loads(cut.removeprefix("Here is the data:\n\n")), cut


@settings(max_examples=settings().max_examples // 3)
@given(documents, st.sampled_from([None, 2]), st.sampled_from(["```json\n{}\n```", *BARE]))
def test_json_cut_anywhere_is_true(value, indent, wrapper):
    text = wrapper.replace("{}", json.dumps(value, indent=indent))
    assert exact(toon.parse_reply(text).value) == exact(value)
    found = readings(text)
    assert not found[text[: max(text.rfind("]"), text.rfind("}"))]].complete
    for cut, reading in found.items():
        assert is_true_prefix(reading.value, value), cut
        assert not reading.complete or exact(reading.value) == exact(value), cut


@given(draw.mutated(draw.values.map(toon.dumps)), st.sampled_from(FENCES + BARE), st.booleans())
def test_any_text_gives_a_reply_or_a_decode_error(text, wrapper, partial):
    text = wrapper.replace("{}", text)
    try:
        lines = [repair.line for repair in toon.parse_reply(text, partial=partial).repairs]
    except toon.ToonDecodeError as error:
        lines = [error.line]
    assert all(1 <= line <= text.count("\n") + 1 for line in lines)


@given(draw.values | draw.ragged_values, draw.styles)
def test_any_fenced_document_is_read_as_loads_reads_it(value, style):
    text = toon.dumps({"value": value}, **style)
    # Packed text of other data is spelled the same.
    assume(not any(map(looks_packed, text.split("\n"))))
    assert exact(toon.parse_reply(f"```toon\n{text}\n```").value) == exact({"value": value})


AWKWARD_KEYS = [
    *["/", "$", "&", "%", "!", "+", "*", "**", "$1", "+1", "$1*", "a?", "a*", "a**", "a=b", "+*?"],
    *["a(b)*", "a[b]*", "\\*", "#", "-", "```", "~~~", "```toon", "...", "//", "{", "}", "{}", "["],
    *["{id}", "a{b}", "[1]", "<think>", "</think>", "<eos>", "a<eos>", "<|user|>", "<text>"],
    *["", " ", "- a", "1. a", "> a", "a [1]", "Note", "a: b", "a\tb", "“a”", '"a”,', "\times"],
]
awkward_keys = st.sampled_from(AWKWARD_KEYS) | draw.keys
# An empty cell or JSON under a name such as `a?` or `a*` is also how packed text is spelled.
unmarked_cells = st.sampled_from([None, 7, "x", "$1", "$1/a", "dense $", "a<eos>", "a, b"])


@pytest.mark.parametrize("key", AWKWARD_KEYS)
def test_what_dumps_writes_under_an_awkward_key_reads_back(key):
    rows = [{key: 1, "b": 2}, {key: "x", "b": 3}]
    for inner in (1, "x", [1, 2], {}, {"a": 1}, rows, [{key: 1}, 2], {"p": rows[0], key: rows[1]}):
        for value in ({key: inner}, {"a": 1, key: inner, "z": 2}):
            assert toon.parse_reply(f"```toon\n{toon.dumps(value)}\n```").value == value


@given(st.dictionaries(awkward_keys, draw.values_of(awkward_keys, unmarked_cells)), draw.styles)
def test_what_dumps_writes_under_any_keys_reads_back(value, style):
    text = toon.dumps(value, **style)
    assume(not text.startswith("*: dense $") and "\n\xa0\xa0" not in f"\n{text}")
    assert exact(toon.parse_reply(f"```toon\n{text}\n```").value) == exact(value)


@given(
    draw.values | draw.ragged_values | draw.repetitive(),
    st.sampled_from([True, "dense"]),
    draw.styles,
)
def test_fenced_packed_or_dense_text_is_read_back_or_refused(value, pack, style):
    text = toon.dumps(value, pack=pack, legend=True, **style)
    reply = outcome(lambda: toon.parse_reply(f"```toon\n{text}\n```"))
    if type(reply) is toon.Reply:
        assert exact(reply.value) == exact(toon.loads(text, unpack=True, indent=style["indent"]))


@given(
    draw.values_of(scalars=draw.scalars | st.sampled_from(["</think>", "a<eos>", "```", "<text>"])),
    st.sampled_from([None, 0, 2]),
    st.lists(st.sampled_from(AROUND), max_size=3).map("".join),
    st.sampled_from(["{}", "```json\n{}\n```", "```\n{}\n```", "```json\n{}"]),
    st.lists(st.sampled_from(AROUND), max_size=3).map("".join),
)
def test_valid_json_is_read_at_once_as_it_is_in_pieces(value, indent, before, wrapper, after):
    for root in ({"a": value}, [{"a": 1}, value]):
        text = wrapper.format(json.dumps(root, indent=indent, ensure_ascii=False))
        check_stream(f"{before}{text}\n{after}", [])
