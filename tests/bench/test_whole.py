import json
from pathlib import Path
from random import Random

import pytest

from bench import odd_records, reading
from bench.records import ODDITIES, Planted, plant

JOBS = [{"ms": n * 7 % 500, "os": "mac" if n % 4 else "linux", "v": "x"} for n in range(600)]


def test_an_unknown_answer_is_neither_right_nor_wrong(capsys):
    Path("jobs.json").write_text(json.dumps(JOBS))
    reading.main(["write", "sheets", "jobs.json", "--whole"])
    key = json.loads(Path("sheets/key.json").read_text())["jobs"]
    assert key[0][2] == 600
    assert {kind for kind, _, _ in key} == {"size", "extreme", "count", "odd"}
    assert "# all 600" in Path("sheets/toon-page/jobs.md").read_text("utf-8")
    assert "# all 600" not in Path("sheets/toon-page-no-digest/jobs.md").read_text("utf-8")
    answers = {n: answer for n, (_, _, answer) in enumerate(key, 1)} | {1: 60, 2: "unknown"}
    Path("sheets/toon-page/jobs.answer").write_text(json.dumps(answers))
    reading.main(["grade", "sheets"])
    row = next(line for line in capsys.readouterr().out.split("\n") if "| toon-page " in line)
    assert [cell.strip() for cell in row.split("|")[2:5]] == [f"{len(key) - 2}", "1", "1"]


@pytest.mark.parametrize("oddity", ODDITIES)
def test_exactly_one_late_record_is_made_odd(oddity):
    rows = [job.copy() for job in JOBS]
    planted = plant(rows, oddity, Random(1))
    assert [at for at, row in enumerate(rows) if row != JOBS[at]] == [planted.at]
    assert planted.at >= 300


def test_a_page_must_give_the_oddity_with_its_own_index():
    planted = Planted(311, ("result",), "vanished")
    assert odd_records.tells_of("# all: result ok 399, vanished 1 [311]", planted)
    assert not odd_records.tells_of("# all: result vanished 1 [7]; ms 1 to 9 [311]", planted)
