"""Links between documents, and between records."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cat.api.area import Area, Pathname
from cat.errors import as_cat_errors

if TYPE_CHECKING:
    from cat.link.documents.report import Report as DocumentLinks
    from cat.link.records.run import Report as RecordLinks


class Link(Area):
    @as_cat_errors()
    def link_documents(self, gate: float | None = None, roles: Sequence[str] = ()) -> DocumentLinks:
        """Each of `roles` is ENTRY=defines, refers or both. Returns what `link:documents --json` prints."""
        from cat.link.documents import link_documents, report, settings

        workspace = self._workspace
        libraries = workspace.libraries(self._library)
        chosen = settings.settings_for(workspace, libraries, gate, list(roles), None, False, False)
        return report.combined([link_documents(library, chosen) for library in libraries])

    @as_cat_errors()
    def link_records(
        self,
        *files: Pathname,
        id_column: str | None = None,
        fields: Pathname | None = None,
        out: Pathname | None = None,
    ) -> RecordLinks:
        """Returns what `link:records --json` prints."""
        from cat.link.records import run
        from cat.link.records.reading import inputs

        workspace = self._workspace
        library = inputs.library_for(workspace, self._library)
        roles, groups = (None if path is None else self._root / path for path in (fields, out))
        settings = run.Settings(id_column, roles, groups, limits=workspace.limits)
        linked = run.link_records(library, [self._root / file for file in files], settings, None)
        workspace.declare(library)
        return linked
