"""Tell a worker's supervisor that a long table is still being read."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from cat.workers.worker import heartbeat

Row = TypeVar("Row")

ROWS_PER_HEARTBEAT = 1000


def beating(rows: Iterable[Row]) -> Iterator[Row]:
    for number, row in enumerate(rows):
        if number % ROWS_PER_HEARTBEAT == 0:
            heartbeat()
        yield row
