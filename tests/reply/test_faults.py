"""Replies that invite a wrong value, or a needless refusal. They are model-written."""

import json
import re

import pytest

import toon
from tests.reply.streams import check_stream
from tests.reply.test_parse_reply import CARS, FLAT, JSON, TABLE, fence
from tests.support import payloads, shared

OSLO = {"city": "Oslo"}
DRAFT = fence("city: Bergen")
FINAL = "<|start|>assistant<|channel|>final<|message|>"
PETS = {"pets": [{"id": 1, "name": "Rex"}, {"id": 2, "name": "Bo"}]}


def column(*cells):
    return {"t": [{"a": cell} for cell in cells]}


# Each has the text, its value, and a word of the repair that must be listed.
REPAIRED = [
    (f"<|channel|>analysis<|message|>Try\n{DRAFT}<|end|>{FINAL}city: Oslo", OSLO, "reasoning"),
    (f"Try\n{DRAFT}\nNo.<|end|>{FINAL}city: Oslo<|return|>", OSLO, "reasoning"),
    (f'<|channel|>analysis<|message|>{{"a": 1}}<|end|>{FINAL}{JSON}<|return|>', CARS, "reasoning"),
    (f"<|channel>thought\n{DRAFT}\n<channel|>city: Oslo<turn|>", OSLO, "reasoning"),
    (f"<mm:think>\n{DRAFT}\n</mm:think>\ncity: Oslo", OSLO, "reasoning"),
    (f"◁think▷\n{DRAFT}\n◁/think▷city: Oslo", OSLO, "reasoning"),
    (f"<|begin_of_thought|>\n{DRAFT}\n<|end_of_thought|>\ncity: Oslo", OSLO, "reasoning"),
    (f"{DRAFT}\nNo, that is wrong.</think>city: Oslo", OSLO, "reasoning"),
    ('Say {"a": 1}. </think> city: Oslo', OSLO, "reasoning"),
    (f"{DRAFT}</think>\ncity: Oslo", OSLO, "reasoning"),
    *[
        (text + token + after, CARS, "marker")
        for token in ("<eos>", "<|im_end|>", "<|eot_id|>", "</s>", "<｜end▁of▁sentence｜>")
        for text in (TABLE, FLAT, fence(TABLE), JSON, f"{TABLE}\n", f"```toon\n{TABLE}```")
        for after in ("", "\n")
    ],
    (f"```toon\n{TABLE}<|im_end|>", CARS, "marker"),
    (f"```json\n{JSON}\n<eos>", CARS, "marker"),
    (f"<answer>\n```toon\n{TABLE}\n</answer>", CARS, "marker"),
    (TABLE.replace("[2]", "[3]") + "<eos>", CARS, "count"),
    ("city: Oslo<|im_end|>\n<|im_start|>user\nThanks!", OSLO, "marker"),
    *[
        (text, {"a": 1}, "JSON")
        for text in ('I got {"a": 1}', 'result = {"a": 1}', "x = {'a': 1}", "it is {a: 1}")
    ],
    (fence('result = {"a": 1}', ""), {"a": 1}, "JSON"),
    ('result = {\n  "a": 1\n}', {"a": 1}, "JSON"),
    ('```json {"a": 1}\n```', {"a": 1}, "JSON"),
    ("pets[2]{id,name}:\n  - 1,Rex\n  - 2,Bo", PETS, "bullet"),
    ("pets[2]{id,name}:\n- 1,Rex\n- 2,Bo", PETS, "bullet"),
    ("pets[2]{id,name}:\n  1,Rex\n  * 2,Bo", PETS, "bullet"),
    ("t[2]{a}:\n  - Rex\n  - Bo", column("Rex", "Bo"), "bullet"),
    ("t[1]{a}:\n  - 1", column(1), "bullet"),
    ("ids[3]: [1, 2, 3]", {"ids": [1, 2, 3]}, "brackets"),
    ('ids[N]: ["a", "b, c"]', {"ids": ["a", "b, c"]}, "brackets"),
    ('ids[1]: ["a"]\nnone[0]: []', {"ids": ["a"], "none": []}, "brackets"),
    (fence("t{a\tb}:\n1\tsee: this"), {"t": [{"a": 1, "b": "see: this"}]}, "count"),
    ("tags[3]:\n  a\n  7\n  http://b", {"tags": ["a", 7, "http://b"]}, "hyphen"),
    ("tags[2]:\nred\nblue\n\nAnything else?", {"tags": ["red", "blue"]}, "hyphen"),
    ("pets[2]:\n  id: 1\n  name: Rex\n  id: 2\n  name: Bo", PETS, "hyphen"),
    (TABLE.replace("cars", "cars "), CARS, "space"),
    (TABLE.replace("cars", "cars:\n"), CARS, "joined"),
    ("cars:\n  [2]{id,make}:\n    1,Kia\n    2,Fiat", CARS, "joined"),
    ("tags[#3]: a,b,c", {"tags": ["a", "b", "c"]}, "count"),
    (TABLE.replace("[2]", "[2,]"), CARS, "count"),
    (FLAT, CARS, "indentation"),
    ("[2]: 1,20,3", [1, 20, 3], "count"),
    ("[2]: a, b, c", ["a", "b", "c"], "count"),
    ('[1]: "Oslo","Rome"', ["Oslo", "Rome"], "count"),
    ("[1|]: 1|200", [1, 200], "count"),
    (fence("[30]: " + ",".join("x" * 27)), ["x"] * 27, "count"),
    *[
        (text, OSLO, "less likely")
        for text in (
            'You gave {"city": "oslo"}, so:\n' + fence("city: Oslo"),
            fence("city: Oslo") + '\nSo the answer is {"city": "Oslo"}.',
            fence('{"city": "Oslo"}', "json") + '\nI ran it with {"strict": true}.',
            fence("city: Oslo") + '\nI ran it with {"strict": on}.',
        )
    ],
    (fence("[2]: a,b") + '\nOf these, ["b"] is new.', ["a", "b"], "less likely"),
    (fence("pets[N]{id,name}:\n  1,Rex\n\n2,Bo"), PETS, "indentation"),
    (fence("t[N]{a}:\nx\n\ny"), column("x", "y"), "blank"),
    (fence("t[2]{a}:\n  x\n\nIt is y."), column("x", "It is y."), "blank"),
    *[(text, [7], "JSON") for text in ("[7]\n", "[ 7 ]", "[7.0]", "[7]<eos>")],
    (fence('{"a": 1}\n{"a": 2}', "json"), [{"a": 1}, {"a": 2}], "JSON Lines"),
    (fence('{"a": 1}', "jsonl"), [{"a": 1}], "JSON"),
    ('{"a": [1,],}', {"a": [1]}, "trailing commas"),
    ('{ // one\n "a": "//" /* two\n */, # three\n "b": 2}', {"a": "//", "b": 2}, "comments"),
    (fence('// the data\n{"a": 1}', "json"), {"a": 1}, "comments"),
    ("""{'a': 'it\\'s "so"'}""", {"a": 'it\'s "so"'}, "quotes"),
    ("{“a”: “it’s”, ‘b’: 1}", {"a": "it’s", "b": 1}, "quotes"),
    ("{\na: 1,\nb_c: [2]\n}", {"a": 1, "b_c": [2]}, "bare keys"),
    ('{"a": [True, None, "None"]}', {"a": [True, None, "None"]}, "True"),
    ('{"a": "```json\n1\n```"}', {"a": "```json\n1\n```"}, "line breaks"),
    ('{\n// not {"a": 0},\n"a": 1}', {"a": 1}, "comments"),
    ('{"a": "x\n\ny"}', {"a": "x\n\ny"}, "line breaks"),
    (fence('{"a": "x\n```\ny\n```\n"}', "json"), {"a": "x\n```\ny\n```\n"}, "line breaks"),
    (
        "[2|]{n|state=closed}:\n  1|\n  2|x",
        [{"n": 1, "state": "closed"}, {"n": 2, "state": "x"}],
        "packed",
    ),
    ("[2]{n,up?}:\n  1,7\n  2,", [{"n": 1, "up": 7}, {"n": 2}], "packed"),
    ('[1|]{n|tags*}:\n  1|["a","b"]', [{"n": 1, "tags": ["a", "b"]}], "packed"),
    ("n: 1\nline*: [[0,0]]", {"n": 1, "line": [[0, 0]]}, "packed"),
    (fence("[2]{id,2024?}:\n  1,7\n  2,"), [{"id": 1, "2024": 7}, {"id": 2}], "packed"),
    (
        fence("[2:]{7=x,n}:\n  a: ,1\n  b: y,2"),
        {"a": {"7": "x", "n": 1}, "b": {"7": "y", "n": 2}},
        "packed",
    ),
    *[
        (fence(toon.dumps(value, pack=True, legend=legend)), value, "packed")
        for key in ("2024", "#k", "a?", "price ($)")
        for value in [[{"id": 1, key: ["x"]}, {"id": 2}, {"id": 3, key: ["y"]}]]
        for legend in (True, False)
    ],
    (fence(toon.dumps([{"a?": 1}], pack=True, legend=True)), [{"a?": 1}], "packed"),
    ("*: [[0,0]]", [[0, 0]], "packed"),
    (fence("$1: a.org\nhome: $1/ada"), {"$1": "a.org", "home": "$1/ada"}, "may be packed or dense"),
    ('[1|]{n|"l[a,b]*"}:\n  1|[[2,3]]', [{"n": 1, "l": [{"a": 2, "b": 3}]}], "packed"),
    ("Sure:\n*: dense &\n&1: Oslo\ncity: &1\n\nDone.", OSLO, "packed"),
    (fence('*: dense $\nt**: {"a":"x<n>"}\nt[1]{n}:\n  1'), {"t": [{"n": 1, "a": "x1"}]}, "packed"),
]

