"""Where entries' sources are on this machine, and whether they still hold the bytes that were read.

An identity spells a path inside the workspace from the library, as `../docs/a.md`. A folder outside is known by its
name alone, as `.../shared-drive/a.md`, since every machine mounts it elsewhere; a cache says where it is here.
Paths are strings, because a large folder would spend most of its time making Paths.
"""

import contextlib
import os
import stat
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import msgspec

from cat.entry import identity
from cat.entry.entry import Entry
from cat.entry.identity import Identity, SourceState
from cat.entry.library import CACHES, SOURCES, Library
from cat.entry.slugs import document_slug
from cat.errors import CatError, DamagedFileError
from cat.files import file_sha256, shown
from rungs.atomic import replacing

OUTSIDE = ".../"
QUICK_BYTES = 2**20
"""Of a source that no ingest has seen on this machine, only a smaller one is read just to say whether it changed."""
SAMPLED = 20
"""Paths tried, to tell whether a folder is the one of that name which another machine ingested."""

_ESCAPES = {ord("%"): "%25"} | {0xDC00 + byte: f"%{byte:02X}" for byte in range(0x80, 0x100)}


class Seen(msgspec.Struct, array_like=True, gc=False):
    stamp: str
    sha256: str
    probe: bytes
    """What else ingest found out."""


def stamp_of(status: os.stat_result) -> str:
    """Changes whenever the file does."""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def recall(library: Library, name: str, shape: Any) -> Any:
    """One of the caches about sources, each a mapping. A damaged one is as good as none."""
    try:
        return msgspec.msgpack.decode((library.path / CACHES / f"{SOURCES}-{name}").read_bytes(), type=shape)
    except (OSError, UnicodeError, msgspec.DecodeError):
        return {}


def remember(library: Library, name: str, content: object) -> None:
    """On a full disk, or in a read-only library, nothing is remembered; that costs only time."""
    with (
        contextlib.suppress(OSError),
        library.lock(),
        replacing(library.cache(f"{SOURCES}-{name}"), locked=True) as file,
    ):
        file.write(msgspec.msgpack.encode(content))


