"""A static site for browsing libraries, from disk or from any web host."""

import contextlib
import gc
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from cat.browse.viewer import memory, publishing
from cat.browse.viewer.entries import Built, LibraryPages, Options, Planned
from cat.browse.viewer.index import Index, grouped
from cat.browse.viewer.publishing import Output
from cat.browse.viewer.records import OpenEntry
from cat.browse.viewer.rendering import HOME, render, static_files
from cat.entry.library import Library
from cat.entry.slugs import folded
from cat.errors import CatError
from cat.files import shown
from cat.wording import some
from cat.workers.pool import Pool, available_cores
from rungs.limits import Limits

__all__ = ["Options", "Site", "build"]

ENTRIES_OPEN = 500
OBJECTS_BETWEEN_COLLECTIONS = 100_000


class Site(Struct):
    index: Path
    entries: int
    withheld: list[str]
    removed: int
    """How many files of an earlier build were taken away."""
    problems: list[str]
    """What the site lacks, or still holds, that somebody must see to."""
    notes: list[str]
    without_source: list[str]
    """The entries that lack pictures which only their sources can show."""
    built: int
    """How many entries were built anew. The others had not changed."""


def build(
    libraries: Sequence[Library],
    out: Path,
    options: Options,
    limits: Limits,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Site:
    """Nothing in `out` changes until the whole site is ready."""
    _keep_apart(libraries, out)
    last = memory.recall(libraries[0] if libraries else None, out, options)
    with _pool_on_demand(limits) as pool, _seldom_collected():
        plans = _plans([LibraryPages(library, options, pool) for library in libraries])
        with publishing.output(out, last.seen) as output:
            index = Index(last.groups, output)
            entries: list[tuple[Planned, Built]] = []
            for done in _build_entries(plans, last.entries, index, output):
                entries.append(done)
                progress(len(entries), len(plans))
            entries.sort(key=lambda pair: (folded(pair[1].title), pair[0].name))
            _write_library_page(entries, options.title, index.finish(), output)
            removed, left = output.publish()
            if libraries:
                by_name = {planned.name: built for planned, built in entries}
                memory.remember(libraries[0], out, memory.LastBuild(last.made_by, by_name, index.groups, output.seen))
    problems = sorted(problem for _, built in entries for problem in built.problems)
    problems += [problem for group in index.groups for problem in group.problems]
    notes = [note for _, built in entries for note in built.notes]
    if sourceless := [planned.name for planned, built in entries if built.needs_source]:
        notes.append(
            f"{some(sourceless)}: pictures that only the source can show are left out, since it has moved, changed or "
            "not been seen here; ingest it again, then build again"
        )
    withheld = [planned.name for planned, _ in entries if planned.withheld]
    anew = sum(built is not last.entries.get(planned.name) for planned, built in entries)
    return Site(out / HOME, len(entries), withheld, removed, problems + left, notes, sourceless, anew)


def _build_entries(
    plans: list[tuple[LibraryPages, Planned]], earlier: dict[str, Built], index: Index, output: Output
) -> Iterator[tuple[Planned, Built]]:
    """A group at a time, so that its pages and its index share one reading."""
    homes = {planned.name: pages for pages, planned in plans}
    for members in grouped([planned for _, planned in plans]):
        opened, readable = lru_cache(ENTRIES_OPEN)(OpenEntry), []
        for planned in members:
            built = earlier.get(planned.name)
            if not (built and _is_current(built, planned, output)):
                built = homes[planned.name].build(planned, opened(planned.folder), output.store)
            output.include(built.files)
            readable += [] if built.is_damaged else [planned]
            yield planned, built
        index.add(readable, opened)


def _is_current(built: Built, planned: Planned, output: Output) -> bool:
    """Whatever went wrong last time is tried again."""
    return built.key == planned.key and not (built.problems or built.needs_source) and output.holds(built.files)


def _write_library_page(entries: list[tuple[Planned, Built]], title: str, version: str, output: Output) -> None:
    totals = {unit: sum(built.counts.get(f"{unit}s", 0) for _, built in entries) for unit in ("page", "word")}
    cards = "".join(built.card for _, built in entries)
    has_sheets = any("sheets" in built.counts for _, built in entries)
    page = partial(render, "library.html", site=title, root="", version=version)
    home = page(size=len(entries), totals=totals, cards=cards, has_sheets=has_sheets)
    output.include({name: output.store(path.read_bytes()) for name, path in static_files().items()})
    output.include({HOME: output.store(home)})


@contextlib.contextmanager
def _pool_on_demand(limits: Limits) -> Iterator[Callable[[], Pool]]:
    with contextlib.ExitStack() as stack:

        @cache
        def pool() -> Pool:
            folder = stack.enter_context(TemporaryDirectory(prefix="cat-site-"))
            return stack.enter_context(contextlib.closing(Pool(available_cores(), limits, Path(folder))))

        yield pool


@contextlib.contextmanager
def _seldom_collected() -> Iterator[None]:
    """The cycle collector would search the records of every entry again and again. Templates do make a few cycles."""
    before = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def _keep_apart(libraries: Sequence[Library], out: Path) -> None:
    """Hosting a folder that holds a library would publish its withheld entries too."""
    if out.exists() and not out.is_dir():
        raise CatError(f"{shown(out)} is a file; give --out a folder")
    for library in libraries:
        if out.resolve().is_relative_to(library.path) or library.path.is_relative_to(out.resolve()):
            raise CatError(f"{shown(out)} and the library {library.name} overlap; give --out a folder of its own")


def _plans(libraries: list[LibraryPages]) -> list[tuple[LibraryPages, Planned]]:
    """Of entries that share a slug, the first keeps it as its name in the site, and the next is `slug~2`."""
    uses = Counter(folded(entry.slug) for pages in libraries for entry in pages.entries)
    taken: set[str] = set()

    def named(slug: str) -> tuple[str, bool]:
        if uses[key := folded(slug)] == 1:
            return slug, False
        endings = (f"~{number}" if number > 1 else "" for number in count(1))
        ending = next(one for one in endings if key + one not in taken and not (one and key + one in uses))
        taken.add(key + ending)
        return slug + ending, True

    return [(pages, one) for pages in libraries for one in pages.plan([named(entry.slug) for entry in pages.entries])]
