"""Bring a folder in line with a finished site, touching only files that we wrote.

The ledger lists each file's digest before the file is written, so a build that is killed leaves nothing unlisted.
"""

import contextlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path, PurePosixPath

from cat.errors import CatError, DamagedFileError
from cat.files import PARTIAL, dump_json, file_sha256, locked, parse_json, sha256, shown, write_atomically
from cat.ledgers import SITE_LEDGER

ENTRIES = "entries"

Files = dict[str, bytes | Path]
"""By name in the site: the content, or a file to copy."""
Ledger = dict[str, list[str]]


class Draft:
    """The site so far. Its content waits on disk, under its digest."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.digests: dict[str, str] = {}

    def add(self, files: Mapping[str, bytes | Path]) -> None:
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.read_bytes()
            self.digests[name] = sha256(data)
            (self.folder / self.digests[name]).write_bytes(data)


def publish(draft: Draft, out: Path) -> tuple[int, list[str]]:
    """Return how many files were removed, and a message for each that should have been and is no longer ours."""
    out.mkdir(parents=True, exist_ok=True)
    with locked(out):
        before, after = _ledger(out), {name: [digest] for name, digest in sorted(draft.digests.items())}
        either = {name: sorted({*before.get(name, ()), *after.get(name, ())}) for name in before | after}
        found = _survey(out, either)
        foreign = [name for name, digest in found.items() if digest not in either[name]]
        if in_the_way := [name for name in foreign if name in after]:
            raise CatError(
                f"{shown(out / in_the_way[0])} is not as a build left it, and would be overwritten; nothing was "
                "changed, so move it away or give another --out"
            )
        _clear_partials(out, before)
        write_atomically(out / SITE_LEDGER, dump_json(either))
        stale = found.keys() - after.keys() - set(foreign)
        for name in stale:
            (out / name).unlink()
        _prune(out, before.keys() - after.keys())
        for name, digest in draft.digests.items():
            if found.get(name) != digest:
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                write_atomically(out / name, (draft.folder / digest).read_bytes(), durable=False)
        write_atomically(out / SITE_LEDGER, dump_json(after | {name: before[name] for name in foreign}))
    left = "is no longer part of the site, but was edited, so it is still there; delete it before you publish"
    return len(stale), [f"{shown(out / name)} {left}" for name in foreign]


def _ledger(out: Path) -> Ledger:
    path = out / SITE_LEDGER
    if not path.exists() and not (out / ENTRIES).exists():
        return {}
    with contextlib.suppress(DamagedFileError, FileNotFoundError):
        ledger: Ledger = parse_json(path.read_bytes(), SITE_LEDGER, Ledger)
        if not any({"", ".", ".."} & set(name.split("/")) or "\0" in name for name in ledger):
            return ledger
    raise DamagedFileError(
        f"{shown(path)} is damaged or missing, so what was published is unknown; delete the site and build it again, "
        "or give another --out"
    )


def _survey(out: Path, names: Ledger) -> dict[str, str]:
    """The digest of what stands under each name that is taken; empty for a link or a folder."""

    @cache
    def check(folder: str) -> None:
        if folder:
            check(folder.rpartition("/")[0])
            if (path := out / folder).is_symlink() or path.is_file():
                raise CatError(f"{shown(path)} is a link or a file where the site has a folder; move it away")

    found = {}
    for name in names:
        check(name.rpartition("/")[0])
        if (path := out / name).is_symlink() or path.exists():
            found[name] = file_sha256(path) if path.is_file() and not path.is_symlink() else ""
    return found


def _clear_partials(out: Path, ledger: Ledger) -> None:
    for path in map(out.joinpath, ledger):
        path.with_name(f".{path.name}{PARTIAL}").unlink(missing_ok=True)


def _prune(out: Path, gone: set[str]) -> None:
    """Deepest first. A folder that still holds something stays."""
    for folder in sorted({parent for name in gone for parent in PurePosixPath(name).parents[:-1]}, reverse=True):
        with contextlib.suppress(OSError):
            (out / folder).rmdir()
