"""Move a built entry on: into staging, or through the gate into its library."""

import shutil
from pathlib import Path

from msgspec import Struct

from cat.entry import bindings, images, links
from cat.entry.authored import source_of
from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.referenced import REFERENCED
from cat.entry.slugs import folded
from cat.entry.sources import Sources
from cat.entry.staging import Staged, Staging
from cat.entry.verdicts import Verdicts
from cat.errors import CatError
from cat.files import shown
from cat.gate.finding import Finding
from cat.ingest import copies
from cat.ingest.outcome import Outcome
from cat.ingest.prepare import prepare
from cat.ingest.summary import summarise
from cat.workspace import Workspace

HISTORY_WARNING = "its text is gone from this entry, but git history and any site built earlier may still hold it"


class Candidate(Struct):
    """An entry in a private folder, with what is known of it so far."""

    entry: Entry
    source: Path
    digest: str
    replaces: str | None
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
        waive: tuple[str, ...],
        held: dict[str, Entry],
    ) -> None:
        """`held` is the library's entries by folded slug, as they were when the run began."""
        self.workspace, self.library, self.staging, self.sources = workspace, library, staging, sources
        self.waive, self.held = waive, held

    def stage(self, candidate: Candidate) -> Outcome:
        with self.staging.lock():
            self._gate(candidate, self._succeeded(candidate), self._current(candidate.entry.slug))
            outcome = self._put_in_staging(candidate, self._outcome(candidate))
            if Entry(self.staging.path / candidate.entry.slug).kind == "referenced":
                self._clear_copies(candidate.digest)
            return outcome

    def promote(self, candidate: Candidate) -> Outcome:
        """An entry that the gate refuses waits in staging, where its images can be looked at."""
        with self.staging.lock():
            outcome = self._promote(candidate, self._succeeded(candidate))
            return outcome if outcome.status == "promoted" else self._put_in_staging(candidate, outcome)

    def promote_staged(self, slug: str, folder: Path) -> Outcome:
        with self.staging.lock():
            if (staged := self.staging.find(slug)) is None:
                return Outcome(slug, "skipped", slug, reason="another run has promoted it")
            self.staging.admit(self.library, self.workspace.root)
            entry = self.staging.copy(staged.entry, folder)
            try:
                candidate = Candidate(entry, staged.source, entry.source.get("sha256", ""), staged.replaces, "")
                outcome = self._promote(candidate, staged.entry)
            finally:
                shutil.rmtree(entry.path, ignore_errors=True)
            outcome.entry = outcome.entry or staged.entry.path
            return outcome

    def hold_back(self, slug: str, source: Path, digest: str) -> list[str]:
        """The file is again what the library holds, so an edition staged from it may no longer replace that."""
        if not self._staged(slug):
            return []
        with self.staging.lock():
            staged = self.staging.find(slug)
            if not staged or staged.source != source or staged.entry.source.get("sha256") == digest:
                return []
            self.staging.write_ticket(Staged(staged.entry, staged.library, source, None))
        return [
            f"{shown(staged.entry.path)} is of an edition that is gone, and will not be promoted; you may delete it"
        ]

    def _promote(self, candidate: Candidate, staged: Entry | None) -> Outcome:
        slug = candidate.entry.slug
        if self._current(slug) is None:
            # Asked before taking the lock, so that a refusal does not even create the library.
            self._gate(candidate, staged, None)
            if (outcome := self._outcome(candidate)).unmet:
                return _refused(outcome)
        with self.library.lock():
            current = self._current(slug)
            self._check_replacing(current, candidate)
            self._gate(candidate, staged, current)
            if (outcome := self._outcome(candidate)).unmet:
                return _refused(outcome)
            outcome.entry = current.path if current else self.library.path / slug
            if referenced := candidate.entry.has(REFERENCED):
                outcome.notes += [HISTORY_WARNING] if current and current.kind != "referenced" else []
                links.forget(self.library, candidate.entry)
                self.library.drop_caches()
            self.workspace.declare(self.library)
            images.drop_furniture(candidate.entry)
            bindings.settle(self.library, candidate.entry)
            self.library.install(candidate.entry.path, outcome.entry)
            self.sources.note_entry(Entry(outcome.entry), candidate.digest)
        self.sources.note_origin(slug, candidate.source, candidate.digest)
        if waiting := self._staged(slug):
            self.staging.remove(waiting)
        if referenced:
            outcome.notes += self._clear_copies(candidate.digest)
        outcome.status = "promoted"
        return outcome

    def _clear_copies(self, digest: str) -> list[str]:
        """Staged text of a referenced source goes. Other entries may hold people's work, so they are only named."""
        for entry in copies.holding_text((staged.entry for staged in self.staging.entries()), digest):
            self.staging.remove(entry)
        held = copies.holding_text((entry for _, entry in self.workspace.entries()), digest)
        return [f"{shown(entry.path)} still holds text from it; `cat library:remove` takes that out" for entry in held]

    def _current(self, slug: str) -> Entry | None:
        known = self.held.get(folded(slug))
        entry = Entry(known.path if known else self.library.path / slug)
        return entry if entry.path.exists() or entry.path.is_symlink() else None

    def _staged(self, slug: str) -> Entry | None:
        staged = self.staging.find(slug)
        return staged.entry if staged and staged.library == self.library.path else None

    def _succeeded(self, candidate: Candidate) -> Entry | None:
        """The staged entry whose work carries over: one for this library, or of the same bytes for another."""
        staged = self.staging.find(candidate.entry.slug)
        if staged and (staged.library == self.library.path or staged.entry.source.get("sha256") == candidate.digest):
            return staged.entry
        return None

    def _check_replacing(self, current: Entry | None, candidate: Candidate) -> None:
        if current is None:
            return
        if current.path.is_symlink() or not current.looks_like_one():
            raise CatError(f"{shown(current.path)} is in the way and is not an entry; use --doc-id SLUG")
        if source_of(current).get("sha256", "") not in (candidate.digest, candidate.replaces):
            raise CatError(
                f"{shown(current.path)} now holds a different document; ingest again with --replace or --doc-id"
            )

    def _gate(self, candidate: Candidate, staged: Entry | None, current: Entry | None) -> None:
        """The worker's findings stand, unless there is earlier work to carry over or there are verdicts to lay."""
        earlier = [entry for entry in (staged, current) if entry and entry.looks_like_one()]
        if earlier or candidate.findings is None or Verdicts(self.library).of(candidate.entry.slug):
            depth = len(current.path.relative_to(self.library.path).parts) if current else 1
            candidate.findings, candidate.notes = prepare(candidate.entry, self.library, earlier, self.waive, depth)

    def _outcome(self, candidate: Candidate) -> Outcome:
        unmet = [finding for finding in candidate.findings or [] if finding.state == "unmet"]
        waived = record.waived if unmet and (record := candidate.entry.record) else []
        unmet = [finding for finding in unmet if finding.name not in waived]
        return Outcome(
            shown(candidate.source),
            "staged",
            candidate.entry.slug,
            summary=candidate.summary or (None if unmet else summarise(candidate.entry)),
            unmet=unmet,
            waived=waived,
            notes=list(candidate.notes),
        )

    def _put_in_staging(self, candidate: Candidate, outcome: Outcome) -> Outcome:
        slot = self.staging.path / candidate.entry.slug
        before = self.staging.find(candidate.entry.slug)
        if before is None and slot.exists():
            raise CatError(
                f"{shown(slot)} is in the way and was not staged by this tool; move it, or use --staging DIR"
            )
        if before and before.library != self.library.path:
            outcome.notes.append(f"it was staged for {shown(before.library)}, and now is for {self.library.name}")
        self.staging.admit(self.library, self.workspace.root)
        outcome.entry = self.staging.put(
            Staged(candidate.entry, self.library.path, candidate.source, candidate.replaces)
        ).path
        return outcome


def _refused(outcome: Outcome) -> Outcome:
    outcome.status = "refused"
    outcome.reason = "; ".join(f"{finding.name} is unmet: {finding.detail}" for finding in outcome.unmet)
    return outcome
