"""One case of our own for each kind of fault that users have met in other TOON libraries."""

import pytest

import toon

BOTH_WAYS = {
    "brackets then a colon in a value": ({"a": "row[2] is: gone"}, 'a: "row[2] is: gone"'),
    "array under an empty key": ({"": [1, 2]}, '""[2]: 1,2'),
    "escape before a colon in a key": ({'k\n":v': 1}, '"k\\n\\":v": 1'),
    "prototype names": ({"__proto__": 1, "toString": 2}, "__proto__: 1\ntoString: 2"),
    "table that opens a list item": (
        [{"t": [{"x": 1}], "1,2": 3}],
        '[1]:\n  - t[1]{x}:\n      1\n    "1,2": 3',
    ),
    "object that opens a list item": (
        [{"a": {"b": 1}}, 2],
        "[2]:\n  - a:\n      b: 1\n  - 2",
    ),
    "empty array at the root": ([], "[]"),
    "empty object in a list item": ([{"o": {}, "n": 1}], "[1]:\n  - o:\n    n: 1"),
    "non-ASCII letter in a key": ({"naïve": 1}, '"naïve": 1'),
    "table later in a list item": (
        [{"n": 1, "t": [{"x": 2}], "z": 3}],
        "[1]:\n  - n: 1\n    t[1]{x}:\n      2\n    z: 3",
    ),
    "runs of spaces": ({"s": "a   b"}, "s: a   b"),
    "text that starts as a number": ({"s": "1.10 m", "t": "4e2 g"}, "s: 1.10 m\nt: 4e2 g"),
    "dot in a quoted key": ({"v 1.2": 0}, '"v 1.2": 0'),
    "inactive delimiter in a cell": ([{"a": "x|y", "b": 1}], "[1]{a,b}:\n  x|y,1"),
    "root string with a byte-order mark": ("\ufeffhi", '"\ufeffhi"'),
    "colon in a list item": (["9:30", []], '[2]:\n  - "9:30"\n  - [0]:'),
    "text that looks like a number or literal": (["01", "1.0", "true"], '[3]: "01","1.0","true"'),
    "integer above 2**53": ({"n": 2**53 + 1}, "n: 9007199254740993"),
}


@pytest.mark.parametrize(("value", "text"), BOTH_WAYS.values(), ids=BOTH_WAYS)
def test_reported_fault(value, text):
    assert toon.dumps(value, canonical=True) == text
    assert toon.loads(text) == value
    for delimiter in ",\t|":
        assert toon.loads(toon.dumps(value, delimiter=delimiter)) == value
