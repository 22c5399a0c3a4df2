"""The files in a folder, and why any is passed over."""

import os
from collections.abc import Container, Iterator
from pathlib import Path, PurePath

from cat.entry.record import RECORD
from cat.ledgers import EXPORT_LEDGER, SITE_LEDGER

# Office's lock files, and what Windows and macOS leave in folders and keep hidden.
_LITTER = ("~$", "thumbs.db", "desktop.ini", "__macosx", "$recycle.bin")
# Read back in, these would be copies of their entries' text that withholding or removing an entry does not reach.
_OUR_OUTPUT = (SITE_LEDGER, EXPORT_LEDGER, RECORD)


def is_hidden(path: PurePath) -> bool:
    return any(part.lower().startswith((".", *_LITTER)) for part in path.parts)


def walk(
    folder: Path, excluded: Container[Path], top: Path | None = None
) -> Iterator[tuple[Path, str | OSError | None]]:
    """Each path in order, with the reason if it is passed over, or the error if it is a folder that cannot be read."""
    top = top or folder.resolve()
    try:
        children = sorted(folder.iterdir())
    except OSError as error:
        yield folder, error
        return
    for path in children:
        if path in excluded:
            continue
        if is_hidden(PurePath(path.name)):
            yield path, "a hidden or lock file"
        elif path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(top)):
            yield path, "a link that does not lead to a file in this folder; name it to read it"
        elif not path.is_dir():
            yield path, None if path.is_file() else "not a regular file"
        elif any(os.path.lexists(path / name) for name in _OUR_OUTPUT):
            yield path, "a site, export or entry that cat wrote; name it to read it"
        else:
            yield from walk(path, excluded, top)
