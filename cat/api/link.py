"""Links between documents, and between records."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from cat.api.area import Area, Pathname
from cat.errors import CatError, as_cat_errors

if TYPE_CHECKING:
    from cat.entry.library import Library
    from cat.link.documents.report import Report as DocumentLinks
    from cat.link.proposals import Proposal
    from cat.link.records.grading.grade import Grades
    from cat.link.records.run import Report as RecordLinks


class Link(Area):
    @as_cat_errors()
    def link_documents(
        self,
        gate: float | None = None,
        roles: Sequence[str] = (),
        *,
        use_model: bool = False,
        endpoint: str | None = None,
        model: str | None = None,
        embedding_model: str | None = None,
        max_requests: int | None = None,
        send_withheld: bool = False,
        models_read_records: bool = False,
        tell: Callable[[str], None] | None = None,
    ) -> DocumentLinks:
        """Each of `roles` is ENTRY=defines, refers or both. Returns what `link:documents --json` prints.

        `tell` hears which model is to be asked, before anything is sent.
        """
        from cat.link.documents import report, run, settings
        from rungs import cycles

        workspace, chosen = self._workspace, None
        if use_model or endpoint or model or embedding_model:
            from cat.model.settings import configured

            chosen = configured(
                workspace, endpoint=endpoint, name=model, embedding_name=embedding_model, max_requests=max_requests
            )
            if not chosen:
                raise CatError(
                    "no endpoint is named, so nothing was sent; give --endpoint URL, or add [model] to cat.toml"
                )
            (tell or self.notes.append)(f"Asking {chosen.name or chosen.embedding_name} at {chosen.endpoint}")
        libraries = workspace.libraries(self._library)
        given = settings.settings_for(
            workspace, libraries, gate, list(roles), chosen, send_withheld, models_read_records
        )
        with cycles.uncollected():
            return report.combined(list(run.link_libraries(libraries, given)))

    @as_cat_errors()
    def link_records(
        self,
        *files: Pathname,
        id_column: str | Sequence[str] | None = None,
        fields: Pathname | None = None,
        out: Pathname | None = None,
        rows: Pathname | None = None,
        merged: Pathname | None = None,
        gate: float = 0.8,
        models_read_records: bool = False,
        endpoint: str | None = None,
        model: str | None = None,
        max_requests: int | None = None,
        send_withheld: bool = False,
        tell: Callable[[str], None] | None = None,
    ) -> RecordLinks:
        """Each of `files` is a path or an entry's slug. Returns what `link:records --json` prints.

        `tell` hears which model is to be asked, before anything is sent.
        """
        from cat.link.records import run
        from cat.link.records.reading import inputs
        from rungs import cycles

        workspace = self._workspace
        library = inputs.library_for(workspace, self._library)
        ids = [id_column] if isinstance(id_column, str) else id_column or []
        roles, *written = (None if path is None else self._root / path for path in (fields, out, rows, merged))
        settings = run.Settings(ids, roles, written[0], written[1], written[2], gate, workspace.limits, send_withheld)
        with ExitStack() as stack:
            client = None
            if models_read_records:
                from cat.model.client import Client
                from cat.model.settings import configured

                if not (chosen := configured(workspace, endpoint=endpoint, name=model, max_requests=max_requests)):
                    raise CatError(
                        "--models-read-records needs a model; add --endpoint and --model, or [model] to cat.toml"
                    )
                (tell or self.notes.append)(f"Asking {chosen.name or chosen.embedding_name} at {chosen.endpoint}")
                client = stack.enter_context(closing(Client(chosen, library.cache("model"))))
            with cycles.uncollected(), inputs.located(files, self._root, workspace, self._library) as paths:
                linked = run.link_records(library, paths, settings, client)
        workspace.declare(library)
        return linked

    @as_cat_errors()
    def grade_links(self, gold: Pathname, gate: float = 0.8) -> Grades:
        """Measure what `link_records` last left in the library. Returns what `link:grade --json` prints."""
        from cat.link.records.grading.grade import grade_links
        from cat.link.records.reading.inputs import library_for

        return grade_links(library_for(self._workspace, self._library), self._root / gold, gate)

    @as_cat_errors()
    def link_proposals(self) -> list[Proposal]:
        """The links that wait for a person, the likeliest of each library first."""
        from cat.link import review

        return [proposal for library in self._queues() for proposal in review.waiting(library)]

    def _queues(self) -> list[Library]:
        from cat.link import review

        libraries = self._workspace.libraries(self._library)
        self.notes += [
            f"{library.name}: the queue of {source} is not here, so more may wait; run `cat link:{source}` again."
            for library in libraries
            for source in review.unqueued(library)
        ]
        return libraries
