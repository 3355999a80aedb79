"""The special tokens of models, also of families that no list names."""

import pytest

import toon
from tests.reply.streams import check_stream
from tests.reply.test_parse_reply import CARS, JSON, TABLE, fence

ENDS = [
    *["<seed:eos>", "<|user|>", "<｜hy_place▁holder▁no▁2｜>", "[|endofturn|]", "<EOS_TOKEN>"],
    *["<|END_OF_TURN_TOKEN|>", "<end_of_utterance>", "<|made_up|>"],
]
OSLO = "n: 1\ncity: Oslo"


def read(text):
    return check_stream(text, range(len(text)))[1]


@pytest.mark.parametrize("token", ENDS)
@pytest.mark.parametrize("text", [TABLE, f"{TABLE} ", f"{TABLE}\n", fence(TABLE), JSON])
def test_an_end_token_is_known_by_its_shape(text, token):
    reply = read(text + token)
    assert reply.value == CARS
    assert f"skipped the marker {token}" in [each.message for each in reply.repairs]


@pytest.mark.parametrize(
    ("opens", "closes"),
    [
        ("<|inner_prefix|>", "<|inner_suffix|>"),
        ("<|START_THINKING|>", "<|END_THINKING|>"),
        ("<seed:think>", "</seed:think>"),
    ],
)
def test_a_draft_between_tokens_is_not_the_answer(opens, closes):
    draft = f"\n{fence('cars: none')}\n"
    assert read(opens + draft + closes + TABLE).value == CARS
    assert read(draft + closes + TABLE).value == CARS
    with pytest.raises(toon.ToonDecodeError, match="cut off in its reasoning"):
        toon.parse_reply(opens + draft)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"<|one|>{fence('cars: none')}\n<|two|>{TABLE}", "two different answers"),
        *[(f"{OSLO}{token}What else?", "value or ends the reply") for token in ENDS],
        *[(OSLO + tag, "value or ends the reply") for tag in ("<extra_id_1>", " <SPECIAL_12>")],
    ],
)
def test_a_token_whose_meaning_is_unclear_is_refused(text, cause):
    assert cause in read(text)[0]


@pytest.mark.parametrize("tail", ["<b>", " <h1>", " <ann@example.com>", " <user_name>", "<T>"])
def test_an_ordinary_tag_is_text(tail):
    assert read(OSLO + tail) == toon.Reply({"n": 1, "city": "Oslo" + tail}, True, [])


def test_a_token_before_the_closing_fence_is_kept_and_reported():
    reply = read(fence(f"{OSLO}<|user|>"))
    assert reply.value["city"] == "Oslo<|user|>"
    assert [(line, "kept <|user|>" in message) for line, message in reply.repairs] == [(3, True)]
    assert read(fence('city: "Oslo<|user|>"')).repairs == []
