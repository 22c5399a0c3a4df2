"""From the paths that the user named to the files to ingest."""

import fnmatch
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath

from msgspec import Struct

from cat.entry.record import RECORD, Membership
from cat.errors import CatError
from cat.files import shown
from cat.ingest.outcome import Outcome
from cat.ingest.settings import Settings
from cat.ledgers import EXPORT_LEDGER, SITE_LEDGER
from cat.workspace import Workspace
from rungs import sniff
from rungs.request import as_text

# Hidden files, Office's lock files, and what Windows and macOS leave in folders and keep hidden.
_LITTER = (".", "~$", "thumbs.db", "desktop.ini", "__macosx", "$recycle.bin")
# Read back in, these would be copies of their entries' text that withholding or removing an entry does not reach.
_OUR_OUTPUT = {SITE_LEDGER, EXPORT_LEDGER, RECORD}


class Bundle(Struct, frozen=True):
    """Text files that are one source."""

    base: Path
    files: list[Path]
    images: list[Path]


class Source(Struct, frozen=True, gc=False):
    """Its paths are absolute, and strings, since a large folder would spend most of its time making Paths."""

    file: str
    place: str
    """Where the user keeps it: `file`, or for a copy of a member, a path that runs on through its container."""
    found: bool = False
    """Met in a folder or container, not named by the user."""
    bundle: Bundle | None = None
    membership: Membership | None = None
    lineage: tuple[str, ...] = ()
    """For a member, the digests by which its container is known."""

    @property
    def path(self) -> Path:
        return Path(self.file)

    @property
    def name(self) -> str:
        return as_text(self.place.rpartition("/")[2])

    @property
    def label(self) -> str:
        return shown(self.place)


class Collected(Struct):
    sources: list[Source]
    """Each file once, in order of path."""
    passed_over: list[Outcome]
    folders: list[str]
    """Those named that have files in them. What the library has from there, and is not among `sources`, is gone."""
    homes: list[str]
    """With those, the folder of each file that was named."""


def is_hidden(path: PurePath) -> bool:
    return any(part.lower().startswith(_LITTER) for part in path.parts)


def is_empty(folder: str) -> bool:
    """As a mount point is while nothing is mounted, but for what a desktop leaves there."""
    try:
        return all(name.lower().startswith(_LITTER) for name in os.listdir(folder))
    except OSError:
        return True


def collect(
    workspace: Workspace, paths: Sequence[Path | str], settings: Settings, ours: set[Path], ignore: Iterable[str] = ()
) -> Collected:
    """`ours`, and what matches `ignore`, is never taken from a folder."""
    named = [_absolute(workspace.here / path) for path in paths]
    walker = _Walker(workspace.root, ours, ignore)
    if settings.base or settings.images or settings.upstream or (settings.text and settings.doc_id and len(named) > 1):
        bundle = _bundle(workspace.here, named, settings, walker)
        return Collected([bundle], [], [], [os.path.dirname(bundle.place)])
    items: dict[str, Source | Outcome] = {}
    folders = []
    for path in named:
        if not path.is_dir():
            items[str(path)] = _named(path, settings.expand)
            continue
        items |= (inside := dict(walker.walk(path)))
        folders += [str(path)] if any(isinstance(item, Source) for item in inside.values()) else []
    if len(items) > 1 and (settings.doc_id or settings.reference or settings.title):
        raise CatError(f"--doc-id, --title and --reference describe one document, and {len(items)} were given")
    ordered = [items[path] for path in sorted(items, key=lambda path: path.replace("/", "\0"))]
    sources = [item for item in ordered if isinstance(item, Source)]
    homes = [*folders, *dict.fromkeys(str(path.parent) for path in named if isinstance(items.get(str(path)), Source))]
    return Collected(sources, [item for item in ordered if isinstance(item, Outcome)], folders, homes)


def _absolute(path: Path) -> Path:
    """A link keeps the name that the user knows it by."""
    return path.resolve() if path.name == ".." else path.parent.resolve() / path.name


