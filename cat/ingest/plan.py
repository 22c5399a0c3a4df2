"""Decide what each file becomes, before any is read."""

from functools import cached_property
from pathlib import Path

import msgspec

from cat.entry import identity, verdicts
from cat.entry.authored import source_of
from cat.entry.entry import Entry, Json
from cat.entry.identity import Identity
from cat.entry.library import Library
from cat.entry.pruned import Pruned
from cat.entry.record import Recipe
from cat.entry.referenced import load_checked
from cat.entry.slugs import folded
from cat.entry.sources import Sources
from cat.entry.staging import Staging
from cat.errors import CatError
from cat.files import sha256, shown
from cat.ingest import references
from cat.ingest.build import Order
from cat.ingest.known import Known, KnownEntries
from cat.ingest.matching import Match
from cat.ingest.naming import Namer
from cat.ingest.outcome import Outcome, Status
from cat.ingest.settings import Settings, Standing
from cat.workspace import Workspace
from rungs import READER_VERSION
from rungs.request import Options

CHECKED_EACH_TIME = 200
"""Entries. In a larger library --replace gates only those whose folders have changed, or whose files are named."""


class _StopError(Exception):
    def __init__(self, status: Status, reason: str, slug: str | None, undetermined: bool = False) -> None:
        self.status, self.reason, self.slug, self.undetermined = status, reason, slug, undetermined


