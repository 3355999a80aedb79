"""Fuzz the native unpacker, with the Python one as the oracle. `run` builds and starts this."""

import re
import sys
from pathlib import Path

import atheris

import toon
from toon import _native
from toon._native import _speedups

_SEEDS = [
    r'*: {"a":[-1.5e3,true,null,"\ud83d\ude42\/\b\u00e9 and more"], "b" : {}}',
    'a[1]:\n  - "k\\\\**": "[1]"\n    t[1\t]{"a=\\"x\\""\tb*=[]\tc={}{d?*}}:\n      1\t\t',
    '*: dense +\n+1: é\n+2*: ["+1/x"]\n+**: {"g":{"u":"<g.a>é<<n>"}}\n+[1:]{n,g?{a}}:\n  k: 1,+1',
    '*: dense $\n$1*: [[1,2]]\nt**: {"a":[{"g":{"s":["<g.b>"]}}]}\nt[1]{"a[g{b,c?},+]*"}:\n  $1',
    '*: dense &\n&1: text\n&*: ["&1","\\u00261"]',
]


def write_seeds(folder: Path, spec: Path) -> None:
    pages = "".join(page.read_text("utf-8") for page in sorted(spec.glob("*.md")))
    examples = re.findall(r"(?s)```toon (?:unpack|packed|dense).*?\n(.*?)\n```", pages)
    for number, text in enumerate(_SEEDS + examples):
        (folder / f"seed-{number}").write_bytes(text.encode())


def check(data: bytes) -> None:
    text = data.decode(errors="surrogateescape")
    for hook in (None, str):
        value = _speedups.decode(text, "auto", 20, hook, None, True)
        if value is not NotImplemented:
            expected = toon.loads(text, indent="auto", unpack=True, parse_float=hook)
            assert repr(value) == repr(expected), (value, expected)


if __name__ == "__main__":
    _native.use(False)  # The public functions are the oracle.
    write_seeds(Path(sys.argv[1]), Path("spec"))
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
