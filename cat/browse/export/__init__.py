"""Publish a library as a graph, chunks, tables, Markdown or a bibliography, without any withheld text."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import msgspec

from cat.browse.export.chunks import Chunk, chunks
from cat.browse.scope import Scope
from cat.browse.texts import missing_text
from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.withheld import Withheld
from cat.errors import CatError
from cat.files import locked, shown
from rungs import atomic

GRAPHS = ("turtle", "nquads", "jsonld")


def export(scope: Scope, form: str, out: Path | IO[bytes], longest: int) -> list[str]:
    """Write to a file or stream, or for `csv` and `markdown` to a folder. Returns notes on what was left out."""
    # Every list is read before the first byte is written.
    guarded = [(library, Withheld(library)) for library in scope.libraries]
    notes: list[str] = []
    if form in GRAPHS and scope.entries:
        raise CatError("the graph is exported whole; leave out --entry, or choose from it with `cat library:query`")
    if isinstance(out, Path):
        _check_outside(out, scope.libraries)
    if form == "csv" or (form == "markdown" and isinstance(out, Path) and out.suffix != ".md"):
        _write_folder(scope, form, out, notes)
        return notes
    with _replacing(out) if isinstance(out, Path) else contextlib.nullcontext(out) as stream:
        if form in GRAPHS:
            from cat.browse.export import graph

            graph.write(guarded, form, stream, notes)
        else:
            stream.writelines(_lines(scope, form, longest, notes))
    return notes


def every_chunk(scope: Scope, longest: int, notes: list[str]) -> Iterator[Chunk]:
    for library, entry in _publishable(scope, notes):
        yield from chunks(entry, longest, scope.status(library, entry).source)


def _lines(scope: Scope, form: str, longest: int, notes: list[str]) -> Iterator[bytes]:
    if form == "chunks":
        yield from (msgspec.json.encode(chunk) + b"\n" for chunk in every_chunk(scope, longest, notes))
    elif form == "markdown":
        from cat.browse.export import markdown

        for position, entry in enumerate(entry for _, entry in _publishable(scope, notes) if entry.sections):
            divider = "" if len(scope.entries) == 1 else "\n" * bool(position) + f"<!-- entry {entry.slug} -->\n\n"
            yield (divider + markdown.document(entry)).encode()
    else:
        from cat.browse.export import bibliography

        works = [bibliography.work(library, entry) for library, entry in scope.walk()]
        yield bibliography.bibtex(works) if form == "bibtex" else bibliography.csl_json(works)


def _write_folder(scope: Scope, form: str, out: Path | IO[bytes], notes: list[str]) -> None:
    from cat.browse.export import folder, markdown, tables

    if not isinstance(out, Path) or out.is_file():
        raise CatError(f"{form} is written as several files, so it needs a folder; name one with --out DIR")
    entries = (entry for _, entry in _publishable(scope, notes))
    if form == "markdown":
        folder.write(markdown.files(entries), out)
    elif folder.write(tables.files(entries, notes), out) == [tables.INDEX]:
        notes.append("no document has a table to export; a dataset's rows stay in its source file")


def _publishable(scope: Scope, notes: list[str]) -> Iterator[tuple[Library, Entry]]:
    for library, entry in scope.walk():
        status = scope.status(library, entry)
        if status.withheld:
            notes.append(f"{shown(entry.path)} is withheld, and was left out")
            continue
        notes += [f"{shown(entry.path)}: {fact}" for fact in (*status.labels, missing_text(entry)) if fact]
        yield library, entry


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
    with locked(path.parent), atomic.replacing(path, locked=True) as file:
        yield file
