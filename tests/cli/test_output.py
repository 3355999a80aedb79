"""Every byte arrives, or the run fails; and a file stays the file that it was."""

import argparse
import errno
import io
import os
import signal
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from threading import Barrier, BrokenBarrierError

import pytest

from tests.cli.test_process import ROWS, start
from tests.support import IMPORT_PATH
from toon.cli import _config_edit, emit

PIPE = subprocess.PIPE
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices")


def shell(command, **env):
    script = f'toon() {{ "$0" -m toon "$@"; }}; {command}'
    env = os.environ | {"PYTHONPATH": IMPORT_PATH} | env
    return subprocess.run(["bash", "-c", script, sys.executable], env=env, capture_output=True)


class Trickle(io.RawIOBase):
    def __init__(self, error=None):
        self.data, self.error = b"", error

    def writable(self):
        return True

    def write(self, data):
        if self.error:
            raise self.error
        self.data += bytes(data[:3])
        return len(data[:3])


def test_a_short_write_is_continued(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(raw := Trickle(), write_through=True))
    emit({"name": "Zoë"}, argparse.Namespace(format="toon"))
    assert raw.data.decode() == "name: Zoë\n"


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_pipe_that_was_left_non_blocking_gets_everything(run, unbuffered):
    Path("rows.json").write_text(ROWS)
    ours, theirs = os.pipe()
    os.set_blocking(theirs, False)
    with start("rows.json", stdout=theirs, env={"PYTHONUNBUFFERED": unbuffered}) as process:
        os.close(theirs)
        with open(ours, "rb", 0) as pipe:
            out = b"".join(iter(lambda: pipe.read(100), b""))
    assert (process.returncode, out.decode()) == (0, run("rows.json").out)


@linux
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link"])
def test_a_name_for_stdout_appends_as_stdout_does(name):
    Path("log").write_text("old\n")
    Path("link").symlink_to("/dev/stdout")
    assert shell(f"echo 1 | toon -o {name} >> log").returncode == 0
    assert Path("log").read_text() == "old\n1\n"


@linux
@pytest.mark.parametrize("rest", ["> /dev/full", "-o /dev/full", "--version > /dev/full", ">&-"])
def test_a_failed_write_exits_with_1(rest):
    result = shell(f"echo 1 | toon {rest}", PYTHONUNBUFFERED="")
    assert (result.returncode, result.stderr.count(b"\n")) == (1, 1)


@linux
def test_a_full_stderr_does_not_change_the_status():
    assert shell("echo 1 | toon -v 2> /dev/full", PYTHONUNBUFFERED="").returncode == 0


def test_a_file_that_cannot_grow_is_left_alone():
    Path("rows.json").write_text(ROWS)
    Path("out").write_text("precious")
    result = shell("ulimit -f 8; toon rows.json -o out")
    assert (result.returncode, result.stderr) == (1, b"toon: error: out: File too large\n")
    assert (Path("out").read_text(), sorted(os.listdir())) == ("precious", ["out", "rows.json"])


@pytest.mark.parametrize("old", ["", "x", "a text that is longer than the new one"])
def test_hard_links_stay_one_file(run, old):
    Path("a").write_text(old)
    os.link("a", "b")
    assert run("-o", "a", input="[1]").status == 0
    assert Path("a").read_text() == Path("b").read_text() == "[1]: 1\n"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_file_keeps_its_owner(run):
    Path("a").touch()
    os.chown("a", 1234, 5678)
    assert run("-o", "a", input="1").status == 0
    assert (os.stat("a").st_uid, os.stat("a").st_gid, Path("a").read_text()) == (1234, 5678, "1\n")


@pytest.mark.parametrize("call", ["replace", "chown"])
def test_a_file_that_may_not_be_replaced_is_overwritten(run, monkeypatch, call):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "in use, or not ours")

    Path("a").write_text("[1, 2]")
    monkeypatch.setattr(os, call, refuse)
    assert run("a", "-o", "a").status == 0
    assert (Path("a").read_text(), os.listdir()) == ("[2]: 1,2\n", ["a"])


@pytest.mark.parametrize("name", ["new/", "new/."])
def test_a_folder_s_name_makes_no_file(run, name):
    assert (run("-o", name, input="1").status, os.listdir()) == (1, [])


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_run_that_is_killed_leaves_nothing(stop):
    Path("out").write_text("precious")
    heed_hangup = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # Even under nohup.
    with start("-f", "jsonl", "-o", "out", stdin=PIPE, preexec_fn=heed_hangup) as process:
        process.stdin.write(b"[1,2,3,4]\n" * 30_000)  # More than a pipe holds, so it is writing.
        process.stdin.flush()
        process.send_signal(stop)
        assert process.wait() == -stop
    assert (Path("out").read_text(), os.listdir()) == ("precious", ["out"])


def test_a_broken_pipe_in_the_data_is_a_failure(capsys):
    def rows():
        yield 1
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")

    with pytest.raises(SystemExit, match="1"):
        emit(rows(), argparse.Namespace(format="jsonl"))
    assert capsys.readouterr() == ("1\n", "toon: error: Broken pipe\n")


@pytest.mark.parametrize(("platform", "status"), [("win32", 0), ("linux", 1)])
def test_einval_is_a_closed_pipe_on_windows_only(monkeypatch, platform, status):
    raw = Trickle(OSError(errno.EINVAL, "Invalid argument"))
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=str(status)):
        patch.setattr(sys, "stdout", io.TextIOWrapper(raw))
        patch.setattr(sys, "platform", platform)
        emit(1, argparse.Namespace(format="toon"))


def test_two_config_calls_at_once_keep_both_settings(monkeypatch):
    path, both_have_read, edits = Path(".toon/config.toml"), Barrier(2), _config_edit._edits

    def slow_edits(*args):
        with pytest.raises(BrokenBarrierError):
            both_have_read.wait(0.3)
        return edits(*args)

    monkeypatch.setattr(_config_edit, "_edits", slow_edits)
    settings = {"format": "auto", "delimiter": "tab"}
    with ThreadPoolExecutor(2) as pool:
        [*pool.map(_config_edit.set_value, [path] * 2, settings, settings.values())]
    assert tomllib.loads(path.read_text()) == {"output": settings}
