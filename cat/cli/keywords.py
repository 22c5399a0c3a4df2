"""cat library:keywords and library:keywords:check"""

import typer

from cat.api import Cat
from cat.cli.options import JsonOption, LibraryOption, library_arguments
from cat.cli.terminal import command_line, say, say_json
from cat.wording import count


def keywords(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """A keyword is frequent in its section or document and rare across the library, so one new entry can change
    them all. A library of fewer than three sections gets none."""
    changed = Cat(library=library).keywords_by_library(write=True)
    if as_json:
        say_json([{"library": name, "changed": slugs} for name, slugs in changed.items()])
        return
    for name, slugs in changed.items():
        say(f"{name}: the keywords of {count(len(slugs), 'entry', 'entries')} changed.")


def check(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    """Writes nothing. Exits 1 if a file is missing or out of date, and 2 if there is no entry."""
    stale = Cat(library=library).keywords_by_library()
    if as_json:
        say_json([{"library": name, "stale": slugs} for name, slugs in stale.items()])
    elif any(stale.values()):
        say("\n".join(f"{name}/{slug}: out of date" for name, slugs in stale.items() for slug in slugs))
        say(f"To write them again:\n  {command_line('library:keywords', *library_arguments(library))}")
    else:
        say("Every entry's keywords are up to date.")
    raise typer.Exit(1 if any(stale.values()) else 0)
