"""cat folio:seed and folio:check"""

from typing import Annotated

import typer

from cat.api import Cat
from cat.cli.options import JsonOption, LibraryOption
from cat.cli.terminal import say, say_json
from cat.files import shown
from cat.wording import count
from rungs.request import as_text


def seed(
    entry: Annotated[str, typer.Option("--entry", metavar="ENTRY", help="The entry to start from.")],
    slug: Annotated[str, typer.Option("--slug", metavar="SLUG", help="The new document's folder in folio/.")],
    title: Annotated[str | None, typer.Option("--title", metavar="TITLE", help="The entry's by default.")] = None,
    author: Annotated[list[str] | None, typer.Option("--author", metavar="NAME", help="May be repeated.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a document, keeping the old one beside it.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    authors = [as_text(name) for name in author or ()]
    made = Cat(library=library).seed_folio(entry, slug, title and as_text(title), authors, force)
    if as_json:
        say_json(made)
        return
    say(f"Wrote {shown(made.path)}: {count(made.chapters, 'chapter')}, {count(made.blocks, 'block')}.")
    if made.replaced:
        say(f"The document that was there is kept in {shown(made.replaced)}.")


def check(
    names: Annotated[list[str] | None, typer.Argument(metavar="[SLUG]...", help="All documents by default.")] = None,
    write: Annotated[bool, typer.Option("--write", help="Make the nodes again from the modules.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Editing a block's text is not drift. Exits 1 if there is drift, and 2 if there is no document."""
    found = Cat().check_folio(*names or (), write=write)
    drifted = sum(map(bool, found.values()))
    if as_json:
        say_json([{"slug": slug, "drift": problems} for slug, problems in found.items()])
    else:
        for problems in filter(None, found.values()):
            say("\n".join(problems))
        say(f"{count(len(found), 'document')} checked: {drifted} with drift.")
    raise typer.Exit(1 if drifted else 0)
