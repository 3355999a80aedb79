"""The examples in the README, docs/ and spec/ run here."""

import doctest
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import toon
from tests.support import IMPORT_PATH, ROOT, exact, package, vocabulary

BLOCK = re.compile(r"^(`{3,})(\w+) ?([\w-]*)\n(.*?)\n\1$", re.MULTILINE | re.DOTALL)
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SPEC = sorted(ROOT.glob("spec/*.md"))
RUNNABLE = ("pycon", "python", "console")


def blocks(page):
    return [found.groups()[1:] for found in BLOCK.finditer(page.read_text("utf-8"))]


def run_session(session):
    python = shlex.quote(sys.executable)
    programs = f'python() {{ {python} "$@"; }}; toon() {{ python -m toon "$@"; }}; exec 2>&1; '
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session + "\n", re.M):
        env = os.environ | {"PYTHONPATH": IMPORT_PATH, "PYTHONUTF8": "1"}
        result = subprocess.run(["bash", "-c", programs + command], capture_output=True, env=env)
        assert result.stdout.decode() == expected, command


@pytest.mark.parametrize(
    "page",
    [page for page in MANUAL if any(kind in RUNNABLE for kind, _, _ in blocks(page))],
    ids=lambda page: page.name,
)
def test_the_manual_s_examples(page):
    names = {"__name__": "example"}
    for kind, _, code in [block for block in blocks(page) if block[0] in RUNNABLE]:
        for name in re.findall(r"\b(?:mcp|pandas|pydantic)\b", code):
            package(name)
        if "k_base" in code:
            vocabulary()
        if kind == "console":
            run_session(code)
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner().run(test, clear_globs=False).failed
            names = test.globs
        elif script := re.match(r"# (\w+\.py)\n", code):
            Path(script[1]).write_text(code)
        else:
            exec(code, names)


def spec_examples():
    for page in SPEC:
        value = None
        for number, (kind, mode, text) in enumerate(blocks(page)):
            if kind == "json":
                value = json.loads(text)
            elif kind == "toon":
                yield pytest.param(value, mode, text, id=f"{page.stem}-{number}")


@pytest.mark.parametrize(("value", "mode", "text"), list(spec_examples()))
def test_the_spec_s_examples(value, mode, text):
    if mode.endswith("error"):
        for strict in (True, False):
            with pytest.raises(toon.ToonDecodeError):
                toon.loads(text, strict=strict, unpack=mode == "unpack-error")
        return
    assert exact(toon.loads(text, unpack=mode in ("packed", "unpack"))) == exact(value)
    if mode not in ("read", "unpack"):
        assert toon.dumps(value, canonical=mode == "canonical", pack=mode == "packed") == text


def test_the_spec_s_quoting_table():
    page = (ROOT / "spec/format.md").read_text("utf-8")
    rows = re.findall(r"^\| `(.*)` \|((?: (?:bare|quoted) \|){5})$", page, re.MULTILINE)
    assert len(rows) > 5
    for text, cells in rows:
        places = [{"k": text}, [text, {}], text, [{"a": text, "b": 1}], [{"a": 1, "b": text}]]
        found = ["quoted" if '"' in toon.dumps(value) else "bare" for value in places]
        assert found == re.findall(r"\w+", cells), text


@pytest.mark.parametrize("page", MANUAL + SPEC, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([\w./]*)#?([\w-]*)\)", page.read_text("utf-8")
    ):
        text = (page.parent / (target or page.name)).read_text("utf-8")
        headings = [
            re.sub(r"[^\w -]", "", h).lower().replace(" ", "-")
            for h in re.findall(r"^#+ (.*)", text, re.MULTILINE)
        ]
        assert not anchor or anchor in headings, (target, anchor)


def test_the_index_has_every_public_name():
    index = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in toon.__all__ if f"`{name}`" not in index] == []
