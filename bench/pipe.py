"""The command line's CPU time, beside a one-line program, the official CLI and jq. POSIX only."""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import toon
from bench.common import print_table

_ROOT = Path(__file__).resolve().parent.parent
_OFFICIAL = Path(os.environ.get("TOON_OFFICIAL_CLI", _ROOT / "node_modules/.bin/toon"))
_TINY = '{"id": 1, "tags": ["a", "b"]}\n'
_OURS, _ONE_LINE = "toon", "one line"
_TO_TOON = "sys.stdout.write(toon.dumps(json.load(sys.stdin)))"
_TO_JSON = "sys.stdout.write(json.dumps(toon.loads(sys.stdin.read())))"


def _commands(decoding: bool) -> dict[str, list[str] | None]:
    """jq reads no TOON, so it is a yardstick for the JSON side alone."""
    ours = [sys.executable, "-m", "toon", *["-d"] * decoding]
    program = f"import json, sys, toon; {_TO_JSON if decoding else _TO_TOON}"
    official = [str(_OFFICIAL), "--decode" if decoding else "--encode"]
    return {
        _OURS: ours,
        _ONE_LINE: [sys.executable, "-c", program],
        "official CLI": official if _OFFICIAL.exists() and shutil.which("node") else None,
        "jq -c .": ["jq", "-c", "."] if shutil.which("jq") and not decoding else None,
    }


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _run(command: list[str], data: bytes, env: dict[str, str]) -> tuple[float, bytes]:
    """Run in an empty home, where no config applies."""
    before = _cpu_seconds()
    result = subprocess.run(command, input=data, capture_output=True, env=env, cwd=env["HOME"])
    if result.returncode:
        raise SystemExit(f"{' '.join(command)}: {result.stderr.decode()}")
    return _cpu_seconds() - before, result.stdout


def _row(data: bytes, decoding: bool, env: dict[str, str], rounds: int) -> list[Any]:
    """The commands take turns, and each keeps its best time."""
    commands = _commands(decoding)
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            if command:
                times[name].append(_run(command, data, env)[0])
    best = {name: min(each) for name, each in times.items() if each}
    milliseconds = [round(best[name] * 1000) if name in best else None for name in commands]
    return [*milliseconds, best[_OURS] / best[_ONE_LINE]]


def _checked_toon(name: str, as_json: bytes, env: dict[str, str]) -> bytes:
    """Convert a text there and back, which also fills the bytecode cache."""
    command = [sys.executable, "-m", "toon"]
    as_toon = _run(command, as_json, env)[1]
    back = _run([*command, "-d"], as_toon, env)[1]
    if json.loads(back, parse_float=Decimal) != json.loads(as_json, parse_float=Decimal):
        raise SystemExit(f"{name}: the round trip changes the data")
    return as_toon


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.pipe", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="a JSON document")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument(
        "--no-cache", action="store_true", help="let Python write no bytecode for the library"
    )
    args = parser.parse_args()
    inputs = {"tiny": _TINY.encode()} | {file.stem: file.read_bytes() for file in args.files}
    with TemporaryDirectory() as home:
        package = Path(toon.__file__).parent
        shutil.copytree(package, Path(home, "toon"), ignore=shutil.ignore_patterns("__pycache__"))
        env = {"PATH": os.environ["PATH"], "HOME": home, "LC_ALL": "C.UTF-8"}
        env |= {"PYTHONDONTWRITEBYTECODE": "1"} if args.no_cache else {}
        as_toon = {name: _checked_toon(name, data, env) for name, data in inputs.items()}
        for decoding, texts in [(False, inputs), (True, as_toon)]:
            rows = [[name, *_row(data, decoding, env, args.rounds)] for name, data in texts.items()]
            header = ["CPU ms", *_commands(decoding), f"{_OURS} / {_ONE_LINE}"]
            print_table("TOON to JSON" if decoding else "JSON to TOON", header, rows)


if __name__ == "__main__":
    main()
