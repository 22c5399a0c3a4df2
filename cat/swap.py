"""Put a folder in place, or take it away, so that a crash leaves it wholly old or wholly new.

`root` is a locked folder on the target's file system; its hidden transit folder holds whatever is on the way.
"""

import contextlib
import errno
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

TRANSIT = ".transit"
_AT_FDCWD = -100
_EXCHANGE = 2


def put(folder: Path, target: Path, root: Path) -> None:
    if not target.exists() and _moved(folder, target):
        return
    with passage(root) as transit:
        new = transit / "new"
        if not _moved(folder, new):
            shutil.copytree(folder, new, symlinks=True)
        if not target.exists():
            new.rename(target)
        elif not _exchange(new, target):
            (transit / "target").write_bytes(os.fsencode(target.relative_to(root)))
            target.rename(transit / "old")
            new.rename(target)


def discard(folder: Path, root: Path) -> None:
    with passage(root) as transit:
        folder.rename(transit / "discarded")


def recover(root: Path) -> None:
    """Bring back a folder that was moved aside and never replaced, then clear the way."""
    transit = root / TRANSIT
    if transit.is_symlink():
        transit.unlink()
    elif transit.exists():
        note = transit / "target"
        if (transit / "old").exists() and note.exists():
            target = (root / os.fsdecode(note.read_bytes())).resolve()
            if target.is_relative_to(root.resolve()) and not target.exists():
                (transit / "old").rename(target)
        note.unlink(missing_ok=True)
        shutil.rmtree(transit)


@contextlib.contextmanager
def passage(root: Path) -> Iterator[Path]:
    """A folder for what is on its way. Whatever is left in it goes."""
    (root / TRANSIT).mkdir()
    try:
        yield root / TRANSIT
    finally:
        recover(root)


def _moved(folder: Path, target: Path) -> bool:
    """False if the two are on different file systems."""
    try:
        folder.rename(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        return False
    return True


def _exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step, where the system can: renameat2 on Linux, renamex_np on macOS."""
    import ctypes

    system = ctypes.CDLL(None)
    first, second = os.fsencode(one), os.fsencode(other)
    if hasattr(system, "renameat2"):
        return bool(system.renameat2(_AT_FDCWD, first, _AT_FDCWD, second, _EXCHANGE) == 0)
    return hasattr(system, "renamex_np") and system.renamex_np(first, second, _EXCHANGE) == 0