AS_WRITTEN = [
    (fence("t[3]{a}:\n  x\n  ```\n  y"), column("x", "```", "y")),
    (fence("t[3]{a}:\nx\n```\ny"), column("x", "```", "y")),
    (fence("t[N]{a}:\n  ```\n  y"), column("```", "y")),
    (fence("t[2]{a}:\n  x```\n  y<eos>"), column("x```", "y<eos>")),
    (fence("t[4]{a}:\nx\ny") + "\nDone.", column("x", "y")),
    *[
        (f"t[3]{{a}}:\n{indent}x\n{indent}{cell}\n{indent}y", column("x", cell, "y"))
        for cell in ("<think>", "</think>", "```", "<eos>", "<answer>", "a<eos>", "a</think>")
        for indent in ("  ", "")
    ],
    ("t[2]{a}:\n  x\n  <eos>", column("x", "<eos>")),
    ("l[2]:\n  - ```\n  - <think>", {"l": ["```", "<think>"]}),
    ("t[3]{a}:\n  x<eos>\n\n  y\n  z", column("x<eos>", "y", "z")),
    ("city: Oslo\n\nUse {a: 1} or ['x'].\n" + fence('x = {"a": 2}', "python"), OSLO),
    (f"{FLAT}\n- Vans are left out", CARS),
    ("token: <eos>", {"token": "<eos>"}),
    ("n: 1\nhtml: <s>old</s>", {"n": 1, "html": "<s>old</s>"}),
    ("n: 1\nsay: end it with </think>", {"n": 1, "say": "end it with </think>"}),
    ('{"say": "a</think>b<eos>"}', {"say": "a</think>b<eos>"}),
    ("t[2]{a}:\n  - x\n  y", column("- x", "y")),
    (fence(toon.dumps(["a", "..."])), ["a", "..."]),
    (fence('[N]: a,"..."'), ["a", "..."]),
    ("[4]: 1,200,3,400", [1, 200, 3, 400]),
    ("t[2]: [1],[2]", {"t": ["[1]", "[2]"]}),
    ("[1]{task,done?}:\n  a,true", [{"task": "a", "done?": True}]),
    ("name*: Ada\n+1: 5\nprice: $1", {"name*": "Ada", "+1": 5, "price": "$1"}),
    ("```toon city: Oslo\nn: 1\n```", OSLO | {"n": 1}),
    ("[1]{note,done?}:\n  ,true", [{"note": "", "done?": True}]),
    (fence("t[1]{a}:\nx\nnote: y"), column("x") | {"note": "y"}),
    (fence('a: "<text>"\nb: "x,<int>,y"'), {"a": "<text>", "b": "x,<int>,y"}),
    (fence("t[N]{a}:\n  //example.com/a"), column("//example.com/a")),
    (fence("t[2]{a}:\n  x\n  // y"), column("x", "// y")),
    (fence("t[2]{a}:\n  1. FC Köln\n  Ajax"), column("1. FC Köln", "Ajax")),
    (fence('t[2]{a}:\n  "1. Intro"\n  "2. End"'), column("1. Intro", "2. End")),
    ("n: 1\ntitle: Fix # 12", {"n": 1, "title": "Fix # 12"}),
    (fence('a: "false # off"\nb: 5 #2 pencils'), {"a": "false # off", "b": "5 #2 pencils"}),
    (fence("a: Fix 1,2 # 3\nb: so: true # x"), {"a": "Fix 1,2 # 3", "b": "so: true # x"}),
    (fence("city: Oslo") + "\nThe result is from a map.\n\nsource: web", OSLO),
    (fence(toon.dumps([{"a?": 1}], comment="#packed")), [{"a?": 1}]),
    # These are complete, whatever they look like.
    ('n: 1\nsize: 5" nails', {"n": 1, "size": '5" nails'}),
    (f"{TABLE}\nHope this helps", CARS),
    (f"```{TABLE}\n```", CARS),
    (f"{TABLE}\n\nlet me know if you need more", CARS),
    (f"{fence(TABLE)} Anything else?", CARS),
    (f"`{fence(TABLE)}", CARS),
    (f"```toon\n{TABLE} ```", CARS),
    (f"```json\n{JSON}```", CARS),
    (f'Not {{"a": ...}} but:\n\n{JSON}', CARS),
]

