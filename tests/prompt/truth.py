"""Reading a page as a careful reader would, and holding it against the value."""

import json
import re

import toon
from tests.support import exact


def read(view):
    if view.format == "jsonl":
        return [*map(json.loads, view.text.splitlines())]
    return json.loads(view.text) if "json" in view.format else toon.loads(view.text)


def check_true_part(shown, true, is_json=False, may_be_short=True):
    """Fail unless all that is shown is true, and what looks whole or empty is so.

    A note tells of missing keys, and of the rest of an outermost array. JSON has no notes.
    """
    if exact(shown) == exact(true):
        return
    assert shown not in ([], {}, "", None), (shown, true)
    if type(true) is dict and shown != "…":
        marks = [key for key in shown if key not in true]
        assert all(not key.strip("…") and "more" in shown[key] for key in marks), marks
        assert not is_json or marks or shown.keys() == true.keys()
        for key in shown.keys() & true.keys():
            check_true_part(shown[key], true[key], is_json, may_be_short)
    elif type(true) is list and shown != "…":
        rows = shown[:-1] if shown[-1] == f"… {len(true) - len(shown) + 1} more" else shown
        assert rows is not shown or len(shown) == len(true) or (may_be_short and not is_json)
        assert len(rows) <= len(true)
        for pair in zip(rows, true, strict=False):
            check_true_part(*pair, is_json, may_be_short and len(true) <= 8)
    elif type(true) not in (dict, list):
        text = true if type(true) is str else str(true)
        start, rest = re.fullmatch(r"(?s)(.*)…\+(\d+)", shown).groups()
        assert (start, len(start) + int(rest)) == (text[: len(start)], len(text))


def pages(value, format="auto", **ask):
    """Follow `next` to the end."""
    page = toon.view(value, format, **ask)
    yield page
    fixed = {
        name: ask[name] for name in ask.keys() & {"max_tokens", "shorten", "reader", "tokenizer"}
    }
    for _ in range(2000):
        if page.next is None:
            return
        yield (page := toon.view(value, format, **fixed, **page.next))
    raise AssertionError("the pages do not end")


def records_with(key, value):
    """Yield the outermost objects that have a key."""
    if type(value) is dict and key in value:
        yield value
    elif type(value) in (dict, list):
        for item in value.values() if type(value) is dict else value:
            yield from records_with(key, item)


def note(text, start):
    return next((line for line in text.split("\n") if line.startswith(f"# {start}")), "")
