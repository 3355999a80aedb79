"""Fuzz the reply reader: python -m tests.fuzz.reply FOLDER -max_total_time=600

Only ToonDecodeError may escape, and a stream must read as its whole text does.
It needs the fuzz and test extras.
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["toon"]):
    import toon._reply

from pydantic import BaseModel

from tests.reply.streams import check_stream
from tests.reply.test_reader import SAMPLES

_WORDS = [
    *["```", "```toon\n", "```json\n", "~~~", "<think>", "</think>", "<eos>", "<|im_end|>"],
    *["<answer>", "</answer>", "<|channel|>final<|message|>", "\n  ", "\n  - ", "\n\n", ": ", "> "],
    *["<|inner_prefix|>", "<|inner_suffix|>", "<seed:eos>", "”", "’", "\\/", "\\times", "None"],
    *["[N]", "[2]{id,make}:\n", "[2:]", "{id?,make=x}", "*: dense $\n", "$1", "**: ", '{"id": 1}'],
]


class Car(BaseModel):
    id: int
    make: str | None = None


class Lot(BaseModel):
    cars: list[Car] = []


def check(data: bytes) -> None:
    choice, text = sum(data), data.decode(errors="surrogateescape")
    into = [None, None, None, None, Lot, list[Car], int][choice % 7]
    step = [1, 2, 7, 40, 999][choice % 5]
    _, reply = check_stream(text, range(0, len(text), step), into, partial=choice % 2 == 1)
    notes = reply.repairs if type(reply) is toon.Reply else [(reply[1], reply[0])]
    for line, message in notes:
        assert 1 <= line <= text.count("\n") + 1
        assert message.isprintable()


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    (folder / "inputs").mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(SAMPLES):
        (folder / "inputs" / f"seed-{number}").write_bytes(sample.encode())
    spelled = ["".join(f"\\x{byte:02x}" for byte in word.encode()) for word in _WORDS]
    (folder / "words").write_text("".join(f'"{word}"\n' for word in spelled))
    options = [
        f"-dict={folder}/words",
        f"-artifact_prefix={folder}/",
        "-max_len=300",
        "-timeout=10",
    ]
    atheris.Setup([sys.argv[0], f"{folder}/inputs", *options, *sys.argv[2:]], check)
    atheris.Fuzz()
