"""The folder where entries wait, each with a note of where it is going."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from msgspec import Struct

from cat import swap
from cat.entry.entry import Entry
from cat.entry.library import CACHES, Library
from cat.errors import CatError
from cat.files import locked, sha256, shown

TICKET = ".staged.json"
WORK = ".work-"


class Ticket(Struct):
    """Paths are relative to the staging folder, so that a workspace can be moved."""

    library: str
    source: str
    """Percent-encoded, since a file's name need not be text."""
    replaces: str | None = None
    """The source digest of the entry that the user agreed to replace."""


class Staged(Struct):
    entry: Entry
    library: Path
    source: Path
    replaces: str | None


class Staging:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()

    def entries(self) -> list[Staged]:
        names = sorted(child.name for child in self.path.iterdir()) if self.path.is_dir() else []
        return [staged for name in names if not name.startswith(".") and (staged := self.find(name))]

    def find(self, slug: str) -> Staged | None:
        entry = Entry(self.path / slug)
        if entry.path.is_symlink() or (ticket := entry.json(TICKET, Ticket)) is None:
            return None
        source = os.path.normpath(self.path / unquote(ticket.source, errors="surrogateescape"))
        return Staged(entry, (self.path / ticket.library).resolve(), Path(source), ticket.replaces)

    @contextlib.contextmanager
    def lock(self) -> Iterator[None]:
        """Where both are held, take this before a library's."""
        self.path.mkdir(parents=True, exist_ok=True)
        with locked(self.path):
            swap.recover(self.path)
            yield

    def tidy(self) -> None:
        """Clear away what runs that died have left."""
        if self.path.is_dir():
            with self.lock():
                for abandoned in self.path.glob(f"{WORK}*"):
                    with contextlib.suppress(OSError), locked(abandoned, wait=False):
                        shutil.rmtree(abandoned)

    def put(self, staged: Staged) -> Entry:
        """Move an entry in, in place of any under its slug. Hold the lock."""
        self.write_ticket(staged)
        swap.put(staged.entry.path, self.path / staged.entry.slug, self.path)
        return Entry(self.path / staged.entry.slug)

    def write_ticket(self, staged: Staged) -> None:
        library, source = (os.path.relpath(path, self.path) for path in (staged.library, staged.source))
        staged.entry.write_json(TICKET, Ticket(library, quote(os.fsencode(source)), staged.replaces), durable=False)

    def admit(self, library: Library, root: Path) -> None:
        """Note, in a library outside the workspace at `root`, that its user stages for it here."""
        if not library.path.is_relative_to(root):
            # Staging needs no right to write there.
            with contextlib.suppress(OSError):
                library.cache(self._admission(library.path)).touch()

    def check_admitted(self, staged: Staged, root: Path) -> None:
        """A ticket and cat.toml may have come with somebody else's repository. A note outside it cannot have."""
        library = staged.library
        if not library.is_relative_to(root) and not (library / CACHES / self._admission(library)).is_file():
            raise CatError(
                f"{shown(staged.entry.path / TICKET)} names the library {shown(library)}, which is outside this "
                "workspace and has no note of this staging folder; if you mean it, name it with --library, "
                f"or else delete {shown(staged.entry.path)}"
            )

    def _admission(self, library: Path) -> str:
        """Its dot keeps it when the library's caches are dropped."""
        return f".staging-{sha256(os.fsencode(os.path.relpath(self.path, library)))}"

    def copy(self, entry: Entry, folder: Path) -> Entry:
        """A staged entry without its ticket, to promote while the original stays safe. Hold the lock."""
        target = folder / entry.slug
        shutil.copytree(entry.path, target, symlinks=True, copy_function=_link, ignore=shutil.ignore_patterns(TICKET))
        return Entry(target)

    def remove(self, entry: Entry) -> None:
        """Hold the lock."""
        swap.discard(entry.path, self.path)

    @contextlib.contextmanager
    def work_folder(self) -> Iterator[Path]:
        """A private folder for one run, which holds a lock on it for as long as it lives."""
        with contextlib.ExitStack() as stack:
            with self.lock():
                folder = Path(tempfile.mkdtemp(prefix=WORK, dir=self.path))
                stack.enter_context(locked(folder))
                stack.callback(shutil.rmtree, folder, ignore_errors=True)
            yield folder


def _link(source: str, target: str) -> None:
    """Files are only ever replaced, never rewritten, so a second name for one is as good as a copy."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copyfile(source, target)