class Planner:
    """Files are decided in order of path, so the plan does not depend on which worker finished first."""

    def __init__(
        self,
        workspace: Workspace,
        library: Library,
        sources: Sources,
        entries: KnownEntries,
        settings: Settings,
        standing: Standing,
    ) -> None:
        self._workspace, self._library, self._sources, self._entries = workspace, library, sources, entries
        self._settings, self._standing = settings, standing
        self._staging: Staging = workspace.staging(settings.staging)
        self._others = [other for other in workspace.libraries() if other.path != library.path]
        self.namer = Namer(library, self._others, self._staging, entries, settings)
        self.pruned = Pruned(library)
        self._verdicts = verdicts.digests(library)
        self._reference = self._load(settings.reference, "identity")
        self._upstream = self._load(settings.upstream, "upstream")
        self._given = settings.given_options()
        for name, record in (("identity", self._reference), ("upstream", self._upstream)):
            self._given |= {name: sha256(msgspec.json.encode(record, order="sorted"))} if record else {}
        self._first_with: dict[str, Order] = {}

    def _load(self, path: Path | None, schema: str) -> Json | None:
        return load_checked(self._workspace.here / path, schema) if path else None

    def decide(self, match: Match) -> Order | Outcome:
        try:
            self._check_readable(match)
            if match.known is None:
                return self._new(match)
            if match.relation == "copy":
                raise self._duplicate(match.known)
            self._check_not_referenced(match, match.known)
            if match.relation == "edition" and not self._settings.replace:
                raise self._not_replaced(match, match.known)
            if match.relation != "edition" and self._is_current(match, match.known):
                return Outcome(match.source.label, "unchanged", match.known.entry.slug, self._path_of(match.known))
            return self._order(match, match.known.entry.slug)
        except _StopError as stop:
            label = match.source.label
            return Outcome(label, stop.status, stop.slug, reason=stop.reason, undetermined=stop.undetermined)

    def _path_of(self, known: Known) -> Path:
        """Joining a name to a Path costs a fraction of parsing the whole, and most files of a sync come here."""
        return self._library.path / known.entry.folder[len(str(self._library.path)) + 1 :]

    def withdraw(self, order: Order) -> None:
        """It was read, and is not to become an entry under that slug."""
        if self._first_with.get(order.probe.sha256) is order:
            del self._first_with[order.probe.sha256]
        self.namer.release(order.slug)

    def _check_readable(self, match: Match) -> None:
        """A file that was read as text, or only recorded, need be of no known type."""
        if (unknown := match.probe.unrecognised) and not self._reference and match.relation != "copy":
            known = match.known
            if not (known and (known.facts.kind == "referenced" or self._before(match).get("text"))):
                # A member of no known type is still in its container's listing, so nothing is lost by passing over it.
                is_member = match.source.membership is not None
                raise _StopError("skipped" if is_member else "refused", unknown, None, not is_member)

    def _duplicate(self, known: Known) -> _StopError:
        slug = known.entry.slug
        if self._settings.doc_id and self._reference:
            return _StopError("refused", f"{slug} holds the same bytes; drop --doc-id to remove its text", slug)
        return _StopError("skipped", f"a duplicate of {slug} ({known.facts.file}), which has the same bytes", slug)

    def _not_replaced(self, match: Match, known: Known) -> _StopError:
        if known.place == match.source.place:
            state = f"it has changed, so {shown(known.entry.path)} is out of date"
        else:
            state = f"{shown(known.entry.path)} holds other bytes, read from {known.facts.file or 'an unknown file'}"
        step = "add --replace if this is its new edition, or ingest it alone with --doc-id SLUG to keep both"
        return _StopError("refused", f"{state}; {step}", known.entry.slug)

    def _new(self, match: Match) -> Order:
        if first := self._first_with.get(match.probe.sha256):
            raise _StopError("skipped", f"a duplicate of {first.slug}, which has the same bytes", first.slug)
        if self._reference:
            self._check_right_library(match)
        else:
            namesake = None if self._settings.doc_id else self._entries.by_slug.get(folded(match.probe.slug))
            self._check_not_referenced(match, namesake)
        returning = self.pruned.find(match.probe.sha256)
        try:
            return self._order(match, self.namer.choose(match, returning.slug if returning else None))
        except CatError as error:
            raise _StopError("refused", str(error), self._settings.doc_id) from None

    @cached_property
    def _references(self) -> dict[str, Entry]:
        return references.by_digest(self._others, self._staging)

    def _check_not_referenced(self, match: Match, known: Known | None) -> None:
        if self._reference or (match.stated and self._settings.replace):
            return
        own = known.entry if known and known.facts.kind == "referenced" else None
        if recorded := own or self._references.get(match.probe.sha256):
            step = "if a copy is allowed, ingest it alone with --replace"
            raise _StopError("skipped", f"{shown(recorded.path)} records it without its text; {step}", recorded.slug)

    def _check_right_library(self, match: Match) -> None:
        """Recording a source beside the library that holds its text would only look as if the text were gone."""
        for other in self._others:
            for held in references.holding_text(other.entries(), match.probe.sha256):
                raise _StopError("refused", f"{shown(held.path)} holds its text; add --library {other.name}", held.slug)

    def _is_current(self, match: Match, known: Known) -> bool:
        """Whether reading the file again would give this very entry."""
        facts, source = known.facts, match.source
        if facts.recipe is None or facts.retry or facts.recipe.verdicts != self._verdicts.get(known.entry.slug):
            return False
        is_renamed = facts.file != source.name and (match.relation == "moved" or known.place == source.place)
        is_kept = facts.kept_from == READER_VERSION and not self.is_forced
        if (facts.recipe.reader != READER_VERSION or is_renamed) and not is_kept:
            return False
        if self._options(match) != facts.recipe.options:
            return False
        # --replace is also how a damaged entry is mended.
        return not self._settings.replace or known.is_sound(
            not source.found or len(self._entries.all) <= CHECKED_EACH_TIME
        )

    @property
    def is_forced(self) -> bool:
        """The user named the entry that is to be read again."""
        return bool(self._settings.doc_id and self._settings.replace)

    def _before(self, match: Match) -> Json:
        if (known := match.known) is None or known.facts.recipe is None:
            return self._standing.options
        # What suited report.md need not suit the report.pdf that replaces it.
        is_edition = match.relation == "edition"
        if self._settings.forget_options or (is_edition and _suffix(known.facts.file) != _suffix(match.source.name)):
            # A title is something that a person wrote.
            return self._standing.options | {"title": known.facts.recipe.options.get("title")}
        return known.facts.recipe.options

    def _options(self, match: Match) -> Json:
        """A file keeps the options that it was read with, but for those that this call gives."""
        before = self._before(match)
        is_text = match.probe.rung == "text" or before.get("text", False)
        recipe = match.known and match.known.facts.recipe
        is_as_before = recipe and before is recipe.options and before.get("text", False) == is_text
        if is_as_before and not self._given and match.relation != "edition" and "identity" not in before:
            return before
        # The commit of an earlier edition is not this one's.
        dropped = ("identity", "upstream") if match.relation == "edition" else ("identity",)
        chosen = {name: value for name, value in before.items() if name not in dropped} | self._given
        reading = msgspec.convert(chosen | {"text": is_text}, Options)
        others = {key: value for key, value in chosen.items() if key not in Options.__struct_fields__}
        kept: Json = msgspec.to_builtins(reading)
        return kept | {key: value for key, value in others.items() if value is not None}

    def _order(self, match: Match, slug: str) -> Order:
        source, probe, known = match.source, match.probe, match.known
        chosen = self._options(match)
        upstream, waive = self._upstream, {*self._settings.waive, *self._standing.waive}
        if known and known.digest == probe.sha256:
            upstream = upstream or (source_of(known.entry).get("upstream") if "upstream" in chosen else None)
            waive.update(known.facts.waived)
        document = Identity(identity.new_id(slug, probe.sha256), [probe.sha256], self._sources.spell(source.place))
        original = self._entries.by_copy.get(source.place)
        copied = original.facts.identity.lineage if original and original is not known else []
        document.derived_from = identity.joined(list(source.lineage), copied)
        recipe = Recipe(READER_VERSION, chosen, self._verdicts.get(slug))
        replaces = known.digest if known else None
        order = Order(source, probe, slug, document, recipe, replaces, tuple(sorted(waive)), self._reference, upstream)
        self._first_with.setdefault(probe.sha256, order)
        return order


def _suffix(name: str) -> str:
    return name.rpartition(".")[2].lower()
