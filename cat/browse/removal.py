"""Take an entry out of its library, with every copy of its text that the library keeps."""

from pathlib import Path

from cat import journal
from cat.browse.search import index
from cat.entry import links
from cat.entry.authored import authored_work
from cat.entry.bindings import ledger_path
from cat.entry.entry import Entry
from cat.entry.library import PAGES, Library
from cat.entry.verdicts import Verdicts
from cat.errors import CatError
from cat.files import dump_json, load_json
from cat.wording import count
from cat.workspace import Workspace

OCR = "ocr"
SLOW_CACHES = (OCR, PAGES, index.FILE)
"""Too slow to make again, so only the entry's own part of each is taken out."""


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


def remove(library: Library, entry: Entry, agreed: list[str]) -> None:
    """`agreed` is what `what_would_go` said. The withheld list and link decisions stay, for the source's return."""
    with library.lock():
        entry = Entry(entry.path)
        if not entry.looks_like_one() or what_would_go(library, entry) != agreed:
            raise CatError(f"{entry.slug} has changed in the meantime, and was not removed; run the command again")
        # Copies first: after a crash the entry is still there to be removed again, and no copy is left without it.
        links.forget(library, entry)
        for cache in (OCR, PAGES):
            library.drop_cache(f"{cache}/{entry.slug}")
        library.drop_caches(kept=SLOW_CACHES)
        library.remove(entry)
        journal.commit(library.path, _without_verdicts(library, entry.slug))
    index.purge(library)


def _without_verdicts(library: Library, slug: str) -> dict[Path, bytes | None]:
    """They name pictures by position, and would be laid over the next document to take the slug."""
    changes: dict[Path, bytes | None] = {path: None for path in [ledger_path(library, slug)] if path.exists()}
    verdicts = Verdicts(library)
    if slug in verdicts.slugs():
        content = load_json(verdicts.path)
        for key in ("verdicts", "attribution"):
            content.get(key, {}).pop(slug, None)
        changes[verdicts.path] = dump_json(content)
    return changes
