import runpy
from pathlib import Path

import pytest

from tests.support import ROOT, package, python, vocabulary

PROGRAM = Path(__file__).with_name("typed_program.py")


@pytest.mark.slow
def test_mypy_passes_the_right_calls_and_fails_each_wrong_one():
    package("mypy")
    package("tiktoken")
    Path("program.py").write_bytes(PROGRAM.read_bytes())
    flags = ["--strict", "--follow-imports=silent", "--config-file="]
    result = python(
        "-m", "mypy", *flags, "program.py", env={"MYPYPATH": str(ROOT), "PYTHONPATH": ""}
    )
    assert result.returncode == 0, (result.stdout + result.stderr).decode()


def test_the_right_calls_run(capsys):
    encoding = package("tiktoken").get_encoding(vocabulary())
    runpy.run_path(PROGRAM)["right"](encoding)
    assert "[1]{id,name}:\n    1,Ada" in capsys.readouterr().out
