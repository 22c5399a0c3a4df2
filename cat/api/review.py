"""The drafting queues, an editor's records, and what waits. A person's decisions are in reviewer.py."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from cat.api.area import Area
from cat.errors import CatError, as_cat_errors

if TYPE_CHECKING:
    from cat.entry.entry import Entry, Json
    from cat.entry.library import Library
    from cat.review import datasets, editorial_queue, images, qa, queue, summaries
    from cat.review.documents import Document
    from cat.review.drafting import Report as Report
    from cat.review.status import Overview

DraftKind = Literal["images", "datasets", "summaries"]


class Review(Area):
    @as_cat_errors()
    def status(self) -> Overview:
        """What waits for a person or an agent, what is stale, gone or doubtful, and the next command."""
        from cat.entry.library import LINKS
        from cat.ingest.collect import collect
        from cat.ingest.settings import Settings, standing
        from cat.review.status import overview

        workspace, links = self._workspace, 0
        found = self._documents()
        for library in {one.library for one in found if one.promoted}:
            if (library.path / LINKS).is_dir():
                from cat.link import review

                links += len(review.waiting(library))
        ours = {workspace.file, workspace.staging(self._staging).path, *workspace.library_paths()}

        def files_in(folder: str) -> list[str]:
            return [
                one.file for one in collect(workspace, [folder], Settings(), ours, standing(workspace).ignore).sources
            ]

        return overview(workspace, found, links, files_in)

    @as_cat_errors()
    def waiting(self, entry: str | None = None, send_withheld: bool = False) -> list[queue.Waiting]:
        """The drafts that wait for a person. Only the command, at a terminal, can decide them."""
        from cat.review import queue

        found = self._sendable(entry, send_withheld)
        return queue.waiting(((one.library, one.entry) for one in found), self.notes.append)

    @as_cat_errors()
    def number_drafts(self, drafts: list[queue.Waiting], at_most: int | None = None) -> list[tuple[int, queue.Waiting]]:
        """With the numbers that `cat narratives:confirm` takes. Stale drafts are the first to be left out."""
        from cat import person
        from cat.review import numbers, queue

        listed = drafts if at_most is None else queue.first_current(drafts, at_most)
        libraries = numbers.libraries(self._workspace, self._library)
        return list(zip(numbers.assign(libraries, listed, person.at_terminal()), listed, strict=True))

    @as_cat_errors()
    def summary_backlog(self, entry: str | None = None) -> list[summaries.Backlog]:
        from cat.review import summaries

        return [summaries.backlog(home, one) for home, one in self._entries(entry) if one.kind == "paged"]

    @as_cat_errors()
    def next_summaries(self, n: int = 5, entry: str | None = None, send_withheld: bool = False) -> list[summaries.Task]:
        from cat.review import summaries

        found = self._sendable(entry, send_withheld)
        return list(islice((task for one in found for task in summaries.tasks(one.entry)), n))

    @as_cat_errors()
    def record_summaries(self, content: Json | Path) -> int:
        """Like every `record_` method, it takes the drafts or their file, and returns how many there were."""
        from cat.review import drafts, summaries

        summaries.record(self._workspace.libraries(self._library), given := drafts.checked(content))
        return len(given.drafts)

    @as_cat_errors()
    def next_datasets(self, n: int = 5, entry: str | None = None, send_withheld: bool = False) -> list[datasets.Task]:
        from cat.review import datasets

        found = self._sendable(entry, send_withheld)
        return list(islice((task for one in found for task in datasets.tasks(one.entry)), n))

    @as_cat_errors()
    def record_datasets(self, content: Json | Path) -> int:
        from cat.review import datasets, drafts

        datasets.record(self._workspace.libraries(self._library), given := drafts.checked(content))
        return len(given.drafts)

    @as_cat_errors()
    def next_images(self, n: int = 5, entry: str | None = None, send_withheld: bool = False) -> list[images.Task]:
        from cat.review import images
        from cat.review.documents import sendable
        from cat.review.views import Views

        with Views(self._workspace.limits) as views:
            found = sendable(self._documents(entry), send_withheld, self.notes.append)
            return list(islice((task for one in found for task in images.tasks(one, views, self.notes.append)), n))

    @as_cat_errors()
    def record_images(self, content: Json | Path) -> int:
        from cat.review import drafts, verdicts

        workspace, given = self._workspace, drafts.checked(content)
        verdicts.record(workspace, workspace.staging(self._staging), self._library, given)
        return len(given.drafts)

    def next_titles(
        self, n: int = 5, entry: str | None = None, send_withheld: bool = False
    ) -> list[editorial_queue.Task]:
        return self._next_editorial("title", n, entry, send_withheld)

    def record_titles(self, content: Json | Path) -> int:
        return self._record_editorial("title", content)

    def next_licences(
        self, n: int = 5, entry: str | None = None, send_withheld: bool = False
    ) -> list[editorial_queue.Task]:
        return self._next_editorial("licence", n, entry, send_withheld)

    def record_licences(self, content: Json | Path) -> int:
        return self._record_editorial("licence", content)

    @as_cat_errors()
    def draft_with_model(
        self,
        n: int = 5,
        *entries: str,
        kind: DraftKind | None = None,
        lang: str | None = None,
        endpoint: str | None = None,
        model: str | None = None,
        max_requests: int | None = None,
        send_withheld: bool = False,
        asking: Callable[[str], None] = lambda message: None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Report:
        """`asking` is told where the text is going, before any is sent."""
        from cat.model.settings import configured
        from cat.review.drafting import KINDS, Drafter

        workspace = self._workspace
        if (settings := configured(workspace, endpoint=endpoint, name=model, max_requests=max_requests)) is None:
            raise CatError("no endpoint is named, so nothing was sent; give --endpoint URL and --model NAME")
        found = [one for slug in entries or [None] for one in self._documents(slug)]
        asking(f"Asking {settings.name} at {settings.endpoint}")
        with Drafter(workspace, workspace.staging(self._staging), settings, lang) as drafter:
            return drafter.run(found, n, (kind,) if kind else KINDS, send_withheld, progress)

    @as_cat_errors()
    def library_qa(self, *entries: str) -> qa.Report:
        from cat.review import qa

        workspace = self._workspace
        checked = workspace.entries_to_check(entries, self._library)
        found = qa.findings(checked)
        for home in [] if entries else workspace.libraries(self._library):
            found += qa.verdict_findings(home, workspace.staging(self._staging))
        return qa.Report(len(checked), found)

    @as_cat_errors()
    def correct_title(self, entry: str, title: str, basis: str = "Given by an editor.") -> str:
        """Return the title as it was recorded."""
        from cat.review import editorial

        library, found = self._workspace.entry(entry, self._library)
        editorial.correct_title(library, found, title, basis)
        return found.title

    @as_cat_errors()
    def state_licence(self, entry: str, licence: str, basis: str) -> str:
        """Return its SPDX spelling. A licence that reserves all rights withholds the entry, which `notes` says."""
        from cat.review import editorial

        library, found = self._workspace.entry(entry, self._library)
        return editorial.state_licence(library, found, licence, basis, self.notes.append)

    @as_cat_errors()
    def note_licence_unknown(self, entry: str, where: str) -> None:
        from cat.review import editorial

        editorial.note_licence_unknown(*self._workspace.entry(entry, self._library), where)

    @as_cat_errors()
    def _next_editorial(
        self, field: editorial_queue.Field, n: int, entry: str | None, send_withheld: bool
    ) -> list[editorial_queue.Task]:
        from cat.review.editorial_queue import tasks

        found = self._sendable(entry, send_withheld)
        return list(islice((task for one in found for task in tasks(field, one.library, one.entry)), n))

    @as_cat_errors()
    def _record_editorial(self, field: editorial_queue.Field, content: Json | Path) -> int:
        from cat.review import drafts, editorial_queue

        editorial_queue.record(field, self._workspace.libraries(self._library), given := drafts.checked(content))
        return len(given.drafts)

    def _entries(self, slug: str | None = None) -> list[tuple[Library, Entry]]:
        return self._workspace.entries([slug] if slug else [], self._library)

    def _documents(self, slug: str | None = None) -> list[Document]:
        from cat.review.documents import documents

        workspace = self._workspace
        return documents(workspace, workspace.staging(self._staging), self._library, slug)

    def _sendable(self, slug: str | None, send_withheld: bool) -> list[Document]:
        from cat.review.documents import Document, sendable

        return sendable([Document(*pair) for pair in self._entries(slug)], send_withheld, self.notes.append)
