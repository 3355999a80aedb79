"""TOON: JSON's data in fewer tokens.

>>> import toon
>>> toon.loads(toon.dumps({"tags": ["a", "b"]}))
{'tags': ['a', 'b']}
"""

import typing as _typing

from toon._codec.api import dump, dumps, iterencode, iterrows, load, loads
from toon._errors import ToonDecodeError, ToonEncodeError, ToonError
from toon._native import ACCELERATED

__version__ = "0.1.0"
SPEC_VERSION = "4.4"

encode = dumps
decode = loads

# Loaded on first use, to keep `import toon` quick.
_LAZY = {
    "Reply": "toon._reply.reply",
    "Table": "toon._codec.table",
    "chunks": "toon._prompt.chunks",
    "compare": "toon._prompt.compare",
    "count_tokens": "toon._prompt.tokens",
    "parse_reply": "toon._reply.reply",
    "render": "toon._prompt.render",
    "template": "toon._reply.template",
}

__all__ = [
    "ACCELERATED",
    "SPEC_VERSION",
    "Reply",
    "Table",
    "ToonDecodeError",
    "ToonEncodeError",
    "ToonError",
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
    "parse_reply",
    "render",
    "template",
]

if _typing.TYPE_CHECKING:
    from toon import cli as cli
    from toon._codec.table import Table
    from toon._prompt.chunks import chunks
    from toon._prompt.compare import compare
    from toon._prompt.render import render
    from toon._prompt.tokens import count_tokens
    from toon._reply.reply import Reply, parse_reply
    from toon._reply.template import template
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
