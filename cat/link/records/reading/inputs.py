"""Where a run's files are, and which library it belongs to."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from cat.entry.library import Library
from cat.entry.record_links import Origin
from cat.entry.sources import source_file
from cat.errors import CatError, DamagedFileError
from cat.link.records.reading.records import Sheet
from cat.workspace import Workspace


def library_for(workspace: Workspace, named: Path | None) -> Library:
    """The one named, else the workspace's only one, else the default."""
    declared = [] if named else workspace.libraries()
    return declared[0] if len(declared) == 1 else workspace.library(named)


def origins(library: Library, sheets: Sequence[Sheet]) -> dict[str, Origin]:
    """Each table's file, and the entries that were read from it. A referenced one's values may not be kept."""
    found, entries = {}, library.entries()
    for sheet in sheets:
        origin = found[sheet.name] = Origin(Path(sheet.file).name, sheet.sha256, sorted(sheet.columns), len(sheet))
        for entry in entries:
            with contextlib.suppress(DamagedFileError):
                if not origin.is_of(entry):
                    continue
                if entry.kind == "referenced":
                    raise CatError(
                        f"{sheet.file}: it looks like the source of {entry.slug}, which is referenced, so the "
                        "library may keep none of its values; name another library with --library"
                    )
                origin.entries.append(entry.slug)
    return found


@contextlib.contextmanager
def located(
    names: Sequence[Path | str], root: Path, workspace: Workspace, library: Path | None
) -> Iterator[list[Path]]:
    """Each file itself or, for the name of an entry, the source that it was read from."""
    with contextlib.ExitStack() as stack:
        paths = []
        for name in names:
            try:
                found = None if (root / name).is_file() else workspace.entry(str(name), library)
            except CatError:
                found = None
            paths.append(stack.enter_context(source_file(*found)) if found else root / name)
        yield paths
