"""The rung for delimited text, which is streamed: memory does not grow with the rows."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from rungs import decoding, sniff
from rungs.document.blocks import Doubt
from rungs.facts import Dataset
from rungs.reading import Reading, Unread
from rungs.refusal import UnrecognisedError
from rungs.request import Request
from rungs.tabular.dialect import SEPARATOR_LINE, sniff_dialect
from rungs.tabular.grid import Grid
from rungs.tabular.records import Dialect, records

_DOS_END_MARK = "\x1a"


def read(request: Request) -> Reading:
    unread: list[Unread] = []
    encoding, dialect = _layout(request.path)
    grid = _grid(request, encoding, dialect, unread)
    sheet = replace(grid.measure(), delimiter=dialect.delimiter, delimiter_source="sniffed")
    guessed = None if encoding in decoding.UNICODE else f"The encoding is not stated; it was read as {encoding}."
    note = " ".join(filter(None, [*grid.remarks, guessed]))
    return Reading(Dataset("csv", [sheet]), note=note or None, unread=unread)


def doubts_of(path: Path) -> list[Doubt]:
    return decoding.encoding_doubts(_layout(path)[0])


def grids(request: Request, unread: list[Unread]) -> Iterator[Grid]:
    yield _grid(request, *_layout(request.path), unread)


def _layout(path: Path) -> tuple[str, Dialect]:
    encoding = decoding.encoding_of(_telling_bytes(path))
    dialect = sniff_dialect(sniff.read_head(path, sniff.SAMPLE_BYTES).decode(encoding, "replace")) if encoding else None
    if not encoding or not dialect:
        raise UnrecognisedError("it starts as a table but goes on as something else; save it again as CSV")
    return encoding, dialect


def _telling_bytes(path: Path) -> bytes:
    """The first stretch of the file that can show its encoding: the first accent may come on the last line."""
    with path.open("rb") as file:
        head = block = file.read(sniff.SAMPLE_BYTES)
        while block and block.isascii():
            block = file.read(sniff.SAMPLE_BYTES)
        # A character cut at the block's end would be too little to go by.
        return block + file.read(sniff.HEAD_BYTES) if block else head


def _grid(request: Request, encoding: str, dialect: Dialect, unread: list[Unread]) -> Grid:
    return Grid(request.stem, _rows(request.path, encoding, dialect, unread), request)


def _rows(path: Path, encoding: str, dialect: Dialect, unread: list[Unread]) -> Iterator[list[str]]:
    stray_quotes: list[int] = []
    undecodable: list[int] = []
    yield from records(chain.from_iterable(_lines(path, encoding, undecodable)), dialect, stray_quotes)
    for lines, why in (
        (stray_quotes, "a quotation mark is never closed, so it was read as text"),
        (undecodable, f"some characters are not valid {encoding}"),
    ):
        if lines:
            unread.append(Unread(f"line {lines[0]}" + (f" and {len(lines) - 1} more" if lines[1:] else ""), why))


def _lines(path: Path, encoding: str, undecodable: list[int]) -> Iterator[list[str]]:
    """In batches, so that the lines are not looked at one by one."""
    done = 0
    with path.open(encoding=encoding, errors="replace", newline="") as file:
        while lines := file.readlines(sniff.SAMPLE_BYTES):
            if "\ufffd" in "".join(lines):
                undecodable += [number for number, line in enumerate(lines, done + 1) if "\ufffd" in line]
            if not done and SEPARATOR_LINE.match(lines[0]):
                lines[0] = ""
            if lines[-1] == _DOS_END_MARK:
                lines[-1] = ""
            done += len(lines)
            yield lines
