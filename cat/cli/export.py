"""cat library:export and library:query"""

import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from cat.api import Cat
from cat.api.export import CHUNK_CHARACTERS, Format
from cat.cli.options import EntriesOption, JsonOption, LibraryOption
from cat.cli.terminal import say, say_json, tell
from cat.errors import CatError
from rungs.request import as_text

if TYPE_CHECKING:
    from rdflib.query import Result

TABLES_FOLDER = Path("export/tables")


def export(
    form: Annotated[Format, typer.Option("--format", case_sensitive=False, help="What to write.")],
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", metavar="PATH", help=f"A file (stdout), or a folder for markdown and csv ({TABLES_FOLDER})."
        ),
    ] = None,
    longest: Annotated[
        int, typer.Option("--max-chars", min=20, metavar="N", help="The longest chunk.")
    ] = CHUNK_CHARACTERS,
    entry: EntriesOption = None,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """A withheld entry keeps its place in the graph and the bibliography, and gives none of its text."""
    out = out or (TABLES_FOLDER if form == "csv" else None)
    if as_json and not out:
        raise CatError("--json reports on an export, which would be on stdout too; add --out FILE")
    cat = Cat(library=library)
    if out or not sys.stdout.isatty():
        cat.export(form, out or sys.stdout.buffer, longest, entry)
    else:
        cat.export(form, seen := io.BytesIO(), longest, entry)
        say(seen.getvalue().decode().removesuffix("\n"))
    for note in cat.notes:
        tell(note)
    if as_json:
        say_json({"format": form, "out": out, "notes": cat.notes})
    elif out:
        tell(f"Wrote {out}.")


def query(
    sparql: Annotated[str, typer.Argument(metavar="QUERY", help="SPARQL, a file that holds it, or - for stdin.")],
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """The prefixes dcterms, doco, prov, cat-harness, folio-assistant-core, link, rdf, rdfs and xsd are known.
    SELECT prints tab-separated rows, and CONSTRUCT N-Triples; --json gives SPARQL's JSON results, or JSON-LD."""
    cat = Cat(library=library)
    result = cat.query(_query_text(sparql))
    for note in cat.notes:
        tell(note)
    if as_json:
        say_json(msgspec.json.decode(result.serialize(format="json" if result.graph is None else "json-ld") or b""))
    else:
        for line in _lines(result):
            say(line)


def _query_text(given: str) -> str:
    if given == "-":
        return sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    if os.path.isfile(given):  # noqa: PTH113 - pathlib raises on a query too long to be a name
        return Path(given).read_text(encoding="utf-8-sig", errors="replace")
    if not any(mark in given for mark in " \n{<"):
        raise CatError(f"{as_text(given)}: there is no such file; give a query, its file, or - for stdin")
    return as_text(given)


def _lines(result: "Result") -> list[str]:
    if result.type == "ASK":
        return [str(result.askAnswer).lower()]
    if result.graph is not None:
        return sorted(filter(None, result.graph.serialize(format="nt").split("\n")))
    names = result.vars or []
    rows: list[Sequence[str | None]] = [names, *([row.get(name) for name in names] for row in result.bindings)]
    return ["\t".join("" if value is None else " ".join(value.split()) for value in row) for row in rows]
