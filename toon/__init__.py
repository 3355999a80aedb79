"""TOON: JSON's data in fewer tokens.

>>> import toon
>>> toon.loads(toon.dumps({"tags": ["a", "b"]}))
{'tags': ['a', 'b']}
"""

import typing as _typing

from toon._api import dump, dumps, iterencode, iterrows, load, loads
from toon._errors import ToonDecodeError, ToonEncodeError, ToonError
from toon._native import ACCELERATED

__version__ = "0.4.0"
SPEC_VERSION = "4.4"

encode = dumps
decode = loads

# Loaded on first use, to keep `import toon` quick.
_LAZY = {
    "Comparison": "toon._prompt",
    "Cut": "toon._prompt",
    "Repair": "toon._reply",
    "Reply": "toon._reply",
    "ReplyReader": "toon._reply",
    "Results": "toon._results",
    "Table": "toon._values",
    "View": "toon._prompt",
    "chunks": "toon._prompt",
    "compare": "toon._prompt",
    "count_tokens": "toon._prompt",
    "outline": "toon._prompt",
    "parse_reply": "toon._reply",
    "render": "toon._prompt",
    "template": "toon._schema",
    "view": "toon._prompt",
}

__all__ = [
    "ACCELERATED",
    "SPEC_VERSION",
    "Comparison",
    "Cut",
    "Repair",
    "Reply",
    "ReplyReader",
    "Results",
    "Table",
    "ToonDecodeError",
    "ToonEncodeError",
    "ToonError",
    "View",
    "chunks",
    "compare",
    "count_tokens",
    "decode",
    "dump",
    "dumps",
    "encode",
    "iterencode",
    "iterrows",
    "load",
    "loads",
    "outline",
    "parse_reply",
    "render",
    "template",
    "view",
]

if _typing.TYPE_CHECKING:
    from toon import cli as cli
    from toon._prompt import (
        Comparison,
        Cut,
        View,
        chunks,
        compare,
        count_tokens,
        outline,
        render,
        view,
    )
    from toon._reply import Repair, Reply, ReplyReader, parse_reply
    from toon._results import Results
    from toon._schema import template
    from toon._values import Table
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name == "cli":
            return import_module("toon.cli")
        if name not in _LAZY:
            raise AttributeError(f"module 'toon' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_LAZY[name]), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LAZY, "cli"})
