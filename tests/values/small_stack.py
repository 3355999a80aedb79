"""A script for test_stack.py: call the public functions on deep values, in a small thread."""

import dataclasses
import io
import json
import sys
import threading
from decimal import Decimal
from functools import cache
from importlib import import_module
from typing import Any

import toon
from tests.support import nested

Box = dataclasses.make_dataclass("Box", ["k"])


class Odd:
    def __init__(self, k):
        self.k = k


@cache
def model_class():
    return import_module("pydantic").create_model("Model", k=(Any, ...))


def model(inner):
    return model_class()(k=inner)


# How many times each can be wrapped, with two levels to spare for the calls below.
WRAPS = {
    "objects": (198, lambda inner: {"k": inner, "n": 1}),
    "arrays": (198, lambda inner: [inner]),
    "items": (99, lambda inner: [{"k": inner}, 0]),
    "dataclasses": (198, Box),
    "hooks": (198, Odd),
    "iterators": (198, lambda inner: iter([inner])),
    "sets": (198, lambda inner: frozenset([inner, 0])),
    "tables": (99, lambda inner: toon.Table([(inner,)], ["k"])),
    "models": (198, model),
    "arrays in a model": (1, lambda inner: model(nested(197, lambda it: [it], inner))),
}
HOOK = {"default": vars}
FREE = {"max_tokens": 10**6, "tokenizer": len, **HOOK}
CALLS = {
    "sorted and spaced": lambda v: toon.dumps(v(), sort_keys=True, spaced=True, **HOOK),
    "pack": lambda v: toon.loads(toon.dumps([v(), v()], pack=True, **HOOK), unpack=True),
    "dump": lambda v: toon.dump(v(), io.StringIO(), **HOOK),
    "dump one": lambda v: toon.dump(iter([v()]), io.StringIO(), **HOOK),
    "dump many": lambda v: toon.dump((v() for _ in range(17)), io.StringIO(), **HOOK),
    "counted": lambda v: toon.dump(toon.Table([(v(),)], ["k"], 1), io.StringIO(), **HOOK),
    "dict": lambda v: toon.render(v(), "dict", **HOOK),
    "json": lambda v: toon.render(v(), "json", **HOOK),
    "shaped": lambda v: toon.render([{"k": v()}], fields="k", limit=1, omit_empty=True, **HOOK),
    "budget": lambda v: toon.render([v(), v()], "auto", **FREE),
    "cut": lambda v: toon.render([v(), v()], "auto", max_tokens=300, **HOOK),
    "asked": lambda v: toon.render([v(), v(), 1], find="1", sort=".", limit=1, digest=True, **HOOK),
    "chunks": lambda v: list(toon.chunks(iter([v()]), **FREE)),
    "loads": lambda v: toon.loads(toon.dumps([v(), v()], **HOOK), object_hook=dict),
    "iterrows": lambda v: list(toon.iterrows(toon.dumps([v(), v()], **HOOK))),
    "reply": lambda v: toon.parse_reply(toon.dumps({"k": v()}, **HOOK)),
}


def work(levels, wrap):
    json.loads(json.dumps(nested(200, lambda inner: [inner])))
    for name, call in CALLS.items():
        print(name, flush=True)
        for core in (1, Decimal("0.1234567890123456789012")):
            try:
                call(lambda core=core: nested(levels, wrap, core))
            except (RecursionError, toon.ToonError) as error:
                # Python 3.14 keeps half of so small a stack in reserve, and raises when it is met.
                if sys.version_info < (3, 14) or "stack" not in str(error).lower():
                    raise
    print("done")


if __name__ == "__main__":
    levels, wrap = WRAPS[sys.argv[1]]
    for call in CALLS.values():  # An import needs more stack than any of this.
        call(lambda: wrap(1))
    threading.stack_size(128 << 10)
    threading.Thread(target=work, args=(levels, wrap)).start()
