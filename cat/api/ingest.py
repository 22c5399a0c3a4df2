"""Ingest, promotion and the gate."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cat.api.area import Area, Pathname
from cat.errors import DamagedFileError, as_cat_errors
from cat.wording import NAMED
from cat.workspace import LIBRARY

if TYPE_CHECKING:
    from cat.gate.finding import Finding
    from cat.ingest.outcome import Outcome, Progress
    from cat.ingest.settings import Settings


def _silent(done: int, total: int) -> None:
    pass


class Ingest(Area):
    @as_cat_errors()
    def ingest(self, *paths: Pathname, progress: Progress = _silent, **options: Any) -> list[Outcome]:
        """The options are the fields of cat.ingest.settings.Settings. A refused file is an outcome, not an error."""
        from cat.ingest import batch

        workspace, settings = self._workspace, self._settings(**options)
        outcomes = batch.ingest(workspace, paths, settings, progress)
        if not settings.dry_run:
            self._purge_index(settings.library, outcomes)
            self._note_orphans(settings.library, settings.staging)
        return outcomes

    @as_cat_errors()
    def promote(
        self, waive: Sequence[str] = (), entry: str | None = None, dry_run: bool = False, progress: Progress = _silent
    ) -> list[Outcome]:
        """What is staged, or only the staged `entry`."""
        from cat.ingest.staged import promote_staged

        workspace, settings = self._workspace, self._settings(waive=tuple(waive), doc_id=entry, dry_run=dry_run)
        homes = sorted({staged.library for staged in workspace.staging(self._staging).entries()})
        outcomes = promote_staged(workspace, settings, progress)
        for home in [] if dry_run else [self._library] if self._library else homes:
            self._purge_index(home, outcomes)
            self._note_orphans(home, self._staging)
        return outcomes

    @as_cat_errors()
    def refresh_meta(self, *paths: Pathname, **options: Any) -> list[Outcome]:
        """Fill in what an older entry lacks about its source, and change nothing else."""
        from cat.ingest.refresh import refresh_meta

        return refresh_meta(self._workspace, paths, self._settings(**options))

    @as_cat_errors()
    def reference(self, record: Pathname, doc_id: str | None = None, replace: bool = False) -> Outcome:
        """Register a publication that has no file."""
        from cat.ingest.publication import register

        outcome = register(self._workspace, Path(record), self._settings(doc_id=doc_id, replace=replace))
        self._purge_index(self._library, [outcome])
        return outcome

    def _settings(self, **options: Any) -> Settings:
        from cat.ingest.settings import Settings

        options = {"library": self._library, "staging": self._staging} | options
        return Settings(**options)

    def _purge_index(self, library: Pathname | None, outcomes: list[Outcome]) -> None:
        """An earlier edition's words must not outlast it, even if nobody searches again."""
        if changed := [outcome for outcome in outcomes if outcome.status in ("promoted", "pruned")]:
            from cat.browse.search import index
            from cat.entry.entry import Entry

            workspace = self._workspace
            index.purge(
                workspace.library(library), workspace.limits, [Entry(one.entry) for one in changed if one.entry]
            )

    def _note_orphans(self, library: Pathname | None, staging: Pathname) -> None:
        """They refuse nothing, since a verdict may precede its entry. Nor may a damaged file hide the outcomes."""
        from cat.entry import verdicts

        workspace = self._workspace
        with contextlib.suppress(DamagedFileError):
            orphans = list(verdicts.orphans(workspace.library(library), workspace.staging(staging)).values())
            self.notes += orphans[:NAMED]
            if len(orphans) > NAMED:
                self.notes.append(f"`cat check:library-qa` lists all {len(orphans):,} such slugs.")

    @as_cat_errors()
    def unapproved(self) -> list[str]:
        """What cat.toml asks for that the user has not approved: libraries outside the workspace, and a model."""
        from cat import approval
        from cat.model.settings import declared_endpoint

        workspace = self._workspace
        paths = dict.fromkeys([*workspace.library_paths(), (workspace.root / LIBRARY).resolve()])
        requests = [approval.library_request(path) for path in paths if not path.is_relative_to(workspace.root)]
        requests += [approval.endpoint_request(endpoint)] if (endpoint := declared_endpoint(workspace)) else []
        return [request for request in requests if not approval.is_approved(workspace.root, request)]

    @as_cat_errors()
    def approve(self, requests: Sequence[str]) -> None:
        """Each is one that `unapproved` gave, and that the user has seen."""
        from cat import approval

        approval.approve(self._workspace.root, requests)

    @as_cat_errors()
    def revoke_approvals(self) -> None:
        from cat import approval

        approval.revoke(self._workspace.root)

    @as_cat_errors()
    def check(self, *entries: str) -> dict[Path, list[Finding]]:
        """By entry folder."""
        from cat import gate

        return {entry.path: gate.check(entry) for _, entry in self._workspace.entries(entries, self._library)}

    @as_cat_errors()
    def write_nodes(self, *entries: str, check_only: bool = False) -> dict[Path, list[str]]:
        """By entry folder, the JSON-LD files that had drifted."""
        from cat.entry.nodes import regenerate

        chosen = self._workspace.entries(entries, self._library)
        return {entry.path: regenerate(entry, home, check_only) for home, entry in chosen}

    @as_cat_errors()
    def check_decks(self, *decks: Pathname) -> dict[str, list[dict[str, Any]]]:
        """The accessibility of decks that are not ingested. Returns what `slides:a11y --json` prints."""
        from functools import partial

        from cat.workers.pool import supervised
        from cat.workers.worker import Failure
        from rungs.slides.audit import audit

        limits = self._workspace.limits
        results = supervised([partial(audit, self._root / path, limits) for path in decks], limits)
        report: dict[str, list[dict[str, Any]]] = {"decks": [], "refused": []}
        for path, result in zip(decks, results, strict=True):
            if isinstance(result, Failure):
                report["refused"].append({"file": path, "why": result.reason})
                continue
            deck, unread = result
            slides = deck.checks["slide-titles"]["pass"] + deck.checks["slide-titles"]["fail"]
            report["decks"].append(
                {"file": path, "format": deck.format, "slides": slides, "checks": deck.checks, "unread": unread}
            )
        return report

    @as_cat_errors()
    def withhold(self, entry: str, reason: str) -> list[str]:
        """Return the slugs of the entries that repeat it, which are withheld with it."""
        from cat.entry import holding

        return holding.withhold(*self._workspace.entry(entry, self._library), reason)

    @as_cat_errors()
    def release(self, entry: str) -> bool:
        """False if it was not withheld."""
        from cat.entry import holding

        return holding.release(*self._workspace.entry(entry, self._library))