def _named(path: Path, expand: bool) -> Source | Outcome:
    if path.is_file():
        # Under --expand, --text is for an archive's members and not for the archive.
        return Source(str(path), str(path), found=expand)
    cause = "it is not a regular file; save its content to one" if path.exists() else "there is no such file or folder"
    return Outcome(shown(path), "refused", reason=cause)


class _Walker:
    def __init__(self, root: Path, ours: set[Path], ignore: Iterable[str]) -> None:
        self._root, self._ours = f"{root}/", set(map(str, ours))
        self._ignored = re.compile("|".join(map(_pattern, ignore)), re.I).match if ignore else None

    def walk(self, top: Path) -> Iterator[tuple[str, Source | Outcome]]:
        return self._walk(str(top), top)

    def _walk(self, folder: str, top: Path) -> Iterator[tuple[str, Source | Outcome]]:
        try:
            with os.scandir(folder) as listing:
                children = sorted(listing, key=lambda child: child.name)
        except OSError as error:
            yield folder, Outcome(shown(folder), "refused", reason=f"{error.strerror}; check the folder's permissions")
            return
        if folder != str(top) and any(child.name in _OUR_OUTPUT for child in children):
            reason = "a site, export or entry that cat wrote; name it to ingest it"
            yield folder, Outcome(shown(folder), "skipped", reason=reason)
            return
        for child in children:
            if (path := child.path) in self._ours or self._is_ignored(child, top):
                continue
            if why := _why_skipped(child, top):
                yield path, Outcome(shown(path), "skipped", reason=why)
            elif child.is_dir():
                yield from self._walk(path, top)
            else:
                yield path, Source(path, path, True)

    def _is_ignored(self, child: os.DirEntry[str], top: Path) -> bool:
        if self._ignored is None:
            return False
        path = child.path + "/" * child.is_dir(follow_symlinks=False)
        return any(path.startswith(start) and self._ignored(path[len(start) :]) for start in (self._root, f"{top}/"))


def _pattern(glob: str) -> str:
    """As in .gitignore, one with no slash inside it holds at any depth, and one that ends in a slash means a folder."""
    bare = glob.removeprefix("./").strip("/")
    anywhere = bare.startswith("**/") or "/" not in glob.rstrip("/")
    body = fnmatch.translate(bare.removeprefix("**/").replace("/**/", "/*")).removesuffix(r"\Z").removesuffix(r"\z")
    return f"(?:{'(?s:.*/)?' * anywhere}{body}{'/' if glob.endswith('/') else '/?'}\\Z)"


def _why_skipped(child: os.DirEntry[str], top: Path) -> str | None:
    if child.name.lower().startswith(_LITTER):
        return "a hidden or lock file"
    if child.is_symlink() and not (os.path.isfile(child) and Path(child).resolve().is_relative_to(top.resolve())):
        return "a link that does not lead to a file in this folder; name it to ingest it"
    return None if child.is_file() or child.is_dir() else "not a regular file"


def _bundle(here: Path, named: list[Path], settings: Settings, walker: _Walker) -> Source:
    images = [_absolute(here / image) for image in settings.images]
    files: list[Path] = []
    for path in named:
        if not path.is_dir():
            files.append(path)
            continue
        for file in (item.path for _, item in walker.walk(path) if isinstance(item, Source)):
            is_image = (sniff.magic(sniff.read_head(file)) or "").startswith("image/")
            (images if is_image else files).append(file)
    images, taken = list(dict.fromkeys(images)), set(images)
    files = [file for file in dict.fromkeys(files) if file not in taken]
    if not files:
        raise CatError("no text files were given; name them after `cat ingest`")
    common = Path(os.path.commonpath([file.parent for file in files + images]))
    base = (here / settings.base).resolve() if settings.base else common
    for file in files + images:
        if not file.is_file():
            raise CatError(f"{shown(file)}: there is no such file; paths are relative to the working directory")
        if not file.resolve().is_relative_to(base):
            raise CatError(f"{shown(file)}: it lies outside {shown(base)}; give a --base that holds every file")
    place = base if len(files + images) > 1 else files[0]
    return Source(str(files[0]), str(place), bundle=Bundle(base, files, images))
