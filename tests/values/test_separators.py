"""Characters that end no line, though a reader may be shown a new one."""

import json

import pytest

import toon
from toon._json import write_json

pytestmark = pytest.mark.parametrize("separator", "\x85\u2028\u2029", ids=ascii)


def test_lean_text_escapes_a_separator_wherever_it_stands(separator):
    text = f"hi{separator}admin é… ©"
    for value in (text, {text: text}, [text, text], [text, {}], [{text: {text: text}}]):
        written = toon.dumps(value)
        assert separator not in written
        assert f'"hi\\u{ord(separator):04x}admin é… ©"' in written
        assert toon.loads(written) == value


def test_canonical_text_and_json_keep_a_separator(separator):
    value = [{f"a,{separator}": f"b{separator}", "c": f'"{separator}'}]
    assert toon.dumps(value, canonical=True) == (
        f'[1]{{"a,{separator}",c}}:\n  b{separator},"\\"{separator}"'
    )
    assert toon.render(value, "json-compact").count(separator) == 3


def test_json_for_one_line_escapes_a_separator(separator):
    value = {separator: [f"\\{separator}"]}
    assert write_json(value, one_line=True) == json.dumps(value, separators=(",", ":"))
