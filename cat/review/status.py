"""What waits for a person or an agent, and what is stale, gone or doubtful, over the whole workspace."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from cat.entry.status import Statuses
from cat.review.documents import Document
from cat.review.entry_counts import entry_counts
from cat.review.folders import Change, Folders
from cat.wording import NAMED
from cat.workspace import LIBRARY, Workspace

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
    "new": ("changed", "ingest {sources} --promote"),
    "out-of-date": ("changed", "ingest {sources} --promote --replace"),
    "gone": ("changed", "ingest {sources} --promote --prune"),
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


def overview(workspace: Workspace, found: list[Document], links: int, files_in: Callable[[str], list[str]]) -> Overview:
    """`links` is how many wait, and `files_in` gives what an ingest would take from a folder."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter, links=Counter({"": links}))
    folders, withheld = Folders(workspace, files_in), 0
    for library in dict.fromkeys(one.library for one in found):
        own, statuses = [one for one in found if one.library == library], Statuses(library)
        for document, counted in zip(own, entry_counts(library, own), strict=True):
            status = statuses.of(document.entry)
            withheld += status.withheld
            folders.add(document, status.source)
            for kind, number in counted.items():
                # An agent is not offered what is withheld.
                counts[kind][document.entry.slug] += 0 if status.withheld and KINDS[kind][0] == "agent" else number
    changes = folders.changes()
    for change in changes:
        counts[change.kind][change.slug] += 1
    # A slug names only what is in a library.
    staged_at = {one.entry.slug: os.path.relpath(one.entry.folder, workspace.here) for one in found if one.staged}
    items = [_item(workspace, kind, +counts[kind], changes, staged_at) for kind in KINDS if counts[kind].total()]
    following = [item.command for kind in _FIRST for item in items if item.kind == kind]
    following += [["review"] for item in items if item.group == "person"]
    following += [item.command for item in items if item.group == "agent" or item.kind.startswith("stale")]
    promoted, staged = sum(bool(one.promoted) for one in found), sum(bool(one.staged) for one in found)
    return Overview(promoted, staged, withheld, items, list(next(iter(following), [])))


def _item(
    workspace: Workspace, kind: str, counts: Counter[str], changes: list[Change], staged_at: dict[str, str]
) -> Item:
    (group, command), slugs = KINDS[kind], [slug for slug, _ in counts.most_common() if slug]
    sources = []
    if own := [change for change in changes if change.kind == kind]:
        library = own[0].library
        paths = dict.fromkeys(change.ingest for change in own if change.ingest and change.library == library)
        sources = [os.path.relpath(path, workspace.here) for path in paths][:NAMED]
        elsewhere = library != (workspace.root / LIBRARY).resolve()
        sources += ["--library", os.path.relpath(library, workspace.here)] if sources and elsewhere else []
        command = command if sources else "library:remove {entry}" if kind == "gone" else "library:show {entry}"
    names = [staged_at.get(slug, slug) if group == "doubtful" else slug for slug in slugs[:1]]
    filled = {"{entry}": names, "{sources}": sources}
    arguments = [one for word in command.split() for one in filled.get(word, [word])]
    return Item(kind, group, counts.total(), slugs, arguments)
