"""Which entries a library has now, in a form that a cache can compare with what it saw before."""

import contextlib

from cat.entry.library import Library


def stamps(library: Library) -> dict[str, str]:
    """By the entry's folder within the library."""
    found, prefix = {}, len(str(library.path)) + 1
    for entry in library.entries():
        with contextlib.suppress(FileNotFoundError):
            found[str(entry.path)[prefix:]] = entry.stamp()
    return found
