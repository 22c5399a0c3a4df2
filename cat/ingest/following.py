"""Keep each entry's identity true to its source: where that is, and whether it has changed or gone."""

import contextlib
import os
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from msgspec import structs

from cat.entry import identity, removal
from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.sources import Sources, presence
from cat.errors import CatError, DamagedFileError
from cat.files import shown
from cat.ingest.collect import is_empty
from cat.ingest.known import Known, KnownEntries, facts_of
from cat.ingest.matching import Match, Matcher, above, container_of
from cat.ingest.outcome import Outcome
from cat.ingest.settings import Settings
from cat.ingest.unplaced import find_sources


class Follower:
    def __init__(
        self,
        library: Library,
        sources: Sources,
        entries: KnownEntries,
        matcher: Matcher,
        folders: list[str],
        settings: Settings,
    ) -> None:
        """`folders` are those that the run covers whole."""
        self._library, self._sources, self._entries, self._matcher = library, sources, entries, matcher
        self._folders, self._settings = tuple(os.path.join(folder, "") for folder in folders), settings
        self._changes: dict[Known, dict[str, Any]] = {}
        self.rewritten: list[Known] = []
        self._copies: dict[str, list[Match]] = {}

    def note(self, match: Match) -> None:
        """What a file shows of an entry that it has not replaced."""
        if (known := match.known) is None:
            return
        source, document = match.source, known.facts.identity
        if match.relation == "edition" and match.stated and known.place != source.place:
            return
        if match.relation == "moved" or (known.place != source.place and self._matcher.is_absent(known)):
            self._change(known, path=self._sources.spell(source.place))
        elif not known.facts.identified and known.place:
            self._change(known, path=self._sources.spell(known.place))
        if match.relation != "edition":
            if document.state != "current":
                self._change(known, state="current")
        # A refusal of one file leaves the library as it was. The edit shows all the same, from the file itself.
        elif source.found or known.place != source.place:
            self._change(known, path=self._sources.spell(source.place), state="out-of-date")
        if source.lineage and set(source.lineage).isdisjoint(document.derived_from):
            self._change(known, derived_from=identity.joined(document.derived_from, list(source.lineage)))

    def note_copy(self, slug: str, match: Match) -> None:
        """So that a later edit of the copy is known to come from the document."""
        self._copies.setdefault(slug, []).append(match)

    def note_superseded(self, match: Match) -> None:
        """The user kept both editions, so the file is now the source of the other entry."""
        for known in self._entries.by_place.get(match.source.place, ()):
            if known not in self._matcher.matched and known.facts.identity.state != "gone":
                self._change(known, path=None, state="out-of-date")
                self._matcher.matched[known] = match

    def _change(self, known: Known, **fields: Any) -> None:
        self._changes.setdefault(known, {}).update(fields)

    def write(self) -> None:
        """Only into entries that still hold the bytes that they were judged by."""
        changes, self._changes = self._changes, {}
        changes = {
            known: fields
            for known, fields in changes.items()
            if not known.facts.identified or structs.replace(known.facts.identity, **fields) != known.facts.identity
        }
        if not changes or self._settings.dry_run:
            return
        with self._library.lock():
            for known, fields in changes.items():
                entry = Entry(known.entry.folder)
                with contextlib.suppress(DamagedFileError):
                    if entry.marker and (now := facts_of(entry).identity).digest == known.digest:
                        document = structs.replace(now, **fields)
                        identity.write(entry, document)
                        self._entries.note_rewritten(known, document)
                        self.rewritten.append(known)

    def note_moved_folders(self, moved: list[Match]) -> None:
        """A folder that is no more, and most of whose files have turned up here, was renamed. The run covers it too."""
        vanished = cache(_vanished)
        places = [match.known.place for match in moved if match.known and match.known.place]
        if found := Counter(filter(None, (vanished(os.path.dirname(one)) for one in places if not self.covers(one)))):
            held = Counter(top for known in self._entries.all for top in above(known.place or "") if top in found)
            self._folders += tuple(f"{top}/" for top, number in found.items() if 2 * number >= held[top])

    def covers(self, place: str | None) -> bool:
        if place is None:
            return False
        return place.startswith(self._folders) or container_of(f"{place}/", self._matcher.digests) is not None

    def _unmatched(self) -> Iterator[Known]:
        return (known for known in self._entries.all if known not in self._matcher.matched)

    def is_missing(self, known: Known) -> bool:
        """The run covers its source's place, and found nothing there, or another document."""
        if not self.covers(known.place):
            return False
        return known.place in self._matcher.digests or self._matcher.is_absent(known)

    def _is_sought(self, known: Known) -> bool:
        """The first release read it from a file, which may have been in a folder of this run."""
        facts = known.facts
        is_ours = bool(facts.recipe and known.digest) and facts.kind != "referenced"
        return bool(self._folders) and known.is_unplaced and is_ours and not facts.identified

    @cached_property
    def _elsewhere(self) -> dict[Known, str]:
        """The sought sources that are in the workspace, outside this run."""
        return find_sources(self._library, filter(self._is_sought, self._unmatched()), self._matcher.digests)

    def _settle_unplaced(self) -> list[Outcome]:
        """Never pruned, since the source may be in a folder that this machine has not ingested yet."""
        sought, lost = list(filter(self._is_sought, self._unmatched())), set()
        # Containers come first: a member is lost with its container, or if that was opened and did not have it.
        for known in sorted(sought, key=lambda one: one.facts.container is not None):
            containers = self._entries.by_digest.get(known.facts.container or "", [])
            if place := self._elsewhere.get(known):
                self._change(known, path=self._sources.spell(place))
            elif all(one in lost or self._was_opened(one) for one in containers):
                self._change(known, state="gone")
                lost.add(known)
        return [_not_found(known) for known in sought if known in lost]

    def _was_opened(self, container: Known) -> bool:
        match = self._matcher.matched.get(container)
        return match is not None and match.source.place in self._matcher.looked_into

    def may_have_moved(self, new: list[Match]) -> list[Known]:
        """The entries whose source may be one of these new files, edited."""
        names, places = {match.source.name for match in new}, {match.source.place for match in new}

        def is_candidate(known: Known) -> bool:
            if known.is_unplaced and known.facts.file in names:
                return True
            if known.facts.identity.state == "gone":
                return known.place in places
            if self.is_missing(known) or (self._is_sought(known) and known not in self._elsewhere):
                return True
            return known.facts.file in names and new[0].stated and self._matcher.is_absent(known)

        return list(filter(is_candidate, self._unmatched()))

    def finish(self, stale_containers: set[str]) -> list[Outcome]:
        """Record what is left, and report the entries whose source is gone."""
        gone, outcomes = [], self._settle_unplaced()
        for known in self._unmatched():
            if self.is_missing(known) or (known.facts.identity.state == "gone" and self.covers(known.place)):
                if moved := self._take_over(known):
                    outcomes.append(moved)
                else:
                    self._change(known, state="gone", path=self._sources.spell(str(known.place)))
                    gone.append(known)
            elif known.place and self.covers(known.place):
                inside = not stale_containers.isdisjoint(above(known.place))
                state = "out-of-date" if inside else self._sources.state(known.entry, known.facts.identity)
                self._change(known, state=state, path=self._sources.spell(known.place))
        self.write()
        self._write_copies()
        return outcomes + self._report_gone(gone)

    def _take_over(self, known: Known) -> Outcome | None:
        """A member was taken out of its container, and met as a copy before the container was opened."""
        if not (copies := self._copies.get(known.entry.slug)) or copies[0].probe.sha256 != known.digest:
            return None
        source = copies.pop(0).source
        self._change(known, path=self._sources.spell(source.place), state="current")
        slug, was = known.entry.slug, shown(str(known.place))
        return Outcome(source.label, "unchanged", slug, known.entry.path, change="moved", was=was)

    def _write_copies(self) -> None:
        """A copy stays on record while its file is there and has no entry of its own."""
        owned = {match.source.place for match in self._matcher.matched.values()} if self._entries.by_copy else set()
        owned |= self._entries.promoted_places
        for slug in sorted({known.entry.slug for known in self._entries.by_copy.values()} | self._copies.keys()):
            if (known := self._entries.latest(slug)) is None:
                continue
            document, found = known.facts.identity, self._copies.get(slug, [])
            kept = [one for one in document.copies if not self._is_no_copy(self._sources.locate(one), owned)]
            added = [self._sources.spell(match.source.place) for match in found if not match.source.bundle]
            lineage = identity.joined(document.derived_from, *(list(match.source.lineage) for match in found))
            self._change(known, copies=identity.joined(kept, added), derived_from=lineage)
        self.write()

    def _is_no_copy(self, place: str | None, owned: set[str]) -> bool:
        return place is not None and (place in owned or (self.covers(place) and self._matcher.is_vacant(place)))

    def _report_gone(self, gone: list[Known]) -> list[Outcome]:
        outcomes = {known: _gone(known) for known in gone}
        if not self._settings.prune:
            return list(outcomes.values())
        empty_folder, going = cache(_empty_folder), []
        for known, outcome in outcomes.items():
            if folder := empty_folder(os.path.dirname(str(known.place))):
                outcome.reason = f"not pruned, since {shown(folder)} is empty and may be unmounted; remove it if not"
            elif self._settings.dry_run:
                outcome.reason = "it would be pruned"
            else:
                going.append(known)
        for known, result in zip(going, removal.prune(self._library, [one.entry for one in going]), strict=True):
            outcome = outcomes[known]
            if isinstance(result, CatError):
                outcome.status, outcome.reason = "refused", str(result)
            else:
                outcome.status, outcome.reason = "pruned", f"{known.entry.slug} is removed"
                outcome.notes += (
                    [f"its authored work is in {shown(result)}, and returns with the file"] if result else []
                )
        return list(outcomes.values())


def _gone(known: Known) -> Outcome:
    reason = f"{shown(known.entry.path)} is kept, and shown as gone; --prune removes it"
    return Outcome(shown(str(known.place)), "gone", known.entry.slug, reason=reason, change="gone")


def _not_found(known: Known) -> Outcome:
    slug = known.entry.slug
    reason = f"no source of {slug} was found; ingest its folder if it is elsewhere, or run `cat library:remove {slug}`"
    return Outcome(known.facts.file, "gone", slug, reason=reason, change="gone")


def _vanished(folder: str) -> str | None:
    """The outermost folder on the way to this one that is not there."""
    return [None, *(one for one in (folder, *above(folder)) if presence(one) == "absent")][-1]


def _empty_folder(folder: str) -> str | None:
    """The nearest folder that is still there, if it has nothing in it or is a link that leads nowhere."""
    while presence(folder) != "present":
        folder = os.path.dirname(folder)
    return folder if not os.path.isfile(folder) and is_empty(folder) else None
