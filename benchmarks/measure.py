"""Run something and say what it cost."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

CAT = Path(sys.executable).with_name("cat")
PROMOTE = ("--promote", "--waive", "image-descriptions")

# A process inherits its parent's peak memory, so the command is started from a small Python of its own.
_LAUNCHER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, status)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of the largest single process."""


def run(command: Sequence[object], folder: Path) -> Cost:
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    result = subprocess.run(launch, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True)
    seconds, cpu_seconds, peak, status = map(float, result.stdout.split())
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stderr}")
    return Cost(seconds, cpu_seconds, peak / (10**6 if sys.platform == "darwin" else 10**3))


def best(command: Sequence[object], folder: Path, runs: int = 5) -> Cost:
    return min(run(command, folder) for _ in range(runs))


def timed(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
