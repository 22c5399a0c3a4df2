"""Which entry each file is the source of, as far as paths and digests can tell."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal

from msgspec import Struct, structs

from cat.entry.slugs import folded
from cat.entry.sources import Sources, presence
from cat.ingest.collect import Source
from cat.ingest.known import Known, KnownEntries
from cat.ingest.probe import Probe
from cat.ingest.settings import Settings

Relation = Literal["same", "moved", "edition", "copy", "new"]


class Match(Struct, gc=False):
    source: Source
    probe: Probe
    relation: Relation = "new"
    known: Known | None = None
    stated: bool = False
    """The user named this file alone, and is taken at their word on what it replaces."""

    @property
    def lineage(self) -> tuple[str, ...]:
        """The digests by which its members know it."""
        return (*self.source.lineage, *(self.known.facts.identity.lineage if self.known else ()), self.probe.sha256)


class Matcher:
    """Bytes count for more than paths: a file that was renamed keeps its entry, whatever now has its old name."""

    def __init__(self, entries: KnownEntries, sources: Sources, settings: Settings) -> None:
        self._entries, self._sources, self._settings = entries, sources, settings
        self.matched: dict[Known, Match] = {}
        self.digests: dict[str, str] = {}
        """Of every file of the run so far, by place."""
        self.looked_into: set[str] = set()
        """The files whose members, if they have any, are all among `digests`."""

    def match(self, probed: list[tuple[Source, Probe]], alone: bool) -> list[Match]:
        """`alone` says that the user named this one file and no other."""
        self.digests.update((source.place, probe.sha256) for source, probe in probed)
        left = matches = [Match(source, probe, stated=alone) for source, probe in probed]
        steps: list[Callable[[Match], object]] = [self._same, self._moved, self._edition, self._unplaced]
        if self._settings.doc_id:
            steps = [self._named]
        elif alone and (self._settings.replace or self._settings.reference):
            steps.append(self._namesake)
        for step in steps:
            for match in left:
                step(match)
            left = [match for match in left if match.known is None]
            left.sort(key=self._has_other_name)
        for match in left:
            self._copy(match)
        return matches

    def take(self, match: Match, relation: Relation, known: Known) -> None:
        match.relation, match.known, self.matched[known] = relation, known, match

    def part(self, match: Match) -> None:
        """The file turned out to be another document."""
        assert match.known
        del self.matched[match.known]
        match.relation, match.known = "new", None

    def _has_other_name(self, match: Match) -> bool:
        """Of several files with an entry's bytes, the one that kept its name is asked first."""
        return all(known.facts.file != match.source.name for known in self._holders(match))

    def _holders(self, match: Match) -> list[Known]:
        return self._entries.by_digest.get(match.probe.sha256, [])

    def _same(self, match: Match) -> None:
        for known in self._entries.by_place.get(match.source.place, ()):
            if known.digest == match.probe.sha256 and known not in self.matched:
                return self.take(match, "same", known)
        return None

    def _moved(self, match: Match) -> None:
        for known in self._holders(match):
            # A copy that was there all along does not take over from an original that has been edited.
            is_old_copy = self._entries.by_copy.get(match.source.place) is known and not self.is_absent(known)
            if known not in self.matched and not is_old_copy and self._has_left(known):
                return self.take(
                    match, "moved" if known.place or known.facts.file != match.source.name else "same", known
                )
        return None

    def _edition(self, match: Match) -> None:
        for known in self._entries.by_place.get(match.source.place, ()):
            if known not in self.matched and known.facts.identity.state != "gone":
                return self.take(match, "edition", known)
        return None

    def _unplaced(self, match: Match) -> None:
        """The first release kept no paths in git. In a folder where other such entries were found, a name will do."""
        found = self._unplaced_by_name.get(match.source.name, [])
        if len(found) == 1 and self._names[match.source.name] == 1 and not self._holders(match):
            self.take(match, "edition", found[0])

    @cached_property
    def _unplaced_by_name(self) -> dict[str, list[Known]]:
        found: defaultdict[str, list[Known]] = defaultdict(list)
        if any(known.is_unplaced for known in self.matched):
            for known in self._entries.all:
                if known.is_unplaced and known not in self.matched:
                    found[known.facts.file].append(known)
        return found

    @cached_property
    def _names(self) -> Counter[str]:
        """Of the files that are no entry's."""
        taken = {match.source.place for match in self.matched.values()}
        return Counter(os.path.basename(place) for place in self.digests if place not in taken)

    def _named(self, match: Match) -> None:
        if known := self._entries.by_slug.get(folded(self._settings.doc_id or "")):
            same = known.digest == match.probe.sha256
            moved = known.place not in (None, match.source.place) and self._has_left(known)
            self.take(match, "edition" if not same else "moved" if moved else "same", known)

    def _namesake(self, match: Match) -> None:
        """--replace on one file means the entry of its name, as when a new edition has just been downloaded."""
        if holders := self._holders(match):
            if self._settings.reference or holders[0].facts.kind == "referenced":
                self.take(match, "same", holders[0])
        elif known := self._entries.by_slug.get(folded(match.probe.slug)):
            namesakes = [other for other in self._entries.all if other.facts.file == known.facts.file]
            if len(namesakes) == 1:
                self.take(match, "edition", known)

    def _copy(self, match: Match) -> None:
        """Not of an entry that is about to go on to other bytes, which would leave these in no entry."""
        for known in self._holders(match):
            own = self.matched.get(known)
            if not (own and own.relation == "edition" and self._settings.replace):
                match.relation, match.known = "copy", known
                return

    def is_absent(self, known: Known) -> bool:
        """Whether there is no file at all where its source was."""
        return known.place is None or self.is_vacant(known.place)

    def is_vacant(self, place: str) -> bool:
        if place in self.digests:
            return False
        if (found := presence(place)) != "inside":
            return found == "absent"
        return container_of(place, self.digests) in self.looked_into

    def _has_left(self, known: Known) -> bool:
        if self.is_absent(known):
            return True
        if known.place in self.digests:
            return self.digests[str(known.place)] != known.digest
        identity = structs.replace(known.facts.identity, path=self._sources.spell(str(known.place)))
        return self._sources.state(known.entry, identity) != "current"


def above(place: str) -> Iterator[str]:
    """Its folders, and any containers that it runs on through, the innermost first."""
    while place := place.rpartition("/")[0]:
        yield place


def container_of(place: str, files: dict[str, str]) -> str | None:
    return next(filter(files.__contains__, above(place)), None)
