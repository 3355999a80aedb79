"""Questions for a model that has only tools, with toon.Results and with whole results.

python -m bench.agent RUN start PAYLOADS LOG LOG [--whole]   Make the folder RUN
python -m bench.agent RUN call TOOL [ARGUMENTS]              Call a tool, as the model does
python -m bench.agent RUN score                              Score RUN/answers.json

`start` prints the model's instructions. It needs a shell, and a viewer for whole results.
"""

import argparse
import json
import shlex
import sys
from pathlib import Path
from random import Random
from typing import Any

import toon
from bench.agent_questions import OF_PAYLOADS, of_log
from bench.common import load_documents, print_table
from bench.logs import FAILURES, planted, read_log

_BUDGET = 1000
_LOG_CHARACTERS = 75_000  # With more, the whole results are too much for one reader.
_FILE_CHARACTERS = 80_000  # What a viewer shows at once.
_INSTRUCTIONS = """\
Answer the questions below. You have a tool for each group of them, which takes no arguments.
Call a tool with this shell command, and nothing else in the same command:

    {command} TOOL

{more}

Do not pipe, search or process the results with any program, and open no other file.
Everything that you read is paid for. Right answers come first, and few tokens second.
At the end, write one JSON object to {answers},
from each question's number to its answer alone, as in {{"1": 7, "2": "some-name"}}.

{questions}"""
_WITH_RESULTS = """\
There is one more tool, which takes a JSON object of arguments:

    {command} toon_read '{{"result": "..."}}'

{schema}"""
_WITH_WHOLE = "The command prints the names of files. They are the result: view each of them whole."


def _tokens(text: str) -> int:
    return toon.count_tokens(text, "cl100k_base")


def start(run: Path, payloads: Path, logs: list[Path], is_whole: bool) -> None:
    documents = load_documents([payloads])
    tools = {name: documents[name] for name in OF_PAYLOADS}
    questions = [
        (name, question, answer(tools[name]))
        for name, each in OF_PAYLOADS.items()
        for question, answer in each.items()
    ]
    for number, log in enumerate(logs):
        text = read_log(log)[:_LOG_CHARACTERS].rpartition("\n")[0]
        tools[name := f"{log.stem}_log"] = planted(text, FAILURES[number], Random(number))
        questions += [(name, *each) for each in of_log(tools[name]).items()]
    run.mkdir(parents=True)
    state = {"is_whole": is_whole, "tools": tools, "questions": questions}
    (run / "state.json").write_text(json.dumps(state))

    root, python, folder = map(shlex.quote, map(str, [Path.cwd(), sys.executable, run]))
    command = f"cd {root} && {python} -m bench.agent {folder} call"
    more = _WITH_WHOLE if is_whole else _WITH_RESULTS
    print(
        _INSTRUCTIONS.format(
            command=command,
            more=more.format(command=command, schema=json.dumps(toon.Results().schema)),
            answers=run / "answers.json",
            questions="\n".join(f"{n}. {q[0]}: {q[1]}" for n, q in enumerate(questions, 1)),
        )
    )


def call(run: Path, state: Any, tool: str, arguments: str) -> None:
    results = toon.Results(_BUDGET, folder=run / "results")
    if tool == "toon_read" and not state["is_whole"]:
        print(text := results.toon_read(**json.loads(arguments)))
    elif tool not in state["tools"]:
        raise SystemExit(f"there is no tool {tool}; use {', '.join(state['tools'])}")
    elif not state["is_whole"]:
        print(text := results.show(state["tools"][tool]))
    else:
        value = state["tools"][tool]
        text = value if type(value) is str else toon.render(value, "json-compact")
        for at in range(0, len(text), _FILE_CHARACTERS):
            file = run / f"{tool}-{at // _FILE_CHARACTERS + 1}.txt"
            file.write_text(text[at : at + _FILE_CHARACTERS], "utf-8")
            print(file)
    with open(run / "calls.jsonl", "a") as calls:
        print(json.dumps({"tool": tool, "arguments": arguments, "text": text}), file=calls)


def score(run: Path, state: Any) -> None:
    answers = json.loads((run / "answers.json").read_bytes())
    wrong = [
        f"{number}. {question} {answers.get(str(number))!r} is not {right!r}"
        for number, (_, question, right) in enumerate(state["questions"], 1)
        if str(answers.get(str(number))).strip().lower() != str(right).lower()
    ]
    calls = [json.loads(line) for line in (run / "calls.jsonl").read_bytes().splitlines()]
    read = sum([_tokens(each["text"]) for each in calls])
    written = sum([_tokens(each["tool"] + each["arguments"]) for each in calls])
    total = len(state["questions"])
    row = [run.name, f"{total - len(wrong)} of {total}", len(calls), read, written]
    print_table("Tokens by cl100k_base", ["run", "right", "calls", "read", "written"], [row])
    print(*wrong, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the folder of one run")
    commands = parser.add_subparsers(dest="command", required=True)
    add = commands.add_parser("start").add_argument
    add("payloads", type=Path, help="the folder of recorded replies")
    add("logs", type=Path, nargs=2, metavar="LOG")
    add("--whole", action="store_true", help="give whole results, and no toon_read")
    add = commands.add_parser("call").add_argument
    add("tool")
    add("arguments", nargs="?", default="{}", help="a JSON object")
    commands.add_parser("score")
    args = parser.parse_args()
    run = args.run.resolve()
    if args.command == "start":
        return start(run, args.payloads, args.logs, args.whole)
    state = json.loads((run / "state.json").read_bytes())
    if args.command == "call":
        return call(run, state, args.tool, args.arguments)
    return score(run, state)


if __name__ == "__main__":
    main()
