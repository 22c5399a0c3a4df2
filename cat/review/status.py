"""What waits for a person or an agent, and what is stale, gone or doubtful, over the whole workspace."""

import contextlib
import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from cat import __version__
from cat.entry import datasets, identity, sidecars, verdicts
from cat.entry.content import Content
from cat.entry.entry import Entry
from cat.entry.library import CACHES, Library
from cat.entry.sources import Sources
from cat.entry.status import Statuses
from cat.entry.summaries import Summaries
from cat.errors import CatError
from cat.files import locked, write_atomically
from cat.review import editorial_queue, queue
from cat.review.documents import Document

CACHE = "status.msgpack"

Group = Literal["person", "agent", "changed", "doubtful"]

KINDS: dict[str, tuple[Group, str]] = {
    "blocking-pictures": ("person", "review"),
    "staged": ("person", "ingest --promote"),
    "pictures": ("person", "review"),
    "titles": ("person", "library:title"),
    "drafts": ("person", "narratives:confirm"),
    "links": ("person", "link:review"),
    "licences": ("person", "library:licence"),
    "undrafted-pictures": ("agent", "images:next"),
    "undrafted-titles": ("agent", "titles:next"),
    "undrafted-licences": ("agent", "licences:next"),
    "summaries": ("agent", "summaries:next"),
    "datasets": ("agent", "datasets:next"),
    "new": ("changed", "ingest {folders} --promote"),
    "out-of-date": ("changed", "ingest {folders} --promote --replace"),
    "gone": ("changed", "library:remove {entry}"),
    "stale-summaries": ("changed", "summaries:next"),
    "stale-datasets": ("changed", "datasets:next"),
    "damaged": ("doubtful", "check:l1-complete {entry}"),
    "unread": ("doubtful", "library:show {entry}"),
    "doubts": ("doubtful", "library:show {entry}"),
}
"""Each kind's group and command, in the order in which they are shown."""
_FIRST = ("damaged", "out-of-date", "new")
"""Reviewing an entry that is about to be replaced would be work lost."""


class Item(Struct):
    kind: str
    group: Group
    count: int
    entries: list[str]
    """Those that have most come first."""
    command: list[str]
    """The arguments of `cat`."""


class Overview(Struct):
    entries: int
    staged: int
    withheld: int
    items: list[Item]
    next: list[str]
    """The command to run now; empty if nothing waits."""


class _Counted(Struct, array_like=True, gc=False):
    stamp: str
    counts: dict[str, int]


class Tally:
    def __init__(self, root: Path, here: Path) -> None:
        self._root, self._here = root, here
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._folders: defaultdict[str, set[str]] = defaultdict(set)
        self._entries = self._withheld = 0
        self.sources: set[str] = set()
        """Every file that an ingest has seen."""
        self.followed: set[str] = set()
        """The workspace's folders that entries came from."""

    def add_documents(self, found: list[Document]) -> None:
        for library in dict.fromkeys(one.library for one in found):
            own = [one for one in found if one.library == library]
            statuses, sources = Statuses(library), Sources(library)
            self.sources.update(map(os.fsdecode, sources.files))
            for document, counts in zip(own, _counted(library, own), strict=True):
                self._add(document, counts, statuses, sources)

    def add_links(self, number: int) -> None:
        self._counts["links"][""] += number

    def add_new(self, folder: str, files: int) -> None:
        self._counts["new"][""] += files
        self._folders["new"] |= {folder} if files else set()

    def _add(self, document: Document, counts: dict[str, int], statuses: Statuses, sources: Sources) -> None:
        entry, status = document.entry, statuses.of(document.entry)
        self._entries += document.promoted is not None
        self._withheld += status.withheld
        for kind, number in counts.items():
            # An agent is not offered what is withheld.
            if not (status.withheld and KINDS[kind][0] == "agent"):
                self._counts[kind][entry.slug] += number
        paths = []
        with contextlib.suppress(CatError):
            if stored := identity.stored(entry):
                paths = [path for spelt in (stored.path, *stored.copies) if (path := sources.locate(spelt))]
        paths = [str(document.staged.source), *paths] if document.staged else paths
        self.sources.update(paths)
        folder = self._folder_of(paths[0]) if paths else None
        if status.source != "current":
            self._counts[status.source][entry.slug] += 1
            self._folders[status.source] |= {folder or paths[0]} if paths else set()

    def _folder_of(self, path: str) -> str | None:
        """None for a file outside the workspace or at its top, whose neighbours may be anything."""
        top, inside, _ = path.removeprefix(root := f"{self._root}/").partition("/")
        if not (inside and path.startswith(root)):
            return None
        self.followed.add(root + top)
        return root + top

    def overview(self) -> Overview:
        items = [self._item(kind) for kind in KINDS if self._counts[kind].total()]
        urgent = [item for kind in _FIRST for item in items if item.kind == kind]
        following = [item.command for item in urgent] + [["review"] for item in items if item.group == "person"]
        following += [item.command for item in items if item.group == "agent" or item.kind.startswith("stale")]
        staged = self._counts["staged"].total() + len(+self._counts["blocking-pictures"])
        return Overview(self._entries, staged, self._withheld, items, next(iter(following), []))

    def _item(self, kind: str) -> Item:
        (group, command), counts = KINDS[kind], +self._counts[kind]
        slugs = [slug for slug, _ in counts.most_common() if slug]
        folders = [os.path.relpath(folder, self._here) for folder in sorted(self._folders[kind])]
        filled = {"{entry}": slugs[:1], "{folders}": folders or ["FILE"]}
        return Item(
            kind, group, counts.total(), slugs, [a for word in command.split() for a in filled.get(word, [word])]
        )


