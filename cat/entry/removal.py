"""Take entries out of their library, with the copies of their text in its graphs and caches."""

from pathlib import Path

from cat import journal
from cat.entry import holding, links
from cat.entry.authored import refuse_conflicts
from cat.entry.bindings import ledger_path
from cat.entry.editing import Changes
from cat.entry.entry import Entry
from cat.entry.library import OCR, PAGES, Library
from cat.entry.pruned import Pruned
from cat.entry.verdicts import Verdicts
from cat.errors import CatError

SLOW_CACHES = (OCR, PAGES, "search")
"""Too slow to make again, so only the entries' own part of each is taken out. The caller purges the search index."""


def remove(library: Library, entries: list[Entry]) -> None:
    """Hold the lock. Withholding and link decisions stay, for the source's return."""
    holding.settle(library, entries)
    # Copies first: after a crash the entry is still there to be removed again, and no copy is left without it.
    links.forget(library, *entries)
    library.drop_caches(kept=SLOW_CACHES)
    for entry in entries:
        for cache in (OCR, PAGES):
            library.drop_cache(f"{cache}/{entry.slug}")
        library.remove(entry)
    journal.commit(library.path, _without_verdicts(library, {entry.slug for entry in entries}))


def prune(library: Library, entries: list[Entry]) -> list[Path | CatError | None]:
    """Remove them, and keep their authored work. For each, where that is, or else why the entry stays."""
    if not entries:
        return []
    results: list[Path | CatError | None] = []
    pruned, going = Pruned(library), []
    with library.lock():
        for entry in (Entry(one.folder) for one in entries):
            if not entry.looks_like_one():
                results.append(None)
                continue
            try:
                refuse_conflicts(entry)
                results.append(pruned.keep(entry))
                going.append(entry)
            except CatError as error:
                results.append(error)
        remove(library, going)
    return results


def _without_verdicts(library: Library, slugs: set[str]) -> Changes:
    """They name pictures by position, and would be laid over the next document to take the slug."""
    changes: Changes = {path: None for slug in sorted(slugs) if (path := ledger_path(library, slug)).exists()}
    verdicts = Verdicts(library)
    if slugs.intersection(verdicts.slugs()):
        changes[verdicts.path] = verdicts.remove(slugs)
    return changes
