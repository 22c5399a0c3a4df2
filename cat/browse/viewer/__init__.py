"""A static site for browsing libraries, from disk or from any web host."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from cat.browse.viewer import publishing
from cat.browse.viewer.entries import Card, Shelf
from cat.browse.viewer.index import Index
from cat.browse.viewer.rendering import HOME, render, static_files
from cat.entry.library import Library
from cat.entry.slugs import folded
from cat.errors import CatError
from cat.files import shown
from cat.wording import some
from cat.workers.pool import Pool, available_cores
from rungs.limits import Limits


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
    """The entries that lack figures which only their sources can show."""


def build(
    libraries: Sequence[Library],
    out: Path,
    title: str = "Library",
    draw: bool = True,
    limits: Limits | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Site:
    """Nothing in `out` changes until the whole site is ready. With `draw`, drawn figures come from their sources."""
    _keep_apart(libraries, out)
    cards: list[Card] = []
    problems: list[str] = []
    notes: list[str] = []
    sourceless: list[str] = []
    with _workshop(limits or Limits()) as (draft, index, pool):
        shelves = [Shelf(library, title, pool if draw else None) for library in libraries]
        total = len(_slugs(shelves))
        for built in (built for shelf in shelves for built in shelf.build()):
            draft.add(built.files)
            index.add(built.card.slug, built.card.title, built.passages)
            cards.append(built.card)
            problems += built.problems
            notes += built.notes
            sourceless += [built.card.slug] if built.needs_source else []
            progress(len(cards), total)
        cards.sort(key=lambda card: (folded(card.title), card.slug))
        home = render("library.html", site=title, root="", cards=cards, version=index.finish())
        draft.add(static_files() | {HOME: home})
        removed, left = publishing.publish(draft, out)
    if sourceless:
        notes.append(
            f"{some(sourceless)}: figures that only the source can show are left out, since it has moved, changed or "
            "not been seen here; ingest it again, then build again"
        )
    withheld = [card.slug for card in cards if card.withheld]
    return Site(out / HOME, total, withheld, removed, problems + left, notes, sourceless)


@contextlib.contextmanager
def _workshop(limits: Limits) -> Iterator[tuple[publishing.Draft, Index, Pool]]:
    with TemporaryDirectory(prefix="cat-site-") as folder:
        draft = publishing.Draft(Path(folder))
        pool = Pool(available_cores(), limits, Path(folder))
        with contextlib.closing(Index(draft)) as index, contextlib.closing(pool):
            yield draft, index, pool


def _keep_apart(libraries: Sequence[Library], out: Path) -> None:
    """Hosting a folder that holds a library would publish its withheld entries too."""
    if out.exists() and not out.is_dir():
        raise CatError(f"{shown(out)} is a file; give --out a folder")
    for library in libraries:
        if out.resolve().is_relative_to(library.path) or library.path.is_relative_to(out.resolve()):
            raise CatError(f"{shown(out)} and the library {library.name} overlap; give --out a folder of its own")


def _slugs(shelves: list[Shelf]) -> dict[str, Path]:
    seen: dict[str, Path] = {}
    for path in (path for shelf in shelves for path in shelf.paths):
        if (other := seen.setdefault(folded(path.name), path)) != path:
            raise CatError(f"{shown(other)} and {shown(path)} share a slug; remove one, or name one with --library")
    return seen
