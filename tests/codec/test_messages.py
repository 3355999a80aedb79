"""Errors name the cause, and not its symptom."""

import pytest

import toon


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("users[2]{id,name}:\n1,Ada\n2,Bo", 2, "row is not indented under users"),
        ("[2]{id}:\n1\n2", 2, "row is not indented under the header"),
        ("a:\n  b[1]{x,y}:\n  1,2\nc: 3", 3, "row is not indented under b"),
        ("tags[2]:\n- a\n- b", 2, "item is not indented under tags"),
        ("[1]:\n  - tags[1]:\n    - a", 3, "item is not indented under tags"),
        ("tags[#3]: a,b,c", 1, r"'\[#3\]' is how an older TOON wrote '\[3\]'"),
        ("[#2|]: a|b", 1, r"older TOON wrote '\[2\|\]'"),
        ("pets[2,]{id}:\n  1\n  2", 1, r"older TOON wrote '\[2\]'"),
    ],
)
def test_a_fault_that_can_be_repaired_says_so(text, line, cause, strict):
    with pytest.raises(toon.ToonDecodeError, match=f"line {line}: .*{cause}; parse_reply can"):
        toon.loads(text, strict=strict)
    assert toon.parse_reply(text).repairs


@pytest.mark.parametrize(
    "text", ["a[1]{id,at}:\n1,12:30", "a[1]:\n- id: 1", "a[1:]{x,y}:\nkey: 1,2"]
)
def test_an_unindented_element_may_look_like_a_field(text):
    with pytest.raises(toon.ToonDecodeError, match=r"line 2: .* is not indented under a"):
        toon.loads(text)


@pytest.mark.parametrize(
    "text", ["a[2]{x}:\n  1", "a[1]{x}:\nb: 1", "[2]:\n  - [1]:\n  - 1", "[2]:\n  - a[1]:\n  - 1"]
)
def test_a_short_array_is_not_called_unindented(text):
    with pytest.raises(toon.ToonDecodeError, match="declares"):
        toon.loads(text)
