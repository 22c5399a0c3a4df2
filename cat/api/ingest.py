"""Ingest, promotion and the gate."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cat.api.area import Area, Pathname
from cat.errors import as_cat_errors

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
    def check(self, *entries: str) -> dict[Path, list[Finding]]:
        """By entry folder."""
        from cat import gate

        return {entry.path: gate.check(entry) for _, entry in self._workspace.entries(entries, self._library)}
