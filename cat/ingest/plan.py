"""One slug, one document: decide what each file becomes, before any is read."""

import re
from functools import cached_property
from pathlib import Path

import msgspec

from cat import gate
from cat.entry import verdicts
from cat.entry.authored import source_of
from cat.entry.entry import Entry, Json
from cat.entry.library import Library
from cat.entry.record import Recipe
from cat.entry.referenced import load_checked
from cat.entry.slugs import document_slug, folded
from cat.entry.sources import Sources
from cat.entry.staging import Staging
from cat.errors import DamagedFileError
from cat.files import sha256, shown
from cat.ingest import copies
from cat.ingest.collect import Source
from cat.ingest.outcome import Outcome, Status
from cat.ingest.probe import Probe
from cat.ingest.settings import Settings
from cat.workspace import Workspace
from rungs import READER_VERSION
from rungs.request import Options

SUFFIX_DIGITS = 8


class Order(msgspec.Struct, frozen=True):
    """A file to read, and the entry that it is to become."""

    source: Source
    probe: Probe
    slug: str
    options: Options
    recipe: Recipe
    replaces: str | None
    """The source digest of the entry that the user agreed to replace."""
    identity: Json | None
    upstream: Json | None
    dropped: list[str]
    """Options that the entry was read with last time, and is not now."""


class _StopError(Exception):
    def __init__(self, status: Status, reason: str, slug: str) -> None:
        self.status, self.reason, self.slug = status, reason, slug


