"""cat library:viz"""

from pathlib import Path
from typing import Annotated

import typer

from cat.api import Cat
from cat.cli.options import JsonOption, LibraryOption
from cat.cli.terminal import progress_bar, say, say_json, tell
from cat.files import shown
from cat.wording import count


def viz(
    out: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="The site's folder; the workspace's site/ by default.")
    ] = None,
    title: Annotated[str, typer.Option("--title", metavar="TEXT", help="The site's name.")] = "Library",
    pages: Annotated[
        bool,
        typer.Option(
            "--pages", help="Add a picture of each page of PDFs and scans, so that readers can see the original."
        ),
    ] = False,
    no_draw: Annotated[
        bool, typer.Option("--no-draw", help="Crop nothing from the sources, and so use nothing but the library.")
    ] = False,
    then_open: Annotated[bool, typer.Option("--open", help="Open the site in your browser.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """The site works from disk and from any web host. A rebuild removes what is no longer to be published, and
    touches no file that it did not write. Exits 1 if an entry could not be shown."""
    with progress_bar("Building") as progress:
        site = Cat(library=library).site(out, title, not no_draw, pages, progress)
    for message in (*site.notes, *site.problems):
        tell(message)
    if as_json:
        say_json(site)
    else:
        withheld = f", {len(site.withheld):,} withheld" if site.withheld else ""
        removed = f" Removed {count(site.removed, 'file')} of an earlier build." if site.removed else ""
        say(f"Wrote {shown(site.index)}: {count(site.entries, 'entry', 'entries')}{withheld}.{removed}")
    if then_open:
        _open(site.index)
    raise typer.Exit(1 if site.problems else 0)


def _open(page: Path) -> None:
    import webbrowser

    if not webbrowser.open(page.resolve().as_uri()):
        tell(f"No browser was found here; open {shown(page)} in one.")
