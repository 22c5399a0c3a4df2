"""cat ingest"""

import contextlib
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from cat.cli import outcomes as report
from cat.cli.options import JsonOption, StagingOption
from cat.cli.terminal import progress_bar, tell
from cat.entry import verdicts
from cat.entry.staging import Staging
from cat.errors import CatError, DamagedFileError
from cat.ingest import batch
from cat.ingest.outcome import exit_code
from cat.ingest.settings import Settings
from cat.ingest.staged import promote_staged
from cat.wording import NAMED
from cat.workspace import STAGING, Workspace


def ingest(
    paths: Annotated[
        list[Path] | None, Argument(metavar="[FILE|DIR]...", help="With none, --promote takes what is staged.")
    ] = None,
    library: Annotated[Path | None, Option(metavar="LIB", help="The library to fill.  [default: library]")] = None,
    staging: StagingOption = STAGING,
    promote: Annotated[bool, Option("--promote", help="Run the gate, then move each entry into its library.")] = False,
    waive: Annotated[
        list[str] | None,
        Option(metavar="REQUIREMENT", help="Promote though image-descriptions or text-coverage is unmet."),
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Let a changed file replace the entry under its slug.")] = False,
    doc_id: Annotated[str | None, Option(metavar="SLUG", help="The entry's slug, in place of the file's name.")] = None,
    ocr: Annotated[Literal["auto", "never", "always"], Option(help="When to read a page with Tesseract.")] = "auto",
    ocr_lang: Annotated[str, Option(metavar="LANG", help="Tesseract's languages, such as eng+fra.")] = "eng",
    rung: Annotated[
        Literal["pdf-structure", "pdf-pages"], Option(help="Split a PDF at its headings, or into pages.")
    ] = "pdf-structure",
    first_page_label: Annotated[
        str | None, Option(metavar="LABEL", help="Split into pages, numbered on from this printed label.")
    ] = None,
    no_image_files: Annotated[
        bool, Option("--no-image-files", help="List images without writing their bytes.")
    ] = False,
    role_threshold: Annotated[
        float | None, Option(metavar="SHARE", help="Record images that cover less of the page as furniture.")
    ] = None,
    text: Annotated[bool, Option("--text", help="Read as text; in a folder, whatever no other rung takes.")] = False,
    base: Annotated[Path | None, Option(metavar="DIR", help="Take the text files as one source, rooted here.")] = None,
    upstream: Annotated[Path | None, Option(metavar="JSON", help="The repository and commit of that source.")] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The title of a text source.")] = None,
    image: Annotated[list[Path] | None, Option(metavar="FILE", help="An image of that source, kept by digest.")] = None,
    reference: Annotated[
        Path | None, Option(metavar="IDENTITY.json", help="Record the source and keep none of its text.")
    ] = None,
    expand: Annotated[bool, Option("--expand", help="Also ingest each member of an archive.")] = False,
    refresh_meta: Annotated[
        bool, Option("--refresh-meta", help="Only fill in the source block and docinfo of the file's entry.")
    ] = False,
    jobs: Annotated[int | None, Option(min=1, metavar="N", help="Files read at once.  [default: every core]")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Read on this Dask cluster.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would be done, and write nothing.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Exits 1 if anything was refused, or 2 if all that was refused is of no known type."""
    settings = Settings(
        library=library,
        staging=staging,
        promote=promote,
        waive=tuple(waive or ()),
        replace=replace,
        doc_id=doc_id,
        ocr=ocr,
        ocr_lang=ocr_lang,
        by_page=rung == "pdf-pages",
        first_page_label=first_page_label,
        image_files=not no_image_files,
        role_threshold=role_threshold,
        text=text,
        base=base,
        upstream=upstream,
        title=title,
        images=tuple(image or ()),
        reference=reference,
        expand=expand,
        jobs=jobs,
        scheduler=scheduler,
        dry_run=dry_run,
    )
    if not paths and (refresh_meta or not promote):
        raise CatError("name a file or folder, or give --promote to promote what is staged")
    workspace, waiting = Workspace(), Staging(staging)
    homes = [library] if paths or library else sorted({staged.library for staged in waiting.entries()})
    with progress_bar("Ingesting") as progress:
        if not paths:
            outcomes = promote_staged(workspace, settings, progress)
        elif refresh_meta:
            from cat.ingest import refresh

            outcomes = refresh.refresh_meta(workspace, paths, settings)
        else:
            outcomes = batch.ingest(workspace, paths, settings, progress)
    for home in [] if dry_run else homes:
        _tell_of_orphans(workspace, home, waiting)
    if not as_json and any(outcome.status == "refused" and outcome.unmet for outcome in outcomes):
        from cat.cli import ways_on

        outcomes = ways_on.offer(outcomes, settings)
    report.show(outcomes, sys.argv[1:], as_json)
    raise Exit(exit_code(outcomes))


def _tell_of_orphans(workspace: Workspace, library: Path | None, staging: Staging) -> None:
    """They refuse nothing, since a verdict may precede its entry. Nor may a damaged file hide the run's outcomes."""
    with contextlib.suppress(DamagedFileError):
        orphans = list(verdicts.orphans(workspace.library(library), staging).values())
        for message in orphans[:NAMED]:
            tell(message)
        if len(orphans) > NAMED:
            tell(f"`cat check:library-qa` lists all {len(orphans):,} such slugs.")