class Planner:
    """Files are decided in order of path, so the plan does not depend on which worker finished first."""

    def __init__(self, workspace: Workspace, library: Library, staging: Staging, sources: Sources, settings: Settings):
        self.library, self.staging, self.sources, self.settings = library, staging, sources, settings
        self._workspace = workspace
        entries = library.entries()
        self.entries = {folded(entry.slug): entry for entry in entries}
        self._digests = sources.digests(entries)
        self._holders = {digest: slug for slug, digest in reversed(self._digests.items())}
        self._others = [other for other in workspace.libraries() if other.path != library.path]
        self._verdicts = verdicts.digests(library)
        self._identity = self._given(settings.reference, "identity")
        self._upstream = self._given(settings.upstream, "upstream")
        self._seen: dict[str, str] = {}
        self._claimed: set[str] = set()
        self.has_twins = self.found_a_source = False

    def _given(self, path: Path | None, schema: str) -> Json | None:
        return load_checked(self._workspace.root / path, schema) if path else None

    def decide(self, source: Source, probe: Probe, alone: bool) -> Order | Outcome:
        """`alone` says that the user named this one file and no other."""
        try:
            if first := self._seen.get(probe.sha256):
                raise _StopError("skipped", f"a duplicate of {first}, which has the same bytes", first)
            slug = self._held_slug(source, probe) or self._new_slug(source, probe, alone)
            entry = self.entries.get(folded(slug))
            if self._identity:
                self._check_right_library(entry, probe)
            elif not (alone and self.settings.replace):
                self._check_not_referenced(entry, probe)
        except _StopError as stop:
            return Outcome(source.label, stop.status, stop.slug, reason=stop.reason)
        self._seen[probe.sha256] = slug
        self._claimed.add(folded(slug))
        order = self._order(source, probe, slug)
        if self._digests.get(slug) == probe.sha256:
            self._note_source(slug, source, probe)
        if entry and self.is_current(entry, order):
            return Outcome(source.label, "unchanged", slug, entry.path)
        return order

    def _note_source(self, slug: str, source: Source, probe: Probe) -> None:
        """Whatever becomes of the file, commands that need the entry's bytes can now find them."""
        self.sources.note_origin(slug, source.origin, probe.sha256)
        self.found_a_source = True

    @cached_property
    def _references(self) -> dict[str, Entry]:
        return copies.references(self._others, self.staging)

    def _check_not_referenced(self, entry: Entry | None, probe: Probe) -> None:
        if recorded := entry if entry and entry.kind == "referenced" else self._references.get(probe.sha256):
            step = "if a copy is allowed, ingest it alone with --replace"
            raise _StopError("skipped", f"{shown(recorded.path)} records it without its text; {step}", recorded.slug)

    def _check_right_library(self, entry: Entry | None, probe: Probe) -> None:
        """Recording a source beside the library that holds its text would only look as if the text were gone."""
        for other in [] if entry else self._others:
            for held in copies.holding_text(other.entries(), probe.sha256):
                raise _StopError("refused", f"{shown(held.path)} holds its text; add --library {other.name}", held.slug)

    def _held_slug(self, source: Source, probe: Probe) -> str | None:
        """The entry that already holds these bytes, unless they come under another name."""
        doc_id = self.settings.doc_id
        if doc_id and self._digests.get(doc_id) == probe.sha256:
            return doc_id
        if (slug := self._holders.get(probe.sha256)) is None:
            return None
        held_as = _file_of(self.entries[folded(slug)])
        if doc_id and self._identity:
            raise _StopError("refused", f"{slug} holds the same bytes; drop --doc-id to remove its text", slug)
        if doc_id or not (held_as == source.name or self._identity):
            if not ((seen := self.sources.last_seen(slug)) and seen.exists()):
                self._note_source(slug, source, probe)
            raise _StopError("skipped", f"a duplicate of {slug} ({held_as}), which has the same bytes", slug)
        return slug

    def _new_slug(self, source: Source, probe: Probe, alone: bool) -> str:
        earlier, earlier_digest = self.sources.slug_from(source.origin) or ("", "")
        from_here = earlier if self._digests.get(earlier) == earlier_digest else None
        suffixed = f"{probe.slug}-{probe.sha256[:SUFFIX_DIGITS]}"
        by_name = probe.slug == document_slug(source.name)
        slug = self.settings.doc_id or (by_name and from_here) or probe.slug
        twin = folded(slug) in self._claimed and folded(slug) not in self.entries
        if twin or (earlier == suffixed and not self.settings.doc_id):
            slug, self.has_twins = suffixed, True
            # Should this run be cut short once its twin is in, the next one must choose the same slug.
            self.sources.note_origin(slug, source.origin, probe.sha256)
        if entry := self.entries.get(folded(slug)):
            self._check_replacing(entry, alone, entry.slug in (from_here, self.settings.doc_id))
            return entry.slug
        self._check_free(slug, source, probe)
        return slug

    def _check_replacing(self, entry: Entry, alone: bool, known: bool) -> None:
        """`known` says that the user named the entry, or that it was last ingested from this very path."""
        twins = [
            slug
            for slug in self._digests
            if re.fullmatch(rf"{re.escape(entry.slug)}-[0-9a-f]{{{SUFFIX_DIGITS}}}", slug)
        ]
        claimed = folded(entry.slug) in self._claimed
        if self.settings.replace and not claimed and (known or (alone and not twins)):
            return
        if known and not claimed:
            step = "add --replace if this is its new edition, or --doc-id SLUG to keep both"
        elif twins:
            slugs = " or ".join([entry.slug, *twins])
            step = f"ingest this file alone with a new --doc-id, or with --replace and --doc-id {slugs}"
        else:
            step = "ingest this file alone with --doc-id SLUG to keep both, or with --replace to lose that one"
        held = f"{shown(entry.path)} holds a different document, read from {_file_of(entry)}"
        raise _StopError("refused", f"{held}; {step}", entry.slug)

    def _check_free(self, slug: str, source: Source, probe: Probe) -> None:
        if self.settings.replace:
            return
        staged = self.staging.find(slug)
        rivals = [staged.entry] if staged and staged.source != source.origin else []
        rivals += [entry for other in self._others if (entry := Entry(other.path / slug)).marker]
        for rival in rivals:
            if source_of(rival).get("sha256") != probe.sha256:
                reason = f"{shown(rival.path)} holds a different document; add --doc-id SLUG to keep both, or --replace"
                raise _StopError("refused", reason, slug)

    def _order(self, source: Source, probe: Probe, slug: str) -> Order:
        options = self.settings.reading_options(text=probe.rung == "text")
        before = _options_of(self.entries.get(folded(slug)))
        # A title is something that a person wrote, so it outlasts the call that gave it.
        extras = {"role_threshold": self.settings.role_threshold, "title": self.settings.title or before.get("title")}
        for name, given in (("identity", self._identity), ("upstream", self._upstream)):
            extras[name] = sha256(msgspec.json.encode(given, order="sorted")) if given else None
        chosen = msgspec.to_builtins(options) | {name: value for name, value in extras.items() if value is not None}
        recipe = Recipe(READER_VERSION, chosen, self._verdicts.get(slug))
        replaces = self._digests.get(slug, "") if folded(slug) in self.entries else None
        dropped = [] if self._identity else [name for name in before if name not in chosen]
        return Order(source, probe, slug, options, recipe, replaces, self._identity, self._upstream, dropped)

    def is_current(self, entry: Entry, order: Order) -> bool:
        """Whether reading the file again would give this very entry."""
        try:
            record = entry.record
            if not record or record.recipe != order.recipe or entry.source.get("sha256") != order.probe.sha256:
                return False
        except DamagedFileError:
            return False
        # OCR that failed may work this time, and --replace is also how a damaged entry is mended.
        worth_retrying = any(item.coverage == "unmet" for item in record.unread)
        return not worth_retrying and not (self.settings.replace and not gate.passes(gate.check(entry)))


def _file_of(entry: Entry) -> str:
    return str(source_of(entry).get("file", "an unknown file"))


def _options_of(entry: Entry | None) -> Json:
    try:
        return record.recipe.options if entry and (record := entry.record) else {}
    except DamagedFileError:
        return {}
