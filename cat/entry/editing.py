"""Change entries in a library, all or nothing."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from cat import journal
from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.errors import CatError
from cat.files import shown

Changes = dict[Path, bytes | None]


class EditedEntry(Entry):
    """An entry as it will be. What is written to it is collected in `changes`, and reads back from there."""

    def __init__(self, entry: Entry, changes: Changes) -> None:
        super().__init__(entry.path)
        if not self.looks_like_one():
            raise CatError(f"{shown(self.path)} has just been removed; `cat library:list` shows what is left")
        self._changes = changes

    def read(self, name: str) -> bytes | None:
        path = self.path / name
        return self._changes[path] if path in self._changes else super().read(name)

    def write(self, name: str, data: bytes, durable: bool = True) -> None:
        if self._differs(name, data):
            self._changes[self.file(name)] = data
            self._forget()

    def remove(self, name: str) -> None:
        self._changes[self.file(name)] = None
        self._forget()


@contextlib.contextmanager
def editing(library: Library) -> Iterator[Changes]:
    """Hold the lock, and make the changes together at the end, unless there is an error."""
    changes: Changes = {}
    with library.lock():
        yield changes
        if changes:
            library.furnish_git()
        journal.commit(library.path, changes)
