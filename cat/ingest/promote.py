"""Move a built entry on: into staging, or through the gate into its library."""

import shutil
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from cat.entry import bindings, holding, identity, images, links, summaries
from cat.entry.authored import refuse_conflicts
from cat.entry.entry import Entry
from cat.entry.identity import Identity
from cat.entry.library import Library
from cat.entry.pruned import Pruned
from cat.entry.referenced import REFERENCED
from cat.entry.slugs import folded
from cat.entry.sources import Sources
from cat.entry.staging import Staged, Staging
from cat.entry.verdicts import Verdicts
from cat.errors import CatError
from cat.files import shown
from cat.gate.finding import Finding
from cat.ingest import references
from cat.ingest.known import facts_of
from cat.ingest.outcome import Outcome
from cat.ingest.prepare import prepare
from cat.ingest.summary import summarise
from cat.workspace import Workspace

HISTORY_WARNING = "its text is gone from this entry, but git history and any site built earlier may still hold it"


class Pending(Struct):
    """An entry in a private folder, with what is known of it so far."""

    entry: Entry
    source: Path
    identity: Identity
    replaces: str | None
    waive: tuple[str, ...]
    summary: str
    findings: list[Finding] | None = None
    notes: list[str] = []


class Promoter:
    def __init__(
        self,
        workspace: Workspace,
        library: Library,
        staging: Staging,
        sources: Sources,
        held: dict[str, Entry],
        pruned: Pruned | None = None,
    ) -> None:
        """`held` is the library's entries by folded slug, as they were when the run began."""
        self.workspace, self.library, self.staging, self.sources = workspace, library, staging, sources
        self.held, self._pruned = held, pruned or Pruned(library)
        self._promoted: list[Entry] = []

    def finish(self, changed: list[Entry]) -> None:
        """Bring the library's own files up to date with what was promoted, and with entries that `changed` otherwise.

        Nothing leaks if this is never reached, since whoever reads those files checks them against the entries.
        """
        folders = dict.fromkeys(entry.folder for entry in self._promoted + changed)
        if entries := [entry for entry in map(Entry, folders) if entry.marker]:
            with self.library.lock():
                holding.settle(self.library, entries)
                links.forget_barred(self.library, entries)
                for entry in entries:
                    summaries.tidy(entry)

    def stage(self, pending: Pending) -> Outcome:
        with self.staging.lock():
            self._gate(pending, self._succeeded(pending), self._current(pending.entry.slug))
            outcome = self._put_in_staging(pending, self._outcome(pending))
            if Entry(self.staging.path / pending.entry.slug).kind == "referenced":
                self._clear_copies(pending.identity.digest)
            return outcome

    def promote(self, pending: Pending) -> Outcome:
        """An entry that the gate refuses waits in staging, where its images can be looked at."""
        with self.staging.lock():
            outcome = self._promote(pending, self._succeeded(pending))
            return outcome if outcome.status == "promoted" else self._put_in_staging(pending, outcome)

    def promote_staged(self, slug: str, folder: Path, waive: tuple[str, ...]) -> Outcome:
        with self.staging.lock():
            if (staged := self.staging.find(slug)) is None:
                return Outcome(slug, "skipped", slug, reason="another run has promoted it")
            self.staging.admit(self.library, self.workspace.root)
            entry = self.staging.copy(staged.entry, folder)
            try:
                document = identity.of(entry)
                document.path = document.path or self.sources.spell(str(staged.source))
                pending = Pending(entry, staged.source, document, staged.replaces, waive, "")
                outcome = self._promote(pending, staged.entry)
            finally:
                shutil.rmtree(entry.path, ignore_errors=True)
            outcome.entry = outcome.entry or staged.entry.path
            return outcome

    @cached_property
    def _waiting(self) -> set[str]:
        return {staged.entry.slug for staged in self.staging.entries() if staged.library == self.library.path}

    def hold_back(self, slug: str, source: str, digest: str) -> list[str]:
        """The file is again what the library holds, so an edition staged from it may no longer replace that."""
        if slug not in self._waiting:
            return []
        with self.staging.lock():
            staged = self.staging.find(slug)
            if not staged or str(staged.source) != source or staged.entry.source.get("sha256") == digest:
                return []
            self.staging.write_ticket(Staged(staged.entry, staged.library, staged.source, None))
        return [
            f"{shown(staged.entry.path)} is of an edition that is gone, and will not be promoted; you may delete it"
        ]

    def _promote(self, pending: Pending, staged: Entry | None) -> Outcome:
        slug = pending.entry.slug
        if self._current(slug) is None:
            # Asked before taking the lock, so that a refusal does not even create the library.
            self._gate(pending, staged, None)
            if (outcome := self._outcome(pending)).unmet:
                return _refused(outcome)
        with self.library.lock():
            current = self._current(slug)
            self._check_replacing(current, pending)
            self._gate(pending, staged, current)
            if (outcome := self._outcome(pending)).unmet:
                return _refused(outcome)
            outcome.entry = current.path if current else self.library.path / slug
            if referenced := pending.entry.has(REFERENCED):
                outcome.notes += [HISTORY_WARNING] if current and current.kind != "referenced" else []
                links.forget(self.library, pending.entry)
                self.library.drop_caches()
            self.workspace.declare(self.library)
            images.drop_furniture(pending.entry)
            bindings.settle(self.library, pending.entry)
            self.library.install(pending.entry.path, outcome.entry)
            self._promoted.append(Entry(outcome.entry))
            if not current and (kept := self._returning(pending)):
                self._pruned.forget(kept)
                outcome.notes.append("it was pruned before, and has its authored work back")
        if waiting := self._staged(slug):
            self.staging.remove(waiting)
        if referenced:
            outcome.notes += self._clear_copies(pending.identity.digest)
        outcome.status = "promoted"
        return outcome

    def _clear_copies(self, digest: str) -> list[str]:
        """Staged text of a referenced source goes. Other entries may hold people's work, so they are only named."""
        for entry in references.holding_text((staged.entry for staged in self.staging.entries()), digest):
            self.staging.remove(entry)
        held = references.holding_text((entry for _, entry in self.workspace.entries()), digest)
        return [f"{shown(entry.path)} still holds text from it; `cat library:remove` takes that out" for entry in held]

    def _current(self, slug: str) -> Entry | None:
        known = self.held.get(folded(slug))
        entry = Entry(known.path if known else self.library.path / slug)
        return entry if entry.path.exists() or entry.path.is_symlink() else None

    def _staged(self, slug: str) -> Entry | None:
        staged = self.staging.find(slug)
        return staged.entry if staged and staged.library == self.library.path else None

    def _succeeded(self, pending: Pending) -> Entry | None:
        """The staged entry whose work carries over: one for this library, or of the same bytes for another."""
        staged = self.staging.find(pending.entry.slug)
        if staged and (
            staged.library == self.library.path or staged.entry.source.get("sha256") == pending.identity.digest
        ):
            return staged.entry
        return None

    def _returning(self, pending: Pending) -> Entry | None:
        return self._pruned.find(pending.identity.digest)

    def _check_replacing(self, current: Entry | None, pending: Pending) -> None:
        if current is None:
            return
        if current.path.is_symlink() or not current.looks_like_one():
            raise CatError(f"{shown(current.path)} is in the way and is not an entry; use --doc-id SLUG")
        if facts_of(current).identity.digest not in (pending.identity.digest, pending.replaces):
            raise CatError(
                f"{shown(current.path)} now holds a different document; ingest again with --replace or --doc-id"
            )

    def _gate(self, pending: Pending, staged: Entry | None, current: Entry | None) -> None:
        """The worker's findings stand, unless there is earlier work to carry over or there are verdicts to lay."""
        before = (staged, current or self._returning(pending))
        earlier = [entry for entry in before if entry and entry.looks_like_one()]
        for entry in earlier:
            refuse_conflicts(entry)
        document = pending.identity
        if (predecessor := before[1]) in earlier and predecessor:
            document = identity.succeeding(facts_of(predecessor).identity, document)
        identity.write(pending.entry, document)
        if earlier or pending.findings is None or Verdicts(self.library).of(pending.entry.slug):
            depth = len(current.path.relative_to(self.library.path).parts) if current else 1
            pending.findings, pending.notes = prepare(pending.entry, self.library, earlier, pending.waive, depth)

    def _outcome(self, pending: Pending) -> Outcome:
        unmet = [finding for finding in pending.findings or [] if finding.state == "unmet"]
        waived = record.waived if unmet and (record := pending.entry.record) else []
        unmet = [finding for finding in unmet if finding.name not in waived]
        return Outcome(
            shown(pending.source),
            "staged",
            pending.entry.slug,
            summary=pending.summary or (None if unmet else summarise(pending.entry)),
            unmet=unmet,
            waived=waived,
            notes=list(pending.notes),
        )

    def _put_in_staging(self, pending: Pending, outcome: Outcome) -> Outcome:
        slot = self.staging.path / pending.entry.slug
        before = self.staging.find(pending.entry.slug)
        if before is None and slot.exists():
            raise CatError(
                f"{shown(slot)} is in the way and was not staged by this tool; move it, or use --staging DIR"
            )
        if before and before.library != self.library.path:
            outcome.notes.append(f"it was staged for {shown(before.library)}, and now is for {self.library.name}")
        self.staging.admit(self.library, self.workspace.root)
        outcome.entry = self.staging.put(
            Staged(pending.entry, self.library.path, pending.source, pending.replaces)
        ).path
        return outcome


def _refused(outcome: Outcome) -> Outcome:
    outcome.status = "refused"
    outcome.reason = "; ".join(f"{finding.name} is unmet: {finding.detail}" for finding in outcome.unmet)
    return outcome
