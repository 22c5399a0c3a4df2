"""A folder of entries: finding them, and putting one in or taking one out whole."""

import contextlib
import functools
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from cat import journal, swap
from cat.entry.entry import Entry
from cat.files import locked, refuse_links, shown, write_atomically

CONTEXT = "context.jsonld"
PAGES = "pages"
"""The cache of rendered pages, with a folder for each entry."""
OCR = "ocr"
"""The cache of recognised pages, likewise."""
LINKS = "links"
DECISIONS = "decisions.jsonl"
"""The log of what people decided about links, in LINKS."""
CACHES = ".cat"
SOURCES = "sources"
"""How the names of the caches about sources begin. They hold no text."""
BINDINGS = ".verdicts"
VERDICTS = "image-verdicts.json"
WITHHELD = "withheld.json"
HOLDS = ".withheld"
PRUNED = ".pruned"
ATTRIBUTES = ".gitattributes"
OWN_NAMES = (CONTEXT, LINKS, CACHES, BINDINGS, VERDICTS, WITHHELD, HOLDS, PRUNED, ATTRIBUTES)
"""All that a library holds beside its entries."""
_PACKAGE = Path(__file__).parent.parent
_GIT_RULES = {
    b"* -text": b"# Entries are checked by digest, so git must not convert them.",
    b"/withheld.json merge=union": b"# A merge keeps what either branch withheld.",
    b"/image-verdicts.json merge=union": b"# A merge keeps the verdicts of both branches.",
    b"summaries.json merge=union": b"# A merge keeps the summaries of both branches.",
}
SCHEMAS = _PACKAGE / "schemas" if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parent / "schemas"
"""Inside the package when it is installed from a wheel, and beside it in a clone."""


class Instance(Struct, frozen=True, forbid_unknown_fields=True):
    """A published home for the workspace's nodes."""

    name: str
    iri_base: str


class Library(Struct, frozen=True):
    path: Path
    home: Path
    """The folder that holds the library's catalogue, if it has one."""
    instance: Instance | None = None
    others: tuple[Path, ...] = ()
    """The workspace's other libraries. What one withholds, they all do."""

    @property
    def name(self) -> str:
        return shown(self.path)

    def entries(self) -> list[Entry]:
        """Every entry, directly in the library or in a group's folder, by slug."""
        found = [entry for folder in self.folders() for entry in self.entries_in(folder)]
        return sorted(found, key=lambda entry: entry.slug)

    def folders(self) -> list[str]:
        """Those directly in it, each of which is an entry or a group."""
        return _folders(self.path)

    @staticmethod
    def entries_in(folder: str) -> list[Entry]:
        entry = Entry(folder)
        return [entry] if entry.looks_like_one() else list(filter(Entry.looks_like_one, map(Entry, _folders(folder))))

    def find(self, slug: str) -> Entry | None:
        if not slug or "/" in slug or slug.startswith("."):
            return None
        if not (direct := self.path / slug).is_symlink() and (entry := Entry(direct)).looks_like_one():
            return entry
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            for group in _groups(self.path, self.path.stat().st_mtime_ns):
                if not (inside := Path(group, slug)).is_symlink() and (entry := Entry(inside)).looks_like_one():
                    return entry
        return None

    def refuse_links(self) -> None:
        """A library may come from anyone, and git keeps links, which would lead our reads and writes out of it."""
        for name in OWN_NAMES:
            refuse_links(self.path / name)

    def graph_path(self, name: str) -> Path:
        """The file of one linker's graph."""
        return self.path / LINKS / f"{name}.jsonld"

    def cache(self, name: str) -> Path:
        """A place for something that can always be rebuilt, in a folder that ignores itself in git."""
        folder = self.path / CACHES
        if not (ignore := folder / ".gitignore").exists():
            folder.mkdir(parents=True, exist_ok=True)
            ignore.write_text("*\n")
        _refuse_links_once(folder / name)
        return folder / name

    def drop_caches(self, kept: tuple[str, ...] = ()) -> None:
        """Remove every cache that could hold the text of an entry that must no longer be here, but those `kept`."""
        for path in (self.path / CACHES).glob("*"):
            if not path.name.startswith((".", SOURCES, *kept)):
                self.drop_cache(path.name)

    def drop_cache(self, name: str) -> None:
        path = self.path / CACHES / name
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            with contextlib.suppress(FileNotFoundError, NotADirectoryError):
                path.unlink()

    @contextlib.contextmanager
    def lock(self, wait: bool = True) -> Iterator[None]:
        """Hold the library against other writers, first finishing whatever a crash cut short. Not re-entrant."""
        self.path.mkdir(parents=True, exist_ok=True)
        with locked(self.path, wait):
            swap.recover(self.path)
            journal.recover(self.path)
            yield

    def tidy(self) -> None:
        """Finish whatever a crash cut short, unless a writer is at work, which has then done so itself."""
        if any(os.path.lexists(self.path / name) for name in (swap.TRANSIT, journal.JOURNAL)):
            with contextlib.suppress(OSError), self.lock(wait=False):
                pass

    def furnish(self) -> None:
        """Write the library's own files. Hold the lock."""
        self.furnish_git()
        context, bundled = self.path / CONTEXT, (SCHEMAS / CONTEXT).read_bytes()
        if self.instance is None and not (context.exists() and context.read_bytes() == bundled):
            write_atomically(context, bundled)

    def furnish_git(self) -> None:
        """Tell git how to treat the library's files. Hold the lock."""
        rules = attributes.read_bytes() if (attributes := self.path / ATTRIBUTES).exists() else b""
        if lacking := [b"%b\n%b\n" % (why, rule) for rule, why in _GIT_RULES.items() if rule not in rules]:
            write_atomically(attributes, b"".join([rules and rules.rstrip(b"\n") + b"\n", *lacking]))

    def install(self, folder: Path, target: Path) -> None:
        """Move a finished entry to `target`, replacing what is there. Hold the lock."""
        self.furnish()
        swap.put(folder, target, self.path)

    def remove(self, entry: Entry) -> None:
        """Hold the lock."""
        swap.discard(entry.path, self.path)


@functools.cache
def _refuse_links_once(cache: Path) -> None:
    """A cache can hold a file for each request or entry, so only a command that uses it looks inside."""
    refuse_links(cache)


@functools.lru_cache(maxsize=8)
def _groups(library: Path, stamp: int) -> list[str]:
    """A batch may ask for thousands of slugs. `stamp` is only there to retire the cached answer."""
    return sorted(folder for folder in _folders(library) if not Entry(folder).looks_like_one())


def _folders(parent: Path | str) -> list[str]:
    parent = os.fspath(parent)
    try:
        with os.scandir(parent) as children:
            names = [child.name for child in children if child.is_dir(follow_symlinks=False)]
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [f"{parent}/{name}" for name in names if not name.startswith(".") and name != LINKS]
