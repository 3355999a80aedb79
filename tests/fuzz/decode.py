"""Fuzz the native decoder, with the Python one as the oracle. `run` builds and starts this."""

import re
import sys
from pathlib import Path

import atheris

import toon
from toon import _native
from toon._estimate import price_text
from toon._native import _speedups

_ROWS = [{"id": n, "at": {"x": n + 0.25, "y": -1e-7}, "say": 'é "a",\n\\'} for n in range(3)]
_SEEDS = [
    _ROWS,
    {"keyed": {"a": _ROWS[0], "b c": _ROWS[1]}, "none": [], "empty": {}},
    [1, [2, [None, True]], {"rows": _ROWS, "k": {"n": 10**30}}, {}, "", "猫: 🙂"],
    {"": ["", "\x01", 1.7976931348623157e308, 5e-324, 0.1 + 0.2]},
    "root text",
]


def write_seeds(folder: Path) -> None:
    texts = [
        toon.dumps(
            value, delimiter=delimiter, canonical=canonical, comment="c" if canonical else None
        )
        for value in _SEEDS
        for delimiter in ",\t|"
        for canonical in (False, True)
    ]
    for number, text in enumerate([*texts, "\ufeffa:\r\n    b: 1\r\n\r\n"]):
        (folder / f"seed-{number}").write_bytes(text.encode())


def check(data: bytes) -> None:
    text = data.decode(errors="surrogateescape")
    for indent in (2, "auto"):
        try:
            expected = toon.loads(text, indent=indent, unpack=False)
        except toon.ToonDecodeError:
            expected = NotImplemented
        value = _speedups.decode(text, indent, 20, None, None, False)
        # C leaves to Python any first line that may be JSON, and a few of those are not.
        is_left = value is NotImplemented and re.search(r'(?m)^\ufeff?[\[{][^":]*\]\{[^":]*"', text)
        assert is_left or repr(value) == repr(expected), (value, expected)
        if value is not NotImplemented:
            assert _speedups.encode(value, None, 2, False) == toon.dumps(value)
    for delimiter in ",\t|":
        _speedups.decode_cells(text, delimiter)
    assert _speedups.price_text(text) in (None, price_text(text))
    expected = streamed(data)
    _native.use(True)
    rows = streamed(data)
    _native.use(False)
    assert rows == expected, (rows, expected)


def streamed(data: bytes) -> str:
    rows: list[object] = []
    try:
        rows.extend(toon.iterrows(data, indent="auto"))
    except toon.ToonError as error:
        rows.append(vars(error))
    return repr(rows)


if __name__ == "__main__":
    _native.use(False)  # The public functions are the oracle.
    write_seeds(Path(sys.argv[1]))
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
