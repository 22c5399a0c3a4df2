"""cat ingest"""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option

from cat.api import Cat
from cat.cli import outcomes as report
from cat.cli.options import JsonOption, StagingOption
from cat.cli.terminal import progress_bar, tell
from cat.errors import CatError
from cat.workspace import STAGING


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
    replace: Annotated[bool, Option("--replace", help="Let a changed file replace its entry.")] = False,
    prune: Annotated[bool, Option("--prune", help="Remove the entries whose source has left the folder.")] = False,
    doc_id: Annotated[str | None, Option(metavar="SLUG", help="The entry's slug, in place of the file's name.")] = None,
    ocr: Annotated[
        Literal["auto", "never", "always"] | None, Option(help="When to read a page with Tesseract.  [default: auto]")
    ] = None,
    ocr_lang: Annotated[
        str | None, Option(metavar="LANG", help="auto, or Tesseract's languages, such as eng+fra.")
    ] = None,
    rung: Annotated[
        Literal["pdf-structure", "pdf-pages"] | None,
        Option(help="Split a PDF at its headings, the default, or into pages."),
    ] = None,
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
    whole_page: Annotated[bool, Option("--whole-page", help="Keep all of a web page, not only its article.")] = False,
    forget_options: Annotated[
        bool, Option("--forget-options", help="Do not keep the options that a file was read with before.")
    ] = False,
    base: Annotated[Path | None, Option(metavar="DIR", help="Take the text files as one source, rooted here.")] = None,
    upstream: Annotated[Path | None, Option(metavar="JSON", help="The repository and commit of that source.")] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The title of a text source.")] = None,
    image: Annotated[list[Path] | None, Option(metavar="FILE", help="An image of that source, kept by digest.")] = None,
    reference: Annotated[
        Path | None, Option(metavar="IDENTITY.json", help="Record the source and keep none of its text.")
    ] = None,
    expand: Annotated[
        bool, Option("--expand", help="Also ingest the members of each archive, and attachments.")
    ] = False,
    refresh_meta: Annotated[
        bool, Option("--refresh-meta", help="Only fill in the source block and docinfo of the file's entry.")
    ] = False,
    jobs: Annotated[int | None, Option(min=1, metavar="N", help="Files read at once.  [default: every core]")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Read on this Dask cluster.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would be done, and write nothing.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Exits 1 if anything was refused, or 2 if all that was refused is of no known type."""
    options: dict[str, Any] = {
        "promote": promote,
        "waive": tuple(waive or ()),
        "replace": replace,
        "prune": prune,
        "whole_page": whole_page or None,
        "forget_options": forget_options,
        "doc_id": doc_id,
        "ocr": ocr,
        "ocr_lang": ocr_lang,
        "by_page": rung and rung == "pdf-pages",
        "first_page_label": first_page_label,
        "image_files": False if no_image_files else None,
        "role_threshold": role_threshold,
        "text": text,
        "base": base,
        "upstream": upstream,
        "title": title,
        "images": tuple(image or ()),
        "reference": reference,
        "expand": expand,
        "jobs": jobs,
        "scheduler": scheduler,
        "dry_run": dry_run,
    }
    if not paths and (refresh_meta or prune or not promote):
        raise CatError("name a file or folder, or give --promote to promote what is staged")
    cat = Cat(library=library, staging=staging)
    with progress_bar("Ingesting") as progress:
        if not paths:
            outcomes = cat.promote(waive or (), doc_id, dry_run, progress)
        elif refresh_meta:
            outcomes = cat.refresh_meta(*paths, **options)
        else:
            outcomes = cat.ingest(*paths, progress=progress, **options)
    for note in cat.notes:
        tell(note)
    if not as_json and any(outcome.status == "refused" and outcome.unmet for outcome in outcomes):
        from cat.cli import promotion_prompt

        outcomes = promotion_prompt.offer(outcomes, library, staging, tuple(waive or ()))
    report.show(outcomes, sys.argv[1:], as_json)
    raise Exit(report.exit_code(outcomes))
