"""How much of each kind of work an entry has waiting."""

import contextlib
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from cat import __version__
from cat.entry import datasets, sidecars, verdicts
from cat.entry.content import Content
from cat.entry.entry import Entry
from cat.entry.library import CACHES, Library
from cat.entry.summaries import Summaries
from cat.errors import CatError
from cat.files import locked, write_atomically
from cat.review import editorial_queue, queue
from cat.review.documents import Document

CACHE = "status.msgpack"


class _Counted(Struct, array_like=True, gc=False):
    stamp: str
    counts: dict[str, int]


def entry_counts(library: Library, documents: list[Document]) -> list[dict[str, int]]:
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
