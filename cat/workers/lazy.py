"""One supervised worker, started only if a task turns up."""

import contextlib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from cat.errors import CatError
from rungs.limits import Limits

if TYPE_CHECKING:
    from cat.workers.pool import Pool

Result = TypeVar("Result")


class LazyWorker(contextlib.ExitStack):
    def __init__(self, limits: Limits) -> None:
        super().__init__()
        self.limits = limits

    @cached_property
    def _pool(self) -> "Pool":
        from tempfile import TemporaryDirectory

        from cat.workers.pool import Pool

        folder = Path(self.enter_context(TemporaryDirectory()))
        return self.enter_context(contextlib.closing(Pool(1, self.limits, folder)))

    def run(self, task: Callable[[], Result]) -> Result:
        """A task that fails, hangs or crashes raises CatError."""
        from cat.workers.worker import Failure

        ((_, result),) = self._pool.run([task])
        if isinstance(result, Failure):
            raise CatError(result.reason)
        return result
