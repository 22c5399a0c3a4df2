"""Bring a folder in line with a finished site, touching only files that we wrote.

The ledger lists each file's digest before the file is written, so a build that is killed leaves nothing unlisted.
"""

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO

from cat.errors import CatError, DamagedFileError
from cat.files import PARTIAL, dump_json, file_sha256, locked, parse_json, sha256, shown, write_atomically
from cat.ledgers import SITE_LEDGER

ENTRIES = "entries"

Files = dict[str, str]
"""Digests, by name in the site."""
Ledger = dict[str, list[str]]
Seen = dict[str, tuple[int, int, str]]
"""By name: a file's inode and time of last change, and the digest that it then had."""


@contextlib.contextmanager
def output(folder: Path, seen: Seen) -> Iterator["Output"]:
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder), TemporaryFile() as spool:
        yield Output(folder, seen, spool)


class Output:
    """The site's folder, and what it is to hold. New content waits in one nameless file until all is ready."""

    def __init__(self, folder: Path, seen: Seen, spool: IO[bytes]) -> None:
        self._folder, self._prefix, self._spool = folder, f"{folder}/", spool
        self._ledger, self._seen_before = _ledger(folder), seen
        self._spooled: dict[str, tuple[int, int]] = {}
        self._found: dict[str, str | None] = {}
        self._folders = {"": True}
        self._files: Files = {}
        self.seen: Seen = {}

    def store(self, content: bytes) -> str:
        """Return the digest by which `include` can make it part of the site."""
        if (digest := sha256(content)) not in self._spooled:
            self._spooled[digest] = self._spool.tell(), len(content)
            self._spool.write(content)
        return digest

    def include(self, files: Files) -> None:
        self._files |= files

    def holds(self, files: Files) -> bool:
        """Whether an earlier build's files are all still there, and so can be included without being stored."""
        return all(self._digest(name) == digest for name, digest in files.items())

    def publish(self) -> tuple[int, list[str]]:
        """Return how many files were removed, and a message for each that should have been and is no longer ours."""
        before, after = self._ledger, {name: [digest] for name, digest in sorted(self._files.items())}
        changed = [name for name in before | after if not before.get(name) == after.get(name) == [self._digest(name)]]
        either = {name: sorted({*before.get(name, ()), *after.get(name, ())}) for name in changed}
        foreign = [name for name in changed if self._digest(name) not in (None, *either[name])]
        if in_the_way := [name for name in foreign if name in after]:
            raise CatError(
                f"{shown(self._folder / in_the_way[0])} is not as a build left it, and would be overwritten; nothing "
                "was changed, so move it away or give another --out"
            )
        stale = {name for name in changed if name not in after and self._digest(name)} - set(foreign)
        if changed:
            for path in (self._folder / name for name in changed if name in before):
                path.with_name(f".{path.name}{PARTIAL}").unlink(missing_ok=True)
            write_atomically(self._folder / SITE_LEDGER, dump_json(before | either))
            for name in stale:
                (self._folder / name).unlink()
            _prune(self._folder, before.keys() - after.keys())
            self._folders.clear()
            self._spool.flush()
            for name in changed:
                if name in after and self._digest(name) != self._files[name]:
                    self._write(name)
            write_atomically(self._folder / SITE_LEDGER, dump_json(after | {name: before[name] for name in foreign}))
        left = "is no longer part of the site, but was edited, so it is still there; delete it before you publish"
        return len(stale), [f"{shown(self._folder / name)} {left}" for name in foreign]

    def _write(self, name: str) -> None:
        path, digest = Path(self._prefix + name), self._files[name]
        start, size = self._spooled[digest]
        if not self._folders.get(folder := name.rpartition("/")[0]):
            path.parent.mkdir(parents=True, exist_ok=True)
            self._folders[folder] = True
        write_atomically(path, os.pread(self._spool.fileno(), size, start), durable=False)
        status = os.lstat(path)
        self.seen[name] = status.st_ino, status.st_ctime_ns, digest

    def _digest(self, name: str) -> str | None:
        """Of what stood under the name when we first looked: None for nothing, and empty for a link or a folder."""
        if name not in self._found:
            self._found[name] = None
            if self._is_folder(name.rpartition("/")[0]) and (status := _status(self._prefix + name)):
                known = self._seen_before.get(name)
                if not known or known[0] != status.st_ino or known[1] != status.st_ctime_ns:
                    digest = file_sha256(self._folder / name) if stat.S_ISREG(status.st_mode) else ""
                    known = status.st_ino, status.st_ctime_ns, digest
                self.seen[name], self._found[name] = known, known[2]
        return self._found[name]

    def _is_folder(self, name: str) -> bool:
        if name not in self._folders:
            status = _status(self._prefix + name) if self._is_folder(name.rpartition("/")[0]) else None
            if status and not stat.S_ISDIR(status.st_mode):
                raise CatError(
                    f"{shown(self._folder / name)} is a link or a file where the site has a folder; move it away"
                )
            self._folders[name] = status is not None
        return self._folders[name]


def _status(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except FileNotFoundError:
        return None


def _ledger(out: Path) -> Ledger:
    path = out / SITE_LEDGER
    if not path.exists() and not (out / ENTRIES).exists():
        return {}
    with contextlib.suppress(DamagedFileError, FileNotFoundError):
        ledger: Ledger = parse_json(path.read_bytes(), SITE_LEDGER, Ledger)
        names = "/".join(["", *ledger, ""])
        if not any(part in names for part in ("//", "/./", "/../", "\0")):
            return ledger
    raise DamagedFileError(
        f"{shown(path)} is damaged or missing, so what was published is unknown; delete the site and build it again, "
        "or give another --out"
    )


def _prune(out: Path, gone: set[str]) -> None:
    """Deepest first. A folder that still holds something stays."""
    for folder in sorted({parent for name in gone for parent in PurePosixPath(name).parents[:-1]}, reverse=True):
        with contextlib.suppress(OSError):
            (out / folder).rmdir()
