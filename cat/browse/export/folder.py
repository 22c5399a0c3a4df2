"""An export of several files. The next one into the same folder replaces or removes those files, and no others."""

import contextlib
import shutil
from collections.abc import Iterable
from pathlib import Path

from cat.errors import CatError
from cat.files import dump_json, load_json, locked, shown, write_atomically
from cat.ledgers import EXPORT_LEDGER


def write(files: Iterable[tuple[str, bytes]], folder: Path) -> list[str]:
    """Returns their names. If an entry cannot be read, the folder stays as it was."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        before = load_json(folder / EXPORT_LEDGER, set[str]) if (folder / EXPORT_LEDGER).exists() else set()
        # One name for the scratch folder, so that what a killed run left there goes with the next.
        scratch = folder / ".cat-export"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            names = []
            for number, (name, data) in enumerate(files):
                if name not in before and (folder / name).exists():
                    raise CatError(f"{shown(folder / name)} is in the way and is not from an export; use another --out")
                (scratch / str(number)).write_bytes(data)
                names.append(name)
            _put_in_place(names, before, scratch, folder)
        finally:
            shutil.rmtree(scratch)
    return names


def _put_in_place(names: list[str], before: set[str], scratch: Path, folder: Path) -> None:
    write_atomically(folder / EXPORT_LEDGER, dump_json(sorted(before.union(names))))
    for name in before.difference(names):
        if (path := folder / name).parent.resolve().is_relative_to(folder.resolve()):
            path.unlink(missing_ok=True)
            with contextlib.suppress(OSError):
                path.parent.rmdir()
    for number, name in enumerate(names):
        (folder / name).parent.mkdir(exist_ok=True)
        (scratch / str(number)).replace(folder / name)
    write_atomically(folder / EXPORT_LEDGER, dump_json(sorted(names)))
