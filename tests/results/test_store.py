"""What is kept, where, and for how long."""

import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from shutil import rmtree

import pytest

import toon
from tests.results.model import ROWS, id_in
from tests.support import python
from toon._results import store

GONE = "call the tool that gave it again"


@pytest.fixture(params=["memory", "folder"])
def results(request, tmp_path):
    return toon.Results(100, folder=tmp_path / "kept" if request.param == "folder" else None)


def kept(results, *ids):
    return [GONE not in results.toon_read(id, raw=True) for id in ids]


@pytest.mark.parametrize("cap", [("MOST_BYTES", 25_000), ("MOST_RESULTS", 2)])
def test_what_is_longest_unused_goes_first(results, monkeypatch, cap):
    monkeypatch.setattr(store, *cap)
    a, b = [id_in(results.show(letter * 10_000)) for letter in "ab"]
    assert kept(results, a) == [True]
    c = id_in(results.show("c" * 10_000))
    assert kept(results, a, b, c) == [True, False, True]


def test_the_newest_stays_whatever_its_size(results, monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 25_000)
    small, large = [id_in(results.show("a" * size)) for size in (10_000, 30_000)]
    assert kept(results, small, large) == [False, True]


def test_threads_get_their_own_results(results):
    def work(n):
        return results.toon_read(id_in(results.show(f"{n:03} " * 900)), raw=True, limit=3)[:3]

    with ThreadPoolExecutor(8) as pool:
        assert [*pool.map(work, range(64))] == [f"{n:03}" for n in range(64)]


def test_a_folder_outlives_the_process(tmp_path):
    code = "import sys, toon; print(toon.Results(100, folder=sys.argv[1]).show([*range(999)]))"
    id = id_in(python("-c", code, tmp_path).stdout.decode())
    assert toon.loads(toon.Results(folder=tmp_path).toon_read(id, offset=-1)) == [998]
    assert GONE in toon.Results().toon_read(id)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
def test_only_what_was_cut_is_written_and_only_its_owner_can_read_it(tmp_path):
    results = toon.Results(100, folder=(folder := tmp_path / "a" / "b"))
    results.show(ROWS[:2])
    results.show(ROWS)
    assert [stat.S_IMODE(each.stat().st_mode) for each in (folder, *folder.iterdir())] == [
        0o700,
        0o600,
    ]


def test_an_id_is_never_a_path(tmp_path):
    id = id_in(toon.Results(100, folder=tmp_path).show(ROWS))
    [file] = tmp_path.iterdir()
    touched = file.stat().st_mtime_ns
    inner = toon.Results(folder=tmp_path / "inner")
    assert kept(inner, f"../{id}", str(tmp_path / id), "\0") == [False] * 3
    assert file.stat().st_mtime_ns == touched


@pytest.mark.parametrize("content", [b"", b"[1]", b"\xff"])
def test_a_damaged_file_counts_as_gone(tmp_path, content):
    results = toon.Results(100, folder=tmp_path)
    id = id_in(results.show(ROWS))
    [file] = tmp_path.iterdir()
    file.write_bytes(content)
    assert kept(results, id) == [False]
    assert kept(results, id_in(results.show(ROWS))) == [True]


def test_a_folder_may_be_wiped_and_other_files_in_it_are_left(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "MOST_RESULTS", 1)
    results = toon.Results(100, folder=(folder := tmp_path / "kept"))
    old = id_in(results.show(ROWS))
    rmtree(folder)
    results.show(ROWS[1:])
    (folder / "notes.txt").write_text("mine")
    assert kept(results, old, id_in(results.show(ROWS[2:]))) == [False, True]
    assert (folder / "notes.txt").exists()


def test_a_write_that_fails_leaves_no_file_and_the_result_stays_in_memory(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError("the disk is full")

    monkeypatch.setattr(store.os, "replace", fail)
    results = toon.Results(100, folder=tmp_path)
    with pytest.warns(UserWarning, match="in memory only: the disk is full"):
        id = id_in(results.show(ROWS))
    assert kept(results, id) == [True]
    assert not [*tmp_path.iterdir()]


def test_a_folder_that_cannot_be_made_is_refused_at_once(tmp_path):
    (file := tmp_path / "file").touch()
    with pytest.raises(toon.ToonError, match="cannot keep results in the folder"):
        toon.Results(folder=file)


def test_a_file_that_cannot_be_touched_is_still_read(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    id = id_in(toon.Results(100, folder=tmp_path).show(ROWS))
    monkeypatch.setattr(store.os, "utime", refuse)
    assert kept(toon.Results(folder=tmp_path), id) == [True]
