"""The Python API: what the commands do, without their printing. docs/api.md describes it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cat import gate
from cat.browse import export, keywords, listing, search, showing
from cat.browse.export.chunks import LONGEST
from cat.entry.entry import Json
from cat.entry.staging import Staging
from cat.errors import CatError, as_cat_errors
from cat.gate.finding import Finding
from cat.ingest import batch
from cat.ingest.outcome import Outcome
from cat.ingest.settings import Settings
from cat.ingest.staged import promote_staged
from cat.review import datasets, drafts, images, queue, summaries, verdicts
from cat.review.documents import documents
from cat.review.views import Views
from cat.workspace import STAGING, Workspace

if TYPE_CHECKING:
    from rdflib.query import Result

    from cat.link.documents.report import Report as DocumentLinks
    from cat.link.records.run import Report as RecordLinks

__all__ = ["Cat", "CatError"]

Pathname = Path | str


class Cat:
    """A workspace. Paths are relative to `root`. Without `library`, every declared one is covered."""

    def __init__(self, root: Pathname = ".", library: Pathname | None = None, staging: Pathname = STAGING) -> None:
        self._root, self._library, self._staging = Path(root).resolve(), library, staging
        self.notes: list[str] = []
        """What the commands would have said on stderr: entries passed over, and why."""

    @property
    def _workspace(self) -> Workspace:
        """Made anew for each call, since cat.toml may have changed."""
        return Workspace(self._root)

    @as_cat_errors()
    def ingest(self, *paths: Pathname, **options: Any) -> list[Outcome]:
        """The options are the fields of cat.ingest.settings.Settings. A refused file is an outcome, not an error."""
        options = {"library": self._library, "staging": self._staging} | options
        return batch.ingest(self._workspace, paths, Settings(**options))

    @as_cat_errors()
    def promote(self, waive: Sequence[str] = ()) -> list[Outcome]:
        settings = Settings(library=self._library, staging=self._staging, promote=True, waive=tuple(waive))
        return promote_staged(self._workspace, settings)

    @as_cat_errors()
    def check(self, *entries: str) -> dict[Path, list[Finding]]:
        """By entry folder."""
        return {entry.path: gate.check(entry) for _, entry in self._workspace.entries(entries, self._library)}

    @as_cat_errors()
    def entries(self) -> list[listing.Listed]:
        return [row for library in self._workspace.libraries(self._library) for row in listing.listing(library)]

    @as_cat_errors()
    def contents(self, entry: str) -> showing.Contents:
        return showing.contents(*self._workspace.entry(entry, self._library))

    @as_cat_errors()
    def section(self, entry: str, name: str) -> showing.Section:
        """`name` is the section's id, number or title."""
        return showing.section(*self._workspace.entry(entry, self._library), name)

    @as_cat_errors()
    def search(self, query: str, limit: int = 10) -> list[search.Hit]:
        results = search.search(self._workspace.libraries(self._library), query, limit)
        self.notes += results.problems
        return results.hits

    @as_cat_errors()
    def write_keywords(self) -> list[str]:
        """Return the slugs whose keywords changed."""
        return [slug for library in self._workspace.libraries(self._library) for slug in keywords.write(library)]

    @as_cat_errors()
    def export(self, form: export.Format, out: Pathname, max_chars: int = LONGEST) -> None:
        self.notes += export.export(self._workspace.libraries(self._library), form, self._root / out, max_chars)

    @as_cat_errors()
    def build_site(self, out: Pathname = "site", title: str = "Library") -> Path:
        """Return the library page."""
        from cat.browse import viewer

        libraries = self._workspace.libraries(self._library)
        site = viewer.build(libraries, self._root / out, title, limits=self._workspace.limits)
        self.notes += site.problems
        return site.index

    @as_cat_errors()
    def query(self, sparql: str) -> "Result":
        from cat.browse.export.sparql import query

        return query(self._workspace.libraries(self._library), sparql, self.notes)

    @as_cat_errors()
    def waiting(self) -> list[queue.Waiting]:
        """The drafts that wait for a person. Only the command, at a terminal, can decide them."""
        return queue.waiting(self._workspace.entries((), self._library), self.notes.append)

    @as_cat_errors()
    def next_summaries(self, n: int = 5) -> list[summaries.Task]:
        entries = self._workspace.entries((), self._library)
        return list(islice((task for _, entry in entries for task in summaries.tasks(entry)), n))

    @as_cat_errors()
    def record_summaries(self, content: Json) -> None:
        summaries.record(self._workspace.libraries(self._library), drafts.checked(content))

    @as_cat_errors()
    def next_datasets(self, n: int = 5) -> list[datasets.Task]:
        entries = self._workspace.entries((), self._library)
        return list(islice((task for _, entry in entries for task in datasets.tasks(entry)), n))

    @as_cat_errors()
    def record_datasets(self, content: Json) -> None:
        datasets.record(self._workspace.libraries(self._library), drafts.checked(content))

    @as_cat_errors()
    def next_images(self, n: int = 5) -> list[images.Task]:
        workspace = self._workspace
        with Views(workspace.limits) as views:
            found = documents(workspace, Staging(self._root / self._staging), self._only, None)
            tasks: Iterator[images.Task] = (
                task for one in found for task in images.tasks(one, views, self.notes.append)
            )
            return list(islice(tasks, n))

    @as_cat_errors()
    def record_images(self, content: Json) -> None:
        verdicts.record(self._workspace, Staging(self._root / self._staging), self._only, drafts.checked(content))

    @as_cat_errors()
    def link_documents(self, gate: float | None = None, roles: Sequence[str] = ()) -> "DocumentLinks":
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
    ) -> "RecordLinks":
        """Returns what `link:records --json` prints."""
        from cat.link.records import run
        from cat.link.records.reading import inputs

        workspace = self._workspace
        library = inputs.library_for(workspace, self._only)
        roles, groups = (None if path is None else self._root / path for path in (fields, out))
        settings = run.Settings(id_column, roles, groups, limits=workspace.limits)
        linked = run.link_records(library, [self._root / file for file in files], settings, None)
        workspace.declare(library)
        return linked

    @property
    def _only(self) -> Path | None:
        return None if self._library is None else Path(self._library)
