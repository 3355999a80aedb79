"""The replies here are model-written."""

import json

import pytest

import toon
from tests.support import shared

TABLE = "cars[2]{id,make}:\n  1,Kia\n  2,Fiat"
FLAT = "cars[2]{id,make}:\n1,Kia\n2,Fiat"
CARS = {"cars": [{"id": 1, "make": "Kia"}, {"id": 2, "make": "Fiat"}]}
ONE_CAR = {"cars": CARS["cars"][:1]}
JSON = json.dumps(CARS)
PRETTY = json.dumps(CARS, indent=2)
INDENTED = "    " + TABLE.replace("\n", "\n    ")


def fence(text, label="toon"):
    return f"```{label}\n{text}\n```"


def test_the_shared_samples():
    for case in json.loads(shared("cases/replies.json").read_bytes()):
        if case["outcome"] != "value":
            with pytest.raises(toon.ToonDecodeError):
                toon.parse_reply(case["text"])
        if case["outcome"] != "error":
            reply = toon.parse_reply(case["text"], partial=True)
            assert (reply.value, reply.complete) == (case["value"], case["outcome"] == "value")
            assert bool(reply.repairs) == case.get("repaired", bool(reply.repairs)), case["name"]


@pytest.mark.parametrize(
    "text",
    [
        *[fence(TABLE, label) for label in ("", "TOON", "yaml", "csv", "json", "python")],
        f"~~~\n{TABLE}\n~~~",
        f"1. The list:\n    ```toon\n{INDENTED}\n    ```",
        f"Here: ```toon\n{TABLE}\n```",
        f"\ufeffHi\n{fence(TABLE)}\n".replace("\n", "\r\n"),
        f"{fence('cars = load()', 'python')}\nwhich gives\n{fence(TABLE, '')}\n{fence('ls', '')}",
        f"{fence('class Car:' + chr(10) + '  id: int', 'python')}\n\n{TABLE}",
        f"{fence(TABLE)}\nIn short:\n{fence(TABLE)}",
        f"<think>\n{fence('cars[0]:')}\n</think>{TABLE}",
        f"perhaps\n{fence('a: 1')}\n</think>\n{fence(TABLE)}",
        f"<answer>{TABLE}</answer>",
        f"Sure! Here is the data:\n{TABLE}\nLet me know if you need more.",
        f"Cars:\n\n{TABLE}",
        f"Answer:\n{TABLE}\n\nNote: two were sold.",
        f"Here is the data:\n\n{INDENTED}\n\nThanks",
        f"## Cars\n\n**Result:**\n\n{TABLE}\n\n- I left out vans\n- See [1] for more",
        f"I found these, as asked:\n{FLAT}\n\nAnything else, or is that all?",
        f"Step 1: read the list.\nStep 2: keep the cars.\n\n{TABLE}\n\nWhy these two: they run.",
        f"{FLAT}\nThat is all of them.",
        f"{FLAT.replace('[2]', '[3]')}\n\nIf you need more, just ask!",
        f"{FLAT.replace('[2]', '[3]')}\nNote: one was sold, sadly.",
        f"[THINK]\n{fence('a: 1')}\n[/THINK]\n{TABLE}",
        f"```toon\n{TABLE}```\nDone.",
        f"```toon {TABLE}\n```",
        "> " + fence(TABLE).replace("\n", "\n> "),
        fence(TABLE.replace("  ", "\xa0\xa0")),
        fence("cars[N]{id,make}:\n  <int>,<text>") + f"\nFilled in:\n{fence(TABLE)}",
        JSON,
        f"The answer is {JSON}, I think.",
        f"Answer: {JSON}",
        f"Here is the JSON: {PRETTY}",
        f"Sure:\n{PRETTY}\nDone.",
        fence(PRETTY, "json"),
    ],
)
def test_the_data_is_found(text):
    reply = toon.parse_reply(text)
    assert (reply.value, reply.complete) == (CARS, True)


@pytest.mark.parametrize(
    "text",
    [
        "name: Ada\nage: 36",
        "Name: Ada\nDate of last visit: May\nNote: Call first.",
        "Date of last visit: May\nName: Ada",
        "User Info:\n  Name: Ada",
        "summary: It went well.\n\nrows[1]{a}:\n  1\n\nnote: None left.",
        '"a b": 1\nopts:\nlast: {"not": 1}',
        "[2]:\n  - a: 1\n  - [1]: x",
        "[2:]{a}:\n  x: 1\n  y: 2",
        "# a comment\nok: true",
        "[]",
    ],
)
def test_clean_text_needs_no_repair(text):
    assert toon.parse_reply(text) == toon.Reply(toon.loads(text), True, [])


