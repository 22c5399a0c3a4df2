"""A slug for each new document. Files of one name are told apart by their folders."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from cat.entry.authored import source_of
from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.slugs import document_slug, folded, slug_in_folders
from cat.entry.staging import Staged, Staging
from cat.errors import CatError
from cat.files import shown
from cat.ingest.known import KnownEntries
from cat.ingest.matching import Match
from cat.ingest.settings import Settings

SUFFIX_DIGITS = (8, 64)


class Namer:
    def __init__(
        self, library: Library, others: list[Library], staging: Staging, entries: KnownEntries, settings: Settings
    ) -> None:
        self._library, self._others, self._staging = library, others, staging
        self._entries, self._settings = entries, settings
        self._claimed: set[str] = set()
        self._run: list[Match] = []

    def meet(self, matches: list[Match]) -> None:
        """Unchanged files count too, so that a run which was cut short chooses the same slugs when it is resumed."""
        self._run = matches
        self.__dict__.pop("_shared", None)

    @cached_property
    def _shared(self) -> dict[str, str]:
        """For each slug that the run's files have in common, the folder that they are all beneath."""
        folders: defaultdict[str, list[str]] = defaultdict(list)
        for match in self._run:
            folders[match.probe.slug].append(os.path.dirname(match.source.place))
        return {slug: os.path.commonpath(found) for slug, found in folders.items() if len(found) > 1}

    @cached_property
    def _staged(self) -> dict[str, Staged]:
        return {folded(staged.entry.slug): staged for staged in self._staging.entries()}

    @cached_property
    def _staged_slugs(self) -> dict[str, str]:
        return {str(one.source): one.entry.slug for one in self._staged.values() if one.library == self._library.path}

    def choose(self, match: Match, earlier: str | None) -> str:
        """`earlier` is the slug that the document had before it was pruned."""
        if slug := self._settings.doc_id:
            if not self._settings.replace and (rival := self._rival(slug, match)):
                raise CatError(f"{shown(rival.path)} holds a different document; choose another --doc-id, or --replace")
            return slug
        preferred = filter(None, (earlier, self._staged_slugs.get(match.source.place)))
        slug = next(one for one in chain(preferred, self._choices(match)) if self._is_free(one, match))
        self._claimed.add(folded(slug))
        return slug

    def release(self, slug: str) -> None:
        self._claimed.discard(folded(slug))

    def _choices(self, match: Match) -> Iterator[str]:
        plain, folder = match.probe.slug, os.path.dirname(match.source.place)
        by_name = plain == document_slug(match.source.name)
        below = folder.removeprefix(self._shared.get(plain, folder).rstrip("/")).count("/")
        if not (by_name and below):
            yield plain
        # The folders above the workspace are the machine's, not the document's.
        inside = os.path.relpath(folder, self._library.home).split("/")
        names = folder.split("/")[-max(below, 1) :] if by_name and inside[0] == ".." else inside
        if by_name and names != ["."] and not self._is_beside_namesake(match, folder):
            yield from (slug_in_folders(plain, names[-depth:]) for depth in range(max(below, 1), len(names) + 1))
        yield from (f"{plain}-{match.probe.sha256[:digits]}" for digits in SUFFIX_DIGITS)

    def _is_beside_namesake(self, match: Match, folder: str) -> bool:
        """As report.pdf is beside report.docx, where the folder's name would not tell them apart."""
        holder = self._entries.by_slug.get(folded(match.probe.slug))
        if holder and holder.place:
            return os.path.dirname(holder.place) == folder
        return not holder and self._shared.get(match.probe.slug) == folder

    def _is_free(self, slug: str, match: Match) -> bool:
        if folded(slug) in self._claimed or folded(slug) in self._entries.by_slug:
            return False
        # It may be a group's folder; or else another run has just promoted this very file.
        there = Entry(f"{self._library.path}/{slug}")
        if os.path.lexists(there.folder) and source_of(there).get("sha256") != match.probe.sha256:
            return False
        return not self._rival(slug, match)

    def _rival(self, slug: str, match: Match) -> Entry | None:
        """Another document of that slug, in staging or in another library."""
        staged = self._staged.get(folded(slug))
        rivals = [staged.entry] if staged and str(staged.source) != match.source.place else []
        if self._settings.replace:
            rivals = [] if match.stated else rivals
        else:
            rivals += [entry for other in self._others if (entry := Entry(other.path / slug)).marker]
        return next((rival for rival in rivals if source_of(rival).get("sha256") != match.probe.sha256), None)
