"""Options that many commands share."""

from pathlib import Path
from typing import Annotated

import typer

LibraryOption = Annotated[
    Path | None, typer.Option("--library", metavar="LIB", help="Only this library, not every one in cat.toml.")
]
StagingOption = Annotated[Path, typer.Option("--staging", metavar="DIR", help="Where entries wait for promotion.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on stdout.")]
EntriesArgument = Annotated[
    list[str] | None, typer.Argument(metavar="[ENTRY]...", help="Slugs or entry folders; all by default.")
]
EntriesOption = Annotated[
    list[str] | None, typer.Option("--entry", metavar="ENTRY", help="Only this entry; may be repeated.")
]
PictureOption = Annotated[Path | None, typer.Option("--picture", metavar="FILE.png", help="Draw it, into this file.")]


def library_arguments(library: Path | None) -> list[object]:
    """For a command that we suggest, so that it covers what this one did."""
    return ["--library", library] if library else []
