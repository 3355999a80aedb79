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
from bench import whole
from bench.common import load_documents, print_table
from bench.questions import Question, draw_excerpt, draw_questions, is_right
from bench.readers import anthropic_reader, openai_reader

_FORMATS = ("json-compact", "toon", "toon-packed", "toon-dense", "toon-small")
_KINDS = ("value", "unusual", "all")
_VERDICTS = ("right", "unknown", "wrong")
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
    writing.add_argument(
        "--excerpt",
        type=int,
        metavar="CHARACTERS",
        help="instead, cut each array to eight items, and drop fields at random to fit this size",
    )
    writing.add_argument("--no-lists", action="store_true", help="ask only for single values")
    writing.add_argument(
        "--whole", action="store_true", help="instead, ask about all records, from a first page"
    )
    asking.add_argument("model")
    where = asking.add_mutually_exclusive_group()
    where.add_argument("--base-url", help="of an OpenAI-compatible server; by default, Anthropic")
    where.add_argument(
        "--local",
        choices=("float32", "int8"),
        help="run the model here, in this precision; it is a folder or a name on Hugging Face",
    )
    grading.add_argument("--tokenizer", default="estimate", help="such as cl100k_base")
    args = parser.parse_args(argv)
    if args.command == "write":
        write(args.folder, load_documents(args.paths), args)
    elif args.command == "grade" and any((args.folder / form).is_dir() for form in whole.FORMS):
        grade_whole(args.folder)
    elif args.command == "grade":
        grade(args.folder, args.tokenizer)
    elif args.local:
        ask(args.folder, _local_reader(args.folder, args.model, args.local == "int8"))
    else:
        url = args.base_url
        reader = openai_reader(args.model, url) if url else anthropic_reader(args.model)
        ask(args.folder, lambda sheet: reader(sheet.read_text("utf-8")))


def write(folder: Path, documents: dict[str, Any], args: argparse.Namespace) -> None:
    key, sheets = {}, {}
    for name, document in documents.items():
        name = re.sub(r"\W", "_", name)
        seed = f"{args.seed} {name}"
        if args.whole:
            texts, key[name] = whole.first_pages(document, Random(seed))
        else:
            texts, key[name] = _look_ups(document, seed, args)
        task = whole.TASK if args.whole else _TASK
        questions = "\n".join(f"{n}. {each.text}" for n, each in enumerate(key[name], 1))
        for format, data in texts.items():
            fence = "`" + max(re.findall("`+", data + " ``"), key=len)
            sheets[folder / format / f"{name}.md"] = (
                f"{fence}{format.partition('-')[0]}\n{data}\n{fence}\n\n{task}\n\n{questions}\n"
            )
    for answer in folder.glob("*/*.answer"):
        if (sheet := answer.with_suffix(".md")).read_text("utf-8") != sheets.get(sheet):
            raise SystemExit(f"{answer} answers another sheet than these; write to a new folder")
    for sheet, text in sheets.items():
        sheet.parent.mkdir(parents=True, exist_ok=True)
        sheet.write_text(text, "utf-8")
    (folder / "key.json").write_text(json.dumps(key))


def _look_ups(
    document: Any, seed: str, args: argparse.Namespace
) -> tuple[dict[str, str], list[Question]]:
    if args.excerpt:
        value = draw_excerpt(document, args.excerpt, Random(seed))
    else:
        value = json.loads(
            toon.view(document, "json-compact", max_tokens=args.max_tokens, shorten=False).text
        )
    questions = draw_questions(value, args.questions, Random(seed), not args.no_lists)
    return {format: _render(value, format) for format in _FORMATS}, questions


def _render(value: Any, format: Any) -> Any:
    if format == "toon-small":
        return toon.render(value, "auto", reader="small")
    return toon.render(value, format, legend=True)


def ask(folder: Path, reader: Callable[[Path], str]) -> None:
    for sheet in sorted(folder.glob("*/*.md")):
        if not (answer := sheet.with_suffix(".answer")).exists():  # So a run can be resumed.
            answer.write_text(reader(sheet), "utf-8")


def _local_reader(folder: Path, model: str, int8: bool) -> Callable[[Path], str]:
    key = _key(folder)
    if any(question.kind == "all" for questions in key.values() for question in questions):
        raise SystemExit("--local checks only single values, so write the sheets with --no-lists")
    try:
        from bench.local_reader import LocalReader
    except ImportError as error:
        raise SystemExit(f'--local needs {error.name}: pip install -e ".[reading]"') from None
    try:
        reader = LocalReader(model, int8)
    except OSError as error:
        raise SystemExit(f"cannot load the model {model}: {error}") from None
    return lambda sheet: json.dumps(
        dict(enumerate(reader.answer(_data(sheet), key[sheet.stem]), 1))
    )


def grade(folder: Path, tokenizer: str) -> None:
    key, rows = _key(folder), []
    for format in _FORMATS:
        asked: Counter[str] = Counter()
        right: Counter[str] = Counter()
        tokens = 0
        for file in sorted((folder / format).glob("*.answer")):
            answers = _answers(file)
            tokens += toon.count_tokens(_data(file.with_suffix(".md")), tokenizer)
            for number, question in enumerate(key[file.stem], 1):
                given = answers.get(str(number), "(no answer)")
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
        f"tokens ({tokenizer})",
        "any value",
        "unusual value",
        "all that match",
        "right",
    ]
    print_table("Right answers", header, rows)


def grade_whole(folder: Path) -> None:
    key, rows = _key(folder), []
    for form in whole.FORMS:
        counts: Counter[str] = Counter()
        for file in sorted((folder / form).glob("*.answer")):
            answers = _answers(file)
            for number, question in enumerate(key[file.stem], 1):
                given = answers.get(str(number), "(no answer)")
                is_known = given != "unknown"
                verdict = "right" if is_right(question, given) else "wrong" if is_known else given
                counts[verdict] += 1
                if verdict != "right":
                    print(f"{form}/{file.stem} {number}: {given!r}, not {question.answer!r}")
        rows.append([form, *[counts[verdict] for verdict in _VERDICTS]])
    print_table("Answers about the whole", ["page", *_VERDICTS], rows)


def _key(folder: Path) -> dict[str, list[Question]]:
    key = json.loads((folder / "key.json").read_bytes())
    return {name: [Question(*fields) for fields in questions] for name, questions in key.items()}


def _data(sheet: Path) -> str:
    return sheet.read_text("utf-8").rpartition(f"\n\n{_TASK}")[0]


def _answers(file: Path) -> dict[str, Any]:
    try:
        answers = toon.parse_reply(file.read_text("utf-8")).value
    except toon.ToonDecodeError as error:
        print(f"{file}: {error}")
        return {}
    return answers if isinstance(answers, dict) else {}


if __name__ == "__main__":
    main()