REFUSED = [
    *[
        (wrap(f"books[{count}]{{title,year}}:\n{rows}"), "quote a first cell")
        for wrap in (fence, str)
        for count in "2N"
        for rows in ("Emma,1815\nDune: Messiah,1969", "Dune: Messiah,1969\nEmma,1815\n")
    ],
    (fence("t[2]{a}:\nEmma\nDune: Messiah"), "quote a first cell"),
    (fence("name: <text>\nnote: <text|null>"), "from the template"),
    (fence("a: 1\nb: 2\nc: 3\nstate: <open|closed>"), "from the template"),
    (fence("[N]{a,b}:\n  <text>,<int>"), "from the template"),
    (toon.template({"properties": {"a": {"type": "string", "description": "x"}}}), "template"),
    (fence("[N]{title,year}:\n  Emma,1815\n  // more, later"), "cannot tell"),
    (fence("[N]{title,year}:\n  1. Emma,1815\n  2. Dune,1965"), "numbered"),
    (fence("[2]{title,year}:\n1) Emma,1815\n2) Dune,1965"), "numbered"),
    *[
        (fence(f"t[{count}]: {values}"), "write them all out")
        for count in "N29"
        for values in ("a,b,...", "a, …, z", "[1, 2, ...]", "a,b,(7 more)")
    ],
    *[
        (fence(f"t[2]: {values}"), "double quotes")
        for values in ("1,200,3,400", "$1,200.50,$950", "250,000,300,000", "1,200,000 km,5 km")
    ],
    *[
        (fence(text), "double quotes")
        for text in (
            *["[1]: Washington, DC", "cities[1]: Washington,DC", "[2]: Washington,DC,Oslo"],
            *["[1]: 3,5", "[2]: 101,102,103", "[2]: red, dark,blue", "[2]: see it,then go,stop"],
        )
    ],
    *[
        (fence(text), "comment")
        for text in (
            *["enabled: false # off", "n: 3 # three", "a:\n  b: null // none", "l: [] #empty"],
            *["[2]:\n  - True # on\n  - x", "[1]:\n  - n: 1.5 # m", "ids[2]: 1,2 # both"],
            *["[1]{a,b}:\n  x,true # on", "[1:]{a}:\n  k: false # off"],
        )
    ],
    *[(fence(text, "yaml"), "is YAML") for text in ("name: 'Ada'", "tags: [a, b]", "note: ~")],
    *[
        (fence(f"[2]{{name,qty}}:\n  Pen,1\n  {line}\n  Ink,3"), "one of the rows")
        for line in ("---,---", "(and so on, etc)")
    ],
    *[
        (fence(echo, label) + after, "two different")
        for echo, label in [
            ('{"name":"ada"}', "json"),
            ('{"name":"ada"}', ""),
            ("name: ada", "toon"),
        ]
        for after in (
            '\nthe answer is {"name":"Ada"}',
            '\nThis becomes {"name":"Ada"}.',
            '\nThe result:\n\n{"first":"Ada"}',
            "\nIt should be\n\nname: Ada",
        )
    ],
    (fence("name: ada") + "\n" + fence('{"name": "Ada"}', "json"), "two different"),
    (fence('["a", "b"]', "json") + '\nIn capitals that is ["A", "B"].', "two different"),
    (fence("name: ada") + '\nThe answer is {"name": Ada}', "invalid JSON"),
    (fence("[1]:\n  - tags[9]: a,b"), "write them all out"),
    (fence("#packed\n$1: Oslo\ncity: $1"), "dense"),
    *[
        (fence(f"[{count}]{text}"), "cannot tell whether")
        for count in "N2"
        for text in (
            "{name}:\n  x\n  y\n\nThese are all I found.",
            "{name}:\n  x\n  y\nThese are all I found.",
            "{name}:\n  x\n  y\n\nno others",
            "{name}:\nx\ny\n\nThese are all I found.",
            "{id,name}:\n  1,x\n  2,y\n\nThat is all, I think.",
        )
    ],
    ("[2]\n4\n5", "no TOON"),
    (fence("n: 1\nSee [1]: Smith"), "space between the key"),
    ('n: 1\nsize: 5" nails<extra_id_1>', "value or ends the reply"),
    (fence("lines[0]{id,who}"), "no colon"),
    ("lines[1]{id,who}\n  1,Ada", "no colon"),
    (fence("who\tsaid\nAda\tsee: this\nBo\tat: nine"), "no field|no colon"),
    ("Ada\tsee: this\nBo\tat: nine", "no field"),
    (fence("t[N]{a,b}:\n1\tsee: this"), "no field"),
    (fence('n: 1\nI got {"a": 1}'), "no field"),
    ("m[2]: [[1,2],[3,4]]", "holds JSON"),
    ("m[2]: ['a', 'b']", "holds JSON"),
    (fence("tags[3]:\n  a\n  b"), "cannot tell"),
    (fence("tags[2]:\n  a,b\n  c,d"), "list item"),
    (fence("tags[2]:\n  1. a\n  2. b"), "list item"),
    ("t[1]{a,b}:\n  1,<eos>", "value or ends the reply"),
    ("t[2]{a,b}:\n  1,2\n<think>\n  3,4", "rows after"),
    (fence("t[2]{a,b}:\n  1,2\n```\n  3,4"), "rows after"),
    ("t[N]{a}:\nx\n<think>\ny", "cannot tell"),
    (fence("9:30\tgo\n10:30\tstop"), "no field"),
    (fence("t[N\t]{a\tb}:\nnote: a\tx"), "quote a first cell"),
    (fence("lines{a,b}"), "no colon"),
    ("Hm <think>a: 1</think>\nb: 2", "no field"),
    ("t[2]{a,b}:\n  1\n  2", "1 cell"),
    ("[1 2]", "invalid JSON"),
    ('[\n{"a": 1}, {"a": #2}]<eos>', "never closed"),
    ('[2|]{n|tags*}:\n  1|["a"]\n  2|[', "JSON cell"),
    ("Sure!\n\n## users[2]:", "no TOON"),
    (fence('# note: x\n{"a": 1', "json"), "never closed"),
    (fence('{"a": "b}', "json"), "never closed"),
    ('{"a": 1\n\nThanks', "invalid JSON"),
    ('{"a": }', "invalid JSON"),
    (fence('"a": 1,\n"b": 2', "json"), "invalid JSON"),
    (fence("no data", "json"), "invalid JSON"),
    ("{a: b}", "invalid JSON"),
    ('{"a": NaN}', "invalid JSON"),
    ('{"a": 1, "a": 2}', "twice"),
    ('{"a": 1}, "b": 2}', "after its closing"),
    ('{"a": 1}, {"a": 2}', "two different"),
    ('[“a", "b”]', "mixes"),
    ('[\n{"a": 1},\n// ... 48 more\n]', "left out"),
    ('See: {"a": oops, "b": [\n  {"c": 1}\n]}', "invalid JSON"),
    (fence('{"a": oops}', "js"), "invalid JSON"),
    ('{"a": "\\ud800"}', "surrogate"),
    (fence("[" * 201 + "]" * 201, "json"), "deeper"),
    (fence('t**: {"open":true}\nt[1]{n}:\n  1'), "dense"),
    (fence('[1|]{n|+*?}:\n  1|{"a":2}'), "dense"),
    (fence('[1|]{n|by(u)*}:\n  1|["ada"]'), "dense"),
    (fence('[1|]{n|"l[a,+]*"}:\n  1|[[1,{"b":2}]]'), "dense"),
    (fence("*: dense $\nhome: $1/ada"), "not defined"),
]


