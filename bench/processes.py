"""What needs a process of its own to measure: peak memory and import time. Linux only."""

import os
import subprocess
import sys
from pathlib import Path

_ROOT = Path(__file__).resolve().parent.parent
# Unlike getrusage, this peak does not inherit the parent's.
_PEAK = "next(int(l.split()[1]) for l in open('/proc/self/status') if l.startswith('VmHWM'))"


def _python(*args: str) -> subprocess.CompletedProcess[str]:
    env = {name: text for name, text in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, *args]
    result = subprocess.run(command, cwd=_ROOT, env=env, capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(result.stderr)
    return result


def peak_megabytes(code: str, setup: str = "") -> tuple[float, float]:
    """Return a new process's peak memory after `setup`, and after `code`."""
    script = f"{setup}\nbefore = {_PEAK}\n{code}\nprint(before, {_PEAK})"
    before, after = map(int, _python("-c", script).stdout.split())
    return before * 1024 / 1e6, after * 1024 / 1e6


def import_seconds(module: str) -> float:
    """Return the best of several imports, each in a new process, with a warm cache."""
    script = (
        f"import time; t = time.perf_counter(); import {module}; print(time.perf_counter() - t)"
    )
    return min(float(_python("-c", script).stdout) for _ in range(15))
