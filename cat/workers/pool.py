"""Supervised workers. One that hangs, crashes or runs out of memory costs its own task and no other."""

import contextlib
import os
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Pipe, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from cat.workers.worker import OUT_OF_MEMORY, Failure
from rungs.limits import Limits

Result = TypeVar("Result")

POLL_SECONDS = 0.5
"""A dead worker's own children can hold its pipe open, so we also look at the process itself this often."""
EXIT_SECONDS = 5
"""A failing Python closes its pipe before it has finished shutting down."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def supervised(
    tasks: Sequence[Callable[[], Result]], limits: Limits, jobs: int | None = None
) -> list[Result | Failure]:
    """Run a few tasks, each of which may be killed, and return their results in order."""
    with (
        TemporaryDirectory() as folder,
        contextlib.closing(Pool(jobs or available_cores(), limits, Path(folder))) as pool,
    ):
        results = dict(pool.run(tasks))
    return [results[position] for position in range(len(tasks))]


class _Worker:
    """A fresh interpreter rather than a fork, which is safe in any host program. It leads its own process group."""

    def __init__(self, limits: Limits, temporary: Path) -> None:
        self.connection, theirs = Pipe()
        # -P keeps the user's folder, which may hold any .py file, off the import path.
        program = [sys.executable, "-P", "-c", "from cat.workers.worker import serve; serve()"]
        with theirs:
            self.process = subprocess.Popen(
                [*program, *map(str, (theirs.fileno(), limits.stalled_seconds, limits.memory_bytes))],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=None if os.environ.get("CAT_DEBUG") else subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=os.environ | {"TMPDIR": str(temporary), "OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,
            )

    def last_status(self) -> int | None:
        """How a worker that has stopped answering ended, or None if it had to be killed by us."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(EXIT_SECONDS)
        status = self.process.returncode
        self.kill()
        return status

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.connection.close()
        self.process.communicate()


class Pool:
    def __init__(self, jobs: int, limits: Limits, temporary: Path) -> None:
        self.jobs, self._limits, self._temporary = jobs, limits, temporary
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, int] = {}

    def run(self, tasks: Sequence[Callable[[], Result]]) -> Iterator[tuple[int, Result | Failure]]:
        """Each task's position and result, as they finish. Tasks start in order."""
        waiting = deque(enumerate(tasks))
        self._dispatch(waiting)
        while self._busy:
            ready = wait([worker.connection for worker in self._busy], POLL_SECONDS)
            done = [w for w in self._busy if w.connection in ready or (not ready and w.process.poll() is not None)]
            results = [(self._busy[worker], self._collect(worker)) for worker in done]
            self._dispatch(waiting)
            yield from results

    def close(self) -> None:
        for worker in [*self._busy, *self._idle]:
            worker.kill()
        self._busy, self._idle = {}, []

    def _dispatch(self, waiting: deque[tuple[int, Callable[[], Result]]]) -> None:
        while waiting and len(self._busy) < self.jobs:
            if self._idle and self._idle[-1].process.poll() is not None:
                self._idle.pop().kill()
                continue
            worker = self._idle.pop() if self._idle else _Worker(self._limits, self._temporary)
            self._busy[worker], task = waiting.popleft()
            # If it has just died, collecting will say so.
            with contextlib.suppress(OSError):
                worker.connection.send(task)

    def _collect(self, worker: _Worker) -> Any:
        try:
            if not worker.connection.poll():
                raise EOFError
            result = worker.connection.recv()
            self._idle.append(worker)
        except (EOFError, OSError):
            result = Failure(self._cause(worker.last_status()))
        del self._busy[worker]
        return result

    def _cause(self, status: int | None) -> str:
        if status is None or status > 0:
            how = "stopped answering" if status is None else f"ended with status {status}"
            return f"its reader {how}; run `cat doctor`, and run this again with CAT_DEBUG=1 to see why"
        if status == -signal.SIGALRM:
            return (
                f"reading it made no progress for {self._limits.stalled_seconds} s and was stopped; "
                "if you trust the file, raise `stalled_seconds` under [limits] in cat.toml"
            )
        if status == -signal.SIGKILL:
            return f"its reader was killed, most likely because {OUT_OF_MEMORY}"
        how = (signal.strsignal(-status) if status else None) or "it left without an answer"
        return f"its reader crashed ({how}), so it may be damaged; if it opens elsewhere, save a new copy"
