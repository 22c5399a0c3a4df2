"""cat library:jsonld"""

from typing import Annotated

import typer

from cat.api import Cat
from cat.cli.options import EntriesArgument, JsonOption, LibraryOption, library_arguments
from cat.cli.terminal import command_line, say, say_json
from cat.wording import count, some
from cat.workspace import Workspace


def jsonld(
    entries: EntriesArgument = None,
    library: LibraryOption = None,
    check: Annotated[bool, typer.Option("--check", help="Only report drift, and exit 1 if there is any.")] = False,
    as_json: JsonOption = False,
) -> None:
    chosen = Workspace().entries_to_check(entries, library)
    found = Cat(library=library).write_nodes(*entries or (), check_only=check)
    drifted = [(home, entry.slug, names) for home, entry in chosen if (names := found.get(entry.path))]
    if as_json:
        say_json([{"slug": slug, "library": home.name, "drifted": names} for home, slug, names in drifted])
    else:
        for home, slug, names in drifted:
            say(f"{home.name}/{slug}: {some(names)}")
        state = "have drifted" if check else "were regenerated"
        say(f"The nodes of {len(drifted)} of {count(len(chosen), 'entry', 'entries')} {state}.")
        if check and drifted:
            again = command_line("library:jsonld", *library_arguments(library))
            say(f"To regenerate them:\n  {again}")
    raise typer.Exit(1 if check and drifted else 0)
