"""Look through the workspace for the sources of entries that do not say where theirs are."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Container, Iterable
from pathlib import Path

from cat.entry.library import Library
from cat.files import file_sha256
from cat.ingest.known import Known


def find_sources(library: Library, entries: Iterable[Known], taken: Container[str]) -> dict[Known, str]:
    """A source is known by its name and its bytes. The paths in `taken` are passed over."""
    by_name: defaultdict[str, list[Known]] = defaultdict(list)
    for known in entries:
        by_name[known.facts.file].append(known)
    libraries, found = set(map(str, (library.path, *library.others))), dict[Known, str]()
    for folder, inside, names in os.walk(library.home) if by_name else ():
        inside[:] = sorted(name for name in inside if name[0] != "." and f"{folder}/{name}" not in libraries)
        for name in by_name.keys() & names:
            with contextlib.suppress(OSError):
                if (path := f"{folder}/{name}") not in taken and os.path.isfile(path):
                    digest = file_sha256(Path(path))
                    found |= {known: path for known in by_name[name] if known.digest == digest and known not in found}
    return found
