"""The pool's work, on a Dask cluster whose workers see the sources, staging and library at the same paths."""

import atexit
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from cat.errors import CatError
from cat.workers.pool import Pool, Result
from cat.workers.worker import Failure
from rungs.limits import Limits

CONNECT_SECONDS = 10
IN_FLIGHT = 2_000
"""Tasks handed to the scheduler at a time. It holds each in memory, so a million at once would swamp it."""

_local = threading.local()


class Cluster:
    jobs = 1
    """The cores that one file may use: each of a worker's threads has its own task."""

    def __init__(self, address: str, limits: Limits, shared: Path) -> None:
        try:
            from distributed import Client
            from distributed.comm.addressing import get_address_host
        except ImportError:
            raise CatError("--scheduler needs Dask; install the `cluster` extra: pip install '.[cluster]'") from None
        try:
            # A Client given a malformed address hangs for half a minute when it is collected.
            get_address_host(address)
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise CatError(f"{address}: {error}; start `dask scheduler` and a `dask worker` first") from None
        self._limits = limits
        if blind := [worker for worker, sees in self._client.run(shared.is_dir).items() if not sees]:
            raise CatError(f"the worker {blind[0]} cannot see {shared.parent}; mount it at the same path there")

    def run(self, tasks: Sequence[Callable[[], Result]]) -> Iterator[tuple[int, Result | Failure]]:
        from distributed import as_completed

        submitted = (
            (self._client.submit(_supervised, task, self._limits, pure=False, priority=-position), position)
            for position, task in enumerate(tasks)
        )
        positions = dict(islice(submitted, IN_FLIGHT))
        finishing = as_completed(positions, loop=self._client.loop)
        for future in finishing:
            for following, position in islice(submitted, 1):
                positions[following] = position
                finishing.add(following)
            try:
                result = future.result()
            except Exception as error:
                result = Failure(f"the cluster could not finish it ({type(error).__name__}); ingest it again")
            yield positions.pop(future), result

    def close(self) -> None:
        self._client.close()


def _supervised(task: Callable[[], Result], limits: Limits) -> Result | Failure:
    """On a Dask worker, each thread keeps a process of ours, so that a bad file cannot take the worker down."""
    if getattr(_local, "limits", None) != limits:
        if hasattr(_local, "pool"):
            _local.pool.close()
        _local.limits, _local.pool = limits, Pool(1, limits, Path(tempfile.gettempdir()))
        atexit.register(_local.pool.close)
    pool: Pool = _local.pool
    [(_, result)] = pool.run([task])
    return result
