"""cat library:list and library:remove"""

from typing import TYPE_CHECKING, Annotated

import typer

from cat.api import Cat, CatError
from cat.cli.marks import status_labels
from cat.cli.options import JsonOption, LibraryOption, library_arguments
from cat.cli.terminal import command_line, say, say_json, tell
from cat.wording import count, short

if TYPE_CHECKING:
    from cat.api.results import Listed

EntryArgument = Annotated[str, typer.Argument(metavar="ENTRY", help="A slug or an entry's folder.")]


def list_entries(library: LibraryOption = None, as_json: JsonOption = False) -> None:
    rows = Cat(library=library).entries()
    if as_json:
        say_json(rows)
        return
    several = len({row.library for row in rows}) > 1
    names = [f"{row.library}/{row.slug}" if several else row.slug for row in rows]
    width = max(map(len, names), default=0)
    for name, row in zip(names, rows, strict=True):
        say(f"{name:{width}}  {title_of(row)}  ({facts(row)})")
    tell(
        f"{count(len(rows), 'entry', 'entries')}." if rows else "No entries; add one with `cat ingest FILE --promote`."
    )


def title_of(row: "Listed") -> str:
    return f"{row.source}, proposed title: {short(row.proposed_title)}" if row.proposed_title else short(row.title)


def facts(row: "Listed") -> str:
    counts = [count(number, name.removesuffix("s")) for name, number in row.counts.items()]
    kind = {"paged": None, "tabular": "dataset"}.get(row.kind, row.kind)
    return ", ".join(filter(None, [kind, *counts, *status_labels(row.withheld, row.source_state), row.problem]))


def remove(
    entry: EntryArgument,
    yes: Annotated[bool, typer.Option("--yes", help="Remove it, and the work listed, without asking.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    library: LibraryOption = None,
    as_json: JsonOption = False,
) -> None:
    """The source file is never touched. At a terminal it asks first; anywhere else it needs --yes."""
    cat = Cat(library=library)
    removal = cat.removal(entry)
    name, work = f"{removal.library}/{removal.slug}", removal.authored_work
    tell("\n  ".join([f"This work goes with {name}:", *work]) if work else f"{name} holds no authored work.")
    again = command_line("library:remove", entry, *library_arguments(library), "--yes")
    if not dry_run and (yes or _agrees(name, again)):
        removal = cat.remove(entry, work)
    if as_json:
        say_json(removal)
    elif removal.removed:
        say(f"Removed {name}. Git history, and any site or export made earlier, may still hold its text.")
    else:
        say("Nothing was removed.")
    for note in cat.notes:
        tell(note)


def _agrees(name: str, again: str) -> bool:
    from cat import person
    from cat.cli import keys

    if not person.at_terminal():
        raise CatError(f"nothing was removed, since there is no terminal to ask at; to go on:\n  {again}")
    return keys.choose(f"Remove {name}?", ["Remove it"]) == 0