@pytest.mark.parametrize(
    ("text", "clean", "lines"),
    [
        ("t{a,b}:\n  1,2", "t[1]{a,b}:\n  1,2", [3]),
        ("t[]{a|b}:\n  1|2", "t[1|]{a|b}:\n  1|2", [3]),
        ("a[4]: x,y\nb[N]:\n  - [n]: 1", "a[2]: x,y\nb[1]:\n  - [1]: 1", [3, 4, 5]),
        ("t[N]{a}:\nn: 0", "t[0]{a}:\nn: 0", [3]),
        ("t[2]{a}:\n  1\n\n  2\n\nn: 2", "t[2]{a}:\n  1\n  2\nn: 2", [5]),
        (
            "t[3]{a}:\n 1\n    2\n3\nu[1]{b,c}:\n4,5",
            "t[3]{a}:\n  1\n  2\n  3\nu[1]{b,c}:\n  4,5",
            [4, 8],
        ),
        ("l[2]:\n- a: 1\n  b: 2\n- x\nn: 1", "l[2]:\n  - a: 1\n    b: 2\n  - x\nn: 1", [4]),
        ("k[2:]{a,b}:\nx: 1,2\ny: 3,4\nn: 1", "k[2:]{a,b}:\n  x: 1,2\n  y: 3,4\nn: 1", [4]),
        ("l:\n  - a\n  - o:\n  - b", "l[3]:\n  - a\n  - o:\n  - b", [3]),
        (" a: 1\nb: 2", "a: 1\nb: 2", [3]),
    ],
)
def test_a_repair_is_made_and_listed_at_its_original_line(text, clean, lines):
    reply = toon.parse_reply(f"Here:\n{fence(text)}")
    assert reply.value == toon.loads(clean)
    assert [repair.line for repair in reply.repairs] == lines


@pytest.mark.parametrize("partial", [False, True])
@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "no TOON or JSON"),
        ("Sorry: I cannot help with that.", 1, "no TOON or JSON"),
        ("As shown in [1], it is [2].", 1, "no TOON or JSON"),
        (fence("print(1)", "python"), 1, "no TOON or JSON"),
        (f"<think>\n{TABLE}", 4, "cut off in its reasoning"),
        ("t[2]{a}:\nx\n\nLet me know if that helps.", 4, "row or prose"),
        ("Error: rate limit exceeded", 1, "no TOON or JSON"),
        ("Not found.\n\n[1]: https://example.com", 1, "no TOON or JSON"),
        (fence("a[2]: Paris, France,Rome, Italy"), 2, "double quotes"),
        (fence("t[1]{a,b}:\n  a,b\n  1,2"), 3, "cannot tell"),
        (fence("t[50]{a}:\n  1\n  ... (49 more)"), 4, "write them all out"),
        (fence("t[50]{a,b}:\n  1,2\n  # 49 more"), 4, "write them all out"),
        (f"{fence('a: 1')}\nor\n{fence('a: 2')}", 6, "two different answers"),
        (f"{TABLE}\n\nOr perhaps you meant this:\n\n{TABLE}s", 7, "two different answers"),
        ("Hi\n" + fence("t[2]{a,b}:\n  1\n  2,3"), 4, "1 cell but t declares 2 fields"),
        ("t[2]{a,b}:\n1,2,3\n4,5", 2, "put double quotes around"),
        (fence("t[2]{a,b}:\n  1,2\n  #3,4"), 4, "starts with #"),
        (fence("t[2]{a,b}:\n1,2\n9:30,4"), 4, "quote a first cell"),
        (fence("k[1:]{a}:\nx: 1\ny: 2"), 4, "cannot tell"),
        ("t[N]{a,b}:\n1, 2\n\nThat is all, I think.", 4, "cannot tell"),
        (fence("l[2]:\n- a: 1\nb: 2\n- a: 3"), 5, "no header"),
        (fence("a:\n    b: 1\n  c: 2"), 4, "does not line up"),
        (fence('{"a": [1,,2]}', "json"), 2, "invalid JSON"),
        ('So: {"a": oops, "b": {"c": 1}}', 1, "invalid JSON"),
        ("{'a': 'it's'}", 1, "invalid JSON"),
        ("n: 1\nt[1]{a}\n  1", 2, "no colon"),
        ("n: 1\ntext: one line\nand another\nlast: 2", 3, "no colon"),
    ],
)
def test_nothing_is_guessed(text, line, cause, partial):
    with pytest.raises(toon.ToonDecodeError, match=cause) as caught:
        toon.parse_reply(text, partial=partial)
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        (f"```toon\n{TABLE}", ONE_CAR),
        (f"```toon\n{TABLE}\n``", CARS),
        (TABLE.replace("[2]", "[3]"), ONE_CAR),
        (TABLE.replace("[2]", "[3]") + "\n", CARS),
        (TABLE.replace(",Fiat", ""), ONE_CAR),
        (TABLE.replace("Fiat", '"Fi'), ONE_CAR),
        (TABLE + "\nvans[1]{id,ma", CARS),
        (TABLE + "\nowner:", CARS),
        ("n: 1\ntags[4]: a,b,c", {"n": 1, "tags": ["a", "b"]}),
        ("```\nl[2]:\n  - a: 1\n  - a: 2\n", {"l": [{"a": 1}]}),
        (JSON[:-6], ONE_CAR),
        (f"```json\n{PRETTY[:-20]}", ONE_CAR),
    ],
)
def test_a_cut_reply_is_an_error_or_its_whole_records(text, whole):
    with pytest.raises(toon.ToonDecodeError, match="cut off"):
        toon.parse_reply(text)
    reply = toon.parse_reply(text, partial=True)
    assert (reply.value, reply.complete) == (whole, False)


@pytest.mark.parametrize(
    "noise",
    [
        *["```\n", "```c\n[\n```\n", "<think></think>", "</think>", "Note: no.\n\n"],
        *["[", "{", '{"a": x ', '"', " ", "a[", "a`"],
    ],
)
def test_many_false_starts_do_not_stall_it(noise):
    assert toon.parse_reply(f"{noise * (150_000 // len(noise))}\n\n{fence(TABLE)}").value == CARS


def test_outranked_data_is_reported():
    reply = toon.parse_reply(f"{fence('a: 1')}\nor\n{fence(JSON, 'json')}")
    assert (reply.value, [repair.line for repair in reply.repairs]) == ({"a": 1}, [6])
