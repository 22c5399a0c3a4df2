"""Where a run's files are, and which library it belongs to."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from cat.entry.library import Library
from cat.entry.sources import source_file
from cat.entry.withheld import Withheld
from cat.errors import CatError
from cat.workspace import Workspace


def library_for(workspace: Workspace, named: Path | None) -> Library:
    """The one named, else the workspace's only one, else the default."""
    declared = [] if named else workspace.libraries()
    return declared[0] if len(declared) == 1 else workspace.library(named)


@contextlib.contextmanager
def located(names: Sequence[Path], workspace: Workspace, library: Path | None) -> Iterator[list[Path]]:
    """Each file itself or, for the name of an entry, the source that it was read from."""
    with contextlib.ExitStack() as stack:
        paths = []
        for name in names:
            try:
                found = None if name.is_file() else workspace.entry(str(name), library)
            except CatError:
                found = None
            if found and Withheld(found[0]).covers(found[1]):
                raise CatError(
                    f"{name}: it is withheld, and links would publish its values; link another copy elsewhere"
                )
            paths.append(stack.enter_context(source_file(*found)) if found else name)
        yield paths
