"""Ingest, promotion and the gate."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cat.api.area import Area, Pathname
from cat.errors import as_cat_errors
from cat.workspace import LIBRARY

if TYPE_CHECKING:
    from cat.gate.finding import Finding
    from cat.ingest.outcome import Outcome


class Ingest(Area):
    @as_cat_errors()
    def ingest(self, *paths: Pathname, **options: Any) -> list[Outcome]:
        """The options are the fields of cat.ingest.settings.Settings. A refused file is an outcome, not an error."""
        from cat.ingest import batch
        from cat.ingest.settings import Settings

        options = {"library": self._library, "staging": self._staging} | options
        return batch.ingest(self._workspace, paths, Settings(**options))

    @as_cat_errors()
    def promote(self, waive: Sequence[str] = ()) -> list[Outcome]:
        from cat.ingest.settings import Settings
        from cat.ingest.staged import promote_staged

        settings = Settings(library=self._library, staging=self._staging, promote=True, waive=tuple(waive))
        return promote_staged(self._workspace, settings)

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
