"""Keep Python's cycle collector out of a run."""

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def uncollected() -> Iterator[None]:
    """Millions of rows or marks make no cycles, and the collector would search them again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
