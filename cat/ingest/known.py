"""What planning needs of every entry in a library, remembered so that only those that changed are opened."""

import contextlib
import os
from collections import defaultdict

from msgspec import Struct

from cat import gate
from cat.entry import identity, sources
from cat.entry.authored import source_of
from cat.entry.entry import Entry, Kind
from cat.entry.identity import Identity
from cat.entry.library import Library
from cat.entry.record import Recipe
from cat.entry.slugs import folded
from cat.entry.sources import Sources
from cat.entry.withheld import is_reserved
from cat.errors import DamagedFileError

_CACHE = "entries"


class Facts(Struct, array_like=True, gc=False):
    stamp: str
    identity: Identity
    identified: bool
    """False until an entry of the first release, or of another tool, has its identity written."""
    file: str
    kind: Kind
    reserved: bool = False
    recipe: Recipe | None = None
    container: str | None = None
    """The digest of what it was expanded from."""
    waived: list[str] = []
    retry: bool = False
    """OCR failed, and may work next time."""
    sound: bool = False
    """It is known to pass the gate."""
    kept_from: int = 0
    """The reader whose sections its summaries did not fit."""
    expanded: str = ""
    """The stamp of the source whose members all got in."""


class Known:
    __slots__ = ("entry", "facts", "place")

    def __init__(self, entry: Entry, facts: Facts, place: str | None) -> None:
        self.entry, self.facts, self.place = entry, facts, place

    @property
    def digest(self) -> str:
        return self.facts.identity.digest

    @property
    def is_unplaced(self) -> bool:
        """The first release kept no paths in git, so in a clone nothing says where its source should be."""
        document = self.facts.identity
        return self.place is None and (not self.facts.identified or (document.state == "gone" and not document.path))

    def is_sound(self, look_again: bool) -> bool:
        if look_again or not self.facts.sound:
            self.facts.sound = gate.passes(gate.check(Entry(self.entry.folder)))
        return self.facts.sound


class KnownEntries:
    def __init__(self, library: Library, located: Sources, folders: list[str]) -> None:
        """`folders` are those that the run's files are in."""
        self._library = library
        before: dict[bytes, Facts] = sources.recall(library, _CACHE, dict[bytes, Facts])
        self.all: list[Known] = []
        self.opened: list[Known] = []
        """Those that have changed since the last ingest."""
        for entry in library.entries():
            with contextlib.suppress(FileNotFoundError):
                facts = before.get(os.fsencode(entry.slug))
                if is_new := facts is None or facts.stamp != _stamp(entry):
                    facts = facts_of(entry)
                assert facts
                self.all.append(known := Known(entry, facts, None))
                self.opened += [known] * is_new
        located.meet(folders, (known.facts.identity for known in self.all))
        self.by_slug = {folded(known.entry.slug): known for known in self.all}
        self.by_digest: defaultdict[str, list[Known]] = defaultdict(list)
        self.by_place: defaultdict[str, list[Known]] = defaultdict(list)
        self.by_copy: dict[str, Known] = {}
        for known in self.all:
            facts = known.facts
            known.place = located.last_seen(known.entry.slug, facts.identity if facts.identified else None)
            self.by_digest[known.digest].append(known)
            if known.place:
                self.by_place[known.place].append(known)
            for copy in filter(None, map(located.locate, facts.identity.copies)):
                self.by_copy[copy] = known
        self.by_digest.pop("", None)
        self.containers = {known.facts.container for known in self.all}
        self.promoted_places: set[str] = set()
        self._promoted: dict[str, Known] = {}

    def note_promoted(self, entry: Entry, place: str) -> None:
        known = self._promoted[folded(entry.slug)] = Known(entry, facts_of(entry), place)
        known.facts.sound = True
        self.promoted_places.add(place)

    def note_rewritten(self, known: Known, document: Identity) -> None:
        known.facts.stamp, known.facts.identity, known.facts.identified = _stamp(known.entry), document, True

    def latest(self, slug: str) -> Known | None:
        """As it is after this run's promotions."""
        return self._promoted.get(folded(slug)) or self.by_slug.get(folded(slug))

    def save(self) -> None:
        held = {os.fsencode(known.entry.slug): known.facts for known in (*self.all, *self._promoted.values())}
        sources.remember(self._library, _CACHE, held)


def _stamp(entry: Entry) -> str:
    """Git and most editors replace a section's file, which only its own folder notices."""
    try:
        return f"{entry.stamp()}:{os.stat(f'{entry.folder}/sections').st_mtime_ns}"
    except OSError:
        return entry.stamp()


def facts_of(original: Entry) -> Facts:
    """An entry's own files are the last word on its digest, since an earlier release may have replaced it."""
    entry, document = Entry(original.folder), None
    stamp, source = _stamp(entry), source_of(entry)
    with contextlib.suppress(DamagedFileError):
        document = identity.stored(entry)
    facts = Facts(stamp, document or identity.implied(entry), bool(document), source.get("file") or "", entry.kind)
    if (digest := source.get("sha256")) and digest != facts.identity.digest:
        facts.identity.editions = identity.ending_in(facts.identity.editions, digest)
    with contextlib.suppress(DamagedFileError):
        facts.reserved = is_reserved(entry)
        if source and (record := entry.record):
            facts.recipe, facts.container = record.recipe, record.archive.sha256 if record.archive else None
            facts.waived = record.waived
            facts.retry = any(item.coverage == "unmet" for item in record.unread)
    return facts
