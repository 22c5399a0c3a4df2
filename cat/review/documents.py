"""What the queues cover: the entries in a library and, for pictures, those staged for one."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.staging import Staged, Staging
from cat.entry.withheld import Withheld
from cat.workspace import Workspace


class Document(Struct):
    library: Library
    promoted: Entry | None
    staged: Staged | None = None

    @property
    def copies(self) -> list[Entry]:
        """The newest first. It is the one that is offered, and whose ids verdicts go by."""
        return [entry for entry in (self.staged and self.staged.entry, self.promoted) if entry]

    @property
    def entry(self) -> Entry:
        return self.copies[0]

    @property
    def destination(self) -> Entry:
        """Where it is in its library, or will be."""
        return self.promoted or Entry(self.library.path / self.entry.slug)


def sendable(found: list[Document], send_withheld: bool, tell: Callable[[str], None]) -> list[Document]:
    """Those whose text may go to a model or an agent."""
    if send_withheld:
        return found
    lists = {library: Withheld(library) for library in {one.library for one in found}}
    allowed = [one for one in found if not any(map(lists[one.library].covers, one.copies))]
    if kept_back := len(found) - len(allowed):
        tell(f"withheld entries were not sent ({kept_back}); --send-withheld would send them")
    return allowed


def entries_of(workspace: Workspace, library: Path | None, slug: str | None) -> list[tuple[Library, Entry]]:
    return workspace.entries([slug] if slug else [], library)


def documents(
    workspace: Workspace, staging: Staging, library: Path | None = None, slug: str | None = None
) -> list[Document]:
    """Staged ones first, since their promotion waits on them."""
    only = workspace.library(library) if library else None
    waiting = filter(None, [staging.find(slug)]) if slug and "/" not in slug else staging.entries()
    staged = []
    for one in (one for one in waiting if slug in (None, one.entry.slug)):
        if not only:
            staging.check_admitted(one, workspace.root)
        if (home := workspace.library(one.library)) == (only or home):
            staged.append(Document(home, home.find(one.entry.slug), one))
    if staged and (slug or (only and not only.path.is_dir())):
        return staged
    promoted = entries_of(workspace, library, slug)
    newer = {(document.library, document.entry.slug) for document in staged}
    return staged + [Document(home, entry) for home, entry in promoted if (home, entry.slug) not in newer]