class Sources:
    """Reading creates nothing."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._home, self._parent = os.path.join(library.home, ""), os.path.join(library.path.parent, "")
        self._new_folders: dict[str, bytes] = {}

    @cached_property
    def files(self) -> dict[bytes, Seen]:
        """By path, as ingest last saw them."""
        files: dict[bytes, Seen] = recall(self._library, "files", dict[bytes, Seen])
        return files

    @cached_property
    def _folders(self) -> dict[str, str]:
        """Where each outside folder is, with a final slash, by its name."""
        return {name: os.fsdecode(path) for name, path in recall(self._library, "folders", dict[str, bytes]).items()}

    def save(self, files: bool = True) -> None:
        """Do not hold the library's lock."""
        if files:
            remember(self._library, "files", self.files)
        if self._new_folders:
            known = recall(self._library, "folders", dict[str, bytes])
            remember(self._library, "folders", known | self._new_folders)

    def locate(self, spelt: str | None) -> str | None:
        """The absolute path; None if its folder has not been seen on this machine."""
        if not spelt or "\0" in (path := unquote(spelt, errors="surrogateescape")):
            return None
        if path.startswith(OUTSIDE):
            name, rest = _split(spelt)
            return (folder := self._folders.get(name)) and (folder + rest).rstrip("/")
        if path.startswith("../") and not path.startswith("../.."):
            return self._parent + path[3:]
        return os.path.normpath(os.path.join(self._library.path, path))

    def spell(self, path: str) -> str:
        """As an identity keeps it. A file's name need not be text, so such bytes are percent-encoded."""
        if f"{path}/".startswith(self._home):
            return os.path.relpath(path, self._library.path).translate(_ESCAPES)
        name = self._outside_folder(path) or self._name_folder(os.path.dirname(path), set())
        return f"{OUTSIDE}{name}/{path[len(self._folders[name]) :]}".translate(_ESCAPES)

    def meet(self, folders: Iterable[str], known: Iterable[Identity]) -> None:
        """Find out which of the library's outside folders these are, or else name them."""
        outside = [one for one in folders if not (f"{one}/".startswith(self._home) or self._outside_folder(one))]
        if not outside:
            return
        expected: defaultdict[str, list[str]] = defaultdict(list)
        for document in known:
            if document.path and document.path.startswith(OUTSIDE):
                name, rest = _split(document.path)
                expected[name] += [rest] if document.state != "gone" else []
        lost = {name: paths for name, paths in expected.items() if not _has_files(self._folders.get(name))}
        for folder in sorted(outside):
            if not self._outside_folder(folder) and not self._recognise(folder, lost):
                self._name_folder(folder, set(expected))

    def meet_staged(self, staged: list[tuple[str, str | None]]) -> None:
        """Each is a path and its spelling. Staging for a library that was not there yet could note no folder in it."""
        for path, spelt in staged:
            if spelt and spelt.startswith(OUTSIDE) and not self.locate(spelt):
                name, rest = _split(spelt)
                self._note_folder(name, path.removesuffix(rest))

    def _recognise(self, folder: str, lost: dict[str, list[str]]) -> bool:
        """By its name, and by holding most of the files that it should."""
        for above in (Path(folder), *Path(folder).parents):
            for name in [name for name in lost if name.partition("~")[0] == _name_of(above)]:
                tried = lost[name][:: len(lost[name]) // SAMPLED + 1]
                if 2 * sum(presence(f"{above}/{path}") != "absent" for path in tried) >= len(tried):
                    self._note_folder(name, str(above))
                    del lost[name]
                    return True
        return False

    def _outside_folder(self, path: str) -> str | None:
        holding = (name for name, folder in self._folders.items() if f"{path}/".startswith(folder))
        return max(holding, key=lambda name: len(self._folders[name]), default=None)

    def _name_folder(self, folder: str, taken: set[str]) -> str:
        names = (_name_of(Path(folder)) + (f"~{number}" if number > 1 else "") for number in count(1))
        self._note_folder(name := next(one for one in names if one not in taken and one not in self._folders), folder)
        return name

    def _note_folder(self, name: str, folder: str) -> None:
        self._folders[name] = os.path.join(folder, "")
        self._new_folders[name] = os.fsencode(self._folders[name])

    def state(self, entry: Entry, document: Identity) -> SourceState:
        """By the file itself where it is at hand, so that an edit shows before the next ingest; else as recorded."""
        path = self.locate(document.path)
        try:
            if path is None or not stat.S_ISREG((status := os.stat(path)).st_mode):
                return document.state
            if (seen := self.files.get(os.fsencode(path))) and seen.stamp == stamp_of(status):
                same = seen.sha256 == document.digest
            elif status.st_size != entry.source.get("bytes", status.st_size):
                same = False
            elif seen or status.st_size <= QUICK_BYTES:
                same = file_sha256(Path(path)) == document.digest
            else:
                return document.state
        except (OSError, DamagedFileError):
            return document.state
        return "current" if same else "gone" if document.state == "gone" else "out-of-date"

    @cached_property
    def _first_release_paths(self) -> dict[str, str]:
        """By slug. The first release kept paths only here, in a cache."""
        if not (file := self._library.path / CACHES / f"{SOURCES}.sqlite").exists():
            return {}
        import sqlite3

        with contextlib.suppress(sqlite3.Error, TypeError), contextlib.closing(sqlite3.connect(file)) as database:
            rows = database.execute("SELECT slug, path FROM origins").fetchall()
            return {slug: os.path.normpath(self._library.path / os.fsdecode(path)) for slug, path in rows}
        return {}

    def last_seen(self, slug: str, document: Identity | None) -> str | None:
        """`document` is None for an entry that has no identity yet."""
        return self.locate(document.path) if document else self._first_release_paths.get(slug)


def _split(spelt: str) -> tuple[str, str]:
    """An outside folder's name, and the path beneath it."""
    name, _, rest = unquote(spelt, errors="surrogateescape").removeprefix(OUTSIDE).partition("/")
    return name, rest


def _name_of(folder: Path) -> str:
    return os.fsencode(folder.name).decode(errors="replace").replace("~", "-") or "root"


def _has_files(folder: str | None) -> bool:
    with contextlib.suppress(OSError):
        return bool(folder and os.listdir(folder))
    return False


def presence(path: str) -> str:
    """`absent`, `inside` a file such as an archive, or else `present`, as is one that we may not look for."""
    try:
        os.lstat(path)
    except FileNotFoundError:
        return "absent"
    except NotADirectoryError:
        return "inside"
    except OSError:
        pass
    return "present"


def displayed(spelt: str) -> str:
    """A source's path for people: its folders, without the way to them."""
    return "/".join(part for part in unquote(spelt).split("/") if part.strip("."))


def cited_path(entry: Entry) -> str | None:
    """The source's path, if its name is one that others share, as its slug shows; None if its name will do."""
    with contextlib.suppress(DamagedFileError):
        is_qualified = entry.slug.endswith(f"-{document_slug(entry.source.get('file') or '')}")
        if is_qualified and entry.source.get("digest") != "listing" and (path := identity.of(entry).path):
            return displayed(path)
    return None


@contextlib.contextmanager
def source_file(library: Library, entry: Entry, seen_at: Path | None = None) -> Iterator[Path]:
    """The very bytes that the entry was read from, or a CatError that says which file to ingest again."""
    last_seen = Sources(library).last_seen(entry.slug, identity.stored(entry))
    path = seen_at or (Path(last_seen) if last_seen else None)
    with tempfile.TemporaryDirectory() as scratch:
        found = path and _reach(path, Path(scratch))
        if not found or file_sha256(found) != entry.source.get("sha256"):
            state = f"{shown(path)} has {'changed' if found else 'gone'}" if path else "it has not been seen here"
            raise CatError(f"{entry.slug} needs its source, and {state}; ingest {entry.source.get('file', 'it')} again")
        yield found


def _reach(path: Path, scratch: Path) -> Path | None:
    """A path may run on through an archive to one of its members, which is then copied out."""
    if path.is_file():
        return path
    archive = next((parent for parent in path.parents if parent.is_file()), None)
    if archive is None:
        return None
    from rungs.members import copy_out

    return copy_out(archive, PurePosixPath(path.relative_to(archive)), scratch)
