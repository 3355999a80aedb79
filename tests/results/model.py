"""What the tests show to a model, and how a model reads a note."""

import json
import re
from functools import partial

import toon

ROWS = [{"id": n, "state": ["open", "shut"][n % 2], "title": f"Fault {n * n}"} for n in range(200)]
# Dense text says these links once, as a pattern, which a small model cannot follow.
LINKED = [row | {"url": f"https://tracker.example/teams/web/faults/{row['id']}"} for row in ROWS]
FAILURE = "worker 3 gave up: the disk quota is exceeded"


def log(lines=3000, **planted):
    """Return a dull log, with some lines replaced: at1700="..." is line number 1700."""
    verbs = ["fetched", "parsed", "stored"]
    return "".join(
        planted.get(
            f"at{n}", f"12:{n // 60 % 60:02}:{n % 60:02} job {n * 7919:x} {verbs[n % 3]} ok"
        )
        + "\n"
        for n in range(1, lines + 1)
    )


def next_call(page):
    """Return the arguments for toon_read that a page's last note gives, or None."""
    notes = re.findall(r"^# .*more: call toon_read\w* with (.*)", page, re.MULTILINE)
    if not notes:
        return None
    arguments, rest = {}, notes[-1]
    while name := re.match(r" ?(\w+)=", rest):
        rest = rest[name.end() :]
        if rest.startswith(('"', '["')):
            arguments[name[1]], end = json.JSONDecoder().raw_decode(rest)
        else:
            arguments[name[1]], end = (word := rest.partition(" ")[0]), len(word)
        rest = rest[end:]
    return arguments


def id_in(page):
    return re.search(r"result=(\w+)", page)[1]


def pages(results, page):
    yield page
    while ask := next_call(page):
        yield (page := results.toon_read(**ask))


def numbered(page):
    """Return the lines of text on a page, by their numbers."""
    return {int(n): line for n, line in re.findall(r"^(\d+)(?: ×\d+)?: (.*)", page, re.M)}


def counted(page):
    """Return how often the kind of each line occurs, where a page says so."""
    return {line: int(n) for n, line in re.findall(r"^\d+ ×(\d+): (.*)", page, re.M)}


def data_on(page):
    """Return the value that a page holds, without the prose that it quotes."""
    return toon.loads(re.sub(r"(?m)^> .*\n?", "", page), unpack=True)


def shown(value, budget=300, **options):
    """Return the first page of a value, and toon_read for it."""
    results = toon.Results(budget, **options)
    page = results.show(value)
    return page, partial(results.toon_read, id_in(page))
