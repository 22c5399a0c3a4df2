"""Replace a file whole or not at all."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO

PARTIAL = ".partial"
"""The ending of a file that is still being written."""


@contextlib.contextmanager
def replacing(path: Path, durable: bool = False, locked: bool = False) -> Iterator[IO[bytes]]:
    """What is written takes the place of `path` at the end, unless there is an error.

    `durable` also outlasts a power cut. `locked` says that nobody else is writing `path`, so that what a killed
    writer left behind can be taken over.
    """
    partial = path.with_name(f".{path.name}{'' if locked else '.' + os.urandom(8).hex()}{PARTIAL}")
    partial.unlink(missing_ok=True)
    try:
        with partial.open("xb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
