"""Which entries a library has now, in a form that a cache can compare with what it saw before."""

import contextlib
import os

from cat.entry.entry import Entry
from cat.entry.library import Library


def stamps(library: Library) -> dict[str, str]:
    """By the entry's folder within the library."""
    found, prefix = {}, len(str(library.path)) + 1
    for entry in library.entries():
        with contextlib.suppress(FileNotFoundError):
            found[entry.folder[prefix:]] = f"{entry.stamp()}:{_sections_stamp(entry)}"
    return found


def _sections_stamp(entry: Entry) -> int:
    """Git and most editors save a file by replacing it, which its own folder notices and the entry's does not."""
    try:
        return os.stat(f"{entry.folder}/sections").st_mtime_ns  # noqa: PTH116 - pathlib costs more than the call
    except OSError:
        return 0
