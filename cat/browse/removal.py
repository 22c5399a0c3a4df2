"""Take an entry out of its library, with every copy of its text that the library keeps."""

from pathlib import Path

from msgspec import Struct

from cat.browse.search import index
from cat.entry import removal
from cat.entry.authored import authored_work
from cat.entry.entry import Entry
from cat.entry.library import DECISIONS, LINKS, Library
from cat.entry.verdicts import Verdicts
from cat.entry.withheld import Withheld
from cat.errors import CatError
from cat.files import shown
from cat.wording import count
from cat.workspace import Workspace
from rungs.limits import Limits


class Removal(Struct):
    slug: str
    library: str
    authored_work: list[str]
    """What ingesting the source again would not bring back."""
    removed: bool


def removable(workspace: Workspace, name: str, only: Path | None) -> tuple[Library, Entry]:
    """Any folder can look like an entry, so it must lie in a library that the user has declared or named."""
    library, entry = workspace.entry(name, only)
    if library not in workspace.libraries(only) or entry.path == library.path:
        raise CatError(f"{name} is in none of this workspace's libraries; name its library with --library LIB")
    return library, entry


def what_would_go(library: Library, entry: Entry) -> list[str]:
    """A line for each kind of work that ingesting the source again would not bring back."""
    verdicts = len(Verdicts(library).of(entry.slug))
    lines = authored_work(entry)
    return lines + ([count(verdicts, "image verdict")] if verdicts else [])


def remove(library: Library, entry: Entry, agreed: list[str], limits: Limits) -> list[str]:
    """`agreed` is what `what_would_go` said. Returns notes on what stays, for the source's return."""
    withheld = Withheld(library).covers(entry)
    with library.lock():
        entry = Entry(entry.path)
        if not entry.looks_like_one() or what_would_go(library, entry) != agreed:
            raise CatError(
                f"{entry.slug} was not removed, since its authored work is not what was agreed to; ask again"
            )
        removal.remove(library, [entry])
    index.purge(library, limits)
    notes = ["Its item stays in withheld.json, so it will still be withheld if it is ingested again."] * withheld
    if (log := library.path / LINKS / DECISIONS).exists():
        notes.append(f"Link decisions stay in {shown(log)}, with the names of any of its records that were decided on.")
    return notes
