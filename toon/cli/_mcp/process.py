"""The server's process: its life, and the lines that go to it and come from it."""

import os
import select
import shutil
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen
from threading import Lock, Thread
from typing import TypeAlias

from toon.cli._files import ReaderLeft, discard, output_to

FromClient: TypeAlias = Callable[[bytes], tuple[bytes, bytes]]  # For the server, for the client.
FromServer: TypeAlias = Callable[[bytes], bytes]

_IS_POSIX = sys.platform != "win32"
_SIGNALS = ("INT", "TERM", "HUP", "QUIT", "USR1", "USR2") if _IS_POSIX else ("INT", "TERM")
# It leads the server's process group, and kills that when our pipe closes, however we end.
_GUARD = f"trap '' {' '.join(_SIGNALS)}; read line; kill -s KILL 0"
_GRACE = 2  # Seconds for what the server started to end by itself.
_CHUNK = 1 << 16
_stdout_lock = Lock()


def serve(command: list[str], from_client: FromClient, from_server: FromServer) -> int:
    """Relay lines until the server has ended and its last one is out. Return its exit status."""
    server = _Server(command)
    numbers = [signal.Signals[f"SIG{name}"] for name in _SIGNALS]
    numbers = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    for number in numbers:
        signal.signal(number, lambda number, _: server.send_signal(number))
    ended, end = os.pipe()
    answers = Thread(target=_pass_down, args=(server, from_server, ended), daemon=True)
    answers.start()
    Thread(target=_pass_up, args=(server, from_client), daemon=True).start()

    status = server.process.wait()
    for number in numbers:
        signal.signal(number, signal.SIG_DFL)
    was_stopped = server.was_stopped
    if not was_stopped:
        server.send_signal(signal.SIGTERM)
    answers.join(_GRACE)
    server.kill_the_rest()
    os.close(end)
    if not was_stopped:
        answers.join()
    return status if status >= 0 else 128 - status


class _Server:
    """A launcher such as npx starts the real server as its child, so signals go to a group."""

    def __init__(self, command: list[str]) -> None:
        self.was_stopped = False
        self.guard = None
        if _IS_POSIX:
            guard = ["/bin/sh", "-c", _GUARD]
            self.guard = Popen(guard, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0)
        else:
            command = [shutil.which(command[0]) or command[0], *command[1:]]  # As for npx.cmd.
        group = self.guard.pid if self.guard else None
        try:
            self.process = Popen(command, stdin=PIPE, stdout=PIPE, process_group=group)
        except OSError:
            self.kill_the_rest()
            raise

    def send_signal(self, number: int) -> None:
        self.was_stopped |= number in (signal.SIGINT, signal.SIGTERM)
        with suppress(OSError):
            if not self.guard:
                return self.process.terminate()
            os.killpg(self.guard.pid, number)
            if self.process.returncode is None and os.getpgid(self.process.pid) != self.guard.pid:
                os.kill(self.process.pid, number)
        return None

    def kill_the_rest(self) -> None:
        if self.guard:
            with suppress(OSError):
                os.killpg(self.guard.pid, signal.SIGKILL)
            self.guard.communicate()


def _pass_up(server: _Server, from_client: FromClient) -> None:
    assert server.process.stdin
    with suppress(OSError, ReaderLeft), server.process.stdin as pipe:
        for line in _lines(sys.stdin.fileno()) if sys.stdin else ():
            onward, answer = from_client(line)
            pipe.write(onward)
            pipe.flush()
            _to_client(answer)


def _pass_down(server: _Server, from_server: FromServer, ended: int) -> None:
    assert server.process.stdout
    with suppress(OSError, ReaderLeft), server.process.stdout as pipe:
        for line in _lines(pipe.fileno(), ended):
            _to_client(from_server(line))
    with _stdout_lock:
        discard(sys.stdout)  # The client sees the end even if the server lives on.


def _to_client(line: bytes) -> None:
    if line:
        with _stdout_lock, output_to(None) as write:
            write(line)


def _lines(pipe: int, *ended: int) -> Iterator[bytes]:
    """Yield lines with their ends. Once `ended` is readable, wait for no other writer."""
    start: list[bytes] = []
    while not _IS_POSIX or pipe in select.select([pipe, *ended], [], [])[0]:
        if not (chunk := os.read(pipe, _CHUNK)):
            break
        *lines, rest = chunk.split(b"\n")
        for line in lines:
            line, start = b"".join([*start, line, b"\n"]), []
            yield line
        start.append(rest)
    if any(start):
        yield b"".join(start)
