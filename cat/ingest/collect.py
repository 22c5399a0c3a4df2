"""From the paths that the user named to the files to ingest."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

from msgspec import Struct

from cat.entry.record import RECORD, Membership
from cat.errors import CatError
from cat.files import shown
from cat.ingest.outcome import Outcome
from cat.ingest.settings import Settings
from cat.ledgers import EXPORT_LEDGER, SITE_LEDGER
from rungs import sniff
from rungs.request import as_text

# Office's lock files, and what Windows and macOS leave in folders and keep hidden.
_LITTER = ("~$", "thumbs.db", "desktop.ini", "__macosx", "$recycle.bin")
# Read back in, these would be copies of their entries' text that withholding or removing an entry does not reach.
_OUR_OUTPUT = (SITE_LEDGER, EXPORT_LEDGER, RECORD)


class Bundle(Struct, frozen=True):
    """Text files that are one source."""

    base: Path
    files: list[Path]
    images: list[Path]


class Source(Struct, frozen=True):
    path: Path
    origin: Path
    """Where the user keeps it: `path`, or for a copy of a member, a path that runs on through its archive."""
    found: bool = False
    """Met in a folder or archive, not named by the user."""
    bundle: Bundle | None = None
    membership: Membership | None = None

    @property
    def name(self) -> str:
        return as_text(self.origin.name)

    @property
    def label(self) -> str:
        return shown(self.origin)


def is_hidden(path: PurePath) -> bool:
    return any(part.lower().startswith((".", *_LITTER)) for part in path.parts)


def collect(root: Path, paths: Sequence[Path | str], settings: Settings, ours: set[Path]) -> list[Source | Outcome]:
    """Each file once, in an order that depends only on its path. `ours` is never taken from a folder."""
    named = [_absolute(root / path) for path in paths]
    if settings.base or settings.images or settings.upstream or (settings.text and settings.doc_id and len(named) > 1):
        return [_bundle(root, named, settings, ours)]
    collected: dict[Path, Source | Outcome] = {}
    for path in named:
        collected |= _walk(path, path.resolve(), ours) if path.is_dir() else [(path, _named(path, settings.expand))]
    if len(collected) > 1 and (settings.doc_id or settings.reference or settings.title):
        raise CatError(f"--doc-id, --title and --reference describe one document, and {len(collected)} were given")
    return [collected[path] for path in sorted(collected)]


def _absolute(path: Path) -> Path:
    """A link keeps the name that the user knows it by."""
    return path.resolve() if path.name == ".." else path.parent.resolve() / path.name


def _named(path: Path, expand: bool) -> Source | Outcome:
    if path.is_file():
        # Under --expand, --text is for an archive's members and not for the archive.
        return Source(path, path, found=expand)
    cause = "it is not a regular file; save its content to one" if path.exists() else "there is no such file or folder"
    return Outcome(shown(path), "refused", reason=cause)


def _walk(folder: Path, top: Path, ours: set[Path]) -> Iterator[tuple[Path, Source | Outcome]]:
    try:
        children = sorted(folder.iterdir())
    except OSError as error:
        yield folder, Outcome(shown(folder), "refused", reason=f"{error.strerror}; check the folder's permissions")
        return
    for path in children:
        if path in ours:
            continue
        if is_hidden(PurePath(path.name)):
            reason = "a hidden or lock file"
        elif path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(top)):
            reason = "a link that does not lead to a file in this folder; name it to ingest it"
        elif path.is_dir() and any(os.path.lexists(path / name) for name in _OUR_OUTPUT):
            reason = "a site, export or entry that cat wrote; name it to ingest it"
        elif path.is_dir():
            yield from _walk(path, top, ours)
            continue
        elif path.is_file():
            yield path, Source(path, path, found=True)
            continue
        else:
            reason = "not a regular file"
        yield path, Outcome(shown(path), "skipped", reason=reason)


def _bundle(root: Path, named: list[Path], settings: Settings, ours: set[Path]) -> Source:
    images = [_absolute(root / image) for image in settings.images]
    files: list[Path] = []
    for path in named:
        if not path.is_dir():
            files.append(path)
            continue
        for file in (file for file, item in _walk(path, path, ours) if isinstance(item, Source)):
            is_image = (sniff.magic(sniff.read_head(file)) or "").startswith("image/")
            (images if is_image else files).append(file)
    images = list(dict.fromkeys(images))
    files = [file for file in dict.fromkeys(files) if file not in images]
    if not files:
        raise CatError("no text files were given; name them after `cat ingest`")
    common = Path(os.path.commonpath([file.parent for file in files + images]))
    base = (root / settings.base).resolve() if settings.base else common
    for file in files + images:
        if not file.is_file():
            raise CatError(f"{shown(file)}: there is no such file; paths are relative to the working directory")
        if not file.resolve().is_relative_to(base):
            raise CatError(f"{shown(file)}: it lies outside {shown(base)}; give a --base that holds every file")
    origin = base if len(files + images) > 1 else files[0]
    return Source(files[0], origin, bundle=Bundle(base, files, images))
