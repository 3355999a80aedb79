import io
import sys
from typing import NamedTuple

import pytest

from toon.cli._main import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(monkeypatch, capsys):
    """Run the converter in this process."""

    def run(*args, input=b""):
        data = input.encode() if isinstance(input, str) else input
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        try:
            status = main(args)
        except SystemExit as exit:
            status = exit.code
        return Result(status, *capsys.readouterr())

    return run