def _counted(library: Library, documents: list[Document]) -> list[dict[str, int]]:
    """Counting reads most of an entry, so the counts are kept until a file of it changes."""
    known: dict[bytes, _Counted] = {}
    with contextlib.suppress(OSError, msgspec.DecodeError):
        known = msgspec.msgpack.decode((library.path / CACHES / CACHE).read_bytes(), type=dict[bytes, _Counted])
    shared = f"{__version__} {_last_change([library.home / 'catalogue' / 'nodes'])}"
    judged = verdicts.digests(library)
    now = {}
    for document in documents:
        key = os.fsencode(document.entry.folder)
        stamp = f"{shared} {judged.get(document.entry.slug)} {list(map(_stamp, document.copies))}"
        now[key] = known[key] if key in known and known[key].stamp == stamp else _Counted(stamp, _count(document))
    if now != known and library.path.is_dir():
        with contextlib.suppress(OSError), locked((path := library.cache(CACHE)).parent):
            write_atomically(path, msgspec.msgpack.encode(now), durable=False)
    return [one.counts for one in now.values()]


def _stamp(entry: Entry) -> int:
    """An edited section matters only where it makes a summary stale."""
    return _last_change([entry.folder, *([f"{entry.folder}/sections"] if entry.has(sidecars.SUMMARIES) else [])])


def _last_change(folders: Iterable[Path | str]) -> int:
    latest = 0
    for folder in folders:
        with contextlib.suppress(OSError), os.scandir(folder) as children:
            times = [child.stat(follow_symlinks=False).st_ctime_ns for child in children]
            latest = max(latest, os.stat(folder).st_ctime_ns, *times)  # noqa: PTH116
    return latest


def _count(document: Document) -> dict[str, int]:
    # On entries of its own, so that what is parsed here is not kept for a whole library.
    staged = document.staged and msgspec.structs.replace(document.staged, entry=Entry(document.staged.entry.folder))
    document = Document(document.library, document.promoted and Entry(document.promoted.folder), staged)
    try:
        counts = _of_pictures(document)
        counts["doubts"] = len(Content(document.entry).doubts)
        counts["unread"] = len(record.unread) if (record := document.entry.record) else 0
        if document.promoted:
            counts.update(_of_promoted(document.library, document.promoted))
    except CatError:
        return {"damaged": 1}
    return dict(+counts)


def _of_pictures(document: Document) -> Counter[str]:
    waiting = document.undescribed()
    counts = Counter({"undrafted-pictures": len(waiting)})
    if not document.staged:
        counts["pictures"] = len(waiting)
    elif document.is_held_up_by(waiting):
        counts["blocking-pictures"] = len(waiting)
    else:
        counts.update({"staged": 1, "pictures": len(waiting)})
    return counts


def _of_promoted(library: Library, entry: Entry) -> Counter[str]:
    counts: Counter[str] = Counter()
    for field in editorial_queue.FIELDS:
        if editorial_queue.problem(field, library, entry):
            counts.update({f"{field}s": 1, f"undrafted-{field}s": not editorial_queue.has_draft(field, entry)})
    drafts = (one for name in sidecars.KINDS for one in queue.waiting_in(library, entry, name))
    counts["drafts"] = sum(not one.is_stale() for one in drafts)
    blocks = Counter(block.status for block in Summaries(entry).blocks())
    counts["summaries"], counts["stale-summaries"] = blocks["not-summarised"] + blocks["rejected"], blocks["stale"]
    counts["damaged"] = int(blocks["unreadable"] > 0 or entry.kind == "undetermined")
    if entry.kind == "tabular":
        state = datasets.status(entry)
        counts["datasets"], counts["stale-datasets"] = int(state in ("not-authored", "rejected")), int(state == "stale")
    return counts
