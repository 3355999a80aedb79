"""How well a model reads each format: write question sheets, have them answered, and grade them.

FOLDER/FORMAT/NAME.md is a sheet and NAME.answer its reply. FOLDER/key.json is the key.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import Any

import toon
from bench.common import load_documents, print_table
from bench.questions import Question, draw_questions, is_right
from bench.readers import anthropic_reader, openai_reader

_FORMATS: Any = ("json-compact", "toon", "toon-packed", "toon-dense")
_KINDS = ("value", "unusual", "all")
_TASK = """\
Answer from the data above. In a path, [0] is an array's first element. Reply with one JSON object
from each question's number to its answer, as in {"1": "text", "2": 7, "3": [4, 5]}. Give each value
exactly, and with its JSON type."""


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.reading", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    writing, asking, grading = [commands.add_parser(name) for name in ("write", "ask", "grade")]
    for command in (writing, asking, grading):
        command.add_argument("folder", type=Path)
    writing.add_argument("paths", nargs="+", type=Path, help="JSON files, or folders of them")
    writing.add_argument("--seed", type=int, default=1)
    writing.add_argument("--questions", type=int, default=24, help="for each file")
    writing.add_argument("--max-tokens", type=int, default=15_000, help="of a file's compact JSON")
    asking.add_argument("model")
    asking.add_argument("--base-url", help="of an OpenAI-compatible server; by default, Anthropic")
    args = parser.parse_args(argv)
    if args.command == "write":
        write(args.folder, load_documents(args.paths), args.seed, args.questions, args.max_tokens)
    elif args.command == "ask":
        url = args.base_url
        ask(args.folder, openai_reader(args.model, url) if url else anthropic_reader(args.model))
    else:
        grade(args.folder)


def write(folder: Path, documents: dict[str, Any], seed: int, count: int, max_tokens: int) -> None:
    key = {}
    for name, whole in documents.items():
        name = re.sub(r"\W", "_", name)
        value = json.loads(toon.view(whole, "json-compact", max_tokens=max_tokens).text)
        key[name] = draw_questions(value, count, Random(f"{seed} {name}"))
        questions = "\n".join(f"{n}. {each.text}" for n, each in enumerate(key[name], 1))
        for format in _FORMATS:
            data = toon.render(value, format, legend=True)
            fence = "`" + max(re.findall("`+", data + " ``"), key=len)
            sheet = (
                f"{fence}{format.partition('-')[0]}\n{data}\n{fence}\n\n{_TASK}\n\n{questions}\n"
            )
            (folder / format).mkdir(parents=True, exist_ok=True)
            (folder / format / f"{name}.md").write_text(sheet, "utf-8")
    (folder / "key.json").write_text(json.dumps(key))


def ask(folder: Path, reader: Callable[[str], str]) -> None:
    for sheet in sorted(folder.glob("*/*.md")):
        if not (answer := sheet.with_suffix(".answer")).exists():  # So a run can be resumed.
            answer.write_text(reader(sheet.read_text("utf-8")), "utf-8")


def grade(folder: Path) -> None:
    key, rows = json.loads((folder / "key.json").read_bytes()), []
    for format in _FORMATS:
        asked: Counter[str] = Counter()
        right: Counter[str] = Counter()
        tokens = 0
        for file in sorted((folder / format).glob("*.answer")):
            answers = _answers(file)
            tokens += toon.count_tokens(file.with_suffix(".md").read_text("utf-8").split(_TASK)[0])
            for number, fields in enumerate(key[file.stem], 1):
                question, given = Question(*fields), answers.get(str(number), "(no answer)")
                asked[question.kind] += 1
                if is_right(question, given):
                    right[question.kind] += 1
                else:
                    print(f"{format}/{file.stem} {number}: {given!r}, not {question.answer!r}")
        if asked:
            scores = [f"{right[kind]}/{asked[kind]}" for kind in _KINDS]
            rows.append([format, tokens, *scores, f"{right.total() / asked.total():.1%}"])
    if not rows:
        raise SystemExit(f"{folder}: no sheet has an .answer file beside it")
    header = [
        "format",
        "tokens (estimate)",
        "any value",
        "unusual value",
        "all that match",
        "right",
    ]
    print_table("Right answers", header, rows)


def _answers(file: Path) -> dict[str, Any]:
    try:
        answers = toon.parse_reply(file.read_text("utf-8")).value
    except toon.ToonDecodeError as error:
        print(f"{file}: {error}")
        return {}
    return answers if isinstance(answers, dict) else {}


if __name__ == "__main__":
    main()
