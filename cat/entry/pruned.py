"""The authored work of pruned entries: each entry without its text, kept until its source returns."""

import contextlib
import shutil
from functools import cached_property
from pathlib import Path

from cat import swap
from cat.entry import authored, identity, sidecars
from cat.entry.datasets import WRITTEN_FROM
from cat.entry.entry import MANIFEST, Entry
from cat.entry.library import PRUNED, Library
from cat.entry.record import RECORD
from cat.errors import DamagedFileError

_NEEDED = (*sidecars.KINDS, WRITTEN_FROM, RECORD, MANIFEST)
"""What holds narratives, and what says which text or picture each is about."""


class Pruned:
    def __init__(self, library: Library) -> None:
        self._library, self._folder = library, library.path / PRUNED

    @cached_property
    def _by_digest(self) -> dict[str, Entry]:
        found: dict[str, Entry] = {}
        for path in sorted(self._folder.glob(f"*/*/{identity.IDENTITY}")):
            with contextlib.suppress(DamagedFileError):
                if not path.parent.is_symlink():
                    found |= dict.fromkeys(identity.of(entry := Entry(path.parent)).editions, entry)
        return found

    def find(self, digest: str) -> Entry | None:
        entry = self._by_digest.get(digest)
        return entry if entry and entry.path.exists() else None

    def keep(self, entry: Entry) -> Path | None:
        """Where the entry's authored work now is; None if it has none. Hold the lock."""
        if not authored.authored_work(entry):
            return None
        document = identity.of(entry)
        names = {*_NEEDED, entry.marker or MANIFEST, *authored.added_files(entry)}
        names |= {section.path for section in authored.edited_sections(entry)}
        target = self._folder / document.id / entry.slug
        with swap.passage(self._library.path) as transit:
            copy = Entry(transit / "new")
            for name in sorted(names):
                if (path := entry.path / name).is_symlink() or path.exists():
                    (copy.path / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(path, copy.path / name, follow_symlinks=False)
            identity.write(copy, document)
            # Any that is there came from this very entry, in a run that was cut short.
            shutil.rmtree(target, ignore_errors=True)
            target.parent.mkdir(parents=True, exist_ok=True)
            copy.path.rename(target)
        return target

    def forget(self, kept: Entry) -> None:
        """Its work is back in an entry. Hold the lock."""
        swap.discard(kept.path.parent, self._library.path)
