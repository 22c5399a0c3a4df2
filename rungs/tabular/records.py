"""Lines of delimited text as records."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator

from msgspec import Struct

csv.field_size_limit(2**26)  # The default, 128 KB, is less than one outline on a map.


class Dialect(Struct, frozen=True):
    delimiter: str
    escape: str | None = None

    def reader(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.delimiter, escapechar=self.escape, skipinitialspace=True, strict=strict)


def records(lines: Iterable[str], dialect: Dialect, stray_quotes: list[int]) -> Iterator[list[str]]:
    """Parse `lines`. A quote that is never properly closed is kept as text, and its line number noted.

    Left to itself, the csv module would take every row up to the next quote into that one cell.
    """
    source = iter(lines)
    again: deque[str] = deque()
    record: list[str] = []
    done = 0

    def feed() -> Iterator[str]:
        while again:
            record.append(again.popleft())
            yield record[-1]
        for line in source:
            record.append(line)
            yield line

    while True:
        try:
            for row in dialect.reader(feed(), strict=True):
                done += len(record)
                record.clear()
                yield row
            return
        except csv.Error as error:
            done += 1
            if len(record) == 1 and "expected after" in str(error):
                yield next(dialect.reader([record[0].rstrip("\r\n")]))
            else:
                stray_quotes.append(done)
                yield record[0].rstrip("\r\n").split(dialect.delimiter)
            again.extendleft(reversed(record[1:]))
            record.clear()