@pytest.mark.parametrize(("text", "value", "repair"), REPAIRED)
def test_the_one_reading_is_found_and_its_repair_listed(text, value, repair):
    reply = toon.parse_reply(text)
    assert reply.value == value
    assert any(repair in each.message for each in reply.repairs), reply.repairs


@pytest.mark.parametrize(("text", "value"), AS_WRITTEN)
def test_what_only_looks_like_markup_or_a_cut_is_data(text, value):
    assert toon.parse_reply(text).value == value


@pytest.mark.parametrize("partial", [False, True])
@pytest.mark.parametrize(("text", "cause"), REFUSED)
def test_complete_text_is_refused_for_its_true_cause(text, cause, partial):
    with pytest.raises(toon.ToonDecodeError, match=cause) as caught:
        toon.parse_reply(text, partial=partial)
    assert "cut off" not in caught.value.msg


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("{a: [{'b': 1}, {'b': 'x", {"a": [{"b": 1}]}),
        ('{"a": 1, "b": Tru', {"a": 1}),
        ('{"a": 1, "b": "x\ny', {"a": 1}),
        ('```jsonl\n{"a": 1}\n{"a": 2', [{"a": 1}]),
        ("```toon\nt[3]{a}:\n  x\n  ```\n  y", column("x", "```")),
        ("n: 1\nids[3]: [1, 2", {"n": 1, "ids": []}),
        (fence("pets[100]{id,name}:\n  1,Rex\n  2,Bo") + "\nthe rest are omitted", PETS),
        ("pets[100]{id,name}:\n  1,Rex\n  2,Bo\n\nThe rest are omitted.", PETS),
        (fence("l[5]:\n  - a\n  - b\nn: 1"), {"l": ["a", "b"], "n": 1}),
        (fence("[30]: " + ",".join("x" * 26)), ["x"] * 26),
    ],
)
def test_a_cut_value_is_never_completed(text, whole):
    with pytest.raises(toon.ToonDecodeError, match="cut off"):
        toon.parse_reply(text)
    assert toon.parse_reply(text, partial=True).value == whole


