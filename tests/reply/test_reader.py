"""ReplyReader."""

import dataclasses
import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import toon
from tests import strategies as draw
from tests.reply.streams import check_stream, first_records
from tests.reply.test_damage import BARE, FENCES, documents, replies
from tests.reply.test_faults import AS_WRITTEN, FINAL, REFUSED, REPAIRED
from tests.reply.test_parse_reply import CARS, FLAT, JSON, PRETTY, TABLE, fence
from tests.support import package

KIA, FIAT = CARS["cars"]
ITEMS = "cars[2]:\n  - id: 1\n    make: Kia\n  - id: 2\n    make: Fiat"
SAMPLES = [case[0] for case in REPAIRED + AS_WRITTEN + REFUSED]
cuts = st.lists(st.integers(0, 200), max_size=12) | st.just(range(400))


def by_character(text, into=None):
    """Return each record, after the text that had arrived when it came."""
    reader = toon.ReplyReader(into)
    return [(text[: at + 1], each) for at in range(len(text)) for each in reader.feed(text[at])]


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        (fence(TABLE), "Kia\n", "Fiat\n"),
        (f"Here it is:\n\n{FLAT}\n", "Kia\n", "Fiat\n"),
        (f"<think>\ncars[1]{{id}}:\n  9\n</think>{TABLE}\n", "Kia\n", "Fiat\n"),
        (fence("cars[N]{id,make}:\n  <int>,<text>") + "\n" + fence(TABLE), "Kia\n", "Fiat\n"),
        (fence("ids[1]: 1\nall:\n  " + TABLE.replace("\n", "\n  ")), "Kia\n", "Fiat\n"),
        (fence(ITEMS) + "\n", "- id: 2\n", "Fiat\n```\n"),
        (fence("[2|]{id|make=Kia}:\n  1|\n  2|Fiat"), "1|\n", "Fiat\n"),
        (JSON, '"Kia"}', '"Fiat"}'),
        (f"Here is the JSON:\n{JSON}", '"Kia"}', '"Fiat"}'),
        (f"<|channel|>analysis<|message|>Hm.<|end|>{FINAL}{JSON}", '"Kia"}', '"Fiat"}'),
        (fence(JSON, "json"), '"Kia"}', '"Fiat"}'),
        (f"Here: {PRETTY}", '"Kia"\n    }', '"Fiat"\n    }'),
        (fence(f"{json.dumps(KIA)}\n{json.dumps(FIAT)}", "jsonl"), '"Kia"}', '"Fiat"}'),
    ],
)
def test_a_record_comes_as_soon_as_it_is_whole(text, first, second):
    [(one, kia), (two, fiat)] = by_character(text)
    assert (kia, fiat) == (KIA, FIAT)
    assert one.endswith(first)
    assert two.endswith(second)


@pytest.mark.parametrize("text", [fence(TABLE), JSON, fence(ITEMS) + "\n"])
def test_records_are_typed(text):
    pydantic = package("pydantic")
    car = dataclasses.make_dataclass("Car", [("id", str), ("make", str)])
    lot = pydantic.create_model(
        "Lot", stock=(list[car] | None, pydantic.Field(alias="cars")), owner=(str, ...)
    )
    for into in (list[car], tuple[car, ...], dict[str, list[car]], lot):
        assert [each for _, each in by_character(text, into)] == [car("1", "Kia"), car("2", "Fiat")]


def test_an_invalid_record_ends_the_records_and_close_explains():
    car = package("pydantic").create_model("Car", id=(int, ...))
    text = fence("[3]{id}:\n  1\n  x\n  3")
    records, error = check_stream(text, range(len(text)), list[car])
    assert (records, error[1]) == ([car(id=1)], 4)


@pytest.mark.parametrize(
    "text",
    [
        fence("t[9]{a}:\n  ... (8 more)\n  1"),
        fence(TABLE, "python") + "\n",
        f"Given {JSON}, I find nothing.\n",
        "<think>\n" + fence(TABLE) + "\n",
    ],
)
def test_what_may_be_no_record_is_held_back(text):
    assert by_character(text) == []


@pytest.mark.parametrize("between", ["\n\nNo, rather:\n", "\n</think>\n"])
def test_after_a_draft_records_go_on_only_if_it_was_right(between):
    text = "cars[1]{id,make}:\n  1,Kia" + between + fence(TABLE)
    assert check_stream(text, range(len(text)))[0] == [KIA, FIAT]
    records, reply = check_stream(text.replace("Kia", "Audi", 1), range(len(text)))
    assert (records, reply.value) == ([{"id": 1, "make": "Audi"}], CARS)
    assert any("skipped" in each.message for each in reply.repairs)


def test_the_first_array_may_be_in_a_packed_field():
    text = fence(f'vans*: [{{"id":9}}]\n{TABLE}') + "\n"
    assert check_stream(text, range(len(text)))[0] == [{"id": 9}]


def test_changing_a_record_leaves_the_reply_alone():
    reader = toon.ReplyReader()
    for record in reader.feed(fence(JSON, "json")):
        record.clear()
    assert reader.close().value == CARS


def test_a_closed_reader_can_be_asked_again_but_not_fed():
    reader = toon.ReplyReader()
    reader.feed(f"```toon\n{TABLE}")
    with pytest.raises(toon.ToonDecodeError, match="cut off"):
        reader.close()
    assert reader.close(partial=True).value == {"cars": [KIA]}
    with pytest.raises(toon.ToonError, match="closed"):
        reader.feed("\n")


def test_every_sample_streams_as_it_parses():
    for text in SAMPLES:
        check_stream(text, range(len(text)))


@given(replies(FENCES), cuts)
def test_a_fenced_answer_yields_all_its_records(reply, cuts):
    records, reply = check_stream(reply[1] + "\n", cuts)
    if type(reply) is toon.Reply:
        assert records == first_records(reply.value)[: len(records)]
        assert len(records) == len(first_records(reply.value)) or has_scalars(reply.value)


def has_scalars(value):
    return any(type(each) is not dict for each in first_records(value))


@given(documents, st.sampled_from([None, 2]), st.sampled_from(["```json\n{}\n```", *BARE]), cuts)
def test_a_json_answer_yields_all_its_records(value, indent, wrapper, cuts):
    records, _ = check_stream(wrapper.replace("{}", json.dumps(value, indent=indent)), cuts)
    assert records == first_records(value) or has_scalars(value)


texts = st.sampled_from(SAMPLES) | replies(FENCES + BARE).map(lambda reply: reply[1])


@given(draw.mutated(st.lists(texts, min_size=1, max_size=2).map("\n".join)), cuts, st.booleans())
def test_any_text_in_any_pieces_reads_as_it_does_whole(text, cuts, partial):
    check_stream(text, cuts, partial=partial)


@pytest.mark.parametrize(
    "write",
    [
        toon.dumps,
        json.dumps,
        lambda rows: json.dumps(rows, indent=2),
        lambda rows: toon.dumps([row | {"tags": ["a"]} for row in rows]),
        lambda rows: "\n".join(map(json.dumps, rows)),
    ],
)
def test_the_steps_of_streaming_grow_with_the_text(write):
    def calls(count):
        text, events = fence(write([{"id": n, "say": "a}"} for n in range(count)]), ""), []
        sys.setprofile(lambda *_: events.append(None))
        try:
            assert len(by_character(text + "\n")) == count
        finally:
            sys.setprofile(None)
        return len(events) / len(text)

    assert calls(200) < 1.2 * calls(50)
