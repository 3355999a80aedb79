"""What each release wrote still opens.

Released versions wrote each .toon and .toml file here, from the model-written value.json beside it.
0.3.0 wrote the files that bear its number, and config/auto.toml. 0.2.0 wrote the rest of repeats/
and repeated_lookalikes/, and config/dense.toml. 0.1.0 wrote all others. Never write them again.
"""

import json
import shutil
from pathlib import Path

import pytest

import toon
from tests.support import exact, pure_python

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    "path", sorted(HERE.glob("*/*.toon")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_its_text_reads_back_whole(path, run):
    value = exact(json.loads(path.with_name("value.json").read_bytes()))
    unpack = None if path.name.startswith(("lean", "canonical")) else True
    assert exact(toon.loads(path.read_bytes(), unpack=unpack)) == value
    with pure_python():
        assert exact(toon.loads(path.read_bytes(), unpack=unpack)) == value
    assert exact(json.loads(run(str(path), "--unpack" if unpack else "--no-unpack").out)) == value
    fields = value if type(value) is dict else {None: value}
    for key in [key for key in fields if type(fields[key]) is list]:
        with path.open("rb") as file:
            rows = [*toon.iterrows(file, key and [key], unpack=unpack)]
        assert exact(rows) == fields[key]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("new", {"format": "toon-packed", "delimiter": "pipe", "tokenizer": "estimate"}),
        ("edited", {"format": "auto", "delimiter": "\t"}),
        ("dense", {"format": "toon-dense"}),
        ("auto", {"format": "auto", "delimiter": "pipe", "tokenizer": "estimate"}),
    ],
)
def test_its_config_is_read(name, settings, run):
    Path(".toon").mkdir()
    shutil.copy(HERE / f"config/{name}.toml", ".toon/config.toml")
    assert {key: run("config", f"output.{key}").out[:-1] for key in settings} == settings
    assert run(input="1") == (0, "1\n", "")