@pytest.mark.parametrize(
    "text",
    ["a\x1b[2J[N]: 1", "a\x1bb[N]: 1", "a\x1bb[2]{c}:\n", 'a: "\\\x1b"', "a\rb\x85[3]:\n  - 1"],
)
def test_no_message_can_steer_a_terminal(text):
    try:
        messages = [each.message for each in toon.parse_reply(fence(text)).repairs]
    except toon.ToonDecodeError as error:
        messages = [error.msg]
    assert messages
    assert all(message.isprintable() for message in messages)


@pytest.mark.parametrize("pack", [True, "dense"])
def test_real_data_is_read_in_the_style_that_it_was_shown(pack):
    for path in shared("payloads").glob("[ajnst]*.json"):
        value = json.loads(path.read_bytes())
        text = toon.dumps(value, pack=pack)
        assert check_stream(fence(text), range(0, len(text), 99))[1].value == value
        if "*: dense" in text:
            with pytest.raises(toon.ToonDecodeError):
                toon.parse_reply(fence(re.sub(r"(?m)^\*: dense .$", "", text)))


@pytest.mark.parametrize("wrap", [str, fence, "Here it is:\n\n{}\n\nAnything else?".format])
@pytest.mark.parametrize("comment", [None, "Open issues"])
def test_the_sign_alone_says_that_marks_are_meant(wrap, comment):
    for value in ([{"a?": 1, "b\\": 2}], [{"id": n, "tags": ["x"] * (n % 2)} for n in range(9)]):
        text = toon.dumps(value, pack=True, legend=False, comment=comment)
        assert "#packed" in text
        assert check_stream(wrap(text), range(len(text)))[1].value == value


@pytest.mark.parametrize("reader", ["large", "small"])
def test_signed_text_of_real_data_reads_as_loads_reads_it(reader):
    for name, value in payloads().items():
        text = toon.render(value, "auto", reader=reader)
        assert toon.parse_reply(fence(text)).value == value, name


def test_an_error_points_into_the_original_line():
    text = '<think>x</think>{"a": oops}'
    with pytest.raises(toon.ToonDecodeError) as caught:
        toon.parse_reply(text)
    assert (caught.value.source, caught.value.column) == (text, text.index("oops") + 1)


def test_a_repair_belongs_to_the_public_module():
    assert toon.Repair.__module__ == toon.ReplyReader.__module__ == "toon"


def test_a_backslash_alone_does_not_make_a_plain_key_packed():
    value = {"\\*": 1, "rows": [{"a\\?": 1}]}
    assert toon.parse_reply(fence(toon.dumps(value))).value == value
