"""How the sources on disk differ from the entries, found without reading any that is new."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path

from msgspec import Struct

from cat.entry import identity
from cat.entry.identity import SourceState
from cat.entry.sources import Sources, presence
from cat.errors import DamagedFileError
from cat.review.documents import Document
from cat.workspace import LIBRARY, Workspace

UPLOADS = "uploads"
FOLLOWED = 0.5
"""The share of a folder's files that ingest has seen, if it was given the folder and not a file or two from it."""


class Change(Struct):
    kind: str
    slug: str
    library: Path
    ingest: str | None
    """The folder or file that would take it in."""


class _Source(Struct, gc=False):
    document: Document
    state: SourceState
    paths: list[str]
    """Its own first, then its copies'."""


class Folders:
    def __init__(self, workspace: Workspace, files_in: Callable[[str], list[str]]) -> None:
        self._root, self._files_in, self._sources = workspace.root, files_in, cache(Sources)
        self._seen: set[str] = set()
        self._by_top: defaultdict[str | None, list[_Source]] = defaultdict(list, {f"{self._root}/{UPLOADS}": []})
        """By the workspace's folder that holds them. None for those outside it or at its top, beside anything."""

    def add(self, document: Document, state: SourceState) -> None:
        paths = [str(document.staged.source)] if document.staged else []
        with contextlib.suppress(DamagedFileError):
            sources, stored = self._sources(document.library), identity.stored(document.entry)
            paths += filter(None, [sources.last_seen(document.entry.slug, stored)])
            paths += filter(None, map(sources.locate, stored.copies if stored else ()))
        self._seen.update(paths)
        root, path = f"{self._root}/", next(iter(paths), "")
        top, inside, _ = path.removeprefix(root).partition("/")
        self._by_top[root + top if inside and path.startswith(root) else None].append(_Source(document, state, paths))

    def changes(self) -> list[Change]:
        for library in {one.document.library for own in self._by_top.values() for one in own}:
            self._seen.update(map(os.fsdecode, self._sources(library).files))
        return [change for top, own in self._by_top.items() for change in self._changes_in(top, own)]

    def _changes_in(self, top: str | None, own: list[_Source]) -> list[Change]:
        is_uploads = top == f"{self._root}/{UPLOADS}"
        folder = top if is_uploads or not top else os.path.commonpath([one.paths[0].rpartition("/")[0] for one in own])
        files = self._files_in(folder) if folder and Path(folder).is_dir() else []
        new = sum(file not in self._seen for file in files)
        # A clone may have none of the sources, and nothing is gone for that.
        followed = folder if files and (is_uploads or len(files) - new >= FOLLOWED * len(files)) else None
        library = own[0].document.library.path if own else (self._root / LIBRARY).resolve()
        found = [Change("new", "", library, followed)] * new if followed else []
        for source in own:
            slug, library = source.document.entry.slug, source.document.library.path
            if source.state == "gone" or (followed and all(presence(path) == "absent" for path in source.paths)):
                found.append(Change("gone", slug, library, followed))
            elif source.state == "out-of-date":
                found.append(Change("out-of-date", slug, library, followed or next(iter(source.paths), None)))
        return found
