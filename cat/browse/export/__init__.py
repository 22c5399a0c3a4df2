"""Publish a library as a graph, as retrieval chunks or as tables, without the text of its withheld entries."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Literal

import msgspec

from cat.browse.export import chunks
from cat.browse.texts import missing_text, one_at_a_time
from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.withheld import Withheld
from cat.errors import CatError
from cat.files import PARTIAL, locked, shown

Format = Literal["turtle", "nquads", "jsonld", "chunks", "csv"]
Guarded = Sequence[tuple[Library, Withheld]]


def export(
    libraries: Sequence[Library], form: Format, out: Path | IO[bytes], longest: int = chunks.LONGEST
) -> list[str]:
    """Write to a file or stream, or for `csv` to a folder. Returns notes on what was left out."""
    # Every list is read before the first byte is written.
    guarded = [(library, Withheld(library)) for library in libraries]
    notes: list[str] = []
    if isinstance(out, Path):
        _check_outside(out, libraries)
    if form == "csv":
        _write_tables(guarded, out, notes)
        return notes
    with _replacing(out) if isinstance(out, Path) else contextlib.nullcontext(out) as stream:
        if form == "chunks":
            for entry in _publishable(guarded, notes):
                notes += [f"{shown(entry.path)}: {gap}"] if (gap := missing_text(entry)) else []
                stream.write(msgspec.json.Encoder().encode_lines(chunks.chunks(entry, longest)))
        else:
            from cat.browse.export import graph

            graph.write(guarded, form, stream, notes)
    return notes


def _write_tables(guarded: Guarded, out: Path | IO[bytes], notes: list[str]) -> None:
    from cat.browse.export import tables

    if not isinstance(out, Path) or out.is_file():
        raise CatError("each table is a file of its own, so csv needs a folder; name one with --out DIR")
    if not tables.write(_publishable(guarded, notes), out, notes):
        notes.append("no document has a table to export; a dataset's rows stay in its source file")


def _publishable(guarded: Guarded, notes: list[str]) -> Iterator[Entry]:
    for library, withheld in guarded:
        for entry in one_at_a_time(library):
            if withheld.covers(entry):
                notes.append(f"{shown(entry.path)} is withheld, and was left out")
            else:
                yield entry


def _check_outside(out: Path, libraries: Sequence[Library]) -> None:
    for library in libraries:
        if out.resolve().is_relative_to(library.path):
            raise CatError(f"{out} is inside the library {library.name}; choose an --out beside it")


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """A failed export leaves the last one in place."""
    if path.is_dir():
        raise CatError(f"{path} is a folder, and this format is one file; name the file with --out")
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}{PARTIAL}")
    with locked(path.parent):
        try:
            partial.unlink(missing_ok=True)
            with partial.open("xb") as file:
                yield file
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
