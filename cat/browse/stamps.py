"""Which entries a library has now, in a form that a cache can compare with what it saw before."""

import contextlib
import os

from cat.entry.entry import Entry
from cat.entry.library import Library


def stamps(library: Library) -> dict[str, str]:
    """By the entry's folder within the library. Every search pays for this, so an entry costs two system calls."""
    found, prefix = {}, len(str(library.path)) + 1
    for folder in library.folders():
        # Only an entry has sections. Any other folder may be a dataset, or a group of entries.
        sections = _sections_stamp(folder)
        for entry in [Entry(folder)] if sections else library.entries_in(folder):
            with contextlib.suppress(FileNotFoundError):
                found[entry.folder[prefix:]] = f"{entry.stamp()}:{sections or _sections_stamp(entry.folder)}"
    return found


def _sections_stamp(folder: str) -> int:
    """Git and most editors save a file by replacing it, which its own folder notices and the entry's does not."""
    try:
        return os.stat(f"{folder}/sections").st_mtime_ns  # noqa: PTH116 - pathlib costs more than the call
    except OSError:
        return 0
